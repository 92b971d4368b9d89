//! Orders accesses across streams.
//!
//! Each stream numbers its submissions, and each allocation records which of them touch which
//! bytes. A submission takes its leases only when nothing is left to wait for, so a later lease
//! never hides an earlier one. No thread waits for one stream's lock while it holds another's.

mod leases;
mod overlap;
mod ranges;
mod steps;
mod suspensions;
mod timeline;

use crate::sync::{AtomicU64, AtomicUsize, Mutex, MutexGuard, Ordering, lock};
use anywarp_hal::{Cause, Command, Context, Error, Launch, Mode, Pattern, Result, Stream};
pub(crate) use leases::{Claim, Key, conflicts};
use leases::{Obstacle, Table};
pub(crate) use overlap::Leeway;
pub use overlap::Overlap;
use std::sync::{Arc, OnceLock};
#[cfg(feature = "tune")]
pub(crate) use steps::freeze;
pub(crate) use steps::{Call, Found, Leftovers};
use timeline::Queue;
pub(crate) use timeline::{Rules, Ticket, Timeline};

/// The status that both vendors give to work that has not completed.
const NOT_READY: i32 = 600;
/// How many other streams a stream remembers having waited for.
const MAX_WAITED: usize = 64;

/// The ordering state of one context.
pub(crate) struct Order {
    pub(crate) backend: Box<dyn Context>,
    table: Mutex<Table>,
    /// The streams that can take work. While there is only one, fences are recorded only on demand.
    streams: AtomicUsize,
    /// Those of them that refuse conflicts. With any, every submission has a fence of its own.
    refusing: AtomicUsize,
    next_id: AtomicU64,
    /// The first fault, which every later call reports.
    fault: OnceLock<Error>,
    pub(crate) suspensions: suspensions::Suspensions,
}

/// The guards of a stream's lock and of the lease table.
type Locks<'a> = (MutexGuard<'a, Queue>, MutexGuard<'a, Table>);

/// Publishes a submission when dropped. One that the driver refused, or that panicked, stays as an
/// empty step: its leases end when the stream gets there.
struct Publish<'a>(&'a Timeline, u64);

impl Drop for Publish<'_> {
    fn drop(&mut self) {
        self.0.publish(self.1);
    }
}

impl Order {
    pub(crate) fn new(backend: Box<dyn Context>) -> Self {
        Self {
            backend,
            table: Mutex::default(),
            streams: AtomicUsize::new(0),
            refusing: AtomicUsize::new(0),
            next_id: AtomicU64::new(1),
            fault: OnceLock::new(),
            suspensions: Default::default(),
        }
    }

