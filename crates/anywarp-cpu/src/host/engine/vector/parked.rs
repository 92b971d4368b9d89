//! Which of a warp's parked lanes may go on.

use crate::host::engine::lanes;
use anywarp_ptx::cpu::abi::{Mail, Warp, stop};
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// A lane that waits for one that will never come.
pub(super) struct Deadlock {
    pub(super) waiter: usize,
    pub(super) absent: usize,
    /// If not, that lane is outside the recursive function that the waiter is in.
    pub(super) is_parked: bool,
}

/// How long lanes wait to regroup with those that are polling. After that, the pollers are most likely
/// waiting for them, as when they hold a lock.
const REGROUP_TIMEOUT: Duration = Duration::from_secs(1);

/// How long a worker's warps have waited to regroup.
#[derive(Default)]
pub(super) struct Regrouping {
    since: HashMap<usize, Instant>,
    /// Once one has waited in vain, none does again in this launch.
    has_given_up: bool,
}

impl Regrouping {
    /// Those of a fiber's `waiting` lanes that go on. While others can still run, they may join them.
    fn release(&mut self, fiber: usize, waiting: u64, others_run: bool, mail: &Mail) -> u64 {
        let first = lanes(waiting).map(|lane| mail.awaited[lane]).min();
        let earliest = select(waiting, |lane| Some(mail.awaited[lane]) == first);
        let going = if others_run { 0 } else { earliest };
        if going == waiting {
            self.since.remove(&fiber);
        } else if !self.has_given_up {
            let since = self.since.entry(fiber).or_insert_with(Instant::now);
            self.has_given_up = since.elapsed() > REGROUP_TIMEOUT;
        }
        if self.has_given_up { waiting } else { going }
    }
}

fn select(mask: u64, keep: impl Fn(usize) -> bool) -> u64 {
    lanes(mask).filter(|&lane| keep(lane)).fold(0, |kept, lane| kept | 1 << lane)
}

/// Answers a warp that has stopped with lanes parked, and turns that into the stop that the whole warp
/// would have made: at a barrier if they are all at one, and otherwise to let others run.
pub(super) fn release(
    fiber: usize,
    warp: &mut Warp,
    mail: &mut Mail,
    regrouping: &mut Regrouping,
) -> Result<(), Deadlock> {
    let (parked, live) = (warp.lanes, warp.live);
    let parked_for = |reason: u32| select(parked, |lane| mail.reasons[lane] == u64::from(reason));
    let [exchanging, polling, spinning] = [stop::EXCHANGE, stop::POLL, stop::SPIN].map(parked_for);
    let awaited =
        |lane: usize| if exchanging >> lane & 1 == 1 { mail.awaited[lane] & live } else { live };
    let agree = |a: usize, b: usize| match mail.reasons[a] == u64::from(stop::EXCHANGE) {
        true => exchanging >> b & 1 == 1 && awaited(a) == awaited(b),
        false => {
            parked >> b & 1 == 1
                && (mail.reasons[a], mail.awaited[a]) == (mail.reasons[b], mail.awaited[b])
        }
    };
    let absent = |lane: usize| lanes(awaited(lane)).find(|&other| !agree(lane, other));
    let met = select(exchanging, |lane| absent(lane).is_none());
    let (waiting, others_run) = (parked_for(stop::REGROUP), met | polling | spinning != 0);
    let regrouped = regrouping.release(fiber, waiting, others_run, mail);
    let going = met | regrouped;
    if going | polling | spinning != 0 {
        lanes(met).for_each(|lane| mail.published[lane] = mail.offered[lane]);
        warp.lanes = going | polling | spinning;
        warp.stop = match (going, polling) {
            (0, 0) => stop::SPIN,
            (_, 0) if spinning == 0 => stop::PAUSE,
            _ => stop::POLL,
        };
        return Ok(());
    }
    let first = lanes(if exchanging == 0 { parked } else { exchanging }).next().unwrap_or(0);
    if let Some(absent) = absent(first) {
        return Err(Deadlock { waiter: first, absent, is_parked: parked >> absent & 1 == 1 });
    }
    (warp.stop, warp.barrier, warp.place) =
        (mail.reasons[first] as u32, mail.awaited[first], mail.places[first]);
    warp.votes = select(parked, |lane| mail.offered[lane] != 0).count_ones();
    Ok(())
}
