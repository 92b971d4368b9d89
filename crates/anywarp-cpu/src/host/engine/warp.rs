//! Which of a warp's stopped lanes may go on.

use super::abi::wait;

/// How often lanes at a low position may go ahead of the others. Without a limit, a loop that
/// waits for a lane further down the source would never end.
const MAX_OVERTAKES: u32 = 1000;

/// The set bits of `mask`, lowest first.
pub(crate) fn lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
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
    converging: u64,
    overtakes: u32,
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
            wait::CONVERGE => self.converging |= lanes,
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

    /// Completes every exchange whose lanes have all arrived, telling `met` of each, and returns
    /// those lanes.
    pub(super) fn exchange(&mut self, masks: &mut [u64], mut met: impl FnMut(u64)) -> u64 {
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
            if group & wanted != 0 {
                met(group & wanted);
            }
            released |= group;
        }
        self.whole &= !released;
        self.part &= !released;
        released
    }

    /// Releases the converging lanes with the lowest position, which `masks` holds, and replaces
    /// it with the lanes that stopped at the same instruction.
    pub(super) fn converge(&mut self, masks: &mut [u64], site: impl Fn(usize) -> usize) -> u64 {
        let Some(lowest) = lanes(self.converging).map(|lane| masks[lane]).min() else { return 0 };
        let mut released = select(self.converging, |lane| masks[lane] == lowest);
        self.overtakes = if released == self.converging { 0 } else { self.overtakes + 1 };
        if self.overtakes > MAX_OVERTAKES {
            released = self.converging;
        }
        let mut unseen = released;
        while let Some(first) = lanes(unseen).next() {
            let together = select(unseen, |lane| site(lane) == site(first));
            lanes(together).for_each(|lane| masks[lane] = together);
            unseen &= !together;
        }
        self.converging &= !released;
        released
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
        assert_eq!(warp.exchange(&mut masks, drop), 0b1100);
        warp.stop(0b1100, wait::WHOLE_WARP);
        assert_eq!(warp.exchange(&mut masks, drop), 0b1111);
    }

    #[test]
    fn an_exchange_does_not_wait_for_lanes_that_returned() {
        let mut warp = Warp::new(0b111);
        let mut masks = [0b111, 0b111, 0];
        warp.stop(0b011, wait::PART_OF_WARP);
        assert_eq!(warp.exchange(&mut masks, drop), 0);
        warp.stop(0b100, wait::EXITED);
        assert_eq!(warp.exchange(&mut masks, drop), 0b011);
        assert_eq!(masks[..2], [0b011, 0b011]);
    }

    #[test]
    fn the_lowest_position_converges_first() {
        let mut warp = Warp::new(0b111);
        let mut masks = [9, 4, 4];
        warp.stop(0b111, wait::CONVERGE);
        assert_eq!(warp.converge(&mut masks, |_| 0), 0b110);
        assert_eq!(warp.converge(&mut masks, |_| 0), 0b001);
    }
}
