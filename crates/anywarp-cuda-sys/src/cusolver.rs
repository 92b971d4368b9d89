//! cuSOLVER (`cusolverDn.h`): the part that `anywarp-linalg` uses. Versions are the library's own:
//! 11 in CUDA 12, and 12 in CUDA 13.
//!
//! With no library a call returns [`CUSOLVER_STATUS_NOT_INITIALIZED`], and with one that lacks the
//! function, [`CUSOLVER_STATUS_NOT_SUPPORTED`].

use crate::cublas::{cublasFillMode_t, cublasOperation_t, cublasSideMode_t};
use crate::library_types::*;
use std::ffi::{c_int, c_schar, c_uint};

anywarp_loader::handles! {
    cusolverDnContext => cusolverDnHandle_t;
}

anywarp_loader::open_enum! {
    cusolverStatus_t(c_uint) {
        CUSOLVER_STATUS_SUCCESS = 0,
        CUSOLVER_STATUS_NOT_INITIALIZED = 1,
        CUSOLVER_STATUS_ALLOC_FAILED = 2,
        CUSOLVER_STATUS_INVALID_VALUE = 3,
        CUSOLVER_STATUS_ARCH_MISMATCH = 4,
        CUSOLVER_STATUS_MAPPING_ERROR = 5,
        CUSOLVER_STATUS_EXECUTION_FAILED = 6,
        CUSOLVER_STATUS_INTERNAL_ERROR = 7,
        CUSOLVER_STATUS_NOT_SUPPORTED = 9,
    }
    cusolverEigMode_t(c_uint) {
        CUSOLVER_EIG_MODE_NOVECTOR = 0,
        CUSOLVER_EIG_MODE_VECTOR = 1,
    }
}

#[doc(hidden)]
impl anywarp_loader::Status for cusolverStatus_t {
    const NO_LIBRARY: Self = CUSOLVER_STATUS_NOT_INITIALIZED;
    const NO_FUNCTION: Self = CUSOLVER_STATUS_NOT_SUPPORTED;
}

