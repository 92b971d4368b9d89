//! Runs a test with a chosen compiler. The choice is made through the environment, and once in a
//! process, so each of these starts a child.

use anywarp_compile::{Code, Program, Source};
use anywarp_suite::{Outcome, isolated_with, need_program, tool};

pub fn with_clang(body: impl FnOnce() -> Outcome) -> Outcome {
    let clang = need_program("clang++")?;
    with("CXX", clang, body)
}

/// `toolkit` is `cuda12` or `cuda13`.
pub fn with_nvrtc(toolkit: &str, body: impl FnOnce() -> Outcome) -> Outcome {
    with("CUDA_PATH", tool(toolkit)?, body)
}

fn with(variable: &str, path: std::path::PathBuf, body: impl FnOnce() -> Outcome) -> Outcome {
    let prepare = |command: &mut std::process::Command| {
        command.env(variable, path);
        Ok(())
    };
    isolated_with(prepare, body).map(drop)
}

/// Compiles for an H100, which needs no GPU.
pub fn compile_for_sm_90(source: Source) -> Outcome<Code> {
    Ok(Program::new(source).compile(&"sm_90".parse()?)?)
}

/// The two sets of headers that NVRTC can be given: a name, and whether it is the toolkit's.
pub const HEADERS: [(&str, bool); 2] = [("toolkit_headers", true), ("own_headers", false)];
