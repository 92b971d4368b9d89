//! Changes to LLVM's text form of a file's two halves, where clang's CUDA differs from nvcc's.

use crate::items::{items, pieces};
use crate::link::unmarked;
use anywarp_code::names::demangled;
use anywarp_hal::{Cause, Error, Result};
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

/// Each variable's name, and the rest of its line.
pub(crate) fn variables(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter_map(|it| it.strip_prefix('@')?.split_once(" = "))
}

/// Whether the rest of a variable's line is that of a private one in global or constant memory.
fn is_static(rest: &str) -> bool {
    ["internal addrspace(1) global ", "internal addrspace(4) global "]
        .iter()
        .any(|it| rest.starts_with(it))
}

pub(crate) fn device(text: &str) -> String {
    // For linking, clang renames a static variable once it sees the host use it. Device code that came before
    // still has the old name, as if another file defined that.
    let renamed = |(name, _)| Some((unmarked(name)?, name));
    let renamed = HashMap::<_, _>::from_iter(variables(text).filter_map(renamed));
    let mut mended = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let changed;
        let line = match variables(line).next() {
            Some((name, _)) if renamed.contains_key(name) => continue,
            // The host may set a file's static variable in code that this half doesn't see.
            Some((name, rest)) if !name.starts_with("_ZZ") && is_static(rest) => {
                changed = line.replacen(") global ", ") externally_initialized global ", 1);
                &changed
            }
            _ => line,
        };
        match renamed.is_empty() {
            true => mended += line,
            false => mended.extend(pieces(line).map(|it| *renamed.get(it).unwrap_or(&it))),
        }
    }
    mended
}

pub(crate) fn host(text: &str) -> String {
    const REGISTER: &str = "@__cudaRegisterLinkedBinary";
    let mut mended = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        match variables(line).next() {
            // Kernels and variables are registered before any static constructor can use them.
            Some(("llvm.global_ctors", _)) => {
                mended +=
                    &line.replace("65535, ptr @__cuda_module_ctor", "100, ptr @__cuda_module_ctor");
            }
            // The stand-in of a template's or an inline variable is the file's own, so no linker may drop it.
            Some((_, rest)) if rest.starts_with("internal ") && rest.contains(" undef, ") => {
                mended += &line.replace(", comdat,", ",");
            }
            _ => match line.split_once(REGISTER) {
                // clang calls a function that nvcc's device link would write for each file. Ours is the same for all.
                Some((start, rest)) => {
                    let mut arguments =
                        Vec::from_iter(rest[rest.find('(').unwrap_or(0)..].split(", "));
                    // In place of the file's name it takes the library, so as to learn when that is closed.
                    if let Some(name) = arguments.get_mut(2).filter(|_| start.contains("call ")) {
                        *name = "ptr @__dso_handle";
                    }
                    mended.extend([start, REGISTER, &arguments.join(", ")])
                }
                None => mended += line,
            },
        }
    }
    if text.contains(REGISTER) && variables(text).all(|it| it.0 != "__dso_handle") {
        mended += "@__dso_handle = external hidden global i8\n";
    }
    mended
}

/// Fails if the two halves have numbered their lambdas differently, since a launch could then run the wrong one.
pub(crate) fn check_lambdas(host: &str, ptx: &str) -> Result<()> {
    let kernels =
        LazyCell::new(|| HashSet::<_>::from_iter(items(ptx).into_iter().map(|it| it.name)));
    // The names that are registered are in strings that have only numbers for names.
    let strings = variables(host).filter(|it| it.0.parse::<u32>().is_ok());
    let mut names = strings.filter_map(|it| it.1.split_once(" c\"")?.1.split_once("\\00"));
    // A lambda's mangled name starts with `Ul`, so a file that has none needn't have its PTX read.
    let is_lost = |name: &str| {
        name.contains("Ul") && !kernels.contains(name) && demangled(name).contains("{lambda")
    };
    match names.find(|it| is_lost(it.0)) {
        None => Ok(()),
        Some((name, _)) => Err(Error::new(
            Cause::Compile,
            format!("the host launches `{}`, which the device's code lacks", demangled(name)),
        )
        .note("a function that gives a kernel a lambda must have the same lambdas with and without `__CUDA_ARCH__`")),
    }
}

/// The host's `long double`, in LLVM's text.
pub(crate) const HOSTS_LONG_DOUBLE: &str =
    if cfg!(target_arch = "x86_64") { "x86_fp80" } else { "fp128" };

/// Fails if the two halves could share a `long double`, which to the device's is a `double`. `layouts` is
/// clang's dump of the device's classes.
pub(crate) fn check_long_doubles(layouts: &str, ptx: &str) -> Result<()> {
    // Only the classes that code was made for have this heading.
    let classes = layouts.split("*** Dumping ").filter(|it| it.starts_with("IRgen"));
    let fields =
        classes.flat_map(str::lines).filter(|it| it.contains("-FieldDecl ")).filter_map(|line| {
            let (start, ty) = line.split_once('\'')?;
            let has_one = ["long double'", "long double["].iter().any(|it| ty.contains(it));
            has_one.then(|| {
                format!("the field `{}`", start.split_whitespace().last().unwrap_or_default())
            })
        });
    let kernels = items(ptx).into_iter().filter(|it| it.has(".entry")).map(|it| demangled(it.name));
    let kernels = kernels.filter(|it| it.contains("long double")).map(|it| format!("`{it}`"));
    match fields.chain(kernels).next() {
        None => Ok(()),
        Some(what) => Err(Error::new(
            Cause::Compile,
            format!("{what} has a `long double`, which device code would misread"),
        )
        .note("on the device it is a `double`, with another size; declare it so")),
    }
}
