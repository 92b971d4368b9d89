// For tests only: HIP's ABI, as AMD's own headers declare it, forwarded to NVIDIA's driver. It
// proves the HIP back end's host code, and runs no AMD machine code: the devices give their
// architecture as `sm_…`, so kernels go through NVRTC.
//
// Where ROCm differs from CUDA, this follows ROCm. There are two devices, each a context on the
// first GPU, so that a call made with the wrong one current fails. With no GPU, it is built over
// `hip_on_cuda/host/cuda.c`.
//
// HIP_ON_CUDA_FAIL makes one call fail: `hipMalloc 2` is the second call of that function.
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>

#include <cuda.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICES = 2 };
static CUcontext contexts[DEVICES];
static CUresult started;
static __thread int current;
// As in ROCm 7, a call that succeeds leaves this as it is.
static __thread hipError_t last_error;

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
SAME(hipErrorStreamCaptureUnsupported, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
SAME(hipErrorCapturedEvent, CUDA_ERROR_CAPTURED_EVENT);
SAME(hipErrorContextIsDestroyed, CUDA_ERROR_CONTEXT_IS_DESTROYED);
SAME(hipErrorPeerAccessAlreadyEnabled, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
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
    if (status == CUDA_ERROR_ILLEGAL_INSTRUCTION) status = CUDA_ERROR_LAUNCH_FAILED;
    if (status && status != CUDA_ERROR_NOT_READY) last_error = (hipError_t)status;
    return (hipError_t)status;
}

static int is_to_fail(const char* function) {
    static atomic_int calls;
    const char* chosen = getenv("HIP_ON_CUDA_FAIL");
    size_t len = strlen(function);
    return chosen && !strncmp(chosen, function, len) && chosen[len] == ' ' && ++calls == atoi(chosen + len);
}

// Ends the process, where ROCm would crash or corrupt memory.
static void crash(const char* why) {
    fprintf(stderr, "ROCm would crash here: %s\n", why);
    abort();
}

// Defines one of HIP's functions. Handles are CUDA's, so they pass through `void*`.
#define HIP(name, params, ...)                                                     \
    hipError_t name params {                                                       \
        CUresult entered = enter();                                                \
        if (entered) return (hipError_t)entered;                                   \
        return leave(is_to_fail(#name) ? CUDA_ERROR_OUT_OF_MEMORY : (__VA_ARGS__)); \
    }
#define H(handle) ((void*)(handle))
#define AT(pointer) ((CUdeviceptr)(pointer))
#define IF(condition, ...) ((condition) ? (__VA_ARGS__) : CUDA_ERROR_INVALID_VALUE)
#define SET(place, value) (*(place) = (value), CUDA_SUCCESS)

// It is ROCm 7.2, whichever headers it is built with.
hipError_t hipRuntimeGetVersion(int* version) { return *version = 70200000, hipSuccess; }

hipError_t hipGetLastError(void) {
    hipError_t last = last_error;
    return last_error = hipSuccess, last;
}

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

#include "hip_on_cuda/streams.c"

#include "hip_on_cuda/events.c"
#include "hip_on_cuda/graphs.c"
#include "hip_on_cuda/memory.c"
#include "hip_on_cuda/modules.c"
