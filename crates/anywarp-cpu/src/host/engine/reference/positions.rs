//! Reads where stepping threads stand, from what `steps.h` leaves in their masks.

use super::warp::{Iteration, Positions};
use crate::host::abi::engine::{ASKS_FOR_LANES, Frame, Position};
use crate::host::engine::regrouping::Regrouping;
use std::hash::{DefaultHasher, Hash, Hasher as _};

/// The frames of a warp in the oldest ABI version, where a mask is the number of a step.
pub(super) struct Numbers<'a>(pub(super) &'a [Frame]);

impl Positions for Numbers<'_> {
    type Position = (u64, usize);

    fn position(&self, lane: usize, mask: u64) -> (u64, usize) {
        (mask, self.0[lane].ip)
    }
}

/// A warp whose masks are the addresses of positions.
pub(super) struct Paths<'a> {
    warp: usize,
    warp_size: usize,
    /// Where each of the block's threads has the start of its stack.
    tops: &'a [usize],
    /// Each thread's count of its changes to memory, doubled, with a flag in the lowest bit.
    changes: &'a [u32],
    regrouping: &'a mut Regrouping,
}

impl<'a> Paths<'a> {
    /// # Safety
    /// Each mask that the result is given is the address of a `Position` on the stack of that lane,
    /// which stays stopped for `'a`.
    pub(super) unsafe fn new(
        warp: usize,
        warp_size: usize,
        tops: &'a [usize],
        changes: &'a [u32],
        regrouping: &'a mut Regrouping,
    ) -> Self {
        Self { warp, warp_size, tops, changes, regrouping }
    }

    /// A position's path and its `own_frames`.
    fn read(&self, mask: u64) -> (&'a [u8], usize) {
        // SAFETY: `new`'s caller keeps the position alive, and its path is in the same stack frame.
        unsafe {
            let Position { path, bytes, own_frames } = *(mask as *const Position);
            (std::slice::from_raw_parts(path, bytes), own_frames)
        }
    }
}

impl<'a> Positions for Paths<'a> {
    type Position = &'a [u8];

    fn position(&self, _: usize, mask: u64) -> &'a [u8] {
        self.read(mask).0
    }

    /// Two equal digests of the kernel's stack frames in a row show that an iteration made no progress.
    fn iteration(&self, lane: usize, mask: u64) -> Option<Iteration> {
        let (path, own_frames) = self.read(mask);
        let start = Some(own_frames & !ASKS_FOR_LANES).filter(|&it| it != 0)?;
        let thread = self.warp * self.warp_size + lane;
        let bytes = self.tops[thread].saturating_sub(start);
        // SAFETY: the frames are on the stopped thread's stack, whose bytes all have a value since the
        // system mapped them.
        let frames = unsafe { std::slice::from_raw_parts(start as *const u8, bytes) };
        Some(Iteration {
            site: path.iter().map(|&byte| usize::from(byte)).sum(),
            digest: digest((frames, lane, self.changes[thread])),
        })
    }

    fn changes_elsewhere(&self) -> u64 {
        let others = self.changes.chunks(self.warp_size).enumerate().filter(|it| it.0 != self.warp);
        others.flat_map(|it| it.1).map(|&count| u64::from(count / 2)).sum()
    }

    fn lets_go(&mut self, mask: u64, are_lowest: bool) -> bool {
        let (path, own_frames) = self.read(mask);
        own_frames & ASKS_FOR_LANES == 0
            || self.regrouping.lets_go(self.warp, digest(path), are_lowest)
    }
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
