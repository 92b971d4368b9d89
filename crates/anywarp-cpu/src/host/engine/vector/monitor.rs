//! How the checker follows a launch, with the engine knowing nothing of it.

use crate::host::engine::job::Job;
use crate::host::report::Report;
use anywarp_ptx::cpu::abi::{Mail, Warp, stop};
use anywarp_ptx::ir::Service;
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Where a worker keeps what its blocks reach through windows.
pub(crate) struct Memory {
    pub(crate) shared: usize,
    pub(crate) params: Range<usize>,
}

/// Gives each worker of a launch its monitor.
pub(crate) trait Monitors: Sync {
    fn for_worker<'a>(&'a self, job: &'a Job<'a>, memory: Memory) -> Box<dyn Monitor + 'a>;
}

/// Why a warp can't just go on.
pub(crate) enum Verdict {
    /// The other warps are to run first, and then it tells of the same event again.
    Later,
    Fault(Box<Report>),
}

impl From<Box<Report>> for Verdict {
    fn from(report: Box<Report>) -> Self {
        Self::Fault(report)
    }
}

/// Is told what one worker's warps do. A report faults the launch.
pub(crate) trait Monitor {
    /// The value of [`Launch::free_reads`](anywarp_ptx::cpu::abi::Launch::free_reads).
    fn free_reads(&self) -> usize;
    /// The block with this linear number is about to start.
    fn start_block(&mut self, block: u64);
    /// Hears of one of [`anywarp_ptx::cpu::abi::event`].
    fn hear(&mut self, warp: &Warp, mail: &Mail, event: u32) -> Result<(), Verdict>;
    /// A barrier has opened. If it was for the whole block, `warps` has each one's number and lanes.
    fn pass_barrier(&mut self, warps: &[(u32, u64)]) -> Result<(), Box<Report>>;
    fn pass_grid_barrier(&mut self);
    /// A kernel has freed this memory, whose addresses may be used again for another size.
    fn forget(&mut self, address: usize);
    /// Whether a lane may read at this address.
    fn can_read(&mut self, warp: &Warp, lane: usize, address: usize) -> bool;
    /// Describes a check of clang's sanitizer that a lane has failed.
    ///
    /// # Safety
    /// The operands are what the sanitizer's code has passed.
    unsafe fn explain(
        &self,
        warp: &Warp,
        lane: usize,
        fault: Service,
        operands: [usize; 2],
    ) -> Report;
}

/// A monitor, as kernel code reaches it.
pub(super) struct Listener<'a> {
    pub(super) job: &'a Job<'a>,
    pub(super) monitor: RefCell<Box<dyn Monitor + 'a>>,
    /// The first fault. Once there is one, every warp is stopped at its next event.
    pub(super) finding: Cell<Option<Box<Report>>>,
    pub(super) has_stopped: Cell<bool>,
}

/// What kernel code calls, on its own stack. That has room to spare, and this always returns.
///
/// # Safety
/// `warp` is the running fiber's, and its launch leads to a live [`Listener`].
pub(super) unsafe extern "C" fn tell(warp: *mut Warp, event: u32) -> u32 {
    // SAFETY: the caller vouches for the pointers, and its code doesn't run during this call.
    let (warp, mail, listener) =
        unsafe { (&*warp, &*(*warp).mail, &*((*(*warp).launch).listener as *const Listener<'_>)) };
    if !listener.has_stopped.get() {
        match catch_unwind(AssertUnwindSafe(|| {
            listener.monitor.borrow_mut().hear(warp, mail, event)
        })) {
            Ok(Ok(())) => return 0,
            Ok(Err(Verdict::Later)) => return stop::PAUSE,
            Ok(Err(Verdict::Fault(report))) => listener.finding.set(Some(report)),
            Err(panic) => listener.job.context.fail_with_panic(panic),
        }
    }
    listener.has_stopped.set(true);
    stop::FINDING
}
