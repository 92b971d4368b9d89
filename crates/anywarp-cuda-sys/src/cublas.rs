//! cuBLAS (`cublas_v2.h`): the part that `anywarp-linalg` uses. Versions are the library's own.
//!
//! With no library a call returns [`CUBLAS_STATUS_NOT_INITIALIZED`], and with one that lacks the
//! function, [`CUBLAS_STATUS_NOT_SUPPORTED`].

use crate::library_types::*;
use std::ffi::{c_int, c_longlong, c_uint, c_void};

anywarp_loader::handles! {
    cublasContext => cublasHandle_t;
}

anywarp_loader::open_enum! {
    cublasStatus_t(c_uint) {
        CUBLAS_STATUS_SUCCESS = 0,
        CUBLAS_STATUS_NOT_INITIALIZED = 1,
        CUBLAS_STATUS_ALLOC_FAILED = 3,
        CUBLAS_STATUS_INVALID_VALUE = 7,
        CUBLAS_STATUS_ARCH_MISMATCH = 8,
        CUBLAS_STATUS_MAPPING_ERROR = 11,
        CUBLAS_STATUS_EXECUTION_FAILED = 13,
        CUBLAS_STATUS_INTERNAL_ERROR = 14,
        CUBLAS_STATUS_NOT_SUPPORTED = 15,
        CUBLAS_STATUS_LICENSE_ERROR = 16,
    }
    cublasOperation_t(c_uint) {
        CUBLAS_OP_N = 0,
        CUBLAS_OP_T = 1,
        CUBLAS_OP_C = 2,
    }
    cublasFillMode_t(c_uint) {
        CUBLAS_FILL_MODE_LOWER = 0,
        CUBLAS_FILL_MODE_UPPER = 1,
    }
    cublasDiagType_t(c_uint) {
        CUBLAS_DIAG_NON_UNIT = 0,
        CUBLAS_DIAG_UNIT = 1,
    }
    cublasSideMode_t(c_uint) {
        CUBLAS_SIDE_LEFT = 0,
        CUBLAS_SIDE_RIGHT = 1,
    }
    cublasPointerMode_t(c_uint) {
        CUBLAS_POINTER_MODE_HOST = 0,
        CUBLAS_POINTER_MODE_DEVICE = 1,
    }
    cublasComputeType_t(c_uint) {
        CUBLAS_COMPUTE_16F = 64,
        CUBLAS_COMPUTE_16F_PEDANTIC = 65,
        CUBLAS_COMPUTE_32F = 68,
        CUBLAS_COMPUTE_32F_PEDANTIC = 69,
        CUBLAS_COMPUTE_32F_FAST_16F = 74,
        CUBLAS_COMPUTE_32F_FAST_16BF = 75,
        CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
        CUBLAS_COMPUTE_64F = 70,
        CUBLAS_COMPUTE_64F_PEDANTIC = 71,
        CUBLAS_COMPUTE_32I = 72,
        CUBLAS_COMPUTE_32I_PEDANTIC = 73,
    }
    cublasGemmAlgo_t(c_int) {
        CUBLAS_GEMM_DEFAULT = -1,
    }
}

#[doc(hidden)]
impl anywarp_loader::Status for cublasStatus_t {
    const NO_LIBRARY: Self = CUBLAS_STATUS_NOT_INITIALIZED;
    const NO_FUNCTION: Self = CUBLAS_STATUS_NOT_SUPPORTED;
}

