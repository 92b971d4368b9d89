//! The thread that wakes a context's futures. It starts with the first one, and sleeps while none
//! is pending.
//!
//! A driver's callback couldn't do that, since it is skipped after a fault; nor could the thread
//! that releases resources, which may block in a free or in a user's destructor.

use super::{State, catch_panic};
use crate::Result;
use crate::process;
use crate::sync::lock;
use std::sync::{Arc, Condvar, Mutex};
use std::task::Waker;
use std::time::{Duration, Instant};

/// How long the thread spins after a future last began or ended, since a thread that sleeps is slow
/// to wake.
const SPIN: Duration = Duration::from_micros(200);
/// The longest sleep while a future is pending.
const LONGEST_SLEEP: Duration = Duration::from_millis(1);

/// A future that is pending.
pub(crate) struct Waiter {
    /// Whether polling the future would now give a result.
    pub(crate) is_ready: Box<dyn Fn(&State) -> bool + Send + Sync>,
    pub(crate) waker: Mutex<Option<Waker>>,
}

#[derive(Default)]
pub(super) struct Waiters {
    inbox: Mutex<Inbox>,
    changed: Condvar,
}

#[derive(Default)]
struct Inbox {
    new: Vec<Arc<Waiter>>,
    has_thread: bool,
    is_asleep: bool,
    closed: bool,
}

impl Waiters {
    pub(super) fn close(&self) {
        lock(&self.inbox).closed = true;
        self.changed.notify_one();
    }
}

impl State {
    pub(crate) fn add_waiter(self: &Arc<Self>, waiter: Arc<Waiter>) -> Result<()> {
        let mut inbox = lock(&self.waiters.inbox);
        if !inbox.has_thread {
            self.spawn("anywarp-waker", Self::wake_futures)?;
            inbox.has_thread = true;
        }
        inbox.new.push(waiter);
        if inbox.is_asleep {
            self.waiters.changed.notify_one();
        }
        Ok(())
    }

    fn wake_futures(self: Arc<Self>) {
        let (mut pending, mut last_activity) = (Vec::new(), Instant::now());
        loop {
            let before = pending.len();
            if process::unless_exiting(|| pending.retain(|waiter| !self.wake_if_ready(waiter)))
                .is_none()
            {
                return std::mem::forget((self, pending));
            }
            let mut inbox = lock(&self.waiters.inbox);
            if pending.len() < before || !inbox.new.is_empty() {
                last_activity = Instant::now();
                pending.append(&mut inbox.new);
            }
            let quiet = last_activity.elapsed();
            if inbox.closed && pending.is_empty() {
                return;
            } else if quiet < SPIN {
                drop(inbox);
                std::thread::yield_now();
            } else {
                let sleep =
                    if pending.is_empty() { Duration::MAX } else { LONGEST_SLEEP.min(quiet / 16) };
                inbox.is_asleep = true;
                let woken = self.waiters.changed.wait_timeout(inbox, sleep);
                woken.unwrap_or_else(std::sync::PoisonError::into_inner).0.is_asleep = false;
            }
        }
    }

    /// Wakes the future if it is ready. Returns false if it must be looked at again.
    fn wake_if_ready(&self, waiter: &Arc<Waiter>) -> bool {
        let is_dropped = Arc::strong_count(waiter) == 1;
        let is_ready = is_dropped || (waiter.is_ready)(self);
        if let Some(waker) = is_ready.then(|| lock(&waiter.waker).take()).flatten() {
            catch_panic(|| waker.wake());
        }
        is_ready
    }
}
