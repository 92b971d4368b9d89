//! The steps of a compilation that are the same for every target.

use crate::front::{self, Dialect, Unit};
use crate::headers::{self, Scratch};
use crate::{Code, Program, Resources, Target, amd, cache, cpu, nvrtc, resources, signature};
use anywarp_hal::{Cause, Error, Result};
use std::path::PathBuf;

/// The most lines of a compiler's log that an error shows.
const MAX_LOG_LINES: usize = 60;
/// How the linkers of the CPU, AMD and NVIDIA say that a name has no definition.
const UNDEFINED: [&str; 3] =
    ["undefined reference", "ld.lld: error: undefined", "Unresolved extern"];

/// A readable form of compiled code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// NVIDIA's virtual assembly.
    Ptx,
    /// The target's own assembly.
    Isa,
    /// LLVM's intermediate form.
    LlvmIr,
}

/// A compiler that was looked for.
#[derive(Clone, Debug)]
pub struct Tool {
    /// What users call it.
    pub name: &'static str,
    /// Its path and version, or why none was found.
    pub found: Result<(PathBuf, String)>,
}

/// Every compiler that a target may need.
pub fn tools() -> Vec<Tool> {
    vec![
        Tool { name: "NVRTC", found: nvrtc::describe() },
        Tool { name: "hiprtc", found: amd::describe() },
        Tool { name: "C++ compiler", found: cpu::describe() },
    ]
}

/// One run of a compiler.
pub(crate) struct Job<'a> {
    pub(crate) unit: &'a Unit,
    /// All that the compiler is given.
    pub(crate) text: &'a str,
    pub(crate) fast_math: bool,
    /// Whether the log must tell what each kernel takes, where the code object doesn't.
    pub(crate) reports_resources: bool,
    pub(crate) scratch: &'a Scratch,
}

/// What a compiler made.
pub(crate) struct Object {
    /// What the back end loads.
    pub(crate) image: Vec<u8>,
    /// An ELF file with the signature tables, if the image is not one.
    pub(crate) tables: Option<Vec<u8>>,
    /// The symbol of each of the unit's kernels, and then of each of its globals.
    pub(crate) symbols: Vec<String>,
    pub(crate) log: String,
}

