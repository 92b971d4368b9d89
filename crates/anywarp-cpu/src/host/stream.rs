//! A stream: a bounded queue and the thread that empties it.
//!
//! That thread runs blocks itself and only invites the pool to help, so a stream makes progress
//! whatever the others do. The queue's storage is allocated once.

use super::copy;
use super::engine::Byte;
use super::graph::Plan;
use super::launch::{Launcher, Request};
use super::state::ContextState;
use anywarp_hal::{Cause, Command, Error, Launch, Region, Result};
use anywarp_pool::sync::{lock, poll, sleep};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::*};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, Weak};
use std::thread::{self, JoinHandle};
use std::time::Instant;

const MAX_STEPS: usize = 1024;
const MAX_PARAM_BYTES: usize = 256 * 1024;
const MAX_REGIONS: usize = 8 * MAX_STEPS;

enum Step {
    /// Its arguments and regions are at the front of their own queues.
    Launch {
        request: Request,
        param_bytes: usize,
        regions: usize,
    },
    /// Any command but a launch.
    Other(Command<'static>),
    Graph(Arc<Plan>),
    Wait(Point),
    ReadClock(Arc<OnceLock<Instant>>),
}

// SAFETY: the HAL lets a command's addresses and host function be used from any thread.
unsafe impl Send for Step {}

struct Pending {
    steps: VecDeque<Step>,
    params: VecDeque<Byte>,
    regions: VecDeque<Region>,
    /// The fewest completed steps that a sleeper on `progress` needs.
    wanted: u64,
    idle: bool,
    closed: bool,
}

pub(crate) struct Queue {
    this: Weak<Queue>,
    pending: Mutex<Pending>,
    submitted: AtomicU64,
    completed: AtomicU64,
    work: Condvar,
    progress: Condvar,
}

/// A place in a stream. It stays meaningful after the stream is destroyed.
#[derive(Clone)]
pub(crate) struct Point {
    queue: Arc<Queue>,
    steps: u64,
}

impl Point {
    pub(crate) fn is_reached(&self) -> bool {
        self.queue.completed.load(Acquire) >= self.steps
    }

    /// Waits until the point is reached. After a fault the remaining steps are skipped but counted,
    /// so this still returns, and never while a step uses memory.
    pub(crate) fn wait(&self) {
        if poll(|| self.is_reached()) {
            return;
        }
        let mut pending = lock(&self.queue.pending);
        while !self.is_reached() {
            pending.wanted = pending.wanted.min(self.steps);
            pending = sleep(&self.queue.progress, pending);
        }
    }
}

impl Queue {
    /// The point after everything submitted so far.
    pub(crate) fn end(&self) -> Point {
        let queue = self.this.upgrade().expect("a queue is only reached through its `Arc`");
        Point { queue, steps: self.submitted.load(Acquire) }
    }

    /// # Safety
    /// The command is sound to run once the earlier ones have.
    pub(crate) unsafe fn submit(&self, command: Command<'_>) -> Result<()> {
        match command {
            // SAFETY: a launch that is sound to run has a loaded function and readable arguments.
            Command::Launch(launch) => return unsafe { self.submit_launch(launch) },
            other => self.push(self.room(0, 0), Step::Other(other.detached())),
        }
        Ok(())
    }

    /// # Safety
    /// The launch is sound to run once the earlier commands have, and its arguments can be read
    /// during this call.
    unsafe fn submit_launch(&self, launch: &Launch<'_>) -> Result<()> {
        // SAFETY: the function is loaded, and the arguments are copied before this call returns.
        let (request, params) = unsafe { Request::of(launch)? };
        let param_bytes = params.clone().map(<[_]>::len).sum();
        let mut pending = self.room(param_bytes, launch.regions.len());
        params.for_each(|bytes| pending.params.extend(bytes));
        pending.regions.extend(launch.regions);
        self.push(pending, Step::Launch { request, param_bytes, regions: launch.regions.len() });
        Ok(())
    }

    /// # Safety
    /// The graph is sound to run once the earlier commands have.
    pub(crate) unsafe fn submit_graph(&self, plan: Arc<Plan>) {
        self.push(self.room(0, 0), Step::Graph(plan));
    }

    pub(crate) fn wait_for(&self, point: Point) {
        self.push(self.room(0, 0), Step::Wait(point));
    }

    pub(crate) fn read_clock(&self) -> Arc<OnceLock<Instant>> {
        let time = Arc::new(OnceLock::new());
        self.push(self.room(0, 0), Step::ReadClock(time.clone()));
        time
    }

    /// Waits until a step of this size fits.
    fn room(&self, param_bytes: usize, regions: usize) -> MutexGuard<'_, Pending> {
        let mut pending = lock(&self.pending);
        while !pending.steps.is_empty()
            && (pending.steps.len() == MAX_STEPS
                || pending.params.len() + param_bytes > MAX_PARAM_BYTES
                || pending.regions.len() + regions > MAX_REGIONS)
        {
            pending.wanted = 0;
            pending = sleep(&self.progress, pending);
        }
        pending
    }

