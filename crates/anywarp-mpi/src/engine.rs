//! The engine for CPU contexts. A group runs as a host function in its stream, which starts every
//! call and then waits for them all.

use crate::reductions::{datatype, operation};
use crate::requests::{Requests, check};
use crate::session;
use anywarp::{Error, ErrorKind, Native, Result, Stream};
use anywarp_comm::engine::{Engine, Health, Kind, Step};
use mpi_sys::*;
use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// The most elements in one call. MPI counts in an `int`.
const MAX_COUNT: usize = c_int::MAX as usize;
pub(crate) const JOINING: &str = "the other ranks have not made their communicators";

/// A duplicate of `MPI_COMM_WORLD`, so that our messages meet nobody else's.
pub(crate) struct Channel {
    pub(crate) comm: MPI_Comm,
    health: Arc<Health>,
    /// Held while a group runs.
    running: Mutex<()>,
    /// A group has failed, and MPI may still use its memory.
    is_stuck: AtomicBool,
}

// SAFETY: MPI was started for use from any thread.
unsafe impl Send for Channel {}
// SAFETY: MPI was started with `MPI_THREAD_MULTIPLE`, so threads may use the handle at once.
unsafe impl Sync for Channel {}

impl Channel {
    pub(crate) fn open(health: Arc<Health>) -> Result<Self> {
        let (_running, mut requests) = (session::enter()?, Requests::default());
        // SAFETY: MPI is running. It may store the handle at any later time, so that place is kept.
        let comm = unsafe {
            let place = Box::into_raw(Box::new(RSMPI_COMM_NULL));
            requests.start(None, |request| MPI_Comm_idup(RSMPI_COMM_WORLD, place, request))?;
            requests.finish(&health, JOINING)?;
            let comm = *Box::from_raw(place);
            check(MPI_Comm_set_errhandler(comm, RSMPI_ERRORS_RETURN), "to make a communicator")?;
            comm
        };
        Ok(Self { comm, health, running: Mutex::default(), is_stuck: false.into() })
    }

    /// # Safety
    /// The steps' memory is leased to the submission that this call runs in.
    unsafe fn run(&self, steps: &[Step]) -> Result<()> {
        let _alone = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        let (_running, mut requests) = (session::enter()?, Requests::default());
        self.health.check()?;
        // SAFETY: `_running` keeps MPI running, and the steps' memory is leased until `finish`
        // returns. After an error the context is suspended, and keeps that memory for good.
        let result = unsafe {
            (steps.iter().try_for_each(|step| self.start(step, &mut requests))).and_then(|()| {
                requests.finish(&self.health, "an operation across ranks has not completed")
            })
        };
        result.inspect_err(|_| self.is_stuck.store(true, Ordering::Relaxed))
    }

    /// # Safety
    /// MPI is running, and the step's memory stays valid until `requests` have finished, or for
    /// good if they fail.
    unsafe fn start(&self, step: &Step, requests: &mut Requests) -> Result<()> {
        let (comm, element) = (self.comm, datatype(step.element));
        for first in (0..step.count).step_by(MAX_COUNT) {
            let (n, offset) =
                ((step.count - first).min(MAX_COUNT) as c_int, first * step.element.size());
            let [src, dst] = [step.src, step.dst].map(|at| (at as usize + offset) as *mut c_void);
            let expected = matches!(step.kind, Kind::Receive(_)).then_some(n);
            // SAFETY: the caller keeps MPI running and the step's memory valid, and these `n`
            // elements lie within the step's count.
            requests.start(expected, |request| unsafe {
                let op = |reduction| operation(reduction, step.element);
                match step.kind {
                    Kind::AllReduce(by) => {
                        let src = if src == dst { in_place() } else { src };
                        MPI_Iallreduce(src, dst, n, element, op(by), comm, request)
                    }
                    Kind::Reduce(by, root) => {
                        MPI_Ireduce(src, dst, n, element, op(by), root, comm, request)
                    }
                    Kind::ReduceScatter(by) => {
                        MPI_Ireduce_scatter_block(src, dst, n, element, op(by), comm, request)
                    }
                    Kind::Broadcast(root) => MPI_Ibcast(dst, n, element, root, comm, request),
                    Kind::AllGather => {
                        MPI_Iallgather(src, n, element, dst, n, element, comm, request)
                    }
                    Kind::Send(to) => MPI_Isend(src, n, element, to, 0, comm, request),
                    Kind::Receive(from) => MPI_Irecv(dst, n, element, from, 0, comm, request),
                }
            })?;
        }
        Ok(())
    }
}

/// `MPI_IN_PLACE`, a macro that the bindings lack. It is 1 where handles are pointers, as in Open
/// MPI, and -1 where they are integers, as in MPICH and its kin.
fn in_place() -> *mut c_void {
    std::ptr::without_provenance_mut(if size_of::<MPI_Comm>() == 4 { usize::MAX } else { 1 })
}

impl Drop for Channel {
    fn drop(&mut self) {
        if let (false, Ok(_running)) = (*self.is_stuck.get_mut(), session::enter()) {
            // SAFETY: MPI is running, and keeps a communicator for calls that are under way.
            unsafe { MPI_Comm_free(&mut self.comm) };
        }
    }
}

pub(crate) struct Mpi {
    pub(crate) channel: Arc<Channel>,
    pub(crate) size: usize,
}

// SAFETY: the host function waits for its calls, or reports a failure after which `abort` fails.
unsafe impl Engine for Mpi {
    unsafe fn enqueue(&self, _: &Stream, native: &Native<'_>, steps: Vec<Step>) -> Result<()> {
        // In an all-gather or a reduce-scatter the ranks' parts lie side by side, so the step can't
        // be cut into several calls. Some libraries count the whole in an `int` too.
        let most = MAX_COUNT / self.size;
        let has_parts =
            |step: &&Step| matches!(step.kind, Kind::AllGather | Kind::ReduceScatter(_));
        if let Some(Step { count, element, .. }) =
            steps.iter().filter(has_parts).find(|step| step.count > most)
        {
            let message = format!(
                "MPI can't gather or scatter {count} {element} for each rank; take at most \
                 {most} at a time"
            );
            return Err(Error::custom(ErrorKind::Unsupported, message));
        }
        drop(session::enter()?);
        let channel = self.channel.clone();
        native.run_on_host(move || {
            // SAFETY: the host function runs in its submission, to which the memory is leased.
            if let Err(error) = unsafe { channel.run(&steps) } {
                channel.health.fail(error);
            }
        })
    }

    fn abort(&self) -> Result<()> {
        // A group that is running sees the failure at its next test.
        let _alone = self.channel.running.lock().unwrap_or_else(PoisonError::into_inner);
        if self.channel.is_stuck.load(Ordering::Relaxed) {
            let message = "MPI can't cancel an operation and may still write its buffers, so the \
                           context stays unusable; end the job";
            return Err(Error::custom(ErrorKind::Unsupported, message));
        }
        Ok(())
    }
}
