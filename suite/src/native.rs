//! Work that a test enqueues through a GPU's own driver, whichever vendor's it is.

use anywarp::Device;
use anywarp_cuda_sys::driver::{cuMemsetD32Async, cuStreamSynchronize};
use anywarp_rocm_sys::hip::{hipMemsetD32Async, hipStreamSynchronize};
use std::ffi::c_void;

/// Whether it is driven through HIP, which may be the library that forwards to CUDA.
pub fn is_hip(device: &Device) -> bool {
    device.id().starts_with("hip")
}

/// Whether its kernels are compiled by NVRTC.
pub fn runs_nvidia_code(device: &Device) -> bool {
    device.arch().starts_with("sm_")
}

/// Enqueues a fill of 32-bit words, and returns the driver's status.
///
/// # Safety
/// The stream and the words are the device's.
pub unsafe fn fill(device: &Device, stream: *mut c_void, at: u64, value: u32, len: usize) -> u32 {
    // SAFETY: the caller passes a stream and words of this device, whose own driver is called.
    unsafe {
        match is_hip(device) {
            true => hipMemsetD32Async(at as *mut c_void, value as i32, len, stream.cast()).0,
            false => cuMemsetD32Async(at, value, len, stream.cast()).0,
        }
    }
}

/// Waits for a stream, and returns the driver's status.
///
/// # Safety
/// The stream is the device's.
pub unsafe fn synchronize(device: &Device, stream: *mut c_void) -> u32 {
    // SAFETY: the caller passes a stream of this device, whose own driver is called.
    unsafe {
        match is_hip(device) {
            true => hipStreamSynchronize(stream.cast()).0,
            false => cuStreamSynchronize(stream.cast()).0,
        }
    }
}
