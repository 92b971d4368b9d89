//! Which of a warp's parked lanes may go on.

use crate::host::engine::regrouping::Regrouping;
use crate::host::engine::{lanes, select};
use anywarp_ptx::cpu::abi::{Mail, Warp, stop};

/// A lane that waits for one that will never come.
pub(super) struct Deadlock {
    pub(super) waiter: usize,
    pub(super) absent: usize,
    /// If not, that lane is outside the recursive function that the waiter is in.
    pub(super) is_parked: bool,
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
    // Lanes that can still run may come to join those that regroup, and so may those at an earlier place.
    let (mut waiting, mut going) = (parked_for(stop::REGROUP), met);
    let mut are_next = met | polling | spinning == 0;
    while let Some(site) = lanes(waiting).map(|lane| mail.awaited[lane]).min() {
        let group = select(waiting, |lane| mail.awaited[lane] == site);
        if regrouping.lets_go(fiber, site, std::mem::take(&mut are_next)) {
            going |= group;
        }
        waiting &= !group;
    }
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
