//! Collectives on anywarp's buffers: all-reduce, broadcast, reduce, all-gather, reduce-scatter,
//! send and receive. Each is ordered on a stream and leases its buffers, as a launch does.
//!
//! GPUs use NCCL or RCCL, which is loaded at run time. CPU contexts use MPI, through the crate
//! `anywarp-mpi`, which also starts GPU ranks under `mpirun`.
//!
//! ```no_run
//! use anywarp::{Context, Device};
//! use anywarp_comm::{Communicator, Options, Reduction};
//!
//! # let (rank, size) = (0, 2);
//! let ctx = Context::new(&Device::get(&format!("cuda:{rank}"))?)?;
//! // SAFETY: every rank runs this same code.
//! let comm = unsafe { Communicator::join_through_file(&ctx, "job.id", rank, size, Options::new())? };
//!
//! let stream = ctx.default_stream();
//! let mut gradient = stream.upload(&[1.0f32, 2.0])?;
//! comm.all_reduce_in_place(&stream, &mut gradient, Reduction::Sum)?;
//! assert_eq!(stream.download(&gradient)?, [size as f32, 2.0 * size as f32]);
//! # Ok::<(), anywarp::Error>(())
//! ```
//!
//! If a rank dies or stops, every call on the others' contexts returns an error of kind
//! [`Peer`](anywarp::ErrorKind::Peer) by the [deadline](Options::deadline). The engines neither
//! authenticate nor encrypt: they trust their network.

mod communicator;
#[doc(hidden)]
pub mod engine;
mod group;
mod health;
mod id;
mod nccl;
mod rendezvous;

pub use communicator::{Communicator, Options};
pub use group::{Group, Reduction};
pub use id::Id;

use anywarp::{Error, ErrorKind};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[cold]
fn invalid(message: impl Into<String>) -> Error {
    Error::custom(ErrorKind::InvalidArgument, message)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
