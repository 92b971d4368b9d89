//! The steps of a compilation that are the same for every target.

use crate::headers::{DIGEST, HEADERS};
use crate::resources::{self, Resources};
use crate::scratch::Scratch;
use crate::toolchain::{Job, Listing, Toolchain};
use crate::{signature, tools};
use anywarp_code::{Code, Key, Target, cache};
use anywarp_front::token::Token;
use anywarp_front::{Dialect, Draft, Entry, Files, Repair, Request, Unit};
use anywarp_hal::{Cause, Error, Result};
use std::path::Path;

/// The most lines of a compiler's log that an error shows.
const MAX_LOG_LINES: usize = 60;
/// The most times that one unit is repaired and compiled again.
const MAX_REPAIRS: usize = 30;
/// How the linkers of the CPU, AMD and NVIDIA say that a name has no definition.
const UNDEFINED: [&str; 3] =
    ["undefined reference", "ld.lld: error: undefined", "Unresolved extern"];

/// One source on its way to code for one target.
pub(crate) struct Compilation<'a> {
    files: &'a Files,
    target: &'a Target,
    request: Request<'a>,
    toolchain: Box<dyn Toolchain>,
}

impl<'a> Compilation<'a> {
    pub(crate) fn new(files: &'a Files, target: &'a Target, request: Request<'a>) -> Result<Self> {
        // A file that can't be read is the first thing to tell, even if there is no compiler.
        files.main_file()?;
        Ok(Self { files, target, request, toolchain: tools::toolchain(target, files.source())? })
    }

    /// Takes the code from the cache in `folder` or the user's, or else compiles it. In that case
    /// `finish` gets it, with the tokens that it was compiled from, before it is stored.
    pub(crate) fn code(
        &self,
        folder: Option<&Path>,
        finish: &dyn Fn(Code, &[Token]) -> Code,
    ) -> Result<Code> {
        let (target, toolchain, draft) = (self.target, &self.toolchain, self.draft()?);
        let text = |unit: &Unit| self.text(unit) + &signature::request(unit);
        // Repairs depend only on the unrepaired text, so their result is cached under that text's
        // key.
        let first = draft.unit().map_err(|error| self.failed(error, &draft))?;
        let (fast_math, left_out) = (self.files.source().fast_math, draft.notes(""));
        let Unit { kernels, globals, templates, unavailable, forbids_fusing, .. } = &first;
        let settings = format!(
            "{target:?} {fast_math} {forbids_fusing} {kernels:?} {globals:?} {templates:?} \
             {unavailable:?} {left_out:?} {} {}",
            self.request.keeps_lacking,
            self.request.describes_only && toolchain.is_through_ptx()
        );
        let (version, compiler) = (env!("CARGO_PKG_VERSION"), toolchain.identity());
        let key =
            Key::new(&[version, DIGEST, &compiler, &settings, &text(&first)].map(str::as_bytes));
        cache::get_or_insert(&key, folder, || {
            let build = |unit: &Unit, scratch: &Scratch| {
                toolchain.build(&self.job(unit, &text(unit), scratch))
            };
            let (unit, object) = match self.compile_with_repairs(draft, &build) {
                Err(error) => return self.or_else(error, |other| other.code(folder, finish)),
                Ok(compiled) => compiled,
            };
            let code = finish(signature::describe(&unit, object)?, &unit.tokens);
            Ok(Code { templates: unit.templates, unavailable: unit.unavailable, ..code })
        })
    }

    pub(crate) fn listing(&self, listing: Listing) -> Result<String> {
        let (target, toolchain) = (self.target, &self.toolchain);
        let list = |unit: &Unit, scratch: &Scratch| {
            toolchain.list(&self.job(unit, &self.text(unit), scratch), listing)
        };
        let text = match self.compile_with_repairs(self.draft()?, &list) {
            Err(error) => return self.or_else(error, |other| other.listing(listing)),
            Ok((_, text)) => text,
        };
        text.ok_or_else(|| {
            let message = match listing {
                Listing::Ptx => {
                    format!("there is no PTX for {target}; choose a target such as sm_90")
                }
                _ => format!(
                    "the compiler for {target} gives no LLVM IR; for the CPU, install clang, and unset CXX"
                ),
            };
            Error::new(Cause::Unsupported, message)
        })
    }

