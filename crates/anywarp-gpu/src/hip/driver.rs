//! The HIP runtime as a [`Driver`].

use super::contexts;
use super::params::{self, Node};
use crate::driver::{
    DeviceAttribute, Driver, Executable, FunctionAttribute, GraphLimits, NativeContext,
    NativeGraph, NativeNode, call, forward, out,
};
use anywarp_hal::{
    Address, Cause, Command, Direct, Error, Event, Function, HostFn, IpcName, Launch, Module,
    Pages, Result, Rows, Stream,
};
use anywarp_rocm_sys::hip::*;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_int};
use std::ptr::null_mut;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Each loaded module's code. The runtime points into it, where CUDA's driver takes a copy.
static IMAGES: Mutex<BTreeMap<usize, Vec<u64>>> = Mutex::new(BTreeMap::new());

/// How long a wait for an event spins, since a thread that sleeps is slow to wake. After that it
/// sleeps for a sixteenth of what it has waited, up to the second time.
const SPIN: Duration = Duration::from_millis(1);
const LONGEST_SLEEP: Duration = Duration::from_millis(1);

pub(super) enum Hip {}

impl Hip {
    /// Allocates with this thread exempt from the capture rules, by which that would spoil a
    /// capture that another library has under way.
    fn sparing_captures(allocate: impl FnOnce() -> Result<Address>) -> Result<Address> {
        let mut mode = hipStreamCaptureModeRelaxed;
        // SAFETY: the pointer is to a local, and the second call puts the thread's mode back.
        let mut exchange = || unsafe { call!(hipThreadExchangeStreamCaptureMode(&mut mode)) };
        exchange()?;
        let allocated = allocate();
        exchange().and(allocated)
    }
}

impl Driver for Hip {
    const ID_PREFIX: &str = "hip";
    const HAS_ONE_CONTEXT: bool = true;
    /// Past this the runtime refuses a grid, or in 6.3 silently wraps it in y and z.
    const MAX_GRID_THREADS: Option<u32> = Some(u32::MAX);
    const HAS_ONE_LIST_OF_CAPTURES: bool = true;
    /// ROCm 6 and 7 lose some waits between a graph's branches, and number the nodes of all graphs
    /// with a counter that has no lock. They recurse along a chain, on the caller's stack. Each
    /// update takes device memory, which only destroying the graph gives back.
    const GRAPH_LIMITS: Option<GraphLimits> = Some(GraphLimits { nodes: 2048, updates: 16_384 });
    type Status = hipError_t;
    const SUCCESS: hipError_t = hipSuccess;

