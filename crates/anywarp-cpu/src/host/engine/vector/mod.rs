//! The vector engine, which runs a warp at a time: the runtime's half of [`anywarp_ptx::cpu::abi`].
//!
//! A worker has a fiber for each warp that must be under way at once. They run in *passes*, each until
//! it stops, and switch straight from one to the next. Between passes the scheduler answers them.

mod barriers;
mod fibers;
mod monitor;
mod parked;
mod print;
mod requests;
mod scheduler;

use super::job::{Engine, Job, Stop};
use crate::host::module::PtxKernel;
use anywarp_ptx::cpu::abi::Entry;
pub(crate) use monitor::{Memory, Monitor, Monitors, Verdict};

pub(crate) struct Vector<'a> {
    pub(crate) kernel: &'a PtxKernel,
    pub(crate) entry: &'a Entry,
    pub(crate) monitors: Option<&'a dyn Monitors>,
}

impl Engine for Vector<'_> {
    fn may_wait(&self) -> bool {
        self.kernel.may_wait
    }

    fn prints(&self) -> bool {
        self.kernel.prints
    }

    fn work(&self, job: &Job<'_>, go_on: &dyn Fn() -> bool) -> Result<(), Stop> {
        scheduler::work(self, job, go_on)
    }
}
