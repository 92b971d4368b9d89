//! NVRTC, the run-time compiler (`nvrtc.h`).
//!
//! With no library, or one that lacks the function, a call returns [`NVRTC_ERROR_INTERNAL_ERROR`],
//! or a sentence where it returns a string. [`load`] and [`is_available`] tell why.

use std::ffi::{c_char, c_int, c_uint};

/// What an [`nvrtcProgram`] points to.
#[repr(C)]
#[derive(Debug)]
pub struct _nvrtcProgram([u8; 0]);

/// One compilation.
pub type nvrtcProgram = *mut _nvrtcProgram;

anywarp_loader::open_enum! {
    nvrtcResult(c_uint) {
        NVRTC_SUCCESS = 0,
        NVRTC_ERROR_OUT_OF_MEMORY = 1,
        NVRTC_ERROR_PROGRAM_CREATION_FAILURE = 2,
        NVRTC_ERROR_INVALID_INPUT = 3,
        NVRTC_ERROR_INVALID_PROGRAM = 4,
        NVRTC_ERROR_INVALID_OPTION = 5,
        NVRTC_ERROR_COMPILATION = 6,
        NVRTC_ERROR_BUILTIN_OPERATION_FAILURE = 7,
        NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION = 8,
        NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION = 9,
        NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID = 10,
        NVRTC_ERROR_INTERNAL_ERROR = 11,
    }
}

#[doc(hidden)]
impl anywarp_loader::Status for nvrtcResult {
    const NO_LIBRARY: Self = NVRTC_ERROR_INTERNAL_ERROR;
    const NO_FUNCTION: Self = NVRTC_ERROR_INTERNAL_ERROR;
}

anywarp_loader::declare! {
    NVRTC;
    since (7, 0) fn nvrtcVersion(major: *mut c_int, minor: *mut c_int) -> nvrtcResult;
    since (7, 0) fn nvrtcGetErrorString(result: nvrtcResult) -> *const c_char;
    since (11, 2) fn nvrtcGetNumSupportedArchs(count: *mut c_int) -> nvrtcResult;
    since (11, 2) fn nvrtcGetSupportedArchs(archs: *mut c_int) -> nvrtcResult;
    since (7, 0) fn nvrtcCreateProgram(
        program: *mut nvrtcProgram, source: *const c_char, name: *const c_char, header_count: c_int,
        headers: *const *const c_char, header_names: *const *const c_char,
    ) -> nvrtcResult;
    since (7, 0) fn nvrtcDestroyProgram(program: *mut nvrtcProgram) -> nvrtcResult;
    since (7, 0) fn nvrtcCompileProgram(
        program: nvrtcProgram, option_count: c_int, options: *const *const c_char,
    ) -> nvrtcResult;
    since (7, 0) fn nvrtcGetPTXSize(program: nvrtcProgram, size: *mut usize) -> nvrtcResult;
    since (7, 0) fn nvrtcGetPTX(program: nvrtcProgram, ptx: *mut c_char) -> nvrtcResult;
    since (11, 1) fn nvrtcGetCUBINSize(program: nvrtcProgram, size: *mut usize) -> nvrtcResult;
    since (11, 1) fn nvrtcGetCUBIN(program: nvrtcProgram, cubin: *mut c_char) -> nvrtcResult;
    since (12, 0) fn nvrtcGetLTOIRSize(program: nvrtcProgram, size: *mut usize) -> nvrtcResult;
    since (12, 0) fn nvrtcGetLTOIR(program: nvrtcProgram, ir: *mut c_char) -> nvrtcResult;
    since (7, 0) fn nvrtcGetProgramLogSize(program: nvrtcProgram, size: *mut usize) -> nvrtcResult;
    since (7, 0) fn nvrtcGetProgramLog(program: nvrtcProgram, log: *mut c_char) -> nvrtcResult;
    since (8, 0) fn nvrtcAddNameExpression(
        program: nvrtcProgram, expression: *const c_char,
    ) -> nvrtcResult;
    since (8, 0) fn nvrtcGetLoweredName(
        program: nvrtcProgram, expression: *const c_char, lowered: *mut *const c_char,
    ) -> nvrtcResult;
}
