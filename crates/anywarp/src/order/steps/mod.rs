//! Steps: work that a stream holds back, in order to send it as one graph.
//!
//! In a step, a submission is checked, numbered and leased as always. Only its publication waits.
//! So memory is kept and reused as always too, and whoever needs a submission that isn't published
//! takes the stream's lock and sends what is held back. A remembered graph owns no buffer and no
//! kernel. It runs only once it has been made equal to the work at hand.

mod batch;
mod graphs;
mod recent;

use super::timeline::{Queue, Ticket, Timeline};
use super::{Claim, Order};
use crate::sync::{Ordering, lock};
use anywarp_hal::{Capture, Cause, Command, Error, Graph, Launch, Result};
use batch::Batch;
#[cfg(feature = "tune")]
pub(crate) use batch::freeze;
use graphs::Graphs;
pub(crate) use recent::Found;
use recent::Recent;
use std::sync::{Arc, Weak};

/// With this many commands held back, they are sent, so that the device doesn't stand idle.
const MAX_BATCH: usize = 4096;
/// The most nodes in all of a stream's graphs. A node takes a few KiB of the device's memory.
const MAX_NODES: usize = 32_768;
/// The most calls of libraries that a stream remembers.
const MAX_CALLS: usize = 4096;
/// How many of a step's allocations are watched to see whether they outlive it.
const MAX_WATCHED: usize = 1 << 16;

/// What a library enqueued for one call.
pub(crate) struct Call {
    /// Unique in the process, for good.
    pub(crate) id: u64,
    pub(crate) capture: Capture,
    /// A graph of the capture alone.
    pub(crate) graph: Graph,
    /// Keeps both.
    pub(crate) _owner: Box<dyn Send + Sync>,
}

/// What a stream no longer needs, once the work that it has numbered has completed.
#[derive(Default)]
pub(crate) struct Leftovers {
    pub(crate) graphs: Vec<Graph>,
    pub(crate) values: Vec<Box<dyn Send>>,
}

impl Leftovers {
    fn add_calls(&mut self, calls: Vec<Option<Arc<Call>>>) {
        self.values.extend(calls.into_iter().flatten().map(|call| Box::new(call) as _));
    }
}

/// What is held back, under the stream's lock.
#[derive(Default)]
pub(super) struct Held {
    batch: Batch,
    /// The last submission in the batch, or 0 if there is none.
    last: u64,
    graphs: Graphs,
}

/// What the thread that runs a step knows of the earlier ones.
#[derive(Default)]
pub(crate) struct History {
    /// `None` for a call that can't be captured.
    calls: Recent<Option<Arc<Call>>, MAX_CALLS>,
    /// This step's allocations.
    made: Vec<Weak<dyn Send + Sync>>,
    /// For each allocation of the last step, whether it outlived that.
    outlived: Vec<bool>,
    /// How many values `keep_alive` has been given in steps.
    pub(crate) values_kept: u64,
}

impl History {
    pub(crate) fn find_call(&mut self, key: &[u8]) -> Found<Option<Arc<Call>>> {
        self.calls.find(key, 1, |call| call.clone())
    }

    pub(crate) fn keep_call(&mut self, key: &[u8], call: Option<Arc<Call>>) {
        self.calls.keep(key, call, 1);
    }

    /// Whether the next allocation will probably be dropped before the step ends.
    pub(crate) fn expects_temporary(&self) -> bool {
        self.outlived.get(self.made.len()) != Some(&true)
    }

    pub(crate) fn note_allocation(&mut self, allocation: Weak<dyn Send + Sync>) {
        if self.made.len() < MAX_WATCHED {
            self.made.push(allocation);
        }
    }
}

/// A number that no other running thread has, and not 0.
#[inline]
fn this_thread() -> usize {
    thread_local!(static PLACE: u8 = const { 0 });
    PLACE.with(|place| std::ptr::from_ref(place).addr())
}

impl Timeline {
    /// Starts a step of this thread's, unless the stream is in one.
    pub(crate) fn begin_step(&self) -> bool {
        self.stepper
            .compare_exchange(0, this_thread(), Ordering::Acquire, Ordering::Relaxed)
            .is_ok()
    }

    /// Whether this thread is in a step of the stream. Other threads' work is never held back.
    #[inline]
    pub(crate) fn is_stepping(&self) -> bool {
        let stepper = self.stepper.load(Ordering::Relaxed);
        stepper != 0 && stepper == this_thread()
    }

    /// Whether there is work to send.
    pub(crate) fn holds_back(&self) -> bool {
        self.is_holding.load(Ordering::Acquire)
    }

    /// Gives up all that a closed stream remembers.
    pub(crate) fn forget_steps(&self) -> Leftovers {
        let mut leftovers = Leftovers::default();
        lock(&self.queue).held.graphs.clear(&mut leftovers);
        leftovers.add_calls(lock(&self.history).calls.clear());
        leftovers
    }
}

impl Ticket {
    pub(crate) fn is_held_back(&self) -> bool {
        self.timeline.holds_back() && self.timeline.submitted() < self.number
    }
}

