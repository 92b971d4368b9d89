//! The check of a warp's access, lane by lane.

use super::locate::Span;
use super::quick::Quick;
use super::stamp::{Cell, Stamp};
use super::worker::WorkerCheck;
use crate::host::engine::Verdict;
use crate::host::report::Report;
use anywarp_hal::UNWRITTEN;
use anywarp_pool::sync::lock;
use anywarp_ptx::cpu::abi::{Mail, Warp, event};
use anywarp_ptx::ir::Place;

/// One thread's access.
#[derive(Clone, Copy)]
pub(super) struct Access {
    /// Its [`event`].
    pub(super) kind: u32,
    pub(super) address: usize,
    pub(super) bytes: usize,
    pub(super) by: Stamp,
    pub(super) place: Place,
}

impl Access {
    pub(super) fn writes(&self) -> bool {
        !matches!(self.kind, event::READ | event::VOLATILE_READ)
    }

    pub(super) fn noun(&self) -> &'static str {
        if self.writes() { "write" } else { "read" }
    }

    /// Whether the checker is to carry it out.
    fn is_store(&self) -> bool {
        matches!(self.kind, event::WRITE | event::VOLATILE_WRITE)
    }
}

/// # Safety
/// The address is in a span's memory, so the whole word that holds it is mapped.
#[inline(always)]
pub(super) unsafe fn word_at(address: usize) -> u32 {
    // SAFETY: the caller vouches for the word, and it is aligned.
    unsafe { ((address & !3) as *const u32).read_volatile() }
}

