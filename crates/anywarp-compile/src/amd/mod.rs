//! Compiles for AMD with hiprtc, and reads the code objects that come of it.

mod hiprtc;
mod metadata;
mod object;
mod text;

pub(crate) use hiprtc::{Hiprtc, describe};
pub use metadata::{KernelMetadata, Metadata};
pub(crate) use object::{inspect, is_code};