    fn push(&self, mut pending: MutexGuard<'_, Pending>, step: Step) {
        pending.steps.push_back(step);
        self.submitted.fetch_add(1, Release);
        let wake = std::mem::take(&mut pending.idle);
        drop(pending);
        if wake {
            self.work.notify_one();
        }
    }

    /// Takes the next step, or returns `None` once the queue is closed and empty.
    fn take(&self, launcher: &mut Launcher) -> Option<Step> {
        poll(|| self.submitted.load(Relaxed) > self.completed.load(Relaxed));
        let mut pending = lock(&self.pending);
        while pending.steps.is_empty() && !pending.closed {
            pending.idle = true;
            pending = sleep(&self.work, pending);
        }
        let step = pending.steps.pop_front()?;
        if let Step::Launch { param_bytes, regions, .. } = step {
            launcher.params.clear();
            launcher.params.extend(pending.params.drain(..param_bytes));
            launcher.regions.clear();
            launcher.regions.extend(pending.regions.drain(..regions));
        }
        Some(step)
    }

    fn complete_one(&self) {
        let mut pending = lock(&self.pending);
        if self.completed.fetch_add(1, Release) + 1 >= pending.wanted {
            pending.wanted = u64::MAX;
            drop(pending);
            self.progress.notify_all();
        }
    }

    fn serve(&self, shared: &ContextState) {
        let mut launcher = Launcher::default();
        while let Some(step) = self.take(&mut launcher) {
            // The step must count as complete whatever happens, or its waiters would wait for good.
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| run(step, shared, &mut launcher)))
            {
                shared.fail_with_panic(panic);
            }
            self.complete_one();
        }
    }
}

fn run(step: Step, shared: &ContextState, launcher: &mut Launcher) {
    // SAFETY: whoever submitted the step vouched that it is sound to run after the earlier ones.
    unsafe {
        match step {
            _ if shared.has_failed() => {}
            Step::Launch { request, .. } => launcher.run(shared, &request),
            Step::Other(Command::Host(host)) => (host.call)(host.data),
            Step::Other(command) => copy::run(shared, command),
            Step::Graph(plan) => plan.run(shared, launcher),
            Step::Wait(point) => point.wait(),
            Step::ReadClock(time) => _ = time.set(Instant::now()),
        }
    }
}

/// Owns a queue's thread. Dropping it waits for the queue to empty.
pub(crate) struct Stream {
    queue: Arc<Queue>,
    thread: Option<JoinHandle<()>>,
}

impl Stream {
    pub(crate) fn start(shared: Arc<ContextState>) -> Result<Self> {
        let regions = if shared.info.checks_accesses { MAX_REGIONS } else { 0 };
        let queue = Arc::new_cyclic(|this| Queue {
            this: this.clone(),
            pending: Mutex::new(Pending {
                steps: VecDeque::with_capacity(MAX_STEPS),
                params: VecDeque::with_capacity(MAX_PARAM_BYTES),
                regions: VecDeque::with_capacity(regions),
                wanted: u64::MAX,
                idle: false,
                closed: false,
            }),
            submitted: AtomicU64::new(0),
            completed: AtomicU64::new(0),
            work: Condvar::new(),
            progress: Condvar::new(),
        });
        let served = queue.clone();
        let thread = thread::Builder::new()
            .name("anywarp-stream".into())
            .spawn(move || served.serve(&shared))
            .map_err(|error| {
                Error::new(Cause::OutOfMemory, format!("can't start a stream's thread: {error}"))
                    .note("use fewer streams, or raise the limit on threads")
            })?;
        Ok(Self { queue, thread: Some(thread) })
    }

    pub(crate) fn queue(&self) -> &Queue {
        &self.queue
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        lock(&self.queue.pending).closed = true;
        self.queue.work.notify_one();
        // A host function may drop the last handle to its own stream.
        if let Some(thread) = self.thread.take_if(|t| t.thread().id() != thread::current().id()) {
            _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use anywarp_hal::{Cause, Command, ContextKind, Rows};

    #[test]
    fn a_panic_on_a_streams_thread_is_a_fault_and_no_hang() {
        let device = crate::device(crate::Options::default()).unwrap();
        let nowhere = Rows { address: 0, pitch: 0 };
        // The HAL allows no row of no bytes, and the copy divides by the width.
        let command = Command::CopyRows { dst: nowhere, src: nowhere, width: 0, height: 1 };
        // SAFETY: the stream is this context's, and the command panics before it touches memory.
        let error = unsafe {
            let context = device.open(ContextKind::Separate).unwrap();
            let stream = context.create_stream(0).unwrap();
            context.execute(stream, command).unwrap();
            context.sync_stream(stream).unwrap_err()
        };
        assert!(error.cause() == Cause::Fault && error.to_string().contains("panicked"), "{error}");
    }
}
