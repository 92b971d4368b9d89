//! Compiles for the host's processor with the system's C++ compiler, into a shared object.

mod checked;
mod edits;
mod flags;
mod flat;
mod lockstep;
mod prologue;
mod shared;
mod statement;
mod sum;
#[cfg(test)]
mod tests;
mod text;

use crate::CpuTarget;
use crate::front::Unit;
use crate::headers::Root;
use crate::process::{Output, file_stamp, find_program, run};
use crate::toolchain::{Job, Listing, Object, Toolchain};
use anywarp_hal::{Cause, Error, Result};
use flags::Family;
use std::ffi::{OsStr, OsString};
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
            let message = "no C++ compiler was found on PATH, and kernels need one to run on the \
                           CPU; install g++ or clang++, or set CXX";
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

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command
    }

    fn family(&self, job: &Job<'_>) -> Result<Family> {
        let version = run(self.command().arg("--version"), job.scratch)?.stdout;
        Ok(if version.contains("clang") { Family::Clang } else { Family::Gcc })
    }

    /// Compiles the unit's text, or failing that its plain version.
    fn compile(&self, job: &Job<'_>, output: &[&OsStr]) -> Result<Output> {
        let mut command = self.command();
        command.args(flags::compiling(self.family(job)?, self.target, job.fast_math));
        command
            .args(["-DANYWARP_CPU=1", &format!("-DANYWARP_WARP_SIZE={}", self.target.warp_size)]);
        for root in [Root::Core, Root::Toolkit] {
            command.arg("-isystem").arg(job.scratch.include(root));
        }
        // Reports of faults skip our headers by this name, and give the user's files as named.
        let mut own = OsString::from("-ffile-prefix-map=");
        own.extend([job.scratch.path("").as_os_str(), "=<anywarp>/".as_ref()]);
        command
            .args(["-fdebug-prefix-map=/proc/self/cwd=.".as_ref(), &*own])
            .env("PWD", "/proc/self/cwd");
        command.arg(job.scratch.write("unit.cpp", job.text.as_bytes())?).args(output);
        run(&mut command, job.scratch).or_else(|error| {
            if error.cause() != Cause::Compile || !text::has_plain_version(job.text) {
                return Err(error);
            }
            let plain = run(command.arg(format!("-D{}", text::PLAIN)), job.scratch)?;
            log::debug!("the CPU's rewrites were refused, so kernels may run slower: {error}");
            Ok(plain)
        })
    }
}

impl Toolchain for HostCompiler {
    fn dialect(&self) -> ((u32, u32), &[PathBuf]) {
        (CUDA_VERSION, &[])
    }

    fn identity(&self) -> String {
        let flags = [Family::Gcc, Family::Clang].map(|f| flags::compiling(f, self.target, true));
        let linking: Vec<_> = flags::linking(self.target).collect();
        let processor = self.target.native.then(flags::processor);
        let program = file_stamp(&self.program);
        format!("{program} {:?} {flags:?} {linking:?} {processor:?}", self.arguments)
    }

    fn body(&self, unit: &Unit) -> String {
        text::body(unit, self.target.check)
    }

    fn build(&self, job: &Job<'_>) -> Result<Object> {
        let [object, library] = ["unit.o", "unit.so"].map(|name| job.scratch.path(name));
        let log = self.compile(job, &["-c".as_ref(), "-o".as_ref(), object.as_ref()])?.log;
        let mut link = self.command();
        run(
            link.args(flags::linking(self.target)).arg(object).arg("-o").arg(library),
            job.scratch,
        )?;
        let symbols = text::symbols(job.unit).collect();
        Ok(Object { image: job.scratch.read("unit.so")?, tables: None, symbols, log })
    }

    fn list(&self, job: &Job<'_>, listing: Listing) -> Result<Option<String>> {
        let flags: &[&str] = match listing {
            Listing::Isa => &["-S"],
            Listing::LlvmIr if self.family(job)? == Family::Clang => &["-S", "-emit-llvm"],
            _ => return Ok(None),
        };
        let flags: Vec<_> = flags.iter().chain(&["-g0", "-o", "-"]).map(OsStr::new).collect();
        self.compile(job, &flags).map(|output| Some(output.stdout))
    }
}
