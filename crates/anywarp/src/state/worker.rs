//! The context's own thread, which releases what was retired and in the end the context itself. It
//! sleeps while nothing is pending.

use super::retire::{Reaper, Retired};
use super::{State, contain};
use crate::process;
use crate::sync::lock;
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The shortest and the longest time between two looks at what was retired.
const INTERVAL: (Duration, Duration) = (Duration::from_millis(1), Duration::from_millis(20));
/// How long a caller waits for users' destructors on another thread, which may be waiting for it.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Queue {
    pub(super) retired: Vec<Retired>,
    /// How many threads are dropping users' values.
    pub(super) dropping: usize,
    /// How many times the thread has been through the queue.
    passes: u64,
    /// The thread is asleep with no time set to wake.
    parked: bool,
    /// The last handle is gone.
    closed: bool,
}

impl State {
    /// Lets the threads end the context, once all that was retired is released.
    pub(crate) fn close(&self) {
        if !process::is_forked() {
            self.waiters.close();
            lock(&self.queue).closed = true;
            self.changed.notify_all();
        }
    }

    /// Wakes the thread if it is parked and something is retired.
    pub(super) fn rouse(&self, mut queue: MutexGuard<'_, Queue>) {
        if !queue.retired.is_empty() && std::mem::take(&mut queue.parked) {
            drop(queue);
            self.changed.notify_all();
        }
    }

    /// Waits a while for other threads to finish dropping users' values.
    pub(super) fn await_drops(&self) {
        drop(
            self.changed
                .wait_timeout_while(lock(&self.queue), PATIENCE, |queue| queue.dropping > 0),
        );
    }

    /// Waits a while for the thread to have gone through the whole queue.
    pub(super) fn await_pass(&self) {
        let queue = lock(&self.queue);
        let goal = queue.passes + 2;
        drop(
            self.changed
                .wait_timeout_while(queue, PATIENCE, |queue| queue.passes < goal && !queue.parked),
        );
    }

    pub(super) fn work(self: Arc<Self>) {
        let mut interval = INTERVAL.0;
        loop {
            let Some(released) = process::unless_exiting(|| self.reap(Reaper::Tidying)) else {
                return std::mem::forget(self);
            };
            interval = if released { INTERVAL.0 } else { INTERVAL.1.min(interval * 2) };
            let is_healthy = self.order.healthy().is_ok();
            let mut queue = lock(&self.queue);
            queue.passes += 1;
            let is_done = !is_healthy || queue.retired.is_empty();
            queue.parked = is_done;
            self.changed.notify_all();
            if is_done && queue.closed {
                drop(queue);
                // Only a separate context closes with memory held back, and any capture in it is
                // about to lose its context anyway.
                if let Some(Ok(true)) = process::unless_exiting(|| self.take_back()) {
                    continue;
                }
                return self.end();
            }
            if is_done {
                let woken = self.changed.wait_while(queue, |queue| queue.parked && !queue.closed);
                queue = woken.unwrap_or_else(PoisonError::into_inner);
                interval = INTERVAL.0;
            }
            drop(queue);
            // More is often retired at once, and each pass asks the driver.
            std::thread::sleep(interval);
        }
    }

    /// Ends the native context, unless work of unknown fate may still be using it.
    fn end(self: Arc<Self>) {
        // Ending it may wait, so it must not fall to the thread that dropped the last handle.
        let deadline = Instant::now() + PATIENCE;
        while Arc::strong_count(&self) > 1 && Instant::now() < deadline {
            std::thread::sleep(INTERVAL.0);
        }
        let mut state = Some(self);
        process::unless_exiting(|| {
            let can_end = |state: &mut Arc<Self>| state.order.healthy().is_ok() || state.salvage();
            if let Some(state) = state.take_if(can_end) {
                let mut locals = std::mem::take(&mut *lock(&state.locals));
                let mut clear = || contain(|| locals.clear());
                let _ = state.order.backend.with_current(&mut clear);
                std::mem::forget(locals);
                // SAFETY: every handle is gone and all is released, so nothing uses the stream.
                let _ = unsafe { state.order.backend.destroy_stream(state.free_stream) };
                contain(|| drop(state));
            }
        });
        std::mem::forget(state);
    }
}
