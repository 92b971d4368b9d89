//! Compiles a unit to PTX, with clang's CUDA mode and our headers. No part of NVIDIA's toolkit is used.
//!
//! clang runs twice. The first run checks the source and writes LLVM's text form, unoptimised;
//! `defined` gives that a GPU's meaning where C++ leaves it open; the second run optimises it. For a large
//! unit the second run is `deferred`, and takes one kernel at a time.

use super::clang::Clang;
use super::split::Pieces;
use super::{
    barrier_calls, deferred, defined, machine, old_clang, percents, pointer_tables, wide_copies,
};
use crate::cccl::{self, Cccl};
use crate::clang_text::{self, SYMBOLS};
use crate::headers::{CUDA_VERSION, Root};
use crate::process::run;
use crate::scratch::Scratch;
use crate::signature::TABLE;
use crate::toolchain::{Job, Listing, Object, Tables, Toolchain};
use anywarp_code::CpuTarget;
use anywarp_front::Unit;
use anywarp_hal::{Cause, Error, Result};
use anywarp_ptx::Module;
use std::path::PathBuf;

/// The GPU that clang is told of: the newest that version 14 knows well.
const ARCH: &str = "sm_80";

/// What any device code is read with.
pub(super) const READING: &[&str] = &[
    "--cuda-device-only",
    // A toolkit that is installed must change nothing.
    "--cuda-path=/dev/null",
    "-nocudainc",
    "-nocudalib",
    "-fdeclspec",
    "-w",
    // nvcc lets these pass.
    "-Wno-c++11-narrowing",
    "-Wno-register",
    // Kernels read buffers through vector types, and floats as integers.
    "-fno-strict-aliasing",
    // A GPU's integers wrap, it goes on from a function's end with no `return`, and a kernel may spin.
    "-fwrapv",
    "-fno-strict-return",
    "-fno-finite-loops",
    // Reports of faults take their lines from these.
    "-gline-tables-only",
    "-fdebug-compilation-dir=.",
    "-emit-llvm",
    "-Xclang",
    "-disable-llvm-passes",
];

/// What the front end's text is read with too.
const OF_A_UNIT: &[&str] = &[
    "-xcuda",
    "-nostdinc",
    "-DANYWARP_PTX=1",
    // The front end repairs all that it can from one log, so it needs every error.
    "-ferror-limit=0",
    // By default the unit's id is a hash of temporary paths, and no two builds are the same.
    "-cuid=anywarp",
];

const OPTIMISING: &[&str] = &[
    "--target=nvptx64-nvidia-cuda",
    "-Xclang",
    "-target-cpu",
    "-Xclang",
    ARCH,
    "-w",
    // These would merge the votes or the barriers of an `if`'s two arms.
    "-mllvm",
    "-simplifycfg-hoist-common=false",
    "-mllvm",
    "-simplifycfg-sink-common=false",
    // This would make one loop of two that start at one place, so lanes wouldn't meet after the inner one.
    "-mllvm",
    "-disable-branch-fold",
    // Pairs of numbers in one register would only have to be taken apart again.
    "-fno-slp-vectorize",
];

/// For the checker: the tests that need the source's types. `thread` adds no code here. It keeps the
/// optimiser from moving a load out of its `if`, where the checker would blame the kernel for it.
pub(super) const CHECKED: &[&str] =
    &["-Xclang", "-fsanitize=array-bounds,alignment,thread", "-fno-delete-null-pointer-checks"];

/// A unit with up to this many kernels is optimised whole, since each run of clang has a cost of its own.
const FEW_KERNELS: usize = 16;

/// What both runs are told.
const ALWAYS: &[&str] =
    &["-O3", "-S", "-o", "-", "-Xclang", "-target-feature", "-Xclang", "+ptx73"];

/// For AMD, whose compiler does these again as suits its own machine.
const LEFT_TO_AMD: &[&str] = &[
    "-fno-vectorize",
    "-mllvm",
    "-unroll-runtime=false",
    "-mllvm",
    "-disable-lsr",
    "-mllvm",
    "-disable-cgp",
];

#[derive(Clone)]
pub(crate) struct PtxCompiler {
    clang: Clang,
    target: CpuTarget,
    is_for_amd: bool,
}

impl PtxCompiler {
    /// Only the vector engine has a checker, so for that a clang is used whatever `CXX` says.
    pub(crate) fn find(target: CpuTarget) -> Result<Self> {
        let clang = if target.check { Clang::find() } else { Clang::for_source() }?;
        Ok(Self { clang, target, is_for_amd: false })
    }

