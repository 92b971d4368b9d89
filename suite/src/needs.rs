//! What a test may need from the machine. A missing GPU is a skip. So is a missing tool, except in
//! CI, where `cargo xtask test` must have fetched it.

use crate::{Outcome, Stop, skip};
use anywarp::Device;
use std::env;
use std::path::{Path, PathBuf};

/// Skips a test whose tool is absent, or in CI fails it. `what` says which tool.
pub fn missing<T>(what: &str) -> Outcome<T> {
    match env::var_os("CI") {
        Some(_) => Err(Stop::Fail(format!("{what}, and CI must have it"))),
        None => skip(what),
    }
}

/// The GPU that `ANYWARP_DEVICE` names, or else the first.
pub fn gpu() -> Outcome<Device> {
    let mut devices = [Device::best()?].into_iter().chain(Device::all()?);
    devices.find(|device| !device.is_cpu()).map_or_else(|| skip("no GPU"), Ok)
}

/// Like [`gpu`], for a test that calls CUDA's own libraries.
pub fn nvidia_gpu() -> Outcome<Device> {
    let device = gpu()?;
    if device.id().starts_with("cuda") { Ok(device) } else { skip("it takes NVIDIA's driver") }
}

/// Like [`gpu`], for a test of launches that start early.
pub fn overlapping_gpu() -> Outcome<Device> {
    let device = nvidia_gpu()?;
    // The two came with the same architecture.
    if device.supports_clusters() {
        Ok(device)
    } else {
        skip("launches overlap only from sm_90 on")
    }
}

/// Goes on only if a process survives a kernel's fault on a device of this architecture.
pub fn need_reported_faults(arch: &str) -> Outcome {
    if arch.starts_with("gfx") { skip("ROCm may abort the process at a fault") } else { Ok(()) }
}

/// A folder that `cargo xtask test` fetches, such as `cuda12` or `cuda13`.
pub fn tool(name: &str) -> Outcome<PathBuf> {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/tools");
    let folder = env::var_os("ANYWARP_TEST_TOOLS").map_or_else(default, PathBuf::from).join(name);
    if folder.is_dir() {
        Ok(folder.canonicalize()?)
    } else {
        missing(&format!("{name} has not been fetched"))
    }
}

/// A folder of the project's source, which a packed suite lacks.
pub fn project(folder: &str) -> Outcome<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    if folder.is_dir() { Ok(folder) } else { skip("it takes the project's source") }
}

/// The root of the package `candle-kernels` or `dfdx`.
pub fn corpus(package: &str) -> Outcome<PathBuf> {
    tool(&format!("corpus/{package}"))
}

/// Goes on only in the run that CI makes after the usual one, for the tests whose names end with `::long`.
pub fn need_long() -> Outcome {
    let is_asked =
        ["ANYWARP_TEST_LONG", "ANYWARP_TEST_SLOW"].iter().any(|it| env::var_os(it).is_some());
    if is_asked { Ok(()) } else { skip("it takes ANYWARP_TEST_LONG=1") }
}

/// Goes on only if NVRTC is found.
pub fn need_nvrtc() -> Outcome {
    anywarp_cuda_sys::nvrtc::load().map(drop).or_else(|_| missing("NVRTC is not installed"))
}

/// The path of a program on `PATH`.
pub fn need_program(name: &str) -> Outcome<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let found = env::split_paths(&path).map(|folder| folder.join(name)).find(|path| path.is_file());
    found.map_or_else(|| missing(&format!("{name} is not installed")), Ok)
}

/// What `CXX` is set to in turn: the reference engine's compiler, and the oldest and a recent clang for
/// the vector engine.
pub const CPU_COMPILERS: [&str; 3] = ["g++", "clang++", "clang++-19"];

/// The tools that have CCCL 2.3, 3.0 and 3.2.
pub const CCCLS: [&str; 3] = ["cuda12", "cuda13", "cccl"];

/// Goes on only if the CPU can run PTX and the checker.
pub fn need_clang() -> Outcome {
    anywarp_compile::vector::require_clang().or_else(|_| missing("clang is not installed"))
}

/// Goes on only if source runs on the vector engine, which `CXX` may have ruled out.
pub fn need_vector_engine() -> Outcome {
    need_clang()?;
    anywarp_compile::vector::why_not_for_source().map_or(Ok(()), |why| skip(why.to_string()))
}

/// Goes on only if hiprtc is found.
pub fn need_hiprtc() -> Outcome {
    let is_found = |tool: &anywarp_compile::Tool| tool.name == "hiprtc" && tool.found.is_ok();
    anywarp_compile::tools()
        .iter()
        .any(is_found)
        .then_some(())
        .map_or_else(|| missing("hiprtc is not installed"), Ok)
}

/// An example that `cargo xtask test` builds or `cargo xtask pack` packs, by its file's name. Some
/// need MPI or Python to be built.
pub fn example(name: &str) -> Outcome<PathBuf> {
    let built = env::current_exe()?.with_file_name("..");
    let mut paths = ["examples", "."].into_iter().map(|folder| built.join(folder).join(name));
    paths
        .find(|path| path.is_file())
        .map_or_else(|| missing(&format!("{name} has not been built")), Ok)
}
