/* What the API's headers need, in C and in C++, under any compiler. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __cplusplus
#define ANYWARP_DEFAULT(type, value) = (type)value
#define ANYWARP_ANY ...
#else
#define ANYWARP_DEFAULT(type, value)
#define ANYWARP_ANY
#endif

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) || defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#define ANYWARP_PER_THREAD(symbol) __asm__(#symbol)
#else
#define ANYWARP_PER_THREAD(symbol)
#endif

#define CUDA_VERSION 13000
#define CUDAAPI
#define CUDARTAPI
#define CUDA_CB
#define CUDART_CB

typedef struct CUuuid_st {
    char bytes[16];
} CUuuid;