    /// One whose PTX is to be translated for waves of so many lanes.
    pub(crate) fn for_amd(warp_size: u32) -> Result<Self> {
        let target = CpuTarget { warp_size, check: false, native: true };
        Ok(Self { clang: Clang::find()?, target, is_for_amd: true })
    }

    /// The first run.
    pub(crate) fn checked_text(&self, job: &Job<'_>) -> Result<String> {
        let fusing = fusing(job.unit.forbids_fusing);
        if job.options.is_cpp20 && self.clang.version < 19 {
            let message = format!(
                "C++20 needs clang 19 or later, and {} was found; install that",
                self.clang.version
            );
            return Err(Error::new(Cause::Unavailable, message));
        }
        let mut command = self.clang.command();
        command
            .arg(job.options.standard())
            .args(READING)
            .args(OF_A_UNIT)
            .args(ALWAYS)
            .arg(fusing)
            .arg(format!("--cuda-gpu-arch={ARCH}"));
        // A lane may hand a shuffle a variable that only another lane has set.
        let undefined = if self.clang.version < 15 {
            "-disable-noundef-analysis"
        } else {
            "-no-enable-noundef-analysis"
        };
        command.args([
            "-Xclang",
            undefined,
            &format!("-DANYWARP_WARP_SIZE={}", self.target.warp_size),
        ]);
        // AMD flushes by a mode of the whole kernel, which hiprtc sets.
        command.args(match self.is_for_amd {
            true => Some("-DANYWARP_PTX_FOR_AMD=1"),
            false => (job.fast_math || job.options.flushes_to_zero)
                .then_some("-fgpu-flush-denormals-to-zero"),
        });
        command.args(job.parses_late.then_some("-fdelayed-template-parsing"));
        command.args(if self.target.check { CHECKED } else { &[] });
        let mut folders =
            Vec::from([Root::Core, Root::Std, Root::Toolkit].map(|it| job.scratch.include(it)));
        if let Some(cccl) = job.cccl {
            folders.splice(2..2, [cccl::gaps(job.scratch), cccl.include_dir(job.scratch)?]);
            command.args(["-Xclang", "-fcuda-allow-variadic-functions"]);
        }
        folders.iter().for_each(|folder| _ = command.arg("-isystem").arg(folder));
        let mut own = std::ffi::OsString::from("-ffile-prefix-map=");
        own.extend([job.scratch.path("").as_os_str(), "=<anywarp>/".as_ref()]);
        let checked = run(
            command.arg(own).arg(job.scratch.write("unit.cu", job.text.as_bytes())?),
            job.scratch,
        )?
        .stdout;
        Ok(match job.describes_only {
            true => only_tables(&checked),
            false => with_gpus_meaning(&checked, self.target.check),
        })
    }

    /// The second run.
    pub(crate) fn ptx(&self, text: &str, job: &Job<'_>) -> Result<String> {
        let more = if self.is_for_amd { LEFT_TO_AMD } else { &[] };
        optimise(&self.clang, text, job.unit.forbids_fusing, more, job.scratch)
    }

    /// The symbols of a unit's kernels, if it is worth splitting and may be split.
    fn kernels_to_defer(&self, text: &str, job: &Job<'_>) -> Option<Vec<String>> {
        let Unit { kernels, globals, tokens, .. } = job.unit;
        // Mistakes in inline assembly show only once there is PTX.
        let has_assembly = || tokens.iter().any(|it| it.text.trim_matches('_') == "asm");
        let is_wanted = self.target.native && !job.describes_only && kernels.len() > FEW_KERNELS;
        if !is_wanted || !globals.is_empty() || job.cccl.is_some() || has_assembly() {
            return None;
        }
        let pieces = Pieces::new(text);
        Some(pieces.symbols()).filter(|it| it.len() == kernels.len() && pieces.can_part(it))
    }
}

/// What happens to the text between the two runs.
pub(super) fn with_gpus_meaning(text: &str, is_checked: bool) -> String {
    let text = pointer_tables::store_in_place(&defined::define(text));
    if is_checked { wide_copies::widen(&barrier_calls::keep(&text)) } else { text }
}

pub(super) fn fusing(is_forbidden: bool) -> &'static str {
    if is_forbidden { "-ffp-contract=off" } else { "-ffp-contract=fast" }
}

