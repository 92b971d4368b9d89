//! How long lanes wait for others of their warp that are polling memory.
//!
//! Pollers can be overtaken, since they may wait for a lock that a lane further on must release. But a
//! warp call with no mask would then miss them, so before one, lanes *regroup*.

use anywarp_pool::sync::lock;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// After this long, the pollers are taken to be waiting for the lanes that wait for them.
const TIMEOUT: Duration = Duration::from_secs(1);

/// The places in a kernel at which lanes have waited in vain, and so never wait again.
pub(crate) type FutileSites = Arc<Mutex<HashSet<u64>>>;

/// The state of one worker, for one launch.
#[derive(Default)]
pub(super) struct Regrouping {
    futile: FutileSites,
    /// By warp and place.
    since: HashMap<(usize, u64), Instant>,
}

impl Regrouping {
    pub(super) fn new(futile: &FutileSites) -> Self {
        Self { futile: futile.clone(), since: HashMap::new() }
    }

    /// Whether lanes of this warp should go on waiting at this place.
    pub(super) fn waits(&mut self, warp: usize, site: u64) -> bool {
        let mut futile = lock(&self.futile);
        let since = self.since.entry((warp, site)).or_insert_with(Instant::now);
        if !futile.contains(&site) && since.elapsed() > TIMEOUT {
            futile.insert(site);
            // The warp's lanes at other places have been held up by these, so their time starts again.
            self.since.clear();
        }
        !futile.contains(&site)
    }

    /// Notes that no lane of this warp waits any more.
    pub(super) fn end(&mut self, warp: usize) {
        if !self.since.is_empty() {
            self.since.retain(|&(own, _), _| own != warp);
        }
    }
}
