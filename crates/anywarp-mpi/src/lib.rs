//! Runs [`anywarp_comm`]'s collectives under `mpirun`. Ranks on CPUs exchange their data through
//! MPI. Ranks on GPUs find each other through it, and then use NCCL or RCCL.
//!
//! Building it takes an MPI with `mpicc`, and libclang.
//!
//! ```no_run
//! use anywarp::Context;
//! use anywarp_mpi::{Job, Options, Reduction};
//!
//! let job = Job::start(Options::new())?;
//! let ctx = Context::new(&job.device()?)?;
//! // SAFETY: every rank runs this same code.
//! let (comm, stream) = (unsafe { job.communicator(&ctx)? }, ctx.default_stream());
//!
//! let mut count = stream.upload(&[1u32])?;
//! comm.all_reduce_in_place(&stream, &mut count, Reduction::Sum)?;
//! assert_eq!(stream.download(&count)?, [job.size() as u32]);
//! job.finish()?;
//! # Ok::<(), anywarp::Error>(())
//! ```

mod engine;
mod job;
mod reductions;
mod requests;
mod session;

pub use anywarp_comm::{Communicator, Group, Options, Reduction};
pub use job::Job;