/// The second run, from LLVM's text form to PTX.
pub(super) fn optimise(
    clang: &Clang,
    text: &str,
    forbids_fusing: bool,
    more: &[&str],
    scratch: &Scratch,
) -> Result<String> {
    let mut command = clang.command();
    command.args(OPTIMISING).args(ALWAYS).args(more).arg(fusing(forbids_fusing));
    let ptx = run(command.arg(scratch.write("unit.ll", text.as_bytes())?), scratch)?.stdout;
    Ok(if clang.version < old_clang::MENDED_IN { old_clang::mend(&ptx) } else { ptx })
}

/// Text that changes when clang or its options do.
pub(super) fn settings(clang: &Clang) -> String {
    format!(
        "{} {READING:?} {OF_A_UNIT:?} {CHECKED:?} {OPTIMISING:?} {LEFT_TO_AMD:?} {ALWAYS:?}",
        clang.identity()
    )
}

/// The signature tables of a unit in LLVM's text form, with their types.
pub(crate) fn only_tables(text: &str) -> String {
    let is_kept = |line: &&str| {
        line.starts_with('%') || line.strip_prefix('@').is_some_and(|it| it.starts_with(TABLE))
    };
    text.lines().filter(is_kept).flat_map(|line| [line, "\n"]).collect()
}

/// Reads what clang has written. Inline assembly comes through it unchecked.
pub(crate) fn read(ptx: &str) -> Result<Module> {
    let module =
        Module::parse(ptx, false).map_err(|error| Error::new(Cause::Compile, error.to_string()))?;
    let undefined =
        Vec::from_iter(module.undefined().map(|name| {
            format!("undefined reference to `{}`", anywarp_code::names::demangled(name))
        }));
    if undefined.is_empty() {
        Ok(module)
    } else {
        Err(Error::new(Cause::Compile, undefined.join("\n")))
    }
}

impl Toolchain for PtxCompiler {
    fn dialect(&self) -> ((u32, u32), &[PathBuf]) {
        (CUDA_VERSION, &[])
    }

    fn cccl(&self, named: Option<Cccl>) -> std::result::Result<Cccl, &'static str> {
        if self.clang.version < 19 {
            return Err("install clang 19 or later");
        }
        named.or_else(Cccl::installed).ok_or(cccl::HOW_TO_INSTALL)
    }

    fn is_through_ptx(&self) -> bool {
        true
    }

    fn identity(&self) -> String {
        // Only a bundle's image has machine code, which a change to our compiler changes.
        let compiler = (!self.target.native).then_some(anywarp_ptx::cpu::abi::VERSION);
        format!("{} {compiler:?}", settings(&self.clang))
    }

    fn body(&self, unit: &Unit) -> String {
        let is_wide = unit.tokens.iter().any(|token| token.text.contains("int128"));
        let header = if is_wide { "#include <anywarp/ptx/wide_integers.h>\n" } else { "" };
        header.to_owned() + &clang_text::body(unit, percents::doubled)
    }

    fn build(&self, job: &Job<'_>) -> Result<Object> {
        let text = self.checked_text(job)?;
        if let Some(symbols) = self.kernels_to_defer(&text, job) {
            let tables = Tables::Ptx(read(&self.ptx(&only_tables(&text), job)?)?.into());
            let image = deferred::image(&text, job.unit.forbids_fusing);
            return Ok(Object { image, tables, symbols, starts: Vec::new(), log: String::new() });
        }
        let (ptx, count) = (self.ptx(&text, job)?, job.unit.kernels.len() + job.unit.globals.len());
        let module = read(&ptx)?;
        let symbols =
            if job.describes_only { vec![String::new(); count] } else { module.pointees(SYMBOLS) };
        if symbols.len() != count {
            return Err(Error::new(
                Cause::Compile,
                "clang left out a kernel or a global; try another version of it",
            ));
        }
        let image = match self.target.native || job.describes_only {
            true => ptx.into_bytes(),
            false => machine::precompile(&self.clang, &module, &ptx, job.scratch)?,
        };
        Ok(Object {
            image,
            tables: Tables::Ptx(module.into()),
            symbols,
            starts: Vec::new(),
            log: String::new(),
        })
    }

    fn list(&self, job: &Job<'_>, listing: Listing) -> Result<Option<String>> {
        let ptx = self.ptx(&self.checked_text(job)?, job)?;
        let module = read(&ptx)?;
        Ok(Some(match listing {
            Listing::Ptx => ptx,
            _ => machine::list(&self.clang, &module, listing == Listing::LlvmIr, job.scratch)?,
        }))
    }
}
