//! The barrier among the blocks of a cooperative launch.

use anywarp_pool::sync::{lock, poll};
use std::sync::atomic::{AtomicU64, Ordering::*};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

struct Count {
    running: u64,
    waiting: u64,
}

pub(crate) struct GridBarrier {
    count: Mutex<Count>,
    round: AtomicU64,
    opened: Condvar,
}

impl GridBarrier {
    pub(crate) fn new(blocks: u64) -> Self {
        let count = Mutex::new(Count { running: blocks, waiting: 0 });
        Self { count, round: AtomicU64::new(0), opened: Condvar::new() }
    }

    /// Waits for every block that hasn't finished, or until `give_up` holds.
    pub(crate) fn wait(&self, give_up: impl Fn() -> bool) {
        let round = self.round.load(Acquire);
        let passed = || self.round.load(Acquire) != round;
        self.update(|count| count.waiting += 1);
        poll(passed);
        while !passed() && !give_up() {
            let count = lock(&self.count);
            if !passed() {
                // A fault doesn't notify this barrier, so the wait times out to ask `give_up`
                // again.
                drop(self.opened.wait_timeout(count, Duration::from_millis(20)));
            }
        }
    }

    /// Notes that a block has finished.
    pub(crate) fn leave(&self) {
        self.update(|count| count.running -= 1);
    }

    fn update(&self, change: impl FnOnce(&mut Count)) {
        let mut count = lock(&self.count);
        change(&mut count);
        if count.waiting == count.running {
            count.waiting = 0;
            self.round.fetch_add(1, Release);
            self.opened.notify_all();
        }
    }
}
