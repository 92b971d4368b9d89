//! hipFFT (`hipfft.h`): the part that `anywarp-linalg` uses. Its file has the version 0.1 in every
//! ROCm.
//!
//! With no library a call returns [`HIPFFT_SETUP_FAILED`], and with one that lacks the function,
//! [`HIPFFT_NOT_SUPPORTED`].

use crate::complex::*;
use crate::hip::hipStream_t;
use std::ffi::{c_int, c_longlong, c_uint, c_void};

anywarp_loader::handles! {
    hipfftHandle_t => hipfftHandle;
}

/// The direction whose exponent is negative.
pub const HIPFFT_FORWARD: c_int = -1;
/// The other direction.
pub const HIPFFT_BACKWARD: c_int = 1;

anywarp_loader::open_enum! {
    hipfftResult(c_uint) {
        HIPFFT_SUCCESS = 0,
        HIPFFT_INVALID_PLAN = 1,
        HIPFFT_ALLOC_FAILED = 2,
        HIPFFT_INVALID_VALUE = 4,
        HIPFFT_INTERNAL_ERROR = 5,
        HIPFFT_EXEC_FAILED = 6,
        HIPFFT_SETUP_FAILED = 7,
        HIPFFT_INVALID_SIZE = 8,
        HIPFFT_NOT_IMPLEMENTED = 14,
        HIPFFT_NOT_SUPPORTED = 16,
    }
    hipfftType(c_uint) {
        HIPFFT_R2C = 42,
        HIPFFT_C2R = 44,
        HIPFFT_C2C = 41,
        HIPFFT_D2Z = 106,
        HIPFFT_Z2D = 108,
        HIPFFT_Z2Z = 105,
    }
}

#[doc(hidden)]
impl anywarp_loader::Status for hipfftResult {
    const NO_LIBRARY: Self = HIPFFT_SETUP_FAILED;
    const NO_FUNCTION: Self = HIPFFT_NOT_SUPPORTED;
}

anywarp_loader::declare! {
    HIPFFT;
    since (0, 0) fn hipfftCreate(plan: *mut hipfftHandle) -> hipfftResult;
    since (0, 0) fn hipfftDestroy(plan: hipfftHandle) -> hipfftResult;
    since (0, 0) fn hipfftSetAutoAllocation(
        plan: hipfftHandle, auto_allocate: c_int,
    ) -> hipfftResult;
    since (0, 0) fn hipfftMakePlanMany64(
        plan: hipfftHandle, rank: c_int, n: *mut c_longlong, inembed: *mut c_longlong,
        istride: c_longlong, idist: c_longlong, onembed: *mut c_longlong, ostride: c_longlong,
        odist: c_longlong, kind: hipfftType, batch: c_longlong, work_size: *mut usize,
    ) -> hipfftResult;
    since (0, 0) fn hipfftSetStream(plan: hipfftHandle, stream: hipStream_t) -> hipfftResult;
    since (0, 0) fn hipfftSetWorkArea(plan: hipfftHandle, work_area: *mut c_void) -> hipfftResult;
    since (0, 0) fn hipfftExecC2C(
        plan: hipfftHandle, idata: *mut hipComplex, odata: *mut hipComplex, direction: c_int,
    ) -> hipfftResult;
    since (0, 0) fn hipfftExecR2C(
        plan: hipfftHandle, idata: *mut f32, odata: *mut hipComplex,
    ) -> hipfftResult;
    since (0, 0) fn hipfftExecC2R(
        plan: hipfftHandle, idata: *mut hipComplex, odata: *mut f32,
    ) -> hipfftResult;
    since (0, 0) fn hipfftExecZ2Z(
        plan: hipfftHandle, idata: *mut hipDoubleComplex, odata: *mut hipDoubleComplex,
        direction: c_int,
    ) -> hipfftResult;
    since (0, 0) fn hipfftExecD2Z(
        plan: hipfftHandle, idata: *mut f64, odata: *mut hipDoubleComplex,
    ) -> hipfftResult;
    since (0, 0) fn hipfftExecZ2D(
        plan: hipfftHandle, idata: *mut hipDoubleComplex, odata: *mut f64,
    ) -> hipfftResult;
}
