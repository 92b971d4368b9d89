//! The HIP runtime (`hip_runtime_api.h`).
//!
//! With no library a call returns [`hipErrorSharedObjectInitFailed`], and with one that lacks the
//! function, [`hipErrorInsufficientDriver`]. Where there is no status, a string says the same in
//! words, an integer is -1, and a channel format has no bits.

mod functions;
mod properties;
#[allow(
    missing_docs,
    missing_debug_implementations,
    clippy::all,
    clippy::undocumented_unsafe_blocks
)]
mod types;

pub use functions::*;
pub use properties::{hipChooseDevice, hipGetDeviceProperties};
use std::ffi::{c_int, c_void};
use std::ptr::without_provenance_mut;
pub use types::*;

/// The stream that waits for every blocking stream of its device.
pub const hipStreamLegacy: hipStream_t = without_provenance_mut(1);
/// The calling thread's own stream.
pub const hipStreamPerThread: hipStream_t = without_provenance_mut(2);
/// In a launch's `extra`: the next entry points to the packed arguments.
pub const HIP_LAUNCH_PARAM_BUFFER_POINTER: *mut c_void = without_provenance_mut(1);
/// In a launch's `extra`: the next entry points to the packed arguments' size.
pub const HIP_LAUNCH_PARAM_BUFFER_SIZE: *mut c_void = without_provenance_mut(2);
/// Ends a launch's `extra`. CUDA's is 0.
pub const HIP_LAUNCH_PARAM_END: *mut c_void = without_provenance_mut(3);
/// The device number that stands for the host.
pub const hipCpuDeviceId: c_int = -1;
/// The device number that stands for none.
pub const hipInvalidDeviceId: c_int = -2;

#[doc(hidden)]
impl anywarp_loader::Status for hipError_t {
    const NO_LIBRARY: Self = hipErrorSharedObjectInitFailed;
    const NO_FUNCTION: Self = hipErrorInsufficientDriver;
}

#[doc(hidden)]
impl anywarp_loader::Status for hipChannelFormatDesc {
    const NO_LIBRARY: Self = Self { x: 0, y: 0, z: 0, w: 0, f: hipChannelFormatKindNone };
    const NO_FUNCTION: Self = Self::NO_LIBRARY;
}
