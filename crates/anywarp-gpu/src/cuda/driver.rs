//! The CUDA driver under the names that the shared implementation uses: a new name where the
//! vendors agree, and a small adapter where they don't. The duties of the unsafe adapters' callers
//! are those of the calls that they wrap.

use super::shared::{call, check, handle, out, table};
use anywarp_cuda_sys::driver::*;
use anywarp_hal::{Direct, Launch, Result, Rows};
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

pub(super) use anywarp_cuda_sys::driver::{
    CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS as CONCURRENT_MANAGED_ACCESS,
    CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH as COOPERATIVE_LAUNCH,
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN as MAX_SHARED,
    CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK as MAX_THREADS,
    CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED as POOLS_SUPPORTED,
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT as MULTIPROCESSORS,
    CU_DEVICE_ATTRIBUTE_WARP_SIZE as WARP_SIZE,
    CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES as FUNCTION_LOCAL,
    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES as FUNCTION_MAX_DYNAMIC_SHARED,
    CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK as FUNCTION_MAX_THREADS,
    CU_FUNC_ATTRIBUTE_NUM_REGS as FUNCTION_REGISTERS,
    CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES as FUNCTION_STATIC_SHARED,
    CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS as IPC_FLAGS,
    CU_STREAM_CAPTURE_MODE_RELAXED as CAPTURE_MODE, CU_STREAM_CAPTURE_STATUS_NONE as NOT_CAPTURING,
    CU_STREAM_PER_THREAD as PER_THREAD_STREAM, CUDA_ERROR_NO_DEVICE as NO_DEVICE,
    CUDA_ERROR_NOT_READY as NOT_READY,
    CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED as PEER_ALREADY_ENABLED,
    CUDA_ERROR_STREAM_CAPTURE_IMPLICIT as JOINS_CAPTURE, CUDA_SUCCESS as SUCCESS,
    CUdevice_attribute as Attribute, CUipcMemHandle as IpcHandle, CUresult as Status, is_installed,
    load,
};

table! {
    anywarp_cuda_sys::driver;
    address_range = cuMemGetAddressRange_v2,
    alloc = cuMemAlloc_v2,
    alloc_managed = cuMemAllocManaged,
    alloc_ordered = cuMemAllocFromPoolAsync,
    alloc_pinned = cuMemHostAlloc,
    capture_begin = cuStreamBeginCapture_v2,
    capture_end = cuStreamEndCapture,
    capture_mode_exchange = cuThreadExchangeStreamCaptureMode,
    capture_status = cuStreamIsCapturing,
    context_create = cuCtxCreate_v2,
    context_current = cuCtxGetCurrent,
    context_destroy = cuCtxDestroy_v2,
    context_device = cuCtxGetDevice,
    context_pop = cuCtxPopCurrent_v2,
    context_set = cuCtxSetCurrent,
    context_sync = cuCtxSynchronize,
    copy = cuMemcpyAsync,
    device_attribute = cuDeviceGetAttribute,
    device_count = cuDeviceGetCount,
    device_get = cuDeviceGet,
    device_memory = cuDeviceTotalMem_v2,
    device_name = cuDeviceGetName,
    event_create = cuEventCreate,
    event_destroy = cuEventDestroy_v2,
    event_query = cuEventQuery,
    event_record = cuEventRecord,
    event_sync = cuEventSynchronize,
    fill16 = cuMemsetD16Async,
    fill32 = cuMemsetD32Async,
    fill8 = cuMemsetD8Async,
    free = cuMemFree_v2,
    free_ordered = cuMemFreeAsync,
    free_pinned = cuMemFreeHost,
    function_attribute = cuFuncGetAttribute,
    function_set = cuFuncSetAttribute,
    graph_add_child = cuGraphAddChildGraphNode,
    graph_add_empty = cuGraphAddEmptyNode,
    graph_create = cuGraphCreate,
    graph_destroy = cuGraphDestroy,
    graph_exec_destroy = cuGraphExecDestroy,
    graph_instantiate = cuGraphInstantiateWithFlags,
    graph_launch = cuGraphLaunch,
    init = cuInit,
    ipc_close = cuIpcCloseMemHandle,
    ipc_get = cuIpcGetMemHandle,
    ipc_open = cuIpcOpenMemHandle_v2,
    launch = cuLaunchKernel,
    launch_host = cuLaunchHostFunc,
    memory_info = cuMemGetInfo_v2,
    module_function = cuModuleGetFunction,
    module_global = cuModuleGetGlobal_v2,
    module_unload = cuModuleUnload,
    occupancy = cuOccupancyMaxActiveBlocksPerMultiprocessor,
    peer_possible = cuDeviceCanAccessPeer,
    pool_destroy = cuMemPoolDestroy,
    pool_trim = cuMemPoolTrimTo,
    primary_retain = cuDevicePrimaryCtxRetain,
    priority_range = cuCtxGetStreamPriorityRange,
    stream_context = cuStreamGetCtx,
    stream_create = cuStreamCreateWithPriority,
    stream_destroy = cuStreamDestroy_v2,
    stream_query = cuStreamQuery,
    stream_sync = cuStreamSynchronize,
    stream_wait = cuStreamWaitEvent,
    upload = cuMemcpyHtoDAsync_v2,
}

