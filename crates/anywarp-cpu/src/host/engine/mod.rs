//! Running blocks on one system thread: the Rust half of `anywarp/cpu/engine.h`.
//!
//! Kernel code always runs on stacks of the engine's, and comes back to the scheduler by a jump.
//! A trap or a signal comes back the same way, so no Rust frame is ever skipped.

pub(crate) mod abi;
mod arena;
mod block;
mod signal;
mod warp;
mod worker;

pub(crate) use arena::Arena;
pub(crate) use signal::report_crashes;
pub(crate) use warp::lanes;
pub(crate) use worker::work;

/// The most threads in a block.
pub(crate) const MAX_THREADS: usize = 1024;

/// The most shared memory of a block.
pub(crate) const MAX_SHARED: usize = 227 * 1024;

/// Writes out what kernels have printed, as a GPU does when a launch is waited for.
pub(crate) fn flush_output() {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    // SAFETY: the C library's standard output is open for the life of the process.
    unsafe { libc::fflush(stdout) };
}
