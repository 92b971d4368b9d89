//! The token for submitted work, and the future that waits for it.

use crate::order::Ticket;
use crate::state::{State, Waiter};
use crate::sync::lock;
use crate::{Context, Result, Stream};
use std::fmt;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{self, Poll};
use std::time::{Duration, Instant};

/// For this long, a pending future has its executor poll it again at once. Being woken by another
/// thread takes longer than a small kernel does.
const EAGER: Duration = Duration::from_micros(40);

/// Work that a stream has taken. It can be waited for, awaited, or ignored: dropping or forgetting
/// it changes nothing about the work or the memory that it uses.
///
/// To keep launches cheap, not every submission is marked in the stream, so waiting for one may
/// also wait for work that was submitted after it. [`Stream::event`] marks a point exactly.
#[derive(Clone)]
pub struct Submission {
    pub(crate) stream: Stream,
    pub(crate) number: u64,
}

impl Submission {
    pub(crate) fn ticket(&self) -> Ticket {
        Ticket { timeline: self.stream.timeline().clone(), number: self.number }
    }

    /// Whether the work has completed. It doesn't wait.
    pub fn is_complete(&self) -> Result<bool> {
        Ok(self.stream.enter("ask whether work has completed")?.poll_for_user(&self.ticket())?)
    }

    /// Blocks until the work has completed.
    pub fn wait(&self) -> Result<()> {
        Ok(self.stream.enter("wait")?.wait(&self.ticket())?)
    }
}

impl IntoFuture for Submission {
    type Output = Result<()>;
    type IntoFuture = Completion;

    fn into_future(self) -> Completion {
        let (ticket, refusal) =
            (self.ticket(), self.stream.recorder().map(|own| own.refusal("wait")));
        Completion::new(self.stream.context(), move |state| {
            refusal.clone().map_or_else(|| Ok(state.enter()?.poll_for_user(&ticket)?), Err)
        })
    }
}

impl fmt::Debug for Submission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Submission({} on {:?})", self.number, self.stream)
    }
}

type Query = Arc<dyn Fn(&State) -> Result<bool> + Send + Sync>;

/// A future for the completion of work on a device. It works on any executor, and also ends, with
/// the error, after a fault.
#[must_use = "a future does nothing unless it is awaited"]
pub struct Completion {
    context: Context,
    query: Query,
    first_polled: Option<Instant>,
    waiter: Option<Arc<Waiter>>,
}

impl Completion {
    pub(crate) fn new(
        context: &Context,
        query: impl Fn(&State) -> Result<bool> + Send + Sync + 'static,
    ) -> Self {
        Self { context: context.clone(), query: Arc::new(query), first_polled: None, waiter: None }
    }
}

impl Future for Completion {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Result<()>> {
        let Self { context, query, first_polled, waiter } = self.get_mut();
        if query(context.state())? {
            return Poll::Ready(Ok(()));
        }
        if first_polled.get_or_insert_with(Instant::now).elapsed() < EAGER {
            if context.device().is_cpu() {
                // The work may need this very processor.
                std::thread::yield_now();
            }
            task.waker().wake_by_ref();
            return Poll::Pending;
        }
        let waker = task.waker().clone();
        // The waker thread takes the waker out when it stops watching a waiter, so an empty slot
        // means that a new waiter must be registered.
        let replaced =
            waiter.as_ref().and_then(|waiter| lock(&waiter.waker).replace(waker.clone()));
        if replaced.is_none() {
            let query = query.clone();
            let is_ready = Box::new(move |state: &State| query(state).unwrap_or(true));
            let new = waiter.insert(Arc::new(Waiter { is_ready, waker: Mutex::new(Some(waker)) }));
            context.state().add_waiter(new.clone())?;
        }
        Poll::Pending
    }
}

impl fmt::Debug for Completion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Completion").finish_non_exhaustive()
    }
}
