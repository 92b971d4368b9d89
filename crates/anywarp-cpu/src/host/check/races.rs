//! Whether two accesses that no barrier orders are a race.
//!
//! They aren't if warp calls or an `mbarrier` order them, or if a fence followed the first and an atomic or volatile
//! read preceded the second. Fences are tracked by block and not by thread, which may hide a race and
//! never invents one.

use super::access::Access;
use super::stamp::Stamp;
use super::worker::WorkerCheck;
use crate::host::abi::MAX_THREADS;
use crate::host::engine::lanes;
use crate::host::report::{Report, Xyz};
use anywarp_ptx::cpu::abi::{Mail, Warp, event};
use std::sync::atomic::Ordering::Relaxed;

#[derive(Default)]
pub(super) struct Races {
    /// For each 32 threads, the time at which their whole warp last synchronised.
    warp_barriers: [Stamp; MAX_THREADS / 32],
    /// For each warp, the latest end of an `mbarrier`'s phase that it has seen.
    phases: [Stamp; MAX_THREADS / 32],
    /// A vector clock for each thread, with an entry for each lane of its warp: that lane's
    /// accesses before this stamp precede the thread's next. Empty until part of a warp
    /// synchronises.
    known: Vec<Stamp>,
    /// The time of this block's last fence of any scope, and of its last for the whole device.
    block_fence: Option<u32>,
    device_fence: Option<u32>,
    /// Whether the block has made an atomic or a volatile read.
    has_acquired: bool,
    /// Whether any access has the present time. If none has, the time needn't move on.
    is_time_used: bool,
}

impl Races {
    pub(super) fn start_block(&mut self) {
        (self.block_fence, self.device_fence, self.has_acquired) = (None, None, false);
    }

    pub(super) fn note_access(&mut self, kind: u32) {
        self.is_time_used = true;
        self.has_acquired |= matches!(kind, event::VOLATILE_READ | event::ATOMIC | event::SWAP);
    }

    pub(super) fn see_phase(&mut self, warp: usize, end: Stamp) {
        self.phases[warp] = self.phases[warp].max(end);
    }

    #[inline(always)]
    pub(super) fn warp_barrier(&self, of: Stamp) -> Stamp {
        self.warp_barriers[of.thread() / 32]
    }
}

impl WorkerCheck<'_> {
    /// A time that is after every access so far.
    pub(super) fn fresh_time(&mut self) -> Stamp {
        if std::mem::take(&mut self.races.is_time_used) {
            self.clock.tick()
        } else {
            self.clock.now
        }
    }

    /// Notes that some lanes have each met those that they name.
    pub(super) fn meet(&mut self, warp: &Warp, mail: &Mail) -> Result<(), Box<Report>> {
        let (now, size, mut left) = (self.fresh_time(), self.lanes, warp.lanes);
        let first = warp.number as usize * size;
        while let Some(lane) = lanes(left).next() {
            let mask = mail.operands[0][lane];
            let alike = lanes(left)
                .filter(|&it| mail.operands[0][it] == mask)
                .fold(0, |all, it| all | 1 << it);
            if let Some(outside) = lanes(alike & !mask).next() {
                let report = self.report_at(
                    self.stamp(warp, outside),
                    warp.place,
                    "warp call by a lane outside its own mask",
                );
                return Err(report
                    .note(format!("the mask is {mask:#x}; only its lanes may make the call"))
                    .into());
            }
            left &= !alike;
            let met = mask & warp.live;
            if met & !warp.lanes != 0 && !self.launch.kernel.has_warned.swap(true, Relaxed) {
                log::warn!(
                    "{}: not portable: lanes come to this warp call by different branches, which faults \
                     on AMD; make the call once, after the branches have joined",
                    self.launch.kernel.ptx.module.describe(warp.place)
                );
            }
            if met == warp.live {
                self.races.warp_barriers[first / 32..][..size / 32].fill(now);
                continue;
            }
            let known = &mut self.races.known;
            known.resize(
                self.job.threads_per_block().next_multiple_of(size) * size,
                Stamp::default(),
            );
            let row = |lane: usize| (first + lane) * size..(first + lane + 1) * size;
            let mut joined = [Stamp::default(); 64];
            for lane in lanes(met) {
                joined
                    .iter_mut()
                    .zip(&known[row(lane)])
                    .for_each(|(all, &one)| *all = one.max(*all));
            }
            lanes(met).for_each(|lane| joined[lane] = now);
            lanes(met).for_each(|lane| known[row(lane)].copy_from_slice(&joined[..size]));
        }
        Ok(())
    }

    pub(super) fn fence(&mut self, is_for_device: bool) {
        let now = self.fresh_time();
        self.races.block_fence = Some(now.time());
        if is_for_device && self.races.device_fence.replace(now.time()) != Some(now.time()) {
            self.launch.note_fence(now);
        }
    }

    pub(super) fn is_ordered(&self, me: Stamp, earlier: Stamp, was_write: bool) -> bool {
        if earlier.has(Stamp::OTHER_BLOCKS) {
            // The stamp doesn't say which blocks read, so any fence may have ordered their reads.
            return self.races.has_acquired && self.launch.has_fences();
        }
        let (size, same_block) = (self.lanes, earlier.serial() == me.serial());
        // Time runs out in a very long block, and stamps then can't show whether a barrier came
        // between two accesses. Missing a race is better than inventing one.
        if same_block && self.clock.now.time() == Stamp::LAST_TIME {
            return true;
        }
        if same_block && earlier < self.races.phases[me.thread() / size] {
            return true;
        }
        let same_warp =
            earlier.thread() / size == me.thread() / size && !earlier.has(Stamp::OTHER_WARPS);
        let known = self.races.known.chunks(size).nth(me.thread()).unwrap_or_default();
        let has_met = match earlier.has(Stamp::OTHER_LANES) {
            // Nor does it say which lanes read, so any meeting of part of the warp since may have.
            true => known.iter().any(|&met| met > earlier),
            false => known.get(earlier.thread() % size) > Some(&earlier),
        };
        if same_block && same_warp && (earlier < self.races.warp_barrier(me) || has_met) {
            return true;
        }
        let fence = || {
            if same_block {
                self.races.block_fence
            } else {
                self.launch.last_fence(earlier.serial())
            }
        };
        // A write must come before the fence. A read needn't, because the atomic that signals the
        // fence to other threads follows it, and is stamped as a read.
        let is_before = |at: u32| at > earlier.time() || at == Stamp::LAST_TIME;
        self.races.has_acquired && fence().is_some_and(|at| !was_write || is_before(at))
    }

    /// `theirs` is what the earlier access was.
    pub(super) fn race(&self, access: &Access, earlier: Stamp, theirs: &str) -> Report {
        let (by, target) = (access.by, self.describe(access));
        let is_own_block = earlier.serial() == by.serial();
        let who = match (is_own_block, earlier.thread() == by.thread()) {
            (true, _) if earlier.has(Stamp::OTHER_BLOCKS) => "a thread of another block".into(),
            (true, true) => format!("another thread of block {}", Xyz(self.block_of(earlier))),
            _ => format!(
                "thread {} of block {}",
                Xyz(self.thread_of(earlier)),
                Xyz(self.block_of(earlier))
            ),
        };
        let remedy = match is_own_block && !earlier.has(Stamp::OTHER_BLOCKS) {
            true => "put a barrier between them, or use atomics",
            false => "use atomics, a fence and a flag, or two launches",
        };
        self.report(access, format!("race in {}", target.space))
            .note(target.whereabouts)
            .note(format!("nothing orders this {} after a {theirs} by {who}", access.noun()))
            .note(remedy)
    }
}
