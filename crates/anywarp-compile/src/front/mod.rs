//! The front end: from a file as people write it to the device code that a compiler is given.
//!
//! Run-time compilers can't preprocess on their own, reject host code, and can't list kernels. So
//! this module expands the user's macros itself, outlines the declarations, and sets the host's
//! aside. Everything else stays, and only a compiler decides what it means:
//!
//! 1. `host` cuts what is certainly the host's, and `lacks` what the target can't have.
//! 2. `select` writes the rest as a [`Unit`], with `stand_ins` in place of the cuts.
//! 3. If that doesn't compile, `repair` cuts what the compiler complains of, and step 2 runs again.
//!
//! A wrong cut can make an error of valid code, but never changes a result.

mod brackets;
mod clashes;
mod complaints;
mod condition;
mod cuts;
pub(crate) mod declaration;
pub(crate) mod emit;
mod entries;
mod features;
mod host;
mod host_library;
mod implied;
mod includes;
mod lacks;
mod left_out;
mod link;
pub(crate) mod macros;
mod outline;
mod predefined;
mod preprocess;
mod repair;
mod select;
mod spellings;
mod stand_ins;
mod state;
#[cfg(test)]
mod tests;
pub(crate) mod text;
pub(crate) mod token;

use crate::{Program, Target, Template, Unavailable};
use anywarp_hal::Result;
pub(crate) use entries::{Entry, Variable};
use predefined::Guise;
use preprocess::Preprocessor;
pub(crate) use repair::Repair;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use token::Token;

/// What the front end needs to know of the compiler.
#[derive(Clone, Copy)]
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
    /// For each token, the one of the source that it is, or stands in for.
    origins: Vec<usize>,
    /// The positions in `tokens` at which a declaration at namespace scope starts.
    pub(crate) declaration_starts: Vec<usize>,
    pub(crate) kernels: Vec<Entry>,
    pub(crate) globals: Vec<Variable>,
    pub(crate) templates: Vec<Template>,
    pub(crate) unavailable: Vec<Unavailable>,
    /// Whether kernels can change a variable that is not among `globals`.
    pub(crate) has_hidden_state: bool,
    /// Whether the source forbids fusing a product and a sum, anywhere in it.
    pub(crate) forbids_fusing: bool,
}

/// A source on its way to being a unit that compiles.
pub(crate) struct Draft<'a> {
    cuts: cuts::Cuts,
    includes: includes::Includes<'a>,
    /// The template instances to compile: each as it was asked for, and its tokens.
    instances: Vec<(String, Vec<Token>)>,
    /// The kernels that are not to be compiled.
    unasked: HashSet<usize>,
    target: &'a Target,
    keeps_lacking: bool,
    forbids_fusing: bool,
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
            main.forbids_fusing |= other.forbids_fusing;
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
        let mut preprocessor = Preprocessor::new(includes::Includes::new(program, *dialect));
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
pub(crate) fn read<'a>(
    program: &'a Program,
    only: &[String],
    dialect: &Dialect<'a>,
) -> Result<Draft<'a>> {
    let Preprocessor { mut macros, includes, output, forbids_fusing, .. } =
        gather(program, dialect)?;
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
    let mut cuts = cuts::Cuts::new(outline::Outline::new(tokens)?);
    let unasked = if only.is_empty() { HashSet::new() } else { unasked(&mut cuts, &kernels) };
    host::set_aside(&mut cuts);
    lacks::set_aside(&mut cuts, dialect.target, &includes.vendor);
    let (target, keeps_lacking) = (dialect.target, program.extras.keeps_lacking);
    Ok(Draft { cuts, includes, instances, unasked, target, keeps_lacking, forbids_fusing })
}

/// The kernels that none of `names` means. They are cut, unless other device code may name them.
fn unasked(cuts: &mut cuts::Cuts, names: &[&String]) -> HashSet<usize> {
    let outline = &cuts.outline;
    let is_unasked = |&index: &usize| {
        let item = &outline.items[index];
        let name = entries::kernel_name(&outline.tokens, item);
        let means = |asked: &&String| {
            crate::names::is_called(&name, asked.split('(').next().unwrap_or(asked).trim())
        };
        item.role == outline::Role::Kernel && !names.iter().any(means)
    };
    let unasked: HashSet<_> = (0..outline.items.len()).filter(is_unasked).collect();
    for &index in &unasked {
        let item = &outline.items[index];
        let is_devices = |&at: &usize| {
            outline.owner(at).is_some_and(|by| outline.items[by].role != outline::Role::Host)
        };
        let is_named = outline.names(index).flat_map(|name| outline.mentions(name)).any(is_devices);
        let is_instance = item.declaration.body().is_none();
        // A specialisation may be the very instance that is asked for.
        if is_instance || item.declaration.template.is_none() && !is_named {
            let cut = cuts::Cut { extent: cuts::Extent::Whole, reason: cuts::Reason::Unwanted };
            cuts.of[index] = Some(cut);
        }
    }
    unasked
}
