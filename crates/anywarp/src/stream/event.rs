//! Markers in a stream, for waiting and timing.

use crate::state::{Owner, Resource};
use crate::sync::lock;
use crate::{Completion, Context, Error, Result, Stream, Submission};
use anywarp_hal as hal;
use std::ffi::c_void;
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A point in a stream's work, from [`Stream::event`]. It can be waited for by the host or by
/// another stream, awaited, and timed.
#[derive(Clone)]
pub struct Event(Arc<EventInner>);

struct EventInner {
    context: Context,
    native: hal::Event,
    lender: Mutex<Option<Owner>>,
    /// The stream that it was recorded on, which ROCm reads whenever it is asked about the event.
    _stream: Option<Stream>,
}

impl Drop for EventInner {
    fn drop(&mut self) {
        let resource =
            lock(&self.lender).take().map_or(Resource::Event(self.native), Resource::Value);
        self.context.state().retire(Vec::new(), resource);
    }
}

impl Event {
    /// Borrows a native event, such as a `CUevent`. `owner` is dropped after its last use.
    ///
    /// # Safety
    /// `raw` is an event of `context`, and stays alive until `owner` is dropped. Under ROCm, so
    /// does the stream that it was last recorded on.
    pub unsafe fn from_raw(
        context: &Context,
        raw: *mut c_void,
        owner: impl Send + 'static,
    ) -> Result<Self> {
        if raw.is_null() {
            return Err(Error::invalid("a null pointer is not an event"));
        }
        Ok(Self::new(context, hal::Event(raw as usize), Some(Box::new(owner)), None))
    }

    /// An event that has not been recorded, for the runtime's own ordering.
    pub(crate) fn untimed(context: &Context) -> Result<Self> {
        let native = context.state().call(|backend| backend.create_event(false))?;
        Ok(Self::new(context, native, None, None))
    }

    fn new(
        context: &Context,
        native: hal::Event,
        lender: Option<Owner>,
        _stream: Option<Stream>,
    ) -> Self {
        let (context, lender) = (context.clone(), Mutex::new(lender));
        Self(Arc::new(EventInner { context, native, lender, _stream }))
    }

    /// The native event, such as a `CUevent`. It stays alive as long as this one, and must not be
    /// destroyed.
    pub fn as_raw(&self) -> *mut c_void {
        self.0.native.0 as *mut c_void
    }

    pub(crate) fn native(&self) -> hal::Event {
        self.0.native
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// Whether the work before it has completed. It doesn't wait.
    pub fn is_complete(&self) -> Result<bool> {
        // SAFETY: the event is alive while `self` is.
        self.context().state().call(|backend| unsafe { backend.query_event(self.0.native) })
    }

    /// Blocks until the work before it has completed.
    pub fn wait(&self) -> Result<()> {
        // SAFETY: the event is alive while `self` is.
        self.context().state().call(|backend| unsafe { backend.sync_event(self.0.native) })
    }

    /// Waits for both events, and returns the device's time from `start` to this one, or zero if
    /// this one came first.
    pub fn elapsed_since(&self, start: &Self) -> Result<Duration> {
        self.context().check_same(start.context(), "the earlier event")?;
        start.wait()?;
        self.wait()?;
        // SAFETY: both events are alive, of this context, and complete.
        let seconds = self
            .context()
            .state()
            .call(|backend| unsafe { backend.elapsed(start.0.native, self.0.native) })?;
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or_default())
    }
}

impl Stream {
    /// Marks the work submitted so far. The event keeps this stream alive.
    pub fn event(&self) -> Result<Event> {
        self.enter("mark an event")?;
        let native = self.state().call(|backend| backend.create_event(true))?;
        let event = Event::new(self.context(), native, None, Some(self.clone()));
        // SAFETY: the stream and the event are alive, and of this context.
        self.enqueue(&[], |backend, stream| unsafe {
            backend.record_event(stream, event.0.native)
        })?;
        Ok(event)
    }

    /// Makes later work in this stream wait for the event. The host doesn't wait.
    ///
    /// Buffers don't need this, since their accesses are ordered anyway.
    pub fn wait_for(&self, event: &Event) -> Result<Submission> {
        self.enter("wait for an event")?;
        self.context().check_same(event.context(), "the event")?;
        // SAFETY: the stream and the event are alive, and of this context.
        self.enqueue(&[], |backend, stream| unsafe { backend.wait_event(stream, event.0.native) })
    }
}

impl IntoFuture for Event {
    type Output = Result<()>;
    type IntoFuture = Completion;

    fn into_future(self) -> Completion {
        Completion::new(&self.context().clone(), move |_| self.is_complete())
    }
}

impl IntoFuture for &Event {
    type Output = Result<()>;
    type IntoFuture = Completion;

    fn into_future(self) -> Completion {
        self.clone().into_future()
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Event({:p})", self.as_raw())
    }
}
