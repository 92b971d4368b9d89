//! Compiles for AMD with hiprtc: source as it is, and PTX as the C++ that `anywarp-ptx` makes of it.

mod hiprtc;
mod routes;
mod translated;

pub(crate) use hiprtc::{Hiprtc, describe};
pub(crate) use routes::choose;
pub(crate) use translated::Translated;
