//! Watches a block whose threads give way, in case it waits for a block that has no thread yet.

use super::job::Job;
use std::io;
use std::time::{Duration, Instant};

/// How long a block may change nothing, with no block starting meanwhile, before another system
/// thread is added.
const IDLE_PATIENCE: Duration = Duration::from_millis(2);
/// The same for a block that does change memory, and so is most likely just working.
const BUSY_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Polling {
    passes: u32,
    unclaimed: Unchanged,
    changes: Unchanged,
}

/// A number, and since when it has been so.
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
    pub(super) fn again(&mut self, job: &Job<'_>, changes: &[u32]) -> io::Result<()> {
        self.passes = self.passes.wrapping_add(1);
        if !self.passes.is_multiple_of(64) {
            return Ok(());
        }
        let alone = self.unclaimed.age(job.unclaimed());
        let idle = self.changes.age(changes.iter().map(|&count| u64::from(count)).sum());
        // Whoever is waited for may need this processor.
        std::thread::yield_now();
        if alone.min(idle) >= IDLE_PATIENCE || alone >= BUSY_PATIENCE {
            self.unclaimed = Unchanged::default();
            job.add_worker()?;
        }
        Ok(())
    }
}
