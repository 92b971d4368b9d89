//! The harness of the tests that need a device, a compiler or a process of their own.
//!
//! A test returns an [`Outcome`]. One that can't run here is listed as ignored, with the reason.

pub mod as_amd;
mod child;
pub mod for_amd;
mod harness;
pub mod manual;
pub mod native;
mod needs;
mod probe;
pub mod ranks;
mod rocm;
pub mod scripted;

pub use child::{isolated, isolated_with, run_within};
pub use harness::{Outcome, Stop, Suite, skip};
pub use needs::{
    CCCLS, CPU_COMPILERS, corpus, example, gpu, need_clang, need_hiprtc, need_long, need_nvrtc,
    need_program, need_reported_faults, need_vector_engine, nvidia_gpu, overlapping_gpu, project,
    tool,
};
pub use probe::{Drops, Token, eventually, gate, linger};
pub use rocm::{
    RUNNABLE_ROCM, debian_rocm, instructions, rocm_beside_cccl, use_mock_rocm, with_rocm,
};

/// Asserts that a result is an error of this kind, whose message holds each of the texts.
#[track_caller]
pub fn assert_fails<T>(result: anywarp::Result<T>, kind: anywarp::ErrorKind, texts: &[&str]) {
    let Err(error) = result else {
        panic!("expected a {kind:?} error with {texts:?}, but it succeeded")
    };
    let message = error.to_string();
    assert_eq!(error.kind(), kind, "{message}");
    for text in texts {
        assert!(message.contains(text), "{text:?} is not in: {message}");
    }
}
