//! The record of who made an access, and when.

use crate::host::abi::MAX_THREADS;
use std::sync::atomic::{AtomicU64, Ordering};

/// From the highest bits down: a block's serial number, its time, three flags and a thread. Every
/// block of every launch on a stream has a serial number of its own, and a block's time moves on
/// whenever some of its threads synchronise.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Stamp(pub(super) u64);

impl Stamp {
    /// A stamp for a read may stand for several. These say whose the others were.
    pub(super) const OTHER_LANES: u64 = MAX_THREADS as u64;
    pub(super) const OTHER_WARPS: u64 = Self::OTHER_LANES << 1;
    pub(super) const OTHER_BLOCKS: u64 = Self::OTHER_LANES << 2;

    /// The stamp of a write that an asynchronous copy has yet to finish. No access follows it.
    pub(super) const UNDER_WAY: Self = Self(u64::MAX);

    pub(super) const THREAD_BITS: u64 = MAX_THREADS as u64 - 1;
    const TIME_SHIFT: u32 = MAX_THREADS.ilog2() + 3;
    pub(super) const LAST_TIME: u32 = u32::MAX >> Self::TIME_SHIFT;
    pub(super) const TIME_BITS: u64 = (Self::LAST_TIME as u64) << Self::TIME_SHIFT;

    pub(super) fn new(serial: u32, time: u32) -> Self {
        Self(u64::from(serial) << 32 | u64::from(time) << Self::TIME_SHIFT)
    }

    pub(super) fn serial(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub(super) fn time(self) -> u32 {
        self.0 as u32 >> Self::TIME_SHIFT
    }

    pub(super) fn has(self, flags: u64) -> bool {
        self.0 & flags != 0
    }

    pub(super) fn thread(self) -> usize {
        self.0 as usize % MAX_THREADS
    }

    /// One stamp for these reads, which no barrier of the block has ordered, and for a later one.
    /// Another block's stays, since no such barrier ever will.
    #[inline(always)]
    pub(super) fn and(self, later: Self, lane_bits: u64, warp_barrier: Self) -> Self {
        let difference = (self.0 ^ later.0) & !Self::TIME_BITS;
        if difference >> 32 != 0 || self.0 & Self::OTHER_BLOCKS != 0 {
            Self(self.0 | Self::OTHER_BLOCKS)
        } else if difference & !(Self::OTHER_LANES | lane_bits) != 0 {
            Self(later.0 | Self::OTHER_WARPS)
        } else if self.0 < warp_barrier.0 {
            later
        } else {
            Self(later.0 | Self::OTHER_LANES)
        }
    }
}

/// The shadow of the bytes from one address to the end of its word. Workers share those of global memory.
#[repr(C)]
pub(super) struct Cell {
    write: AtomicU64,
    read: AtomicU64,
}

impl Cell {
    /// # Safety
    /// The address starts a word of the span with this [`origin`](super::locate::Span::origin).
    #[inline(always)]
    pub(super) unsafe fn of_word<'a>(origin: usize, address: usize) -> &'a Self {
        // SAFETY: a shadow has room for that cell, any bits are valid in it, and it outlives the launch.
        unsafe { &*(origin.wrapping_add(address * (size_of::<Self>() / 4)) as *const Self) }
    }

    /// The last write, whose value is then visible too, and the last reads.
    #[inline(always)]
    pub(super) fn get(&self) -> (Stamp, Stamp) {
        (Stamp(self.write.load(Ordering::Acquire)), Stamp(self.read.load(Ordering::Relaxed)))
    }

    /// This follows the store itself.
    #[inline(always)]
    pub(super) fn set_write(&self, by: Stamp) {
        self.write.store(by.0, Ordering::Release);
    }

    #[inline(always)]
    pub(super) fn set_read(&self, by: Stamp) {
        self.read.store(by.0, Ordering::Relaxed);
    }
}

/// A block's times, each as a stamp with no thread.
#[derive(Clone, Copy, Default)]
pub(super) struct Clock {
    pub(super) now: Stamp,
    /// The last barrier.
    pub(super) barrier: Stamp,
    /// The start of the block, and of the launch. A grid barrier counts as a new launch.
    pub(super) block_start: Stamp,
    pub(super) launch_start: Stamp,
    /// Shared memory is unwritten if its stamp is before this.
    pub(super) shared_start: Stamp,
}

impl Clock {
    /// Whether the access `me` comes after an `earlier` one by the order of launches, by a barrier or by
    /// being the same thread's.
    #[inline(always)]
    pub(super) fn follows(&self, me: Stamp, earlier: Stamp, is_shared: bool) -> bool {
        let before = if is_shared { self.barrier } else { self.launch_start };
        earlier.0 < before.0
            || (earlier.0 ^ me.0) & !Stamp::TIME_BITS == 0
            || earlier.0 >= self.block_start.0
                && earlier.0 < self.barrier.0
                && earlier.0 & Stamp::OTHER_BLOCKS == 0
    }

    /// Moves the time on, unless it has run out, and returns it.
    pub(super) fn tick(&mut self) -> Stamp {
        self.now = Stamp::new(self.now.serial(), Stamp::LAST_TIME.min(self.now.time() + 1));
        self.now
    }
}
