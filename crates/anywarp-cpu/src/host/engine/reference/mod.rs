//! The reference engine, which runs each thread by itself: the Rust half of `anywarp/cpu/engine.h`.

mod arena;
mod block;
mod positions;
mod warp;
mod worker;

use super::job::{Engine, Job, Stop};
use crate::host::module::ObjectKernel;
pub(super) use arena::stack_owner;

pub(crate) struct Reference<'a> {
    pub(crate) kernel: &'a ObjectKernel,
}

impl Engine for Reference<'_> {
    fn may_wait(&self) -> bool {
        self.kernel.entry.fibers != 0
    }

    fn prints(&self) -> bool {
        self.kernel.module.prints
    }

    fn work(&self, job: &Job<'_>, go_on: &dyn Fn() -> bool) -> Result<(), Stop> {
        worker::work(self, job, go_on)
    }
}
