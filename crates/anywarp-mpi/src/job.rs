//! This process's part in a job: its rank, its device and its communicators.

use crate::engine::{Channel, JOINING, Mpi};
use crate::requests::Requests;
use crate::session::{self, Place, Session};
use anywarp::{Context, Device, Error, ErrorKind, Result};
use anywarp_comm::engine::{self, Health};
use anywarp_comm::{Communicator, Id, Options};
use mpi_sys::{MPI_Iallgather, RSMPI_UINT8_T};
use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::sync::Arc;

/// What each rank tells the others: the kind of its device, a space, and for rank 0 on a GPU, an
/// id.
const HANDSHAKE_BYTES: usize = 320;

/// The processes that `mpirun` started together, or this one alone.
///
/// End it with [`finish`](Self::finish). A process that exits without, as after an error, makes
/// `mpirun` end the other ranks at once and fail.
#[derive(Debug)]
pub struct Job {
    session: Session,
    place: Place,
    options: Options,
    contexts: RefCell<Vec<Context>>,
}

impl Job {
    /// Starts MPI, and waits for the other ranks. A process can do that once. If the program has
    /// started MPI itself, with `MPI_THREAD_MULTIPLE`, it also ends it itself, after `finish`.
    ///
    /// The options' deadline holds for this, for `finish`, and for each communicator.
    pub fn start(options: Options) -> Result<Self> {
        let (session, place) = Session::start(engine::deadline(&options))?;
        Ok(Self { session, place, options, contexts: RefCell::default() })
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.place.rank
    }

    /// The number of processes.
    pub fn size(&self) -> usize {
        self.place.size
    }

    /// This process's number among those on its machine.
    pub fn local_rank(&self) -> usize {
        self.place.local_rank
    }

    /// The device that `ANYWARP_DEVICE` names; else the machine's GPUs, one for each of its ranks
    /// in turn; else the CPU.
    pub fn device(&self) -> Result<Device> {
        let best = Device::best()?;
        if best.is_cpu() || std::env::var_os("ANYWARP_DEVICE").is_some_and(|id| !id.is_empty()) {
            return Ok(best);
        }
        let mut gpus = Device::all()?;
        gpus.retain(|device| kind(device) == kind(&best));
        Ok(gpus.swap_remove(self.local_rank() % gpus.len()))
    }

    /// A new communicator of all the ranks. Each calls this, with a context on the same kind of
    /// device.
    ///
    /// # Safety
    /// As for [`Communicator::join`].
    pub unsafe fn communicator(&self, context: &Context) -> Result<Communicator> {
        let (health, device) = (Arc::new(Health::new(context, &self.options)), context.device());
        let channel = Channel::open(health.clone())?;
        let id = (self.rank() == 0 && !device.is_cpu()).then(|| Id::new(context)).transpose();
        let text = id.as_ref().ok().and_then(Option::as_ref).map(Id::to_string).unwrap_or_default();
        // The handshake happens even if making the id failed, so that the other ranks don't have to
        // wait for the deadline to find out.
        let texts = self.handshake(&channel, &health, &format!("{} {text}", kind(device)));
        let (_, texts) = (id?, texts?);
        let said = |rank: usize| texts[rank].split_once(' ').unwrap_or_default();
        if let Some(rank) = (0..self.size()).find(|&rank| said(rank).0 != kind(device)) {
            let (theirs, ours) = (said(rank).0, kind(device));
            let message = format!(
                "rank {rank} is on {theirs} and rank {} on {ours}; give all the same kind of device",
                self.rank()
            );
            return Err(Error::custom(ErrorKind::InvalidArgument, message));
        }
        let mut contexts = self.contexts.borrow_mut();
        if !contexts.contains(context) {
            contexts.push(context.clone());
        }
        if device.is_cpu() {
            let mpi = Mpi { channel: Arc::new(channel), size: self.size() };
            // SAFETY: the channel duplicates `MPI_COMM_WORLD`, so it has this rank and size. The
            // caller promises that every rank makes matching calls.
            return unsafe { engine::communicator(mpi, health, self.rank(), self.size()) };
        }
        let id = said(0).1.parse().map_err(|_| {
            Error::custom(ErrorKind::Peer, "rank 0 could not make an id; see its error")
        })?;
        // SAFETY: the caller promises that every rank makes matching calls.
        unsafe { Communicator::join(context, &id, self.rank(), self.size(), self.options.clone()) }
    }

    fn handshake(&self, channel: &Channel, health: &Health, text: &str) -> Result<Vec<String>> {
        let (_running, mut requests) = (session::enter()?, Requests::default());
        // Every rank's text is gathered at the front, and this rank's is sent from the end. The
        // bytes are leaked after a failure, since MPI may still use them.
        let mut bytes = ManuallyDrop::new(vec![b' '; HANDSHAKE_BYTES * (self.size() + 1)]);
        let (all, own) = bytes.split_at_mut(HANDSHAKE_BYTES * self.size());
        own[..text.len()].copy_from_slice(text.as_bytes());
        let (own, all, n) = (own.as_ptr().cast(), all.as_mut_ptr().cast(), HANDSHAKE_BYTES as i32);
        // SAFETY: MPI is running, and both sides have the sizes given.
        unsafe {
            requests.start(None, |request| {
                MPI_Iallgather(own, n, RSMPI_UINT8_T, all, n, RSMPI_UINT8_T, channel.comm, request)
            })?;
            requests.finish(health, JOINING)?;
        }
        let bytes = ManuallyDrop::into_inner(bytes);
        Ok(bytes.chunks(HANDSHAKE_BYTES).map(|text| String::from_utf8_lossy(text).into()).collect())
    }

    /// Waits for all work in the communicators' contexts and for the other ranks, and ends MPI.
    pub fn finish(self) -> Result<()> {
        self.contexts.borrow().iter().try_for_each(Context::synchronize)?;
        self.session.end(engine::deadline(&self.options))
    }
}

fn kind(device: &Device) -> &str {
    device.id().split(':').next().unwrap_or_default()
}
