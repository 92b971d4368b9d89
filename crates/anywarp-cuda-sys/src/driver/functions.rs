//! The driver's functions.

use super::{enums::*, textures::*, types::*};
use std::ffi::{c_char, c_int, c_uint, c_ulonglong, c_void};

anywarp_loader::declare! {
    DRIVER;
    since (2, 0) fn cuInit(flags: c_uint) -> CUresult;
    since (2, 2) fn cuDriverGetVersion(version: *mut c_int) -> CUresult;
    since (6, 0) fn cuGetErrorName(error: CUresult, name: *mut *const c_char) -> CUresult;
    since (6, 0) fn cuGetErrorString(error: CUresult, text: *mut *const c_char) -> CUresult;

    since (2, 0) fn cuDeviceGet(device: *mut CUdevice, ordinal: c_int) -> CUresult;
    since (2, 0) fn cuDeviceGetCount(count: *mut c_int) -> CUresult;
    since (2, 0) fn cuDeviceGetName(name: *mut c_char, len: c_int, device: CUdevice) -> CUresult;
    since (3, 2) fn cuDeviceTotalMem_v2(bytes: *mut usize, device: CUdevice) -> CUresult;
    since (2, 0) fn cuDeviceGetAttribute(
        value: *mut c_int, attribute: CUdevice_attribute, device: CUdevice,
    ) -> CUresult;
    since (7, 0) fn cuDevicePrimaryCtxRetain(context: *mut CUcontext, device: CUdevice) -> CUresult;
    since (11, 0) fn cuDevicePrimaryCtxRelease_v2(device: CUdevice) -> CUresult;

    since (3, 2) fn cuCtxCreate_v2(
        context: *mut CUcontext, flags: c_uint, device: CUdevice,
    ) -> CUresult;
    since (4, 0) fn cuCtxDestroy_v2(context: CUcontext) -> CUresult;
    since (4, 0) fn cuCtxGetCurrent(context: *mut CUcontext) -> CUresult;
    since (4, 0) fn cuCtxSetCurrent(context: CUcontext) -> CUresult;
    since (4, 0) fn cuCtxPushCurrent_v2(context: CUcontext) -> CUresult;
    since (4, 0) fn cuCtxPopCurrent_v2(context: *mut CUcontext) -> CUresult;
    since (2, 0) fn cuCtxGetDevice(device: *mut CUdevice) -> CUresult;
    since (2, 0) fn cuCtxSynchronize() -> CUresult;
    since (5, 5) fn cuCtxGetStreamPriorityRange(
        least: *mut c_int, greatest: *mut c_int,
    ) -> CUresult;

    since (3, 2) fn cuMemGetInfo_v2(free: *mut usize, total: *mut usize) -> CUresult;
    since (3, 2) fn cuMemAlloc_v2(address: *mut CUdeviceptr, bytes: usize) -> CUresult;
    since (6, 0) fn cuMemAllocManaged(
        address: *mut CUdeviceptr, bytes: usize, flags: c_uint,
    ) -> CUresult;
    since (3, 2) fn cuMemFree_v2(address: CUdeviceptr) -> CUresult;
    since (6, 5) fn cuMemHostRegister_v2(
        address: *mut c_void, bytes: usize, flags: c_uint,
    ) -> CUresult;
    since (4, 0) fn cuMemHostUnregister(address: *mut c_void) -> CUresult;
    since (3, 2) fn cuMemHostGetDevicePointer_v2(
        on_device: *mut CUdeviceptr, address: *mut c_void, flags: c_uint,
    ) -> CUresult;
    since (3, 1) fn cuCtxSetLimit(limit: CUlimit, value: usize) -> CUresult;
    since (2, 2) fn cuMemHostAlloc(
        address: *mut *mut c_void, bytes: usize, flags: c_uint,
    ) -> CUresult;
    since (2, 0) fn cuMemFreeHost(address: *mut c_void) -> CUresult;
    since (7, 0) fn cuPointerGetAttributes(
        count: c_uint, attributes: *mut CUpointer_attribute, values: *mut *mut c_void,
        address: CUdeviceptr,
    ) -> CUresult;
    since (10, 2) fn cuMemGetAllocationGranularity(
        bytes: *mut usize, properties: *const CUmemAllocationProp,
        which: CUmemAllocationGranularity_flags,
    ) -> CUresult;
    since (10, 2) fn cuMemAddressReserve(
        address: *mut CUdeviceptr, bytes: usize, alignment: usize, hint: CUdeviceptr,
        flags: c_ulonglong,
    ) -> CUresult;
    since (10, 2) fn cuMemAddressFree(address: CUdeviceptr, bytes: usize) -> CUresult;
    since (10, 2) fn cuMemCreate(
        handle: *mut c_ulonglong, bytes: usize, properties: *const CUmemAllocationProp,
        flags: c_ulonglong,
    ) -> CUresult;
    since (10, 2) fn cuMemRelease(handle: c_ulonglong) -> CUresult;
    since (10, 2) fn cuMemMap(
        address: CUdeviceptr, bytes: usize, offset: usize, handle: c_ulonglong, flags: c_ulonglong,
    ) -> CUresult;
    since (10, 2) fn cuMemSetAccess(
        address: CUdeviceptr, bytes: usize, access: *const CUmemAccessDesc, count: usize,
    ) -> CUresult;
    since (10, 2) fn cuMemUnmap(address: CUdeviceptr, bytes: usize) -> CUresult;
    since (11, 2) fn cuMemPoolCreate(
        pool: *mut CUmemoryPool, properties: *const CUmemPoolProps,
    ) -> CUresult;
    since (11, 2) fn cuMemPoolDestroy(pool: CUmemoryPool) -> CUresult;
    since (11, 2) fn cuMemPoolTrimTo(pool: CUmemoryPool, keep: usize) -> CUresult;
    since (11, 2) fn cuMemPoolSetAttribute(
        pool: CUmemoryPool, attribute: CUmemPool_attribute, value: *mut c_void,
    ) -> CUresult;
    since (11, 2) fn cuMemPoolSetAccess(
        pool: CUmemoryPool, access: *const CUmemAccessDesc, count: usize,
    ) -> CUresult;
    since (11, 2) fn cuMemAllocFromPoolAsync(
        address: *mut CUdeviceptr, bytes: usize, pool: CUmemoryPool, stream: CUstream,
    ) -> CUresult;
    since (11, 2) fn cuMemFreeAsync(address: CUdeviceptr, stream: CUstream) -> CUresult;

    since (3, 2) fn cuMemGetAddressRange_v2(
        base: *mut CUdeviceptr, bytes: *mut usize, address: CUdeviceptr,
    ) -> CUresult;
    since (4, 1) fn cuIpcGetMemHandle(handle: *mut CUipcMemHandle, address: CUdeviceptr) -> CUresult;
    since (11, 0) fn cuIpcOpenMemHandle_v2(
        address: *mut CUdeviceptr, handle: CUipcMemHandle, flags: c_uint,
    ) -> CUresult;
    since (4, 1) fn cuIpcCloseMemHandle(address: CUdeviceptr) -> CUresult;
    since (4, 0) fn cuDeviceCanAccessPeer(
        answer: *mut c_int, device: CUdevice, peer: CUdevice,
    ) -> CUresult;
    since (4, 0) fn cuCtxEnablePeerAccess(peer: CUcontext, flags: c_uint) -> CUresult;

    since (4, 0) fn cuMemcpyAsync(
        dst: CUdeviceptr, src: CUdeviceptr, bytes: usize, stream: CUstream,
    ) -> CUresult;
    since (3, 2) fn cuMemcpyHtoDAsync_v2(
        dst: CUdeviceptr, src: *const c_void, bytes: usize, stream: CUstream,
    ) -> CUresult;
    since (3, 2) fn cuMemcpyDtoHAsync_v2(
        dst: *mut c_void, src: CUdeviceptr, bytes: usize, stream: CUstream,
    ) -> CUresult;
    since (3, 2) fn cuMemcpy2DAsync_v2(copy: *const CUDA_MEMCPY2D, stream: CUstream) -> CUresult;
    since (3, 2) fn cuMemcpy3DAsync_v2(copy: *const CUDA_MEMCPY3D, stream: CUstream) -> CUresult;
    since (3, 2) fn cuArray3DCreate_v2(
        array: *mut CUarray, layout: *const CUDA_ARRAY3D_DESCRIPTOR,
    ) -> CUresult;
    since (2, 0) fn cuArrayDestroy(array: CUarray) -> CUresult;
    since (5, 0) fn cuTexObjectCreate(
        texture: *mut CUtexObject, resource: *const CUDA_RESOURCE_DESC,
        sampling: *const CUDA_TEXTURE_DESC, view: *const CUDA_RESOURCE_VIEW_DESC,
    ) -> CUresult;
    since (5, 0) fn cuTexObjectDestroy(texture: CUtexObject) -> CUresult;
    since (5, 0) fn cuSurfObjectCreate(
        surface: *mut CUsurfObject, resource: *const CUDA_RESOURCE_DESC,
    ) -> CUresult;
    since (5, 0) fn cuSurfObjectDestroy(surface: CUsurfObject) -> CUresult;
    since (3, 2) fn cuMemsetD8Async(
        dst: CUdeviceptr, value: u8, count: usize, stream: CUstream,
    ) -> CUresult;
    since (3, 2) fn cuMemsetD16Async(
        dst: CUdeviceptr, value: u16, count: usize, stream: CUstream,
    ) -> CUresult;
    since (3, 2) fn cuMemsetD32Async(
        dst: CUdeviceptr, value: c_uint, count: usize, stream: CUstream,
    ) -> CUresult;

    since (5, 5) fn cuStreamCreateWithPriority(
        stream: *mut CUstream, flags: c_uint, priority: c_int,
    ) -> CUresult;
    since (4, 0) fn cuStreamDestroy_v2(stream: CUstream) -> CUresult;
    since (9, 2) fn cuStreamGetCtx(stream: CUstream, context: *mut CUcontext) -> CUresult;
    since (5, 5) fn cuStreamGetPriority(stream: CUstream, priority: *mut c_int) -> CUresult;
    since (2, 0) fn cuStreamQuery(stream: CUstream) -> CUresult;
    since (2, 0) fn cuStreamSynchronize(stream: CUstream) -> CUresult;
    since (3, 2) fn cuStreamWaitEvent(stream: CUstream, event: CUevent, flags: c_uint) -> CUresult;

    since (2, 0) fn cuEventCreate(event: *mut CUevent, flags: c_uint) -> CUresult;
    since (4, 0) fn cuEventDestroy_v2(event: CUevent) -> CUresult;
    since (2, 0) fn cuEventRecord(event: CUevent, stream: CUstream) -> CUresult;
    since (2, 0) fn cuEventQuery(event: CUevent) -> CUresult;
    since (2, 0) fn cuEventSynchronize(event: CUevent) -> CUresult;
    since (2, 0) fn cuEventElapsedTime(
        milliseconds: *mut f32, start: CUevent, end: CUevent,
    ) -> CUresult;
    since (12, 8) fn cuEventElapsedTime_v2(
        milliseconds: *mut f32, start: CUevent, end: CUevent,
    ) -> CUresult;

    since (2, 1) fn cuModuleLoadDataEx(
        module: *mut CUmodule, image: *const c_void, option_count: c_uint,
        options: *mut CUjit_option, values: *mut *mut c_void,
    ) -> CUresult;
    since (2, 0) fn cuModuleUnload(module: CUmodule) -> CUresult;
    since (2, 0) fn cuModuleGetFunction(
        function: *mut CUfunction, module: CUmodule, name: *const c_char,
    ) -> CUresult;
    since (3, 2) fn cuModuleGetGlobal_v2(
        address: *mut CUdeviceptr, bytes: *mut usize, module: CUmodule, name: *const c_char,
    ) -> CUresult;
    since (12, 4) fn cuFuncLoad(function: CUfunction) -> CUresult;
    since (12, 4) fn cuFuncGetParamInfo(
        function: CUfunction, index: usize, offset: *mut usize, size: *mut usize,
    ) -> CUresult;
    since (2, 2) fn cuFuncGetAttribute(
        value: *mut c_int, attribute: CUfunction_attribute, function: CUfunction,
    ) -> CUresult;
    since (9, 0) fn cuFuncSetAttribute(
        function: CUfunction, attribute: CUfunction_attribute, value: c_int,
    ) -> CUresult;
    since (6, 5) fn cuOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks: *mut c_int, function: CUfunction, threads: c_int, shared: usize,
    ) -> CUresult;

    since (4, 0) fn cuLaunchKernel(
        function: CUfunction, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint, block_x: c_uint,
        block_y: c_uint, block_z: c_uint, shared: c_uint, stream: CUstream,
        params: *mut *mut c_void, extra: *mut *mut c_void,
    ) -> CUresult;
    since (11, 6) fn cuLaunchKernelEx(
        config: *const CUlaunchConfig, function: CUfunction, params: *mut *mut c_void,
        extra: *mut *mut c_void,
    ) -> CUresult;
    since (10, 0) fn cuLaunchHostFunc(
        stream: CUstream, call: CUhostFn, data: *mut c_void,
    ) -> CUresult;

    since (10, 1) fn cuStreamBeginCapture_v2(
        stream: CUstream, mode: CUstreamCaptureMode,
    ) -> CUresult;
    since (10, 0) fn cuStreamEndCapture(stream: CUstream, graph: *mut CUgraph) -> CUresult;
    since (10, 0) fn cuStreamIsCapturing(
        stream: CUstream, status: *mut CUstreamCaptureStatus,
    ) -> CUresult;
    since (10, 1) fn cuThreadExchangeStreamCaptureMode(mode: *mut CUstreamCaptureMode) -> CUresult;
    since (10, 0) fn cuGraphCreate(graph: *mut CUgraph, flags: c_uint) -> CUresult;
    since (10, 0) fn cuGraphDestroy(graph: CUgraph) -> CUresult;
    since (12, 0) fn cuGraphAddKernelNode_v2(
        node: *mut CUgraphNode, graph: CUgraph, after: *const CUgraphNode, count: usize,
        params: *const CUDA_KERNEL_NODE_PARAMS,
    ) -> CUresult;
    since (10, 0) fn cuGraphAddMemcpyNode(
        node: *mut CUgraphNode, graph: CUgraph, after: *const CUgraphNode, count: usize,
        params: *const CUDA_MEMCPY3D, context: CUcontext,
    ) -> CUresult;
    since (10, 0) fn cuGraphAddMemsetNode(
        node: *mut CUgraphNode, graph: CUgraph, after: *const CUgraphNode, count: usize,
        params: *const CUDA_MEMSET_NODE_PARAMS, context: CUcontext,
    ) -> CUresult;
    since (10, 0) fn cuGraphAddChildGraphNode(
        node: *mut CUgraphNode, graph: CUgraph, after: *const CUgraphNode, count: usize,
        child: CUgraph,
    ) -> CUresult;
    since (10, 0) fn cuGraphAddEmptyNode(
        node: *mut CUgraphNode, graph: CUgraph, after: *const CUgraphNode, count: usize,
    ) -> CUresult;
    since (12, 3) fn cuGraphAddDependencies_v2(
        graph: CUgraph, from: *const CUgraphNode, to: *const CUgraphNode,
        edges: *const CUgraphEdgeData, count: usize,
    ) -> CUresult;
    since (11, 4) fn cuGraphInstantiateWithFlags(
        exec: *mut CUgraphExec, graph: CUgraph, flags: c_ulonglong,
    ) -> CUresult;
    since (12, 0) fn cuGraphExecKernelNodeSetParams_v2(
        exec: CUgraphExec, node: CUgraphNode, params: *const CUDA_KERNEL_NODE_PARAMS,
    ) -> CUresult;
    since (10, 2) fn cuGraphExecMemcpyNodeSetParams(
        exec: CUgraphExec, node: CUgraphNode, params: *const CUDA_MEMCPY3D, context: CUcontext,
    ) -> CUresult;
    since (10, 2) fn cuGraphExecMemsetNodeSetParams(
        exec: CUgraphExec, node: CUgraphNode, params: *const CUDA_MEMSET_NODE_PARAMS,
        context: CUcontext,
    ) -> CUresult;
    since (10, 0) fn cuGraphLaunch(exec: CUgraphExec, stream: CUstream) -> CUresult;
    since (10, 0) fn cuGraphExecDestroy(exec: CUgraphExec) -> CUresult;
}
