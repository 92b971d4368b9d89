//! Running blocks on one system thread: the Rust half of `anywarp/cpu/engine.h`.
//!
//! Kernel code always runs on stacks of the engine's, and comes back to the scheduler by a jump. A
//! request, a trap or a signal comes back the same way. No Rust code runs on those stacks, so none
//! is ever abandoned.

mod arena;
mod block;
mod grid_barrier;
mod job;
mod monitor;
mod polling;
mod services;
mod signal;
mod warp;
mod worker;

pub(crate) use arena::Arena;
pub(crate) use job::{Byte, Job, Shape, WORTH_SHARING, coordinates};
pub(crate) use monitor::{Monitor, Monitors};
pub(crate) use signal::report_crashes;
pub(crate) use warp::lanes;
