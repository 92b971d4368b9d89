//! Running a launch's blocks, with either of two engines.
//!
//! Kernel code always runs on stacks of an engine's, and comes back to its scheduler by a jump. Rust code
//! that it calls there returns before any jump, so none is ever abandoned.

mod grid_barrier;
mod job;
mod polling;
mod processor;
mod reference;
pub(crate) mod regrouping;
mod services;
mod signal;
mod vector;

pub(crate) use job::{Byte, Engine, Job, Shape, WORTH_SHARING, coordinates};
pub(crate) use reference::Reference;
pub(crate) use signal::report_crashes;
pub(crate) use vector::{Memory, Monitor, Monitors, Vector, Verdict};

/// The set bits of `mask`, lowest first.
pub(crate) fn lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// Those of a mask's lanes that `keep` accepts.
fn select(mask: u64, keep: impl Fn(usize) -> bool) -> u64 {
    lanes(mask).filter(|&lane| keep(lane)).fold(0, |kept, lane| kept | 1 << lane)
}
