//! Runs a test with a chosen compiler. The choice is made through the environment, and once in a
//! process, so each of these starts a child.

use anywarp_code::{Code, Origin, Source};
use anywarp_compile::Program;
use anywarp_suite::{Outcome, isolated_with, need_nvrtc, need_program, skip, tool};

pub fn with_compiler(name: &str, body: impl FnOnce() -> Outcome) -> Outcome {
    with("CXX", need_program(name)?, body)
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

/// Goes on only if NVRTC can be given this set. Without the toolkit's headers it would quietly get
/// ours, and a test of the toolkit's would prove nothing.
pub fn need_headers(toolkit: bool) -> Outcome {
    need_nvrtc()?;
    if toolkit && !toolkit_has("cuda_fp16.hpp")? {
        return skip("the CUDA toolkit's headers are not installed");
    }
    Ok(())
}

/// `header` is one that anywarp doesn't supply.
pub fn toolkit_has(header: &str) -> Outcome<bool> {
    let text = format!(
        "#if __has_include(<{header}>)\n__global__ void found() {{}}\n#endif\n__global__ void always() {{}}\n"
    );
    let probe = Source::new(Origin::Text { name: "probe.cu".into(), text });
    Ok(compile_for_sm_90(probe)?.kernels.len() == 2)
}
