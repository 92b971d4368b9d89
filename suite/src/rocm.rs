//! The versions of ROCm that tests can be given. None needs a GPU.

use crate::{Outcome, isolated_with, skip, tool};
use std::path::PathBuf;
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
