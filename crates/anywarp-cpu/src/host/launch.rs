//! One launch: dealing its blocks out to threads.
//!
//! Blocks start in order, as on a GPU, so a block may wait for an earlier one. When one waits for
//! a block that hasn't started, at a grid barrier or by spinning, a thread is added to run it.

use super::check::{LaunchCheck, Shadows};
use super::engine;
use super::grid_barrier::GridBarrier;
use super::module::Function;
use super::report::Report;
use super::shared::Shared;
use super::sync::lock;
use anywarp_hal::{Cause, Error, Launch, Region, Result};
use std::io;
use std::mem::take;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Work shorter than this is done before a helper could wake.
pub(crate) const WORTH_SHARING: Duration = Duration::from_micros(30);

/// The most blocks that are made resident because others spin. An H100 holds about as many.
const MAX_RECRUITS: usize = 1024;

/// A launch as it waits in a queue.
pub(crate) struct Request {
    pub(crate) function: *const Function,
    pub(crate) grid: [u32; 3],
    pub(crate) block: [u32; 3],
    pub(crate) shared: u32,
    pub(crate) cooperative: bool,
}

impl Request {
    /// The request, and the bytes of each argument.
    ///
    /// # Safety
    /// The launch's function is loaded, and its arguments outlive the result.
    pub(crate) unsafe fn of<'a>(
        launch: &Launch<'a>,
    ) -> Result<(Self, impl Iterator<Item = &'a [Byte]> + Clone + use<'a>)> {
        let function = launch.function.0 as *const Function;
        // SAFETY: the caller's duty.
        let Function { param_sizes, kernel, .. } = unsafe { &*function };
        if param_sizes.len() != launch.params.len() {
            let (name, takes, given) = (&kernel.name, param_sizes.len(), launch.params.len());
            let message = format!("`{name}` takes {takes} arguments, and was given {given}");
            return Err(Error::new(Cause::Invalid, message));
        }
        let params = launch.params.iter().zip(param_sizes).map(|(&value, &size)| {
            // SAFETY: each pointer leads to a value of its parameter's size.
            unsafe { std::slice::from_raw_parts(value.cast::<Byte>(), size as _) }
        });
        let Launch { grid, block, shared, cooperative, .. } = *launch;
        Ok((Self { function, grid, block, shared, cooperative }, params))
    }
}

/// One of an argument's bytes, which may be padding.
pub(crate) type Byte = std::mem::MaybeUninit<u8>;

/// What a stream's thread keeps from one launch to the next.
#[derive(Default)]
pub(crate) struct Launcher {
    pub(crate) params: Vec<Byte>,
    pub(crate) regions: Vec<Region>,
    shadows: Shadows,
}

/// A running launch.
pub(crate) struct Job<'a> {
    pub(crate) context: &'a Shared,
    pub(crate) function: &'a Function,
    pub(crate) grid: [u32; 3],
    pub(crate) block: [u32; 3],
    pub(crate) shared: u32,
    pub(crate) params: &'a [Byte],
    /// Present if the launch is cooperative.
    pub(crate) barrier: Option<GridBarrier>,
    pub(crate) check: Option<LaunchCheck<'a>>,
    pub(crate) blocks: u64,
    next: AtomicU64,
    recruits: Mutex<Vec<JoinHandle<()>>>,
}

impl Launcher {
    /// Runs a launch to its end. A fault is left in `context`.
    ///
    /// # Safety
    /// The function is loaded, and is sound to run on `self.params`.
    pub(crate) unsafe fn run(&mut self, context: &Shared, request: &Request) {
        // SAFETY: the caller's duty.
        let function = unsafe { &*request.function };
        let blocks = request.grid.iter().map(|&n| u64::from(n)).product();
        let job = Job {
            context,
            function,
            grid: request.grid,
            block: request.block,
            shared: request.shared,
            params: &self.params,
            check: context
                .info
                .checks_accesses
                .then(|| LaunchCheck::new(&self.regions, blocks, take(&mut self.shadows))),
            barrier: request.cooperative.then(|| GridBarrier::new(blocks)),
            blocks,
            next: AtomicU64::new(0),
            recruits: Mutex::default(),
        };
        job.run();
        if let Some(check) = job.check {
            self.shadows = check.into_shadows();
        }
        if function.module.prints {
            engine::flush_output();
        }
    }
}

impl Job<'_> {
    fn run(&self) {
        let pool = &self.context.pool;
        let threads = self.blocks as f64 * self.threads_per_block() as f64;
        let start = Instant::now();
        let mut workers = 1;
        if self.function.pace().is_some_and(|pace| pace * threads < WORTH_SHARING.as_secs_f64()) {
            self.work(&|| start.elapsed() < 2 * WORTH_SHARING);
        }
        let left = self.unclaimed();
        if left > 0 {
            workers = left.min(pool.threads() as u64) as usize;
            pool.share(workers - 1, &|| self.work(&|| true));
        }
        // A recruit may add another, but only while it runs.
        while let Some(recruit) = { lock(&self.recruits).pop() } {
            _ = recruit.join();
        }
        self.function.set_pace(start.elapsed().as_secs_f64() * workers as f64 / threads);
    }

    /// Runs blocks on this thread. A panic faults the launch, so that the blocks that wait for these
    /// give up, and every thread that borrows the job is still joined.
    fn work(&self, go_on: &dyn Fn() -> bool) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| engine::work(self, go_on))) {
            self.context.fail_with_panic(panic);
        }
    }

    pub(crate) fn threads_per_block(&self) -> usize {
        self.block.iter().product::<u32>() as usize
    }

    pub(crate) fn unclaimed(&self) -> u64 {
        self.blocks.saturating_sub(self.next.load(Relaxed))
    }

    /// Takes the next blocks, by their linear numbers.
    pub(crate) fn claim(&self) -> Option<Range<u64>> {
        // Shares shrink towards the end, so that the threads finish together.
        let share = self.unclaimed() / (4 * self.context.pool.threads() as u64);
        let most = match self.function.entry.fibers {
            0 => ((1 << 18) / self.threads_per_block()) as u64,
            // It may wait for the next.
            _ => 1,
        };
        let count = share.clamp(1, most);
        let first = self.next.fetch_add(count, Relaxed);
        (first < self.blocks && !self.context.has_failed())
            .then(|| first..self.blocks.min(first + count))
    }

    /// Starts another thread on the blocks that nobody has claimed, if there are any.
    pub(crate) fn recruit(&self) -> io::Result<()> {
        let mut recruits = lock(&self.recruits);
        if self.unclaimed() > 0 && (self.barrier.is_some() || recruits.len() < MAX_RECRUITS) {
            let builder = thread::Builder::new().name("anywarp-block".into());
            // SAFETY: `run` joins the thread before the job ends, and no work unwinds past it.
            recruits.push(unsafe { builder.spawn_unchecked(|| self.work(&|| true)) }?);
        }
        Ok(())
    }

    pub(crate) fn fail(&self, report: Report) {
        self.context.fail(|| report.into_error(self.function));
    }
}

/// The coordinates of the item with this linear number.
pub(crate) fn coordinates(index: u64, [x, y, _]: [u32; 3]) -> [u32; 3] {
    let (x, y) = (u64::from(x), u64::from(y));
    [index % x, index / x % y, index / x / y].map(|n| n as u32)
}