    forward! {
        fn device(ordinal: c_int) -> c_int = hipDeviceGet(ordinal);
        fn device_name(device: c_int, name: &mut [u8; 256]) = hipDeviceGetName(name.as_mut_ptr().cast(), 256, device);
        fn device_memory(device: c_int) -> u64 = hipDeviceTotalMem(device);
        fn can_access_peer(device: c_int, peer: c_int) -> bool = hipDeviceCanAccessPeer(device, peer);
        fn retain_primary_context(device: c_int) -> NativeContext = hipDevicePrimaryCtxRetain(device);
        fn create_context(device: c_int) -> NativeContext = hipDevicePrimaryCtxRetain(device);
        fn current_device() -> c_int = hipGetDevice();
        fn synchronize() = hipDeviceSynchronize();

        fn free_memory() -> u64 = hipMemGetInfo(&mut 0);
        fn free(address: Address) = hipFree(address as _);
        fn free_pinned(address: Address) = hipHostFree(address as _);
        fn ipc_open(name: &IpcName) -> Address = hipIpcOpenMemHandle(
            hipIpcMemHandle_t { reserved: name.map(|byte| byte as c_char) }, hipIpcMemLazyEnablePeerAccess,
        );
        fn ipc_close(address: Address) = hipIpcCloseMemHandle(address as _);
        fn allocation_at(address: Address, bytes: &mut usize) -> Address = hipMemGetAddressRange(bytes, address as _);

        fn granule(device: c_int) -> u64 =
            hipMemGetAllocationGranularity(&params::pages(device), hipMemAllocationGranularityRecommended);
        fn reserve(bytes: usize, alignment: usize) -> Address = hipMemAddressReserve(bytes, alignment, null_mut(), 0);
        fn unreserve(address: Address, bytes: usize) = hipMemAddressFree(address as _, bytes);
        fn create_pages(device: c_int, bytes: usize) -> Pages = hipMemCreate(bytes, &params::pages(device), 0);
        fn release_pages(pages: Pages) = hipMemRelease(pages.0 as _);
        fn map(address: Address, bytes: usize, pages: Pages) = hipMemMap(address as _, bytes, 0, pages.0 as _, 0);
        fn open_pages(device: c_int, address: Address, bytes: usize) = hipMemSetAccess(address as _, bytes, &params::access(device), 1);
        fn unmap(address: Address, bytes: usize) = hipMemUnmap(address as _, bytes);

        fn create_stream(priority: c_int) -> Stream = hipStreamCreateWithPriority(hipStreamNonBlocking, priority);
        fn destroy_stream(stream: Stream) = hipStreamDestroy(stream.0 as _);
        fn sync_stream(stream: Stream) = hipStreamSynchronize(stream.0 as _);

        fn launch(stream: Stream, work: &Launch<'_>) = hipModuleLaunchKernel(
            work.function.0 as _, work.grid[0], work.grid[1], work.grid[2], work.block[0], work.block[1],
            work.block[2], work.shared, stream.0 as _, work.params.as_ptr().cast_mut(), null_mut(),
        );
        fn run_on_host(stream: Stream, job: HostFn) = hipLaunchHostFunc(stream.0 as _, Some(job.call), job.data);
        fn copy(stream: Stream, dst: Address, src: Address, bytes: usize) =
            hipMemcpyAsync(dst as _, src as _, bytes, hipMemcpyDefault, stream.0 as _);
        fn copy_rows(stream: Stream, dst: Rows, src: Rows, size: [usize; 2]) = hipMemcpy2DAsync(
            dst.address as _, dst.pitch, src.address as _, src.pitch, size[0], size[1], hipMemcpyDefault, stream.0 as _,
        );
        fn fill8(stream: Stream, dst: Address, value: u8, count: usize) =
            hipMemsetD8Async(dst as _, value, count, stream.0 as _);
        fn fill16(stream: Stream, dst: Address, value: u16, count: usize) =
            hipMemsetD16Async(dst as _, value, count, stream.0 as _);
        fn fill32(stream: Stream, dst: Address, value: u32, count: usize) =
            hipMemsetD32Async(dst as _, value as c_int, count, stream.0 as _);
        fn upload(stream: Stream, dst: Address, src: Address, bytes: usize) =
            hipMemcpyAsync(dst as _, src as _, bytes, hipMemcpyDefault, stream.0 as _);

        fn create_event(is_timed: bool) -> Event = hipEventCreateWithFlags(if is_timed { 0 } else { hipEventDisableTiming });
        fn destroy_event(event: Event) = hipEventDestroy(event.0 as _);
        fn record_event(stream: Stream, event: Event) = hipEventRecord(event.0 as _, stream.0 as _);
        fn wait_event(stream: Stream, event: Event) = hipStreamWaitEvent(stream.0 as _, event.0 as _, 0);

        fn relax_capture_mode() = hipThreadExchangeStreamCaptureMode(&mut { hipStreamCaptureModeRelaxed });
        fn begin_capture(stream: Stream) = hipStreamBeginCapture(stream.0 as _, hipStreamCaptureModeRelaxed);
        fn create_graph() -> NativeGraph = hipGraphCreate(0);
        fn destroy_graph(graph: NativeGraph) = hipGraphDestroy(graph.0 as _);
        fn add_empty_node(graph: NativeGraph, after: &[NativeNode]) -> NativeNode =
            hipGraphAddEmptyNode(graph.0 as _, after.as_ptr().cast(), after.len());
        fn instantiate(graph: NativeGraph) -> Executable = hipGraphInstantiateWithFlags(graph.0 as _, 0);
        fn launch_graph(stream: Stream, executable: Executable) = hipGraphLaunch(executable.0 as _, stream.0 as _);
        fn destroy_executable(executable: Executable) = hipGraphExecDestroy(executable.0 as _);

        fn function(module: Module, symbol: &CStr) -> Function = hipModuleGetFunction(module.0 as _, symbol.as_ptr());
        fn global(module: Module, symbol: &CStr, bytes: &mut usize) -> Address =
            hipModuleGetGlobal(bytes, module.0 as _, symbol.as_ptr());
        fn function_attribute(function: Function, which: FunctionAttribute) -> u32 =
            hipFuncGetAttribute(params::function_attribute(which), function.0 as _);
        fn occupancy(function: Function, threads: u32, shared: u32) -> u32 =
            hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(function.0 as _, threads as c_int, shared as usize);
    }

