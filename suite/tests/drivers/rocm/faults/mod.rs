//! What ROCm does otherwise than CUDA, or wrongly, on a mock that does the same.
//!
//! Every native handle here lives until its process ends, and the mock's memory is the host's.
#![allow(clippy::undocumented_unsafe_blocks)]

mod captures;
mod graphs;
mod libraries;
mod resources;

use anywarp::{Context, Device, Stream};
use anywarp_suite::{Outcome, Suite, isolated_with, use_mock_rocm};
use std::process::Command;

pub fn add(suite: &mut Suite) {
    captures::add(suite);
    graphs::add(suite);
    libraries::add(suite);
    resources::add(suite);
}

/// Runs `body` in a child process that has the mock and these variables, and returns what it
/// printed.
fn with_mock(variables: &[(&str, &str)], body: impl FnOnce() -> Outcome) -> Outcome<String> {
    let root = tempfile::tempdir()?;
    let prepare =
        |command: &mut Command| use_mock_rocm(command.envs(variables.iter().copied()), root.path());
    isolated_with(prepare, body)
}

/// Runs `body` on a stream of the mock's second device, which no thread starts with.
fn on_mock(body: impl FnOnce(Stream) -> Outcome) -> Outcome {
    with_mock(&[], || body(stream_of("hip:1")?)).map(drop)
}

fn stream_of(device: &str) -> Outcome<Stream> {
    Ok(Context::new(&Device::get(device)?)?.new_stream()?)
}

/// Asserts that a capture on `stream` survives `other`, which another thread starts meanwhile.
fn capture_survives(stream: &Stream, other: impl FnOnce() -> Outcome + Send) -> Outcome {
    std::thread::scope(|scope| {
        let meanwhile = |_: &anywarp::Native<'_>| (scope.spawn(other), anywarp_suite::linger()).0;
        let (_, thread) = stream.record(|r| unsafe { r.submit(&[], meanwhile) })?;
        thread.join().unwrap()
    })
}
