// A CUDA 12 driver with no GPU, compiled against the real header so that every prototype is right.
// Memory is the host's and copies happen at once. Kernels don't run; loads and launches are logged.
//
// MOCK_INIT is cuInit's status, and MOCK_VERSION the driver's. With MOCK_OLD it lacks what CUDA 12.4
// added, and cuLaunchKernelEx.
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef MOCK_INIT
#define MOCK_INIT CUDA_SUCCESS
#endif
#ifndef MOCK_VERSION
#define MOCK_VERSION CUDA_VERSION
#endif
#ifndef MOCK_LOG
#define MOCK_LOG printf
#endif

#define DONE return CUDA_SUCCESS
#define NEEDS_CONTEXT if (!current) return CUDA_ERROR_INVALID_CONTEXT
#define CREATE(handle) NEEDS_CONTEXT; *handle = malloc(1); DONE

static __thread CUcontext current;
static char primary;

CUresult cuInit(unsigned flags) { return MOCK_INIT; }
CUresult cuDriverGetVersion(int* version) { *version = MOCK_VERSION; DONE; }
CUresult cuDeviceGetCount(int* count) { *count = 1; DONE; }
CUresult cuDeviceGet(CUdevice* device, int ordinal) { *device = ordinal; DONE; }
CUresult cuDeviceGetName(char* name, int len, CUdevice device) { strncpy(name, "Mock", len); DONE; }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) { *bytes = 1 << 30; DONE; }

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice device) {
    switch (which) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *value = 8; DONE;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = 6; DONE;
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
CUresult cuCtxSynchronize(void) { NEEDS_CONTEXT; DONE; }
CUresult cuCtxGetStreamPriorityRange(int* least, int* greatest) { *least = 0, *greatest = -5; DONE; }

CUresult cuMemHostAlloc(void** address, size_t bytes, unsigned flags) {
    NEEDS_CONTEXT;
    return posix_memalign(address, 256, bytes) ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_SUCCESS;
}
CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
    return cuMemHostAlloc((void**)address, bytes, 0);
}
CUresult cuMemFreeHost(void* address) { free(address); DONE; }
CUresult cuMemFree(CUdeviceptr address) { free((void*)address); DONE; }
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
CUresult cuStreamQuery(CUstream stream) { DONE; }
CUresult cuStreamSynchronize(CUstream stream) { DONE; }
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) { DONE; }
CUresult cuEventCreate(CUevent* event, unsigned flags) { CREATE(event); }
CUresult cuEventDestroy(CUevent event) { free(event); DONE; }
CUresult cuEventRecord(CUevent event, CUstream stream) { DONE; }
CUresult cuEventQuery(CUevent event) { DONE; }
CUresult cuEventSynchronize(CUevent event) { DONE; }
CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
    *milliseconds = 1500;
    DONE;
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                            CUjit_option* options, void** values) {
    MOCK_LOG("mock: module from %s\n", memcmp(image, "\177ELF", 4) ? "PTX" : "a cubin");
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