    fn per_thread_stream() -> Stream {
        Stream(hipStreamPerThread as usize)
    }

    fn explain(status: hipError_t, call: &str) -> Error {
        forget_last_error();
        super::status::explain(status, call)
    }

    fn start() -> Result<c_int> {
        if !is_installed() {
            return Ok(0);
        }
        load().map_err(|why| Error::new(Cause::Unavailable, why))?;
        // SAFETY: initialising has no precondition.
        let status = unsafe { hipInit(0) };
        if status == hipErrorNoDevice {
            return Ok(0);
        }
        Self::check(status, "hipInit")?;
        // SAFETY: the runtime is initialised, and the count goes to a local.
        unsafe { out!(hipGetDeviceCount()) }
    }

    /// It leaves out the features that follow the name, as in `gfx90a:sramecc+:xnack-`.
    unsafe fn device_arch(device: c_int) -> Result<String> {
        // SAFETY: zeroes are valid for the struct, and the pointer is to a local.
        let properties = unsafe {
            let mut properties: hipDeviceProp_t = std::mem::zeroed();
            call!(hipGetDeviceProperties(&mut properties, device)).map(|()| properties)?
        };
        let name = properties.gcnArchName.iter().map(|&byte| char::from(byte as u8));
        Ok(name.take_while(|c| !matches!(c, '\0' | ':')).collect())
    }

    unsafe fn device_attribute(device: c_int, which: DeviceAttribute) -> Result<u32> {
        let Some(which) = params::device_attribute(which) else { return Ok(0) };
        // SAFETY: the device is the runtime's, and the answer goes to a local.
        unsafe { out!(hipDeviceGetAttribute(which, device)) }
    }

    /// There is nothing to destroy: `create_context` returns the device's one context.
    unsafe fn destroy_context(_: NativeContext) -> Result<()> {
        Ok(())
    }

    #[inline]
    unsafe fn current_context() -> Result<NativeContext> {
        // SAFETY: in HIP some device is always current.
        unsafe { Self::current_device() }.and_then(contexts::of_device)
    }

    unsafe fn set_current_context(context: NativeContext) -> Result<()> {
        let status = contexts::device_of(context)?.map_or(hipErrorInvalidContext, |device| {
            // SAFETY: the call has no precondition.
            unsafe { hipSetDevice(device) }
        });
        Self::check(status, "hipSetDevice")
    }

    unsafe fn enable_peer_access(_: NativeContext, device: c_int) -> bool {
        // SAFETY: the device is the runtime's, and the one that is to reach it is current.
        let status = unsafe { hipDeviceEnablePeerAccess(device, 0) };
        if status != hipSuccess {
            forget_last_error();
        }
        [hipSuccess, hipErrorPeerAccessAlreadyEnabled].contains(&status)
    }

    unsafe fn alloc(bytes: usize) -> Result<Address> {
        // SAFETY: a device is current, and the address goes to a local.
        Self::sparing_captures(|| unsafe { out!(hipMalloc(bytes)) })
    }

    unsafe fn alloc_managed(bytes: usize) -> Result<Address> {
        // SAFETY: a device is current, and the address goes to a local.
        Self::sparing_captures(|| unsafe { out!(hipMallocManaged(bytes, hipMemAttachGlobal)) })
    }

    unsafe fn alloc_pinned(bytes: usize) -> Result<Address> {
        let flags = hipHostMallocPortable | hipHostMallocMapped;
        // SAFETY: a device is current, and the address goes to a local.
        Self::sparing_captures(|| unsafe { out!(hipHostMalloc(bytes, flags)) })
    }

