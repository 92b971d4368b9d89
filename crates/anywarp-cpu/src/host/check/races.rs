//! Whether two accesses that no barrier orders are a race.
//!
//! They aren't if warp calls order them, if a fence followed the first and an atomic or volatile
//! read preceded the second, or if the second stores the value that was there. Fences are tracked
//! by block and not by thread, which may hide a race and never invents one.

use super::worker::WorkerCheck;
use crate::host::abi::check::{Access, Question, Request, Stamp};
use crate::host::engine::lanes;
use crate::host::report::{Report, Xyz};
use std::sync::atomic::Ordering::Relaxed;

/// A conflicting store that was let through, to see whether it changes anything.
struct Suspect {
    question: Question,
    by: Stamp,
    before: [u8; 4],
}

#[derive(Default)]
pub(super) struct Races {
    /// A vector clock for each thread, with an entry for each lane of its warp: that lane's
    /// accesses before this stamp precede the thread's next. Empty until part of a warp
    /// synchronises.
    known: Vec<Stamp>,
    /// The pass of this block's last fence of any scope, and of its last for the whole device.
    block_fence: Option<u32>,
    device_fence: Option<u32>,
    suspects: Vec<Suspect>,
    /// The last address for which other workers' stores were waited for.
    awaited: usize,
}

impl Races {
    pub(super) fn start_block(&mut self) {
        (self.block_fence, self.device_fence) = (None, None);
    }
}

/// The bytes that a conflicting access, which is never wider than a word, is about.
fn contents(question: &Question) -> [u8; 4] {
    let mut bytes = [0; 4];
    for (offset, byte) in bytes.iter_mut().enumerate().take(question.bytes) {
        // SAFETY: a conflict is raised only inside a span with a shadow, which is a buffer, a
        // global or shared memory, and so stays mapped throughout the launch.
        *byte = unsafe { ((question.address + offset) as *const u8).read_volatile() };
    }
    bytes
}

impl WorkerCheck<'_> {
    fn warp_size(&self) -> usize {
        self.job.context.info.warp_size as usize
    }

    /// Notes that the lanes `met` of a warp synchronised, between passes.
    pub(super) fn order_lanes(&mut self, warp: usize, met: u64, is_whole: bool) {
        let now = self.checker().now;
        if is_whole {
            self.checker_mut().warp_barrier[warp] = now;
            return;
        }
        let size = self.warp_size();
        let threads = self.job.threads_per_block().next_multiple_of(size);
        let known = &mut self.races.known;
        known.resize(threads * size, Stamp::default());
        let row = |lane: usize| (warp * size + lane) * size..(warp * size + lane + 1) * size;
        let mut joined = [Stamp::default(); 64];
        for lane in lanes(met) {
            joined.iter_mut().zip(&known[row(lane)]).for_each(|(all, &one)| *all = one.max(*all));
        }
        lanes(met).for_each(|lane| joined[lane] = now);
        lanes(met).for_each(|lane| known[row(lane)].copy_from_slice(&joined[..size]));
    }

    pub(super) fn fence(&mut self, for_device: bool) {
        let now = self.checker().now;
        self.races.block_fence = Some(now.pass());
        if for_device && self.races.device_fence.replace(now.pass()) != Some(now.pass()) {
            self.launch.note_fence(now);
        }
    }

    fn is_ordered(&self, earlier: Stamp, was_write: bool) -> bool {
        let (me, size) = (self.checker().me, self.warp_size());
        let same_block = earlier.serial() == me.serial();
        // The pass number saturates, so in a very long block stamps can't show whether a barrier
        // came between two accesses. Missing a race is better than inventing one.
        if same_block && earlier.pass() == Stamp::LAST_PASS {
            return true;
        }
        let known = self.races.known.get(me.thread() * size + earlier.thread() % size);
        let same_warp = earlier.thread() / size == me.thread() / size && !earlier.has_other_warps();
        // The stamp doesn't say which other lanes read, so any partial warp barrier may have
        // ordered their reads.
        let may_have_met = earlier.has_other_lanes() && known.is_some();
        if same_block && same_warp && (may_have_met || known > Some(&earlier)) {
            return true;
        }
        let fence = || match same_block {
            true => self.races.block_fence,
            false => self.launch.last_fence(earlier.serial()),
        };
        // A write must come before the fence. A read needn't, because the atomic that signals the
        // fence to other threads follows it, and is stamped as a read.
        self.checker().acquired != 0 && fence().is_some_and(|at| !was_write || at >= earlier.pass())
    }

    pub(super) fn conflict(&mut self, question: &Question) -> Result<(), Box<Report>> {
        let (me, earlier) = (self.checker().me, Stamp::from_bits(question.value));
        if self.is_ordered(earlier, matches!(question.about, Request::WriteConflict)) {
            return Ok(());
        }
        if question.access != Access::Write {
            self.settle_writes()?;
            return Err(self.race(me, question).into());
        }
        // The words of one wide store are asked about in order, before any of them is written.
        let continues = |last: &Suspect| {
            (last.by, last.question.instruction) == (me, question.instruction)
                && last.question.address < question.address
        };
        if !self.races.suspects.last().is_some_and(continues) {
            self.settle_writes()?;
        }
        if earlier.serial() != me.serial() && self.races.awaited != question.address {
            self.writing().store(0, Relaxed);
            self.launch.wait_for_write(question.address);
            self.races.awaited = question.address;
        }
        self.races.suspects.push(Suspect {
            question: *question,
            by: me,
            before: contents(question),
        });
        Ok(())
    }

    /// Reports the first of the suspect stores that changed memory.
    pub(super) fn settle_writes(&mut self) -> Result<(), Box<Report>> {
        let changed = self.races.suspects.iter().find(|s| contents(&s.question) != s.before);
        let report = changed.map(|suspect| self.race(suspect.by, &suspect.question));
        self.races.suspects.clear();
        report.map_or(Ok(()), |report| Err(report.into()))
    }

    fn race(&self, by: Stamp, question: &Question) -> Report {
        let earlier = Stamp::from_bits(question.value);
        let target = self.describe(question);
        let theirs = match question.about {
            Request::WriteConflict => "write",
            _ => "read or atomic",
        };
        let is_own = (earlier.serial(), earlier.thread()) == (by.serial(), by.thread());
        let thread = match is_own {
            true => "another thread".into(),
            false => format!("thread {}", Xyz(self.thread_of(earlier))),
        };
        let block = Xyz(self.block_of(earlier));
        let remedy = match earlier.serial() == by.serial() {
            true => "put a barrier between them, or use atomics",
            false => "use atomics, a fence and a flag, or two launches",
        };
        self.report_by(by, question, format!("race in {}", target.space))
            .note(target.whereabouts)
            .note(format!(
                "nothing orders this {} after a {theirs} by {thread} of block {block}",
                question.access.noun()
            ))
            .note(remedy)
    }
}
