//! Compiles each unit for each target, and gathers what its bindings need.
//!
//! Results are stored under a key made of the preprocessed device code, so a compiler starts only
//! for a unit whose own code has changed.

use crate::bindings::same_signature;
use crate::error::invalid;
use crate::{Unit, cargo, jobs};
use anywarp_code::{BundledUnit, Code, Source, Target};
use anywarp_compile::layout::Layouts;
use anywarp_compile::{Extras, Program};
use anywarp_hal::{Cause, Error, Kernel, Result};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

/// Targets whose compilers can tell signatures when none of the wanted ones is there.
const DESCRIBERS: [&str; 3] = ["cpu", "sm_80", "gfx90a"];

pub(crate) struct Wanted {
    pub(crate) target: Target,
    pub(crate) is_required: bool,
}

pub(crate) struct Plan {
    pub(crate) targets: Vec<Wanted>,
    pub(crate) embeds_source: bool,
    /// The folder that keeps code between builds.
    pub(crate) store: PathBuf,
}

pub(crate) struct Built {
    pub(crate) name: String,
    pub(crate) bundled: BundledUnit,
    /// The kernels of every target together.
    pub(crate) kernels: Vec<Kernel>,
    pub(crate) layouts: Layouts,
}

impl Plan {
    pub(crate) fn program(&self, source: &Source, extras: Extras) -> Program {
        Program::new(source.clone()).with(Extras { cache: Some(self.store.clone()), ..extras })
    }
}

pub(crate) fn all(units: &[Unit], plan: &Plan) -> Result<Vec<Built>> {
    let programs: Vec<_> =
        units.iter().map(|unit| plan.program(&unit.source, Extras::default())).collect();
    let pairs: Vec<_> = programs
        .iter()
        .flat_map(|program| plan.targets.iter().map(move |wanted| (program, wanted)))
        .collect();
    let has_failed = AtomicBool::new(false);
    let compiled = jobs::map(&pairs, |(program, wanted)| {
        let result =
            if has_failed.load(Ordering::Relaxed) { Ok(None) } else { compile(program, wanted) };
        result.inspect_err(|_| has_failed.store(true, Ordering::Relaxed))
    });
    let built = compiled.into_iter().collect::<Result<Vec<_>>>().and_then(|compiled| {
        let count = plan.targets.len();
        let finish =
            |&at: &usize| finish(&units[at], &programs[at], &compiled[at * count..][..count], plan);
        jobs::map(&(0..units.len()).collect::<Vec<_>>(), finish).into_iter().collect()
    });
    let mut paths: Vec<_> = programs.iter().flat_map(Program::paths).collect();
    paths.sort();
    paths.dedup();
    paths.iter().for_each(|path| cargo::watch(path));
    built
}

/// `None` if the target is left to run time.
fn compile(program: &Program, Wanted { target, is_required }: &Wanted) -> Result<Option<Code>> {
    let result = match cargo::foreign_platform().filter(|_| matches!(target, Target::Cpu(_))) {
        Some(platform) => Err(Error::new(
            Cause::Unavailable,
            format!("kernels can't be cross-compiled for {platform}"),
        )),
        None => program.compile(target),
    };
    match result {
        Err(error) if error.cause() == Cause::Unavailable && *is_required => {
            Err(error.during(format_args!("the target {target} is required")))
        }
        Err(error) if error.cause() == Cause::Unavailable => {
            // The lines after the first list each path that was tried.
            let text = error.to_string();
            let why = text.lines().next().unwrap_or_default();
            cargo::warn(&format_args!("kernels for {target} will be compiled at run time: {why}"));
            // Only so that the bundle gets the headers that this target includes.
            let _ = program.read_files(target);
            Ok(None)
        }
        result => result.map(Some),
    }
}

