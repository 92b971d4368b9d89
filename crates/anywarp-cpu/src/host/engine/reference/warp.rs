//! Which of a warp's stopped lanes may go on.

use crate::host::abi::engine::wait;
use crate::host::engine::{lanes, select};
use std::cmp::Ordering;

/// How many steps some lanes may take while others wait further on. Past this the laggards are
/// assumed to be waiting for those others, even if their own state never repeats.
const MAX_STEPS_BEHIND: u32 = 1 << 18;

/// How many iterations lanes may spin, while no other warp changes memory, before they are taken to
/// be waiting for their own warp.
const MAX_SPINS: u32 = 16;

/// What a lane's state is at the top of a loop.
#[derive(Clone, Copy)]
pub(super) struct Iteration {
    /// Differs between loops that are near each other.
    pub(super) site: usize,
    pub(super) digest: u64,
}

/// Where a warp's stepping lanes stand. `mask` is what a lane left in its mask when it stopped. By
/// default, no lane is ever seen to spin, and none is held back.
pub(super) trait Positions {
    type Position: Ord;

    fn position(&self, lane: usize, mask: u64) -> Self::Position;

    /// The lane's state, if it is at the top of a loop.
    fn iteration(&self, _lane: usize, _mask: u64) -> Option<Iteration> {
        None
    }

    /// How many changes the other warps have made to memory.
    fn changes_elsewhere(&self) -> u64 {
        0
    }

    /// Whether the lanes at this position go on. It must be true if they are the lowest.
    fn lets_go(&mut self, _mask: u64, _are_lowest: bool) -> bool {
        true
    }
}

/// The lanes of a warp, by what they wait for.
#[derive(Clone, Copy, Default)]
pub(super) struct Warp {
    pub(super) live: u64,
    pub(super) barrier: u64,
    pub(super) grid: u64,
    pub(super) yielded: u64,
    whole: u64,
    part: u64,
    pub(super) stepping: u64,
    /// How many steps in a row some lanes have been behind the others.
    steps_behind: u32,
    /// The digests of their last iterations, by site.
    iterations: [u64; 16],
    /// How many iterations in a row were repeats, and the other warps' count of changes at the
    /// first of them.
    spins: (u32, u64),
}

impl Warp {
    pub(super) fn new(live: u64) -> Self {
        Self { live, ..Self::default() }
    }

    /// Notes why some lanes stopped.
    pub(super) fn stop(&mut self, lanes: u64, reason: u8) {
        match reason {
            wait::BARRIER => self.barrier |= lanes,
            wait::WHOLE_WARP => self.whole |= lanes,
            wait::PART_OF_WARP => self.part |= lanes,
            wait::STEP => self.stepping |= lanes,
            wait::YIELD => self.yielded |= lanes,
            wait::GRID => self.grid |= lanes,
            _ => self.live &= !lanes,
        }
    }

    /// The lanes that wait for an exchange.
    pub(super) fn exchanging(&self) -> u64 {
        self.whole | self.part
    }

    /// The live lanes that `lane`, which is exchanging, waits for.
    pub(super) fn partners(&self, lane: usize, masks: &[u64]) -> u64 {
        if self.part >> lane & 1 == 1 { masks[lane] & self.live } else { self.live }
    }

    /// Completes every exchange whose lanes have all arrived, and returns those lanes.
    pub(super) fn exchange(&mut self, masks: &mut [u64]) -> u64 {
        let (mut unseen, mut released) = (self.exchanging(), 0);
        while unseen != 0 {
            let first = unseen.trailing_zeros() as usize;
            let wanted = self.partners(first, masks);
            let alike = match self.part {
                0 => unseen,
                _ => select(unseen, |lane| self.partners(lane, masks) == wanted),
            };
            unseen &= !alike;
            // A lane that isn't in its own mask waits for nobody.
            let group = if alike & wanted == wanted { alike } else { alike & !wanted };
            lanes(group & self.part).for_each(|lane| masks[lane] = group & wanted);
            released |= group;
        }
        self.whole &= !released;
        self.part &= !released;
        released
    }

