//! How long lanes wait for others of their warp that are polling memory.
//!
//! Pollers can be overtaken, since they may wait for a lock that a lane further on must release. But a
//! warp call with no mask would then miss them, so before one, lanes *regroup*.

use std::collections::HashMap;
use std::time::{Duration, Instant};

/// After this long, the pollers are taken to be waiting for the lanes that wait for them.
const TIMEOUT: Duration = Duration::from_secs(1);

/// The state of one worker, for one launch.
#[derive(Default)]
pub(super) struct Regrouping {
    since: HashMap<usize, Instant>,
    /// Once a warp has waited in vain, none does again.
    has_given_up: bool,
}

impl Regrouping {
    /// Whether lanes of this warp should go on waiting.
    pub(super) fn waits(&mut self, warp: usize) -> bool {
        if !self.has_given_up {
            self.has_given_up =
                self.since.entry(warp).or_insert_with(Instant::now).elapsed() > TIMEOUT;
        }
        !self.has_given_up
    }

    /// Notes that no lane of this warp waits any more.
    pub(super) fn end(&mut self, warp: usize) {
        if !self.since.is_empty() {
            self.since.remove(&warp);
        }
    }
}
