//! The HIP runtime under the names that the shared implementation uses: a new name where the
//! vendors agree, and a small adapter where they don't. The duties of the unsafe adapters' callers
//! are those of the calls that they wrap.

use super::shared::{call, check, handle, out, table};
use anywarp_hal::{Cause, Direct, Error, Launch, Result, Rows};
use anywarp_rocm_sys::hip::*;
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::sync::{Mutex, PoisonError};

pub(super) use super::adapters::{copy as upload, *};
pub(super) use anywarp_rocm_sys::hip::{
    HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES as FUNCTION_LOCAL,
    HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES as FUNCTION_MAX_DYNAMIC_SHARED,
    HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK as FUNCTION_MAX_THREADS,
    HIP_FUNC_ATTRIBUTE_NUM_REGS as FUNCTION_REGISTERS,
    HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES as FUNCTION_STATIC_SHARED,
    hipDeviceAttribute_t as Attribute,
    hipDeviceAttributeConcurrentManagedAccess as CONCURRENT_MANAGED_ACCESS,
    hipDeviceAttributeCooperativeLaunch as COOPERATIVE_LAUNCH,
    hipDeviceAttributeMaxSharedMemoryPerBlock as MAX_SHARED,
    hipDeviceAttributeMaxThreadsPerBlock as MAX_THREADS,
    hipDeviceAttributeMemoryPoolsSupported as POOLS_SUPPORTED,
    hipDeviceAttributeMultiprocessorCount as MULTIPROCESSORS,
    hipDeviceAttributeWarpSize as WARP_SIZE, hipError_t as Status, hipErrorNoDevice as NO_DEVICE,
    hipErrorNotReady as NOT_READY, hipErrorPeerAccessAlreadyEnabled as PEER_ALREADY_ENABLED,
    hipErrorStreamCaptureImplicit as JOINS_CAPTURE, hipEventDisableTiming as NO_TIMING,
    hipIpcMemHandle_t as IpcHandle, hipIpcMemLazyEnablePeerAccess as IPC_FLAGS,
    hipMemAttachGlobal as MANAGED_FLAGS, hipStreamCaptureModeRelaxed as CAPTURE_MODE,
    hipStreamCaptureStatusNone as NOT_CAPTURING, hipStreamNonBlocking as STREAM_FLAGS,
    hipStreamPerThread as PER_THREAD_STREAM, hipSuccess as SUCCESS, is_installed, load,
};

table! {
    anywarp_rocm_sys::hip;
    alloc_pinned = hipHostMalloc,
    capture_begin = hipStreamBeginCapture,
    capture_end = hipStreamEndCapture,
    capture_mode_exchange = hipThreadExchangeStreamCaptureMode,
    capture_status = hipStreamIsCapturing,
    context_device = hipGetDevice,
    context_sync = hipDeviceSynchronize,
    device_attribute = hipDeviceGetAttribute,
    device_count = hipGetDeviceCount,
    device_get = hipDeviceGet,
    device_memory = hipDeviceTotalMem,
    device_name = hipDeviceGetName,
    event_create = hipEventCreateWithFlags,
    event_destroy = hipEventDestroy,
    event_query = hipEventQuery,
    event_record = hipEventRecord,
    event_sync = hipEventSynchronize,
    free_pinned = hipHostFree,
    function_attribute = hipFuncGetAttribute,
    graph_add_child = hipGraphAddChildGraphNode,
    graph_add_empty = hipGraphAddEmptyNode,
    graph_create = hipGraphCreate,
    graph_destroy = hipGraphDestroy,
    graph_exec_destroy = hipGraphExecDestroy,
    graph_instantiate = hipGraphInstantiateWithFlags,
    graph_launch = hipGraphLaunch,
    init = hipInit,
    launch = hipModuleLaunchKernel,
    launch_host = hipLaunchHostFunc,
    memory_info = hipMemGetInfo,
    module_function = hipModuleGetFunction,
    occupancy = hipModuleOccupancyMaxActiveBlocksPerMultiprocessor,
    peer_possible = hipDeviceCanAccessPeer,
    pool_destroy = hipMemPoolDestroy,
    pool_trim = hipMemPoolTrimTo,
    primary_retain = hipDevicePrimaryCtxRetain,
    priority_range = hipDeviceGetStreamPriorityRange,
    stream_create = hipStreamCreateWithPriority,
    stream_destroy = hipStreamDestroy,
    stream_query = hipStreamQuery,
    stream_sync = hipStreamSynchronize,
    stream_wait = hipStreamWaitEvent,
}

/// The error for a failed call, under either of its names.
pub(super) fn explain(status: Status, call: &str) -> Error {
    super::status::explain(status, adapted_name(vendor_name(call)))
}

pub(super) const ID_PREFIX: &str = "hip";
pub(super) const PINNED_FLAGS: u32 = hipHostMallocPortable | hipHostMallocMapped;
pub(super) const CLUSTER_LAUNCH: Option<Attribute> = None;
pub(super) const HAS_ONE_CONTEXT: bool = true;
/// Past this the runtime refuses a grid, or in 6.3 silently wraps it in y and z.
pub(super) const MAX_GRID_THREADS: Option<u32> = Some(u32::MAX);
pub(super) const MAX_BLOCK: [Attribute; 3] = [
    hipDeviceAttributeMaxBlockDimX,
    hipDeviceAttributeMaxBlockDimY,
    hipDeviceAttributeMaxBlockDimZ,
];
pub(super) const MAX_GRID: [Attribute; 3] =
    [hipDeviceAttributeMaxGridDimX, hipDeviceAttributeMaxGridDimY, hipDeviceAttributeMaxGridDimZ];

