//! Events. Recording one only notes how far its stream has been filled; a timing event also
//! queues a reading of the clock.

use super::stream::{Point, Queue};
use anywarp_hal::{Cause, Error, Result};
use anywarp_pool::sync::lock;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

pub(crate) struct Event {
    timing: bool,
    last: Mutex<Option<Record>>,
}

struct Record {
    point: Point,
    time: Option<Arc<OnceLock<Instant>>>,
}

impl Event {
    pub(crate) fn new(timing: bool) -> Self {
        Self { timing, last: Mutex::new(None) }
    }

    pub(crate) fn record(&self, queue: &Queue) {
        let time = self.timing.then(|| queue.read_clock());
        *lock(&self.last) = Some(Record { point: queue.end(), time });
    }

    /// The point that the event stands for, unless its stream has passed it.
    pub(crate) fn pending(&self) -> Option<Point> {
        let last = lock(&self.last);
        last.as_ref().map(|record| &record.point).filter(|point| !point.is_reached()).cloned()
    }

    pub(crate) fn time(&self) -> Result<Instant> {
        let last = lock(&self.last);
        let time = last.as_ref().and_then(|record| record.time.as_ref()).ok_or_else(|| {
            Error::new(Cause::Invalid, "the event was never recorded, or was made without timing")
        })?;
        let pending = || Error::new(Cause::NotReady, "the event hasn't completed; wait for it");
        time.get().copied().ok_or_else(pending)
    }
}
