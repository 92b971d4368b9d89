// For tests only: HIP's ABI, as AMD's own headers declare it, forwarded to NVIDIA's driver. It
// proves the HIP back end's host code, and runs no AMD machine code: the devices give their
// architecture as `sm_…`, so kernels go through NVRTC.
//
// Where ROCm differs from CUDA, this follows ROCm. There are two devices, each a context on the
// first GPU, so that a call made with the wrong one current fails.
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>

#include <cuda.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICES = 2 };
static CUcontext contexts[DEVICES];
static CUresult started;
static __thread int current;

#define SAME(hip, cuda) _Static_assert((int)hip == (int)cuda, #hip)
SAME(hipErrorOutOfMemory, CUDA_ERROR_OUT_OF_MEMORY);
SAME(hipErrorNoDevice, CUDA_ERROR_NO_DEVICE);
SAME(hipErrorNotFound, CUDA_ERROR_NOT_FOUND);
SAME(hipErrorNotReady, CUDA_ERROR_NOT_READY);
SAME(hipErrorAssert, CUDA_ERROR_ASSERT);
SAME(hipErrorLaunchFailure, CUDA_ERROR_LAUNCH_FAILED);
SAME(hipErrorStreamCaptureInvalidated, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
SAME(hipStreamNonBlocking, CU_STREAM_NON_BLOCKING);
SAME(hipEventDisableTiming, CU_EVENT_DISABLE_TIMING);
SAME(hipMemAttachGlobal, CU_MEM_ATTACH_GLOBAL);
SAME(hipErrorStreamCaptureImplicit, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
SAME(hipHostMallocPortable, CU_MEMHOSTALLOC_PORTABLE);
SAME(hipHostMallocMapped, CU_MEMHOSTALLOC_DEVICEMAP);
SAME(hipStreamCaptureModeRelaxed, CU_STREAM_CAPTURE_MODE_RELAXED);
SAME(hipStreamCaptureStatusNone, CU_STREAM_CAPTURE_STATUS_NONE);
SAME(hipMemPoolAttrReleaseThreshold, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD);
SAME(HIP_FUNC_ATTRIBUTE_NUM_REGS, CU_FUNC_ATTRIBUTE_NUM_REGS);
SAME(HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);

static void start(void) {
    if ((started = cuInit(0)) || (started = cuDevicePrimaryCtxRetain(&contexts[0], 0))) return;
#if CUDA_VERSION >= 13000
    started = cuCtxCreate(&contexts[1], NULL, 0, 0);
#else
    started = cuCtxCreate(&contexts[1], 0, 0);
#endif
    if (!started) cuCtxPopCurrent(NULL);
}

static CUresult enter(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return started ? started : cuCtxPushCurrent(contexts[current]);
}

static hipError_t leave(CUresult status) {
    cuCtxPopCurrent(NULL);
    return status == CUDA_ERROR_ILLEGAL_INSTRUCTION ? hipErrorLaunchFailure : (hipError_t)status;
}

// Defines one of HIP's functions. Handles are CUDA's, so they pass through `void*`.
#define HIP(name, params, ...)                          \
    hipError_t name params {                            \
        CUresult entered = enter();                     \
        return entered ? (hipError_t)entered : leave(__VA_ARGS__); \
    }
#define H(handle) ((void*)(handle))
#define AT(pointer) ((CUdeviceptr)(pointer))
#define IF(condition, ...) ((condition) ? (__VA_ARGS__) : CUDA_ERROR_INVALID_VALUE)
#define SET(place, value) (*(place) = (value), CUDA_SUCCESS)

hipError_t hipRuntimeGetVersion(int* version) { return *version = HIP_VERSION, hipSuccess; }

const char* hipGetErrorName(hipError_t status) {
    const char* text = NULL;
    cuGetErrorName((CUresult)status, &text);
    return text ? text : "hipErrorUnknown";
}

const char* hipGetErrorString(hipError_t status) {
    const char* text = NULL;
    cuGetErrorString((CUresult)status, &text);
    return text ? text : "unknown error";
}

static CUresult attribute(int* value, hipDeviceAttribute_t which) {
#define AS(hip, cuda) \
    case hipDeviceAttribute##hip: return cuDeviceGetAttribute(value, CU_DEVICE_ATTRIBUTE_##cuda, 0)
    switch (which) {
        AS(ConcurrentManagedAccess, CONCURRENT_MANAGED_ACCESS);
        AS(CooperativeLaunch, COOPERATIVE_LAUNCH);
        AS(MaxSharedMemoryPerBlock, MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
        AS(MaxThreadsPerBlock, MAX_THREADS_PER_BLOCK);
        AS(MemoryPoolsSupported, MEMORY_POOLS_SUPPORTED);
        AS(MultiprocessorCount, MULTIPROCESSOR_COUNT);
        AS(WarpSize, WARP_SIZE);
        AS(MaxBlockDimX, MAX_BLOCK_DIM_X);
        AS(MaxBlockDimY, MAX_BLOCK_DIM_Y);
        AS(MaxBlockDimZ, MAX_BLOCK_DIM_Z);
        AS(MaxGridDimX, MAX_GRID_DIM_X);
        AS(MaxGridDimY, MAX_GRID_DIM_Y);
        AS(MaxGridDimZ, MAX_GRID_DIM_Z);
        AS(ComputeCapabilityMajor, COMPUTE_CAPABILITY_MAJOR);
        AS(ComputeCapabilityMinor, COMPUTE_CAPABILITY_MINOR);
    default: return CUDA_ERROR_INVALID_VALUE;
    }
}

static CUresult describe(hipDeviceProp_t* to) {
    memset(to, 0, sizeof *to);
    attribute(&to->major, hipDeviceAttributeComputeCapabilityMajor);
    attribute(&to->minor, hipDeviceAttributeComputeCapabilityMinor);
    sprintf(to->gcnArchName, "sm_%d%d:sramecc+:xnack-", to->major, to->minor);
    return CUDA_SUCCESS;
}

HIP(hipInit, (unsigned flags), IF(flags == 0, CUDA_SUCCESS))
HIP(hipGetDeviceCount, (int* count), SET(count, DEVICES))
HIP(hipDeviceGet, (hipDevice_t* device, int n), IF(n < DEVICES, SET(device, n)))
HIP(hipGetDevice, (int* device), SET(device, current))
HIP(hipSetDevice, (int device), IF(device < DEVICES, SET(&current, device)))
HIP(hipDeviceGetName, (char* name, int len, hipDevice_t device), cuDeviceGetName(name, len, 0))
HIP(hipDeviceTotalMem, (size_t* bytes, hipDevice_t device), cuDeviceTotalMem(bytes, 0))
HIP(hipDeviceGetAttribute, (int* to, hipDeviceAttribute_t which, int device), attribute(to, which))
HIP(hipGetDeviceProperties, (hipDeviceProp_t* to, int device), describe(to))
HIP(hipDevicePrimaryCtxRetain, (hipCtx_t* to, hipDevice_t device), SET(to, H(&contexts[device])))
HIP(hipDeviceSynchronize, (void), cuCtxSynchronize())
HIP(hipMemGetInfo, (size_t* free, size_t* total), cuMemGetInfo(free, total))

static CUresult create_pool(hipMemPool_t* pool, const hipMemPoolProps* wanted) {
    CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    return IF(wanted->allocType == hipMemAllocationTypePinned &&
                  wanted->location.type == hipMemLocationTypeDevice &&
                  wanted->location.id == current,
              cuMemPoolCreate(H(pool), &properties));
}

static CUresult copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                          size_t width, size_t height, CUstream stream) {
    CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED, .srcDevice = AT(from),
                          .dstMemoryType = CU_MEMORYTYPE_UNIFIED, .dstDevice = AT(to),
                          .srcPitch = from_pitch, .dstPitch = to_pitch,
                          .WidthInBytes = width, .Height = height};
    return cuMemcpy2DAsync(&copy, stream);
}

HIP(hipMalloc, (void** at, size_t bytes), cuMemAlloc(H(at), bytes))
HIP(hipMallocManaged, (void** at, size_t n, unsigned flags), cuMemAllocManaged(H(at), n, flags))
HIP(hipHostMalloc, (void** at, size_t bytes, unsigned flags), cuMemHostAlloc(at, bytes, flags))
HIP(hipFree, (void* at), cuMemFree(AT(at)))
HIP(hipHostFree, (void* at), cuMemFreeHost(at))
HIP(hipMemPoolCreate, (hipMemPool_t* to, const hipMemPoolProps* wanted), create_pool(to, wanted))
HIP(hipMemPoolSetAttribute, (hipMemPool_t pool, hipMemPoolAttr which, void* value),
    cuMemPoolSetAttribute(H(pool), (int)which, value))
// Both devices are one GPU, so there is nothing to enable, and only the arguments are checked.
HIP(hipDeviceCanAccessPeer, (int* can, int device, int peer), SET(can, device != peer))
HIP(hipDeviceEnablePeerAccess, (int peer, unsigned flags), IF(peer != current && !flags, CUDA_SUCCESS))
HIP(hipMemPoolSetAccess, (hipMemPool_t pool, const hipMemAccessDesc* access, size_t count),
    IF(count == 1 && access->location.id == 1 - current, CUDA_SUCCESS))
HIP(hipMemGetAddressRange, (hipDeviceptr_t* base, size_t* bytes, hipDeviceptr_t at),
    cuMemGetAddressRange(H(base), bytes, AT(at)))
HIP(hipIpcGetMemHandle, (hipIpcMemHandle_t* name, void* at), cuIpcGetMemHandle(H(name), AT(at)))
HIP(hipIpcOpenMemHandle, (void** at, hipIpcMemHandle_t name, unsigned flags),
    IF(flags == hipIpcMemLazyEnablePeerAccess,
       cuIpcOpenMemHandle(H(at), *(CUipcMemHandle*)H(&name), CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS)))
HIP(hipIpcCloseMemHandle, (void* at), cuIpcCloseMemHandle(AT(at)))
HIP(hipMemPoolTrimTo, (hipMemPool_t pool, size_t keep), cuMemPoolTrimTo(H(pool), keep))
HIP(hipMemPoolDestroy, (hipMemPool_t pool), cuMemPoolDestroy(H(pool)))
HIP(hipMallocFromPoolAsync, (void** at, size_t bytes, hipMemPool_t pool, hipStream_t s),
    cuMemAllocFromPoolAsync(H(at), bytes, H(pool), H(s)))
HIP(hipFreeAsync, (void* at, hipStream_t s), cuMemFreeAsync(AT(at), H(s)))
HIP(hipMemcpyAsync, (void* to, const void* from, size_t n, hipMemcpyKind kind, hipStream_t s),
    IF(kind == hipMemcpyDefault, cuMemcpyAsync(AT(to), AT(from), n, H(s))))
HIP(hipMemcpy2DAsync,
    (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
     hipMemcpyKind kind, hipStream_t s),
    IF(kind == hipMemcpyDefault, copy_rows(to, to_pitch, from, from_pitch, width, height, H(s))))
HIP(hipMemsetD8Async, (hipDeviceptr_t at, unsigned char value, size_t n, hipStream_t s),
    cuMemsetD8Async(AT(at), value, n, H(s)))
HIP(hipMemsetD16Async, (hipDeviceptr_t at, unsigned short value, size_t n, hipStream_t s),
    cuMemsetD16Async(AT(at), value, n, H(s)))
HIP(hipMemsetD32Async, (hipDeviceptr_t at, int value, size_t n, hipStream_t s),
    cuMemsetD32Async(AT(at), value, n, H(s)))

static CUresult device_of(CUstream stream, int* device) {
    CUcontext context = NULL;
    CUresult status = cuStreamGetCtx(stream, &context);
    return *device = context == contexts[1], status;
}

// ROCm has a priority below the usual one, which the back end has no cause to ask for.
HIP(hipDeviceGetStreamPriorityRange, (int* least, int* most), (*least = 1, SET(most, -1)))
HIP(hipStreamCreateWithPriority, (hipStream_t* s, unsigned flags, int priority),
    IF(priority == 0 || priority == -1, cuStreamCreateWithPriority(H(s), flags, priority)))
HIP(hipStreamCreate, (hipStream_t* s), cuStreamCreate(H(s), 0))
HIP(hipStreamDestroy, (hipStream_t s), cuStreamDestroy(H(s)))
HIP(hipStreamGetDevice, (hipStream_t s, hipDevice_t* device), device_of(H(s), device))
HIP(hipStreamQuery, (hipStream_t s), cuStreamQuery(H(s)))
HIP(hipStreamSynchronize, (hipStream_t s), cuStreamSynchronize(H(s)))
HIP(hipStreamWaitEvent, (hipStream_t s, hipEvent_t e, unsigned flags),
    cuStreamWaitEvent(H(s), H(e), flags))
HIP(hipLaunchHostFunc, (hipStream_t s, hipHostFn_t call, void* data),
    cuLaunchHostFunc(H(s), call, data))
HIP(hipEventCreateWithFlags, (hipEvent_t* e, unsigned flags), cuEventCreate(H(e), flags))
HIP(hipEventDestroy, (hipEvent_t e), cuEventDestroy(H(e)))
HIP(hipEventRecord, (hipEvent_t e, hipStream_t s), cuEventRecord(H(e), H(s)))
HIP(hipEventQuery, (hipEvent_t e), cuEventQuery(H(e)))
HIP(hipEventSynchronize, (hipEvent_t e), cuEventSynchronize(H(e)))
HIP(hipEventElapsedTime, (float* time, hipEvent_t start, hipEvent_t end),
    cuEventElapsedTime(time, H(start), H(end)))

// ROCm keeps pointing into the image, so this checks that it stays as it was.
struct ihipModule_t {
    CUmodule cuda;
    const void* image;
    char start[16];
};

static CUresult load(hipModule_t* to, const void* image) {
    hipModule_t module = malloc(sizeof *module);
    memcpy(module->start, module->image = image, sizeof module->start);
    CUresult status = cuModuleLoadData(&module->cuda, image);
    return status ? (free(module), status) : SET(to, module);
}

static CUmodule intact(hipModule_t module) {
    if (memcmp(module->start, module->image, sizeof module->start)) abort();
    return module->cuda;
}

static CUresult unload(hipModule_t module) {
    CUresult status = cuModuleUnload(intact(module));
    return free(module), status;
}

// Under ROCm a kernel can have all of the shared memory without asking.
static CUresult look_up(CUfunction* function, CUmodule module, const char* name) {
    int most = 0, fixed = 0;
    CUresult status = cuModuleGetFunction(function, module, name);
    if (status) return status;
    attribute(&most, hipDeviceAttributeMaxSharedMemoryPerBlock);
    cuFuncGetAttribute(&fixed, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, *function);
    return cuFuncSetAttribute(*function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                              most - fixed);
}

HIP(hipModuleLoadData, (hipModule_t* to, const void* image), load(to, image))
HIP(hipModuleUnload, (hipModule_t module), unload(module))
HIP(hipModuleGetFunction, (hipFunction_t* to, hipModule_t module, const char* name),
    look_up(H(to), intact(module), name))
HIP(hipModuleGetGlobal, (hipDeviceptr_t* at, size_t* bytes, hipModule_t module, const char* name),
    cuModuleGetGlobal(H(at), bytes, intact(module), name))
HIP(hipFuncGetAttribute, (int* to, hipFunction_attribute which, hipFunction_t f),
    cuFuncGetAttribute(to, (int)which, H(f)))
HIP(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor,
    (int* blocks, hipFunction_t f, int threads, size_t shared),
    cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, H(f), threads, shared))

