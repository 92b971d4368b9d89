// Has CCCL take clang for NVRTC. That is its one mode that needs no standard library of the host's, so
// it is the same on every target. This folder's other headers fill the gaps that the mode leaves.
#pragma once

#include <anywarp/handles.h>

#undef __clang__
#undef __GNUC__
#undef __linux__
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDACC_RTC_INT128__ 1
#define __NVCC__ 1
#define __NV_BUILTIN_INITIALIZER_LIST 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define CUDA_VERSION 13000
#define CUDART_VERSION CUDA_VERSION
#define __CUDA_ARCH_LIST__ __CUDA_ARCH__
// Without this, version 2's Thrust undefines `__host__`.
#define __HOST_DEFINES_H__
// Version 2 puts this attribute where clang takes none, unless the compiler lacks it.
#define nodiscard __anywarp_no_attribute

enum cudaAccessProperty { cudaAccessPropertyNormal, cudaAccessPropertyStreaming, cudaAccessPropertyPersisting };
enum cudaDeviceAttr : int;
enum cudaSharedMemConfig {
    cudaSharedMemBankSizeDefault,
    cudaSharedMemBankSizeFourByte,
    cudaSharedMemBankSizeEightByte
};

// A hint for NVIDIA's caches.
ANYWARP_FN void* __nv_associate_access_property(const void* address, unsigned long long) { return (void*)address; }
