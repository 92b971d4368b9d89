//! Running blocks on one system thread: the Rust half of `anywarp/cpu/engine.h`.
//!
//! Kernel code always runs on stacks of the engine's, and comes back to the scheduler by a jump.
//! A request, a trap or a signal comes back the same way. No Rust code runs on those stacks, so none
//! is ever abandoned.

pub(crate) mod abi;
mod arena;
mod block;
mod polling;
mod services;
mod signal;
mod warp;
mod worker;

pub(crate) use arena::Arena;
pub(crate) use services::flush_output;
pub(crate) use signal::report_crashes;
pub(crate) use warp::lanes;
pub(crate) use worker::work;

/// The most threads in a block.
pub(crate) const MAX_THREADS: usize = 1024;

/// The most shared memory of a block.
pub(crate) const MAX_SHARED: usize = 227 * 1024;
