//! hipBLAS (`hipblas.h`): the part that `anywarp-linalg` uses. Versions are the library's own:
//! 2 in ROCm 6, and 3 in ROCm 7.
//!
//! With no library a call returns [`HIPBLAS_STATUS_NOT_INITIALIZED`], and with one that lacks the
//! function, [`HIPBLAS_STATUS_NOT_SUPPORTED`].

use crate::complex::*;
use crate::hip::{hipDataType, hipStream_t};
use std::ffi::{c_int, c_uint, c_void};

/// The library's state.
pub type hipblasHandle_t = *mut c_void;
/// The elements from one matrix of a batch to the next.
pub type hipblasStride = i64;

anywarp_loader::open_enum! {
    hipblasStatus_t(c_uint) {
        HIPBLAS_STATUS_SUCCESS = 0,
        HIPBLAS_STATUS_NOT_INITIALIZED = 1,
        HIPBLAS_STATUS_ALLOC_FAILED = 2,
        HIPBLAS_STATUS_INVALID_VALUE = 3,
        HIPBLAS_STATUS_MAPPING_ERROR = 4,
        HIPBLAS_STATUS_EXECUTION_FAILED = 5,
        HIPBLAS_STATUS_INTERNAL_ERROR = 6,
        HIPBLAS_STATUS_NOT_SUPPORTED = 7,
        HIPBLAS_STATUS_ARCH_MISMATCH = 8,
        HIPBLAS_STATUS_HANDLE_IS_NULLPTR = 9,
        HIPBLAS_STATUS_INVALID_ENUM = 10,
        HIPBLAS_STATUS_UNKNOWN = 11,
    }
    hipblasOperation_t(c_uint) {
        HIPBLAS_OP_N = 111,
        HIPBLAS_OP_T = 112,
        HIPBLAS_OP_C = 113,
    }
    hipblasFillMode_t(c_uint) {
        HIPBLAS_FILL_MODE_UPPER = 121,
        HIPBLAS_FILL_MODE_LOWER = 122,
    }
    hipblasDiagType_t(c_uint) {
        HIPBLAS_DIAG_NON_UNIT = 131,
        HIPBLAS_DIAG_UNIT = 132,
    }
    hipblasSideMode_t(c_uint) {
        HIPBLAS_SIDE_LEFT = 141,
        HIPBLAS_SIDE_RIGHT = 142,
    }
    hipblasPointerMode_t(c_uint) {
        HIPBLAS_POINTER_MODE_HOST = 0,
        HIPBLAS_POINTER_MODE_DEVICE = 1,
    }
    hipblasComputeType_t(c_uint) {
        HIPBLAS_COMPUTE_16F = 0,
        HIPBLAS_COMPUTE_16F_PEDANTIC = 1,
        HIPBLAS_COMPUTE_32F = 2,
        HIPBLAS_COMPUTE_32F_PEDANTIC = 3,
        HIPBLAS_COMPUTE_32F_FAST_16F = 4,
        HIPBLAS_COMPUTE_32F_FAST_16BF = 5,
        HIPBLAS_COMPUTE_32F_FAST_TF32 = 6,
        HIPBLAS_COMPUTE_64F = 7,
        HIPBLAS_COMPUTE_64F_PEDANTIC = 8,
        HIPBLAS_COMPUTE_32I = 9,
        HIPBLAS_COMPUTE_32I_PEDANTIC = 10,
    }
    hipblasGemmAlgo_t(c_uint) {
        HIPBLAS_GEMM_DEFAULT = 160,
    }
}

#[doc(hidden)]
impl anywarp_loader::Status for hipblasStatus_t {
    const NO_LIBRARY: Self = HIPBLAS_STATUS_NOT_INITIALIZED;
    const NO_FUNCTION: Self = HIPBLAS_STATUS_NOT_SUPPORTED;
}

