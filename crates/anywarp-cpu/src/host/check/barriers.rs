//! Whether a block's threads have all come to one barrier, through the same calls.

use super::stamp::Stamp;
use super::worker::WorkerCheck;
use crate::host::abi::MAX_THREADS;
use crate::host::engine::{coordinates, lanes};
use crate::host::report::{Report, Xyz};
use anywarp_ptx::cpu::abi::{Warp, event};
use anywarp_ptx::ir::Place;
use std::collections::HashMap;
use std::ops::Range;

/// A *path* is the places of some nested calls, and perhaps then of a barrier. Each is known by a number,
/// and the empty one is 0.
pub(super) struct Paths {
    /// The path that each adds a place to, and that place.
    steps: Vec<(u32, Place)>,
    numbers: HashMap<(u32, Place), u32>,
    /// Each thread's calls.
    calls: Vec<u32>,
    /// Each thread's way to its last barrier.
    barriers: Vec<u32>,
    /// The last step that was looked up, and its number.
    last: ((u32, Place), u32),
}

impl Paths {
    pub(super) fn new() -> Self {
        let (numbers, last) = Default::default();
        Self {
            steps: vec![Default::default()],
            numbers,
            calls: vec![0; MAX_THREADS],
            barriers: vec![0; MAX_THREADS],
            last,
        }
    }

    /// A thread may have ended inside a call.
    pub(super) fn start_block(&mut self, threads: usize) {
        self.calls[..threads].fill(0);
    }

    /// Notes a call, a return or a barrier of the threads from `first` on.
    pub(super) fn note(&mut self, warp: &Warp, first: usize, kind: u32) {
        let mut left = warp.lanes;
        while left != 0 {
            // Most often, all the lanes have one path.
            let run = first_run(left);
            let start = first + run.start;
            let path = self.calls[start];
            let is_shared = all_are(path, &self.calls[start..first + run.end]);
            let count = if is_shared { run.len() } else { 1 };
            let new = match kind {
                event::RETURN => self.steps[path as usize].0,
                _ => self.extended(path, warp.place),
            };
            let paths = if kind == event::BARRIER { &mut self.barriers } else { &mut self.calls };
            paths[start..][..count].fill(new);
            left &= u64::MAX.unbounded_shl((run.start + count) as u32);
        }
    }

    fn extended(&mut self, path: u32, place: Place) -> u32 {
        if self.last.0 != (path, place) {
            let number = *self.numbers.entry((path, place)).or_insert_with(|| {
                self.steps.push((path, place));
                self.steps.len() as u32 - 1
            });
            self.last = ((path, place), number);
        }
        self.last.1
    }

    /// The places on a thread's way to its last barrier, from that outwards.
    fn places(&self, thread: usize) -> impl Iterator<Item = Place> {
        let paths = std::iter::successors(Some(self.barriers[thread]), |&path| {
            Some(self.steps[path as usize].0)
        });
        paths.take_while(|&path| path != 0).map(|path| self.steps[path as usize].1)
    }
}

/// The lowest of a mask's runs of consecutive lanes.
fn first_run(lanes: u64) -> Range<usize> {
    let start = lanes.trailing_zeros();
    start as usize..(start + lanes.unbounded_shr(start).trailing_ones()) as usize
}

/// It has no early exit, so that it becomes vectors.
fn all_are(path: u32, paths: &[u32]) -> bool {
    paths.iter().fold(0, |differences, it| differences | it ^ path) == 0
}

impl WorkerCheck<'_> {
    pub(super) fn require_one_barrier(&self, warps: &[(u32, u64)]) -> Result<(), Box<Report>> {
        let mut threads = warps.iter().flat_map(|&(number, live)| {
            lanes(live).map(move |lane| number as usize * self.lanes + lane)
        });
        let Some(first) = threads.next() else { return Ok(()) };
        let (path, paths) = (self.paths.barriers[first], &self.paths.barriers);
        let agrees = |&(number, _): &(u32, u64)| {
            all_are(path, &paths[number as usize * self.lanes..][..self.lanes])
        };
        if warps.iter().all(agrees) {
            return Ok(());
        }
        // Those that differ may have exited.
        let Some(other) = threads.find(|&it| paths[it] != path) else {
            return Ok(());
        };
        // If both are in one function, the calls that led there are what differs.
        let pairs = self.paths.places(first).zip(self.paths.places(other));
        let (mine, theirs) = pairs
            .reduce(|found, next| if found.0 == found.1 { next } else { found })
            .unwrap_or_default();
        let note = format!(
            "thread {} waits at another barrier",
            Xyz(coordinates(other as u64, self.job.block))
        );
        let report =
            self.report_at(Stamp(self.clock.now.0 + first as u64), mine, "divergent barriers");
        Err(report.note_at(note, self.place(theirs)).into())
    }
}
