//! Asynchronous copies into shared memory, and the barriers that live there.
//!
//! Kernel code makes each copy at once. Its words are then marked as under way until a thread waits for
//! them, and count as written at that moment, so a barrier that came before the wait orders nothing.
//!
//! A warp that sees the end of an `mbarrier`'s phase comes after all that the block did before that end.
//! That takes in threads which never arrived, so it may hide a race and never invents one.

use super::access::Access;
use super::stamp::{Cell, Stamp};
use super::worker::WorkerCheck;
use crate::host::engine::lanes;
use crate::host::report::Report;
use anywarp_ptx::cpu::abi::{Mail, Warp, event};
use std::collections::{BTreeMap, VecDeque};

/// A block that polls so often in a row, with no other step towards meeting, will never go on.
const MAX_IDLE_POLLS: u32 = 1 << 17;

/// What a block has under way. It is empty until a kernel makes a copy or uses an `mbarrier`.
#[derive(Default)]
pub(super) struct UnderWay {
    /// Each thread's.
    copies: Vec<Copies>,
    /// By their addresses.
    barriers: BTreeMap<u64, Barrier>,
    idle_polls: u32,
    /// The atomics and volatile accesses since the last poll, which is one itself.
    pub(super) signals: u32,
}

#[derive(Clone, Default)]
struct Copies {
    /// How many groups the thread has committed, and how many of its words have arrived.
    committed: u64,
    finished: usize,
    /// The cell of each word that is under way, and the number of its group.
    words: VecDeque<(*const Cell, u64)>,
}

#[derive(Default)]
struct Barrier {
    /// When its last phase ended.
    end: Stamp,
    /// The threads that have left their copies to it, and how many words each had started by then.
    copies: Vec<(Stamp, usize)>,
    /// How many of those belong to phases that have ended.
    ended: usize,
}

impl Copies {
    /// Stamps the oldest words, for as long as their number and their group's are wanted.
    fn finish(&mut self, stamp: Stamp, is_wanted: impl Fn(usize, u64) -> bool) {
        while let Some(&(cell, _)) = self.words.front().filter(|it| is_wanted(self.finished, it.1))
        {
            // SAFETY: it is a cell of shared memory's shadow, which outlives the worker's checker.
            unsafe { &*cell }.set_write(stamp);
            self.words.pop_front();
            self.finished += 1;
        }
    }
}

impl UnderWay {
    /// A block has ended. What it never waited for is unwritten for the next that has these shadows.
    pub(super) fn abandon(&mut self) {
        self.copies.iter_mut().for_each(|copies| copies.finish(Stamp::default(), |_, _| true));
        self.barriers.clear();
        self.idle_polls = 0;
    }
}

impl WorkerCheck<'_> {
    pub(super) fn note_copies(&mut self, warp: &Warp, mail: &Mail, event: u32) {
        self.under_way.copies.resize(self.job.threads_per_block(), Copies::default());
        self.races.note_access(event::WRITE);
        for lane in lanes(warp.lanes) {
            let (stamp, operand) = (self.stamp(warp, lane), mail.operands[0][lane]);
            let copies = &mut self.under_way.copies[stamp.thread()];
            match event & 255 {
                event::COMMIT => copies.committed += 1,
                event::WAIT => {
                    let before = copies.committed.saturating_sub(operand);
                    copies.finish(stamp, |_, group| group < before);
                }
                event::ATTACH => {
                    let barrier = self.under_way.barriers.entry(operand).or_default();
                    barrier.copies.push((stamp, copies.finished + copies.words.len()));
                }
                _ => {
                    for address in
                        (operand as usize..).step_by(4).take((event as usize >> 8 & 255) / 4)
                    {
                        let span = self.shared_spans.iter().find(|span| span.holds(address));
                        // SAFETY: a span of shared memory has a shadow, and this one holds the address.
                        let cell = span.map(|span| unsafe { span.cell(address) });
                        cell.inspect(|cell| cell.set_write(Stamp::UNDER_WAY));
                        copies.words.extend(cell.map(|cell| (&raw const *cell, copies.committed)));
                    }
                }
            }
        }
    }

    pub(super) fn end_phase(&mut self, warp: &Warp, mail: &Mail) {
        let now = self.fresh_time();
        for lane in lanes(warp.lanes) {
            let barrier = self.under_way.barriers.entry(mail.operands[0][lane]).or_default();
            (barrier.end, barrier.ended) = (now, barrier.copies.len());
        }
    }

    /// Each lane tells the address of the barrier whose phase has ended, or 0 if it hasn't.
    pub(super) fn note_poll(&mut self, warp: &Warp, mail: &Mail) -> Result<(), Box<Report>> {
        let UnderWay { copies, barriers, idle_polls, signals } = &mut self.under_way;
        *idle_polls = if std::mem::take(signals) > 1 { 0 } else { *idle_polls + 1 };
        for address in lanes(warp.lanes).map(|lane| mail.operands[0][lane]).filter(|&it| it != 0) {
            let barrier = barriers.entry(address).or_default();
            for (stamp, count) in barrier.copies.drain(..std::mem::take(&mut barrier.ended)) {
                copies[stamp.thread()].finish(stamp, |word, _| word < count);
            }
            self.races.see_phase(warp.number as usize, barrier.end);
            *idle_polls = 0;
        }
        if *idle_polls < MAX_IDLE_POLLS {
            return Ok(());
        }
        let by = self.stamp(warp, warp.lanes.trailing_zeros() as usize);
        let report = self.report_at(by, warp.place, "wait for a barrier that never completes");
        Err(report
            .note("fewer threads arrive than its count; one that leaves early must drop out")
            .into())
    }

    pub(super) fn too_early(&self, access: &Access) -> Report {
        let kind = format!("{} of shared memory that a copy is still writing", access.noun());
        self.report(access, kind).note(self.describe(access).whereabouts).note(
            "wait for the asynchronous copy first; if only the thread that started it does, the others \
             then need a barrier",
        )
    }
}
