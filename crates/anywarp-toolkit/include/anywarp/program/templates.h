// The runtime's C++ forms, which take typed pointers, variables and kernels. Where CUDA 13 changed a
// function's arguments, 12's are taken too.
//
// They are static, since files differ in which stream is their default.
#pragma once

#define ANYWARP_FORM static inline cudaError_t

template <class T> ANYWARP_FORM cudaMalloc(T** to, size_t bytes) { return cudaMalloc((void**)to, bytes); }
template <class T> ANYWARP_FORM cudaMallocManaged(T** to, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged((void**)to, bytes, flags);
}
template <class T> ANYWARP_FORM cudaHostAlloc(T** to, size_t bytes, unsigned flags) { return cudaHostAlloc((void**)to, bytes, flags); }
template <class T> ANYWARP_FORM cudaMallocHost(T** to, size_t bytes, unsigned flags = 0) {
    return cudaHostAlloc((void**)to, bytes, flags);
}
template <class T> ANYWARP_FORM cudaMallocPitch(T** to, size_t* pitch, size_t width, size_t height) {
    return cudaMallocPitch((void**)to, pitch, width, height);
}
template <class T> ANYWARP_FORM cudaMallocAsync(T** to, size_t bytes, cudaStream_t stream) {
    return cudaMallocAsync((void**)to, bytes, stream);
}
template <class T> ANYWARP_FORM cudaMallocFromPoolAsync(T** to, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
    return cudaMallocFromPoolAsync((void**)to, bytes, pool, stream);
}
template <class T> ANYWARP_FORM cudaMallocAsync(T** to, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
    return cudaMallocFromPoolAsync(to, bytes, pool, stream);
}
template <class T> ANYWARP_FORM cudaHostGetDevicePointer(T** to, void* host, unsigned flags) {
    return cudaHostGetDevicePointer((void**)to, host, flags);
}

namespace __anywarp {
inline cudaMemLocation location(int device) {
    return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}
template <class T> const void* address_of(const T& variable) { return (const void*)__builtin_addressof(variable); }
template <class T> struct as_given {
    using type = T;
};
} // namespace __anywarp

ANYWARP_FORM cudaMemPrefetchAsync(const void* address, size_t bytes, int device, cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync(address, bytes, __anywarp::location(device), 0, stream);
}
ANYWARP_FORM cudaMemAdvise(const void* address, size_t bytes, cudaMemoryAdvise advice, int device) {
    return cudaMemAdvise(address, bytes, advice, __anywarp::location(device));
}
ANYWARP_FORM cudaEventCreate(cudaEvent_t* event, unsigned flags) { return cudaEventCreateWithFlags(event, flags); }
ANYWARP_FORM cudaGraphInstantiate(cudaGraphExec_t* ready, cudaGraph_t graph, cudaGraphNode_t*, char*, size_t) {
    return cudaGraphInstantiate(ready, graph, 0);
}
ANYWARP_FORM cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to, size_t count) {
    return cudaGraphAddDependencies(graph, from, to, 0, count);
}
ANYWARP_FORM cudaGraphExecUpdate(cudaGraphExec_t ready, cudaGraph_t graph, cudaGraphNode_t* node, cudaGraphExecUpdateResult* result) {
    cudaGraphExecUpdateResultInfo info = {};
    cudaError_t status = cudaGraphExecUpdate(ready, graph, &info);
    if (node) *node = info.errorNode;
    if (result) *result = info.result;
    return status;
}

