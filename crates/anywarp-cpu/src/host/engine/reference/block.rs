//! The scheduler of one block's threads.
//!
//! Threads run in passes: each runnable one runs until it stops, then jumps straight to the next.
//! Between passes this module decides who runs next. When every thread stopped for the same
//! reason, which is usual, the list of runnable threads is used again as it is.

use super::positions::{Numbers, Paths};
use super::warp::Warp;
use crate::host::abi::MAX_THREADS;
use crate::host::abi::engine::{Frame, State, wait};
use crate::host::engine::lanes;
use crate::host::engine::regrouping::Regrouping;

/// What follows a pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Next {
    /// Another pass.
    Run,
    /// Another pass, in which some thread may be polling for a change.
    Poll,
    /// Another pass, once the other blocks have reached the grid's barrier too.
    GridBarrier,
    /// Every thread has returned.
    Finished,
    /// The thread `waiter` waits for `absent`, which will never come.
    Deadlock { waiter: usize, absent: usize },
}

pub(super) struct Scheduler {
    threads: usize,
    warp_size: usize,
    /// The runnable threads in order, and then room for the scheduler's own frame.
    runnable: Box<[Frame]>,
    running: usize,
    /// Each stopped thread's frame, by its number. A pass is irregular unless every thread ran and
    /// stopped for the same reason; after such a pass this holds them all.
    stopped: Box<[Frame]>,
    /// Where each thread's stack starts.
    tops: Box<[usize]>,
    /// Whether a step's position is a path of ranks. In the oldest ABI version it is one number.
    has_paths: bool,
    warps: [Warp; MAX_THREADS / 32],
    /// Whether any of this block's passes was irregular, so that `warps` and `State::live` have
    /// to be reset for the next.
    needs_reset: bool,
    regrouping: Regrouping,
}

impl Scheduler {
    pub(super) fn new() -> Self {
        Self {
            threads: 0,
            warp_size: 32,
            runnable: vec![Frame::default(); MAX_THREADS + 1].into(),
            running: 0,
            stopped: vec![Frame::default(); MAX_THREADS].into(),
            tops: vec![0; MAX_THREADS].into(),
            has_paths: true,
            warps: Default::default(),
            needs_reset: true,
            regrouping: Regrouping::default(),
        }
    }

    /// Takes a launch's threads. They are used for every block that follows.
    pub(super) fn start_launch(
        &mut self,
        warp_size: usize,
        has_paths: bool,
        regrouping: Regrouping,
        threads: impl Iterator<Item = Frame>,
    ) {
        self.threads = self.runnable.iter_mut().zip(threads).map(|(slot, f)| *slot = f).count();
        self.running = self.threads;
        self.tops.iter_mut().zip(&self.runnable[..self.threads]).for_each(|(top, f)| *top = f.sp);
        (self.warp_size, self.has_paths) = (warp_size, has_paths);
        self.regrouping = regrouping;
        self.needs_reset = true;
    }

    pub(super) fn start_block(&mut self, state: &mut State) {
        let threads = self.threads;
        if self.running != threads {
            self.runnable[..threads].copy_from_slice(&self.stopped[..threads]);
            self.running = threads;
        }
        if std::mem::take(&mut self.needs_reset) {
            for index in 0..self.warp_count() {
                let lanes = (threads - index * self.warp_size).min(self.warp_size);
                self.warps[index] = Warp::new(u64::MAX >> (64 - lanes));
                state.live[index] = self.warps[index].live;
            }
        }
        state.votes = 0;
        clear(&mut state.waits[..threads]);
    }

    fn warp_count(&self) -> usize {
        self.threads.div_ceil(self.warp_size)
    }

    /// The first frame of the next pass, and the place for the scheduler's.
    pub(super) fn pass(&mut self) -> std::ops::Range<*mut Frame> {
        self.runnable[..self.running].as_mut_ptr_range()
    }

    pub(super) fn runnable(&self) -> &[Frame] {
        &self.runnable[..self.running]
    }

    /// The address of the instruction at which a thread stopped, after an irregular pass.
    pub(super) fn stopped_at(&self, thread: usize) -> usize {
        self.stopped[thread].ip - 1
    }

    /// Decides what follows a pass.
    pub(super) fn next(&mut self, state: &mut State) -> Next {
        let threads = self.threads;
        let waits = &mut state.waits[..threads];
        if self.running == threads && waits[1..] == waits[..threads - 1] {
            match waits[0] {
                wait::BARRIER => return pass_barrier(state),
                wait::EXITED => return Next::Finished,
                wait::WHOLE_WARP => {
                    clear(waits);
                    state.published[..threads].copy_from_slice(&state.offered[..threads]);
                    return Next::Run;
                }
                wait::YIELD => {
                    clear(waits);
                    return Next::Poll;
                }
                _ => {}
            }
        }
        self.needs_reset = true;
        let ran = self.park(state);
        self.running = 0;
        let mut next = Next::Run;
        for index in lanes(ran) {
            if self.warps[index].yielded | self.warps[index].stepping != 0 {
                next = Next::Poll;
            }
            let released = self.release_in_warp(index, state);
            self.resume(index, released);
        }
        if self.running > 0 { next } else { self.release_block(state) }
    }