    unsafe fn ipc_name(address: Address) -> Result<IpcName> {
        let mut name = hipIpcMemHandle_t { reserved: [0; 64] };
        // SAFETY: the address starts a live allocation, and the name goes to a local.
        unsafe { call!(hipIpcGetMemHandle(&mut name, address as _))? };
        Ok(name.reserved.map(|byte| byte.to_ne_bytes()[0]))
    }

    unsafe fn most_urgent_priority() -> Result<c_int> {
        let mut greatest = 0;
        // SAFETY: both pointers are to locals.
        unsafe { call!(hipDeviceGetStreamPriorityRange(&mut 0, &mut greatest)) }.map(|()| greatest)
    }

    unsafe fn stream_context(stream: Stream) -> Result<NativeContext> {
        let mut device = 0;
        // SAFETY: the stream is alive, and the answer goes to a local.
        unsafe { call!(hipStreamGetDevice(stream.0 as _, &mut device))? };
        contexts::of_device(device)
    }

    unsafe fn is_stream_idle(stream: Stream) -> Result<bool> {
        // SAFETY: the stream is alive.
        is_done(unsafe { hipStreamQuery(stream.0 as _) }, "hipStreamQuery")
    }

    /// No device has clusters, so the launch is cooperative.
    unsafe fn launch_extended(stream: Stream, work: &Launch<'_>) -> Result<()> {
        let ([gx, gy, gz], [bx, by, bz], shared) = (work.grid, work.block, work.shared);
        let (kernel, params) = (work.function.0 as _, work.params.as_ptr().cast_mut());
        // SAFETY: the stream and the kernel are alive, and the arguments suit the kernel.
        unsafe {
            if Self::is_capturing(stream)? {
                // ROCm 6.3 would run the launch at once, and not capture it.
                let message = "ROCm can't record a cooperative launch; make it outside the graph";
                return Err(Error::new(Cause::Unsupported, message));
            }
            let stream = stream.0 as _;
            call!(hipModuleLaunchCooperativeKernel(
                kernel, gx, gy, gz, bx, by, bz, shared, stream, params
            ))
        }
    }

    /// What the runtime does with pageable memory has not been measured, so it is never given any.
    fn direct_upload(_: usize) -> Direct {
        Direct::Never
    }

    fn is_pageable(_: Address) -> bool {
        false
    }

    unsafe fn is_event_complete(event: Event) -> Result<bool> {
        // SAFETY: the event is alive.
        is_done(unsafe { hipEventQuery(event.0 as _) }, "hipEventQuery")
    }

    /// It polls, because `hipEventSynchronize` holds the event's lock while it waits, which would
    /// block every thread that asks about the event or has a stream wait for it.
    unsafe fn sync_event(event: Event) -> Result<()> {
        let start = Instant::now();
        // SAFETY: the event is alive.
        while !unsafe { Self::is_event_complete(event)? } {
            match start.elapsed() {
                waited if waited < SPIN => std::thread::yield_now(),
                waited => std::thread::sleep(LONGEST_SLEEP.min(waited / 16)),
            }
        }
        Ok(())
    }

    unsafe fn milliseconds_between(start: Event, end: Event) -> Result<f32> {
        // The runtime locks both events in the order given, so two opposite calls could deadlock.
        static MEASURING: Mutex<()> = Mutex::new(());
        let (_alone, mut time) = (MEASURING.lock().unwrap_or_else(PoisonError::into_inner), 0.0);
        // SAFETY: both events are alive, and the answer goes to a local.
        unsafe { call!(hipEventElapsedTime(&mut time, start.0 as _, end.0 as _)) }.map(|()| time)
    }

    unsafe fn end_capture(stream: Stream) -> Result<NativeGraph> {
        let mut graph = null_mut();
        // SAFETY: the stream is alive, and the answer goes to a local.
        unsafe { call!(hipStreamEndCapture(stream.0 as _, &mut graph))? };
        Ok(anywarp_hal::Capture(graph as usize))
    }

    unsafe fn is_capturing(stream: Stream) -> Result<bool> {
        let mut state = hipStreamCaptureStatusNone;
        // SAFETY: the stream is alive, and the answer goes to a local.
        let status = unsafe { hipStreamIsCapturing(stream.0 as _, &mut state) };
        if status == hipErrorStreamCaptureImplicit {
            forget_last_error();
            return Ok(true);
        }
        Self::check(status, "hipStreamIsCapturing").map(|()| state != hipStreamCaptureStatusNone)
    }

