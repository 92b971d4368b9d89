/* cuBLASLt. */
#pragma once

#include <cublas_v2.h>
#include <stdio.h>

#include <anywarp/generated/lt_types.h>

typedef struct cublasLtContext* cublasLtHandle_t;
typedef struct cublasLtMatmulDescOpaque_t* cublasLtMatmulDesc_t;
typedef struct cublasLtMatrixLayoutOpaque_t* cublasLtMatrixLayout_t;
typedef struct cublasLtMatmulPreferenceOpaque_t* cublasLtMatmulPreference_t;

#include <anywarp/generated/lt.h>

#ifdef __cplusplus
extern "C" {
#endif
const char* cublasLtGetStatusName(cublasStatus_t);
const char* cublasLtGetStatusString(cublasStatus_t);
size_t cublasLtGetVersion(void);
#ifdef __cplusplus
}
#endif
