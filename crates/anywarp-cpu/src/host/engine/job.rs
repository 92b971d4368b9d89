//! One launch: dealing its blocks out to threads.
//!
//! Blocks start in order, as on a GPU, so a block may wait for an earlier one. When one waits for
//! a block that hasn't started, at a grid barrier or by spinning, a thread is added to run it.

use super::grid_barrier::GridBarrier;
use crate::host::module::Function;
use crate::host::report::Report;
use crate::host::state::ContextState;
use anywarp_pool::sync::lock;
use std::io;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Work shorter than this is done before a helper could wake.
pub(crate) const WORTH_SHARING: Duration = Duration::from_micros(30);

/// The most workers that are added for blocks that spin. An H100 holds about as many blocks.
const MAX_EXTRA_WORKERS: usize = 1024;

/// One of an argument's bytes, which may be padding.
pub(crate) type Byte = std::mem::MaybeUninit<u8>;

/// A launch's blocks and threads.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) grid: [u32; 3],
    pub(crate) block: [u32; 3],
    /// Each block's dynamic shared memory, in bytes.
    pub(crate) shared: u32,
    pub(crate) cooperative: bool,
}

impl Shape {
    pub(crate) fn blocks(self) -> u64 {
        self.grid.iter().map(|&n| u64::from(n)).product()
    }
}

/// Why a block ended early: its own fault, or `None` if the context had failed elsewhere.
pub(crate) type Stop = Option<Box<Report>>;

pub(super) fn no_resources(error: io::Error) -> Stop {
    let report = Report::new("lack of system resources")
        .note(format!("can't get a block its thread and stacks: {error}"))
        .note("use fewer threads, or raise the limits on threads and address space");
    Some(report.into())
}

/// A way to run one kernel's blocks.
pub(crate) trait Engine: Sync {
    /// Whether a block may wait for another, which a different worker must then be free to take.
    fn may_wait(&self) -> bool;
    /// Whether the kernel writes to standard output.
    fn prints(&self) -> bool;
    /// Runs blocks of `job` on this thread while there are any and `go_on` holds.
    fn work(&self, job: &Job<'_>, go_on: &dyn Fn() -> bool) -> Result<(), Stop>;
}

/// A running launch.
pub(crate) struct Job<'a> {
    pub(crate) context: &'a ContextState,
    pub(crate) function: &'a Function,
    pub(crate) grid: [u32; 3],
    pub(crate) block: [u32; 3],
    pub(crate) shared: u32,
    pub(crate) params: &'a [Byte],
    /// Present if the launch is cooperative.
    barrier: Option<GridBarrier>,
    engine: &'a dyn Engine,
    pub(crate) blocks: u64,
    next: AtomicU64,
    extra_workers: Mutex<Vec<JoinHandle<()>>>,
}

