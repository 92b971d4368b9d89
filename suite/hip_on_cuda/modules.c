// Modules, and launches of their kernels.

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
    if (memcmp(module->start, module->image, sizeof module->start)) crash("the image is gone");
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
       QUEUED(s, cuLaunchKernel(H(f), gx, gy, gz, bx, by, bz, shared, H(s), params, NULL))))
HIP(hipModuleLaunchCooperativeKernel, (SHAPE),
    QUEUED(s, cuLaunchCooperativeKernel(H(f), gx, gy, gz, bx, by, bz, shared, H(s), params)))
