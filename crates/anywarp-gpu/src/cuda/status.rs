//! What the CUDA driver's status codes mean to a user.

use anywarp_cuda_sys::driver::*;
use anywarp_hal::{Cause, Error};
use std::ffi::{CStr, c_char};

/// The error for a failed call of the driver function `call`.
#[cold]
pub(super) fn explain(status: CUresult, call: &str) -> Error {
    let (cause, remedy) = classify(status);
    let mut message = match (status, since(call), load()) {
        (CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER, Some((major, minor)), Ok((_, has))) => format!(
            "{call} needs a driver for CUDA {major}.{minor} that exports it, and this one is for {}.{}",
            has.0, has.1
        ),
        _ => {
            let name =
                text(status, cuGetErrorName).unwrap_or_else(|| format!("status {}", status.0));
            match text(status, cuGetErrorString) {
                Some(meaning) => format!("{meaning} ({name} from {call})"),
                None => format!("{name} from {call}"),
            }
        }
    };
    if !remedy.is_empty() {
        message = format!("{message}\n  {remedy}");
    }
    Error::new(cause, message).with_code(status.0 as i32)
}

fn classify(status: CUresult) -> (Cause, &'static str) {
    match status {
        CUDA_ERROR_OUT_OF_MEMORY => (Cause::OutOfMemory, ""),
        CUDA_ERROR_NOT_FOUND => (Cause::NotFound, ""),
        CUDA_ERROR_NOT_SUPPORTED => (Cause::Unsupported, ""),
        CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER => (Cause::Unsupported, "update the NVIDIA driver"),
        CUDA_ERROR_STUB_LIBRARY => (
            Cause::Unavailable,
            "the toolkit's stub was loaded in place of the driver; take its folder off LD_LIBRARY_PATH",
        ),
        CUDA_ERROR_SYSTEM_DRIVER_MISMATCH => {
            (Cause::Unavailable, "the driver was updated under the running kernel; reboot")
        }
        CUDA_ERROR_DEVICE_UNAVAILABLE => {
            (Cause::Unavailable, "another process may hold the GPU exclusively; see nvidia-smi")
        }
        CUDA_ERROR_NO_BINARY_FOR_GPU => (
            Cause::Invalid,
            "compile it for this GPU's architecture, which `anywarp devices` shows",
        ),
        CUDA_ERROR_UNSUPPORTED_PTX_VERSION => {
            (Cause::Invalid, "the PTX is newer than the driver; load a cubin, or update the driver")
        }
        CUDA_ERROR_INVALID_IMAGE | CUDA_ERROR_INVALID_PTX | CUDA_ERROR_INVALID_SOURCE => {
            (Cause::Invalid, "the code is damaged, or was made for another GPU or a newer driver")
        }
        CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES => (Cause::Invalid, "use fewer threads per block"),
        CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE => (Cause::Invalid, "use fewer blocks"),
        CUDA_ERROR_INVALID_CLUSTER_SIZE => (Cause::Invalid, "use at most 8 blocks per cluster"),
        CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED
        | CUDA_ERROR_STREAM_CAPTURE_INVALIDATED
        | CUDA_ERROR_STREAM_CAPTURE_UNJOINED => (
            Cause::Invalid,
            "native work that is recorded can't wait for the device, and must end on its stream",
        ),
        CUDA_ERROR_ILLEGAL_ADDRESS
        | CUDA_ERROR_MISALIGNED_ADDRESS
        | CUDA_ERROR_INVALID_ADDRESS_SPACE
        | CUDA_ERROR_HARDWARE_STACK_ERROR
        | CUDA_ERROR_ILLEGAL_INSTRUCTION
        | CUDA_ERROR_INVALID_PC
        | CUDA_ERROR_LAUNCH_FAILED
        | CUDA_ERROR_ASSERT => (
            Cause::Fault,
            "a kernel failed, and only a new process can use the GPU again; \
             `anywarp run --check` finds the line",
        ),
        CUDA_ERROR_LAUNCH_TIMEOUT
        | CUDA_ERROR_ECC_UNCORRECTABLE
        | CUDA_ERROR_NVLINK_UNCORRECTABLE
        | CUDA_ERROR_CONTAINED
        | CUDA_ERROR_TENSOR_MEMORY_LEAK
        | CUDA_ERROR_EXTERNAL_DEVICE => (Cause::Fault, "only a new process can use the GPU again"),
        CUDA_ERROR_DEINITIALIZED | CUDA_ERROR_CONTEXT_IS_DESTROYED => {
            (Cause::Fault, "the native context was destroyed while anywarp was using it")
        }
        _ => (Cause::Driver, ""),
    }
}

fn text(
    status: CUresult,
    get: unsafe extern "C" fn(CUresult, *mut *const c_char) -> CUresult,
) -> Option<String> {
    let mut text = std::ptr::null();
    // SAFETY: both functions store a static C string or null.
    unsafe {
        get(status, &mut text);
        (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().into_owned())
    }
}