    #[inline]
    pub(crate) fn table(&self) -> MutexGuard<'_, Table> {
        lock(&self.table)
    }

    /// Fails if the device has faulted, or a library has suspended the context.
    #[inline]
    pub(crate) fn healthy(&self) -> Result<()> {
        self.fault.get().map_or_else(|| self.suspensions.check(), |fault| Err(fault.clone()))
    }

    pub(crate) fn has_faulted(&self) -> bool {
        self.fault.get().is_some()
    }

    /// Passes on a back end's result. The first fault is remembered, and is returned in place of
    /// any later one.
    #[inline]
    pub(crate) fn track_fault<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.note(error))
    }

    #[cold]
    fn note(&self, error: Error) -> Error {
        match error.cause() {
            Cause::Fault => self.fault.get_or_init(|| error).clone(),
            _ => error,
        }
    }

    /// Like [`track_fault`](Self::track_fault), and also fails if a callback has panicked or
    /// suspended the context meanwhile, which the back end knows nothing of.
    pub(crate) fn check_result<T>(&self, result: Result<T>) -> Result<T> {
        self.track_fault(result).and_then(|value| self.healthy().map(|()| value))
    }

    /// Starts numbering a stream, which stays open until [`Timeline::close`].
    pub(crate) fn open(&self, native: Stream, rules: Rules) -> Arc<Timeline> {
        self.streams.fetch_add(1, Ordering::Relaxed);
        self.refusing.fetch_add(rules.refuses.into(), Ordering::Relaxed);
        Arc::new(Timeline::new(native, rules, self.next_id.fetch_add(1, Ordering::Relaxed)))
    }

    /// Like [`open`](Self::open), for a stream that never takes work and so needs no `finish`.
    pub(crate) fn open_idle(&self, native: Stream) -> Arc<Timeline> {
        Arc::new(Timeline::new(
            native,
            Rules::default(),
            self.next_id.fetch_add(1, Ordering::Relaxed),
        ))
    }

    /// Notes that a stream takes no more work, and returns its last submission.
    pub(crate) fn finish(&self, timeline: &Arc<Timeline>) -> Ticket {
        self.streams.fetch_sub(1, Ordering::Relaxed);
        self.refusing.fetch_sub(timeline.rules.refuses.into(), Ordering::Relaxed);
        Ticket { timeline: timeline.clone(), number: timeline.submitted() }
    }

    /// Orders the stream after whatever conflicts with `claims`, or with `refuse` fails if anything
    /// does. Then leases them and calls `enqueue`. Returns the submission's number.
    #[inline(always)]
    pub(crate) fn submit(
        &self,
        timeline: &Arc<Timeline>,
        claims: &[Claim],
        refuse: bool,
        enqueue: impl FnOnce(Stream) -> Result<()>,
    ) -> Result<u64> {
        self.in_turn(timeline, claims, refuse, |queue| {
            self.restore_order(timeline, queue)?;
            enqueue(timeline.native)
        })
    }

    /// Like [`submit`](Self::submit), for a launch, which starts as soon as it can.
    ///
    /// # Safety
    /// The launch is sound to run, and touches only what `claims` cover.
    #[inline(always)]
    pub(crate) unsafe fn launch(
        &self,
        timeline: &Arc<Timeline>,
        claims: &[Claim],
        launch: &mut Launch<'_>,
        leeway: Leeway,
    ) -> Result<u64> {
        self.in_turn(timeline, claims, timeline.rules.refuses, |Queue { window, .. }| {
            let was_out_of_order = window.is_out_of_order;
            window.admit(launch, leeway, claims);
            #[cfg(feature = "_test-hooks")]
            crate::test_hooks::spoil_prologue(leeway.start > Default::default(), launch);
            // SAFETY: the stream is open, and the leases keep what the launch uses until it completes.
            unsafe { self.backend.execute(timeline.native, Command::Launch(launch)) }.inspect_err(
                |_| {
                    window.interrupt();
                    window.is_out_of_order = was_out_of_order;
                },
            )
        })
    }

    /// Has `enqueue` put a submission in the stream, behind all that came before it.
    #[inline(always)]
    fn in_turn(
        &self,
        timeline: &Arc<Timeline>,
        claims: &[Claim],
        refuse: bool,
        enqueue: impl FnOnce(&mut Queue) -> Result<()>,
    ) -> Result<u64> {
        let (mut queue, number) = self.accept(timeline, claims, refuse)?;
        let publish = Publish(timeline, number);
        self.send_held(timeline, &mut queue)?;
        self.track_fault(enqueue(&mut queue))?;
        drop(publish);
        self.fence(timeline, number);
        Ok(number)
    }

    /// Deals with what conflicts with `claims`, and leases them to a new submission. Returns its
    /// number, with the stream's lock held.
    #[inline(always)]
    fn accept<'a>(
        &'a self,
        timeline: &'a Arc<Timeline>,
        claims: &[Claim],
        refuse: bool,
    ) -> Result<(MutexGuard<'a, Queue>, u64)> {
        #[cfg(feature = "_test-hooks")]
        let claims = crate::test_hooks::tracked(claims);
        let (mut guard, mut table) = (lock(&timeline.queue), self.table());
        if !table.is_clear(claims, timeline) {
            (guard, table) =
                self.track_fault(self.resolve_conflicts(timeline, claims, refuse, (guard, table)))?;
        }
        let number = timeline.next_number();
        table.lease(claims, timeline, number);
        Ok((guard, number))
    }

    /// Gives the submission just published a fence, if another stream may want one.
    #[inline(always)]
    fn fence(&self, timeline: &Timeline, number: u64) {
        let is_exact = || self.refusing.load(Ordering::Relaxed) > 0;
        if self.streams.load(Ordering::Relaxed) > 1 && (timeline.wants_fence(number) || is_exact())
        {
            // An error is ignored: the work is enqueued, and whoever needs the fence records it.
            let _ = self.track_fault(timeline.mark(&*self.backend));
        }
    }

    /// Readies the stream for work that isn't a launch of ours. A library's kernel may start early
    /// too, and wait for the last kernel alone. So after launches that ran side by side, a fill is put
    /// between, which waits for them all.
    #[inline]
    fn restore_order(&self, timeline: &Timeline, Queue { window, .. }: &mut Queue) -> Result<()> {
        window.interrupt();
        if let Some(dst) = timeline.rules.scratch.filter(|_| window.is_out_of_order) {
            let fill = Command::Fill { dst, pattern: Pattern::U32(0), count: 1 };
            // SAFETY: the stream is open, and the bytes are its own for as long as it is.
            unsafe { self.backend.execute(timeline.native, fill)? };
            window.is_out_of_order = false;
        }
        Ok(())
    }

    /// Returns once the driver has the submission, which another thread may be enqueuing, or a step
    /// holding back. The caller holds no stream's lock.
    fn await_publication(&self, Ticket { timeline, number }: &Ticket) -> Result<()> {
        if timeline.submitted() < *number {
            self.send_held(timeline, &mut lock(&timeline.queue))?;
        }
        Ok(())
    }

    /// Deals with each obstacle, and returns with both locks held and none left.
    #[inline(never)]
    fn resolve_conflicts<'a>(
        &'a self,
        timeline: &'a Arc<Timeline>,
        claims: &[Claim],
        refuse: bool,
        (mut guard, mut table): Locks<'a>,
    ) -> Result<Locks<'a>> {
        loop {
            let waited = |other: &Timeline| {
                guard.waited.iter().find(|(id, _)| *id == other.id).map_or(0, |(_, number)| *number)
            };
            let Some(obstacle) = table.obstacle(claims, Some(timeline), waited, refuse) else {
                break;
            };
            let version = table.version;
            drop(table);
            let (mut is_clear, is_inherited) = (false, matches!(obstacle, Obstacle::Inherited(_)));
            match obstacle {
                Obstacle::Host => {
                    return Err(not_ready(
                        "the host holds a guard on the buffer; drop the guard first",
                    ));
                }
                // A step must send what it holds back even so, or trying again would never help.
                Obstacle::Access(ticket, _) if refuse && !ticket.is_held_back() => {
                    if !self.poll(&ticket)? {
                        return Err(not_ready(
                            "another stream's access to the same bytes has not completed, and this \
                             stream refuses conflicts; wait for that work, then try again",
                        ));
                    }
                }
                Obstacle::Access(ticket, _) | Obstacle::Inherited(ticket)
                    if refuse && !is_inherited || ticket.timeline.submitted() < ticket.number =>
                {
                    drop(guard);
                    self.await_publication(&ticket)?;
                    guard = lock(&timeline.queue);
                }
                Obstacle::Access(Ticket { timeline: ref other, number }, _)
                | Obstacle::Inherited(Ticket { timeline: ref other, number }) => {
                    // What is held back came first, and the other stream's work may be waiting for it.
                    self.send_held(timeline, &mut guard)?;
                    guard.window.interrupt();
                    let covered = other.enqueue_wait(&*self.backend, number, timeline.native)?;
                    match guard.waited.iter_mut().find(|(id, _)| *id == other.id) {
                        Some((_, waited)) => *waited = covered,
                        None => guard.waited.push((other.id, covered)),
                    }
                    is_clear = matches!(obstacle, Obstacle::Access(_, true));
                }
            }
            table = self.table();
            if is_clear && table.version == version {
                break;
            }
        }
        // The list is cleared only after the loop, which needs every entry in order to finish.
        if guard.waited.len() > MAX_WAITED {
            guard.waited.clear();
        }
        Ok((guard, table))
    }

    /// Records a fence for a published submission, unless it has one, so that a wait for it doesn't
    /// also wait for much later work. Its stream must be open.
    pub(crate) fn mark(&self, timeline: &Timeline, number: u64) -> Result<()> {
        self.track_fault(timeline.cover(&*self.backend, number))
    }

    /// Whether the submission has completed. It doesn't wait, and leaves what a step holds back.
    pub(crate) fn poll(&self, ticket: &Ticket) -> Result<bool> {
        self.check_result(ticket.timeline.poll(&*self.backend, ticket.number))
    }

    /// Waits on the host for the submission.
    pub(crate) fn wait(&self, ticket: &Ticket) -> Result<()> {
        self.await_publication(ticket)?;
        self.check_result(ticket.timeline.wait(&*self.backend, ticket.number))
    }

    /// Waits for whatever conflicts with the host's access to a whole allocation, and leases it.
    pub(crate) fn lease_to_host(&self, key: Key, mode: Mode) -> Result<()> {
        let claim = [Claim::whole(key, mode)];
        loop {
            let mut table = self.table();
            match table.obstacle(&claim, None, |_| 0, false) {
                Some(Obstacle::Access(ticket, _) | Obstacle::Inherited(ticket)) => {
                    drop(table);
                    self.wait(&ticket)?;
                }
                Some(Obstacle::Host) | None => {
                    table.begin_host_lease(key, mode);
                    return Ok(());
                }
            }
        }
    }
}

#[cold]
fn not_ready(why: &str) -> Error {
    Error::new(Cause::NotReady, why).with_code(NOT_READY)
}