anywarp_loader::declare! {
    CUSOLVER;
    since (11, 0) fn cusolverDnCreate(handle: *mut cusolverDnHandle_t) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDestroy(handle: cusolverDnHandle_t) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSetStream(
        handle: cusolverDnHandle_t, stream_id: cudaStream_t,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSgetrf_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut f32, lda: c_int, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSgetrf(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut f32, lda: c_int,
        workspace: *mut f32, dev_ipiv: *mut c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDgetrf_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut f64, lda: c_int, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDgetrf(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut f64, lda: c_int,
        workspace: *mut f64, dev_ipiv: *mut c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCgetrf_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut cuComplex, lda: c_int,
        lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCgetrf(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut cuComplex, lda: c_int,
        workspace: *mut cuComplex, dev_ipiv: *mut c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZgetrf_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut cuDoubleComplex, lda: c_int,
        lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZgetrf(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut cuDoubleComplex, lda: c_int,
        workspace: *mut cuDoubleComplex, dev_ipiv: *mut c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSgetrs(
        handle: cusolverDnHandle_t, trans: cublasOperation_t, n: c_int, nrhs: c_int, a: *const f32,
        lda: c_int, dev_ipiv: *const c_int, b: *mut f32, ldb: c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDgetrs(
        handle: cusolverDnHandle_t, trans: cublasOperation_t, n: c_int, nrhs: c_int, a: *const f64,
        lda: c_int, dev_ipiv: *const c_int, b: *mut f64, ldb: c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCgetrs(
        handle: cusolverDnHandle_t, trans: cublasOperation_t, n: c_int, nrhs: c_int,
        a: *const cuComplex, lda: c_int, dev_ipiv: *const c_int, b: *mut cuComplex, ldb: c_int,
        dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZgetrs(
        handle: cusolverDnHandle_t, trans: cublasOperation_t, n: c_int, nrhs: c_int,
        a: *const cuDoubleComplex, lda: c_int, dev_ipiv: *const c_int, b: *mut cuDoubleComplex,
        ldb: c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSpotrf_bufferSize(
        handle: cusolverDnHandle_t, uplo: cublasFillMode_t, n: c_int, a: *mut f32, lda: c_int,
        lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSpotrf(
        handle: cusolverDnHandle_t, uplo: cublasFillMode_t, n: c_int, a: *mut f32, lda: c_int,
        workspace: *mut f32, lwork: c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDpotrf_bufferSize(
        handle: cusolverDnHandle_t, uplo: cublasFillMode_t, n: c_int, a: *mut f64, lda: c_int,
        lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDpotrf(
        handle: cusolverDnHandle_t, uplo: cublasFillMode_t, n: c_int, a: *mut f64, lda: c_int,
        workspace: *mut f64, lwork: c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCpotrf_bufferSize(
        handle: cusolverDnHandle_t, uplo: cublasFillMode_t, n: c_int, a: *mut cuComplex, lda: c_int,
        lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCpotrf(
        handle: cusolverDnHandle_t, uplo: cublasFillMode_t, n: c_int, a: *mut cuComplex, lda: c_int,
        workspace: *mut cuComplex, lwork: c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZpotrf_bufferSize(
        handle: cusolverDnHandle_t, uplo: cublasFillMode_t, n: c_int, a: *mut cuDoubleComplex,
        lda: c_int, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZpotrf(
        handle: cusolverDnHandle_t, uplo: cublasFillMode_t, n: c_int, a: *mut cuDoubleComplex,
        lda: c_int, workspace: *mut cuDoubleComplex, lwork: c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSpotrfBatched(
        handle: cusolverDnHandle_t, uplo: cublasFillMode_t, n: c_int, aarray: *mut *mut f32,
        lda: c_int, info_array: *mut c_int, batch_size: c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDpotrfBatched(
        handle: cusolverDnHandle_t, uplo: cublasFillMode_t, n: c_int, aarray: *mut *mut f64,
        lda: c_int, info_array: *mut c_int, batch_size: c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCpotrfBatched(
        handle: cusolverDnHandle_t, uplo: cublasFillMode_t, n: c_int, aarray: *mut *mut cuComplex,
        lda: c_int, info_array: *mut c_int, batch_size: c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZpotrfBatched(
        handle: cusolverDnHandle_t, uplo: cublasFillMode_t, n: c_int,
        aarray: *mut *mut cuDoubleComplex, lda: c_int, info_array: *mut c_int, batch_size: c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSgeqrf_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut f32, lda: c_int, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSgeqrf(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut f32, lda: c_int, tau: *mut f32,
        workspace: *mut f32, lwork: c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDgeqrf_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut f64, lda: c_int, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDgeqrf(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut f64, lda: c_int, tau: *mut f64,
        workspace: *mut f64, lwork: c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCgeqrf_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut cuComplex, lda: c_int,
        lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCgeqrf(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut cuComplex, lda: c_int,
        tau: *mut cuComplex, workspace: *mut cuComplex, lwork: c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZgeqrf_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut cuDoubleComplex, lda: c_int,
        lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZgeqrf(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, a: *mut cuDoubleComplex, lda: c_int,
        tau: *mut cuDoubleComplex, workspace: *mut cuDoubleComplex, lwork: c_int,
        dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSorgqr_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, k: c_int, a: *const f32, lda: c_int,
        tau: *const f32, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSorgqr(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, k: c_int, a: *mut f32, lda: c_int,
        tau: *const f32, work: *mut f32, lwork: c_int, info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDorgqr_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, k: c_int, a: *const f64, lda: c_int,
        tau: *const f64, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDorgqr(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, k: c_int, a: *mut f64, lda: c_int,
        tau: *const f64, work: *mut f64, lwork: c_int, info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCungqr_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, k: c_int, a: *const cuComplex, lda: c_int,
        tau: *const cuComplex, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCungqr(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, k: c_int, a: *mut cuComplex, lda: c_int,
        tau: *const cuComplex, work: *mut cuComplex, lwork: c_int, info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZungqr_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, k: c_int, a: *const cuDoubleComplex,
        lda: c_int, tau: *const cuDoubleComplex, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZungqr(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, k: c_int, a: *mut cuDoubleComplex,
        lda: c_int, tau: *const cuDoubleComplex, work: *mut cuDoubleComplex, lwork: c_int,
        info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSormqr_bufferSize(
        handle: cusolverDnHandle_t, side: cublasSideMode_t, trans: cublasOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const f32, lda: c_int, tau: *const f32, c: *const f32, ldc: c_int,
        lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSormqr(
        handle: cusolverDnHandle_t, side: cublasSideMode_t, trans: cublasOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const f32, lda: c_int, tau: *const f32, c: *mut f32, ldc: c_int,
        work: *mut f32, lwork: c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDormqr_bufferSize(
        handle: cusolverDnHandle_t, side: cublasSideMode_t, trans: cublasOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const f64, lda: c_int, tau: *const f64, c: *const f64, ldc: c_int,
        lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDormqr(
        handle: cusolverDnHandle_t, side: cublasSideMode_t, trans: cublasOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const f64, lda: c_int, tau: *const f64, c: *mut f64, ldc: c_int,
        work: *mut f64, lwork: c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCunmqr_bufferSize(
        handle: cusolverDnHandle_t, side: cublasSideMode_t, trans: cublasOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const cuComplex, lda: c_int, tau: *const cuComplex,
        c: *const cuComplex, ldc: c_int, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCunmqr(
        handle: cusolverDnHandle_t, side: cublasSideMode_t, trans: cublasOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const cuComplex, lda: c_int, tau: *const cuComplex,
        c: *mut cuComplex, ldc: c_int, work: *mut cuComplex, lwork: c_int, dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZunmqr_bufferSize(
        handle: cusolverDnHandle_t, side: cublasSideMode_t, trans: cublasOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const cuDoubleComplex, lda: c_int, tau: *const cuDoubleComplex,
        c: *const cuDoubleComplex, ldc: c_int, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZunmqr(
        handle: cusolverDnHandle_t, side: cublasSideMode_t, trans: cublasOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const cuDoubleComplex, lda: c_int, tau: *const cuDoubleComplex,
        c: *mut cuDoubleComplex, ldc: c_int, work: *mut cuDoubleComplex, lwork: c_int,
        dev_info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSsyevd_bufferSize(
        handle: cusolverDnHandle_t, jobz: cusolverEigMode_t, uplo: cublasFillMode_t, n: c_int,
        a: *const f32, lda: c_int, w: *const f32, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSsyevd(
        handle: cusolverDnHandle_t, jobz: cusolverEigMode_t, uplo: cublasFillMode_t, n: c_int,
        a: *mut f32, lda: c_int, w: *mut f32, work: *mut f32, lwork: c_int, info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDsyevd_bufferSize(
        handle: cusolverDnHandle_t, jobz: cusolverEigMode_t, uplo: cublasFillMode_t, n: c_int,
        a: *const f64, lda: c_int, w: *const f64, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDsyevd(
        handle: cusolverDnHandle_t, jobz: cusolverEigMode_t, uplo: cublasFillMode_t, n: c_int,
        a: *mut f64, lda: c_int, w: *mut f64, work: *mut f64, lwork: c_int, info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCheevd_bufferSize(
        handle: cusolverDnHandle_t, jobz: cusolverEigMode_t, uplo: cublasFillMode_t, n: c_int,
        a: *const cuComplex, lda: c_int, w: *const f32, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCheevd(
        handle: cusolverDnHandle_t, jobz: cusolverEigMode_t, uplo: cublasFillMode_t, n: c_int,
        a: *mut cuComplex, lda: c_int, w: *mut f32, work: *mut cuComplex, lwork: c_int,
        info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZheevd_bufferSize(
        handle: cusolverDnHandle_t, jobz: cusolverEigMode_t, uplo: cublasFillMode_t, n: c_int,
        a: *const cuDoubleComplex, lda: c_int, w: *const f64, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZheevd(
        handle: cusolverDnHandle_t, jobz: cusolverEigMode_t, uplo: cublasFillMode_t, n: c_int,
        a: *mut cuDoubleComplex, lda: c_int, w: *mut f64, work: *mut cuDoubleComplex, lwork: c_int,
        info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSgesvd_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnSgesvd(
        handle: cusolverDnHandle_t, jobu: c_schar, jobvt: c_schar, m: c_int, n: c_int, a: *mut f32,
        lda: c_int, s: *mut f32, u: *mut f32, ldu: c_int, vt: *mut f32, ldvt: c_int, work: *mut f32,
        lwork: c_int, rwork: *mut f32, info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDgesvd_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnDgesvd(
        handle: cusolverDnHandle_t, jobu: c_schar, jobvt: c_schar, m: c_int, n: c_int, a: *mut f64,
        lda: c_int, s: *mut f64, u: *mut f64, ldu: c_int, vt: *mut f64, ldvt: c_int, work: *mut f64,
        lwork: c_int, rwork: *mut f64, info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCgesvd_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnCgesvd(
        handle: cusolverDnHandle_t, jobu: c_schar, jobvt: c_schar, m: c_int, n: c_int,
        a: *mut cuComplex, lda: c_int, s: *mut f32, u: *mut cuComplex, ldu: c_int,
        vt: *mut cuComplex, ldvt: c_int, work: *mut cuComplex, lwork: c_int, rwork: *mut f32,
        info: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZgesvd_bufferSize(
        handle: cusolverDnHandle_t, m: c_int, n: c_int, lwork: *mut c_int,
    ) -> cusolverStatus_t;
    since (11, 0) fn cusolverDnZgesvd(
        handle: cusolverDnHandle_t, jobu: c_schar, jobvt: c_schar, m: c_int, n: c_int,
        a: *mut cuDoubleComplex, lda: c_int, s: *mut f64, u: *mut cuDoubleComplex, ldu: c_int,
        vt: *mut cuDoubleComplex, ldvt: c_int, work: *mut cuDoubleComplex, lwork: c_int,
        rwork: *mut f64, info: *mut c_int,
    ) -> cusolverStatus_t;
}
