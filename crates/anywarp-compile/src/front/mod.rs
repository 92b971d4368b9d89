//! The front end: from a file as people write it to the device code that a compiler is given.
//!
//! Run-time compilers can't preprocess on their own, reject host code, and can't list kernels. So
//! this module expands the user's macros itself, outlines the declarations, and keeps those that a
//! kernel reaches. Every target then compiles the same text. No type is interpreted here:
//! signatures come from the compiler.

mod brackets;
mod clashes;
mod condition;
pub(crate) mod declaration;
pub(crate) mod emit;
mod entries;
mod features;
mod host;
mod implied;
mod includes;
mod link;
pub(crate) mod macros;
mod outline;
mod predefined;
mod preprocess;
mod reach;
mod select;
mod spellings;
#[cfg(test)]
mod tests;
pub(crate) mod text;
pub(crate) mod token;

use crate::{Program, Target, Template, Unavailable};
use anywarp_hal::Result;
pub(crate) use entries::{Entry, Variable};
use predefined::Guise;
use preprocess::Preprocessor;
use std::path::{Path, PathBuf};
use token::Token;

/// What the front end needs to know of the compiler.
pub(crate) struct Dialect<'a> {
    pub(crate) target: &'a Target,
    /// The CUDA version that the source is told of.
    pub(crate) cuda: (u32, u32),
    /// The folders of the vendor's own headers, if they are used.
    pub(crate) toolkit: &'a [PathBuf],
}

/// One translation unit's device code.
#[derive(Default)]
pub(crate) struct Unit {
    /// The `#define` and `#include` lines that come first.
    pub(crate) preamble: String,
    pub(crate) tokens: Vec<Token>,
    /// The positions in `tokens` at which a declaration at namespace scope starts.
    pub(crate) declaration_starts: Vec<usize>,
    pub(crate) kernels: Vec<Entry>,
    pub(crate) globals: Vec<Variable>,
    pub(crate) templates: Vec<Template>,
    pub(crate) unavailable: Vec<Unavailable>,
    /// Whether a function has a static variable that kernels can change.
    pub(crate) has_static_state: bool,
    /// What was left out, and may explain a compile error.
    pub(crate) notes: Vec<String>,
}

/// Preprocesses the main file, and links the source's other files into its output.
fn gather<'a>(program: &'a Program, dialect: &Dialect<'a>) -> Result<Preprocessor<'a>> {
    let (path, text) = program.main_file()?;
    let mut main = preprocess(program, dialect, &path, &text)?;
    let (mut files, mut seen) =
        (vec![spellings::normalise(main.output)], vec![program.identity(&path)]);
    for path in &program.source().linked {
        let text = program.read(path)?;
        if !seen.contains(&program.identity(path)) {
            seen.push(program.identity(path));
            let other = preprocess(program, dialect, path, &text)?;
            main.includes.absorb(other.includes);
            files.push(spellings::normalise(other.output));
        }
    }
    main.output = if files.len() == 1 { files.remove(0) } else { link::merge(files)? };
    main.output.extend(token::tokenize(&"<anywarp>".into(), &program.extras.epilogue)?);
    Ok(main)
}

fn preprocess<'a>(
    program: &'a Program,
    dialect: &Dialect<'a>,
    path: &Path,
    text: &str,
) -> Result<Preprocessor<'a>> {
    let pass = |guise| {
        let mut preprocessor = Preprocessor::new(includes::Includes::new(program, dialect.toolkit));
        let result = predefined::text(program.source(), dialect, guise)
            .and_then(|macros| preprocessor.read(Path::new("<command line>"), &macros))
            .and_then(|()| preprocessor.read(path, text));
        (preprocessor, result)
    };
    let (preprocessor, result) = match pass(Guise::Nvcc) {
        (first, _) if first.asks_for_hip && matches!(dialect.target, Target::Hip(_)) => {
            pass(Guise::Hipcc)
        }
        first => first,
    };
    result.map(|()| preprocessor)
}

/// Has a program read the files that it includes for one target, and does no more.
pub(crate) fn read_files(program: &Program, dialect: &Dialect<'_>) -> Result<()> {
    let (path, text) = program.main_file()?;
    preprocess(program, dialect, &path, &text)?;
    let linked =
        |path: &PathBuf| preprocess(program, dialect, path, &program.read(path)?).map(drop);
    program.source().linked.iter().try_for_each(linked)
}

/// Reads a program for one target: only the named kernels and instances, or with no names, the
/// file's kernels and the source's listed instances.
pub(crate) fn read(program: &Program, only: &[String], dialect: &Dialect<'_>) -> Result<Unit> {
    let Preprocessor { mut macros, includes, output, .. } = gather(program, dialect)?;
    let expand = |name: &String| Ok((name.clone(), macros.expand(select::instance_tokens(name)?)?));
    let (names, kernels) = match only {
        [] => (program.source().instances.iter().collect(), Vec::new()),
        _ => only.iter().partition(|name| crate::names::is_instance(name)),
    };
    let mut instances = names.into_iter().map(expand).collect::<Result<Vec<_>>>()?;
    let mut tokens = declaration::Tokens::new(output)?;
    tokens.check_depth()?;
    let own_types = clashes::OwnTypes::find(&tokens);
    own_types.rename(&mut tokens.all);
    instances.iter_mut().for_each(|(_, tokens)| own_types.rename(tokens));
    if matches!(dialect.target, Target::Cpu(_)) {
        clashes::drop_c_linkage(&mut tokens.all);
    }
    let mut outline = outline::Outline::new(tokens)?;
    if !only.is_empty() {
        outline.demote_kernels_except(&kernels);
    }
    let (mut unit, vendor_headers) = select::unit(
        &outline,
        &instances,
        dialect.target,
        &includes.vendor,
        program.extras.keeps_lacking,
    )?;

    unit.preamble = implied::preamble(&unit.tokens, &macros, &includes, &vendor_headers);
    if !includes.missing.is_empty() {
        let names = includes.missing.join(", ");
        unit.notes.push(format!(
            "these headers are not available to device code, and were left out: {names}"
        ));
    }
    Ok(unit)
}
