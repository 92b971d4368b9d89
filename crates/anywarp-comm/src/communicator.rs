//! One rank's end of a communicator: joining, submitting and aborting.

use crate::engine::{Engine, Health};
use crate::{Group, Id, invalid, nccl, rendezvous};
use anywarp::{Access, Context, Error, ErrorKind, RawDeviceBuffer, Result, Stream, Submission};
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// How a communicator is made.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) deadline: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self { deadline: Duration::from_secs(600) }
    }
}

impl Options {
    /// A deadline of ten minutes.
    pub fn new() -> Self {
        Self::default()
    }

    /// How long to wait for the other ranks to join, and for each operation. On a GPU, that counts
    /// from when it is submitted or the one before it completes, whichever is later, so it must
    /// also cover the work that is ahead of it in its stream.
    #[must_use]
    pub fn deadline(self, deadline: Duration) -> Self {
        Self { deadline }
    }
}

/// One rank of a set of processes or threads that exchange data.
///
/// Its operations run in the order of their calls, whichever streams they are on. Dropping it
/// doesn't wait, and lets them finish.
pub struct Communicator {
    engine: Box<dyn Engine>,
    health: Arc<Health>,
    /// One byte that every operation claims for writing, which orders them across streams and in a
    /// graph.
    turn: RawDeviceBuffer,
    rank: usize,
    size: usize,
}

fn check_rank(rank: usize, size: usize) -> Result<()> {
    if rank >= size || size > i32::MAX as usize {
        return Err(invalid(format!("there is no rank {rank} of {size}; ranks count from 0")));
    }
    Ok(())
}

impl Communicator {
    /// Joins the `size` ranks that have this id, and waits for them all. The context is a GPU's
    /// primary one, and no two ranks have the same GPU.
    ///
    /// # Safety
    /// Every rank makes the same collective calls on it in the same order, with the same lengths
    /// and types, and each send meets a receive of its length. A call that is refused doesn't
    /// count. No engine checks this, and one may write past a buffer if it doesn't hold. Ranks may
    /// stop early.
    pub unsafe fn join(
        context: &Context,
        id: &Id,
        rank: usize,
        size: usize,
        options: Options,
    ) -> Result<Self> {
        check_rank(rank, size)?;
        let health = Arc::new(Health::new(context, &options));
        let engine = nccl::join(health.clone(), id, rank as i32, size as i32)?;
        Self::new(Box::new(engine), health, rank, size)
    }

    /// Like [`join`](Self::join), with an id that rank 0 leaves at `path` for the others, and
    /// removes afterwards. Only its owner can read the file. It must not exist yet.
    ///
    /// # Safety
    /// As for `join`.
    pub unsafe fn join_through_file(
        context: &Context,
        path: impl AsRef<Path>,
        rank: usize,
        size: usize,
        options: Options,
    ) -> Result<Self> {
        check_rank(rank, size)?;
        nccl::table(context.device())?;
        let (id, _file) = match rank {
            0 => {
                let id = Id::new(context)?;
                let file = rendezvous::leave(path.as_ref(), &id)?;
                (id, Some(file))
            }
            _ => (rendezvous::collect(path.as_ref(), options.deadline)?, None),
        };
        // SAFETY: the caller promises that every rank makes matching calls, which is all that
        // `join` asks.
        unsafe { Self::join(context, &id, rank, size, options) }
    }

    pub(crate) fn new(
        engine: Box<dyn Engine>,
        health: Arc<Health>,
        rank: usize,
        size: usize,
    ) -> Result<Self> {
        let stream = health.context().new_stream()?;
        let turn = stream.alloc_zeros::<u8>(1)?.into_raw();
        stream.synchronize()?;
        Ok(Self { engine, health, turn, rank, size })
    }

    /// This rank's number, from 0.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The number of ranks.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The context of its buffers and streams.
    pub fn context(&self) -> &Context {
        self.health.context()
    }

    /// Submits the operations that `add` names as one, once it has returned. They make progress
    /// together, so ranks can send to each other and receive in any order. None may write what
    /// another uses. Whatever `add` itself submits comes before them all.
    pub fn group(
        &self,
        stream: &Stream,
        add: impl FnOnce(&mut Group) -> Result<()>,
    ) -> Result<Submission> {
        self.health.check()?;
        let mut group = Group::new(self.rank, self.size);
        add(&mut group)?;
        let (steps, buffers) = group.finish(self.rank, self.size)?;
        let accesses = buffers.iter().map(|(buffer, is_written)| match is_written {
            true => Access::write_raw(buffer),
            false => Access::read_raw(buffer),
        });
        if stream.context() != self.context() {
            return Err(invalid("the stream belongs to another context than the communicator"));
        }
        let accesses: Vec<_> = accesses.chain([Access::write_raw(&self.turn)]).collect();
        let name = if let [only] = steps[..] { only.kind.name() } else { "group of collectives" };
        // SAFETY: the steps name these buffers only, and any bytes are valid in those they write.
        unsafe {
            stream.submit_as(name, &accesses, |native| match steps.is_empty() {
                true => Ok(()),
                false => self.engine.enqueue(stream, native, steps),
            })??;
        }
        Ok(stream.last_submission())
    }

    /// Ends the communicator without its other ranks, and makes its context usable again after a
    /// failure. What unfinished operations were to write is valid but unspecified; every other
    /// buffer is as it was.
    ///
    /// # Errors
    /// If the engine can't be stopped, the context stays unusable. MPI can't be after a failure.
    pub fn abort(self) -> Result<()> {
        self.health.fail(Error::custom(ErrorKind::Peer, "the communicator was aborted"));
        self.engine.abort().map(|()| self.health.resume_context())
    }
}

impl fmt::Debug for Communicator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Communicator(rank {} of {} in {:?})", self.rank, self.size, self.context())
    }
}
