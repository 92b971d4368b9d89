//! One stream's numbered submissions, and the fences that tell how far it has got.

use super::overlap::{Overlap, Window};
use super::steps::{Held, History};
use crate::sync::{AtomicBool, AtomicU64, AtomicUsize, Mutex, Ordering, RwLock, lock};
use anywarp_hal::{Address, Context, Event, Result, Stream};
use std::collections::VecDeque;
use std::sync::{Arc, PoisonError};

/// A fence costs a fifth of a small launch. So a stream gives each submission its own only for this
/// many after it was opened or last waited for...
const WATCHED_FOR: u64 = 256;
/// ...and otherwise one in this many, which bounds how much more a wait covers than it must.
const FENCE_EVERY: u64 = 16;
/// Once in this many submissions, if at least as many fences are pending, they are polled so that
/// their events can be reused. The driver is faster with few events than with many.
const SWEEP_EVERY: u64 = 16;

/// A submission to a stream.
#[derive(Clone)]
pub(crate) struct Ticket {
    pub(crate) timeline: Arc<Timeline>,
    pub(crate) number: u64,
}

/// What a stream's lock guards.
#[derive(Default)]
pub(super) struct Queue {
    /// For other streams, by their id, the last submission that this one has been made to wait for.
    pub(super) waited: Vec<(u64, u64)>,
    pub(super) window: Window,
    pub(super) held: Held,
}

/// How a stream orders its work.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rules {
    /// Whether it refuses conflicts.
    pub(crate) refuses: bool,
    pub(crate) overlap: Overlap,
    /// Four bytes of the device's that nothing reads. Launches can run side by side only if there are some.
    pub(crate) scratch: Option<Address>,
}

pub(crate) struct Timeline {
    pub(crate) native: Stream,
    pub(crate) rules: Rules,
    /// Unique in its context, for good, and not 0.
    pub(crate) id: u64,
    /// The stream's lock, held while a submission is numbered, leased and enqueued.
    pub(super) queue: Mutex<Queue>,
    /// The thread that is in a step of the stream, or 0.
    pub(super) stepper: AtomicUsize,
    /// Whether a step is holding work back.
    pub(super) is_holding: AtomicBool,
    /// Never held across a driver call.
    pub(crate) history: Mutex<History>,
    /// The last submission that has a number, which may be held back, or still be being enqueued.
    numbered: AtomicU64,
    /// The last submission that the driver has.
    submitted: AtomicU64,
    /// The last submission that is known to have completed.
    completed: AtomicU64,
    /// The last submission that is to have a fence of its own.
    watched_until: AtomicU64,
    fences: Mutex<Fences>,
    /// Read-locked by whoever uses the native stream without the stream's lock, so that `close` can
    /// tell when nobody does.
    in_use: RwLock<()>,
}

/// An event, and the last submission that it covers.
type Fence = (u64, Arc<Event>);

#[derive(Default)]
struct Fences {
    /// In the order of what they cover.
    pending: VecDeque<Fence>,
    /// Events to record again, once no thread still looks at them.
    spare: VecDeque<Arc<Event>>,
}

impl Timeline {
    pub(super) fn new(native: Stream, rules: Rules, id: u64) -> Self {
        Self {
            native,
            rules,
            id,
            queue: Mutex::default(),
            stepper: AtomicUsize::new(0),
            is_holding: AtomicBool::new(false),
            history: Mutex::default(),
            numbered: AtomicU64::new(0),
            submitted: AtomicU64::new(0),
            completed: AtomicU64::new(0),
            watched_until: AtomicU64::new(WATCHED_FOR),
            fences: Mutex::default(),
            in_use: RwLock::default(),
        }
    }

