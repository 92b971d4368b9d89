//! The reaper: the context's own thread, which releases what was retired and in the end the context
//! itself. It sleeps while nothing is pending.

use super::retire::{ReapMode, Retired};
use super::{State, catch_panic};
use crate::process;
use crate::sync::lock;
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The shortest and the longest time between two looks at what was retired.
const INTERVAL: (Duration, Duration) = (Duration::from_millis(1), Duration::from_millis(20));
/// How long a caller waits for users' destructors on another thread, which may be waiting for it.
const DROP_TIMEOUT: Duration = Duration::from_millis(500);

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
    pub(super) fn unpark_reaper(&self, mut queue: MutexGuard<'_, Queue>) {
        if !queue.retired.is_empty() && std::mem::take(&mut queue.parked) {
            drop(queue);
            self.changed.notify_all();
        }
    }

    /// Waits a while for other threads to finish dropping users' values.
    pub(super) fn await_drops(&self) {
        drop(
            self.changed
                .wait_timeout_while(lock(&self.queue), DROP_TIMEOUT, |queue| queue.dropping > 0),
        );
    }

    /// Waits a while for the thread to have gone through the whole queue.
    pub(super) fn await_pass(&self) {
        let queue = lock(&self.queue);
        let goal = queue.passes + 2;
        drop(
            self.changed.wait_timeout_while(queue, DROP_TIMEOUT, |queue| {
                queue.passes < goal && !queue.parked
            }),
        );
    }

    pub(super) fn run_reaper(self: Arc<Self>) {
        let mut interval = INTERVAL.0;
        loop {
            let Some(released) = process::unless_exiting(|| self.reap(ReapMode::Routine)) else {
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
            // Resources are often retired in bursts, and each sweep calls the driver, so let them
            // gather.
            std::thread::sleep(interval);
        }
    }

    /// Ends the native context, unless work of unknown fate may still be using it.
    fn end(self: Arc<Self>) {
        // Ending the context may wait for the device, which a user's destructor must never do. So
        // this thread waits until it has the last reference.
        let deadline = Instant::now() + DROP_TIMEOUT;
        while Arc::strong_count(&self) > 1 && Instant::now() < deadline {
            std::thread::sleep(INTERVAL.0);
        }
        let mut state = Some(self);
        process::unless_exiting(|| {
            let can_end = |state: &mut Arc<Self>| {
                state.order.healthy().is_ok() || state.release_after_fault()
            };
            if let Some(state) = state.take_if(can_end) {
                let mut locals = std::mem::take(&mut *lock(&state.locals));
                let mut clear = || catch_panic(|| locals.clear());
                let _ = state.order.backend.with_no_capture(&mut clear);
                std::mem::forget(locals);
                // SAFETY: every handle is gone and all is released, so nothing uses the stream.
                let _ = unsafe { state.order.backend.destroy_stream(state.free_stream) };
                catch_panic(|| drop(state));
            }
        });
        std::mem::forget(state);
    }
}