impl WorkerCheck<'_> {
    pub(super) fn access(&mut self, warp: &Warp, mail: &Mail, event: u32) -> Result<(), Verdict> {
        let (kind, bytes, site) =
            (event & 255, event as usize >> 8 & 255, (event as usize >> 16) % self.sites.len());
        let (first, mut left) = (self.stamp(warp, 0), warp.lanes);
        self.races.note_access(kind);
        self.under_way.signals =
            self.under_way.signals.saturating_add((kind > event::WRITE).into());
        while left != 0 {
            if matches!(kind, event::READ | event::WRITE) {
                let (span, clock, lane_bits) =
                    (&self.sites[site], &self.clock, self.lanes as u64 - 1);
                let warp_barrier = self.races.warp_barrier(first);
                let quick = Quick { span, mail, bytes, clock, first, warp_barrier, lane_bits };
                left = quick.settle(kind == event::WRITE, left);
            }
            if left != 0 {
                let lane = left.trailing_zeros() as usize;
                let (address, by) = (mail.operands[0][lane] as usize, Stamp(first.0 + lane as u64));
                self.slowly(
                    warp,
                    site,
                    Access { kind, address, bytes, by, place: warp.place },
                    value(mail, lane, bytes),
                )?;
                left &= left - 1;
            }
        }
        Ok(())
    }

    /// Settles any access, and leaves its span at the site. `value` is what a store is to write.
    #[inline(never)]
    fn slowly(
        &mut self,
        warp: &Warp,
        site: usize,
        access: Access,
        value: *const u8,
    ) -> Result<(), Verdict> {
        let (mut at, end) = (access.address, access.address.wrapping_add(access.bytes));
        if !at.is_multiple_of(access.bytes) {
            return Err(Box::new(self.misaligned(warp, &access, "the access", access.bytes)).into());
        }
        while at != end {
            let part = Access { address: at, bytes: end.wrapping_sub(at), ..access };
            let span = self.locate(warp, site, &part)?;
            let part = Access { bytes: part.bytes.min(span.base + span.bytes - at), ..part };
            if !part.is_store() && part.kind != event::SWAP {
                self.require_written(warp, &span, &part)?;
            }
            self.touch(&span, part, value.wrapping_add(at - access.address))?;
            at += part.bytes;
        }
        Ok(())
    }

    /// It is enough that any byte of the access's words has been written, since a struct is copied with
    /// its padding.
    fn require_written(
        &mut self,
        warp: &Warp,
        span: &Span,
        access: &Access,
    ) -> Result<(), Verdict> {
        let words = access.address & !3..(access.address + access.bytes).next_multiple_of(4);
        // SAFETY: the words hold an access that lies in the span, and a shadow has room for them.
        let is_unwritten = unsafe {
            match span.is_shared {
                true => words.clone().all(|at| span.cell(at).get().0 < self.clock.shared_start),
                false => {
                    span.may_be_unwritten
                        && words.clone().step_by(4).all(|at| word_at(at) == UNWRITTEN)
                        && lock(&self.job.context.memory).unwritten.overlaps(&words)
                }
            }
        };
        if !is_unwritten {
            return Ok(());
        }
        // Another warp may be about to write it, and then the fault is the barrier that is missing.
        let bit = 1 << warp.number;
        if span.is_shared && self.delayed & bit == 0 {
            self.delayed |= bit;
            return Err(Verdict::Later);
        }
        // CUB reads a slot past its data on purpose, and then ignores the value.
        let is_cubs = || {
            let place = self.launch.kernel.ptx.module.describe(access.place);
            ["agent", "block", "thread", "warp"]
                .iter()
                .any(|it| place.contains(&format!("/cub/{it}/")))
        };
        if span.is_shared && is_cubs() {
            return Ok(());
        }
        let target = self.describe(access);
        let report = self.report(access, format!("read of uninitialised {}", target.space));
        Err(Box::new(report.note(target.whereabouts)).into())
    }

    /// Tests and stamps each word of an access that lies in a span, and carries out a store.
    fn touch(&mut self, span: &Span, access: Access, value: *const u8) -> Result<(), Box<Report>> {
        let (mut address, end) = (access.address, access.address + access.bytes);
        // Other workers may be reading a volatile place, so no number there is stored in halves.
        let whole_numbers = if access.kind == event::VOLATILE_WRITE { access.bytes / 8 } else { 0 };
        for at in 0..whole_numbers {
            // SAFETY: the bytes lie in a span that may be written, and the mail has their values.
            unsafe { (address as *mut [u8; 8]).add(at).write(*value.cast::<[u8; 8]>().add(at)) };
        }
        while address < end {
            let part = Access { address, bytes: end.min((address | 3) + 1) - address, ..access };
            let new = value.wrapping_add(address - access.address);
            // SAFETY: the address lies in the span.
            let cell = (span.shadow != 0).then(|| unsafe { span.cell(address) });
            if let Some(cell) =
                cell.filter(|_| matches!(access.kind, event::READ | event::WRITE | event::ATOMIC))
            {
                self.test(span, cell, &part, new)?;
            }
            if access.is_store() && address >= access.address + 8 * whole_numbers {
                // SAFETY: the bytes lie in a span that may be written, and the mail has their values.
                unsafe {
                    match part.bytes {
                        4 => {
                            (address as *mut u32).write_volatile(new.cast::<u32>().read_unaligned())
                        }
                        bytes => new.copy_to_nonoverlapping(address as *mut u8, bytes),
                    }
                }
            }
            if access.is_store()
                && span.may_be_unwritten
                // SAFETY: the address lies in the span.
                && unsafe { word_at(address) } == UNWRITTEN
            {
                lock(&self.job.context.memory).unwritten.remove(address & !3..(address | 3) + 1);
            }
            match (cell, access.kind) {
                (Some(cell), event::WRITE) => cell.set_write(access.by),
                // No thread runs at a block's time 0, so this stamp conflicts with nothing.
                (Some(cell), event::VOLATILE_WRITE | event::SWAP) if span.is_shared => {
                    cell.set_write(cell.get().0.max(self.clock.shared_start));
                }
                _ => {}
            }
            address += part.bytes;
        }
        Ok(())
    }

    /// Tests an access to part of a word for a race, and stamps it if it counts as a read. An atomic does:
    /// it conflicts only with plain writes, since a plain read is how a compare-and-swap loop starts.
    fn test(
        &self,
        span: &Span,
        cell: &Cell,
        access: &Access,
        new: *const u8,
    ) -> Result<(), Box<Report>> {
        let ((write, read), me) = (cell.get(), access.by);
        let follows = |earlier| self.clock.follows(me, earlier, span.is_shared);
        // SAFETY: the bytes lie in the span, and for a write the mail has as many.
        let is_same = |at: usize| unsafe {
            ((access.address + at) as *const u8).read_volatile() == *new.add(at)
        };
        let is_harmless = || access.kind == event::WRITE && (0..access.bytes).all(is_same);
        if write == Stamp::UNDER_WAY && !is_harmless() {
            return Err(self.too_early(access).into());
        }
        if !follows(write) && !is_harmless() && !self.is_ordered(me, write, true) {
            return Err(self.race(access, write, "write").into());
        }
        match access.kind {
            event::WRITE if follows(read) || is_harmless() || self.is_ordered(me, read, false) => {}
            event::WRITE => return Err(self.race(access, read, "read or atomic").into()),
            event::READ if !follows(read) => {
                cell.set_read(read.and(me, self.lanes as u64 - 1, self.races.warp_barrier(me)));
            }
            _ => cell.set_read(me),
        }
        Ok(())
    }
}

/// Where the mail has the bytes that a lane is to store.
#[inline(always)]
pub(super) fn value(mail: &Mail, lane: usize, bytes: usize) -> *const u8 {
    mail.operands[1..].as_ptr().cast::<u8>().wrapping_add(lane * bytes)
}
