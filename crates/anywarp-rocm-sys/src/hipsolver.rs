//! hipSOLVER (`hipsolver.h`): the part that `anywarp-linalg` uses. Versions are the library's own:
//! 0 in ROCm 6, and 1 in ROCm 7.
//!
//! With no library a call returns [`HIPSOLVER_STATUS_NOT_INITIALIZED`], and with one that lacks the
//! function, [`HIPSOLVER_STATUS_NOT_SUPPORTED`].

use crate::complex::*;
use crate::hip::hipStream_t;
use std::ffi::{c_int, c_schar, c_uint, c_void};

/// The library's state, which is also a rocBLAS handle.
pub type hipsolverHandle_t = *mut c_void;
/// As in hipBLAS.
pub type hipsolverOperation_t = crate::hipblas::hipblasOperation_t;
/// As in hipBLAS.
pub type hipsolverFillMode_t = crate::hipblas::hipblasFillMode_t;
/// As in hipBLAS.
pub type hipsolverSideMode_t = crate::hipblas::hipblasSideMode_t;

anywarp_loader::open_enum! {
    hipsolverStatus_t(c_uint) {
        HIPSOLVER_STATUS_SUCCESS = 0,
        HIPSOLVER_STATUS_NOT_INITIALIZED = 1,
        HIPSOLVER_STATUS_ALLOC_FAILED = 2,
        HIPSOLVER_STATUS_INVALID_VALUE = 3,
        HIPSOLVER_STATUS_ARCH_MISMATCH = 8,
        HIPSOLVER_STATUS_MAPPING_ERROR = 4,
        HIPSOLVER_STATUS_EXECUTION_FAILED = 5,
        HIPSOLVER_STATUS_INTERNAL_ERROR = 6,
        HIPSOLVER_STATUS_NOT_SUPPORTED = 7,
    }
    hipsolverEigMode_t(c_uint) {
        HIPSOLVER_EIG_MODE_NOVECTOR = 201,
        HIPSOLVER_EIG_MODE_VECTOR = 202,
    }
}

#[doc(hidden)]
impl anywarp_loader::Status for hipsolverStatus_t {
    const NO_LIBRARY: Self = HIPSOLVER_STATUS_NOT_INITIALIZED;
    const NO_FUNCTION: Self = HIPSOLVER_STATUS_NOT_SUPPORTED;
}