impl Job<'_> {
    /// Runs a launch to its end. A fault is left in `context`.
    ///
    /// # Safety
    /// The function is sound to run on `params`, in this shape.
    pub(crate) unsafe fn run(
        context: &ContextState,
        function: &Function,
        shape: Shape,
        params: &[Byte],
        engine: &dyn Engine,
    ) {
        let (Shape { grid, block, shared, cooperative }, blocks) = (shape, shape.blocks());
        let barrier = cooperative.then(|| GridBarrier::new(blocks));
        let (next, extra_workers) = Default::default();
        Job {
            context,
            function,
            grid,
            block,
            shared,
            params,
            barrier,
            engine,
            blocks,
            next,
            extra_workers,
        }
        .share_out();
        if engine.prints() {
            super::services::flush_output();
        }
    }

    /// Has this thread run blocks, with the pool's help unless the last launch was too short for
    /// that.
    fn share_out(&self) {
        let pool = &self.context.pool;
        let threads = self.blocks as f64 * self.threads_per_block() as f64;
        let start = Instant::now();
        let mut workers = 1;
        if self
            .function
            .seconds_per_thread()
            .is_some_and(|each| each * threads < WORTH_SHARING.as_secs_f64())
        {
            self.work(&|| start.elapsed() < 2 * WORTH_SHARING);
        }
        let left = self.unclaimed();
        if left > 0 {
            workers = left.min(pool.threads() as u64) as usize;
            pool.share(workers - 1, &|| self.work(&|| true));
        }
        // An extra worker may add another, but only while it runs.
        while let Some(worker) = { lock(&self.extra_workers).pop() } {
            _ = worker.join();
        }
        self.function
            .set_seconds_per_thread(start.elapsed().as_secs_f64() * workers as f64 / threads);
    }

    /// Runs blocks on this thread. A panic faults the launch, so that the blocks that wait for
    /// these give up, and every thread that borrows the job is still joined.
    fn work(&self, go_on: &dyn Fn() -> bool) {
        let work = || if self.unclaimed() == 0 { Ok(()) } else { self.engine.work(self, go_on) };
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Err(Some(report))) => self.context.fail(|| report.into_error(self.function)),
            Ok(_) => {}
            Err(panic) => self.context.fail_with_panic(panic),
        }
    }

    pub(crate) fn threads_per_block(&self) -> usize {
        self.block.iter().product::<u32>() as usize
    }

    pub(crate) fn unclaimed(&self) -> u64 {
        self.blocks.saturating_sub(self.next.load(Relaxed))
    }

    /// Claims blocks while there are any and `go_on` holds. `run` gets them one at a time, or if it takes
    /// `batches` several of a row: the first one's linear number and coordinates, and their count.
    pub(super) fn each_row(
        &self,
        go_on: &dyn Fn() -> bool,
        batches: bool,
        mut run: impl FnMut(u64, [u32; 3], u32) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        while let Some(mut blocks) = self.claim() {
            while !blocks.is_empty() {
                let first = coordinates(blocks.start, self.grid);
                let rest_of_row = u64::from(self.grid[0] - first[0]);
                let count = if batches { rest_of_row.min(blocks.end - blocks.start) } else { 1 };
                run(blocks.start, first, count as u32)?;
                self.barrier.iter().for_each(|barrier| (0..count).for_each(|_| barrier.leave()));
                blocks.start += count;
            }
            if !go_on() {
                break;
            }
        }
        Ok(())
    }

    /// Waits with one block for all the others. `report` says where that block is.
    pub(super) fn wait_for_grid(&self, report: impl FnOnce(&str) -> Report) -> Result<(), Stop> {
        let Some(barrier) = &self.barrier else {
            let report = report("grid-wide barrier without a cooperative launch");
            return Err(Some(report.note("launch the kernel cooperatively").into()));
        };
        self.add_worker().map_err(no_resources)?;
        barrier.wait(|| self.context.has_failed());
        Ok(())
    }

    /// Takes the next blocks, by their linear numbers.
    fn claim(&self) -> Option<Range<u64>> {
        // Shares shrink towards the end, so that the threads finish together.
        let share = self.unclaimed() / (4 * self.context.pool.threads() as u64);
        let most =
            if self.engine.may_wait() { 1 } else { ((1 << 18) / self.threads_per_block()) as u64 };
        let count = share.clamp(1, most);
        let first = self.next.fetch_add(count, Relaxed);
        (first < self.blocks && !self.context.has_failed())
            .then(|| first..self.blocks.min(first + count))
    }

    /// Starts another thread on the blocks that nobody has claimed, if there are any.
    pub(crate) fn add_worker(&self) -> io::Result<()> {
        let mut extra_workers = lock(&self.extra_workers);
        if self.unclaimed() > 0
            && (self.barrier.is_some() || extra_workers.len() < MAX_EXTRA_WORKERS)
        {
            let builder = thread::Builder::new().name("anywarp-block".into());
            // SAFETY: `run` joins the thread before the job ends, and no work unwinds past it.
            extra_workers.push(unsafe { builder.spawn_unchecked(|| self.work(&|| true)) }?);
        }
        Ok(())
    }
}

/// The coordinates of the item with this linear number.
pub(crate) fn coordinates(index: u64, [x, y, _]: [u32; 3]) -> [u32; 3] {
    let (x, y) = (u64::from(x), u64::from(y));
    [index % x, index / x % y, index / x / y].map(|n| n as u32)
}
