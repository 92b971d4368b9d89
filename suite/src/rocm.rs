//! The versions of ROCm that tests can be given. None needs a GPU.

use crate::{Outcome, isolated_with, need_program, project, skip, tool};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The versions that can run here, as they stand in the names of tests.
pub const RUNNABLE_ROCM: [&str; 2] = ["rocm6", "rocm7"];

/// The folder into which Debian's packages of ROCm 5, 6 or 7 are unpacked. Only the first are in a
/// released suite, so CI skips what needs the others.
pub fn debian_rocm(major: u32) -> Outcome<PathBuf> {
    match tool(&format!("debian-rocm{major}")) {
        Err(_) if major > 5 => {
            skip(format!("ROCm {major} from Debian; `cargo xtask amd` fetches it"))
        }
        found => Ok(found?.join("usr")),
    }
}

/// Runs `body` in a child process that finds one of [`RUNNABLE_ROCM`], and returns what it printed.
pub fn with_rocm(version: &str, body: impl FnOnce() -> Outcome) -> Outcome<String> {
    if !cfg!(target_arch = "x86_64") {
        return skip("ROCm is built only for x86-64");
    }
    let prepare = |command: &mut Command| {
        if version == "rocm6" {
            command.env("ROCM_PATH", tool(version)?);
            return Ok(());
        }
        // These packages need their own C library, and so its loader.
        let libraries = debian_rocm(7)?.join("lib/x86_64-linux-gnu");
        let mut under = Command::new(libraries.join("ld-linux-x86-64.so.2"));
        under.arg("--library-path").arg(libraries).arg(command.get_program());
        under.args(command.get_args()).env("AMD_COMGR_CACHE", "0");
        under.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        for variable in ["ROCM_PATH", "HIP_PATH", "CONDA_PREFIX"] {
            under.env_remove(variable);
        }
        *command = under;
        Ok(())
    };
    isolated_with(prepare, || {
        let (_, (major, _)) = anywarp_rocm_sys::hiprtc::load().map_err(std::io::Error::other)?;
        assert_eq!(format!("rocm{major}"), version);
        body()
    })
}

/// Builds a ROCm in `root` that has two devices and needs no GPU, and has `command` use it.
///
/// It is the library that forwards HIP to CUDA, over a driver that runs on the host. So it has the
/// real runtime's known faults, and copies, fills and graphs work, but kernels do nothing.
pub fn use_mock_rocm(command: &mut Command, root: &Path) -> Outcome {
    let (sources, libraries) = (project("suite")?, root.join("lib"));
    let cuda = tool("cuda12")?;
    let headers = [
        debian_rocm(5)?.join("include"),
        cuda.join(format!("targets/{}-linux/include", std::env::consts::ARCH)),
    ];
    std::fs::create_dir_all(&libraries)?;
    let build = |name: &str, inputs: &[PathBuf]| -> Outcome {
        let mut gcc = Command::new(need_program("gcc")?);
        // The host's driver lacks some functions, which are looked up only if they are called.
        gcc.args(["-shared", "-fPIC", "-Wall", "-Werror", "-Wl,-z,lazy,-Bsymbolic"]);
        gcc.args(headers.iter().flat_map(|folder| ["-isystem".as_ref(), folder.as_os_str()]));
        gcc.arg(format!("-Wl,-soname,{name}")).arg("-o").arg(libraries.join(name)).args(inputs);
        let output = gcc.output()?;
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    };
    let (host, runtime) = (sources.join("hip_on_cuda/host"), "libamdhip64.so.7");
    build(runtime, &[sources.join("hip_on_cuda.c"), host.join("cuda.c")])?;
    for name in ["libhipblas.so.3", "libhipsparse.so.4"] {
        build(name, &[host.join("libraries.c"), libraries.join(runtime)])?;
    }
    command.env("ROCM_PATH", root).env("CUDA_PATH", cuda).env_remove("ANYWARP_DEVICE");
    Ok(())
}

/// A prefix with ROCm 6's libraries and with CCCL's headers, in which hiprtc would find those.
pub fn rocm_beside_cccl() -> Outcome<tempfile::TempDir> {
    let (prefix, headers) =
        (tempfile::tempdir()?, tool("cuda12")?.join("targets/x86_64-linux/include"));
    assert!(headers.join("cuda/std/detail/__config").is_file());
    std::os::unix::fs::symlink(tool("rocm6")?.join("lib"), prefix.path().join("lib"))?;
    std::os::unix::fs::symlink(headers, prefix.path().join("include"))?;
    Ok(prefix)
}

/// The instructions of a function in a listing of AMD's assembly.
pub fn instructions<'a>(listing: &'a str, symbol: &str) -> Vec<&'a str> {
    let mut lines = listing.lines().skip_while(|line| line.split(':').next() != Some(symbol));
    assert!(lines.next().is_some(), "the listing has no `{symbol}`");
    let body = lines
        .take_while(|line| !line.starts_with(".Lfunc_end"))
        .filter(|line| line.starts_with('\t'));
    body.map(str::trim).filter(|line| line.starts_with(char::is_alphabetic)).collect()
}
