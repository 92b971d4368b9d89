//! Watches a block whose threads keep yielding, in case it waits for a block that has no worker
//! yet.

use super::job::Job;
use std::io;
use std::time::{Duration, Instant};

/// How long a block may change nothing, with no block starting meanwhile, before another system
/// thread is added.
const IDLE_TIMEOUT: Duration = Duration::from_millis(2);
/// The limit for a block that does change memory, and so is most likely just working.
const BUSY_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Polling {
    passes: u32,
    unclaimed: Unchanged,
    changes: Unchanged,
}

/// A number, and the time at which it last changed.
#[derive(Default)]
struct Unchanged(Option<(u64, Instant)>);

impl Unchanged {
    fn age(&mut self, number: u64) -> Duration {
        self.0.take_if(|(before, _)| *before != number);
        self.0.get_or_insert_with(|| (number, Instant::now())).1.elapsed()
    }
}

impl Polling {
    /// `changes` counts each thread's stores to memory that others may poll.
    pub(super) fn note_pass(&mut self, job: &Job<'_>, changes: &[u32]) -> io::Result<()> {
        self.passes = self.passes.wrapping_add(1);
        if !self.passes.is_multiple_of(64) {
            return Ok(());
        }
        let alone = self.unclaimed.age(job.unclaimed());
        let idle = self.changes.age(changes.iter().map(|&count| u64::from(count)).sum());
        // The worker that this block waits for may need this processor.
        std::thread::yield_now();
        if alone.min(idle) >= IDLE_TIMEOUT || alone >= BUSY_TIMEOUT {
            self.unclaimed = Unchanged::default();
            job.add_worker()?;
        }
        Ok(())
    }
}