    /// Holds off submissions while the result lives, unless one is under way.
    pub(crate) fn try_pause(&self) -> Option<impl Sized + '_> {
        match self.queue.try_lock() {
            Err(std::sync::TryLockError::WouldBlock) => None,
            // A poisoned lock is held too.
            held => Some(held),
        }
    }

    /// Numbers the next submission. The caller holds the stream's lock.
    #[inline]
    pub(super) fn next_number(&self) -> u64 {
        let number = self.numbered() + 1;
        self.numbered.store(number, Ordering::Relaxed);
        number
    }

    #[inline]
    pub(crate) fn numbered(&self) -> u64 {
        self.numbered.load(Ordering::Relaxed)
    }

    #[inline]
    pub(crate) fn submitted(&self) -> u64 {
        self.submitted.load(Ordering::Acquire)
    }

    #[inline]
    pub(super) fn completed(&self) -> u64 {
        self.completed.load(Ordering::Acquire)
    }

    #[inline]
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
    /// have, so `call` may use the native stream.
    fn unless_complete<T>(
        &self,
        number: u64,
        call: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        let _in_use = self.in_use.read().unwrap_or_else(PoisonError::into_inner);
        (self.completed() < number).then(call).transpose()
    }

    /// The earliest fence that covers `number`. It is neither destroyed nor reused while it is
    /// held.
    fn covering(&self, number: u64) -> Option<Fence> {
        let pending = &lock(&self.fences).pending;
        let at = match pending.back() {
            Some((last, _)) if *last == number => pending.len() - 1,
            _ => pending.partition_point(|(covered, _)| *covered < number),
        };
        pending.get(at).filter(|_| self.completed() < number).cloned()
    }

    /// Records a fence that covers every submission so far, and returns the last of those. The
    /// stream must be open.
    fn record(&self, backend: &dyn Context) -> Result<u64> {
        let spare = {
            let spare = &mut lock(&self.fences).spare;
            let is_free = spare.front().is_some_and(|event| Arc::strong_count(event) == 1);
            is_free.then(|| spare.pop_front()).flatten()
        };
        let event = match spare {
            Some(event) => event,
            None => Arc::new(backend.create_event(false)?),
        };
        let covered = self.submitted();
        // SAFETY: the stream is open, and the event is this timeline's.
        let recorded = unsafe { backend.record_event(self.native, *event) };
        let Fences { pending, spare } = &mut *lock(&self.fences);
        match recorded {
            Err(_) => spare.push_back(event),
            Ok(()) if pending.back().is_none_or(|(last, _)| *last <= covered) => {
                pending.push_back((covered, event))
            }
            Ok(()) => pending
                .insert(pending.partition_point(|(other, _)| *other <= covered), (covered, event)),
        }
        recorded.map(|()| covered)
    }

    /// Records a fence, unless one covers `number`. The stream must be open.
    pub(super) fn cover(&self, backend: &dyn Context, number: u64) -> Result<()> {
        self.covering(number).map_or_else(|| self.record(backend).map(drop), |_| Ok(()))
    }

    /// Whether a submission should get a fence unasked, when there are several streams.
    #[inline]
    pub(super) fn wants_fence(&self, number: u64) -> bool {
        number.is_multiple_of(FENCE_EVERY) || number <= self.watched_until.load(Ordering::Relaxed)
    }

    fn note_interest(&self) {
        self.watched_until.store(self.submitted() + WATCHED_FOR, Ordering::Relaxed);
    }

    /// Gives the submission just published a fence of its own. The caller holds the stream's lock.
    #[inline(never)]
    pub(super) fn mark(&self, backend: &dyn Context) -> Result<()> {
        if self.record(backend)?.is_multiple_of(SWEEP_EVERY) {
            let middle = {
                let pending = &lock(&self.fences).pending;
                pending
                    .get(pending.len() / 2)
                    .filter(|_| pending.len() >= SWEEP_EVERY as usize)
                    .map(|(covered, _)| *covered)
            };
            self.poll(backend, middle.unwrap_or(0))?;
        }
        Ok(())
    }

    /// Whether `number` has completed. It doesn't wait.
    pub(super) fn poll(&self, backend: &dyn Context, number: u64) -> Result<bool> {
        if self.completed() >= number {
            return Ok(true);
        }
        let submitted = self.submitted();
        if submitted < number {
            return Ok(false);
        }
        let reached = self.unless_complete(number, || {
            // A borrowed stream's owner may be capturing on it. The answer has to wait for the end
            // of that, since a query would spoil the capture, under ROCm 6 even that of an earlier
            // fence, and a new fence would become part of it.
            // SAFETY: the stream is open.
            if unsafe { backend.is_capturing(self.native)? } {
                return Ok(0);
            }
            if let Some((covered, event)) = self.covering(number) {
                // SAFETY: the fence is held, and its stream is open.
                return Ok(if unsafe { backend.query_event(*event)? } { covered } else { 0 });
            }
            // SAFETY: the stream is open.
            let is_idle = unsafe { backend.query_stream(self.native)? };
            // A stream that is kept busy may never be seen idle, so the next poll gets a fence.
            if is_idle { Ok(submitted) } else { self.record(backend).map(|_| 0) }
        })?;
        reached
            .into_iter()
            .filter(|&reached| reached > 0)
            .for_each(|reached| self.advance(reached));
        Ok(self.completed() >= number)
    }

    /// Waits on the host for the published submission `number`.
    pub(super) fn wait(&self, backend: &dyn Context, number: u64) -> Result<()> {
        if self.completed() >= number {
            return Ok(());
        }
        let submitted = self.submitted();
        if number < submitted {
            self.note_interest();
        }
        let reached = match self.covering(number) {
            // SAFETY: the fence is held.
            Some((covered, event)) => unsafe { backend.sync_event(*event) }.map(|()| covered)?,
            None => {
                // SAFETY: the stream is open.
                let synced =
                    self.unless_complete(number, || unsafe { backend.sync_stream(self.native) })?;
                synced.map_or(number, |()| submitted)
            }
        };
        self.advance(reached);
        Ok(())
    }

    /// Makes `waiter`, whose lock the caller holds, wait for the published submission `number`.
    /// Returns the last submission that the wait covers.
    pub(super) fn enqueue_wait(
        &self,
        backend: &dyn Context,
        number: u64,
        waiter: Stream,
    ) -> Result<u64> {
        self.note_interest();
        loop {
            if let Some((covered, event)) = self.covering(number) {
                // SAFETY: the waiter is open, and the fence is held.
                return unsafe { backend.wait_event(waiter, *event) }.map(|()| covered);
            }
            if self.unless_complete(number, || self.record(backend))?.is_none() {
                return Ok(number);
            }
        }
    }

    /// Destroys the fences of a stream that takes no more work and whose work has completed.
    /// Returns false if a thread is still looking at it; after true, none will.
    pub(crate) fn close(&self, backend: &dyn Context) -> bool {
        let Ok(_alone) = self.in_use.try_write() else { return false };
        let events: Vec<_> = {
            let Fences { pending, spare } = &mut *lock(&self.fences);
            spare.extend(pending.drain(..).map(|(_, event)| event));
            if spare.iter_mut().any(|event| Arc::get_mut(event).is_none()) {
                return false;
            }
            spare.drain(..).collect()
        };
        for event in events {
            // SAFETY: nobody holds it, and with every submission complete, nobody will.
            let _ = unsafe { backend.destroy_event(*event) };
        }
        true
    }
}