    /// Records in each warp why its threads that just ran stopped. Returns those warps, as a mask.
    fn park(&mut self, state: &mut State) -> u64 {
        let (size, mut ran, mut at) = (self.warp_size, 0, 0);
        let shift = size.trailing_zeros();
        let runnable = &self.runnable[..self.running];
        while at < runnable.len() {
            let id = runnable[at].id as usize;
            let (index, lane) = (id >> shift, id & (size - 1));
            let whole = lane == 0
                && runnable
                    .get(at + size - 1)
                    .is_some_and(|last| last.id as usize == id + size - 1)
                && state.waits[id + 1..id + size] == state.waits[id..id + size - 1];
            ran |= 1 << index;
            if whole {
                self.warps[index].stop(u64::MAX >> (64 - size), state.waits[id]);
                self.stopped[id..id + size].copy_from_slice(&runnable[at..at + size]);
                at += size;
            } else {
                self.warps[index].stop(1 << lane, state.waits[id]);
                self.stopped[id] = runnable[at];
                at += 1;
            }
        }
        clear(&mut state.waits[..self.threads]);
        ran
    }

    fn release_in_warp(&mut self, index: usize, state: &mut State) -> u64 {
        let (size, first) = (self.warp_size, index * self.warp_size);
        let warp = &mut self.warps[index];
        let masks = &mut state.masks[first..first + size];
        let published = &mut state.published[first..first + size];
        let offered = &state.offered[first..first + size];
        state.live[index] = warp.live;
        // Every lane reads its results in the pass that releases it, so none are overwritten.
        let mut released = warp.exchange(masks);
        if released != 0 {
            published.copy_from_slice(offered);
        } else if warp.yielded == 0 || !self.has_paths {
            // Stepping lanes go only when no other lane can, because one that exchanges or yields
            // may be about to reach the same step.
            released = if self.has_paths {
                let (tops, changes) = (&self.tops[..], &state.changes[..self.threads]);
                // SAFETY: `step` passes on the masks of stepping lanes. Each has left the address of
                // its position there, and stays stopped during this call.
                let mut paths =
                    unsafe { Paths::new(index, size, tops, changes, &mut self.regrouping) };
                warp.step(masks, &mut paths)
            } else {
                warp.step(masks, &mut Numbers(&self.stopped[first..]))
            };
        }
        released | std::mem::take(&mut warp.yielded)
    }

    fn resume(&mut self, index: usize, mut lanes: u64) {
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            let count = (lanes >> lane).trailing_ones() as usize;
            let frames = &self.stopped[index * self.warp_size + lane..][..count];
            self.runnable[self.running..][..count].copy_from_slice(frames);
            self.running += count;
            lanes &= !(u64::MAX >> (64 - count) << lane);
        }
    }

    /// No warp can go on alone, so every live thread must be at one kind of barrier.
    fn release_block(&mut self, state: &mut State) -> Next {
        let size = self.warp_size;
        let warps = &self.warps[..self.warp_count()];
        let first = |of: fn(&Warp) -> u64| {
            warps.iter().enumerate().find_map(|(i, warp)| Some(i * size + lanes(of(warp)).next()?))
        };
        if let Some(waiter) = first(Warp::exchanging) {
            let (warp, base) = (&warps[waiter / size], waiter / size * size);
            let masks = &state.masks[base..];
            let wanted = warp.partners(waiter % size, masks);
            let absent = lanes(wanted)
                .find(|&l| warp.exchanging() >> l & 1 == 0 || warp.partners(l, masks) != wanted);
            return Next::Deadlock { waiter, absent: absent.map_or(waiter, |lane| base + lane) };
        }
        let next = match (first(|warp| warp.barrier), first(|warp| warp.grid)) {
            (None, None) => return Next::Finished,
            (Some(absent), Some(waiter)) => return Next::Deadlock { waiter, absent },
            (Some(_), None) => pass_barrier(state),
            (None, Some(_)) => Next::GridBarrier,
        };
        for index in 0..self.warp_count() {
            let live = self.warps[index].live;
            self.warps[index] = Warp::new(live);
            self.resume(index, live);
        }
        next
    }
}

fn pass_barrier(state: &mut State) -> Next {
    state.voted = std::mem::take(&mut state.votes);
    Next::Run
}

fn clear(waits: &mut [u8]) {
    // SAFETY: the bytes are the slice's. `fill` would be a slow loop in an unoptimised build.
    unsafe { waits.as_mut_ptr().write_bytes(wait::BARRIER, waits.len()) }
}