#define SHAPE                                                                             \
    hipFunction_t f, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,     \
        unsigned bz, unsigned shared, hipStream_t s, void** params
HIP(hipModuleLaunchKernel, (SHAPE, void** extra),
    IF(!extra && (size_t)gx * bx >> 32 == 0,
       cuLaunchKernel(H(f), gx, gy, gz, bx, by, bz, shared, H(s), params, NULL)))
HIP(hipModuleLaunchCooperativeKernel, (SHAPE),
    cuLaunchCooperativeKernel(H(f), gx, gy, gz, bx, by, bz, shared, H(s), params))

#define KERNEL(p)                                                                               \
    &(CUDA_KERNEL_NODE_PARAMS){p->func, p->gridDim.x, p->gridDim.y, p->gridDim.z, p->blockDim.x, \
                               p->blockDim.y, p->blockDim.z, p->sharedMemBytes, p->kernelParams}
#define COPY(to, from, bytes)                                                       \
    &(CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_UNIFIED, .srcDevice = AT(from), \
                     .dstMemoryType = CU_MEMORYTYPE_UNIFIED, .dstDevice = AT(to),   \
                     .WidthInBytes = bytes, .Height = 1, .Depth = 1},               \
        contexts[current]
#define FILL(p)                                                                                   \
    &(CUDA_MEMSET_NODE_PARAMS){AT(p->dst), p->pitch, p->value, p->elementSize, p->width, p->height}, \
        contexts[current]
