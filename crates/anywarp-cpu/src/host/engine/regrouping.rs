//! How long lanes wait for others of their warp that are polling memory.
//!
//! Pollers can be overtaken, since they may wait for a lock that a lane further on must release. But a
//! warp call with no mask would then miss them, so before one, lanes *regroup*.

use anywarp_pool::sync::lock;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// After this long, the pollers are taken to be waiting for the lanes that wait for them.
const TIMEOUT: Duration = Duration::from_secs(1);

/// The places in a kernel at which lanes have waited in vain, and so never wait again. Each has the time
/// at which that was found.
pub(crate) type FutileSites = Arc<Mutex<HashMap<u64, Instant>>>;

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

    /// Whether the lanes of this warp that are at this place may go on. `are_next` says that nobody is
    /// left for them to wait for.
    pub(super) fn lets_go(&mut self, warp: usize, site: u64, are_next: bool) -> bool {
        let goes = are_next || self.has_waited_in_vain(warp, site, Instant::now());
        if goes && !self.since.is_empty() {
            self.since.remove(&(warp, site));
        }
        goes
    }

    fn has_waited_in_vain(&mut self, warp: usize, site: u64, now: Instant) -> bool {
        let mut futile = lock(&self.futile);
        let since = *self.since.entry((warp, site)).or_insert(now);
        // Lanes at a futile place have held up all others, on any worker, so their time starts again.
        if now - futile.values().copied().fold(since, Instant::max) > TIMEOUT {
            futile.entry(site).or_insert(now);
        }
        futile.contains_key(&site)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_waits_do_not_add_up() {
        let (mut regrouping, start) = (Regrouping::default(), Instant::now());
        let after = |tenths| start + TIMEOUT * tenths / 10;
        // Other lanes of the warp wait at another place all the while.
        assert!(!regrouping.has_waited_in_vain(0, 2, after(0)));
        assert!(!regrouping.has_waited_in_vain(0, 1, after(0)));
        assert!(regrouping.lets_go(0, 1, true));
        assert!(!regrouping.has_waited_in_vain(0, 1, after(6)));
        assert!(!regrouping.has_waited_in_vain(0, 1, after(12)));
        assert!(regrouping.has_waited_in_vain(0, 1, after(17)));
        assert!(!regrouping.has_waited_in_vain(0, 2, after(18)));
    }

    #[test]
    fn time_starts_again_for_every_worker() {
        let (futile, start) = (FutileSites::default(), Instant::now());
        let [mut one, mut other] = [&futile; 2].map(Regrouping::new);
        assert!(!one.has_waited_in_vain(0, 1, start) && !other.has_waited_in_vain(0, 2, start));
        assert!(one.has_waited_in_vain(0, 1, start + 2 * TIMEOUT));
        assert!(!other.has_waited_in_vain(0, 2, start + 2 * TIMEOUT));
    }
}