/// Without the features that follow it, as in `gfx90a:sramecc+:xnack-`.
pub(super) fn arch(device: c_int) -> Result<String> {
    // SAFETY: zeroes are valid for the struct, and the pointer is to a local.
    let properties = unsafe {
        let mut properties: hipDeviceProp_t = std::mem::zeroed();
        call!(hipGetDeviceProperties(&mut properties, device)).map(|()| properties)?
    };
    let name = properties.gcnArchName.iter().map(|&byte| char::from(byte as u8));
    Ok(name.take_while(|c| !matches!(c, '\0' | ':')).collect())
}

/// What the runtime does with ordinary memory has not been measured, so it is never given any.
pub(super) fn stages_uploads(_: impl Fn(Attribute) -> Result<u32>) -> Result<bool> {
    Ok(false)
}

pub(super) fn direct_upload(_: usize) -> Direct {
    Direct::Never
}

pub(super) fn is_pageable(_: u64) -> bool {
    false
}

/// A pool that holds on to freed memory: by default every synchronisation would empty it.
pub(super) fn pool_create(device: c_int) -> Result<usize> {
    let mut keep = u64::MAX;
    // SAFETY: zeroes are valid for the struct, the pointers are to locals, and the threshold is a
    // 64-bit integer.
    unsafe {
        let properties = hipMemPoolProps {
            allocType: hipMemAllocationTypePinned,
            location: hipMemLocation { type_: hipMemLocationTypeDevice, id: device },
            ..std::mem::zeroed()
        };
        let pool = out!(hipMemPoolCreate(&properties))?;
        call!(hipMemPoolSetAttribute(pool, hipMemPoolAttrReleaseThreshold, (&raw mut keep).cast()))
            .inspect_err(|_| _ = hipMemPoolDestroy(pool))?;
        Ok(pool as usize)
    }
}

pub(super) unsafe fn pool_allow(pool: usize, device: c_int) -> Result<()> {
    let location = hipMemLocation { type_: hipMemLocationTypeDevice, id: device };
    let access = hipMemAccessDesc { location, flags: hipMemAccessFlagsProtReadWrite };
    // SAFETY: the caller's duty.
    unsafe { call!(hipMemPoolSetAccess(handle(pool), &access, 1)) }
}

pub(super) unsafe fn copy_rows(
    dst: Rows,
    src: Rows,
    width: usize,
    height: usize,
    stream: hipStream_t,
) -> Result<()> {
    let (to, from, kind) = (pointer(dst.address), pointer(src.address), hipMemcpyDefault);
    // SAFETY: the caller's duty.
    unsafe { call!(hipMemcpy2DAsync(to, dst.pitch, from, src.pitch, width, height, kind, stream)) }
}

/// A cooperative launch. No device has clusters.
pub(super) unsafe fn launch_extended(work: &Launch<'_>, stream: hipStream_t) -> Result<()> {
    let ([gx, gy, gz], [bx, by, bz], shared) = (work.grid, work.block, work.shared);
    let (kernel, params) = (handle(work.function.0), work.params.as_ptr().cast_mut());
    // SAFETY: the caller's duty.
    unsafe {
        let mut capture = hipStreamCaptureStatusNone;
        call!(hipStreamIsCapturing(stream, &mut capture))?;
        if capture != hipStreamCaptureStatusNone {
            // ROCm 6.3 would run it there and then.
            let message = "ROCm can't record a cooperative launch; make it outside the graph";
            return Err(Error::new(Cause::Unsupported, message));
        }
        call!(hipModuleLaunchCooperativeKernel(
            kernel, gx, gy, gz, bx, by, bz, shared, stream, params
        ))
    }
}

/// Milliseconds between two events.
pub(super) unsafe fn event_elapsed(start: hipEvent_t, end: hipEvent_t) -> Result<f32> {
    // SAFETY: the caller's duty.
    unsafe { out!(hipEventElapsedTime(start, end)) }
}

/// Each loaded module's code. The runtime points into it, where CUDA's driver takes a copy.
static IMAGES: Mutex<BTreeMap<usize, Vec<u64>>> = Mutex::new(BTreeMap::new());

/// Loads a code object or an offload bundle.
pub(super) unsafe fn module_load(image: &[u8]) -> Result<usize> {
    let mut words = vec![0u64; image.len() / 8 + 1];
    // SAFETY: `words` is longer than the image, and the caller answers for the image.
    let module: hipModule_t = unsafe {
        words.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(image.as_ptr(), image.len());
        out!(hipModuleLoadData(words.as_ptr().cast()))?
    };
    IMAGES.lock().unwrap_or_else(PoisonError::into_inner).insert(module as usize, words);
    Ok(module as usize)
}

pub(super) unsafe fn module_unload(module: hipModule_t) -> Status {
    // It is taken out first, since another module may have the same handle straight after.
    let image = IMAGES.lock().unwrap_or_else(PoisonError::into_inner).remove(&(module as usize));
    // SAFETY: the caller's duty.
    let status = unsafe { hipModuleUnload(module) };
    if status != SUCCESS {
        std::mem::forget(image);
    }
    status
}

/// A module is loaded whole, and only its own metadata tells the parameters' sizes.
pub(super) unsafe fn function_prepare(_: hipFunction_t) -> Result<Option<Vec<u32>>> {
    Ok(None)
}