/// The error for a failed call, under either of its names.
pub(super) fn explain(status: Status, call: &str) -> anywarp_hal::Error {
    super::status::explain(status, vendor_name(call))
}

pub(super) const ID_PREFIX: &str = "cuda";
pub(super) const STREAM_FLAGS: u32 = CU_STREAM_NON_BLOCKING.0;
pub(super) const NO_TIMING: u32 = CU_EVENT_DISABLE_TIMING.0;
pub(super) const MANAGED_FLAGS: u32 = CU_MEM_ATTACH_GLOBAL.0;
pub(super) const PINNED_FLAGS: u32 = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
pub(super) const CLUSTER_LAUNCH: Option<Attribute> = Some(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH);
pub(super) const HAS_ONE_CONTEXT: bool = false;
pub(super) const MAX_GRID_THREADS: Option<u32> = None;
pub(super) const MAX_BLOCK: [Attribute; 3] = [
    CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X,
    CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y,
    CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z,
];
pub(super) const MAX_GRID: [Attribute; 3] = [
    CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X,
    CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y,
    CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z,
];

pub(super) fn arch(device: c_int) -> Result<String> {
    // SAFETY: the pointer is to a local.
    let get = |which| -> Result<c_int> { unsafe { out!(cuDeviceGetAttribute(which, device)) } };
    let major = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
    let minor = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
    Ok(format!("sm_{major}{minor}"))
}

/// A device that shares the host's page tables might read an upload's source later.
pub(super) fn stages_uploads(attribute: impl Fn(Attribute) -> Result<u32>) -> Result<bool> {
    Ok(attribute(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES)? == 0)
}

/// NVIDIA's guide says that uploads of up to 64 KB don't wait. Past 1 MiB, ours are faster.
#[inline]
pub(super) fn direct_upload(bytes: usize) -> Direct {
    match bytes {
        ..=0x1_0000 => Direct::Always,
        0x1_0001..=0x10_0000 => Direct::WhenIdle,
        _ => Direct::Never,
    }
}

/// Whether the driver knows nothing of the memory. It would read pinned or managed memory later.
pub(super) fn is_pageable(address: u64) -> bool {
    let (mut which, mut kind) = (CU_POINTER_ATTRIBUTE_MEMORY_TYPE, u32::MAX);
    // SAFETY: the pointers are to locals, and the attribute is a 32-bit integer.
    let status =
        unsafe { cuPointerGetAttributes(1, &mut which, &mut (&raw mut kind).cast(), address) };
    status == CUDA_SUCCESS && kind == 0
}