anywarp_loader::declare! {
    CUBLAS;
    since (8, 0) fn cublasGetProperty(
        which: libraryPropertyType, value: *mut c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasCreate_v2(handle: *mut cublasHandle_t) -> cublasStatus_t;
    since (4, 0) fn cublasDestroy_v2(handle: cublasHandle_t) -> cublasStatus_t;
    since (4, 0) fn cublasSetStream_v2(
        handle: cublasHandle_t, stream_id: cudaStream_t,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasSetPointerMode_v2(
        handle: cublasHandle_t, mode: cublasPointerMode_t,
    ) -> cublasStatus_t;
    since (11, 2) fn cublasSetWorkspace_v2(
        handle: cublasHandle_t, workspace: *mut c_void, workspace_size_in_bytes: usize,
    ) -> cublasStatus_t;

    since (4, 0) fn cublasSaxpy_v2(
        handle: cublasHandle_t, n: c_int, alpha: *const f32, x: *const f32, incx: c_int,
        y: *mut f32, incy: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasDaxpy_v2(
        handle: cublasHandle_t, n: c_int, alpha: *const f64, x: *const f64, incx: c_int,
        y: *mut f64, incy: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasCaxpy_v2(
        handle: cublasHandle_t, n: c_int, alpha: *const cuComplex, x: *const cuComplex, incx: c_int,
        y: *mut cuComplex, incy: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasZaxpy_v2(
        handle: cublasHandle_t, n: c_int, alpha: *const cuDoubleComplex, x: *const cuDoubleComplex,
        incx: c_int, y: *mut cuDoubleComplex, incy: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasSscal_v2(
        handle: cublasHandle_t, n: c_int, alpha: *const f32, x: *mut f32, incx: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasDscal_v2(
        handle: cublasHandle_t, n: c_int, alpha: *const f64, x: *mut f64, incx: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasCscal_v2(
        handle: cublasHandle_t, n: c_int, alpha: *const cuComplex, x: *mut cuComplex, incx: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasZscal_v2(
        handle: cublasHandle_t, n: c_int, alpha: *const cuDoubleComplex, x: *mut cuDoubleComplex,
        incx: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasSdot_v2(
        handle: cublasHandle_t, n: c_int, x: *const f32, incx: c_int, y: *const f32, incy: c_int,
        result: *mut f32,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasDdot_v2(
        handle: cublasHandle_t, n: c_int, x: *const f64, incx: c_int, y: *const f64, incy: c_int,
        result: *mut f64,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasCdotu_v2(
        handle: cublasHandle_t, n: c_int, x: *const cuComplex, incx: c_int, y: *const cuComplex,
        incy: c_int, result: *mut cuComplex,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasZdotu_v2(
        handle: cublasHandle_t, n: c_int, x: *const cuDoubleComplex, incx: c_int,
        y: *const cuDoubleComplex, incy: c_int, result: *mut cuDoubleComplex,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasCdotc_v2(
        handle: cublasHandle_t, n: c_int, x: *const cuComplex, incx: c_int, y: *const cuComplex,
        incy: c_int, result: *mut cuComplex,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasZdotc_v2(
        handle: cublasHandle_t, n: c_int, x: *const cuDoubleComplex, incx: c_int,
        y: *const cuDoubleComplex, incy: c_int, result: *mut cuDoubleComplex,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasSnrm2_v2(
        handle: cublasHandle_t, n: c_int, x: *const f32, incx: c_int, result: *mut f32,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasDnrm2_v2(
        handle: cublasHandle_t, n: c_int, x: *const f64, incx: c_int, result: *mut f64,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasScnrm2_v2(
        handle: cublasHandle_t, n: c_int, x: *const cuComplex, incx: c_int, result: *mut f32,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasDznrm2_v2(
        handle: cublasHandle_t, n: c_int, x: *const cuDoubleComplex, incx: c_int, result: *mut f64,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasSgemv_v2(
        handle: cublasHandle_t, trans: cublasOperation_t, m: c_int, n: c_int, alpha: *const f32,
        a: *const f32, lda: c_int, x: *const f32, incx: c_int, beta: *const f32, y: *mut f32,
        incy: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasDgemv_v2(
        handle: cublasHandle_t, trans: cublasOperation_t, m: c_int, n: c_int, alpha: *const f64,
        a: *const f64, lda: c_int, x: *const f64, incx: c_int, beta: *const f64, y: *mut f64,
        incy: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasCgemv_v2(
        handle: cublasHandle_t, trans: cublasOperation_t, m: c_int, n: c_int,
        alpha: *const cuComplex, a: *const cuComplex, lda: c_int, x: *const cuComplex, incx: c_int,
        beta: *const cuComplex, y: *mut cuComplex, incy: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasZgemv_v2(
        handle: cublasHandle_t, trans: cublasOperation_t, m: c_int, n: c_int,
        alpha: *const cuDoubleComplex, a: *const cuDoubleComplex, lda: c_int,
        x: *const cuDoubleComplex, incx: c_int, beta: *const cuDoubleComplex,
        y: *mut cuDoubleComplex, incy: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasStrsm_v2(
        handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t,
        trans: cublasOperation_t, diag: cublasDiagType_t, m: c_int, n: c_int, alpha: *const f32,
        a: *const f32, lda: c_int, b: *mut f32, ldb: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasDtrsm_v2(
        handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t,
        trans: cublasOperation_t, diag: cublasDiagType_t, m: c_int, n: c_int, alpha: *const f64,
        a: *const f64, lda: c_int, b: *mut f64, ldb: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasCtrsm_v2(
        handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t,
        trans: cublasOperation_t, diag: cublasDiagType_t, m: c_int, n: c_int,
        alpha: *const cuComplex, a: *const cuComplex, lda: c_int, b: *mut cuComplex, ldb: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasZtrsm_v2(
        handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t,
        trans: cublasOperation_t, diag: cublasDiagType_t, m: c_int, n: c_int,
        alpha: *const cuDoubleComplex, a: *const cuDoubleComplex, lda: c_int,
        b: *mut cuDoubleComplex, ldb: c_int,
    ) -> cublasStatus_t;
    since (11, 0) fn cublasGemmEx(
        handle: cublasHandle_t, transa: cublasOperation_t, transb: cublasOperation_t, m: c_int,
        n: c_int, k: c_int, alpha: *const c_void, a: *const c_void, atype: cudaDataType, lda: c_int,
        b: *const c_void, btype: cudaDataType, ldb: c_int, beta: *const c_void, c: *mut c_void,
        ctype: cudaDataType, ldc: c_int, compute_type: cublasComputeType_t, algo: cublasGemmAlgo_t,
    ) -> cublasStatus_t;
    since (11, 0) fn cublasGemmStridedBatchedEx(
        handle: cublasHandle_t, transa: cublasOperation_t, transb: cublasOperation_t, m: c_int,
        n: c_int, k: c_int, alpha: *const c_void, a: *const c_void, atype: cudaDataType, lda: c_int,
        stride_a: c_longlong, b: *const c_void, btype: cudaDataType, ldb: c_int,
        stride_b: c_longlong, beta: *const c_void, c: *mut c_void, ctype: cudaDataType, ldc: c_int,
        stride_c: c_longlong, batch_count: c_int, compute_type: cublasComputeType_t,
        algo: cublasGemmAlgo_t,
    ) -> cublasStatus_t;

    since (4, 0) fn cublasSsyrk_v2(
        handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t, n: c_int,
        k: c_int, alpha: *const f32, a: *const f32, lda: c_int, beta: *const f32, c: *mut f32,
        ldc: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasDsyrk_v2(
        handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t, n: c_int,
        k: c_int, alpha: *const f64, a: *const f64, lda: c_int, beta: *const f64, c: *mut f64,
        ldc: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasCsyrk_v2(
        handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t, n: c_int,
        k: c_int, alpha: *const cuComplex, a: *const cuComplex, lda: c_int, beta: *const cuComplex,
        c: *mut cuComplex, ldc: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasZsyrk_v2(
        handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t, n: c_int,
        k: c_int, alpha: *const cuDoubleComplex, a: *const cuDoubleComplex, lda: c_int,
        beta: *const cuDoubleComplex, c: *mut cuDoubleComplex, ldc: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasCherk_v2(
        handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t, n: c_int,
        k: c_int, alpha: *const f32, a: *const cuComplex, lda: c_int, beta: *const f32,
        c: *mut cuComplex, ldc: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasZherk_v2(
        handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t, n: c_int,
        k: c_int, alpha: *const f64, a: *const cuDoubleComplex, lda: c_int, beta: *const f64,
        c: *mut cuDoubleComplex, ldc: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasStrmm_v2(
        handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t,
        trans: cublasOperation_t, diag: cublasDiagType_t, m: c_int, n: c_int, alpha: *const f32,
        a: *const f32, lda: c_int, b: *const f32, ldb: c_int, c: *mut f32, ldc: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasDtrmm_v2(
        handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t,
        trans: cublasOperation_t, diag: cublasDiagType_t, m: c_int, n: c_int, alpha: *const f64,
        a: *const f64, lda: c_int, b: *const f64, ldb: c_int, c: *mut f64, ldc: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasCtrmm_v2(
        handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t,
        trans: cublasOperation_t, diag: cublasDiagType_t, m: c_int, n: c_int,
        alpha: *const cuComplex, a: *const cuComplex, lda: c_int, b: *const cuComplex, ldb: c_int,
        c: *mut cuComplex, ldc: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasZtrmm_v2(
        handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t,
        trans: cublasOperation_t, diag: cublasDiagType_t, m: c_int, n: c_int,
        alpha: *const cuDoubleComplex, a: *const cuDoubleComplex, lda: c_int,
        b: *const cuDoubleComplex, ldb: c_int, c: *mut cuDoubleComplex, ldc: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasSger_v2(
        handle: cublasHandle_t, m: c_int, n: c_int, alpha: *const f32, x: *const f32, incx: c_int,
        y: *const f32, incy: c_int, a: *mut f32, lda: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasDger_v2(
        handle: cublasHandle_t, m: c_int, n: c_int, alpha: *const f64, x: *const f64, incx: c_int,
        y: *const f64, incy: c_int, a: *mut f64, lda: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasCgeru_v2(
        handle: cublasHandle_t, m: c_int, n: c_int, alpha: *const cuComplex, x: *const cuComplex,
        incx: c_int, y: *const cuComplex, incy: c_int, a: *mut cuComplex, lda: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasZgeru_v2(
        handle: cublasHandle_t, m: c_int, n: c_int, alpha: *const cuDoubleComplex,
        x: *const cuDoubleComplex, incx: c_int, y: *const cuDoubleComplex, incy: c_int,
        a: *mut cuDoubleComplex, lda: c_int,
    ) -> cublasStatus_t;
    since (5, 0) fn cublasSgetrfBatched(
        handle: cublasHandle_t, n: c_int, a: *const *mut f32, lda: c_int, p: *mut c_int,
        info: *mut c_int, batch_size: c_int,
    ) -> cublasStatus_t;
    since (5, 0) fn cublasDgetrfBatched(
        handle: cublasHandle_t, n: c_int, a: *const *mut f64, lda: c_int, p: *mut c_int,
        info: *mut c_int, batch_size: c_int,
    ) -> cublasStatus_t;
    since (5, 0) fn cublasCgetrfBatched(
        handle: cublasHandle_t, n: c_int, a: *const *mut cuComplex, lda: c_int, p: *mut c_int,
        info: *mut c_int, batch_size: c_int,
    ) -> cublasStatus_t;
    since (5, 0) fn cublasZgetrfBatched(
        handle: cublasHandle_t, n: c_int, a: *const *mut cuDoubleComplex, lda: c_int, p: *mut c_int,
        info: *mut c_int, batch_size: c_int,
    ) -> cublasStatus_t;
    since (6, 5) fn cublasSgetrsBatched(
        handle: cublasHandle_t, trans: cublasOperation_t, n: c_int, nrhs: c_int,
        aarray: *const *const f32, lda: c_int, dev_ipiv: *const c_int, barray: *const *mut f32,
        ldb: c_int, info: *mut c_int, batch_size: c_int,
    ) -> cublasStatus_t;
    since (6, 5) fn cublasDgetrsBatched(
        handle: cublasHandle_t, trans: cublasOperation_t, n: c_int, nrhs: c_int,
        aarray: *const *const f64, lda: c_int, dev_ipiv: *const c_int, barray: *const *mut f64,
        ldb: c_int, info: *mut c_int, batch_size: c_int,
    ) -> cublasStatus_t;
    since (6, 5) fn cublasCgetrsBatched(
        handle: cublasHandle_t, trans: cublasOperation_t, n: c_int, nrhs: c_int,
        aarray: *const *const cuComplex, lda: c_int, dev_ipiv: *const c_int,
        barray: *const *mut cuComplex, ldb: c_int, info: *mut c_int, batch_size: c_int,
    ) -> cublasStatus_t;
    since (6, 5) fn cublasZgetrsBatched(
        handle: cublasHandle_t, trans: cublasOperation_t, n: c_int, nrhs: c_int,
        aarray: *const *const cuDoubleComplex, lda: c_int, dev_ipiv: *const c_int,
        barray: *const *mut cuDoubleComplex, ldb: c_int, info: *mut c_int, batch_size: c_int,
    ) -> cublasStatus_t;
    since (5, 0) fn cublasStrsmBatched(
        handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t,
        trans: cublasOperation_t, diag: cublasDiagType_t, m: c_int, n: c_int, alpha: *const f32,
        a: *const *const f32, lda: c_int, b: *const *mut f32, ldb: c_int, batch_count: c_int,
    ) -> cublasStatus_t;
    since (5, 0) fn cublasDtrsmBatched(
        handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t,
        trans: cublasOperation_t, diag: cublasDiagType_t, m: c_int, n: c_int, alpha: *const f64,
        a: *const *const f64, lda: c_int, b: *const *mut f64, ldb: c_int, batch_count: c_int,
    ) -> cublasStatus_t;
    since (5, 0) fn cublasCtrsmBatched(
        handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t,
        trans: cublasOperation_t, diag: cublasDiagType_t, m: c_int, n: c_int,
        alpha: *const cuComplex, a: *const *const cuComplex, lda: c_int, b: *const *mut cuComplex,
        ldb: c_int, batch_count: c_int,
    ) -> cublasStatus_t;
    since (5, 0) fn cublasZtrsmBatched(
        handle: cublasHandle_t, side: cublasSideMode_t, uplo: cublasFillMode_t,
        trans: cublasOperation_t, diag: cublasDiagType_t, m: c_int, n: c_int,
        alpha: *const cuDoubleComplex, a: *const *const cuDoubleComplex, lda: c_int,
        b: *const *mut cuDoubleComplex, ldb: c_int, batch_count: c_int,
    ) -> cublasStatus_t;

    since (4, 0) fn cublasStrsv_v2(
        handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t,
        diag: cublasDiagType_t, n: c_int, a: *const f32, lda: c_int, x: *mut f32, incx: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasDtrsv_v2(
        handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t,
        diag: cublasDiagType_t, n: c_int, a: *const f64, lda: c_int, x: *mut f64, incx: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasCtrsv_v2(
        handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t,
        diag: cublasDiagType_t, n: c_int, a: *const cuComplex, lda: c_int, x: *mut cuComplex,
        incx: c_int,
    ) -> cublasStatus_t;
    since (4, 0) fn cublasZtrsv_v2(
        handle: cublasHandle_t, uplo: cublasFillMode_t, trans: cublasOperation_t,
        diag: cublasDiagType_t, n: c_int, a: *const cuDoubleComplex, lda: c_int,
        x: *mut cuDoubleComplex, incx: c_int,
    ) -> cublasStatus_t;
}
