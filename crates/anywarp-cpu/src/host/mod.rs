//! The back end proper, from the seam down: context, stream, launch, pool, engine.

mod check;
mod context;
mod copy;
mod device;
mod engine;
mod event;
mod graph;
mod grid_barrier;
mod launch;
mod mapping;
mod memory;
mod module;
mod report;
mod shared;
mod stream;

use crate::{pool, sync};
pub(crate) use device::device;
pub(crate) use engine::report_crashes;