/// A pool that holds on to freed memory: by default every synchronisation would empty it.
pub(super) fn pool_create(device: c_int) -> Result<usize> {
    let properties = CUmemPoolProps {
        allocType: CU_MEM_ALLOCATION_TYPE_PINNED,
        handleTypes: CU_MEM_HANDLE_TYPE_NONE,
        location: CUmemLocation { r#type: CU_MEM_LOCATION_TYPE_DEVICE, id: device },
        win32SecurityAttributes: null_mut(),
        maxSize: 0,
        usage: 0,
        reserved: [0; 54],
    };
    let mut keep = u64::MAX;
    // SAFETY: the pointers are to locals, and the threshold is a 64-bit integer.
    unsafe {
        let pool = out!(cuMemPoolCreate(&properties))?;
        let threshold = CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
        call!(cuMemPoolSetAttribute(pool, threshold, (&raw mut keep).cast()))
            .inspect_err(|_| _ = cuMemPoolDestroy(pool))?;
        Ok(pool as usize)
    }
}

/// Lets the current context reach that one's memory.
pub(super) unsafe fn peer_enable(context: usize, _device: c_int) -> Status {
    // SAFETY: the caller's duty.
    unsafe { cuCtxEnablePeerAccess(handle(context), 0) }
}

pub(super) unsafe fn pool_allow(pool: usize, device: c_int) -> Result<()> {
    let location = CUmemLocation { r#type: CU_MEM_LOCATION_TYPE_DEVICE, id: device };
    let access = CUmemAccessDesc { location, flags: CU_MEM_ACCESS_FLAGS_PROT_READWRITE };
    // SAFETY: the caller's duty.
    unsafe { call!(cuMemPoolSetAccess(handle(pool), &access, 1)) }
}

pub(super) unsafe fn copy_rows(
    dst: Rows,
    src: Rows,
    width: usize,
    height: usize,
    stream: CUstream,
) -> Result<()> {
    let copy = CUDA_MEMCPY2D {
        srcMemoryType: CU_MEMORYTYPE_UNIFIED,
        srcDevice: src.address,
        srcPitch: src.pitch,
        dstMemoryType: CU_MEMORYTYPE_UNIFIED,
        dstDevice: dst.address,
        dstPitch: dst.pitch,
        WidthInBytes: width,
        Height: height,
        ..Default::default()
    };
    // SAFETY: the caller's duty.
    unsafe { call!(cuMemcpy2DAsync_v2(&copy, stream)) }
}

/// A launch that is cooperative or in clusters.
pub(super) unsafe fn launch_extended(work: &Launch<'_>, stream: CUstream) -> Result<()> {
    let attribute =
        |id| CUlaunchAttribute { id, pad: [0; 4], value: CUlaunchAttributeValue { pad: [0; 64] } };
    let mut attributes =
        [CU_LAUNCH_ATTRIBUTE_COOPERATIVE, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION].map(attribute);
    attributes[0].value.cooperative = work.cooperative.into();
    attributes[1].value.clusterDim = work.cluster.unwrap_or_default();
    let config = CUlaunchConfig {
        gridDimX: work.grid[0],
        gridDimY: work.grid[1],
        gridDimZ: work.grid[2],
        blockDimX: work.block[0],
        blockDimY: work.block[1],
        blockDimZ: work.block[2],
        sharedMemBytes: work.shared,
        hStream: stream,
        attrs: attributes.as_mut_ptr(),
        numAttrs: 1 + u32::from(work.cluster.is_some()),
    };
    let params = work.params.as_ptr().cast_mut();
    // SAFETY: the caller's duty.
    unsafe { call!(cuLaunchKernelEx(&config, handle(work.function.0), params, null_mut())) }
}

/// Milliseconds between two events, through the function that this driver's headers would choose.
pub(super) unsafe fn event_elapsed(start: CUevent, end: CUevent) -> Result<f32> {
    // SAFETY: the caller's duty.
    unsafe {
        if is_available("cuEventElapsedTime_v2") {
            out!(cuEventElapsedTime_v2(start, end))
        } else {
            out!(cuEventElapsedTime(start, end))
        }
    }
}

/// Loads a cubin, a fatbin or PTX text.
pub(super) unsafe fn module_load(image: &[u8]) -> Result<usize> {
    // The driver wants the image aligned, and PTX ended by a zero.
    let mut words = vec![0u64; image.len() / 8 + 1];
    let mut log = vec![0u8; 4096];
    let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
    let mut values: [*mut c_void; 2] = [log.as_mut_ptr().cast(), handle(log.len())];
    // SAFETY: `words` is longer than the image, the log's size is as stated, and the caller
    // answers for the image.
    let module = unsafe {
        words.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(image.as_ptr(), image.len());
        out!(cuModuleLoadDataEx(
            words.as_ptr().cast(),
            2,
            options.as_mut_ptr(),
            values.as_mut_ptr()
        ))
    };
    log.truncate(log.iter().position(|&byte| byte == 0).unwrap_or(0));
    match module {
        Ok(module) => Ok(module as usize),
        Err(error) if log.is_empty() => Err(error),
        Err(error) => Err(error.note(String::from_utf8_lossy(&log).trim_end())),
    }
}

/// Finishes loading a function, and returns its parameters' sizes if the driver can tell. Before
/// CUDA 12.4, looking the function up has loaded it.
pub(super) unsafe fn function_prepare(function: CUfunction) -> Result<Option<Vec<u32>>> {
    if is_available("cuFuncLoad") {
        // SAFETY: the caller's duty.
        unsafe { call!(cuFuncLoad(function))? };
    }
    let (mut sizes, mut offset, mut size) = (Vec::new(), 0, 0);
    loop {
        // SAFETY: the caller's duty. An index past the last parameter is refused as invalid.
        match unsafe { cuFuncGetParamInfo(function, sizes.len(), &mut offset, &mut size) } {
            CUDA_SUCCESS => sizes.push(size as u32),
            CUDA_ERROR_INVALID_VALUE => return Ok(Some(sizes)),
            _ => return Ok(None),
        }
    }
}