    /// ROCm 6.3 miscounts the streams that an empty child needs, so an empty node stands for one.
    unsafe fn add_child(
        graph: NativeGraph,
        after: &[NativeNode],
        child: NativeGraph,
    ) -> Result<NativeNode> {
        let (child, mut nodes) = (child.0 as _, 0);
        // SAFETY: the graphs and the nodes are alive, and the count goes to a local.
        unsafe {
            call!(hipGraphGetNodes(child, null_mut(), &mut nodes))?;
            if nodes == 0 {
                return Self::add_empty_node(graph, after);
            }
            out!(hipGraphAddChildGraphNode(graph.0 as _, after.as_ptr().cast(), after.len(), child))
        }
    }

    unsafe fn add_command(
        _: NativeContext,
        graph: NativeGraph,
        after: &[NativeNode],
        command: Command<'_>,
    ) -> Option<Result<NativeNode>> {
        let (graph, after, count) = (graph.0 as _, after.as_ptr().cast(), after.len());
        let kind = hipMemcpyDefault;
        // SAFETY: the handles are alive, and the parameters point into the command, which is too.
        Some(unsafe {
            match &Node::of(command)? {
                Node::Kernel(work) => out!(hipGraphAddKernelNode(graph, after, count, work)),
                &Node::Copy(dst, src, bytes) => {
                    out!(hipGraphAddMemcpyNode1D(graph, after, count, dst, src, bytes, kind))
                }
                Node::Fill(work) => out!(hipGraphAddMemsetNode(graph, after, count, work)),
            }
        })
    }

    unsafe fn set_command(
        _: NativeContext,
        executable: Executable,
        node: NativeNode,
        command: Command<'_>,
    ) -> Option<Result<()>> {
        let (exec, node, kind) = (executable.0 as _, node.0 as _, hipMemcpyDefault);
        // SAFETY: the handles are alive, and the parameters point into the command, which is too.
        Some(unsafe {
            match &Node::of(command)? {
                Node::Kernel(work) => call!(hipGraphExecKernelNodeSetParams(exec, node, work)),
                &Node::Copy(dst, src, bytes) => {
                    call!(hipGraphExecMemcpyNodeSetParams1D(exec, node, dst, src, bytes, kind))
                }
                Node::Fill(work) => call!(hipGraphExecMemsetNodeSetParams(exec, node, work)),
            }
        })
    }

    unsafe fn load_module(image: Vec<u64>) -> Result<Module> {
        // SAFETY: a compiler made the image, which is kept until the module is unloaded.
        let module: Module = unsafe { out!(hipModuleLoadData(image.as_ptr().cast()))? };
        IMAGES.lock().unwrap_or_else(PoisonError::into_inner).insert(module.0, image);
        Ok(module)
    }

    unsafe fn unload_module(module: Module) -> Result<()> {
        // The image is taken out first, since another module may have the same handle straight
        // after.
        let image = IMAGES.lock().unwrap_or_else(PoisonError::into_inner).remove(&module.0);
        // SAFETY: the module is loaded, and isn't used again. If it stays, so does its image.
        unsafe { call!(hipModuleUnload(module.0 as _)) }.inspect_err(|_| std::mem::forget(image))
    }

    /// A module is loaded whole, and only its own metadata tells the parameters' sizes.
    unsafe fn prepare_function(_: Function) -> Result<Option<Vec<u32>>> {
        Ok(None)
    }

    /// A kernel can have all of the shared memory without asking, and `hipFuncSetAttribute` doesn't
    /// take a module's function.
    unsafe fn allow_dynamic_shared(_: Function, _: u32) -> Result<()> {
        Ok(())
    }
}

/// ROCm 7 keeps a thread's last error until it is read, and other libraries read it after their own
/// launches. So it is cleared whenever a call of ours has failed.
fn forget_last_error() {
    // SAFETY: the call has no precondition.
    unsafe { hipGetLastError() };
}

/// The answer to a query of a stream or an event.
fn is_done(status: hipError_t, call: &str) -> Result<bool> {
    if status == hipErrorNotReady { Ok(false) } else { Hip::check(status, call).map(|()| true) }
}
