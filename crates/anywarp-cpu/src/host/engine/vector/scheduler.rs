//! A system thread's part in a launch: it claims blocks, and runs their warps to the end.

use super::barriers::{Arrival, Barrier, Barriers, FiberSet, members};
use super::fibers::{Fibers, MAX_FIBERS};
use super::monitor::{Listener, tell};
use super::{Vector, parked};
use crate::host::engine::job::{Job, Stop, coordinates, no_resources};
use crate::host::engine::polling::Polling;
use crate::host::engine::processor::switch;
use crate::host::engine::regrouping::Regrouping;
use crate::host::engine::signal::{self, Watch};
use crate::host::report::{Place, Report, Xyz};
use anywarp_ptx::cpu::abi::{Mail, Warp, overlap, stop};
use anywarp_ptx::ir;
use std::cell::RefCell;

thread_local! {
    static FIBERS: RefCell<Option<Fibers>> = const { RefCell::new(None) };
}

pub(super) fn work(
    engine: &Vector<'_>,
    job: &Job<'_>,
    go_on: &dyn Fn() -> bool,
) -> Result<(), Stop> {
    signal::install();
    FIBERS.with_borrow_mut(|slot| {
        let fibers = match slot {
            Some(fibers) => fibers,
            None => slot.insert(Fibers::new().map_err(no_resources)?),
        };
        let all = FiberSet::MAX
            >> (MAX_FIBERS - fibers.start_launch(engine, job).map_err(no_resources)?);
        let watch = Watch { job, stacks: fibers.stacks(), recovery: None };
        let listener = engine.monitors.map(|monitors| {
            let (monitor, (finding, has_stopped)) =
                (monitors.for_worker(job, fibers.memory(engine)).into(), Default::default());
            Listener { job, monitor, finding, has_stopped }
        });
        let listener = listener.as_ref();
        let mut scheduler = Scheduler {
            engine,
            job,
            fibers,
            listener,
            barriers: Barriers::default(),
            regrouping: Regrouping::new(&job.function.futile_sites),
            linked: 0,
        };
        let lanes = engine.kernel.ptx.module.lanes();
        let warps = (job.threads_per_block() as u32).div_ceil(lanes);
        let band = if engine.entry.overlap == overlap::ROWS {
            job.block[0].div_ceil(lanes)
        } else {
            warps
        };
        let run = |number, first, count| {
            listener.inspect(|it| it.monitor.borrow_mut().start_block(number));
            let mut starts = (0..warps).step_by(band as usize);
            starts.try_for_each(|at| scheduler.run(all, first, count, [at, warps.min(at + band)]))
        };
        watch.during(|| job.each_row(go_on, engine.entry.overlap != overlap::BLOCK, run))
    })
}

pub(super) struct Scheduler<'a, 'l> {
    engine: &'a Vector<'a>,
    pub(super) job: &'a Job<'a>,
    fibers: &'a Fibers,
    pub(super) listener: Option<&'l Listener<'a>>,
    barriers: Barriers,
    regrouping: Regrouping,
    /// The fibers of the last pass, each of which still leads to the next.
    linked: FiberSet,
}

