//! The reference engine, which runs each thread by itself: the Rust half of `anywarp/cpu/engine.h`.

mod arena;
mod block;
mod monitor;
mod warp;
mod worker;

use super::job::{Engine, Job, Stop};
use crate::host::module::ObjectKernel;
pub(crate) use arena::Arena;
pub(super) use arena::stack_owner;
pub(crate) use monitor::{Monitor, Monitors};

pub(crate) struct Reference<'a> {
    pub(crate) kernel: &'a ObjectKernel,
    pub(crate) monitors: Option<&'a dyn Monitors>,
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
