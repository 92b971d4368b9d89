//! Settles a warp's plain accesses to whole words of one span, for as long as they are plainly right.
//!
//! Nearly all of a checked kernel's time is spent here. The loops have no iterators, so that an
//! unoptimised build is quick too, and each is a function of its own, so that it has the registers.

use super::access::{value, word_at};
use super::locate::Span;
use super::stamp::{Cell, Clock, Stamp};
use anywarp_hal::UNWRITTEN;
use anywarp_ptx::cpu::abi::Mail;

/// One warp's access.
pub(super) struct Quick<'a> {
    pub(super) span: &'a Span,
    pub(super) mail: &'a Mail,
    pub(super) bytes: usize,
    pub(super) clock: &'a Clock,
    /// The stamp of the warp's first lane, and that of the last time that all its lanes met.
    pub(super) first: Stamp,
    pub(super) warp_barrier: Stamp,
    /// The bits of a stamp that tell a warp's lanes apart.
    pub(super) lane_bits: u64,
}

impl Quick<'_> {
    /// Returns the lanes that are left.
    #[inline(always)]
    pub(super) fn settle(&self, writes: bool, lanes: u64) -> u64 {
        let span = self.span;
        if self.bytes < 4 || writes && !span.is_writable || !self.is_in_span(lanes) {
            return lanes;
        }
        // SAFETY: the accesses are aligned and in the span, and one that may be written has a shadow.
        unsafe {
            match (writes, span.is_shared) {
                (false, _) if span.may_be_unwritten && self.meets_the_mark(lanes) => lanes,
                (false, _) if span.shadow == 0 => 0,
                (false, false) if self.bytes == 4 => self.read::<false, true>(lanes),
                (false, true) if self.bytes == 4 => self.read::<true, true>(lanes),
                (true, false) if self.bytes == 4 => self.write::<false, true>(lanes),
                (true, true) if self.bytes == 4 => self.write::<true, true>(lanes),
                (false, false) => self.read::<false, false>(lanes),
                (false, true) => self.read::<true, false>(lanes),
                (true, false) => self.write::<false, false>(lanes),
                (true, true) => self.write::<true, false>(lanes),
            }
        }
    }

    /// Whether every access is aligned and in the span.
    #[inline(always)]
    fn is_in_span(&self, lanes: u64) -> bool {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn in_wider_vectors(quick: &Quick<'_>, lanes: u64) -> bool {
                quick.test_addresses(lanes)
            }
            // SAFETY: the processor has the feature.
            return unsafe { in_wider_vectors(self, lanes) };
        }
        self.test_addresses(lanes)
    }

    #[inline(always)]
    fn test_addresses(&self, mut lanes: u64) -> bool {
        let (base, last) = (self.span.base as u64, self.span.bytes.wrapping_sub(self.bytes) as u64);
        let (addresses, mut signs, mut low_bits) = (&self.mail.operands[0], 0, 0);
        // An address is outside if its distance from either end is negative.
        let mut add = |address: u64| {
            let offset = address.wrapping_sub(base);
            signs |= offset | last.wrapping_sub(offset) | last;
            low_bits |= address;
        };
        let (mut lane, whole) = (0, if lanes as u32 == u32::MAX { 32 } else { 0 });
        // The compiler makes vectors of this loop.
        while lane < whole {
            add(addresses[lane]);
            lane += 1;
        }
        lanes &= u64::MAX << lane;
        while lanes != 0 {
            add(addresses[lanes.trailing_zeros() as usize]);
            lanes &= lanes - 1;
        }
        signs >> 63 == 0 && low_bits & (self.bytes as u64 - 1) == 0
    }

    /// Whether any lane reads the value that unwritten memory holds.
    ///
    /// # Safety
    /// The accesses are in the span.
    unsafe fn meets_the_mark(&self, mut lanes: u64) -> bool {
        // SAFETY: the caller vouches for the addresses.
        while lanes != 0 && unsafe { word_at(self.address(lanes)) } != UNWRITTEN {
            lanes &= lanes - 1;
        }
        lanes != 0
    }

    /// The address of the lowest of these lanes.
    #[inline(always)]
    fn address(&self, lanes: u64) -> usize {
        self.mail.operands[0][lanes.trailing_zeros() as usize % 64] as usize
    }

    /// # Safety
    /// The accesses are aligned and in the span, which has a shadow.
    #[inline(never)]
    unsafe fn read<const IS_SHARED: bool, const IS_WORD: bool>(&self, mut lanes: u64) -> u64 {
        let (clock, first, origin) = (*self.clock, self.first, self.span.origin());
        let bytes = if IS_WORD { 4 } else { self.bytes };
        // Stamps that already stand for every read of this warp at this time.
        let (by_warps, by_lanes) = (clock.now.0 | Stamp::OTHER_WARPS, first.0 | Stamp::OTHER_LANES);
        while lanes != 0 {
            let me = Stamp(first.0 + u64::from(lanes.trailing_zeros()));
            let (mut address, end) = (self.address(lanes), self.address(lanes) + bytes);
            while address != end {
                // SAFETY: the caller vouches for the word.
                let cell = unsafe { Cell::of_word(origin, address) };
                let (write, read) = cell.get();
                if !clock.follows(me, write, IS_SHARED)
                    || IS_SHARED && write.0 < clock.shared_start.0
                {
                    return lanes;
                }
                if read.0 & !Stamp::THREAD_BITS != by_warps && read.0 & !self.lane_bits != by_lanes
                {
                    let is_alone = clock.follows(me, read, IS_SHARED);
                    cell.set_read(if is_alone {
                        me
                    } else {
                        read.and(me, self.lane_bits, self.warp_barrier)
                    });
                }
                address += 4;
            }
            lanes &= lanes - 1;
        }
        0
    }

    /// A store that is cut short here is made again in full.
    ///
    /// # Safety
    /// As for `read`, and the span may be written.
    #[inline(never)]
    unsafe fn write<const IS_SHARED: bool, const IS_WORD: bool>(&self, mut lanes: u64) -> u64 {
        let (clock, first, origin) = (*self.clock, self.first, self.span.origin());
        let bytes = if IS_WORD { 4 } else { self.bytes };
        while lanes != 0 {
            let lane = lanes.trailing_zeros();
            let (me, address) = (Stamp(first.0 + u64::from(lane)), self.address(lanes));
            let (values, mut offset) = (value(self.mail, lane as usize, bytes), 0);
            while offset != bytes {
                // SAFETY: the caller vouches for the word, and the mail has its value.
                unsafe {
                    let cell = Cell::of_word(origin, address + offset);
                    let ((write, read), new) = (cell.get(), *values.add(offset).cast::<u32>());
                    let is_ordered =
                        clock.follows(me, write, IS_SHARED) && clock.follows(me, read, IS_SHARED);
                    if !is_ordered || new == UNWRITTEN {
                        return lanes;
                    }
                    ((address + offset) as *mut u32).write_volatile(new);
                    cell.set_write(me);
                }
                offset += 4;
            }
            lanes &= lanes - 1;
        }
        0
    }
}
