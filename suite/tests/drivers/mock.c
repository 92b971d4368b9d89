// A CUDA 12 driver with no GPU, compiled against the real header so that every prototype is right.
// Memory is the host's and copies happen at once. Kernels don't run; loads and launches are logged.
//
// MOCK_INIT is cuInit's status, and MOCK_VERSION the driver's. With MOCK_OLD it lacks what CUDA 12.4
// added, and cuLaunchKernelEx. MOCK_ARCH is the GPU's architecture, and the first MOCK_REFUSALS
// modules don't load. One stream at a time can be captured, under the documented rules.
#include <cuda.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef MOCK_INIT
#define MOCK_INIT CUDA_SUCCESS
#endif
#ifndef MOCK_VERSION
#define MOCK_VERSION CUDA_VERSION
#endif
#ifndef MOCK_ARCH
#define MOCK_ARCH 86
#endif
#ifndef MOCK_REFUSALS
#define MOCK_REFUSALS 0
#endif
#ifndef MOCK_LOG
#define MOCK_LOG printf
#endif

#define DONE return CUDA_SUCCESS
#define NEEDS_CONTEXT if (!current) return CUDA_ERROR_INVALID_CONTEXT
#define CREATE(handle) NEEDS_CONTEXT; *handle = malloc(1); DONE

static __thread CUcontext current;
static char primary;

static _Atomic(CUstream) captured;
static _Atomic int is_global, is_spoilt;
static __thread int began_capture;
static __thread CUstreamCaptureMode thread_mode;

#define SPOILS_IF(condition)                                                                       \
    if (captured && (condition)) { is_spoilt = 1; return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED; }
#define POTENTIALLY_UNSAFE                                                                         \
    SPOILS_IF(thread_mode != CU_STREAM_CAPTURE_MODE_RELAXED && (is_global || began_capture))

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    is_global = mode == CU_STREAM_CAPTURE_MODE_GLOBAL;
    began_capture = mode != CU_STREAM_CAPTURE_MODE_RELAXED;
    is_spoilt = 0;
    captured = stream;
    DONE;
}
CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
    captured = NULL;
    began_capture = 0;
    return is_spoilt ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}
CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
    *status = captured == stream ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
    DONE;
}
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
    CUstreamCaptureMode previous = thread_mode;
    thread_mode = *mode, *mode = previous;
    DONE;
}

CUresult cuInit(unsigned flags) { return MOCK_INIT; }
CUresult cuDriverGetVersion(int* version) { *version = MOCK_VERSION; DONE; }
CUresult cuDeviceGetCount(int* count) { *count = 1; DONE; }
CUresult cuDeviceGet(CUdevice* device, int ordinal) { *device = ordinal; DONE; }
CUresult cuDeviceGetName(char* name, int len, CUdevice device) { strncpy(name, "Mock", len); DONE; }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) { *bytes = 1 << 30; DONE; }

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice device) {
    switch (which) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = MOCK_ARCH / 10; DONE;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = MOCK_ARCH % 10; DONE;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE: *value = 32; DONE;
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS: *value = 0; DONE;
    default: *value = 1024; DONE;
    }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
    *context = (CUcontext)&primary;
    DONE;
}
CUresult cuCtxGetCurrent(CUcontext* context) { *context = current; DONE; }
CUresult cuCtxSetCurrent(CUcontext context) { current = context; DONE; }
CUresult cuCtxSynchronize(void) { NEEDS_CONTEXT; SPOILS_IF(1); DONE; }
CUresult cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device) {
    *context = current = malloc(1);
    DONE;
}
CUresult cuCtxPopCurrent(CUcontext* context) { *context = current, current = NULL; DONE; }
CUresult cuCtxDestroy(CUcontext context) { MOCK_LOG("mock: context destroyed\n"); DONE; }
CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) { *least = 0, *greatest = -5; DONE; }

CUresult cuMemHostAlloc(void** address, size_t bytes, unsigned flags) {
    NEEDS_CONTEXT;
    return posix_memalign(address, 256, bytes) ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS;
}
CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
    return cuMemHostAlloc((void**)address, bytes, 0);
}
CUresult cuMemFreeHost(void* address) { POTENTIALLY_UNSAFE; free(address); DONE; }
CUresult cuMemFree(CUdeviceptr address) { return cuMemFreeHost((void*)address); }
CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t bytes, CUstream stream) {
    NEEDS_CONTEXT;
    memcpy((void*)dst, (void*)src, bytes);
    DONE;
}
CUresult cuMemsetD8Async(CUdeviceptr dst, unsigned char value, size_t count, CUstream stream) {
    memset((void*)dst, value, count);
    DONE;
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) { CREATE(stream); }
CUresult cuStreamDestroy(CUstream stream) { free(stream); DONE; }
CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) { *context = current; DONE; }
CUresult cuStreamQuery(CUstream stream) { SPOILS_IF(stream == captured); POTENTIALLY_UNSAFE; DONE; }
CUresult cuStreamSynchronize(CUstream stream) { DONE; }
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) { DONE; }
CUresult cuEventCreate(CUevent* event, unsigned flags) { CREATE(event); }
CUresult cuEventDestroy(CUevent event) { free(event); DONE; }
CUresult cuEventRecord(CUevent event, CUstream stream) { DONE; }
CUresult cuEventQuery(CUevent event) { POTENTIALLY_UNSAFE; DONE; }
CUresult cuEventSynchronize(CUevent event) { DONE; }
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
    *milliseconds = 1500;
    DONE;
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                            CUjit_option* options, void** values) {
    static int refusals = MOCK_REFUSALS;
    if (refusals > 0) return refusals--, CUDA_ERROR_INVALID_IMAGE;
    if (memcmp(image, ELFMAG, SELFMAG)) {
        MOCK_LOG("mock: module from compute_%d\n", atoi(strstr(image, ".target sm_") + 11));
    } else {
        // CUDA 13 writes version 8 of the cubin's ABI, which has the architecture a byte higher.
        const Elf64_Ehdr* header = image;
        int is_13 = header->e_ident[EI_ABIVERSION] >= 8;
        if (is_13 && MOCK_VERSION < 13000) return CUDA_ERROR_INVALID_IMAGE;
        MOCK_LOG("mock: module from sm_%d\n", (int)(header->e_flags >> 8 * is_13 & 255));
    }
    CREATE(module);
}
CUresult cuModuleUnload(CUmodule module) { free(module); DONE; }
CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
    *function = (CUfunction)strdup(name);
    DONE;
}
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute which, CUfunction function) {
    *value = which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0;
    DONE;
}
CUresult cuLaunchKernel(CUfunction function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                        unsigned by, unsigned bz, unsigned shared, CUstream stream, void** params,
                        void** extra) {
    NEEDS_CONTEXT;
    MOCK_LOG("mock: launch %s <<<%u,%u,%u %u,%u,%u>>> (%d, ...)\n", (char*)function, gx, gy, gz, bx,
             by, bz, *(int*)params[0]);
    DONE;
}

#ifndef MOCK_OLD
CUresult cuFuncLoad(CUfunction function) { MOCK_LOG("mock: load %s\n", (char*)function); DONE; }
CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** params,
                          void** extra) {
    MOCK_LOG("mock: launch in clusters of %u\n", config->attrs[1].value.clusterDim.x);
    DONE;
}
#endif
