//! What one rank does in a test of collectives, whichever engine it has.

mod operations;

use crate::{Outcome, assert_fails};
use anywarp::ErrorKind::Peer;
use anywarp_comm::{Communicator, Id, Options, Reduction};
use std::time::Duration;

/// The deadline where a rank is meant to fail. It also has to cover joining on a busy machine.
pub const DEADLINE: Duration = Duration::from_secs(4);

/// The options for a scenario.
pub fn options(scenario: &str) -> Options {
    Options::new().deadline(if scenario == "work" { 30 * DEADLINE } else { DEADLINE })
}

/// Stops this process, as a debugger or a hung machine would.
pub fn stop() {
    // SAFETY: `raise` takes no pointer, and `SIGSTOP` runs no handler.
    unsafe { libc::raise(libc::SIGSTOP) };
}

/// Runs a rank, and ends the process as a program would.
pub fn exit_with(rank: impl FnOnce() -> Outcome) -> ! {
    let result = rank().inspect_err(|why| eprintln!("the rank failed: {why:?}"));
    std::process::exit(result.is_err().into())
}

/// Plays this rank's part. In every scenario but `work`, rank 1 lets the others down, and they check
/// what they see, say so, and fail.
pub fn play(scenario: &str, comm: Communicator) -> Outcome {
    if scenario == "work" {
        operations::check_all(&comm)?;
        println!("rank {} of {} passed", comm.rank(), comm.size());
        return Ok(());
    }
    let (context, stream) = (comm.context().clone(), comm.context().new_stream()?);
    let (src, mut dst) = (stream.upload(&[7u32; 1000])?, stream.alloc_zeros(1000)?);
    // An engine connects on first use, so that failing earlier takes another path.
    if scenario != "stopped_early" {
        comm.all_reduce(&stream, &src, &mut dst, Reduction::Sum)?;
        assert_eq!(stream.download(&dst)?, [7 * comm.size() as u32; 1000]);
    }
    if comm.rank() == 1 {
        crate::linger();
        match scenario {
            // SAFETY: `raise` takes no pointer, and `SIGKILL` runs no handler.
            "killed" => _ = unsafe { libc::raise(libc::SIGKILL) },
            "short" => comm.send(&stream, &src.slice(1..)?, 0)?.wait().map(|()| stop())?,
            _ => stop(),
        }
    }
    let start = std::time::Instant::now();
    let mut attempt = || {
        match scenario {
            "short" => drop(comm.receive(&stream, &mut dst, 1)?),
            "stopped_in_graph" => {
                let (graph, _) =
                    stream.record(|r| comm.all_reduce(r, &src, &mut dst, Reduction::Sum))?;
                // SAFETY: it has no kernel of ours.
                unsafe { stream.replay(&graph)? };
            }
            // More than a stream's queue holds, so that a call itself has to wait.
            "stopped_flooded" => {
                for _ in 0..5000 {
                    comm.all_reduce(&stream, &src, &mut dst, Reduction::Sum)?;
                }
            }
            _ => {
                comm.all_reduce(&stream, &src, &mut dst, Reduction::Sum)?;
                for _ in 0..5000 {
                    stream.fill(&mut dst, 0)?;
                }
            }
        }
        stream.download(&dst)
    };
    let error = attempt().expect_err("unfinished data was returned");
    eprintln!("after {:?}: {error}", start.elapsed());
    assert_eq!(error.kind(), Peer, "{error}");
    assert_fails(context.new_stream(), Peer, &[&error.to_string()]);
    let aborted = comm.abort();
    if context.device().is_cpu() {
        assert_fails(aborted, anywarp::ErrorKind::Unsupported, &["end the job"]);
        assert_fails(stream.download(&src), Peer, &[]);
    } else {
        aborted?;
        assert_eq!(stream.download(&src)?, [7; 1000]);
        stream.fill(&mut dst, 3)?;
        assert_eq!(stream.download(&dst)?, [3; 1000]);
        // SAFETY: it is the only rank.
        let alone =
            unsafe { Communicator::join(&context, &Id::new(&context)?, 0, 1, options("work")) }?;
        alone.all_reduce(&stream, &src, &mut dst, Reduction::Sum)?;
        assert_eq!(stream.download(&dst)?, [7; 1000]);
    }
    println!("the survivor's checks passed");
    Err(error.into())
}