    /// Releases the stepping lanes with the lowest position, and tells each, in `masks`, which
    /// lanes are at its side.
    ///
    /// Lanes that spin may be waiting for some further on, as for a lock. Then the next lowest take
    /// a step too, as they would on a GPU. Lanes spin if a whole iteration left them as they were.
    pub(super) fn step(&mut self, masks: &mut [u64], positions: &mut impl Positions) -> u64 {
        let (mut waiting, mut released, mut is_stuck) = (self.stepping, 0, true);
        let mut held = 0;
        while waiting != 0 && is_stuck {
            let (mut lowest, mut group) = (None, 0);
            for lane in lanes(waiting) {
                let here = positions.position(lane, masks[lane]);
                match lowest.as_ref().map_or(Ordering::Less, |lowest| here.cmp(lowest)) {
                    Ordering::Less => (lowest, group) = (Some(here), 1 << lane),
                    Ordering::Equal => group |= 1 << lane,
                    Ordering::Greater => {}
                }
            }
            if released == 0 {
                self.steps_behind =
                    if group == waiting { 0 } else { self.steps_behind.saturating_add(1) };
            }
            let first = group.trailing_zeros() as usize;
            if !positions.lets_go(masks[first], released == 0) {
                // A lane further on may still be the one that is waited for.
                (waiting, held) = (waiting & !group, held | group);
                continue;
            }
            let now =
                (group != waiting).then(|| positions.iteration(first, masks[first])).flatten();
            is_stuck = now.is_some_and(|now| self.repeats(now, released == 0, positions))
                || self.steps_behind > MAX_STEPS_BEHIND;
            lanes(group).for_each(|lane| masks[lane] = group);
            (waiting, released) = (waiting & !group, released | group);
        }
        self.stepping = waiting | held;
        released
    }

    /// Whether these lanes are spinning. Repeats are counted only for the group that is furthest
    /// behind, `is_last`; once that spins, one repeat is enough for a group further on.
    fn repeats(&mut self, now: Iteration, is_last: bool, positions: &impl Positions) -> bool {
        let slot = now.site % self.iterations.len();
        let is_repeat = std::mem::replace(&mut self.iterations[slot], now.digest) == now.digest;
        if is_last {
            let (count, before) = self.spins;
            self.spins = match (is_repeat, count) {
                (false, _) => (0, 0),
                (true, MAX_SPINS) => self.spins,
                (true, _) => {
                    let changes = positions.changes_elsewhere();
                    (if changes == before { count + 1 } else { 1 }, changes)
                }
            };
        }
        is_repeat && self.spins.0 == MAX_SPINS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Lanes whose masks are their positions, each at the top of a loop.
    #[derive(Default)]
    struct Looping {
        digest: u64,
        others: u64,
    }

    impl Positions for Looping {
        type Position = u64;

        fn position(&self, _: usize, mask: u64) -> u64 {
            mask
        }

        fn iteration(&self, _: usize, _: u64) -> Option<Iteration> {
            Some(Iteration { site: 0, digest: self.digest })
        }

        fn changes_elsewhere(&self) -> u64 {
            self.others
        }
    }

    #[test]
    fn lanes_at_a_wide_exchange_wait_for_those_still_at_a_narrow_one() {
        let mut warp = Warp::new(0b1111);
        let mut masks = [0, 0, 0b1100, 0b1100];
        warp.stop(0b0011, wait::WHOLE_WARP);
        warp.stop(0b1100, wait::PART_OF_WARP);
        assert_eq!(warp.exchange(&mut masks), 0b1100);
        warp.stop(0b1100, wait::WHOLE_WARP);
        assert_eq!(warp.exchange(&mut masks), 0b1111);
    }

    #[test]
    fn an_exchange_does_not_wait_for_lanes_that_returned() {
        let mut warp = Warp::new(0b111);
        let mut masks = [0b111, 0b111, 0];
        warp.stop(0b011, wait::PART_OF_WARP);
        assert_eq!(warp.exchange(&mut masks), 0);
        warp.stop(0b100, wait::EXITED);
        assert_eq!(warp.exchange(&mut masks), 0b011);
        assert_eq!(masks[..2], [0b011, 0b011]);
    }

    #[test]
    fn the_lowest_position_steps_first() {
        let mut warp = Warp::new(0b111);
        let mut masks = [9, 4, 4];
        warp.stop(0b111, wait::STEP);
        assert_eq!(warp.step(&mut masks, &mut Looping::default()), 0b110);
        assert_eq!(masks, [9, 0b110, 0b110]);
        assert_eq!(warp.step(&mut masks, &mut Looping::default()), 0b001);
    }

    /// How many steps lane 0 takes before lane 1, which is further on, takes one.
    fn steps_until_overtaken(digest: impl Fn(u32) -> u64, others: impl Fn(u32) -> u64) -> u32 {
        let mut warp = Warp::new(0b11);
        let is_overtaken = |&step: &u32| {
            warp.stop(0b11, wait::STEP);
            warp.step(&mut [1, 2], &mut Looping { digest: digest(step), others: others(step) })
                == 0b11
        };
        (1..).find(is_overtaken).unwrap()
    }

    #[test]
    fn only_a_lane_that_spins_is_overtaken_soon() {
        assert_eq!(steps_until_overtaken(|step| u64::from(step.min(5)), |_| 0), 5 + MAX_SPINS);
        assert_eq!(steps_until_overtaken(|_| 1, |step| u64::from(step.min(99))), 98 + MAX_SPINS);
        assert_eq!(steps_until_overtaken(u64::from, |_| 0), MAX_STEPS_BEHIND + 1);
    }
}
