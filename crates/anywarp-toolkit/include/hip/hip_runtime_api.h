/* HIP's runtime. Its names stand for CUDA's, as they do in HIP for NVIDIA's GPUs. */
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include <anywarp/generated/hip_names.h>

#define HIP_VERSION_MAJOR 7
#define HIP_VERSION_MINOR 0
#define HIP_VERSION 70000000
#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)
#define __HIP_PLATFORM_NVIDIA__ 1
#endif
#if defined(__CUDA__) && !defined(__HIPCC__)
#define __HIPCC__ 1
#endif
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif

typedef cudaError_t hipError_t;
typedef cudaDeviceProp hipDeviceProp_t;
typedef cudaDeviceAttr hipDeviceAttribute_t;
typedef cudaLimit hipLimit_t;
typedef cudaFuncCache hipFuncCache_t;
typedef cudaPointerAttributes hipPointerAttribute_t;
typedef cudaStream_t hipStream_t;
typedef cudaEvent_t hipEvent_t;
typedef cudaGraph_t hipGraph_t;
typedef cudaGraphExec_t hipGraphExec_t;
typedef cudaGraphNode_t hipGraphNode_t;
typedef cudaMemPool_t hipMemPool_t;
typedef cudaArray_t hipArray_t;
typedef cudaTextureObject_t hipTextureObject_t;
typedef cudaSurfaceObject_t hipSurfaceObject_t;
typedef cudaHostFn_t hipHostFn_t;
typedef cudaStreamCallback_t hipStreamCallback_t;
typedef CUmodule hipModule_t;
typedef CUfunction hipFunction_t;
typedef int hipDevice_t;
typedef void* hipDeviceptr_t;

#define hipArray cudaArray
#define hipErrorOutOfMemory cudaErrorMemoryAllocation
#define hipErrorInvalidHandle cudaErrorInvalidResourceHandle
#define hipErrorNotInitialized cudaErrorInitializationError
#define hipErrorNotFound cudaErrorSymbolNotFound
#define hipDeviceAttributeMultiprocessorCount cudaDevAttrMultiProcessorCount
#define hipDeviceAttributeMaxBlocksPerMultiProcessor cudaDevAttrMaxBlocksPerMultiprocessor
#define hipDeviceAttributeSharedMemPerBlockOptin cudaDevAttrMaxSharedMemoryPerBlockOptin
#define hipDeviceAttributeMemoryBusWidth cudaDevAttrGlobalMemoryBusWidth
#define hipHostMallocDefault 0
#define hipHostMallocPortable 1
#define hipHostMallocMapped 2
#define hipHostMallocWriteCombined 4
#define hipHostMallocCoherent 0x40000000
#define hipHostMallocNonCoherent 0x80000000
#define hipStreamLegacy cudaStreamLegacy
#define hipStreamPerThread ((cudaStream_t)2)
#define hipCpuDeviceId (-1)
#define hipHostFree cudaFreeHost
#define hipCreateChannelDesc cudaCreateChannelDesc
#define make_hipExtent make_cudaExtent
#define make_hipPos make_cudaPos
#define make_hipPitchedPtr make_cudaPitchedPtr
#define hipOccupancyMaxPotentialBlockSize cudaOccupancyMaxPotentialBlockSize
#define hipMemcpyWithStream(to, from, bytes, kind, stream) __anywarp_copy_and_wait(to, from, bytes, kind, stream)
#define hipMemcpyHtoD(to, from, bytes) cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice)
#define hipMemcpyDtoH(to, from, bytes) cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost)
#define hipMemcpyDtoD(to, from, bytes) cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice)
#define hipMemsetD8(to, value, count) cudaMemset(to, value, count)
#define hipMemsetD32(to, value, count) (cudaFree(0), (hipError_t)cuMemsetD32((CUdeviceptr)(to), value, count))
#define hipModuleLoad(...) (cudaFree(0), (hipError_t)cuModuleLoad(__VA_ARGS__))
#define hipModuleLoadData(...) (cudaFree(0), (hipError_t)cuModuleLoadData(__VA_ARGS__))
#define hipModuleGetFunction(...) ((hipError_t)cuModuleGetFunction(__VA_ARGS__))
#define hipModuleLaunchKernel(...) ((hipError_t)cuLaunchKernel(__VA_ARGS__))
#define hipModuleUnload(module) ((hipError_t)cuModuleUnload(module))

#define HIP_SYMBOL(variable) variable
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_LAUNCH_PARAM_BUFFER_POINTER ((void*)1)
#define HIP_LAUNCH_PARAM_BUFFER_SIZE ((void*)2)
#define HIP_LAUNCH_PARAM_END ((void*)3)
#define ANYWARP_LAUNCH(kernel, blocks, threads, shared, stream, ...) kernel<<<blocks, threads, shared, stream>>>(__VA_ARGS__)
#define hipLaunchKernelGGL(kernel, ...) ANYWARP_LAUNCH((kernel), __VA_ARGS__)

#ifdef __cplusplus
extern "C" {
#endif
hipError_t hipInit(unsigned flags);
const char* hipGetErrorName(hipError_t);
const char* hipGetErrorString(hipError_t);
#ifdef __cplusplus
}

extern "C++" template <class T> inline hipError_t hipHostMalloc(T** to, size_t bytes, unsigned flags = 0) {
    return hipHostMalloc((void**)to, bytes, flags);
}
#endif

static inline hipError_t __anywarp_copy_and_wait(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    hipError_t status = cudaMemcpyAsync(to, from, bytes, kind, stream);
    return status ? status : cudaStreamSynchronize(stream);
}