    pub(crate) fn resources(&self) -> Result<Vec<Resources>> {
        let (target, toolchain) = (self.target, &self.toolchain);
        let build = |unit: &Unit, scratch: &Scratch| {
            let text = self.text(unit);
            toolchain.build(&Job { reports_resources: true, ..self.job(unit, &text, scratch) })
        };
        let (unit, object) = self.compile_with_repairs(self.draft()?, &build)?;
        let reported = match target {
            Target::Hip(_) => resources::of_amd(&object.image)?,
            _ => resources::of_ptxas(&object.log),
        };
        let named = |(kernel, symbol): (&Entry, &String)| {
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

    /// Tries the target's other toolchain, if it has one, on a source that this one has refused. The
    /// first error stands if that fails too.
    fn or_else<T>(&self, error: Error, compile: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let other = tools::second_choice(self.target, &*self.toolchain)
            .filter(|_| error.cause() == Cause::Compile);
        let Some(Ok(output)) = other.map(|toolchain| compile(&Self { toolchain, ..*self })) else {
            return Err(error);
        };
        log::info!("the reference engine takes what clang refuses: {error}");
        Ok(output)
    }

    /// The tokens that the compiler would first be given.
    pub(crate) fn device_code(&self) -> Result<Vec<Token>> {
        Ok(self.draft()?.unit()?.tokens)
    }

    fn text(&self, unit: &Unit) -> String {
        [&*unit.preamble, &self.toolchain.body(unit)].concat()
    }

    fn job<'j>(&self, unit: &'j Unit, text: &'j str, scratch: &'j Scratch) -> Job<'j> {
        Job {
            unit,
            text,
            fast_math: self.files.source().fast_math,
            reports_resources: false,
            describes_only: self.request.describes_only,
            scratch,
        }
    }

    fn draft(&self) -> Result<Draft<'_>> {
        let (cuda, toolkit) = self.toolchain.dialect();
        let dialect = Dialect {
            target: self.target,
            cuda,
            toolkit,
            headers: HEADERS,
            is_through_ptx: self.toolchain.is_through_ptx(),
        };
        anywarp_front::read(self.files, self.request, &dialect)
    }

    /// Compiles a draft, and repairs it for as long as the errors are in code that can be left out.
    fn compile_with_repairs<T>(
        &self,
        mut draft: Draft<'_>,
        compile: &dyn Fn(&Unit, &Scratch) -> Result<T>,
    ) -> Result<(Unit, T)> {
        let (target, scratch) = (self.target, Scratch::new()?);
        let mut rounds = 0;
        loop {
            let unit = draft.unit().map_err(|error| self.failed(error, &draft))?;
            let error = match compile(&unit, &scratch) {
                Ok(output) => return Ok((unit, output)),
                Err(error) if error.cause() == Cause::Compile => error,
                Err(error) => return Err(error),
            };
            log::debug!("compiling {} for {target}: {error}", self.files.source().name());
            let mut repair = draft.repair(&unit, &error.to_string())?;
            if repair == Repair::Unclear {
                let unit = draft.labelled_unit()?;
                let log = compile(&unit, &scratch).err().map(|error| error.to_string());
                repair = draft.repair(&unit, &log.unwrap_or_default())?;
            }
            rounds += 1;
            if repair != Repair::Made {
                return Err(self.failed(error, &draft));
            }
            if rounds == MAX_REPAIRS {
                return Err(self.failed(error, &draft).note(format_args!(
                    "note: errors remain after the limit of {MAX_REPAIRS} rounds of setting host \
                     code aside; move that to another file"
                )));
            }
        }
    }

    fn failed(&self, error: Error, draft: &Draft<'_>) -> Error {
        let target = self.target;
        if error.cause() != Cause::Compile {
            return error;
        }
        let (log, heading) = (
            error.to_string(),
            format!("{} doesn't compile for {target}", self.files.source().name()),
        );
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
