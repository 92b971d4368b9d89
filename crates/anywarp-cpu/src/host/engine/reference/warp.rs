//! Which of a warp's stopped lanes may go on.

use crate::host::abi::engine::wait;
use crate::host::engine::lanes;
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
    /// `elsewhere` counts the other warps' changes to memory, and `holds_back` says whether a lane must
    /// not overtake at its position.
    pub(super) fn step<P: Ord>(
        &mut self,
        masks: &mut [u64],
        position: impl Fn(usize, u64) -> P,
        iteration: impl Fn(usize, u64) -> Option<Iteration>,
        elsewhere: impl Fn() -> u64,
        mut holds_back: impl FnMut(u64) -> bool,
    ) -> u64 {
        let (mut waiting, mut released, mut is_stuck) = (self.stepping, 0, true);
        let mut held = 0;
        while waiting != 0 && is_stuck {
            let (mut lowest, mut group) = (None, 0);
            for lane in lanes(waiting) {
                let here = position(lane, masks[lane]);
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
            if released != 0 && holds_back(masks[first]) {
                // A lane further on may still be the one that is waited for.
                (waiting, held) = (waiting & !group, held | group);
                continue;
            }
            let now = (group != waiting).then(|| iteration(first, masks[first])).flatten();
            is_stuck = now.is_some_and(|now| self.repeats(now, released == 0, &elsewhere))
                || self.steps_behind > MAX_STEPS_BEHIND;
            lanes(group).for_each(|lane| masks[lane] = group);
            (waiting, released) = (waiting & !group, released | group);
        }
        self.stepping = waiting | held;
        released
    }

    /// Whether these lanes are spinning. Repeats are counted only for the group that is furthest
    /// behind, `is_last`; once that spins, one repeat is enough for a group further on.
    fn repeats(&mut self, now: Iteration, is_last: bool, elsewhere: impl Fn() -> u64) -> bool {
        let slot = now.site % self.iterations.len();
        let is_repeat = std::mem::replace(&mut self.iterations[slot], now.digest) == now.digest;
        if is_last {
            let (count, before) = self.spins;
            self.spins = match (is_repeat, count) {
                (false, _) => (0, 0),
                (true, MAX_SPINS) => self.spins,
                (true, _) => {
                    let changes = elsewhere();
                    (if changes == before { count + 1 } else { 1 }, changes)
                }
            };
        }
        is_repeat && self.spins.0 == MAX_SPINS
    }
}

fn select(mask: u64, keep: impl Fn(usize) -> bool) -> u64 {
    lanes(mask).filter(|&lane| keep(lane)).fold(0, |kept, lane| kept | 1 << lane)
}

#[cfg(test)]
mod tests {
    use super::*;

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
        assert_eq!(warp.step(&mut masks, |_, at| at, |_, _| None, || 0, |_| false), 0b110);
        assert_eq!(masks, [9, 0b110, 0b110]);
        assert_eq!(warp.step(&mut masks, |_, at| at, |_, _| None, || 0, |_| false), 0b001);
    }

    /// How many steps lane 0 takes before lane 1, which is further on, takes one.
    fn steps_until_overtaken(digest: impl Fn(u32) -> u64, others: impl Fn(u32) -> u64) -> u32 {
        let mut warp = Warp::new(0b11);
        let is_overtaken = |&step: &u32| {
            warp.stop(0b11, wait::STEP);
            warp.step(
                &mut [1, 2],
                |_, at| at,
                |_, _| Some(Iteration { site: 0, digest: digest(step) }),
                || others(step),
                |_| false,
            ) == 0b11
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
