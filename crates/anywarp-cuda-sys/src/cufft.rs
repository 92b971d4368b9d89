//! cuFFT (`cufft.h`): the part that `anywarp-linalg` uses. Versions are the library's own: 11 in
//! CUDA 12, and 12 in CUDA 13.
//!
//! With no library a call returns [`CUFFT_SETUP_FAILED`], and with one that lacks the function,
//! [`CUFFT_NOT_SUPPORTED`].

use crate::library_types::*;
use std::ffi::{c_int, c_longlong, c_uint, c_void};

/// A plan.
pub type cufftHandle = c_int;
/// The direction whose exponent is negative.
pub const CUFFT_FORWARD: c_int = -1;
/// The other direction.
pub const CUFFT_INVERSE: c_int = 1;

anywarp_loader::open_enum! {
    cufftResult(c_uint) {
        CUFFT_SUCCESS = 0,
        CUFFT_INVALID_PLAN = 1,
        CUFFT_ALLOC_FAILED = 2,
        CUFFT_INVALID_VALUE = 4,
        CUFFT_INTERNAL_ERROR = 5,
        CUFFT_EXEC_FAILED = 6,
        CUFFT_SETUP_FAILED = 7,
        CUFFT_INVALID_SIZE = 8,
        CUFFT_NOT_IMPLEMENTED = 14,
        CUFFT_NOT_SUPPORTED = 16,
    }
    cufftType(c_uint) {
        CUFFT_R2C = 42,
        CUFFT_C2R = 44,
        CUFFT_C2C = 41,
        CUFFT_D2Z = 106,
        CUFFT_Z2D = 108,
        CUFFT_Z2Z = 105,
    }
}

#[doc(hidden)]
impl anywarp_loader::Status for cufftResult {
    const NO_LIBRARY: Self = CUFFT_SETUP_FAILED;
    const NO_FUNCTION: Self = CUFFT_NOT_SUPPORTED;
}

anywarp_loader::declare! {
    CUFFT;
    since (11, 0) fn cufftCreate(handle: *mut cufftHandle) -> cufftResult;
    since (11, 0) fn cufftDestroy(plan: cufftHandle) -> cufftResult;
    since (11, 0) fn cufftSetAutoAllocation(plan: cufftHandle, auto_allocate: c_int) -> cufftResult;
    since (11, 0) fn cufftMakePlanMany64(
        plan: cufftHandle, rank: c_int, n: *mut c_longlong, inembed: *mut c_longlong,
        istride: c_longlong, idist: c_longlong, onembed: *mut c_longlong, ostride: c_longlong,
        odist: c_longlong, kind: cufftType, batch: c_longlong, work_size: *mut usize,
    ) -> cufftResult;
    since (11, 0) fn cufftSetStream(plan: cufftHandle, stream: cudaStream_t) -> cufftResult;
    since (11, 0) fn cufftSetWorkArea(plan: cufftHandle, work_area: *mut c_void) -> cufftResult;
    since (11, 0) fn cufftExecC2C(
        plan: cufftHandle, idata: *mut cuComplex, odata: *mut cuComplex, direction: c_int,
    ) -> cufftResult;
    since (11, 0) fn cufftExecR2C(
        plan: cufftHandle, idata: *mut f32, odata: *mut cuComplex,
    ) -> cufftResult;
    since (11, 0) fn cufftExecC2R(
        plan: cufftHandle, idata: *mut cuComplex, odata: *mut f32,
    ) -> cufftResult;
    since (11, 0) fn cufftExecZ2Z(
        plan: cufftHandle, idata: *mut cuDoubleComplex, odata: *mut cuDoubleComplex,
        direction: c_int,
    ) -> cufftResult;
    since (11, 0) fn cufftExecD2Z(
        plan: cufftHandle, idata: *mut f64, odata: *mut cuDoubleComplex,
    ) -> cufftResult;
    since (11, 0) fn cufftExecZ2D(
        plan: cufftHandle, idata: *mut cuDoubleComplex, odata: *mut f64,
    ) -> cufftResult;
}
