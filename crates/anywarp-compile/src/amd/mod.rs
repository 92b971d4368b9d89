//! Compiles for AMD with hiprtc.

mod hiprtc;

pub(crate) use hiprtc::{Hiprtc, describe};
