//! `anywarp cc`, `exec` and `toolkit`: whole programs.

use crate::output::say;
use anyhow::{Context as _, Result};
use anywarp::Device;
use anywarp_cc::{Request, Toolkit};
use anywarp_toolkit::layout::{self, Origin};
use anywarp_toolkit::{FINDINGS, capability_of};
use std::ffi::OsString;
use std::os::unix::process::{CommandExt as _, ExitStatusExt as _};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

pub const CC_HELP: &str = "\
Compiles CUDA and HIP programs that run on NVIDIA, on AMD or on the CPU. It needs clang 19 or later.

  anywarp cc main.cu -o main

It takes nvcc's flags, such as -c, -dc, --ptx, --lib, -shared, -arch, -gencode, -I, -D, -L, -l, -O, -g, -std,
-Xcompiler and --default-stream, and hipcc's. Any other goes to the host's compiler. -G adds the checker's
tests of array bounds and alignment.
";

#[derive(clap::Args)]
#[command(disable_help_flag = true, long_about = CC_HELP)]
pub struct Cc {
    /// Files, and the flags of nvcc or hipcc
    #[arg(allow_hyphen_values = true, trailing_var_arg = true, value_hint = clap::ValueHint::FilePath)]
    arguments: Vec<OsString>,
}

#[derive(clap::Args)]
pub struct Exec {
    /// Run kernels on the CPU under the checker, and exit with 1 on a finding
    #[arg(long)]
    check: bool,
    /// Write a timeline here. With several processes, put %p in the name
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    trace: Option<PathBuf>,
    /// The command, and its arguments
    #[arg(required = true, trailing_var_arg = true, value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

fn own_path() -> Result<PathBuf> {
    env::current_exe().context("can't find the anywarp command's own file")
}

pub fn cc(options: Cc) -> Result<ExitCode> {
    let request = Request {
        arguments: options.arguments,
        toolkit: &layout::of(&own_path()?)?,
        is_checked: env::var_os(FINDINGS).is_some(),
        native: &|| Device::best().map_or(80, |it| capability_of(&it)),
        help: CC_HELP,
    };
    Ok(ExitCode::from(anywarp_cc::run(request)? as u8))
}

pub fn toolkit(folder: &Path, packaged_with: Option<PathBuf>) -> Result<()> {
    if let Some(command) = packaged_with {
        return Ok(
            layout::create(Origin::Packaged(&std::path::absolute(command)?), folder).map(drop)?
        );
    }
    let root = layout::create(Origin::CopyOf(&own_path()?), folder)?.root;
    eprintln!("Run a build with it as: {} exec -- COMMAND", root.join("bin/anywarp").display());
    Ok(())
}

/// Has builds and programs find the toolkit.
fn point_at(command: &mut Command, Toolkit { root, .. }: &Toolkit, device: &Device) -> Result<()> {
    let mut libraries = vec![root.join("lib64")];
    // NVIDIA's real libraries look for each other by these names.
    if device.is_cpu() || !anywarp_cuda_sys::driver::is_installed() {
        libraries.push(root.join(layout::VERSIONED));
    }
    for (name, folders) in [
        ("PATH", vec![root.join("bin")]),
        ("LIBRARY_PATH", vec![root.join("lib64")]),
        ("LD_LIBRARY_PATH", libraries),
    ] {
        let old = env::var_os(name).filter(|it| !it.is_empty());
        let joined =
            env::join_paths(folders.into_iter().chain(old.iter().flat_map(env::split_paths)));
        command.env(
            name,
            joined.with_context(|| {
                format!(
                    "{} can't be part of {name}; set ANYWARP_CACHE_DIR to another folder",
                    root.display()
                )
            })?,
        );
    }
    // The runtime still needs the vendors' own libraries.
    for (kept, names) in [
        ("ANYWARP_CUDA_PATH", ["CUDA_PATH", "CUDA_HOME"]),
        ("ANYWARP_ROCM_PATH", ["ROCM_PATH", "HIP_PATH"]),
    ] {
        command.envs([kept].into_iter().chain(names).find_map(env::var_os).map(|it| (kept, it)));
    }
    let roots =
        "CUDA_PATH CUDA_HOME CUDA_ROOT CUDA_TOOLKIT_ROOT_DIR CUDAToolkit_ROOT ROCM_PATH HIP_PATH";
    command
        .envs(roots.split(' ').map(|name| (name, root)))
        .envs(["NVCC", "CUDACXX"].map(|name| (name, root.join("bin/nvcc"))));
    // Rust's build scripts ask this of nvidia-smi otherwise.
    command.env(
        "CUDA_COMPUTE_CAP",
        env::var_os("CUDA_COMPUTE_CAP").unwrap_or(capability_of(device).min(90).to_string().into()),
    );
    command.env("ANYWARP_DEVICE", device.id());
    Ok(())
}

pub fn exec(options: &Exec) -> Result<ExitCode> {
    let device = if options.check { Device::cpu() } else { Device::best() }?;
    let mut command = Command::new(&options.command[0]);
    point_at(command.args(&options.command[1..]), &layout::of(&own_path()?)?, &device)?;
    command.envs(
        options
            .trace
            .as_ref()
            .map(std::path::absolute)
            .transpose()?
            .map(|it| ("ANYWARP_TRACE", it)),
    );
    let failed = || format!("can't run {}", options.command[0].display());
    if !options.check {
        return Err(command.exec()).with_context(failed);
    }
    // Every process that the command starts adds its finding to this file.
    let findings = tempfile::NamedTempFile::with_prefix("anywarp-findings-")
        .context("can't make a temporary file")?;
    let status = command.env(FINDINGS, findings.path()).status().with_context(failed)?;
    let found = fs::read(findings.path())?;
    if found.is_empty() {
        return Ok(ExitCode::from(
            status.code().unwrap_or(128 + status.signal().unwrap_or(0)) as u8
        ));
    }
    // A test runner may have hidden what the process wrote.
    let found = String::from_utf8_lossy(&found);
    found
        .lines()
        .filter(|it| !it.starts_with(' '))
        .for_each(|it| say("error", &format_args!("the checker found: {it}")));
    Ok(ExitCode::FAILURE)
}
