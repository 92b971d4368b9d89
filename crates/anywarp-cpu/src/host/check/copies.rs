//! Asynchronous copies into shared memory.
//!
//! Kernel code makes each at once. Its words are then marked as under way until their thread waits for
//! them, and count as written at that moment, so a barrier that came before the wait orders nothing.

use super::access::Access;
use super::stamp::{Cell, Stamp};
use super::worker::WorkerCheck;
use crate::host::engine::lanes;
use crate::host::report::Report;
use anywarp_ptx::cpu::abi::{Mail, Warp, event};
use std::collections::VecDeque;

/// Each thread's copies. It is empty until a kernel makes one.
#[derive(Default)]
pub(super) struct Copies(Vec<Groups>);

#[derive(Clone, Default)]
struct Groups {
    committed: u64,
    /// The cell of each word that is under way, and the number of its group.
    words: VecDeque<(*const Cell, u64)>,
}

impl Groups {
    /// Stamps the words of the groups before this one.
    fn finish(&mut self, before: u64, stamp: Stamp) {
        while let Some(&(cell, _)) = self.words.front().filter(|(_, group)| *group < before) {
            // SAFETY: it is a cell of shared memory's shadow, which outlives the worker's checker.
            unsafe { &*cell }.set_write(stamp);
            self.words.pop_front();
        }
    }
}

impl Copies {
    /// A block has ended. What it never waited for is unwritten for the next that has these shadows.
    pub(super) fn abandon(&mut self) {
        self.0.iter_mut().for_each(|groups| groups.finish(u64::MAX, Stamp::default()));
    }
}

impl WorkerCheck<'_> {
    pub(super) fn note_copies(&mut self, warp: &Warp, mail: &Mail, event: u32) {
        self.copies.0.resize(self.job.threads_per_block(), Groups::default());
        self.races.note_access(event::WRITE);
        for lane in lanes(warp.lanes) {
            let (stamp, operand) = (self.stamp(warp, lane), mail.operands[0][lane]);
            let groups = &mut self.copies.0[stamp.thread()];
            match event & 255 {
                event::COMMIT => groups.committed += 1,
                event::WAIT => groups.finish(groups.committed.saturating_sub(operand), stamp),
                _ => {
                    for address in
                        (operand as usize..).step_by(4).take((event as usize >> 8 & 255) / 4)
                    {
                        let span = self.shared_spans.iter().find(|span| span.holds(address));
                        // SAFETY: a span of shared memory has a shadow, and this one holds the address.
                        let cell = span.map(|span| unsafe { span.cell(address) });
                        cell.inspect(|cell| cell.set_write(Stamp::UNDER_WAY));
                        groups.words.extend(cell.map(|cell| (&raw const *cell, groups.committed)));
                    }
                }
            }
        }
    }

    pub(super) fn too_early(&self, access: &Access) -> Report {
        let kind = format!("{} of shared memory that a copy is still writing", access.noun());
        self.report(access, kind).note(self.describe(access).whereabouts).note(
            "the thread that started the asynchronous copy must commit it and wait for it; \
             other threads then need a barrier",
        )
    }
}