impl<'a> Scheduler<'a, '_> {
    /// A stopped fiber's state. It must be dropped before the next pass, and before another is made.
    pub(super) fn warp(&self, fiber: usize) -> &'a mut Warp {
        // SAFETY: the memory is this thread's and any bytes are valid there. Kernel code is stopped
        // whenever this code runs, and the callers keep one such reference at a time.
        unsafe { &mut *self.fibers.warp(fiber) }
    }

    pub(super) fn mail(&self, fiber: usize) -> &'a mut Mail {
        // SAFETY: as for `warp`, and `start_launch` has pointed the field at the fiber's own.
        unsafe { &mut *(*self.fibers.warp(fiber)).mail }
    }

    /// Runs a band of the warps of `count` blocks of a row: one whole block, if they wait for each other.
    fn run(
        &mut self,
        mut live: FiberSet,
        first: [u32; 3],
        count: u32,
        band: [u32; 2],
    ) -> Result<(), Stop> {
        // SAFETY: the memory is this thread's, and kernel code is stopped.
        let launch = unsafe { &mut *self.fibers.launch() };
        (launch.block, launch.next_warp, launch.end_x) = (first, band[0], first[0] + count);
        launch.band = band;
        launch.tell = Some(tell);
        launch.listener = self.listener.map_or(0, |it| std::ptr::from_ref(it) as usize);
        launch.free_reads = self.listener.map_or(0, |it| it.monitor.borrow().free_reads());
        self.barriers.clear();
        let (mut ready, mut at_grid_barrier, mut polling, mut progress) =
            (live, 0, Polling::default(), 0u32);
        while ready != 0 {
            self.pass(ready);
            if let Some(listener) = self.listener.filter(|it| it.has_stopped.get()) {
                return Err(listener.finding.take());
            }
            let mut has_polled = false;
            for fiber in members(std::mem::take(&mut ready)) {
                if self.warp(fiber).stop == stop::PARKED {
                    parked::release(
                        fiber,
                        self.warp(fiber),
                        self.mail(fiber),
                        &mut self.regrouping,
                    )
                    .map_err(|it| self.lanes_deadlock(fiber, &it))?;
                }
                let (&mut Warp { stop, barrier, votes, live: live_lanes, .. }, own) =
                    (self.warp(fiber), 1 << fiber);
                match stop {
                    stop::DONE => live &= !own,
                    stop::BARRIER | stop::ARRIVAL => {
                        let waits = stop == stop::BARRIER;
                        let arrival = Arrival { fiber: own, lanes: live_lanes, waits, votes };
                        let complete =
                            self.barriers.arrive(barrier as u32, (barrier >> 32) as u32, arrival);
                        ready |= if waits { 0 } else { own };
                        ready |= complete.map_or(Ok(0), |it| self.open(it))?;
                    }
                    stop::GRID_BARRIER => at_grid_barrier |= own,
                    stop::PAUSE => ready |= own,
                    stop::POLL | stop::SPIN => {
                        (ready, has_polled) = (ready | own, true);
                        progress = progress.wrapping_add((stop == stop::POLL).into());
                    }
                    _ => ready |= self.serve(fiber, stop).map(|()| own)?,
                }
            }
            ready |= self.barriers.take_complete(live).map_or(Ok(0), |it| self.open(it))?;
            if at_grid_barrier == live && live != 0 {
                self.wait_for_grid(live.trailing_zeros() as usize)?;
                ready = std::mem::take(&mut at_grid_barrier);
            }
            if has_polled {
                polling.note_pass(self.job, &[progress]).map_err(no_resources)?;
            }
            if self.job.context.has_failed() {
                return Err(None);
            }
        }
        if live == 0 { Ok(()) } else { Err(self.warps_deadlock(live)) }
    }

    /// Runs each of these fibers until it stops.
    fn pass(&mut self, fibers: FiberSet) {
        let own = self.fibers.warp(MAX_FIBERS);
        if std::mem::replace(&mut self.linked, fibers) != fibers {
            let next = members(fibers).skip(1).map(|fiber| self.fibers.warp(fiber)).chain([own]);
            members(fibers).zip(next).for_each(|(fiber, next)| self.warp(fiber).next = next);
        }
        // SAFETY: each fiber is at its start or has stopped, and the last leads back here. `Job::run`'s
        // caller has vouched for the kernel.
        unsafe { switch(own, self.fibers.warp(fibers.trailing_zeros() as usize)) };
    }

    /// Tells the warps at a barrier how many threads voted, and returns them.
    fn open(&self, barrier: Barrier) -> Result<FiberSet, Stop> {
        if barrier.votes != 0 {
            members(barrier.waiting).for_each(|fiber| self.warp(fiber).votes = barrier.votes);
        }
        if let Some(listener) = self.listener {
            let whole_block =
                members(barrier.waiting).filter(|&fiber| self.warp(fiber).barrier >> 32 == 0);
            let mut warps = Vec::from_iter(
                whole_block.map(|fiber| (self.warp(fiber).number, self.warp(fiber).live)),
            );
            warps.sort_unstable();
            listener.monitor.borrow_mut().pass_barrier(&warps)?;
        }
        Ok(barrier.waiting)
    }

    fn wait_for_grid(&self, fiber: usize) -> Result<(), Stop> {
        self.job.wait_for_grid(|kind| self.at_first_lane(fiber, kind))?;
        self.listener.inspect(|it| it.monitor.borrow_mut().pass_grid_barrier());
        Ok(())
    }

    fn place(&self, place: ir::Place) -> Place {
        Place::Line(self.engine.kernel.ptx.module.describe(place))
    }

    fn thread(&self, fiber: usize, lane: usize) -> [u32; 3] {
        let first = self.warp(fiber).number * self.engine.kernel.ptx.module.lanes();
        coordinates(u64::from(first) + lane as u64, self.job.block)
    }

    pub(super) fn at_lane(
        &self,
        fiber: usize,
        lane: usize,
        place: ir::Place,
        kind: &str,
    ) -> Report {
        // SAFETY: the memory is this thread's, and kernel code is stopped.
        let [_, y, z] = unsafe { (*self.fibers.launch()).block };
        let (block, thread) = ([self.warp(fiber).block_x, y, z], self.thread(fiber, lane));
        Report {
            place: self.place(place),
            block: Some(block),
            thread: Some(thread),
            ..Report::new(kind)
        }
    }

    fn first_lane(&self, fiber: usize) -> usize {
        self.warp(fiber).live.trailing_zeros() as usize
    }

    fn at_first_lane(&self, fiber: usize, kind: &str) -> Report {
        self.at_lane(fiber, self.first_lane(fiber), self.warp(fiber).place, kind)
    }

    fn lanes_deadlock(&self, fiber: usize, deadlock: &parked::Deadlock) -> Stop {
        let [own, theirs] =
            [deadlock.waiter, deadlock.absent].map(|lane| self.mail(fiber).places[lane]);
        let (report, other) = (
            self.at_lane(fiber, deadlock.waiter, own, "deadlock"),
            self.thread(fiber, deadlock.absent),
        );
        Some(Box::new(match deadlock.is_parked {
            true => report.waiting_for(other, self.place(theirs)),
            false => report
                .note(format!("it waits for thread {}, which is outside this recursive call", Xyz(other)))
                .note("on the CPU, the lanes of a warp that wait for each other must make such a call together")
                .note("a call through a pointer counts as one of every function with such parameters"),
        }))
    }

    fn warps_deadlock(&self, live: FiberSet) -> Stop {
        let first = live.trailing_zeros() as usize;
        let awaited = |fiber| (self.warp(fiber).stop, self.warp(fiber).barrier as u32);
        let report = self.at_first_lane(first, "deadlock");
        Some(Box::new(match members(live).find(|&other| awaited(other) != awaited(first)) {
            Some(other) => report.waiting_for(
                self.thread(other, self.first_lane(other)),
                self.place(self.warp(other).place),
            ),
            None => report.note("the barrier waits for more threads than can come"),
        }))
    }
}
