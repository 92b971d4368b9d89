//! hiprtc, the run-time compiler (`hiprtc.h`).
//!
//! With no library, or one that lacks the function, a call returns [`HIPRTC_ERROR_INTERNAL_ERROR`],
//! or a sentence where it returns a string.

#[cfg(feature = "dynamic-loading")]
mod architectures;
mod functions;
#[allow(missing_docs, missing_debug_implementations, clippy::all)]
mod types;

use crate::hip::{hipJitInputType, hipJitOption};
#[cfg(feature = "dynamic-loading")]
pub use architectures::architectures;
pub use functions::*;
pub use types::*;

#[doc(hidden)]
impl anywarp_loader::Status for hiprtcResult {
    const NO_LIBRARY: Self = HIPRTC_ERROR_INTERNAL_ERROR;
    const NO_FUNCTION: Self = HIPRTC_ERROR_INTERNAL_ERROR;
}