template <class T> ANYWARP_FORM cudaMemcpyToSymbol(const T& to, const void* from, size_t bytes, size_t offset = 0,
                                                   cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return cudaMemcpyToSymbol(__anywarp::address_of(to), from, bytes, offset, kind);
}
template <class T> ANYWARP_FORM cudaMemcpyToSymbolAsync(const T& to, const void* from, size_t bytes, size_t offset = 0,
                                                        cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
    return cudaMemcpyToSymbolAsync(__anywarp::address_of(to), from, bytes, offset, kind, stream);
}
template <class T> ANYWARP_FORM cudaMemcpyFromSymbol(void* to, const T& from, size_t bytes, size_t offset = 0,
                                                     cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return cudaMemcpyFromSymbol(to, __anywarp::address_of(from), bytes, offset, kind);
}
template <class T> ANYWARP_FORM cudaMemcpyFromSymbolAsync(void* to, const T& from, size_t bytes, size_t offset = 0,
                                                          cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
    return cudaMemcpyFromSymbolAsync(to, __anywarp::address_of(from), bytes, offset, kind, stream);
}
template <class T> ANYWARP_FORM cudaGetSymbolAddress(void** address, const T& variable) {
    return cudaGetSymbolAddress(address, __anywarp::address_of(variable));
}
template <class T> ANYWARP_FORM cudaGetSymbolSize(size_t* bytes, const T& variable) {
    return cudaGetSymbolSize(bytes, __anywarp::address_of(variable));
}

template <class T> ANYWARP_FORM cudaLaunchKernel(T* kernel, dim3 blocks, dim3 threads, void** params, size_t shared = 0,
                                                 cudaStream_t stream = 0) {
    return cudaLaunchKernel((const void*)kernel, blocks, threads, params, shared, stream);
}
template <class T> ANYWARP_FORM cudaLaunchCooperativeKernel(T* kernel, dim3 blocks, dim3 threads, void** params,
                                                            size_t shared = 0, cudaStream_t stream = 0) {
    return cudaLaunchCooperativeKernel((const void*)kernel, blocks, threads, params, shared, stream);
}
template <class... Params> ANYWARP_FORM cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Params...),
                                                           typename __anywarp::as_given<Params>::type... arguments) {
    void* params[] = {(void*)__anywarp::address_of(arguments)..., 0};
    return cudaLaunchKernelExC(config, (const void*)kernel, params);
}
template <class T> ANYWARP_FORM cudaFuncGetAttributes(cudaFuncAttributes* attributes, T* kernel) {
    return cudaFuncGetAttributes(attributes, (const void*)kernel);
}
template <class T> ANYWARP_FORM cudaFuncSetAttribute(T* kernel, cudaFuncAttribute attribute, int value) {
    return cudaFuncSetAttribute((const void*)kernel, attribute, value);
}
template <class T> ANYWARP_FORM cudaFuncSetCacheConfig(T* kernel, cudaFuncCache preference) {
    return cudaFuncSetCacheConfig((const void*)kernel, preference);
}
template <class T> ANYWARP_FORM cudaFuncSetSharedMemConfig(T* kernel, cudaSharedMemConfig banks) {
    return cudaFuncSetSharedMemConfig((const void*)kernel, banks);
}
template <class T> ANYWARP_FORM cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T kernel, int threads, size_t shared) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads, shared);
}
template <class T> ANYWARP_FORM cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, T kernel, int threads,
                                                                                       size_t shared, unsigned) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared);
}
template <class T> ANYWARP_FORM cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, T* kernel, int blocks, int threads) {
    return cudaOccupancyAvailableDynamicSMemPerBlock(bytes, (const void*)kernel, blocks, threads);
}

// The largest block with which the device holds the most threads, and the grid that fills it.
template <class Shared, class T>
ANYWARP_FORM cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* blocks, int* threads, T kernel, Shared shared_for, int limit = 0) {
    cudaFuncAttributes attributes;
    int multiprocessors, most = -1;
    if (!blocks || !threads) return cudaErrorInvalidValue;
    if (cudaError_t status = cudaFuncGetAttributes(&attributes, (const void*)kernel)) return status;
    if (cudaError_t status = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0)) return status;
    if (limit <= 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;
    for (int size = limit, held; size > 0; size = (size - 1) / 32 * 32) {
        if (cudaError_t status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&held, kernel, size, shared_for(size))) return status;
        if (held * size > most) most = held * size, *threads = size, *blocks = held * multiprocessors;
    }
    return cudaSuccess;
}
template <class T> ANYWARP_FORM cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads, T kernel, size_t shared = 0, int limit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(blocks, threads, kernel, [=](int) { return shared; }, limit);
}

#undef ANYWARP_FORM
