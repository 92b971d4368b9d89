//! What the HIP runtime's status codes mean to a user.

use anywarp_hal::{Cause, Error};
use anywarp_rocm_sys::hip::*;
use std::ffi::{CStr, c_char};

/// The error for a failed call of the function `call`.
#[cold]
pub(super) fn explain(status: hipError_t, call: &str) -> Error {
    let (cause, remedy) = classify(status);
    let mut message = match (since(call).filter(|_| !is_available(call)), load()) {
        (Some((major, minor)), Ok((_, has))) => format!(
            "{call} needs a runtime from ROCm {major}.{minor} that exports it, and this one is from {}.{}",
            has.0, has.1
        ),
        _ => {
            let [name, meaning] = [hipGetErrorName, hipGetErrorString].map(|get| text(status, get));
            format!("{meaning} ({name} from {call})")
        }
    };
    if !remedy.is_empty() {
        message = format!("{message}\n  {remedy}");
    }
    Error::new(cause, message).with_code(status.0 as i32)
}

#[allow(non_upper_case_globals)]
fn classify(status: hipError_t) -> (Cause, &'static str) {
    match status {
        hipErrorOutOfMemory => (Cause::OutOfMemory, ""),
        hipErrorNotFound => (Cause::NotFound, ""),
        hipErrorNotSupported => (Cause::Unsupported, ""),
        hipErrorInsufficientDriver => (Cause::Unsupported, "update ROCm"),
        hipErrorInvalidContext => {
            (Cause::Invalid, "a HIP context comes from hipDevicePrimaryCtxRetain")
        }
        hipErrorNoBinaryForGpu => (
            Cause::Invalid,
            "compile it for this GPU's architecture, which `anywarp devices` shows",
        ),
        hipErrorInvalidImage | hipErrorInvalidKernelFile | hipErrorSharedObjectInitFailed => {
            (Cause::Invalid, "the code is damaged, or was made for another GPU or a newer ROCm")
        }
        hipErrorLaunchOutOfResources => (Cause::Invalid, "use fewer threads per block"),
        hipErrorCooperativeLaunchTooLarge => (Cause::Invalid, "use fewer blocks"),
        hipErrorStreamCaptureUnsupported
        | hipErrorStreamCaptureInvalidated
        | hipErrorStreamCaptureUnjoined => (
            Cause::Invalid,
            "native work that is recorded can't wait for the device, and must end on its stream",
        ),
        hipErrorIllegalAddress | hipErrorLaunchFailure | hipErrorAssert => (
            Cause::Fault,
            "a kernel failed, and only a new process can use the GPU again; \
             `anywarp run --check` finds the line",
        ),
        hipErrorLaunchTimeOut | hipErrorECCNotCorrectable | hipErrorDeinitialized => {
            (Cause::Fault, "only a new process can use the GPU again")
        }
        _ => (Cause::Driver, ""),
    }
}

fn text(status: hipError_t, get: unsafe extern "C" fn(hipError_t) -> *const c_char) -> String {
    // SAFETY: both functions return a static C string, for any status.
    unsafe { CStr::from_ptr(get(status)) }.to_string_lossy().into_owned()
}