/// A compiler, set up for one target.
pub(crate) trait Toolchain {
    /// The CUDA version that source is told of, and the folders of the vendor's headers in use.
    fn dialect(&self) -> ((u32, u32), &[PathBuf]);
    /// Everything besides the job that decides the output. It must start no compiler.
    fn identity(&self) -> String;
    /// The unit's code as this compiler takes it, to follow the preamble.
    fn body(&self, unit: &Unit) -> String;
    fn build(&self, job: &Job<'_>) -> Result<Object>;
    /// `None` if this compiler has no such listing.
    fn list(&self, job: &Job<'_>, listing: Listing) -> Result<Option<String>>;
}

impl Program {
    /// Compiles the source and its listed instances, or takes the result from the cache.
    pub fn compile(&self, target: &Target) -> Result<Code> {
        self.compile_only(target, &[])
    }

    /// Like [`compile`](Self::compile), for only these kernels and instances if any are named.
    pub fn compile_only(&self, target: &Target, only: &[String]) -> Result<Code> {
        let (toolchain, unit) = self.prepare(target, only)?;
        let text = [&*unit.preamble, &toolchain.body(&unit), &signature::request(&unit)].concat();
        let fast_math = self.source().fast_math;
        let settings = format!("{target:?} {fast_math} {:?} {:?}", unit.kernels, unit.globals);
        let (version, compiler) = (env!("CARGO_PKG_VERSION"), toolchain.identity());
        let key = cache::Key::new(
            &[version, headers::DIGEST, &compiler, &settings, &text].map(str::as_bytes),
        );
        let code = cache::get_or_insert(&key, self.extras.cache.as_deref(), || {
            let scratch = Scratch::new()?;
            let job = self.job(&unit, &text, &scratch);
            let object =
                toolchain.build(&job).map_err(|error| self.failed(error, target, &unit))?;
            signature::describe(&unit, object)
        })?;
        Ok(Code { templates: unit.templates, unavailable: unit.unavailable, ..code })
    }

    /// What [`compile_only`](Self::compile_only) compiles, in a readable form.
    pub fn list(&self, target: &Target, only: &[String], listing: Listing) -> Result<String> {
        let (toolchain, unit) = self.prepare(target, only)?;
        let text = [&*unit.preamble, &toolchain.body(&unit)].concat();
        toolchain
            .list(&self.job(&unit, &text, &Scratch::new()?), listing)
            .map_err(|error| self.failed(error, target, &unit))?
            .ok_or_else(|| {
                let message = match listing {
                    Listing::Ptx => {
                        format!("there is no PTX for {target}; choose a target such as sm_90")
                    }
                    _ => format!(
                        "the compiler for {target} gives no LLVM IR; for the CPU, set CXX=clang++"
                    ),
                };
                Error::new(Cause::Unsupported, message)
            })
    }

    /// What each of those kernels takes of a GPU. The CPU has no such limits, and gives none.
    pub fn resources(&self, target: &Target, only: &[String]) -> Result<Vec<Resources>> {
        if matches!(target, Target::Cpu(_)) {
            return Ok(Vec::new());
        }
        let (toolchain, unit) = self.prepare(target, only)?;
        let (text, scratch) = ([&*unit.preamble, &toolchain.body(&unit)].concat(), Scratch::new()?);
        let job = Job { reports_resources: true, ..self.job(&unit, &text, &scratch) };
        let object = toolchain.build(&job).map_err(|error| self.failed(error, target, &unit))?;
        let reported = match target {
            Target::Hip(_) => resources::of_amd(&object.image)?,
            _ => resources::of_ptxas(&object.log),
        };
        let named = |(kernel, symbol): (&front::Entry, &String)| {
            let found = reported.iter().find(|found| found.kernel == *symbol).ok_or_else(|| {
                Error::new(
                    Cause::Unsupported,
                    format!("the compiler for {target} gave no figures for `{}`", kernel.name),
                )
            })?;
            Ok(Resources { kernel: kernel.name.clone(), ..*found })
        };
        unit.kernels.iter().zip(&object.symbols).map(named).collect()
    }

    /// The tokens that the target's compiler would be given.
    pub fn device_code(&self, target: &Target) -> Result<Vec<front::token::Token>> {
        Ok(self.prepare(target, &[])?.1.tokens)
    }

    /// Text that changes with the options, and with any file that can be read for `target`. Tuning
    /// results are stored under it, so it is the same in every release.
    pub fn fingerprint(&self, target: &Target) -> String {
        let _ = self.read_files(target);
        let (options, files) = (crate::wire::encode(self.source()), self.files());
        let texts = files.values().map(|file| file.text.as_bytes());
        cache::Key::new(&texts.chain([&*options]).collect::<Vec<_>>()).file_name()
    }

    /// Reads the files that the source includes for `target`, with no compiler.
    pub fn read_files(&self, target: &Target) -> Result<()> {
        let dialect = Dialect { target, cuda: cpu::CUDA_VERSION, toolkit: &[] };
        front::read_files(self, &dialect)
    }

    fn job<'a>(&self, unit: &'a Unit, text: &'a str, scratch: &'a Scratch) -> Job<'a> {
        Job { unit, text, fast_math: self.source().fast_math, reports_resources: false, scratch }
    }

    fn prepare(&self, target: &Target, only: &[String]) -> Result<(Box<dyn Toolchain>, Unit)> {
        self.main_file()?;
        let toolchain: Box<dyn Toolchain> = match target {
            Target::Cuda(arch) => {
                Box::new(nvrtc::Nvrtc::find(*arch, self.source().toolkit_headers)?)
            }
            Target::Hip(arch) => Box::new(amd::Hiprtc::find(*arch)?),
            Target::Cpu(options) => Box::new(cpu::HostCompiler::find(*options)?),
        };
        let (cuda, toolkit) = toolchain.dialect();
        let unit = front::read(self, only, &Dialect { target, cuda, toolkit })?;
        Ok((toolchain, unit))
    }

    fn failed(&self, error: Error, target: &Target, unit: &Unit) -> Error {
        if error.cause() != Cause::Compile {
            return error;
        }
        let log = error.to_string();
        let mut lines: Vec<_> = log.lines().take(MAX_LOG_LINES).collect();
        lines.extend(log.lines().nth(MAX_LOG_LINES).map(|_| "…"));
        let message =
            format!("{} doesn't compile for {target}\n{}", self.source().name(), lines.join("\n"));
        let is_unlinked = UNDEFINED.iter().any(|words| log.contains(words));
        let linking = is_unlinked.then_some(
            "if another file defines it, link that one: `--link FILE`, or `Unit::link` in a build script",
        );
        unit.notes
            .iter()
            .map(String::as_str)
            .chain(linking)
            .fold(Error::new(Cause::Compile, message), |error, note| {
                error.note(format_args!("note: {note}"))
            })
    }
}
