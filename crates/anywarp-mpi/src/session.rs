//! Starts and ends MPI on a thread of its own. Both calls wait for every rank with no limit, and
//! must be made on the same thread.

use crate::requests::check;
use anywarp::{Error, ErrorKind, Result};
use mpi_sys::*;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

/// Whether MPI has been told to end. Every other use of it holds this for reading.
static HAS_ENDED: RwLock<bool> = RwLock::new(false);

/// Where this process stands in the job.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub(crate) rank: usize,
    pub(crate) size: usize,
    pub(crate) local_rank: usize,
}

#[derive(Debug)]
pub(crate) struct Session {
    end: Sender<()>,
    ended: Receiver<Result<()>>,
}

/// Keeps MPI from ending while it is used.
pub(crate) fn enter() -> Result<RwLockReadGuard<'static, bool>> {
    let (guard, mut finalized) = (HAS_ENDED.read().unwrap_or_else(PoisonError::into_inner), 0);
    // SAFETY: `MPI_Finalized` may be called at any time, from any thread.
    if *guard || unsafe { MPI_Finalized(&mut finalized) } != 0 || finalized != 0 {
        let message = "MPI has ended; finish the job only after its last operation";
        return Err(Error::custom(ErrorKind::InvalidArgument, message));
    }
    Ok(guard)
}

fn late(what: &str, deadline: Duration) -> Error {
    let message = format!(
        "the other ranks have not {what} within {deadline:?}; if they are only slow, set a longer \
         deadline"
    );
    Error::custom(ErrorKind::Peer, message)
}

impl Session {
    pub(crate) fn start(deadline: Duration) -> Result<(Self, Place)> {
        static HAS_STARTED: AtomicBool = AtomicBool::new(false);
        if HAS_STARTED.swap(true, Ordering::Relaxed) {
            let message = "a process can start only one job; share the first";
            return Err(Error::custom(ErrorKind::InvalidArgument, message));
        }
        let ((place, placed), (end, told), (report, ended)) = (channel(), channel(), channel());
        let thread = std::thread::Builder::new().name("anywarp-mpi".into()).spawn(move || {
            let started = initialise();
            let is_ours = matches!(started, Ok((_, true)));
            let _ = place.send(started.map(|(place, _)| place));
            if told.recv().is_ok() {
                *HAS_ENDED.write().unwrap_or_else(PoisonError::into_inner) = true;
                // SAFETY: this thread started MPI, and nothing of ours uses it any more.
                let status = if is_ours { unsafe { MPI_Finalize() } } else { 0 };
                let _ = report.send(check(status, "to end"));
            }
        });
        thread.map_err(|why| {
            Error::custom(ErrorKind::Unavailable, format!("can't start a thread: {why}"))
        })?;
        let place = placed.recv_timeout(deadline).map_err(|_| late("joined", deadline))??;
        Ok((Self { end, ended }, place))
    }

    pub(crate) fn end(self, deadline: Duration) -> Result<()> {
        let _ = self.end.send(());
        self.ended.recv_timeout(deadline).map_err(|_| late("finished", deadline))?
    }
}

/// Also returns whether MPI was started here, and not by the program itself.
fn initialise() -> Result<(Place, bool)> {
    let _running = enter()?;
    let [mut was_started, mut level, mut rank, mut size, mut local_rank] = [0; 5];
    // SAFETY: the pointers are to locals, and MPI is used only once it has started.
    unsafe {
        MPI_Initialized(&mut was_started);
        let status = match was_started {
            0 => MPI_Init_thread(null_mut(), null_mut(), RSMPI_THREAD_MULTIPLE, &mut level),
            _ => MPI_Query_thread(&mut level),
        };
        check(status, "to start")?;
        if level < RSMPI_THREAD_MULTIPLE {
            let message = "streams call MPI from their own threads; start it with \
                           MPI_THREAD_MULTIPLE, or use an MPI that has that";
            return Err(Error::custom(ErrorKind::Unsupported, message));
        }
        let (world, mut machine) = (RSMPI_COMM_WORLD, RSMPI_COMM_NULL);
        MPI_Comm_rank(world, &mut rank);
        MPI_Comm_size(world, &mut size);
        let status =
            MPI_Comm_split_type(world, RSMPI_COMM_TYPE_SHARED, rank, RSMPI_INFO_NULL, &mut machine);
        check(status, "to find this machine's ranks")?;
        MPI_Comm_rank(machine, &mut local_rank);
        MPI_Comm_free(&mut machine);
    }
    let [rank, size, local_rank] = [rank, size, local_rank].map(|number| number as usize);
    Ok((Place { rank, size, local_rank }, was_started == 0))
}
