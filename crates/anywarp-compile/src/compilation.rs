//! The steps of a compilation that are the same for every target.

use crate::amd::{self, Translated};
use crate::cccl::Cccl;
use crate::headers::{DIGEST, HEADERS};
use crate::resources::{self, Resources};
use crate::scratch::Scratch;
use crate::toolchain::{Job, Listing, Toolchain};
use crate::vector::PtxCompiler;
use crate::{signature, tools};
use anywarp_code::{Code, Key, Target, cache};
use anywarp_front::token::Token;
use anywarp_front::{Dialect, Draft, Files, Repair, Request, Unit};
use anywarp_hal::{Cause, Error, Kernel, Result};
use std::path::Path;
use std::rc::Rc;

/// The most lines of a compiler's log that an error shows.
const MAX_LOG_LINES: usize = 60;
/// The most times that one unit is repaired and compiled again.
const MAX_REPAIRS: usize = 30;
/// How the linkers of the CPU, AMD and NVIDIA say that a name has no definition.
const UNDEFINED: [&str; 3] =
    ["undefined reference", "ld.lld: error: undefined", "Unresolved extern"];

/// One source on its way to code for one target.
#[derive(Clone)]
pub(crate) struct Compilation<'a> {
    files: &'a Files,
    target: &'a Target,
    request: Request<'a>,
    toolchain: Rc<dyn Toolchain>,
    /// What the toolchain says of CCCL.
    cccl: std::result::Result<Cccl, String>,
    /// What clang said of the source, if this is the second choice.
    refusal: Option<String>,
    /// Whether the vector types are HIP's classes, in place of CUDA's aggregates.
    has_vector_classes: bool,
    parses_late: bool,
}

impl<'a> Compilation<'a> {
    pub(crate) fn new(files: &'a Files, target: &'a Target, request: Request<'a>) -> Result<Self> {
        // A file that can't be read is the first thing to tell, even if there is no compiler.
        files.main_file()?;
        files.source().options.check()?;
        Ok(Self::on(tools::toolchain(target, files.source())?.into(), files, target, request))
    }

    fn on(
        toolchain: Rc<dyn Toolchain>,
        files: &'a Files,
        target: &'a Target,
        request: Request<'a>,
    ) -> Self {
        let cccl = toolchain.cccl(Cccl::among(files.vendor_dirs())).map_err(String::from);
        Self {
            files,
            target,
            request,
            toolchain,
            cccl,
            refusal: None,
            has_vector_classes: false,
            parses_late: false,
        }
    }