#define NODE hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, size_t count
#define PLACE H(node), H(graph), H(after), count

HIP(hipStreamBeginCapture, (hipStream_t s, hipStreamCaptureMode mode),
    cuStreamBeginCapture(H(s), (int)mode))
HIP(hipStreamEndCapture, (hipStream_t s, hipGraph_t* graph), cuStreamEndCapture(H(s), H(graph)))
HIP(hipStreamIsCapturing, (hipStream_t s, hipStreamCaptureStatus* to),
    cuStreamIsCapturing(H(s), H(to)))
HIP(hipThreadExchangeStreamCaptureMode, (hipStreamCaptureMode* mode),
    cuThreadExchangeStreamCaptureMode(H(mode)))
HIP(hipGraphCreate, (hipGraph_t* graph, unsigned flags), cuGraphCreate(H(graph), flags))
HIP(hipGraphDestroy, (hipGraph_t graph), cuGraphDestroy(H(graph)))
HIP(hipGraphAddEmptyNode, (NODE), cuGraphAddEmptyNode(PLACE))
HIP(hipGraphAddChildGraphNode, (NODE, hipGraph_t child), cuGraphAddChildGraphNode(PLACE, H(child)))
HIP(hipGraphAddKernelNode, (NODE, const hipKernelNodeParams* p),
    cuGraphAddKernelNode(PLACE, KERNEL(p)))
