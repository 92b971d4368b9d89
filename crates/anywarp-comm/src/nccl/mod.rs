//! The engine for GPUs.
//!
//! Its communicators don't block, since only those can be aborted safely: a call returns at once,
//! and is polled here until the library has enqueued it or the deadline has passed.

mod exit;
mod table;
mod watch;

use crate::engine::{Engine, Health, Step};
use crate::{Id, invalid, lock};
use anywarp::{Context, Device, Error, ErrorKind, Native, Result, Stream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use table::{IN_PROGRESS, SUCCESS, Status, Table};
use watch::{LATE, Link, Owner};

/// The first version with communicators that don't block.
const OLDEST: (u32, u32) = (2, 14);
/// A call that takes longer than this is connecting to other ranks, and is not spun on.
const SPIN: Duration = Duration::from_millis(2);

/// The library for a device, once it is known to be usable.
pub(crate) fn table(device: &Device) -> Result<&'static Table> {
    let table = match device.id().split(':').next() {
        Some("cuda") => &table::NCCL,
        Some("hip") => &table::RCCL,
        _ => {
            let message = "ranks on the CPU communicate through MPI; join them with `anywarp-mpi`";
            return Err(Error::custom(ErrorKind::Unsupported, message));
        }
    };
    match (table.load)().map_err(|why| Error::custom(ErrorKind::Unavailable, why))? {
        version if version >= OLDEST => Ok(table),
        (major, minor) => Err(Error::custom(
            ErrorKind::Unavailable,
            format!("{} is version {major}.{minor}; install 2.14 or later", table.name),
        )),
    }
}

impl Table {
    fn error(&self, status: Status, what: &str) -> Error {
        use anywarp_cuda_sys::nccl::{ncclRemoteError, ncclSystemError};
        // A connection that the other side has dropped shows as either of these statuses.
        let (kind, hint) = match [ncclRemoteError.0, ncclSystemError.0].contains(&status) {
            true => (ErrorKind::Peer, ", as it does when a rank has died or can't be reached"),
            false => (ErrorKind::Driver, ""),
        };
        let message = format!("{} failed {what}{hint}: {}", self.name, (self.describe)(status));
        Error::custom(kind, message).with_code(status as i32)
    }

    /// Polls a call that returned `status` until it is over.
    ///
    /// # Safety
    /// The communicator is alive, and no other thread uses it.
    unsafe fn finish(
        &self,
        comm: usize,
        mut status: Status,
        health: &Health,
        late: &str,
    ) -> Result<Status> {
        let start = Instant::now();
        while status == IN_PROGRESS {
            health.check()?;
            match start.elapsed() {
                waited if waited > health.deadline() => return Err(health.late(late)),
                waited if waited > SPIN => std::thread::sleep(Duration::from_micros(100)),
                // The library's thread may need this core.
                _ => std::thread::yield_now(),
            }
            // SAFETY: the caller keeps the communicator alive, and other threads away from it.
            status = unsafe { (self.status)(comm) };
        }
        Ok(status)
    }
}

/// Runs `code` with the context's device current.
fn with_current<T>(context: &Context, code: impl FnOnce() -> T) -> Result<T> {
    // SAFETY: the callers enqueue nothing.
    unsafe { context.new_stream()?.submit(&[], |_| code()) }
}

pub(crate) fn new_id(context: &Context) -> Result<Id> {
    let (table, mut bytes) = (table(context.device())?, [0; 128]);
    // SAFETY: it has no precondition.
    match with_current(context, || unsafe { (table.new_id)(&mut bytes) })? {
        SUCCESS => Ok(Id { engine: table.name, bytes }),
        status => Err(table.error(status, "to make an id")),
    }
}

pub(crate) fn join(health: Arc<Health>, id: &Id, rank: i32, size: i32) -> Result<impl Engine> {
    let context = health.context();
    let table = table(context.device())?;
    if id.engine != table.name {
        let (theirs, device) = (id.engine, context.device());
        return Err(invalid(format!("the id is {theirs}'s, and {device} needs {}'s", table.name)));
    }
    if *context != Context::new(context.device())? {
        let message = format!("{} needs the primary context; use `Context::new`", table.name);
        return Err(invalid(message));
    }
    // Older libraries clear the handle when joining fails, from their own thread and at any later
    // time, so its place is kept for good.
    let place = &*Box::leak(Box::new(AtomicUsize::new(0)));
    // SAFETY: the place outlives the communicator.
    let status =
        with_current(context, || unsafe { (table.join)(place.as_ptr(), id.bytes, rank, size) })?;
    let comm = place.load(Ordering::Relaxed);
    if comm == 0 {
        return Err(table.error(status, "to start joining"));
    }
    // Before it has joined, success only means that it has started to.
    let status = if status == SUCCESS { IN_PROGRESS } else { status };
    // SAFETY: nothing else has the communicator yet.
    let joined = unsafe { table.finish(comm, status, &health, "the other ranks have not joined") };
    let joined = joined.and_then(|status| match status {
        SUCCESS => Ok(()),
        _ => Err(table.error(status, "to join the other ranks")),
    });
    let joined = joined.map_err(|error| health.give_up(error));
    let owner = Link::watch(table, comm, health)?;
    joined.map(|()| Nccl(Arc::new(owner)))
}

struct Nccl(Arc<Owner>);

// SAFETY: the library enqueues on the stream alone, and has done so when `enqueue` succeeds.
// Otherwise the failure is reported, and `abort` succeeds once the library has stopped.
unsafe impl Engine for Nccl {
    unsafe fn enqueue(&self, stream: &Stream, native: &Native<'_>, steps: Vec<Step>) -> Result<()> {
        let link = &self.0.0;
        let Link { table, health, .. } = &**link;
        if stream.is_recording() {
            // A replay doesn't come through here, so host functions in the graph tell the watching
            // threads when it begins and ends.
            stream.keep_alive(self.0.clone());
            link.note_recording();
            let link = link.clone();
            native.run_on_host(move || link.begin_replay())?;
        } else {
            link.await_room()?;
        }
        {
            let comm = lock(&link.comm);
            health.check()?;
            // SAFETY: only a failure ends the communicator while it has an owner, and that waits
            // for the lock. The caller promises that the steps' memory is leased to this stream.
            let status = unsafe {
                let status = (table.enqueue)(*comm, native.stream() as usize, &steps);
                table.finish(*comm, status, health, LATE)
            };
            match status {
                Ok(SUCCESS) => {}
                Ok(status) => return Err(health.fail(table.error(status, "to start an operation"))),
                Err(error) => {
                    link.note_abandoned_call();
                    return Err(health.fail(error));
                }
            }
        }
        if stream.is_recording() {
            let link = link.clone();
            return native.run_on_host(move || link.end_replay());
        }
        // SAFETY: the stream is lent, with its context current.
        unsafe { link.expect_completion(native.stream() as usize) }
    }

    fn abort(&self) -> Result<()> {
        self.0.0.await_end()
    }
}