anywarp_loader::declare! {
    HIPBLAS;
    since (0, 1) fn hipblasCreate(handle: *mut hipblasHandle_t) -> hipblasStatus_t;
    since (0, 1) fn hipblasDestroy(handle: hipblasHandle_t) -> hipblasStatus_t;
    since (0, 1) fn hipblasSetStream(
        handle: hipblasHandle_t, stream_id: hipStream_t,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasSetPointerMode(
        handle: hipblasHandle_t, mode: hipblasPointerMode_t,
    ) -> hipblasStatus_t;
    since (3, 0) fn hipblasSetWorkspace(
        handle: hipblasHandle_t, workspace: *mut c_void, workspace_size_in_bytes: usize,
    ) -> hipblasStatus_t;

    since (0, 1) fn hipblasSaxpy(
        handle: hipblasHandle_t, n: c_int, alpha: *const f32, x: *const f32, incx: c_int,
        y: *mut f32, incy: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasDaxpy(
        handle: hipblasHandle_t, n: c_int, alpha: *const f64, x: *const f64, incx: c_int,
        y: *mut f64, incy: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasCaxpy(
        handle: hipblasHandle_t, n: c_int, alpha: *const hipComplex, x: *const hipComplex,
        incx: c_int, y: *mut hipComplex, incy: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasZaxpy(
        handle: hipblasHandle_t, n: c_int, alpha: *const hipDoubleComplex,
        x: *const hipDoubleComplex, incx: c_int, y: *mut hipDoubleComplex, incy: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasSscal(
        handle: hipblasHandle_t, n: c_int, alpha: *const f32, x: *mut f32, incx: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasDscal(
        handle: hipblasHandle_t, n: c_int, alpha: *const f64, x: *mut f64, incx: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasCscal(
        handle: hipblasHandle_t, n: c_int, alpha: *const hipComplex, x: *mut hipComplex,
        incx: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasZscal(
        handle: hipblasHandle_t, n: c_int, alpha: *const hipDoubleComplex, x: *mut hipDoubleComplex,
        incx: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasSdot(
        handle: hipblasHandle_t, n: c_int, x: *const f32, incx: c_int, y: *const f32, incy: c_int,
        result: *mut f32,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasDdot(
        handle: hipblasHandle_t, n: c_int, x: *const f64, incx: c_int, y: *const f64, incy: c_int,
        result: *mut f64,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasCdotu(
        handle: hipblasHandle_t, n: c_int, x: *const hipComplex, incx: c_int, y: *const hipComplex,
        incy: c_int, result: *mut hipComplex,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasZdotu(
        handle: hipblasHandle_t, n: c_int, x: *const hipDoubleComplex, incx: c_int,
        y: *const hipDoubleComplex, incy: c_int, result: *mut hipDoubleComplex,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasCdotc(
        handle: hipblasHandle_t, n: c_int, x: *const hipComplex, incx: c_int, y: *const hipComplex,
        incy: c_int, result: *mut hipComplex,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasZdotc(
        handle: hipblasHandle_t, n: c_int, x: *const hipDoubleComplex, incx: c_int,
        y: *const hipDoubleComplex, incy: c_int, result: *mut hipDoubleComplex,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasSnrm2(
        handle: hipblasHandle_t, n: c_int, x: *const f32, incx: c_int, result: *mut f32,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasDnrm2(
        handle: hipblasHandle_t, n: c_int, x: *const f64, incx: c_int, result: *mut f64,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasScnrm2(
        handle: hipblasHandle_t, n: c_int, x: *const hipComplex, incx: c_int, result: *mut f32,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasDznrm2(
        handle: hipblasHandle_t, n: c_int, x: *const hipDoubleComplex, incx: c_int,
        result: *mut f64,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasSgemv(
        handle: hipblasHandle_t, trans: hipblasOperation_t, m: c_int, n: c_int, alpha: *const f32,
        a: *const f32, lda: c_int, x: *const f32, incx: c_int, beta: *const f32, y: *mut f32,
        incy: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasDgemv(
        handle: hipblasHandle_t, trans: hipblasOperation_t, m: c_int, n: c_int, alpha: *const f64,
        a: *const f64, lda: c_int, x: *const f64, incx: c_int, beta: *const f64, y: *mut f64,
        incy: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasCgemv(
        handle: hipblasHandle_t, trans: hipblasOperation_t, m: c_int, n: c_int,
        alpha: *const hipComplex, a: *const hipComplex, lda: c_int, x: *const hipComplex,
        incx: c_int, beta: *const hipComplex, y: *mut hipComplex, incy: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasZgemv(
        handle: hipblasHandle_t, trans: hipblasOperation_t, m: c_int, n: c_int,
        alpha: *const hipDoubleComplex, a: *const hipDoubleComplex, lda: c_int,
        x: *const hipDoubleComplex, incx: c_int, beta: *const hipDoubleComplex,
        y: *mut hipDoubleComplex, incy: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasStrsm(
        handle: hipblasHandle_t, side: hipblasSideMode_t, uplo: hipblasFillMode_t,
        trans_a: hipblasOperation_t, diag: hipblasDiagType_t, m: c_int, n: c_int, alpha: *const f32,
        a: *const f32, lda: c_int, b: *mut f32, ldb: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasDtrsm(
        handle: hipblasHandle_t, side: hipblasSideMode_t, uplo: hipblasFillMode_t,
        trans_a: hipblasOperation_t, diag: hipblasDiagType_t, m: c_int, n: c_int, alpha: *const f64,
        a: *const f64, lda: c_int, b: *mut f64, ldb: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasCtrsm(
        handle: hipblasHandle_t, side: hipblasSideMode_t, uplo: hipblasFillMode_t,
        trans_a: hipblasOperation_t, diag: hipblasDiagType_t, m: c_int, n: c_int,
        alpha: *const hipComplex, a: *const hipComplex, lda: c_int, b: *mut hipComplex, ldb: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasZtrsm(
        handle: hipblasHandle_t, side: hipblasSideMode_t, uplo: hipblasFillMode_t,
        trans_a: hipblasOperation_t, diag: hipblasDiagType_t, m: c_int, n: c_int,
        alpha: *const hipDoubleComplex, a: *const hipDoubleComplex, lda: c_int,
        b: *mut hipDoubleComplex, ldb: c_int,
    ) -> hipblasStatus_t;

    // Before 3.0 these names take other enums, and the `_v2` ones, which 3.0 removed, take these.
    since (3, 0) fn hipblasGemmEx(
        handle: hipblasHandle_t, trans_a: hipblasOperation_t, trans_b: hipblasOperation_t, m: c_int,
        n: c_int, k: c_int, alpha: *const c_void, a: *const c_void, a_type: hipDataType, lda: c_int,
        b: *const c_void, b_type: hipDataType, ldb: c_int, beta: *const c_void, c: *mut c_void,
        c_type: hipDataType, ldc: c_int, compute_type: hipblasComputeType_t,
        algo: hipblasGemmAlgo_t,
    ) -> hipblasStatus_t;
    since (2, 0) fn hipblasGemmEx_v2(
        handle: hipblasHandle_t, trans_a: hipblasOperation_t, trans_b: hipblasOperation_t, m: c_int,
        n: c_int, k: c_int, alpha: *const c_void, a: *const c_void, a_type: hipDataType, lda: c_int,
        b: *const c_void, b_type: hipDataType, ldb: c_int, beta: *const c_void, c: *mut c_void,
        c_type: hipDataType, ldc: c_int, compute_type: hipblasComputeType_t,
        algo: hipblasGemmAlgo_t,
    ) -> hipblasStatus_t;
    since (3, 0) fn hipblasGemmStridedBatchedEx(
        handle: hipblasHandle_t, trans_a: hipblasOperation_t, trans_b: hipblasOperation_t, m: c_int,
        n: c_int, k: c_int, alpha: *const c_void, a: *const c_void, a_type: hipDataType, lda: c_int,
        stride_a: hipblasStride, b: *const c_void, b_type: hipDataType, ldb: c_int,
        stride_b: hipblasStride, beta: *const c_void, c: *mut c_void, c_type: hipDataType,
        ldc: c_int, stride_c: hipblasStride, batch_count: c_int, compute_type: hipblasComputeType_t,
        algo: hipblasGemmAlgo_t,
    ) -> hipblasStatus_t;
    since (2, 0) fn hipblasGemmStridedBatchedEx_v2(
        handle: hipblasHandle_t, trans_a: hipblasOperation_t, trans_b: hipblasOperation_t, m: c_int,
        n: c_int, k: c_int, alpha: *const c_void, a: *const c_void, a_type: hipDataType, lda: c_int,
        stride_a: hipblasStride, b: *const c_void, b_type: hipDataType, ldb: c_int,
        stride_b: hipblasStride, beta: *const c_void, c: *mut c_void, c_type: hipDataType,
        ldc: c_int, stride_c: hipblasStride, batch_count: c_int, compute_type: hipblasComputeType_t,
        algo: hipblasGemmAlgo_t,
    ) -> hipblasStatus_t;

    since (0, 1) fn hipblasSsyrk(
        handle: hipblasHandle_t, uplo: hipblasFillMode_t, trans_a: hipblasOperation_t, n: c_int,
        k: c_int, alpha: *const f32, ap: *const f32, lda: c_int, beta: *const f32, cp: *mut f32,
        ldc: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasDsyrk(
        handle: hipblasHandle_t, uplo: hipblasFillMode_t, trans_a: hipblasOperation_t, n: c_int,
        k: c_int, alpha: *const f64, ap: *const f64, lda: c_int, beta: *const f64, cp: *mut f64,
        ldc: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasCsyrk(
        handle: hipblasHandle_t, uplo: hipblasFillMode_t, trans_a: hipblasOperation_t, n: c_int,
        k: c_int, alpha: *const hipComplex, ap: *const hipComplex, lda: c_int,
        beta: *const hipComplex, cp: *mut hipComplex, ldc: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasZsyrk(
        handle: hipblasHandle_t, uplo: hipblasFillMode_t, trans_a: hipblasOperation_t, n: c_int,
        k: c_int, alpha: *const hipDoubleComplex, ap: *const hipDoubleComplex, lda: c_int,
        beta: *const hipDoubleComplex, cp: *mut hipDoubleComplex, ldc: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasCherk(
        handle: hipblasHandle_t, uplo: hipblasFillMode_t, trans_a: hipblasOperation_t, n: c_int,
        k: c_int, alpha: *const f32, ap: *const hipComplex, lda: c_int, beta: *const f32,
        cp: *mut hipComplex, ldc: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasZherk(
        handle: hipblasHandle_t, uplo: hipblasFillMode_t, trans_a: hipblasOperation_t, n: c_int,
        k: c_int, alpha: *const f64, ap: *const hipDoubleComplex, lda: c_int, beta: *const f64,
        cp: *mut hipDoubleComplex, ldc: c_int,
    ) -> hipblasStatus_t;
    since (2, 0) fn hipblasStrmm(
        handle: hipblasHandle_t, side: hipblasSideMode_t, uplo: hipblasFillMode_t,
        trans_a: hipblasOperation_t, diag: hipblasDiagType_t, m: c_int, n: c_int, alpha: *const f32,
        a: *const f32, lda: c_int, b: *const f32, ldb: c_int, c: *mut f32, ldc: c_int,
    ) -> hipblasStatus_t;
    since (2, 0) fn hipblasDtrmm(
        handle: hipblasHandle_t, side: hipblasSideMode_t, uplo: hipblasFillMode_t,
        trans_a: hipblasOperation_t, diag: hipblasDiagType_t, m: c_int, n: c_int, alpha: *const f64,
        a: *const f64, lda: c_int, b: *const f64, ldb: c_int, c: *mut f64, ldc: c_int,
    ) -> hipblasStatus_t;
    since (2, 0) fn hipblasCtrmm(
        handle: hipblasHandle_t, side: hipblasSideMode_t, uplo: hipblasFillMode_t,
        trans_a: hipblasOperation_t, diag: hipblasDiagType_t, m: c_int, n: c_int,
        alpha: *const hipComplex, a: *const hipComplex, lda: c_int, b: *const hipComplex,
        ldb: c_int, c: *mut hipComplex, ldc: c_int,
    ) -> hipblasStatus_t;
    since (2, 0) fn hipblasZtrmm(
        handle: hipblasHandle_t, side: hipblasSideMode_t, uplo: hipblasFillMode_t,
        trans_a: hipblasOperation_t, diag: hipblasDiagType_t, m: c_int, n: c_int,
        alpha: *const hipDoubleComplex, a: *const hipDoubleComplex, lda: c_int,
        b: *const hipDoubleComplex, ldb: c_int, c: *mut hipDoubleComplex, ldc: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasSger(
        handle: hipblasHandle_t, m: c_int, n: c_int, alpha: *const f32, x: *const f32, incx: c_int,
        y: *const f32, incy: c_int, ap: *mut f32, lda: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasDger(
        handle: hipblasHandle_t, m: c_int, n: c_int, alpha: *const f64, x: *const f64, incx: c_int,
        y: *const f64, incy: c_int, ap: *mut f64, lda: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasCgeru(
        handle: hipblasHandle_t, m: c_int, n: c_int, alpha: *const hipComplex, x: *const hipComplex,
        incx: c_int, y: *const hipComplex, incy: c_int, ap: *mut hipComplex, lda: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasZgeru(
        handle: hipblasHandle_t, m: c_int, n: c_int, alpha: *const hipDoubleComplex,
        x: *const hipDoubleComplex, incx: c_int, y: *const hipDoubleComplex, incy: c_int,
        ap: *mut hipDoubleComplex, lda: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasSgetrfBatched(
        handle: hipblasHandle_t, n: c_int, a: *const *mut f32, lda: c_int, ipiv: *mut c_int,
        info: *mut c_int, batch_count: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasDgetrfBatched(
        handle: hipblasHandle_t, n: c_int, a: *const *mut f64, lda: c_int, ipiv: *mut c_int,
        info: *mut c_int, batch_count: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasCgetrfBatched(
        handle: hipblasHandle_t, n: c_int, a: *const *mut hipComplex, lda: c_int, ipiv: *mut c_int,
        info: *mut c_int, batch_count: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasZgetrfBatched(
        handle: hipblasHandle_t, n: c_int, a: *const *mut hipDoubleComplex, lda: c_int,
        ipiv: *mut c_int, info: *mut c_int, batch_count: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasSgetrsBatched(
        handle: hipblasHandle_t, trans: hipblasOperation_t, n: c_int, nrhs: c_int,
        a: *const *mut f32, lda: c_int, ipiv: *const c_int, b: *const *mut f32, ldb: c_int,
        info: *mut c_int, batch_count: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasDgetrsBatched(
        handle: hipblasHandle_t, trans: hipblasOperation_t, n: c_int, nrhs: c_int,
        a: *const *mut f64, lda: c_int, ipiv: *const c_int, b: *const *mut f64, ldb: c_int,
        info: *mut c_int, batch_count: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasCgetrsBatched(
        handle: hipblasHandle_t, trans: hipblasOperation_t, n: c_int, nrhs: c_int,
        a: *const *mut hipComplex, lda: c_int, ipiv: *const c_int, b: *const *mut hipComplex,
        ldb: c_int, info: *mut c_int, batch_count: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasZgetrsBatched(
        handle: hipblasHandle_t, trans: hipblasOperation_t, n: c_int, nrhs: c_int,
        a: *const *mut hipDoubleComplex, lda: c_int, ipiv: *const c_int,
        b: *const *mut hipDoubleComplex, ldb: c_int, info: *mut c_int, batch_count: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasStrsmBatched(
        handle: hipblasHandle_t, side: hipblasSideMode_t, uplo: hipblasFillMode_t,
        trans_a: hipblasOperation_t, diag: hipblasDiagType_t, m: c_int, n: c_int, alpha: *const f32,
        ap: *const *const f32, lda: c_int, bp: *const *mut f32, ldb: c_int, batch_count: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasDtrsmBatched(
        handle: hipblasHandle_t, side: hipblasSideMode_t, uplo: hipblasFillMode_t,
        trans_a: hipblasOperation_t, diag: hipblasDiagType_t, m: c_int, n: c_int, alpha: *const f64,
        ap: *const *const f64, lda: c_int, bp: *const *mut f64, ldb: c_int, batch_count: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasCtrsmBatched(
        handle: hipblasHandle_t, side: hipblasSideMode_t, uplo: hipblasFillMode_t,
        trans_a: hipblasOperation_t, diag: hipblasDiagType_t, m: c_int, n: c_int,
        alpha: *const hipComplex, ap: *const *const hipComplex, lda: c_int,
        bp: *const *mut hipComplex, ldb: c_int, batch_count: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasZtrsmBatched(
        handle: hipblasHandle_t, side: hipblasSideMode_t, uplo: hipblasFillMode_t,
        trans_a: hipblasOperation_t, diag: hipblasDiagType_t, m: c_int, n: c_int,
        alpha: *const hipDoubleComplex, ap: *const *const hipDoubleComplex, lda: c_int,
        bp: *const *mut hipDoubleComplex, ldb: c_int, batch_count: c_int,
    ) -> hipblasStatus_t;

    since (0, 1) fn hipblasStrsv(
        handle: hipblasHandle_t, uplo: hipblasFillMode_t, trans_a: hipblasOperation_t,
        diag: hipblasDiagType_t, n: c_int, ap: *const f32, lda: c_int, x: *mut f32, incx: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasDtrsv(
        handle: hipblasHandle_t, uplo: hipblasFillMode_t, trans_a: hipblasOperation_t,
        diag: hipblasDiagType_t, n: c_int, ap: *const f64, lda: c_int, x: *mut f64, incx: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasCtrsv(
        handle: hipblasHandle_t, uplo: hipblasFillMode_t, trans_a: hipblasOperation_t,
        diag: hipblasDiagType_t, n: c_int, ap: *const hipComplex, lda: c_int, x: *mut hipComplex,
        incx: c_int,
    ) -> hipblasStatus_t;
    since (0, 1) fn hipblasZtrsv(
        handle: hipblasHandle_t, uplo: hipblasFillMode_t, trans_a: hipblasOperation_t,
        diag: hipblasDiagType_t, n: c_int, ap: *const hipDoubleComplex, lda: c_int,
        x: *mut hipDoubleComplex, incx: c_int,
    ) -> hipblasStatus_t;
}
