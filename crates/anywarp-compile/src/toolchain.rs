//! The steps of a compilation that are the same for every target.

use crate::front::{self, Dialect, Draft, Repair, Unit};
use crate::headers::{self, Scratch};
use crate::{Code, Program, Resources, Target, amd, cache, cpu, nvrtc, resources, signature};
use anywarp_hal::{Cause, Error, Result};
use std::path::PathBuf;

/// The most lines of a compiler's log that an error shows.
const MAX_LOG_LINES: usize = 60;
/// The most times that one unit is repaired and compiled again.
const MAX_REPAIRS: usize = 30;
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
        let toolchain = self.toolchain(target)?;
        let draft = self.draft(&*toolchain, target, only)?;
        let text = |unit: &Unit| source_text(&*toolchain, unit) + &signature::request(unit);
        // Repairs follow from the first text, so what they lead to is kept under its key.
        let first = draft.unit().map_err(|error| self.failed(error, target, &draft))?;
        let (fast_math, left_out) = (self.source().fast_math, draft.notes(""));
        let Unit { kernels, globals, templates, unavailable, forbids_fusing, .. } = &first;
        let settings = format!(
            "{target:?} {fast_math} {forbids_fusing} {kernels:?} {globals:?} {templates:?} \
             {unavailable:?} {left_out:?} {}",
            self.extras.keeps_lacking
        );
        let (version, compiler) = (env!("CARGO_PKG_VERSION"), toolchain.identity());
        let key = cache::Key::new(
            &[version, headers::DIGEST, &compiler, &settings, &text(&first)].map(str::as_bytes),
        );
        cache::get_or_insert(&key, self.extras.cache.as_deref(), || {
            let build = |unit: &Unit, scratch: &Scratch| {
                toolchain.build(&self.job(unit, &text(unit), scratch))
            };
            let (unit, object) = self.settle(draft, target, &build)?;
            let code = self.with_fields(signature::describe(&unit, object)?, &unit.tokens, target);
            Ok(Code { templates: unit.templates, unavailable: unit.unavailable, ..code })
        })
    }

    /// What [`compile_only`](Self::compile_only) compiles, in a readable form.
    pub fn list(&self, target: &Target, only: &[String], listing: Listing) -> Result<String> {
        let toolchain = self.toolchain(target)?;
        let list = |unit: &Unit, scratch: &Scratch| {
            toolchain.list(&self.job(unit, &source_text(&*toolchain, unit), scratch), listing)
        };
        let (_, text) = self.settle(self.draft(&*toolchain, target, only)?, target, &list)?;
        text.ok_or_else(|| {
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
        let toolchain = self.toolchain(target)?;
        let build = |unit: &Unit, scratch: &Scratch| {
            let text = source_text(&*toolchain, unit);
            toolchain.build(&Job { reports_resources: true, ..self.job(unit, &text, scratch) })
        };
        let (unit, object) = self.settle(self.draft(&*toolchain, target, only)?, target, &build)?;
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

    /// The tokens that the target's compiler would first be given.
    pub fn device_code(&self, target: &Target) -> Result<Vec<front::token::Token>> {
        Ok(self.draft(&*self.toolchain(target)?, target, &[])?.unit()?.tokens)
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

    fn toolchain(&self, target: &Target) -> Result<Box<dyn Toolchain>> {
        self.main_file()?;
        Ok(match target {
            Target::Cuda(arch) => {
                Box::new(nvrtc::Nvrtc::find(*arch, self.source().toolkit_headers)?)
            }
            Target::Hip(arch) => Box::new(amd::Hiprtc::find(*arch)?),
            Target::Cpu(options) => Box::new(cpu::HostCompiler::find(*options)?),
        })
    }

    fn draft<'a>(
        &'a self,
        toolchain: &'a dyn Toolchain,
        target: &'a Target,
        only: &[String],
    ) -> Result<Draft<'a>> {
        let (cuda, toolkit) = toolchain.dialect();
        front::read(self, only, &Dialect { target, cuda, toolkit })
    }

    /// Compiles a draft, and repairs it for as long as the errors are in code that can be left out.
    fn settle<T>(
        &self,
        mut draft: Draft<'_>,
        target: &Target,
        compile: &dyn Fn(&Unit, &Scratch) -> Result<T>,
    ) -> Result<(Unit, T)> {
        let scratch = Scratch::new()?;
        let mut rounds = 0;
        loop {
            let unit = draft.unit().map_err(|error| self.failed(error, target, &draft))?;
            let error = match compile(&unit, &scratch) {
                Ok(output) => return Ok((unit, output)),
                Err(error) if error.cause() == Cause::Compile => error,
                Err(error) => return Err(error),
            };
            log::debug!("compiling {} for {target}: {error}", self.source().name());
            let mut repair = draft.repair(&unit, &error.to_string())?;
            if repair == Repair::Unclear {
                let unit = draft.labelled_unit()?;
                let log = compile(&unit, &scratch).err().map(|error| error.to_string());
                repair = draft.repair(&unit, &log.unwrap_or_default())?;
            }
            rounds += 1;
            if repair != Repair::Made {
                return Err(self.failed(error, target, &draft));
            }
            if rounds == MAX_REPAIRS {
                return Err(self.failed(error, target, &draft).note(format_args!(
                    "note: errors remain after the limit of {MAX_REPAIRS} rounds of setting host \
                     code aside; move that to another file"
                )));
            }
        }
    }

    fn failed(&self, error: Error, target: &Target, draft: &Draft<'_>) -> Error {
        if error.cause() != Cause::Compile {
            return error;
        }
        let (log, heading) =
            (error.to_string(), format!("{} doesn't compile for {target}", self.source().name()));
        let unlinked = draft.unlinked(&log);
        if !unlinked.is_empty() {
            let message = format!("{heading}: a kernel calls a function that was set aside");
            return unlinked.into_iter().fold(Error::new(Cause::Compile, message), Error::note);
        }
        let mut lines: Vec<_> = log.lines().take(MAX_LOG_LINES).collect();
        lines.extend(log.lines().nth(MAX_LOG_LINES).map(|_| "…"));
        let is_unlinked = UNDEFINED.iter().any(|words| log.contains(words));
        let linking = is_unlinked.then_some(
            "if another file defines it, link that one: `--link FILE`, or `Unit::link` in a build script",
        );
        let error = Error::new(Cause::Compile, format!("{heading}\n{}", lines.join("\n")));
        let notes = draft.notes(&log).into_iter().chain(linking.map(String::from));
        notes.fold(error, |error, note| error.note(format_args!("note: {note}")))
    }
}

fn source_text(toolchain: &dyn Toolchain, unit: &Unit) -> String {
    [&*unit.preamble, &toolchain.body(unit)].concat()
}
