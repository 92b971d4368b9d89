//! A thread pool, for the CPU device's blocks and for large transfers to and from a GPU.
//!
//! Work is offered, never handed over: the offering thread does it too, and would finish alone.
//! So a busy, small or failed pool costs time and never progress. This crate is internal and has no
//! stable interface.

pub mod sync;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::*};
use std::sync::{Arc, Condvar, Mutex};
use sync::{lock, poll, sleep};

type Work<'a> = &'a (dyn Fn() + Sync);

struct Offer {
    work: Work<'static>,
    /// How many helpers are inside `work`. It lives on the offering thread's stack.
    inside: &'static AtomicUsize,
    helpers_wanted: usize,
}

#[derive(Default)]
struct State {
    offers: Vec<Offer>,
    started: usize,
    asleep: usize,
    closed: bool,
}

#[derive(Default)]
struct Queue {
    state: Mutex<State>,
    /// The length of `offers`, for polling without the lock.
    open: AtomicUsize,
    offered: Condvar,
    left: Condvar,
}

/// Threads that start when they are first wanted.
#[allow(missing_debug_implementations)]
pub struct Pool {
    threads: usize,
    queue: Arc<Queue>,
}

impl Pool {
    /// A pool in which `threads` threads, the offering one among them, work on one offer.
    pub fn new(threads: usize) -> Self {
        Self { threads: threads.max(1), queue: Arc::default() }
    }

    /// The most threads on one offer.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Calls `work` here and on up to `helpers` other threads, and waits for every call. `work`
    /// must return only when nothing is left for a newcomer. A panic in any call is raised here.
    pub fn share(&self, helpers: usize, work: Work<'_>) {
        let helpers_wanted = helpers.min(self.threads - 1);
        if helpers_wanted == 0 {
            return work();
        }
        let (inside, panics) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        // Panics are caught. One here would free this frame while helpers still borrow it, and one
        // in a helper would leave `inside` above zero for ever.
        let work: Work<'_> = &|| {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(work)) {
                lock(&panics).push(panic);
            }
        };
        // SAFETY: the offer is withdrawn, and every helper has left, before this returns.
        self.post(unsafe {
            let work = std::mem::transmute::<Work<'_>, Work<'static>>(work);
            Offer { work, inside: &*std::ptr::from_ref(&inside), helpers_wanted }
        });
        work();

        let queue = &*self.queue;
        let mut state = lock(&queue.state);
        state.offers.retain(|offer| !std::ptr::eq(offer.inside, &inside));
        queue.open.store(state.offers.len(), Relaxed);
        drop(state);
        if !poll(|| inside.load(Acquire) == 0) {
            let mut state = lock(&queue.state);
            while inside.load(Acquire) != 0 {
                state = sleep(&queue.left, state);
            }
        }
        if let Some(panic) = lock(&panics).pop() {
            resume_unwind(panic);
        }
    }

    fn post(&self, offer: Offer) {
        let helpers_wanted = offer.helpers_wanted;
        let mut state = lock(&self.queue.state);
        state.offers.push(offer);
        self.queue.open.store(state.offers.len(), Relaxed);
        let wanted = state.offers.iter().map(|offer| offer.helpers_wanted).sum::<usize>();
        while state.started < wanted.min(self.threads - 1) {
            let queue = self.queue.clone();
            let builder = std::thread::Builder::new().name("anywarp-worker".into());
            if builder.spawn(move || queue.help()).is_err() {
                break;
            }
            state.started += 1;
        }
        let asleep = state.asleep;
        drop(state);
        if asleep > helpers_wanted {
            (0..helpers_wanted).for_each(|_| self.queue.offered.notify_one());
        } else if asleep > 0 {
            self.queue.offered.notify_all();
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        lock(&self.queue.state).closed = true;
        self.queue.offered.notify_all();
    }
}

impl Queue {
    fn help(&self) {
        while let Some((work, inside)) = self.join() {
            work();
            // SAFETY: the offering thread waits until this count is zero.
            if unsafe { &*inside }.fetch_sub(1, Release) == 1 {
                // Taking the lock keeps the signal from falling between the offering thread's check
                // of the count and its sleep.
                drop(lock(&self.state));
                self.left.notify_all();
            }
        }
    }

    fn join(&self) -> Option<(Work<'static>, *const AtomicUsize)> {
        poll(|| self.open.load(Relaxed) != 0);
        let mut state = lock(&self.state);
        while state.offers.is_empty() && !state.closed {
            state.asleep += 1;
            state = sleep(&self.offered, state);
            state.asleep -= 1;
        }
        let offer = state.offers.first_mut()?;
        offer.inside.fetch_add(1, Relaxed);
        offer.helpers_wanted -= 1;
        let joined = (offer.work, std::ptr::from_ref(offer.inside));
        if offer.helpers_wanted == 0 {
            state.offers.remove(0);
            self.open.store(state.offers.len(), Relaxed);
        }
        Some(joined)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Barrier;

    #[test]
    fn panic_on_either_side_is_raised_once_both_are_done() {
        let (pool, offering) = (Pool::new(2), std::thread::current().id());
        for is_the_helpers in [false, true, true] {
            let (both, finished) = (Barrier::new(2), AtomicUsize::new(0));
            let work = || {
                both.wait();
                if (std::thread::current().id() != offering) == is_the_helpers {
                    resume_unwind(Box::new(7u8));
                }
                std::thread::sleep(std::time::Duration::from_millis(20));
                finished.fetch_add(1, Relaxed);
            };
            let panic = catch_unwind(AssertUnwindSafe(|| pool.share(1, &work))).unwrap_err();
            assert_eq!((panic.downcast_ref(), finished.load(Relaxed)), (Some(&7u8), 1));
        }
    }
}
