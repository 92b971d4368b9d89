//! Compiles for the reference engine with the system's C++ compiler, into a shared object.
//!
//! A unit is compiled twice. `survey` reads the first result to learn how each kernel's threads
//! must be run. The second is optimised, unless lanes must be in step, when `lockstep` marks it.

mod assembly;
mod flags;
mod link;
mod lockstep;
pub(crate) mod processor;
mod survey;
mod text;

use crate::cccl::Cccl;
use crate::headers::{CUDA_VERSION, Root};
use crate::process::{Output, file_stamp, find_program, run};
use crate::toolchain::{Job, Listing, Object, Tables, Toolchain};
use anywarp_code::CpuTarget;
use anywarp_front::Unit;
use anywarp_hal::{Cause, Error, Result};
use flags::{Family, Stage};
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;
use survey::Survey;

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

/// What `CXX` says, if anything.
pub(crate) fn chosen() -> Option<String> {
    std::env::var("CXX").ok().filter(|chosen| !chosen.trim().is_empty())
}

pub(crate) fn locate() -> Result<(PathBuf, Vec<String>)> {
    let find = |name: &str| find_program(name.as_ref(), []);
    let Some(chosen) = chosen() else {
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

    /// Compiles the unit's text for one stage, with these macros before it.
    fn compile(
        &self,
        invocation: &Invocation<'_>,
        stage: Stage,
        macros: &str,
        output: &[&OsStr],
    ) -> Result<Output> {
        let (job, mut command) = (invocation.job, self.command());
        // A processor's mode for that would flush doubles too.
        if job.options.flushes_to_zero && !job.fast_math {
            let message =
                "the reference engine can't flush floats to zero; install clang, and unset CXX";
            return Err(Error::new(Cause::Unsupported, message));
        }
        command
            .args(flags::compiling(invocation.family, self.target, stage))
            .arg(job.options.standard());
        command.args(flags::arithmetic(job.fast_math, job.unit.forbids_fusing));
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
        let file = job.scratch.write("unit.cpp", [macros, job.text].concat().as_bytes())?;
        // The front end parses the compiler's messages, so they must be in English.
        run(command.env("LC_ALL", "C").arg(file).args(output), job.scratch)
    }

    fn assembly(&self, invocation: &Invocation<'_>, stage: Stage, macros: &str) -> Result<String> {
        let to_stdout = ["-S", "-o", "-"].map(OsStr::new);
        self.compile(invocation, stage, macros, &to_stdout).map(|output| output.stdout)
    }

    /// Runs the survey, and returns the stage that must follow, with the macros that it needs.
    fn survey(&self, invocation: &Invocation<'_>) -> Result<(Stage, String)> {
        let entries: Vec<_> =
            text::symbols(invocation.job.unit).take(invocation.job.unit.kernels.len()).collect();
        let survey = Survey::of(&self.assembly(invocation, Stage::Survey, "")?, &entries);
        Ok((
            if survey.needs_lockstep { Stage::Lockstep } else { Stage::Optimised },
            survey.macros(),
        ))
    }
}

/// A job, and the kind of compiler that does it.
struct Invocation<'a> {
    job: &'a Job<'a>,
    family: Family,
}

impl Toolchain for HostCompiler {
    fn dialect(&self) -> ((u32, u32), &[PathBuf]) {
        (CUDA_VERSION, &[])
    }

    fn cccl(&self, _: Option<Cccl>) -> std::result::Result<Cccl, &'static str> {
        Err("install clang 19 or later, and unset CXX")
    }

    fn identity(&self) -> String {
        let stages = [Stage::Survey, Stage::Optimised, Stage::Lockstep];
        let flags = [Family::Gcc, Family::Clang]
            .map(|family| stages.map(|stage| flags::compiling(family, self.target, stage)));
        let linking = flags::LINKING;
        let processor = self.target.native.then(processor::identity);
        let program = file_stamp(&self.program);
        format!("{program} {:?} {flags:?} {linking:?} {processor:?}", self.arguments)
    }

    fn body(&self, unit: &Unit) -> String {
        text::body(unit)
    }

    fn build(&self, job: &Job<'_>) -> Result<Object> {
        let (invocation, scratch) = (Invocation { job, family: self.family(job)? }, job.scratch);
        let (stage, macros) = self.survey(&invocation)?;
        let [object, library] = ["unit.o", "unit.so"].map(|name| scratch.path(name));
        let to_object = ["-c".as_ref(), "-o".as_ref(), object.as_os_str()];
        let log = if stage == Stage::Lockstep {
            let marked = lockstep::mark(&self.assembly(&invocation, stage, &macros)?);
            let file = scratch.write("unit.s", marked.as_bytes())?;
            let native = self.target.native.then_some(processor::NATIVE);
            run(self.command().args(native).arg(file).args(to_object), scratch)
                .map(|_| String::new())?
        } else {
            self.compile(&invocation, stage, &macros, &to_object)?.log
        };
        let shared = link::dynamic_shared_memory(&scratch.read("unit.o")?)?;
        let files = [object.clone(), scratch.write("shared.s", shared.as_bytes())?];
        let mut link = self.command();
        link.args(flags::LINKING).args(files).arg("-o").arg(library);
        run(link.env("LC_ALL", "C"), scratch)?;
        let symbols = text::symbols(job.unit).collect();
        Ok(Object {
            image: job.scratch.read("unit.so")?,
            tables: Tables::InImage,
            symbols,
            starts: Vec::new(),
            log,
        })
    }

    fn list(&self, job: &Job<'_>, listing: Listing) -> Result<Option<String>> {
        let invocation = Invocation { job, family: self.family(job)? };
        let flags: &[&str] = match listing {
            Listing::Isa => &["-S"],
            Listing::LlvmIr if invocation.family == Family::Clang => &["-S", "-emit-llvm"],
            _ => return Ok(None),
        };
        let flags: Vec<_> = flags.iter().chain(&["-g0", "-o", "-"]).map(OsStr::new).collect();
        let (stage, macros) = self.survey(&invocation)?;
        self.compile(&invocation, stage, &macros, &flags).map(|output| Some(output.stdout))
    }
}
