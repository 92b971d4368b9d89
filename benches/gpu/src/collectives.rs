//! The host's cost of enqueuing an all-reduce, beside NCCL's own. Two processes share the GPU, and
//! talk over loopback.

use crate::{Bench, LEN, Result};
use anywarp::Context;
use anywarp_comm::{Communicator, Options, Reduction};
use anywarp_cuda_sys::nccl::*;
use anywarp_timing::Plan;
use std::process::{Command, Stdio};

/// Makes the program a rank. It holds the rank's number, a space, and a folder to meet in.
pub const RANK: &str = "ANYWARP_BENCH_RANK";
const ROUNDS: usize = 151;
const CALLS: usize = 4;

pub fn all_reduce(_: &Bench) -> Result {
    let Ok((_, (major, minor))) = load() else {
        println!("  skipped: NCCL is not installed");
        return Ok(());
    };
    println!("  NCCL {major}.{minor}");
    let (program, folder) = (std::env::current_exe()?, tempfile::tempdir()?);
    let start = |rank: usize| {
        Command::new(&program)
            .env(RANK, format!("{rank} {}", folder.path().display()))
            .envs([("NCCL_SOCKET_IFNAME", "lo"), ("NCCL_IB_DISABLE", "1")])
            .env("NCCL_HOSTID", format!("rank{rank}"))
            .stdout(if rank == 0 { Stdio::inherit() } else { Stdio::null() })
            .spawn()
    };
    let (mut first, mut second) = (start(0)?, start(1)?);
    if !first.wait()?.success() {
        second.kill()?;
    }
    if second.wait()?.success() { Ok(()) } else { Err("a rank failed".into()) }
}

/// Waits for a call that may not have blocked.
fn finish(comm: ncclComm_t, mut status: ncclResult_t) {
    while status == ncclInProgress {
        // SAFETY: the communicator is alive.
        unsafe { ncclCommGetAsyncError(comm, &mut status) };
    }
    assert_eq!(status, ncclSuccess);
}

pub fn play(context: &Context, part: &str) -> Result {
    let (rank, folder) = part.split_once(' ').ok_or("no folder")?;
    let (rank, stream) = (rank.parse()?, context.default_stream());
    let options = Options::new().deadline(std::time::Duration::from_secs(60));
    // SAFETY: both ranks run this same code.
    let ours = unsafe {
        Communicator::join_through_file(context, format!("{folder}/id"), rank, 2, options.clone())
    }?;
    let raw = |blocking| -> Result<ncclComm_t> {
        let (mut id, mut comm) = (ncclUniqueId { internal: [0; 128] }, std::ptr::null_mut());
        let mut config = NCCL_CONFIG_INITIALIZER;
        config.blocking = blocking;
        if rank == 0 {
            // SAFETY: the pointer is to a local.
            assert_eq!(unsafe { ncclGetUniqueId(&mut id) }, ncclSuccess);
        }
        let mut bytes = stream.upload(&id.internal)?;
        ours.broadcast(&stream, &mut bytes, 0)?;
        stream.download_into(&bytes, &mut id.internal)?;
        // SAFETY: the pointers are to locals, and the first GPU's primary context is current.
        let status = unsafe { ncclCommInitRankConfig(&mut comm, 2, id, rank as i32, &mut config) };
        finish(comm, if status == ncclSuccess { ncclInProgress } else { status });
        Ok(comm)
    };
    let (polled, blocking) = (raw(0)?, raw(1)?);
    let (src, mut dst) = (stream.alloc_filled(1.0f32, LEN)?, stream.alloc_zeros(LEN)?);
    let (from, to, native) = (src.raw().address(), dst.raw().address(), stream.as_raw().cast());
    // A communicator of its own, since NCCL enqueues more slowly on one that a graph has.
    // SAFETY: both ranks run this same code.
    let in_graph = unsafe {
        Communicator::join_through_file(context, format!("{folder}/2"), rank, 2, options.clone())
    }?;
    let mut sums = stream.alloc_zeros(LEN)?;
    let (graph, _) = stream.record(|r| in_graph.all_reduce(r, &src, &mut sums, Reduction::Sum))?;
    let direct = |comm| {
        for _ in 0..CALLS {
            // SAFETY: the buffers outlive the stream's work, and have that length.
            finish(comm, unsafe {
                ncclAllReduce(from as _, to as _, LEN, ncclFloat32, ncclSum, comm, native)
            });
        }
    };
    Plan::new(ROUNDS, CALLS).compare_between(
        &mut [
            ("NCCL, non-blocking", &mut || direct(polled)),
            ("anywarp-comm", &mut || {
                for _ in 0..CALLS {
                    ours.all_reduce(&stream, &src, &mut dst, Reduction::Sum).unwrap();
                }
            }),
            ("NCCL, blocking", &mut || direct(blocking)),
            ("anywarp-comm, replayed", &mut || {
                for _ in 0..CALLS {
                    // SAFETY: it has no kernel of ours.
                    unsafe { stream.replay(&graph) }.unwrap();
                }
            }),
        ],
        &mut || stream.synchronize().unwrap(),
    );
    assert_eq!(stream.download(&dst)?, [2.0; LEN]);
    assert_eq!(stream.download(&sums)?, [2.0; LEN]);
    // SAFETY: their work has completed.
    let _ = [polled, blocking].map(|comm| unsafe { ncclCommDestroy(comm) });
    Ok(())
}
