//! One stream's numbered submissions, and the fences that tell how far it has got.

use crate::sync::{AtomicU64, Mutex, Ordering, RwLock, lock};
use anywarp_hal::{Context, Event, Result, Stream};
use std::collections::VecDeque;
use std::sync::{Arc, PoisonError};

/// Fences that were recorded unasked are checked once for this many, which bounds their number.
const SWEEP_EVERY: u64 = 32;

/// A submission to a stream.
#[derive(Clone)]
pub(crate) struct Ticket {
    pub(crate) timeline: Arc<Timeline>,
    pub(crate) number: u64,
}

/// For other streams, by their id, the last submission that a stream has been made to wait for.
pub(super) type Waited = Vec<(u64, u64)>;

pub(crate) struct Timeline {
    pub(crate) native: Stream,
    /// Unique in its context, for good.
    pub(super) id: u64,
    /// Held while a submission is numbered, leased and enqueued.
    pub(super) turn: Mutex<Waited>,
    /// The last submission that the driver has.
    submitted: AtomicU64,
    /// The last submission that is known to have completed.
    completed: AtomicU64,
    fences: Mutex<Fences>,
    /// Shared by whoever uses the native stream or a fence without having the turn.
    in_use: RwLock<()>,
}

#[derive(Default)]
struct Fences {
    /// Events, in the order of the last submission that each covers.
    pending: VecDeque<(u64, Arc<Event>)>,
    /// Events to record again, once no thread still looks at them.
    spare: VecDeque<Arc<Event>>,
}

impl Timeline {
    pub(super) fn new(native: Stream, id: u64) -> Self {
        Self {
            native,
            id,
            turn: Mutex::default(),
            submitted: AtomicU64::new(0),
            completed: AtomicU64::new(0),
            fences: Mutex::default(),
            in_use: RwLock::default(),
        }
    }

    pub(crate) fn submitted(&self) -> u64 {
        self.submitted.load(Ordering::Acquire)
    }

    pub(super) fn completed(&self) -> u64 {
        self.completed.load(Ordering::Acquire)
    }

    pub(super) fn publish(&self, number: u64) {
        self.submitted.store(number, Ordering::Release);
    }

    /// Notes that everything up to `number` has completed.
    pub(crate) fn advance(&self, number: u64) {
        self.completed.fetch_max(number, Ordering::AcqRel);
        let fences = &mut *lock(&self.fences);
        let done = fences.pending.partition_point(|(covered, _)| *covered <= number);
        fences.spare.extend(fences.pending.drain(..done).map(|(_, event)| event));
    }

    /// Runs `call` unless `number` has completed. A stream is closed only after all its submissions
    /// have, so `call` may use it and its fences.
    fn unless_complete<T>(
        &self,
        number: u64,
        call: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        if self.completed() >= number {
            return Ok(None);
        }
        let _in_use = self.in_use.read().unwrap_or_else(PoisonError::into_inner);
        (self.completed() < number).then(call).transpose()
    }

    /// The earliest fence that covers `number`.
    fn covering(&self, number: u64) -> Option<(u64, Arc<Event>)> {
        let pending = &lock(&self.fences).pending;
        pending.get(pending.partition_point(|(covered, _)| *covered < number)).cloned()
    }

    /// Records a fence that covers every submission so far. The stream must be open.
    fn record(&self, backend: &dyn Context) -> Result<(u64, Arc<Event>)> {
        let spare = {
            let spare = &mut lock(&self.fences).spare;
            spare
                .front()
                .is_some_and(|event| Arc::strong_count(event) == 1)
                .then(|| spare.pop_front())
                .flatten()
        };
        let event = match spare {
            Some(event) => event,
            None => Arc::new(backend.create_event(false)?),
        };
        let covered = self.submitted();
        // SAFETY: the stream is open, and the event is this timeline's.
        let recorded = unsafe { backend.record_event(self.native, *event) };
        let fences = &mut *lock(&self.fences);
        if let Err(error) = recorded {
            fences.spare.push_back(event);
            return Err(error);
        }
        let after = fences.pending.iter().rposition(|(other, _)| *other <= covered);
        fences.pending.insert(after.map_or(0, |at| at + 1), (covered, event.clone()));
        Ok((covered, event))
    }

    /// Gives the submission just published a fence of its own. The caller has the turn.
    pub(super) fn mark(&self, backend: &dyn Context) -> Result<()> {
        let (number, _) = self.record(backend)?;
        if number % SWEEP_EVERY == 0 {
            let middle = {
                let pending = &lock(&self.fences).pending;
                pending.get(pending.len() / 2).map(|(covered, _)| *covered)
            };
            self.poll(backend, middle.unwrap_or(0))?;
        }
        Ok(())
    }

    /// Whether `number` has completed. It doesn't wait.
    pub(super) fn poll(&self, backend: &dyn Context, number: u64) -> Result<bool> {
        self.unless_complete(number, || {
            let submitted = self.submitted();
            match self.covering(number) {
                // SAFETY: the stream is open, so its fences are alive.
                Some((covered, event)) if unsafe { backend.query_event(*event)? } => {
                    self.advance(covered)
                }
                Some(_) => {}
                None if submitted < number => {}
                // SAFETY: the stream is open.
                None if unsafe { backend.query_stream(self.native)? } => self.advance(submitted),
                // A stream that is kept busy may never be seen idle.
                None => drop(self.record(backend)?),
            }
            Ok(())
        })?;
        Ok(self.completed() >= number)
    }

    /// Returns once the driver has `number`, which another thread may be enqueuing.
    pub(super) fn await_publication(&self, number: u64) {
        if self.submitted() < number {
            drop(lock(&self.turn));
        }
    }

    /// Waits on the host for `number`.
    pub(super) fn wait(&self, backend: &dyn Context, number: u64) -> Result<()> {
        self.await_publication(number);
        self.unless_complete(number, || {
            let (covered, event) = match self.covering(number) {
                Some(fence) => fence,
                None if self.completed() >= number => return Ok(()),
                None => {
                    let submitted = self.submitted();
                    // SAFETY: the stream is open.
                    return unsafe { backend.sync_stream(self.native) }
                        .map(|()| self.advance(submitted));
                }
            };
            // SAFETY: the stream is open, so its fences are alive.
            unsafe { backend.sync_event(*event) }.map(|()| self.advance(covered))
        })
        .map(drop)
    }

    /// Makes `waiter`, whose turn the caller has, wait for the published submission `number`.
    /// Returns the last submission that the wait covers.
    pub(super) fn hold_back(
        &self,
        backend: &dyn Context,
        number: u64,
        waiter: Stream,
    ) -> Result<u64> {
        let covered = self.unless_complete(number, || {
            let (covered, event) = match self.covering(number) {
                Some(fence) => fence,
                None if self.completed() >= number => return Ok(number),
                None => self.record(backend)?,
            };
            // SAFETY: both streams are open, and so the fence is alive.
            unsafe { backend.wait_event(waiter, *event) }.map(|()| covered)
        })?;
        Ok(covered.unwrap_or(number))
    }

    /// Destroys the fences of a stream that takes no more work and whose work has completed.
    /// Returns false if a thread is still looking at it; after true, none will.
    pub(crate) fn close(&self, backend: &dyn Context) -> bool {
        let Ok(_alone) = self.in_use.try_write() else { return false };
        let Fences { pending, spare } = std::mem::take(&mut *lock(&self.fences));
        for event in pending.into_iter().map(|(_, event)| event).chain(spare) {
            // SAFETY: with every submission complete, nobody uses a fence again.
            let _ = unsafe { backend.destroy_event(*event) };
        }
        true
    }
}
