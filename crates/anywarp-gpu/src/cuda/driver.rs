//! The CUDA driver as a [`Driver`].

use super::params::{self, Node};
use crate::driver::{
    DeviceAttribute, Driver, Executable, FunctionAttribute, GraphLimits, NativeContext,
    NativeGraph, NativeNode, call, forward, out,
};
use anywarp_cuda_sys::driver::*;
use anywarp_hal::{
    Address, ArrayCopy, Cause, Command, Direct, Error, Event, Function, HostFn, Image, IpcName,
    Launch, Module, Pages, Pool, Result, Rows, Stream,
};
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null_mut;
use std::sync::LazyLock;

pub(super) enum Cuda {}

impl Driver for Cuda {
    const ID_PREFIX: &str = "cuda";
    const HAS_ONE_CONTEXT: bool = false;
    const MAX_GRID_THREADS: Option<u32> = None;
    const HAS_ONE_LIST_OF_CAPTURES: bool = false;
    const GRAPH_LIMITS: Option<GraphLimits> = None;
    const HAS_TEXTURE_UNITS: bool = true;
    type Status = CUresult;
    const SUCCESS: CUresult = CUDA_SUCCESS;

    forward! {
        fn device(ordinal: c_int) -> c_int = cuDeviceGet(ordinal);
        fn device_name(device: c_int, name: &mut [u8; 256]) = cuDeviceGetName(name.as_mut_ptr().cast(), 256, device);
        fn device_memory(device: c_int) -> u64 = cuDeviceTotalMem_v2(device);
        fn can_access_peer(device: c_int, peer: c_int) -> bool = cuDeviceCanAccessPeer(device, peer);
        fn retain_primary_context(device: c_int) -> NativeContext = cuDevicePrimaryCtxRetain(device);
        fn destroy_context(context: NativeContext) = cuCtxDestroy_v2(context.0 as _);
        fn current_context() -> NativeContext = cuCtxGetCurrent();
        fn set_current_context(context: NativeContext) = cuCtxSetCurrent(context.0 as _);
        fn current_device() -> c_int = cuCtxGetDevice();
        fn synchronize() = cuCtxSynchronize();

        fn free_memory() -> u64 = cuMemGetInfo_v2(&mut 0);
        fn alloc(bytes: usize) -> Address = cuMemAlloc_v2(bytes);
        fn alloc_managed(bytes: usize) -> Address = cuMemAllocManaged(bytes, CU_MEM_ATTACH_GLOBAL.0);
        fn alloc_pinned(bytes: usize) -> Address =
            cuMemHostAlloc(bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
        fn free(address: Address) = cuMemFree_v2(address);
        fn free_pinned(address: Address) = cuMemFreeHost(address as _);
        fn create_pool(device: c_int) -> Pool = cuMemPoolCreate(&params::pool(device));
        fn keep_freed_memory(pool: Pool) =
            cuMemPoolSetAttribute(pool.0 as _, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, [u64::MAX].as_mut_ptr().cast());
        fn open_pool_to(pool: Pool, device: c_int) = cuMemPoolSetAccess(pool.0 as _, &params::access(device), 1);
        fn trim_pool(pool: Pool) = cuMemPoolTrimTo(pool.0 as _, 0);
        fn destroy_pool(pool: Pool) = cuMemPoolDestroy(pool.0 as _);
        fn alloc_ordered(pool: Pool, stream: Stream, bytes: usize) -> Address =
            cuMemAllocFromPoolAsync(bytes, pool.0 as _, stream.0 as _);
        fn free_ordered(stream: Stream, address: Address) = cuMemFreeAsync(address, stream.0 as _);
        fn ipc_open(name: &IpcName) -> Address = cuIpcOpenMemHandle_v2(
            CUipcMemHandle { reserved: name.map(|byte| byte as c_char) }, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS,
        );
        fn ipc_close(address: Address) = cuIpcCloseMemHandle(address);
        fn allocation_at(address: Address, bytes: &mut usize) -> Address = cuMemGetAddressRange_v2(bytes, address);

        fn granule(device: c_int) -> u64 =
            cuMemGetAllocationGranularity(&params::pages(device), CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
        fn reserve(bytes: usize, alignment: usize) -> Address = cuMemAddressReserve(bytes, alignment, 0, 0);
        fn unreserve(address: Address, bytes: usize) = cuMemAddressFree(address, bytes);
        fn create_pages(device: c_int, bytes: usize) -> Pages = cuMemCreate(bytes, &params::pages(device), 0);
        fn release_pages(pages: Pages) = cuMemRelease(pages.0);
        fn map(address: Address, bytes: usize, pages: Pages) = cuMemMap(address, bytes, 0, pages.0, 0);
        fn open_pages(device: c_int, address: Address, bytes: usize) = cuMemSetAccess(address, bytes, &params::access(device), 1);
        fn unmap(address: Address, bytes: usize) = cuMemUnmap(address, bytes);

        fn create_stream(priority: c_int) -> Stream = cuStreamCreateWithPriority(CU_STREAM_NON_BLOCKING.0, priority);
        fn destroy_stream(stream: Stream) = cuStreamDestroy_v2(stream.0 as _);
        fn sync_stream(stream: Stream) = cuStreamSynchronize(stream.0 as _);

        fn launch(stream: Stream, work: &Launch<'_>) = cuLaunchKernel(
            work.function.0 as _, work.grid[0], work.grid[1], work.grid[2], work.block[0], work.block[1],
            work.block[2], work.shared, stream.0 as _, work.params.as_ptr().cast_mut(), null_mut(),
        );
        fn launch_extended(stream: Stream, work: &Launch<'_>) = cuLaunchKernelEx(
            &params::launch(stream, work, &mut params::no_attributes()), work.function.0 as _,
            work.params.as_ptr().cast_mut(), null_mut(),
        );
        fn run_on_host(stream: Stream, job: HostFn) = cuLaunchHostFunc(stream.0 as _, Some(job.call), job.data);
        fn copy(stream: Stream, dst: Address, src: Address, bytes: usize) = cuMemcpyAsync(dst, src, bytes, stream.0 as _);
        fn copy_rows(stream: Stream, dst: Rows, src: Rows, size: [usize; 2]) =
            cuMemcpy2DAsync_v2(&params::rows(dst, src, size), stream.0 as _);
        fn copy_array(stream: Stream, copy: &ArrayCopy) = cuMemcpy3DAsync_v2(&super::textures::copy(copy), stream.0 as _);
        fn fill8(stream: Stream, dst: Address, value: u8, count: usize) = cuMemsetD8Async(dst, value, count, stream.0 as _);
        fn fill16(stream: Stream, dst: Address, value: u16, count: usize) = cuMemsetD16Async(dst, value, count, stream.0 as _);
        fn fill32(stream: Stream, dst: Address, value: u32, count: usize) = cuMemsetD32Async(dst, value, count, stream.0 as _);
        fn upload(stream: Stream, dst: Address, src: Address, bytes: usize) =
            cuMemcpyHtoDAsync_v2(dst, src as _, bytes, stream.0 as _);

        fn create_event(is_timed: bool) -> Event = cuEventCreate(if is_timed { 0 } else { CU_EVENT_DISABLE_TIMING.0 });
        fn destroy_event(event: Event) = cuEventDestroy_v2(event.0 as _);
        fn record_event(stream: Stream, event: Event) = cuEventRecord(event.0 as _, stream.0 as _);
        fn wait_event(stream: Stream, event: Event) = cuStreamWaitEvent(stream.0 as _, event.0 as _, 0);
        fn sync_event(event: Event) = cuEventSynchronize(event.0 as _);

        fn relax_capture_mode() = cuThreadExchangeStreamCaptureMode(&mut { CU_STREAM_CAPTURE_MODE_RELAXED });
        fn begin_capture(stream: Stream) = cuStreamBeginCapture_v2(stream.0 as _, CU_STREAM_CAPTURE_MODE_RELAXED);
        fn create_graph() -> NativeGraph = cuGraphCreate(0);
        fn destroy_graph(graph: NativeGraph) = cuGraphDestroy(graph.0 as _);
        fn add_empty_node(graph: NativeGraph, after: &[NativeNode]) -> NativeNode =
            cuGraphAddEmptyNode(graph.0 as _, after.as_ptr().cast(), after.len());
        fn add_child(graph: NativeGraph, after: &[NativeNode], child: NativeGraph) -> NativeNode =
            cuGraphAddChildGraphNode(graph.0 as _, after.as_ptr().cast(), after.len(), child.0 as _);
        fn instantiate(graph: NativeGraph) -> Executable = cuGraphInstantiateWithFlags(graph.0 as _, 0);
        fn launch_graph(stream: Stream, executable: Executable) = cuGraphLaunch(executable.0 as _, stream.0 as _);
        fn destroy_executable(executable: Executable) = cuGraphExecDestroy(executable.0 as _);

        fn unload_module(module: Module) = cuModuleUnload(module.0 as _);
        fn function(module: Module, symbol: &CStr) -> Function = cuModuleGetFunction(module.0 as _, symbol.as_ptr());
        fn global(module: Module, symbol: &CStr, bytes: &mut usize) -> Address =
            cuModuleGetGlobal_v2(bytes, module.0 as _, symbol.as_ptr());
        fn function_attribute(function: Function, which: FunctionAttribute) -> u32 =
            cuFuncGetAttribute(params::function_attribute(which), function.0 as _);
        fn allow_dynamic_shared(function: Function, bytes: u32) =
            cuFuncSetAttribute(function.0 as _, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes as c_int);
        fn occupancy(function: Function, threads: u32, shared: u32) -> u32 =
            cuOccupancyMaxActiveBlocksPerMultiprocessor(function.0 as _, threads as c_int, shared as usize);
    }

    fn per_thread_stream() -> Stream {
        Stream(CU_STREAM_PER_THREAD as usize)
    }

    fn explain(status: CUresult, call: &str) -> Error {
        super::status::explain(status, call)
    }

    fn start() -> Result<c_int> {
        if !is_installed() {
            return Ok(0);
        }
        load().map_err(|why| Error::new(Cause::Unavailable, why))?;
        // SAFETY: initialising has no precondition, and the count goes to a local.
        unsafe {
            match cuInit(0) {
                CUDA_ERROR_NO_DEVICE => Ok(0),
                status => Self::check(status, "cuInit").and_then(|()| out!(cuDeviceGetCount())),
            }
        }
    }

    unsafe fn device_arch(device: c_int) -> Result<String> {
        // SAFETY: the device is the driver's, and the answer goes to a local.
        let get = |which| -> Result<u32> { unsafe { out!(cuDeviceGetAttribute(which, device)) } };
        let major = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        Ok(format!("sm_{major}{}", get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?))
    }

    unsafe fn device_attribute(device: c_int, which: DeviceAttribute) -> Result<u32> {
        // SAFETY: the device is the driver's, and the answer goes to a local.
        let value = unsafe { out!(cuDeviceGetAttribute(params::device_attribute(which), device))? };
        // A device that shares the host's page tables might read an upload's source later.
        Ok(if let DeviceAttribute::StagesUploads = which { (value == 0).into() } else { value })
    }

    unsafe fn create_context(device: c_int) -> Result<NativeContext> {
        // SAFETY: creating a context pushes it on this thread's stack, so it can be popped.
        unsafe {
            out!(cuCtxCreate_v2(0, device)).inspect(|_| _ = cuCtxPopCurrent_v2(&mut null_mut()))
        }
    }

    unsafe fn enable_peer_access(owner: NativeContext, _: c_int) -> bool {
        // SAFETY: `owner` is alive, and the context that is to reach it is current.
        let status = unsafe { cuCtxEnablePeerAccess(owner.0 as _, 0) };
        matches!(status, CUDA_SUCCESS | CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED)
    }

    unsafe fn ipc_name(address: Address) -> Result<IpcName> {
        let mut name = CUipcMemHandle { reserved: [0; 64] };
        // SAFETY: the address starts a live allocation, and the name goes to a local.
        unsafe { call!(cuIpcGetMemHandle(&mut name, address))? };
        Ok(name.reserved.map(|byte| byte.to_ne_bytes()[0]))
    }

    unsafe fn create_image(image: &Image) -> Result<u64> {
        // SAFETY: by the trait's conditions, the context is current and what the image names is its.
        unsafe { Self::create(image) }
    }

    unsafe fn destroy_image(image: &Image, handle: u64) -> Result<()> {
        // SAFETY: by the trait's conditions, the handle is alive and is not used again.
        unsafe { Self::destroy(image, handle) }
    }

    unsafe fn most_urgent_priority() -> Result<c_int> {
        let mut greatest = 0;
        // SAFETY: a context is current, and both pointers are to locals.
        unsafe { call!(cuCtxGetStreamPriorityRange(&mut 0, &mut greatest)) }.map(|()| greatest)
    }

    unsafe fn stream_context(stream: Stream) -> Result<NativeContext> {
        let mut context = null_mut();
        // SAFETY: the stream is alive, and the answer goes to a local.
        unsafe { call!(cuStreamGetCtx(stream.0 as _, &mut context))? };
        Ok(NativeContext(context as usize))
    }

    unsafe fn is_stream_idle(stream: Stream) -> Result<bool> {
        // SAFETY: the stream is alive.
        is_done(unsafe { cuStreamQuery(stream.0 as _) }, "cuStreamQuery")
    }

    /// NVIDIA's guide says that uploads of up to 64 KB don't wait. Past 1 MiB, staging through
    /// pinned memory is faster.
    #[inline]
    fn direct_upload(bytes: usize) -> Direct {
        match bytes {
            ..=0x1_0000 => Direct::Always,
            0x1_0001..=0x10_0000 => Direct::WhenIdle,
            _ => Direct::Never,
        }
    }

    fn is_pageable(address: Address) -> bool {
        let (mut which, mut kind) = (CU_POINTER_ATTRIBUTE_MEMORY_TYPE, u32::MAX);
        // SAFETY: the pointers are to locals, and the attribute is a 32-bit integer.
        let status =
            unsafe { cuPointerGetAttributes(1, &mut which, &mut (&raw mut kind).cast(), address) };
        status == CUDA_SUCCESS && kind == 0
    }

    unsafe fn is_event_complete(event: Event) -> Result<bool> {
        // SAFETY: the event is alive.
        is_done(unsafe { cuEventQuery(event.0 as _) }, "cuEventQuery")
    }

    /// It calls the function that this driver's own headers would choose.
    unsafe fn milliseconds_between(start: Event, end: Event) -> Result<f32> {
        let (mut time, start, end) = (0.0, start.0 as _, end.0 as _);
        // SAFETY: both events are alive, and the answer goes to a local.
        unsafe {
            match is_available("cuEventElapsedTime_v2") {
                true => call!(cuEventElapsedTime_v2(&mut time, start, end))?,
                false => call!(cuEventElapsedTime(&mut time, start, end))?,
            }
        }
        Ok(time)
    }

    unsafe fn end_capture(stream: Stream) -> Result<NativeGraph> {
        let mut graph = null_mut();
        // SAFETY: the stream is alive, and the answer goes to a local.
        unsafe { call!(cuStreamEndCapture(stream.0 as _, &mut graph))? };
        Ok(anywarp_hal::Capture(graph as usize))
    }

    unsafe fn is_capturing(stream: Stream) -> Result<bool> {
        let mut state = CU_STREAM_CAPTURE_STATUS_NONE;
        // SAFETY: the stream is alive, and the answer goes to a local.
        match unsafe { cuStreamIsCapturing(stream.0 as _, &mut state) } {
            CUDA_ERROR_STREAM_CAPTURE_IMPLICIT => Ok(true),
            status => Self::check(status, "cuStreamIsCapturing")
                .map(|()| state != CU_STREAM_CAPTURE_STATUS_NONE),
        }
    }

    unsafe fn add_command(
        context: NativeContext,
        graph: NativeGraph,
        after: &[NativeNode],
        command: Command<'_>,
    ) -> Option<Result<NativeNode>> {
        let (graph, context) = (graph.0 as _, context.0 as _);
        let (after, count) = (after.as_ptr().cast(), after.len());
        static HAS_EARLY_EDGES: LazyLock<bool> =
            LazyLock::new(|| is_available("cuGraphAddDependencies_v2"));
        let is_early = matches!(command, Command::Launch(work) if work.is_early)
            && count == 1
            && *HAS_EARLY_EDGES;
        // SAFETY: the handles are alive, and the parameters point into the command, which is too.
        Some(unsafe {
            match &Node::of(command)? {
                Node::Kernel(work) if is_early => out!(cuGraphAddKernelNode_v2(
                    graph, after, 0, work
                ))
                .and_then(|node: NativeNode| {
                    let (to, edge) = (&(node.0 as _), &params::EARLY_EDGE);
                    call!(cuGraphAddDependencies_v2(graph, after, to, edge, 1)).map(|()| node)
                }),
                Node::Kernel(work) => out!(cuGraphAddKernelNode_v2(graph, after, count, work)),
                Node::Copy(work) => out!(cuGraphAddMemcpyNode(graph, after, count, work, context)),
                Node::Fill(work) => out!(cuGraphAddMemsetNode(graph, after, count, work, context)),
            }
        })
    }

    unsafe fn set_command(
        context: NativeContext,
        executable: Executable,
        node: NativeNode,
        command: Command<'_>,
    ) -> Option<Result<()>> {
        let (exec, node, context) = (executable.0 as _, node.0 as _, context.0 as _);
        // SAFETY: the handles are alive, and the parameters point into the command, which is too.
        Some(unsafe {
            match &Node::of(command)? {
                Node::Kernel(to) => call!(cuGraphExecKernelNodeSetParams_v2(exec, node, to)),
                Node::Copy(to) => call!(cuGraphExecMemcpyNodeSetParams(exec, node, to, context)),
                Node::Fill(to) => call!(cuGraphExecMemsetNodeSetParams(exec, node, to, context)),
            }
        })
    }

    unsafe fn load_module(image: Vec<u64>) -> Result<Module> {
        let mut log = vec![0u8; 4096];
        let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values: [*mut c_void; 2] = [log.as_mut_ptr().cast(), log.len() as _];
        let (options, values) = (options.as_mut_ptr(), values.as_mut_ptr());
        // SAFETY: a compiler made the image, and the log's size is as stated.
        let module = unsafe { out!(cuModuleLoadDataEx(image.as_ptr().cast(), 2, options, values)) };
        log.truncate(log.iter().position(|&byte| byte == 0).unwrap_or(0));
        match module {
            Err(error) if !log.is_empty() => {
                Err(error.note(String::from_utf8_lossy(&log).trim_end()))
            }
            module => module,
        }
    }

    /// Before CUDA 12.4, looking the function up has loaded it, and its sizes can't be had.
    unsafe fn prepare_function(function: Function) -> Result<Option<Vec<u32>>> {
        let function = function.0 as _;
        if is_available("cuFuncLoad") {
            // SAFETY: the function's module is loaded.
            unsafe { call!(cuFuncLoad(function))? };
        }
        let (mut sizes, mut offset, mut size) = (Vec::new(), 0, 0);
        loop {
            // SAFETY: the module is loaded. An index past the last parameter is refused as invalid.
            match unsafe { cuFuncGetParamInfo(function, sizes.len(), &mut offset, &mut size) } {
                CUDA_SUCCESS => sizes.push(size as u32),
                CUDA_ERROR_INVALID_VALUE => return Ok(Some(sizes)),
                _ => return Ok(None),
            }
        }
    }
}

/// The answer to a query of a stream or an event.
fn is_done(status: CUresult, call: &str) -> Result<bool> {
    if status == CUDA_ERROR_NOT_READY {
        Ok(false)
    } else {
        Cuda::check(status, call).map(|()| true)
    }
}
