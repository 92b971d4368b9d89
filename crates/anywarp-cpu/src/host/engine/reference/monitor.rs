//! How the checker follows a launch, with the engine knowing nothing of it.

use super::arena::Arena;
use crate::host::abi::engine::Frame;
use crate::host::engine::job::Job;
use crate::host::report::Report;

/// Gives each worker of a launch its monitor.
pub(crate) trait Monitors: Sync {
    fn for_worker<'a>(&'a self, job: &'a Job<'a>, arena: &'a Arena) -> Box<dyn Monitor + 'a>;
}

/// Is told what one worker's threads do, while they are stopped. A report faults the launch.
pub(crate) trait Monitor {
    /// The block with this linear number is about to start.
    fn start_block(&mut self, block: u64);
    /// Every runnable thread has had its turn.
    fn end_pass(&mut self) -> Result<(), Box<Report>>;
    /// These threads have passed a barrier.
    fn pass_barrier(&mut self, threads: &[Frame]) -> Result<(), Box<Report>>;
    /// These lanes of a warp have synchronised. With `is_whole`, they are all that it has left.
    fn pass_warp_barrier(&mut self, warp: usize, lanes: u64, is_whole: bool);
    fn pass_grid_barrier(&mut self);
    /// A kernel has freed this memory, whose addresses may be used again for another size.
    fn forget(&mut self, address: usize);
    /// Answers instrumented code.
    ///
    /// # Safety
    /// `question` is the address of one that kernel code has just asked.
    unsafe fn answer(&mut self, question: usize) -> Result<(), Box<Report>>;
    /// The block that is running.
    fn block(&self) -> [u32; 3];
    /// The thread that ran last.
    fn thread(&self) -> [u32; 3];
}
