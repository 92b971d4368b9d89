//! The runtime's state for one native context. Handles share it with a thread of its own, which
//! outlives them until everything that they retired has been released.

mod reaper;
mod recordings;
mod retire;
mod returned;
mod waker;

use crate::order::{Order, Rules, Timeline};
use crate::process;
use crate::sync::lock;
use crate::trace::Tracer;
use crate::{Device, Result};
use anywarp_hal::{self as hal, Cause};
pub(crate) use recordings::{InRecording, Recording, Touch, too_early};
pub(crate) use retire::Resource;
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Condvar, Mutex, Weak};
pub(crate) use waker::Waiter;

/// A value of the user's that is only ever dropped.
pub(crate) type Owner = Box<dyn Send>;

/// Runs code of the user's on a thread of ours. A panic's payload is forgotten, since dropping it
/// may panic again.
fn catch_panic(code: impl FnOnce()) {
    std::mem::forget(catch_unwind(AssertUnwindSafe(code)));
}

pub(crate) struct State {
    pub(crate) order: Order,
    pub(crate) device: Device,
    /// A stream that only ever frees memory, so that a free never queues behind other work.
    free_stream: hal::Stream,
    timelines: Mutex<Vec<Weak<Timeline>>>,
    /// Never held across a driver call or a drop, so that a driver's callback may take it.
    queue: Mutex<reaper::Queue>,
    /// Signals a change of the queue.
    changed: Condvar,
    /// Held while retired resources are out of the queue, being looked at.
    reaping: Mutex<()>,
    /// The size of the retired memory that waits for an idle device.
    retired_bytes: AtomicUsize,
    /// Never held across a driver call or a drop, since a consumer's deleter takes it.
    returned: Mutex<returned::Returned>,
    waiters: waker::Waiters,
    /// The tracer, for what never reaches the back end, such as allocations from the cache.
    pub(crate) tracer: Option<Arc<Tracer>>,
    /// What [`Context::local`](crate::Context::local) has made. None is removed while a handle
    /// lives.
    pub(crate) locals: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
    /// The owners of a borrowed native context. Declared last, to be dropped after the back end.
    pub(crate) lenders: Mutex<Vec<Owner>>,
}

impl State {
    pub(crate) fn start(device: &Device, backend: Box<dyn hal::Context>) -> Result<Arc<Self>> {
        let (backend, tracer) = Tracer::wrap(device, backend)?;
        process::install_handlers();
        let state = Arc::new(Self {
            free_stream: backend.create_stream(0)?,
            order: Order::new(backend),
            device: device.clone(),
            timelines: Mutex::default(),
            queue: Mutex::default(),
            changed: Condvar::new(),
            reaping: Mutex::default(),
            retired_bytes: AtomicUsize::new(0),
            returned: Mutex::default(),
            waiters: Default::default(),
            tracer,
            locals: Mutex::default(),
            lenders: Mutex::default(),
        });
        state.spawn("anywarp-reaper", Self::run_reaper).map(|()| state)
    }

    fn spawn(self: &Arc<Self>, name: &str, code: fn(Arc<Self>)) -> Result<()> {
        let state = self.clone();
        let run = move || {
            // This thread calls the driver at times that the program can't foresee. So it is
            // exempted from the capture rules. If that fails, the context is lost, which its next
            // call finds out.
            let _ = process::unless_exiting(|| state.order.backend.ignore_captures());
            code(state)
        };
        std::thread::Builder::new().name(name.into()).spawn(run).map(drop).map_err(|error| {
            crate::Error::new(Cause::Unavailable, format!("can't start a thread: {error}"))
        })
    }

    /// Fails if this thread may not use the device now. Every call that reaches it starts here.
    #[inline]
    pub(crate) fn enter(&self) -> Result<&Order> {
        process::check()?;
        self.order.healthy()?;
        Ok(&self.order)
    }

    /// Makes a back-end call that is not a submission.
    pub(crate) fn call<T>(
        &self,
        call: impl FnOnce(&dyn hal::Context) -> hal::Result<T>,
    ) -> Result<T> {
        let order = self.enter()?;
        Ok(order.check_result(call(&*order.backend))?)
    }

    pub(crate) fn open_stream(&self, native: hal::Stream, rules: Rules) -> Arc<Timeline> {
        let timeline = self.order.open(native, rules);
        let mut timelines = lock(&self.timelines);
        if timelines.len() == timelines.capacity() {
            timelines.retain(|timeline| timeline.strong_count() > 0);
        }
        timelines.push(Arc::downgrade(&timeline));
        timeline
    }

    /// Lifts a suspension, and goes on releasing what it held up.
    pub(crate) fn resume(&self, suspension: u64) {
        if !process::is_forked() {
            self.order.suspensions.remove(suspension);
            self.unpark_reaper(lock(&self.queue));
        }
    }

    /// Each stream's last submission.
    fn last_submissions(&self) -> Vec<crate::order::Ticket> {
        let ticket = |timeline: Arc<Timeline>| crate::order::Ticket {
            number: timeline.numbered(),
            timeline,
        };
        lock(&self.timelines).iter().filter_map(Weak::upgrade).map(ticket).collect()
    }

    /// Sends what any step holds back, before other code gets at the device.
    pub(crate) fn hasten_all(&self) -> Result<()> {
        let order = self.enter()?;
        Ok(self.last_submissions().iter().try_for_each(|last| order.hasten(&last.timeline))?)
    }

    /// Waits for all work in the context, and releases what that frees.
    pub(crate) fn synchronize(&self) -> Result<()> {
        self.enter()?;
        self.wait_for_all()?;
        self.reap(retire::ReapMode::Routine);
        self.await_drops();
        Ok(())
    }
}
