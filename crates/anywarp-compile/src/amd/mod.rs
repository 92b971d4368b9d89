//! Compiles for AMD with hiprtc.

mod hiprtc;
mod text;

pub(crate) use hiprtc::{Hiprtc, describe};