HIP(hipGraphAddMemcpyNode1D, (NODE, void* to, const void* from, size_t n, hipMemcpyKind kind),
    cuGraphAddMemcpyNode(PLACE, COPY(to, from, n)))
HIP(hipGraphAddMemsetNode, (NODE, const hipMemsetParams* p), cuGraphAddMemsetNode(PLACE, FILL(p)))
HIP(hipGraphInstantiateWithFlags, (hipGraphExec_t* to, hipGraph_t graph, unsigned long long flags),
    cuGraphInstantiateWithFlags(H(to), H(graph), flags))
HIP(hipGraphExecKernelNodeSetParams,
    (hipGraphExec_t exec, hipGraphNode_t node, const hipKernelNodeParams* p),
    cuGraphExecKernelNodeSetParams(H(exec), H(node), KERNEL(p)))
HIP(hipGraphExecMemcpyNodeSetParams1D,
    (hipGraphExec_t exec, hipGraphNode_t node, void* to, const void* from, size_t n,
     hipMemcpyKind kind),
    cuGraphExecMemcpyNodeSetParams(H(exec), H(node), COPY(to, from, n)))
HIP(hipGraphExecMemsetNodeSetParams,
    (hipGraphExec_t exec, hipGraphNode_t node, const hipMemsetParams* p),
    cuGraphExecMemsetNodeSetParams(H(exec), H(node), FILL(p)))
HIP(hipGraphLaunch, (hipGraphExec_t exec, hipStream_t s), cuGraphLaunch(H(exec), H(s)))
HIP(hipGraphExecDestroy, (hipGraphExec_t exec), cuGraphExecDestroy(H(exec)))
