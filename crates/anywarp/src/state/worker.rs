//! The context's own thread, which wakes futures and releases what was retired. It sleeps while
//! nothing is pending. A driver's callback could do neither: it is skipped after a fault, and may
//! not call the driver.

use super::retire::Retired;
use super::{State, process};
use crate::sync::lock;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Waker;
use std::time::{Duration, Instant};

/// How long the thread spins after a future last began or ended, since sleeping wakes late.
const SPIN: Duration = Duration::from_micros(200);
/// The longest sleep while a future is pending.
const FUTURE_SLEEP: Duration = Duration::from_millis(1);
/// The shortest and the longest time between two looks at what was retired.
const REAP_INTERVAL: (Duration, Duration) = (Duration::from_millis(1), Duration::from_millis(20));
/// How long `synchronize` waits for another thread to finish dropping users' values.
const DROP_PATIENCE: Duration = Duration::from_millis(200);

/// A future that is pending.
pub(crate) struct Waiter {
    /// Whether polling the future would now give a result.
    pub(crate) is_ready: Box<dyn Fn(&State) -> bool + Send + Sync>,
    pub(crate) waker: Mutex<Option<Waker>>,
}

#[derive(Default)]
pub(super) struct Queue {
    pub(super) retired: Vec<Retired>,
    waiters: Vec<Arc<Waiter>>,
    /// How many threads are dropping users' values.
    pub(super) dropping: usize,
    /// The thread is asleep with no time set to wake.
    parked: bool,
    /// The last handle is gone.
    closed: bool,
}

impl State {
    pub(crate) fn add_waiter(&self, waiter: Arc<Waiter>) {
        lock(&self.queue).waiters.push(waiter);
        self.changed.notify_all();
    }

    /// Lets the thread end the context, once all that was retired is released.
    pub(crate) fn close(&self) {
        if !process::is_forked() {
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

    pub(super) fn await_drops(&self) {
        drop(
            self.changed
                .wait_timeout_while(lock(&self.queue), DROP_PATIENCE, |queue| queue.dropping > 0),
        );
    }

    pub(super) fn work(self: Arc<Self>) {
        let mut waiters: Vec<Arc<Waiter>> = Vec::new();
        let (mut stirred, mut reaped) = (Instant::now(), Instant::now());
        let mut interval = REAP_INTERVAL.0;
        loop {
            let pending = waiters.len();
            let Some(()) = process::unless_exiting(|| {
                waiters.retain(|waiter| !self.settle(waiter));
                if reaped.elapsed() >= interval {
                    let has_work = !lock(&self.queue).retired.is_empty();
                    let is_stuck = has_work && !self.reap(false);
                    interval =
                        if is_stuck { REAP_INTERVAL.1.min(interval * 2) } else { REAP_INTERVAL.0 };
                    reaped = Instant::now();
                }
            }) else {
                return std::mem::forget((self, waiters));
            };
            let is_healthy = self.order.healthy().is_ok();
            let mut queue = lock(&self.queue);
            if waiters.len() < pending || !queue.waiters.is_empty() {
                stirred = Instant::now();
                waiters.append(&mut queue.waiters);
            }
            let quiet = stirred.elapsed();
            if quiet < SPIN {
                drop(queue);
                std::thread::yield_now();
            } else if !waiters.is_empty() {
                drop(self.changed.wait_timeout(queue, FUTURE_SLEEP.min(quiet / 16)));
            } else if is_healthy && !queue.retired.is_empty() {
                drop(self.changed.wait_timeout(queue, interval));
            } else if !queue.closed {
                queue.parked = true;
                self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner).parked = false;
            } else {
                drop(queue);
                return self.end();
            }
        }
    }

    /// Wakes the future if it is ready. Returns false if it must be looked at again.
    fn settle(&self, waiter: &Arc<Waiter>) -> bool {
        let is_dropped = Arc::strong_count(waiter) == 1;
        let is_ready = is_dropped || self.order.healthy().is_err() || (waiter.is_ready)(self);
        if let Some(waker) = is_ready.then(|| lock(&waiter.waker).take()).flatten() {
            let _ = catch_unwind(AssertUnwindSafe(|| waker.wake()));
        }
        is_ready
    }

    /// Ends the native context, unless work of unknown fate may still be using it.
    fn end(self: Arc<Self>) {
        let mut state = Some(self);
        process::unless_exiting(|| {
            if let Some(state) = state.take_if(|state| state.order.healthy().is_ok()) {
                // SAFETY: every handle is gone and all is released, so nothing uses the janitor.
                let _ = unsafe { state.order.backend.destroy_stream(state.janitor) };
                let _ = catch_unwind(AssertUnwindSafe(|| drop(state)));
            }
        });
        std::mem::forget(state);
    }
}