    /// Takes the code from the cache in `folder` or the user's, or else compiles it. In that case
    /// `finish` gets it, with the tokens that it was compiled from, before it is stored.
    pub(crate) fn code(
        &self,
        folder: Option<&Path>,
        finish: &dyn Fn(Code, &[Token]) -> Code,
    ) -> Result<Code> {
        let draft = self.draft()?;
        // Repairs depend only on the unrepaired text, so their result is cached under that text's
        // key.
        let first = self.unit(&draft)?;
        let second = match self.through_ptx(&first) {
            Some(Ok((other, _))) => {
                other.draft().and_then(|it| Ok(other.inputs(&other.unit(&it)?, &it)))
            }
            Some(Err(error)) => Err(error),
            None => Ok(String::new()),
        };
        let second = second.unwrap_or_else(|error| error.to_string());
        let version = env!("CARGO_PKG_VERSION");
        let key =
            Key::new(&[version, DIGEST, &self.inputs(&first, &draft), &second].map(str::as_bytes));
        cache::get_or_insert(&key, folder, || {
            let build = |job: Job<'_>| {
                let text = job.text.to_owned() + &signature::request(job.unit);
                self.toolchain.build(&Job { text: &text, ..job })
            };
            let (unit, object, translated) = match self.compile(draft, &build) {
                Err(error) => return self.or_else(error, |other| other.code(folder, finish)),
                Ok(compiled) => compiled,
            };
            let code = translated.add_to(signature::describe(&unit, object)?);
            Ok(finish(code, translated.tokens.as_ref().unwrap_or(&unit.tokens)))
        })
    }

    /// All that decides the code of a draft whose unit this is.
    fn inputs(&self, unit: &Unit, draft: &Draft<'_>) -> String {
        let (target, toolchain) = (self.target, &self.toolchain);
        let Unit { kernels, globals, templates, unavailable, forbids_fusing, .. } = unit;
        format!(
            "{} {:?} {target:?} {:?} {forbids_fusing} {kernels:?} {globals:?} {templates:?} {unavailable:?} \
             {:?} {} {}\n{}",
            toolchain.identity(),
            self.cccl_for(unit).map(Cccl::identity),
            (self.files.source().fast_math, self.files.source().options),
            draft.notes(""),
            self.request.keeps_lacking,
            self.request.describes_only && toolchain.is_through_ptx(),
            self.text(unit, "")
        )
    }

    pub(crate) fn listing(&self, listing: Listing) -> Result<String> {
        let target = self.target;
        if listing == Listing::Ptx
            && !self.toolchain.is_through_ptx()
            && let Some(other) = self.for_amd_through_ptx()
        {
            return other?.0.listing(listing);
        }
        let text = match self.compile(self.draft()?, &|job| self.toolchain.list(&job, listing)) {
            Err(error) => return self.or_else(error, |other| other.listing(listing)),
            Ok((_, text, _)) => text,
        };
        text.ok_or_else(|| {
            let what = if listing == Listing::Ptx { "PTX" } else { "LLVM IR" };
            let message = format!(
                "the compiler for {target} gives no {what}; for the CPU, install clang, and unset CXX"
            );
            Error::new(Cause::Unsupported, message)
        })
    }

    pub(crate) fn resources(&self) -> Result<Vec<Resources>> {
        let build = |job: Job<'_>| self.toolchain.build(&Job { reports_resources: true, ..job });
        let (unit, object, translated) = match self.compile(self.draft()?, &build) {
            Err(error) => return self.or_else(error, Self::resources),
            Ok(compiled) => compiled,
        };
        let native = unit.kernels.into_iter().zip(&object.symbols);
        let kernels = native.map(|(it, symbol)| Kernel {
            name: it.name,
            symbol: symbol.clone(),
            params: None,
            start: Default::default(),
        });
        let kernels =
            translated.add_to(Code { kernels: kernels.collect(), ..Code::default() }).kernels;
        resources::of(self.target, &object, &kernels)
    }

    /// Compiles a draft, together with those of its kernels that go to AMD by way of PTX.
    fn compile<T>(
        &self,
        draft: Draft<'_>,
        compile: &dyn Fn(Job<'_>) -> Result<T>,
    ) -> Result<(Unit, T, Translated)> {
        let with = |draft, translated: Translated| {
            let compile = |unit: &Unit, scratch: &Scratch| {
                compile(self.job(unit, &self.text(unit, &translated.text), scratch))
            };
            let (unit, output) = match translated.is_whole {
                true => (Translated::unit(), compile(&Translated::unit(), &Scratch::new()?)?),
                false => self.compile_with_repairs(draft, &compile)?,
            };
            Ok::<_, Error>((unit, output, translated))
        };
        let native = self.unit(&draft)?;
        let translated = self.translated(&native);
        let has_any = !translated.text.is_empty();
        match with(draft, translated) {
            Err(error) if has_any && error.cause() == Cause::Compile => {
                with(self.draft()?, Translated::failed(&native, &error))
            }
            result => result,
        }
    }

    /// If this fails the native kernels still run, and the others say why they can't.
    fn translated(&self, native: &Unit) -> Translated {
        let (Target::Hip(arch), Some(other)) = (self.target, self.through_ptx(native)) else {
            return Translated::default();
        };
        let translate = |(other, compiler): (Self, PtxCompiler)| {
            let attempt = |other: &Self| {
                let choose = |unit: &Unit, scratch: &Scratch| {
                    let text = other.text(unit, "") + &signature::request(unit);
                    amd::choose(&compiler, &other.job(unit, &text, scratch), native)
                };
                other.compile_with_repairs(other.draft()?, &choose)
            };
            let (unit, choice) = attempt(&other).or_else(|error| other.or_else(error, attempt))?;
            choice.translate(unit, native, *arch, self.files.source().options.has_lines)
        };
        other.and_then(translate).unwrap_or_else(|error| Translated::failed(native, &error))
    }

    /// The compilation to PTX, if some of this unit's kernels may need it. A probe's have no bodies.
    fn through_ptx(&self, unit: &Unit) -> Option<Result<(Self, PtxCompiler)>> {
        let is_wanted =
            unit.wants_ptx && !self.toolchain.is_through_ptx() && self.request.epilogue.is_empty();
        is_wanted.then(|| self.for_amd_through_ptx())?
    }

    fn for_amd_through_ptx(&self) -> Option<Result<(Self, PtxCompiler)>> {
        let Target::Hip(arch) = self.target else { return None };
        let request = Request { describes_only: false, ..self.request };
        let compilation = |compiler: PtxCompiler| {
            let other = Self::on(Rc::new(compiler.clone()), self.files, self.target, request);
            (
                Self {
                    has_vector_classes: self.has_vector_classes,
                    parses_late: self.parses_late,
                    ..other
                },
                compiler,
            )
        };
        Some(PtxCompiler::for_amd(arch.warp_size).map(compilation))
    }

    /// Tries the other ways to compile a source that has been refused: with templates read late, with
    /// HIP's vector classes, without the kernels that need CCCL, and with the target's other toolchain.
    /// If they fail too, the shorter of this toolchain's errors stands.
    fn or_else<T>(&self, mut error: Error, compile: impl Fn(&Self) -> Result<T>) -> Result<T> {
        if error.cause() != Cause::Compile || self.has_vector_classes || self.parses_late {
            return Err(error);
        }
        if error.to_string().contains("incomplete type")
            && let Ok(output) = compile(&Self { parses_late: true, ..self.clone() })
        {
            return Ok(output);
        }
        let unit = self.draft().and_then(|it| it.unit()).ok();
        if unit.as_ref().is_some_and(|it| it.preamble.contains("<hip/")) {
            let count = |error: &Error| error.to_string().matches("error").count();
            match compile(&Self { has_vector_classes: true, ..self.clone() }) {
                Ok(output) => return Ok(output),
                Err(other) if count(&other) < count(&error) => error = other,
                Err(_) => {}
            }
        }
        let cccl = unit.as_ref().and_then(|it| self.cccl_for(it));
        let log = error.to_string();
        let first = log.lines().find(|line| line.contains("error: ")).unwrap_or(&log);
        let blame = cccl.filter(|_| self.toolchain.is_through_ptx()).map(|it| it.blame(first));
        // A way that leaves nothing to run would only hide the error.
        let count = |unit: &Unit| {
            unit.kernels.len() + unit.templates.iter().filter(|it| it.unavailable.is_none()).count()
        };
        let keeps_any = |other: &Self| {
            let theirs = other.draft().and_then(|it| it.unit());
            unit.as_ref().map_or(0, count) == 0 || theirs.is_ok_and(|it| count(&it) > 0)
        };
        let without = blame.clone().map(|blame| Self { cccl: Err(blame), ..self.clone() });
        if let Some(Ok(output)) = without.filter(keeps_any).map(|it| compile(&it)) {
            return Ok(output);
        }
        let other = tools::second_choice(self.target, &*self.toolchain).map(|toolchain| {
            let other = Self::on(toolchain.into(), self.files, self.target, self.request);
            let refusal = Some(format!("that needs clang, which refuses the file: {first}"));
            let cccl = blame.or(self.cccl.clone().err()).map_or(other.cccl, Err);
            Self { cccl, refusal, ..other }
        });
        let Some(Ok(output)) = other.filter(keeps_any).map(|it| compile(&it)) else {
            return Err(error);
        };
        log::info!("the reference engine takes what clang refuses: {error}");
        Ok(output)
    }

    /// The tokens that the compiler would first be given.
    pub(crate) fn device_code(&self) -> Result<Vec<Token>> {
        Ok(self.draft()?.unit()?.tokens)
    }

    fn unit(&self, draft: &Draft<'_>) -> Result<Unit> {
        draft.unit().map_err(|error| self.failed(error, draft))
    }

    /// What the compiler is given, with `ours` before the user's code.
    fn text(&self, unit: &Unit, ours: &str) -> String {
        let is_wanted = self.has_vector_classes && unit.preamble.contains("<hip/");
        let classes = if is_wanted { "#include <anywarp/hip/vector_classes.h>\n" } else { "" };
        [&*unit.preamble, ours, classes, &self.toolchain.body(unit)].concat()
    }

    fn job<'j>(&'j self, unit: &'j Unit, text: &'j str, scratch: &'j Scratch) -> Job<'j> {
        Job {
            unit,
            text,
            fast_math: self.files.source().fast_math,
            options: self.files.source().options,
            parses_late: self.parses_late,
            reports_resources: false,
            describes_only: self.request.describes_only,
            cccl: self.cccl_for(unit),
            scratch,
        }
    }

    fn cccl_for(&self, unit: &Unit) -> Option<&Cccl> {
        self.cccl.as_ref().ok().filter(|_| unit.needs_vendor)
    }

    fn draft(&self) -> Result<Draft<'_>> {
        let (cuda, toolkit) = self.toolchain.dialect();
        let dialect = Dialect {
            target: self.target,
            cuda,
            toolkit,
            cccl: self.cccl.as_ref().map(|it| &it.folders[..]).map_err(String::as_str),
            refusal: self.refusal.as_deref(),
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
            let unit = self.unit(&draft)?;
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