anywarp_loader::declare! {
    HIPSOLVER;
    since (0, 0) fn hipsolverDnCreate(handle: *mut hipsolverHandle_t) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDestroy(handle: hipsolverHandle_t) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSetStream(
        handle: hipsolverHandle_t, stream_id: hipStream_t,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSgetrf_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut f32, lda: c_int, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSgetrf(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut f32, lda: c_int, work: *mut f32,
        dev_ipiv: *mut c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDgetrf_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut f64, lda: c_int, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDgetrf(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut f64, lda: c_int, work: *mut f64,
        dev_ipiv: *mut c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCgetrf_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut hipComplex, lda: c_int,
        lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCgetrf(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut hipComplex, lda: c_int,
        work: *mut hipComplex, dev_ipiv: *mut c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZgetrf_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut hipDoubleComplex, lda: c_int,
        lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZgetrf(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut hipDoubleComplex, lda: c_int,
        work: *mut hipDoubleComplex, dev_ipiv: *mut c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSgetrs(
        handle: hipsolverHandle_t, trans: hipsolverOperation_t, n: c_int, nrhs: c_int,
        a: *const f32, lda: c_int, dev_ipiv: *const c_int, b: *mut f32, ldb: c_int,
        dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDgetrs(
        handle: hipsolverHandle_t, trans: hipsolverOperation_t, n: c_int, nrhs: c_int,
        a: *const f64, lda: c_int, dev_ipiv: *const c_int, b: *mut f64, ldb: c_int,
        dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCgetrs(
        handle: hipsolverHandle_t, trans: hipsolverOperation_t, n: c_int, nrhs: c_int,
        a: *const hipComplex, lda: c_int, dev_ipiv: *const c_int, b: *mut hipComplex, ldb: c_int,
        dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZgetrs(
        handle: hipsolverHandle_t, trans: hipsolverOperation_t, n: c_int, nrhs: c_int,
        a: *const hipDoubleComplex, lda: c_int, dev_ipiv: *const c_int, b: *mut hipDoubleComplex,
        ldb: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSpotrf_bufferSize(
        handle: hipsolverHandle_t, uplo: hipsolverFillMode_t, n: c_int, a: *mut f32, lda: c_int,
        lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSpotrf(
        handle: hipsolverHandle_t, uplo: hipsolverFillMode_t, n: c_int, a: *mut f32, lda: c_int,
        work: *mut f32, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDpotrf_bufferSize(
        handle: hipsolverHandle_t, uplo: hipsolverFillMode_t, n: c_int, a: *mut f64, lda: c_int,
        lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDpotrf(
        handle: hipsolverHandle_t, uplo: hipsolverFillMode_t, n: c_int, a: *mut f64, lda: c_int,
        work: *mut f64, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCpotrf_bufferSize(
        handle: hipsolverHandle_t, uplo: hipsolverFillMode_t, n: c_int, a: *mut hipComplex,
        lda: c_int, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCpotrf(
        handle: hipsolverHandle_t, uplo: hipsolverFillMode_t, n: c_int, a: *mut hipComplex,
        lda: c_int, work: *mut hipComplex, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZpotrf_bufferSize(
        handle: hipsolverHandle_t, uplo: hipsolverFillMode_t, n: c_int, a: *mut hipDoubleComplex,
        lda: c_int, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZpotrf(
        handle: hipsolverHandle_t, uplo: hipsolverFillMode_t, n: c_int, a: *mut hipDoubleComplex,
        lda: c_int, work: *mut hipDoubleComplex, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSpotrfBatched(
        handle: hipsolverHandle_t, uplo: hipsolverFillMode_t, n: c_int, a: *mut *mut f32,
        lda: c_int, dev_info: *mut c_int, batch_count: c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDpotrfBatched(
        handle: hipsolverHandle_t, uplo: hipsolverFillMode_t, n: c_int, a: *mut *mut f64,
        lda: c_int, dev_info: *mut c_int, batch_count: c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCpotrfBatched(
        handle: hipsolverHandle_t, uplo: hipsolverFillMode_t, n: c_int, a: *mut *mut hipComplex,
        lda: c_int, dev_info: *mut c_int, batch_count: c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZpotrfBatched(
        handle: hipsolverHandle_t, uplo: hipsolverFillMode_t, n: c_int,
        a: *mut *mut hipDoubleComplex, lda: c_int, dev_info: *mut c_int, batch_count: c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSgeqrf_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut f32, lda: c_int, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSgeqrf(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut f32, lda: c_int, tau: *mut f32,
        work: *mut f32, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDgeqrf_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut f64, lda: c_int, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDgeqrf(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut f64, lda: c_int, tau: *mut f64,
        work: *mut f64, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCgeqrf_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut hipComplex, lda: c_int,
        lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCgeqrf(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut hipComplex, lda: c_int,
        tau: *mut hipComplex, work: *mut hipComplex, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZgeqrf_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut hipDoubleComplex, lda: c_int,
        lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZgeqrf(
        handle: hipsolverHandle_t, m: c_int, n: c_int, a: *mut hipDoubleComplex, lda: c_int,
        tau: *mut hipDoubleComplex, work: *mut hipDoubleComplex, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSorgqr_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, k: c_int, a: *const f32, lda: c_int,
        tau: *const f32, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSorgqr(
        handle: hipsolverHandle_t, m: c_int, n: c_int, k: c_int, a: *mut f32, lda: c_int,
        tau: *const f32, work: *mut f32, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDorgqr_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, k: c_int, a: *const f64, lda: c_int,
        tau: *const f64, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDorgqr(
        handle: hipsolverHandle_t, m: c_int, n: c_int, k: c_int, a: *mut f64, lda: c_int,
        tau: *const f64, work: *mut f64, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCungqr_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, k: c_int, a: *const hipComplex, lda: c_int,
        tau: *const hipComplex, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCungqr(
        handle: hipsolverHandle_t, m: c_int, n: c_int, k: c_int, a: *mut hipComplex, lda: c_int,
        tau: *const hipComplex, work: *mut hipComplex, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZungqr_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, k: c_int, a: *const hipDoubleComplex,
        lda: c_int, tau: *const hipDoubleComplex, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZungqr(
        handle: hipsolverHandle_t, m: c_int, n: c_int, k: c_int, a: *mut hipDoubleComplex,
        lda: c_int, tau: *const hipDoubleComplex, work: *mut hipDoubleComplex, lwork: c_int,
        dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSormqr_bufferSize(
        handle: hipsolverHandle_t, side: hipsolverSideMode_t, trans: hipsolverOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const f32, lda: c_int, tau: *const f32, c: *const f32, ldc: c_int,
        lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSormqr(
        handle: hipsolverHandle_t, side: hipsolverSideMode_t, trans: hipsolverOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const f32, lda: c_int, tau: *const f32, c: *mut f32, ldc: c_int,
        work: *mut f32, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDormqr_bufferSize(
        handle: hipsolverHandle_t, side: hipsolverSideMode_t, trans: hipsolverOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const f64, lda: c_int, tau: *const f64, c: *const f64, ldc: c_int,
        lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDormqr(
        handle: hipsolverHandle_t, side: hipsolverSideMode_t, trans: hipsolverOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const f64, lda: c_int, tau: *const f64, c: *mut f64, ldc: c_int,
        work: *mut f64, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCunmqr_bufferSize(
        handle: hipsolverHandle_t, side: hipsolverSideMode_t, trans: hipsolverOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const hipComplex, lda: c_int, tau: *const hipComplex,
        c: *const hipComplex, ldc: c_int, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCunmqr(
        handle: hipsolverHandle_t, side: hipsolverSideMode_t, trans: hipsolverOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const hipComplex, lda: c_int, tau: *const hipComplex,
        c: *mut hipComplex, ldc: c_int, work: *mut hipComplex, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZunmqr_bufferSize(
        handle: hipsolverHandle_t, side: hipsolverSideMode_t, trans: hipsolverOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const hipDoubleComplex, lda: c_int, tau: *const hipDoubleComplex,
        c: *const hipDoubleComplex, ldc: c_int, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZunmqr(
        handle: hipsolverHandle_t, side: hipsolverSideMode_t, trans: hipsolverOperation_t, m: c_int,
        n: c_int, k: c_int, a: *const hipDoubleComplex, lda: c_int, tau: *const hipDoubleComplex,
        c: *mut hipDoubleComplex, ldc: c_int, work: *mut hipDoubleComplex, lwork: c_int,
        dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSsyevd_bufferSize(
        handle: hipsolverHandle_t, jobz: hipsolverEigMode_t, uplo: hipsolverFillMode_t, n: c_int,
        a: *const f32, lda: c_int, w: *const f32, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSsyevd(
        handle: hipsolverHandle_t, jobz: hipsolverEigMode_t, uplo: hipsolverFillMode_t, n: c_int,
        a: *mut f32, lda: c_int, w: *mut f32, work: *mut f32, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDsyevd_bufferSize(
        handle: hipsolverHandle_t, jobz: hipsolverEigMode_t, uplo: hipsolverFillMode_t, n: c_int,
        a: *const f64, lda: c_int, w: *const f64, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDsyevd(
        handle: hipsolverHandle_t, jobz: hipsolverEigMode_t, uplo: hipsolverFillMode_t, n: c_int,
        a: *mut f64, lda: c_int, w: *mut f64, work: *mut f64, lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCheevd_bufferSize(
        handle: hipsolverHandle_t, jobz: hipsolverEigMode_t, uplo: hipsolverFillMode_t, n: c_int,
        a: *const hipComplex, lda: c_int, w: *const f32, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCheevd(
        handle: hipsolverHandle_t, jobz: hipsolverEigMode_t, uplo: hipsolverFillMode_t, n: c_int,
        a: *mut hipComplex, lda: c_int, w: *mut f32, work: *mut hipComplex, lwork: c_int,
        dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZheevd_bufferSize(
        handle: hipsolverHandle_t, jobz: hipsolverEigMode_t, uplo: hipsolverFillMode_t, n: c_int,
        a: *const hipDoubleComplex, lda: c_int, w: *const f64, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZheevd(
        handle: hipsolverHandle_t, jobz: hipsolverEigMode_t, uplo: hipsolverFillMode_t, n: c_int,
        a: *mut hipDoubleComplex, lda: c_int, w: *mut f64, work: *mut hipDoubleComplex,
        lwork: c_int, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSgesvd_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnSgesvd(
        handle: hipsolverHandle_t, jobu: c_schar, jobv: c_schar, m: c_int, n: c_int, a: *mut f32,
        lda: c_int, s: *mut f32, u: *mut f32, ldu: c_int, v: *mut f32, ldv: c_int, work: *mut f32,
        lwork: c_int, rwork: *mut f32, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDgesvd_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnDgesvd(
        handle: hipsolverHandle_t, jobu: c_schar, jobv: c_schar, m: c_int, n: c_int, a: *mut f64,
        lda: c_int, s: *mut f64, u: *mut f64, ldu: c_int, v: *mut f64, ldv: c_int, work: *mut f64,
        lwork: c_int, rwork: *mut f64, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCgesvd_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnCgesvd(
        handle: hipsolverHandle_t, jobu: c_schar, jobv: c_schar, m: c_int, n: c_int,
        a: *mut hipComplex, lda: c_int, s: *mut f32, u: *mut hipComplex, ldu: c_int,
        v: *mut hipComplex, ldv: c_int, work: *mut hipComplex, lwork: c_int, rwork: *mut f32,
        dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZgesvd_bufferSize(
        handle: hipsolverHandle_t, m: c_int, n: c_int, lwork: *mut c_int,
    ) -> hipsolverStatus_t;
    since (0, 0) fn hipsolverDnZgesvd(
        handle: hipsolverHandle_t, jobu: c_schar, jobv: c_schar, m: c_int, n: c_int,
        a: *mut hipDoubleComplex, lda: c_int, s: *mut f64, u: *mut hipDoubleComplex, ldu: c_int,
        v: *mut hipDoubleComplex, ldv: c_int, work: *mut hipDoubleComplex, lwork: c_int,
        rwork: *mut f64, dev_info: *mut c_int,
    ) -> hipsolverStatus_t;
}
