//! Events. In a capture they carry dependencies from one stream to another, and mark no time.

use super::graph::Capture;
use super::{Queue, Session, Work};
use crate::abi::*;
use crate::handle::{Handle, Object};
use crate::status::{Result, Status, ensure, valid};
use anywarp::Event;
use anywarp_pool::sync::lock;
use std::sync::{Arc, Mutex};

pub(crate) struct Marker {
    is_timed: bool,
    mark: Mutex<Mark>,
}

#[derive(Clone)]
enum Mark {
    Never,
    At(Event),
    /// After these nodes.
    Captured(Arc<Capture>, Vec<usize>),
}

impl Object for Marker {
    const UNKNOWN: Status = cudaErrorInvalidResourceHandle;
}

impl Marker {
    pub(crate) fn create(flags: u32) -> Result<cudaEvent_t> {
        let is_timed = flags & cudaEventDisableTiming == 0;
        valid(flags < 8 && !(is_timed && flags & cudaEventInterprocess != 0))?;
        Ok(Handle::new(Self { is_timed, mark: Mutex::new(Mark::Never) }))
    }

    /// With `is_external`, a capture gets a node that records it at each launch.
    pub(crate) fn record(
        self: Arc<Self>,
        session: &Session,
        queue: &Queue,
        is_external: bool,
    ) -> Result {
        if let Some((capture, last)) = lock(&queue.capturing).clone().filter(|_| !is_external) {
            capture.check()?;
            *lock(&self.mark) = Mark::Captured(capture, last);
            return Ok(());
        }
        queue.submit(session, self.recording())
    }

    pub(crate) fn recording(self: Arc<Self>) -> Work {
        Work::new(cudaGraphNodeTypeEventRecord, move |_, stream| {
            *lock(&self.mark) = Mark::At(stream.event()?);
            Ok(())
        })
    }

    pub(crate) fn waiting(self: Arc<Self>) -> Work {
        Work::new(cudaGraphNodeTypeWaitEvent, move |_, stream| {
            Ok(self.event()?.map(|event| stream.wait_for(&event)).transpose().map(drop)?)
        })
    }

    /// Has a stream's later work wait for it.
    pub(crate) fn hold(
        self: Arc<Self>,
        session: &Session,
        queue: &Queue,
        is_external: bool,
    ) -> Result {
        let mark = lock(&self.mark).clone();
        let mut capturing = lock(&queue.capturing);
        match (mark, &mut *capturing) {
            (Mark::Captured(capture, nodes), None) => {
                ensure(!capture.has_ended(), cudaErrorInvalidValue)?;
                if queue.is_legacy(session) {
                    return Err(capture.spoiled_by(cudaErrorStreamCaptureImplicit));
                }
                *capturing = Some((capture, nodes));
                Ok(())
            }
            (Mark::Captured(capture, nodes), Some((own, last))) if Arc::ptr_eq(&capture, own) => {
                last.extend(nodes);
                Ok(())
            }
            (Mark::Captured(..), Some((own, _))) => {
                Err(own.spoiled_by(cudaErrorStreamCaptureMerge))
            }
            (Mark::At(_), Some((own, _))) if !is_external => {
                Err(own.spoiled_by(cudaErrorStreamCaptureIsolation))
            }
            (Mark::Never, _) if !is_external => Ok(()),
            _ => {
                drop(capturing);
                queue.submit(session, self.waiting())
            }
        }
    }

    fn event(&self) -> Result<Option<Event>> {
        match &*lock(&self.mark) {
            Mark::Never => Ok(None),
            Mark::At(event) => Ok(Some(event.clone())),
            Mark::Captured(capture, _) if capture.has_ended() => Err(cudaErrorInvalidValue),
            Mark::Captured(capture, _) => Err(capture.spoiled_by(cudaErrorCapturedEvent)),
        }
    }

    pub(crate) fn query(&self, session: &Session) -> Result {
        let Some(event) = self.event()? else { return Ok(()) };
        ensure(session.observe(event.is_complete())?, cudaErrorNotReady)
    }

    pub(crate) fn synchronize(&self, session: &Session) -> Result {
        self.event()?.map_or(Ok(()), |event| session.observe(event.wait()))
    }

    /// The milliseconds from this event to another.
    pub(crate) fn until(&self, session: &Session, end: &Self) -> Result<f32> {
        let timed =
            |it: &Self| it.event()?.filter(|_| it.is_timed).ok_or(cudaErrorInvalidResourceHandle);
        let (first, second) = (timed(self)?, timed(end)?);
        self.query(session).and(end.query(session))?;
        let (forward, back) = (second.elapsed_since(&first)?, first.elapsed_since(&second)?);
        Ok((forward.as_secs_f32() - back.as_secs_f32()) * 1000.0)
    }
}
