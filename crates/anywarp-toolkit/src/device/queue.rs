//! Streams: the legacy one that the others wait for, each thread's own, and those that are capturing.

use super::graph::{Capture, Graph, Work};
use super::{Session, native};
use crate::abi::*;
use crate::boundary::null_is_per_thread;
use crate::handle::{Handle, Object};
use crate::status::{Result, Status, ensure, valid};
use anywarp::{ConflictPolicy, Context, Stream, StreamOptions};
use anywarp_pool::sync::lock;
use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Weak};

const LEGACY: usize = 1;
const PER_THREAD: usize = 2;

pub(crate) struct Queue {
    pub(crate) stream: Stream,
    pub(crate) flags: u32,
    pub(crate) priority: c_int,
    /// No other stream ever has it.
    pub(crate) number: u64,
    /// How often work has been submitted.
    submitted: AtomicU64,
    /// The legacy stream's count when this one last waited for it, and this one's when that last waited.
    waited: Mutex<[u64; 2]>,
    /// While it captures: what into, and the nodes that its next work follows.
    pub(super) capturing: Mutex<Option<(Arc<Capture>, Vec<usize>)>>,
}

impl Object for Queue {
    const UNKNOWN: Status = cudaErrorInvalidResourceHandle;
}

pub(super) struct Queues {
    legacy: Arc<Queue>,
    others: Mutex<Vec<Arc<Queue>>>,
}

/// A thread's own stream, which is destroyed when the thread ends.
struct Own(Weak<Session>, Arc<Queue>);

impl Drop for Own {
    fn drop(&mut self) {
        // A thread that is ending may be past using a device, so this only leaves the stream to be swept.
        self.1.submitted.fetch_or(ENDED, SeqCst);
    }
}

/// Marks the count of a stream that will get no more work.
const ENDED: u64 = 1 << 63;

thread_local! {
    static OWN: RefCell<Option<Own>> = const { RefCell::new(None) };
}

impl Queues {
    pub(super) fn new(context: &Context) -> Result<Self> {
        let stream = match native::is_nvidia(context.device()) {
            // SAFETY: the driver's null stream lives as long as the context, and can't be captured. With
            // it, NVIDIA's other libraries are ordered against the program's work as they expect.
            true => unsafe {
                Stream::from_raw(context, std::ptr::null_mut(), ConflictPolicy::Wait, ())?
            },
            false => context.default_stream(),
        };
        Ok(Self { legacy: Queue::new(stream, 0, 0), others: Mutex::default() })
    }

    /// Fails, and spoils the captures, if any stream is capturing.
    pub(super) fn refuse_if_capturing(&self) -> Result {
        let spoiled =
            lock(&self.others).iter().filter(|it| it.refuse_if_capturing().is_err()).count();
        ensure(spoiled == 0, cudaErrorStreamCaptureUnsupported)
    }

    /// Forgets the streams that will get no more work, and have completed what they had.
    fn sweep(&self) {
        let is_over = |it: &Queue| {
            it.submitted.load(SeqCst) & ENDED != 0
                && it.stream.last_submission().is_complete().unwrap_or(true)
        };
        lock(&self.others).retain(|it| !is_over(it));
    }
}

impl Session {
    fn add_queue(&self, flags: u32, priority: c_int) -> Result<Arc<Queue>> {
        let stream =
            self.context.new_stream_with(StreamOptions::new().priority(priority.unsigned_abs()))?;
        let queue = Queue::new(stream, flags, priority);
        self.queues.sweep();
        lock(&self.queues.others).push(queue.clone());
        Ok(queue)
    }

    pub(crate) fn create_stream(&self, flags: u32, priority: c_int) -> Result<cudaStream_t> {
        valid(flags <= cudaStreamNonBlocking)?;
        let queue = self.add_queue(flags, priority.clamp(Queue::MOST_URGENT, 0))?;
        // On NVIDIA the handle is the driver's, so that the vendor's other libraries can take it.
        Ok(match native::is_nvidia(self.context.device()) {
            true => Handle::at(queue.stream.as_raw() as usize, queue),
            false => Handle::new(queue),
        })
    }

    pub(crate) fn destroy_stream(&self, stream: cudaStream_t) -> Result {
        stream.take()?.submitted.fetch_or(ENDED, SeqCst);
        self.queues.sweep();
        Ok(())
    }

    pub(crate) fn queue(self: &Arc<Self>, stream: cudaStream_t) -> Result<Arc<Queue>> {
        match stream.0 {
            0 if null_is_per_thread() => self.own_queue(),
            0 | LEGACY => Ok(self.queues.legacy.clone()),
            PER_THREAD => self.own_queue(),
            _ => stream.get(),
        }
    }

    fn own_queue(self: &Arc<Self>) -> Result<Arc<Queue>> {
        let own = OWN.try_with(|own| match &mut *own.borrow_mut() {
            Some(Own(session, queue)) if session.as_ptr() == Arc::as_ptr(self) => Ok(queue.clone()),
            other => Ok(other.insert(Own(Arc::downgrade(self), self.add_queue(0, 0)?)).1.clone()),
        });
        // A static destructor runs after the thread's own. The legacy stream follows what that had.
        own.unwrap_or_else(|_| Ok(self.queues.legacy.clone()))
    }

    pub(crate) fn submit(self: &Arc<Self>, stream: cudaStream_t, work: Work) -> Result {
        self.queue(stream)?.submit(self, work)
    }

