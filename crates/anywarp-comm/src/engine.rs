//! The interface between a communicator and the engine that moves its data. It is for
//! `anywarp-mpi`, which pins this crate's version, and has no stable interface.

pub use crate::health::Health;
use crate::{Communicator, Options, Reduction};
use anywarp::{ElementType, Native, Result, Stream};
use std::sync::Arc;
use std::time::Duration;

/// What a step does. Ranks are within the communicator.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// Every rank gets the reduction. `src` may be `dst`.
    AllReduce(Reduction),
    /// That rank gets the reduction, and only its `dst` is used.
    Reduce(Reduction, i32),
    /// Each rank gets its part of the reduction.
    ReduceScatter(Reduction),
    /// Every rank gets that rank's buffer. `src` is `dst`.
    Broadcast(i32),
    /// Every rank gets every rank's part.
    AllGather,
    /// Sends `src` to that rank.
    Send(i32),
    /// Receives `dst` from that rank.
    Receive(i32),
}

impl Kind {
    /// The name of the method that asks for it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::AllReduce(_) => "all_reduce",
            Self::Reduce(..) => "reduce",
            Self::ReduceScatter(_) => "reduce_scatter",
            Self::Broadcast(_) => "broadcast",
            Self::AllGather => "all_gather",
            Self::Send(_) => "send",
            Self::Receive(_) => "receive",
        }
    }
}

/// One operation that has been checked.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// What it does.
    pub kind: Kind,
    /// The address that it reads, if any.
    pub src: u64,
    /// The address that it writes, if any.
    pub dst: u64,
    /// How many elements, and not 0: one rank's part where there are parts.
    pub count: usize,
    /// `U8` unless it reduces, and then `I8`, `U8`, or a wider real type that NCCL has.
    pub element: ElementType,
}

/// Moves a communicator's data, and reports failures to its [`Health`].
///
/// # Safety
/// It touches only what its steps name, in stream order. If it may go on doing so after the stream
/// has moved on, it has reported a failure, and `abort` fails until that is over.
pub unsafe trait Engine: Send + Sync + 'static {
    /// Enqueues steps that make progress together. No two calls overlap unless one is recorded.
    ///
    /// # Safety
    /// The steps' memory is leased to the submission that `native` belongs to, on `stream`.
    unsafe fn enqueue(&self, stream: &Stream, native: &Native<'_>, steps: Vec<Step>) -> Result<()>;

    /// Ends what is under way, after a failure has been reported.
    fn abort(&self) -> Result<()>;
}

/// How long other ranks are waited for.
pub fn deadline(options: &Options) -> Duration {
    options.deadline
}

/// A communicator over an engine whose ranks have joined.
///
/// # Safety
/// As for [`Communicator::join`], and `rank` and `size` are the engine's.
pub unsafe fn communicator(
    engine: impl Engine,
    health: Arc<Health>,
    rank: usize,
    size: usize,
) -> Result<Communicator> {
    Communicator::new(Box::new(engine), health, rank, size)
}