impl Order {
    /// Sends what is held back, and ends this thread's step.
    pub(crate) fn end_step(&self, timeline: &Arc<Timeline>) -> (Result<()>, Leftovers) {
        let mut leftovers = Leftovers::default();
        let sent = {
            let queue = &mut *lock(&timeline.queue);
            let sent = self.send_held(timeline, queue);
            queue.held.graphs.end_step(&mut leftovers);
            sent
        };
        let History { calls, made, outlived, .. } = &mut *lock(&timeline.history);
        leftovers.add_calls(calls.end_step());
        outlived.clear();
        outlived.extend(made.drain(..).map(|allocation| allocation.strong_count() > 0));
        timeline.stepper.store(0, Ordering::Release);
        (sent, leftovers)
    }

    /// Sends what the stream holds back. The caller holds no stream's lock.
    #[inline]
    pub(crate) fn hasten(&self, timeline: &Arc<Timeline>) -> Result<()> {
        if timeline.holds_back() {
            self.send_held(timeline, &mut lock(&timeline.queue))
        } else {
            Ok(())
        }
    }

    /// Like [`poll`](Self::poll), for a caller that will go on asking, and so must not be left waiting
    /// for a step to end. It holds no stream's lock.
    pub(crate) fn poll_for_user(&self, ticket: &Ticket) -> Result<bool> {
        if ticket.is_held_back() {
            self.hasten(&ticket.timeline)?;
        }
        self.poll(ticket)
    }

    /// Like [`launch`](Self::launch), but holds it back. It comes with its parameters' sizes and its module's key.
    ///
    /// # Safety
    /// As for `launch`.
    pub(crate) unsafe fn hold_launch(
        &self,
        timeline: &Arc<Timeline>,
        claims: &[Claim],
        launch: &Launch<'_>,
        (sizes, module): (&[u32], super::Key),
    ) -> Result<u64> {
        // SAFETY: the launch is ready to enqueue, so its parameters can be read.
        self.hold(timeline, claims, |batch| unsafe { batch.push_launch(launch, sizes, module) })
    }

    /// Holds back copies and fills.
    ///
    /// # Safety
    /// They are sound to run, and touch only what `claims` cover.
    pub(crate) unsafe fn hold_commands(
        &self,
        timeline: &Arc<Timeline>,
        claims: &[Claim],
        commands: &mut dyn Iterator<Item = Command<'_>>,
    ) -> Result<u64> {
        self.hold(timeline, claims, |batch| batch.push_memory(commands, claims))
    }

    /// Holds back another run of a library's call.
    ///
    /// # Safety
    /// It is sound to run, and touches only what `claims` cover.
    pub(crate) unsafe fn hold_call(
        &self,
        timeline: &Arc<Timeline>,
        claims: &[Claim],
        call: Arc<Call>,
    ) -> Result<u64> {
        self.hold(timeline, claims, |batch| batch.push_call(call))
    }

    fn hold(
        &self,
        timeline: &Arc<Timeline>,
        claims: &[Claim],
        push: impl FnOnce(&mut Batch),
    ) -> Result<u64> {
        let (mut queue, number) = self.accept(timeline, claims, timeline.rules.refuses)?;
        push(&mut queue.held.batch);
        queue.held.last = number;
        timeline.is_holding.store(true, Ordering::Release);
        if queue.held.batch.len() >= MAX_BATCH {
            self.send_held(timeline, &mut queue)?;
        }
        Ok(number)
    }

    /// Like [`submit`](Self::submit), for work that does no harm by coming before what is held back,
    /// as an allocation does. It doesn't cut the step in two.
    pub(crate) fn submit_ahead(
        &self,
        timeline: &Arc<Timeline>,
        claims: &[Claim],
        enqueue: impl FnOnce(anywarp_hal::Stream) -> Result<()>,
    ) -> Result<u64> {
        if !(timeline.is_stepping() && timeline.holds_back()) {
            return self.submit(timeline, claims, timeline.rules.refuses, enqueue);
        }
        let mut enqueued = Ok(());
        let number =
            self.hold(timeline, claims, |_| enqueued = self.track_fault(enqueue(timeline.native)));
        enqueued.and(number)
    }

    #[inline]
    pub(super) fn send_held(&self, timeline: &Arc<Timeline>, queue: &mut Queue) -> Result<()> {
        if queue.held.last == 0 { Ok(()) } else { self.send(timeline, queue) }
    }

    #[inline(never)]
    fn send(&self, timeline: &Arc<Timeline>, queue: &mut Queue) -> Result<()> {
        let hold = |batch: &Batch| self.table().prolong(&batch.allocations, timeline);
        let restored = self.restore_order(timeline, queue);
        let Held { batch, last, graphs } = &mut queue.held;
        // SAFETY: the stream is open, and each command was sound to run once its leases were taken.
        let sent = restored
            .and_then(|()| unsafe { graphs.send(&*self.backend, timeline.native, batch, &hold) });
        // Its callers were told that it would run, and may read what it was to write.
        let sent = self.track_fault(sent.map_err(|error| {
            match error.cause() {
                Cause::Fault => error,
                _ => Error::new(
                    Cause::Fault,
                    format!("work that a step had accepted could not be started: {error}"),
                )
                .note("run it outside a step, to get this error from the call itself"),
            }
        }));
        batch.clear();
        let last = std::mem::take(last);
        timeline.publish(last);
        timeline.is_holding.store(false, Ordering::Release);
        self.fence(timeline, last);
        sent
    }
}