fn finish(unit: &Unit, program: &Program, compiled: &[Option<Code>], plan: &Plan) -> Result<Built> {
    let with_target =
        |(wanted, code): (&Wanted, &Option<Code>)| Some((wanted.target.clone(), code.clone()?));
    let codes: Vec<_> = plan.targets.iter().zip(compiled).filter_map(with_target).collect();
    for (target, code) in &codes {
        if matches!(target, Target::Cuda(arch) if !arch.is_ptx)
            && !code.image.starts_with(b"\x7fELF")
        {
            cargo::warn(&format_args!(
                "NVRTC doesn't know {target}, so that gets PTX; correct the name, or install a later CUDA"
            ));
        }
        if !code.warnings.is_empty() {
            cargo::warn(&code.warnings);
        }
        for kernel in &code.unavailable {
            cargo::warn(&format_args!(
                "`{}` is left out for {target}: {}",
                kernel.name, kernel.reason
            ));
        }
    }
    // The bindings must not depend on which compilers this machine has.
    let missing = plan.targets.iter().zip(compiled).filter(|(_, code)| code.is_none());
    let newest = missing.filter_map(|(wanted, _)| match wanted.target {
        Target::Cuda(arch) => Some(arch.number * 10),
        _ => None,
    });
    let described =
        Source { cuda_arch: newest.max().or(unit.source.cuda_arch), ..unit.source.clone() };
    let all = || codes.iter().map(|(_, code)| code);
    let usable: HashSet<_> =
        all().flat_map(|code| &code.kernels).map(|kernel| &kernel.name).collect();
    let lacks_some =
        all().flat_map(|code| &code.unavailable).any(|kernel| !usable.contains(&kernel.name));
    let needs_more = codes.is_empty() || lacks_some || described.cuda_arch != unit.source.cuda_arch;
    let extra = needs_more.then(|| describe(&described, plan, &codes)).transpose()?.flatten();

    let sources = codes
        .iter()
        .map(|found| (found, &unit.source))
        .chain(extra.iter().map(|found| (found, &described)));
    let (mut kernels, mut seen, mut structs) = (Vec::new(), HashMap::new(), Layouts::new());
    for ((target, code), source) in sources {
        let known = kernels.len();
        for kernel in &code.kernels {
            let (first, first_target) = *seen.entry(&kernel.name).or_insert_with(|| {
                kernels.push(kernel.clone());
                (kernel, target)
            });
            if !same_signature(first, kernel) {
                return Err(invalid(format!(
                    "`{}` in {} has different parameters for {first_target} and {target}, so no one binding fits; \
                     make them the same, or give the kernels different names",
                    kernel.name,
                    unit.path.display()
                )));
            }
        }
        plan.program(source, Extras::default()).add_layouts(
            &kernels[known..],
            target,
            &mut structs,
        );
    }
    if kernels.is_empty() && codes.iter().chain(&extra).any(|(_, code)| !code.templates.is_empty())
    {
        cargo::warn(&format_args!(
            "{} has only templates; list instances with `Unit::instantiate`",
            unit.path.display()
        ));
    }
    let bundled = program.bundle(codes, plan.embeds_source);
    Ok(Built { name: unit.name.clone(), bundled, kernels, layouts: structs })
}

/// Every kernel's signature, also of those that the compiler at hand can't give a body.
fn describe(
    source: &Source,
    plan: &Plan,
    codes: &[(Target, Code)],
) -> Result<Option<(Target, Code)>> {
    let program = plan.program(source, Extras { keeps_lacking: true, ..Extras::default() });
    for target in DESCRIBERS {
        let target = target.parse()?;
        match program.compile(&target) {
            Ok(code) => return Ok(Some((target, code))),
            Err(error) if error.cause() == Cause::Unavailable => {}
            Err(error) if codes.is_empty() => return Err(error),
            Err(error) => {
                cargo::warn(&format_args!(
                    "some kernels of {} may have no binding: {error}",
                    source.name()
                ));
                break;
            }
        }
    }
    if codes.is_empty() {
        let message = "bindings need a compiler to tell the kernels' signatures, and none was found; \
                       install g++ or clang++, NVRTC or hiprtc";
        return Err(Error::new(Cause::Unavailable, message));
    }
    Ok(None)
}