    /// For the functions that take no stream: submits to the default one, and waits if the host could tell.
    pub(crate) fn perform(self: &Arc<Self>, work: Work) -> Result {
        let (queue, is_seen) = (self.queue(Handle::NULL)?, work.is_seen_by_host);
        queue.submit(self, work)?;
        if is_seen { queue.synchronize(self) } else { Ok(()) }
    }
}

impl Queue {
    pub(crate) const MOST_URGENT: c_int = -5;

    /// Whether a handle is null, or one of the two numbers that stand for a default stream.
    pub(crate) fn is_default(handle: usize) -> bool {
        matches!(handle, 0 | LEGACY | PER_THREAD)
    }

    fn new(stream: Stream, flags: u32, priority: c_int) -> Arc<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(1);
        let (number, (submitted, waited, capturing)) =
            (COUNT.fetch_add(1, SeqCst), Default::default());
        Arc::new(Self { stream, flags, priority, number, submitted, waited, capturing })
    }

    pub(super) fn is_legacy(&self, session: &Session) -> bool {
        std::ptr::eq(self, &*session.queues.legacy)
    }

    fn count(&self) -> u64 {
        self.submitted.load(SeqCst) & !ENDED
    }

    pub(crate) fn is_capturing(&self) -> bool {
        lock(&self.capturing).is_some()
    }

    fn refuse_if_capturing(&self) -> Result {
        let capturing = lock(&self.capturing);
        capturing.iter().for_each(|(capture, _)| capture.spoil());
        ensure(capturing.is_none(), cudaErrorStreamCaptureUnsupported)
    }

    /// The legacy stream waits for every blocking one, and each of those for it.
    fn follow_others(&self, session: &Session) -> Result {
        let legacy = &*session.queues.legacy;
        let follow = |waiting: &Self, earlier: &Self, waited: &mut u64| -> Result {
            let count = earlier.count();
            if count > *waited {
                waiting.stream.wait_for(&earlier.stream.event()?)?;
                *waited = count;
            }
            Ok(())
        };
        if !self.is_legacy(session) {
            return if self.flags == 0 {
                follow(self, legacy, &mut lock(&self.waited)[0])
            } else {
                Ok(())
            };
        }
        let blocking =
            Vec::from_iter(lock(&session.queues.others).iter().filter(|it| it.flags == 0).cloned());
        blocking.iter().try_for_each(|other| {
            other.refuse_if_capturing().map_err(|_| cudaErrorStreamCaptureImplicit)?;
            follow(self, other, &mut lock(&other.waited)[1])
        })
    }

    /// Has `enqueue` put work on the stream, which isn't capturing.
    pub(super) fn run<T>(
        &self,
        session: &Session,
        enqueue: impl FnOnce(&Stream) -> Result<T>,
    ) -> Result<T> {
        let result = self.follow_others(session).and_then(|()| enqueue(&self.stream));
        self.submitted.fetch_add(1, SeqCst);
        // The failure may be that of an earlier kernel, which must then stick.
        result.inspect_err(|_| _ = session.observe(self.stream.last_submission().is_complete()))
    }

    pub(crate) fn submit(&self, session: &Session, work: Work) -> Result {
        if let Some((capture, last)) = &mut *lock(&self.capturing) {
            capture.check()?;
            *last = vec![capture.graph.add(work, std::mem::take(last))];
            return Ok(());
        }
        self.run(session, |stream| work.run(session, stream))
    }

    pub(crate) fn synchronize(&self, session: &Session) -> Result {
        self.refuse_if_capturing()?;
        self.follow_others(session)?;
        session.observe(self.stream.synchronize())
    }

    pub(crate) fn query(&self, session: &Session) -> Result {
        self.refuse_if_capturing()?;
        self.follow_others(session)?;
        ensure(session.observe(self.stream.last_submission().is_complete())?, cudaErrorNotReady)
    }

    pub(crate) fn begin_capture(&self, session: &Session, mode: cudaStreamCaptureMode) -> Result {
        valid((0..=cudaStreamCaptureModeRelaxed).contains(&mode))?;
        ensure(!self.is_legacy(session), cudaErrorStreamCaptureUnsupported)?;
        let mut capturing = lock(&self.capturing);
        ensure(capturing.is_none(), cudaErrorIllegalState)?;
        *capturing = Some((Capture::new(self), Vec::new()));
        Ok(())
    }

    pub(crate) fn end_capture(&self, session: &Session) -> Result<Arc<Graph>> {
        let (capture, last) = lock(&self.capturing).clone().ok_or(cudaErrorIllegalState)?;
        ensure(capture.began_on(self), cudaErrorStreamCaptureUnmatched)?;
        for queue in lock(&session.queues.others).iter() {
            lock(&queue.capturing).take_if(|(other, _)| Arc::ptr_eq(other, &capture));
        }
        capture.finish(&last)
    }

    /// Its status, and the capture's number.
    pub(crate) fn capture_status(&self) -> (cudaStreamCaptureStatus, u64) {
        match &*lock(&self.capturing) {
            None => (cudaStreamCaptureStatusNone, 0),
            Some((it, _)) if it.check().is_ok() => (cudaStreamCaptureStatusActive, it.number),
            Some((it, _)) => (cudaStreamCaptureStatusInvalidated, it.number),
        }
    }
}
