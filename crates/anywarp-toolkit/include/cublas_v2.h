/* cuBLAS. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_
#define CUBLAS_API_H_

#include <cuda_runtime.h>

#include <cuComplex.h>

#ifdef __cplusplus
extern "C++" {
#include <cuda_bf16.h>
#include <cuda_fp16.h>
}
#else
typedef struct __half __half;
#endif

#include <anywarp/generated/blas_types.h>

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION 130000

typedef struct cublasContext* cublasHandle_t;
typedef cudaDataType cublasDataType_t;

#include <anywarp/generated/blas.h>

#ifdef __cplusplus
extern "C" {
#endif
const char* cublasGetStatusName(cublasStatus_t);
const char* cublasGetStatusString(cublasStatus_t);
#ifdef __cplusplus
}

/* The way to compute may be given as a type, which the functions tell by its number. */
#define ANYWARP_BY_TYPE(name, ...)                                                                 \
    extern "C++" cublasStatus_t name(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, \
                                     const void*, __VA_ARGS__, cudaDataType, cublasGemmAlgo_t) __asm__(#name);
ANYWARP_BY_TYPE(cublasGemmEx, const void*, cudaDataType, int, const void*, cudaDataType, int, const void*,
                void*, cudaDataType, int)
ANYWARP_BY_TYPE(cublasGemmBatchedEx, const void* const*, cudaDataType, int, const void* const*, cudaDataType,
                int, const void*, void* const*, cudaDataType, int, int)
ANYWARP_BY_TYPE(cublasGemmStridedBatchedEx, const void*, cudaDataType, int, long long, const void*, cudaDataType,
                int, long long, const void*, void*, cudaDataType, int, long long, int)
#undef ANYWARP_BY_TYPE
#endif

#endif
