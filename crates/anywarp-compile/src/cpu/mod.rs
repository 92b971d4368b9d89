//! Compiles for the host's processor with the system's C++ compiler, into a shared object.

mod text;

use crate::CpuTarget;
use crate::front::Unit;
use crate::headers::Root;
use crate::process::{file_stamp, find_program, run};
use crate::toolchain::{Job, Listing, Object, Toolchain};
use anywarp_hal::{Cause, Error, Result};
use std::path::PathBuf;
use std::process::Command;

/// The CUDA version whose device library our headers follow.
pub(crate) const CUDA_VERSION: (u32, u32) = (13, 0);

pub(crate) struct HostCompiler {
    program: PathBuf,
    /// The words of `CXX` after the first.
    arguments: Vec<String>,
    target: CpuTarget,
}

/// The compiler's path and version.
pub(crate) fn describe() -> Result<(PathBuf, String)> {
    let (program, arguments) = locate()?;
    let output = Command::new(&program).args(arguments).arg("--version").output();
    let output = output.map_err(|error| {
        Error::new(Cause::Unavailable, format!("can't run {}: {error}", program.display()))
    })?;
    Ok((
        program,
        String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default().to_owned(),
    ))
}

fn locate() -> Result<(PathBuf, Vec<String>)> {
    let find = |name: &str| find_program(name.as_ref(), []);
    let Some(chosen) = std::env::var("CXX").ok().filter(|chosen| !chosen.trim().is_empty()) else {
        let found = ["c++", "g++", "clang++"].into_iter().find_map(find);
        return found.map(|program| (program, Vec::new())).ok_or_else(|| {
            let message = "no C++ compiler was found on PATH, and kernels need one to run on the CPU; \
                           install g++ or clang++, or set CXX";
            Error::new(Cause::Unavailable, message)
        });
    };
    let mut words = chosen.split_whitespace();
    let whole = find(&chosen).map(|program| (program, Vec::new()));
    let split = || Some((find(words.next()?)?, words.map(String::from).collect()));
    whole.or_else(split).ok_or_else(|| {
        let message = format!(
            "the C++ compiler {chosen:?} that CXX names was not found; correct CXX, or unset it"
        );
        Error::new(Cause::Unavailable, message)
    })
}

impl HostCompiler {
    pub(crate) fn find(target: CpuTarget) -> Result<Self> {
        locate().map(|(program, arguments)| Self { program, arguments, target })
    }

    fn command(&self, job: &Job<'_>) -> Result<Command> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).args([
            "-std=c++17",
            "-O2",
            "-fPIC",
            "-fvisibility=hidden",
            "-w",
        ]);
        command
            .args(["-DANYWARP_CPU=1", &format!("-DANYWARP_WARP_SIZE={}", self.target.warp_size)]);
        command.args(job.fast_math.then_some("-fno-math-errno"));
        for root in [Root::Core, Root::Toolkit] {
            command.arg("-isystem").arg(job.scratch.include(root));
        }
        command.arg(job.scratch.write("unit.cpp", job.text.as_bytes())?);
        Ok(command)
    }
}

impl Toolchain for HostCompiler {
    fn dialect(&self) -> ((u32, u32), &[PathBuf]) {
        (CUDA_VERSION, &[])
    }

    fn identity(&self) -> String {
        format!("{} {:?}", file_stamp(&self.program), self.arguments)
    }

    fn body(&self, unit: &Unit) -> String {
        text::body(unit)
    }

    fn build(&self, job: &Job<'_>) -> Result<Object> {
        let output = run(
            self.command(job)?.args(["-shared", "-o"]).arg(job.scratch.path("unit.so")),
            job.scratch,
        )?;
        let symbols = text::symbols(job.unit).collect();
        Ok(Object { image: job.scratch.read("unit.so")?, tables: None, symbols, log: output.log })
    }

    fn list(&self, job: &Job<'_>, listing: Listing) -> Result<Option<String>> {
        let flags: &[&str] = match listing {
            Listing::Isa => &["-S"],
            Listing::LlvmIr if describe()?.1.contains("clang") => &["-S", "-emit-llvm"],
            _ => return Ok(None),
        };
        run(self.command(job)?.args(flags).args(["-o", "-"]), job.scratch)
            .map(|output| Some(output.stdout))
    }
}
