//! The front end: from a file as people write it to the device code that a compiler is given.
//!
//! Run-time compilers can't preprocess on their own, reject host code, and can't list kernels. So
//! this crate expands the user's macros itself, outlines the declarations, and sets the host's
//! aside. Everything else stays, and only a compiler decides what it means:
//!
//! 1. `host` cuts what is certainly the host's, and `lacks` what the target can't have.
//! 2. `select` writes the rest as a [`Unit`], with `stand_ins` in place of the cuts.
//! 3. If that doesn't compile, `repair` cuts what the compiler complains of, and step 2 runs again.
//!
//! A wrong cut can make an error of valid code, but never changes a result. This crate is internal
//! and has no stable interface.

#![allow(missing_docs, missing_debug_implementations, reason = "only this workspace uses it")]

mod brackets;
mod clashes;
pub mod condition;
mod cuts;
pub mod declaration;
mod dependent;
mod diagnostics;
pub mod emit;
mod entries;
mod extensions;
mod features;
mod files;
mod fixed_width;
mod functions;
mod headers;
mod host;
mod host_library;
mod implied;
mod includes;
mod lacks;
mod left_out;
mod link;
pub mod macros;
mod outline;
mod predefined;
mod preprocess;
pub mod preprocessed;
mod repair;
mod select;
mod spellings;
mod stand_ins;
mod state;
#[cfg(test)]
mod tests;
pub mod token;
mod unconstructed;
mod warp_size;

use anywarp_code::{Target, Template, Unavailable};
use anywarp_hal::Result;
pub use entries::{Entry, Variable, Written};
pub use features::{is_amd_instruction, is_for_want_of_ptx, is_thrusts_for_the_host, nvidias_own};
pub use files::Files;
pub use headers::Headers;
use predefined::Identity;
use preprocess::Preprocessor;
pub use repair::Repair;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use token::Token;

/// What the front end needs to know of the compiler.
#[derive(Clone, Copy)]
pub struct Dialect<'a> {
    pub target: &'a Target,
    /// The CUDA version that the source is told of.
    pub cuda: (u32, u32),
    /// The folders of the vendor's own headers, if they are used.
    pub toolkit: &'a [PathBuf],
    /// The folders `cub`, `thrust`, `cuda` and `nv` of a CCCL that comes before those, or the remedy
    /// for a kernel that needs one.
    pub cccl: std::result::Result<&'a [PathBuf], &'a str>,
    /// Why clang has refused the source, if the reference engine has it for that reason.
    pub refusal: Option<&'a str>,
    /// The headers that the compiler is given.
    pub headers: Headers,
    /// Whether it makes PTX, for the CPU's vector engine or for AMD. It has no headers of the system's.
    pub is_through_ptx: bool,
}

impl Dialect<'_> {
    /// The path of a header of the vendor's.
    pub(crate) fn vendors(&self, name: &str) -> Option<PathBuf> {
        let in_cccl = |folder: &PathBuf| {
            Some(folder.join(Path::new(name).strip_prefix(folder.file_name()?).ok()?))
        };
        let in_toolkit = self.toolkit.iter().map(|folder| folder.join(name));
        self.cccl
            .into_iter()
            .flatten()
            .filter_map(in_cccl)
            .chain(in_toolkit)
            .find(|path| path.is_file())
    }
}

/// What is wanted of a source.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// The kernels and instances to compile. With none, it is the file's kernels and the source's
    /// listed instances.
    pub only: &'a [String],
    /// Code that follows the source, and that its macros don't reach.
    pub epilogue: &'a str,
    /// A kernel whose body needs what the target lacks is compiled to fault, for its signature.
    pub keeps_lacking: bool,
    /// Only the signatures will be read.
    pub describes_only: bool,
}

/// One translation unit's device code.
#[derive(Default)]
pub struct Unit {
    /// The `#define` and `#include` lines that come first.
    pub preamble: String,
    pub tokens: Vec<Token>,
    /// For each token, the one of the source that it is, or stands in for.
    origins: Vec<usize>,
    /// The positions in `tokens` at which a declaration at namespace scope starts.
    pub declaration_starts: Vec<usize>,
    pub kernels: Vec<Entry>,
    pub globals: Vec<Variable>,
    pub templates: Vec<Template>,
    pub unavailable: Vec<Unavailable>,
    /// Whether kernels can change a variable that is not among `globals`.
    pub has_hidden_state: bool,
    /// Whether the source forbids fusing a product and a sum, anywhere in it.
    pub forbids_fusing: bool,
    /// Whether a kernel may need something that it would have by way of PTX.
    pub wants_ptx: bool,
    /// Whether it includes a header that only the vendor has.
    pub needs_vendor: bool,
}

/// On AMD's route through PTX, this comment starts each piece of assembly that the native route lacks.
pub const PTX_MARK: &str = "/*ptx*/";

/// A source on its way to being a unit that compiles.
pub struct Draft<'a> {
    cuts: cuts::Cuts,
    includes: includes::Includes<'a>,
    /// The template instances to compile: each as it was asked for, and its tokens.
    instances: Vec<(String, Vec<Token>)>,
    /// The kernels that are not to be compiled.
    unasked: HashSet<usize>,
    /// The `__shared__` of each declaration whose constructors the compiler has refused.
    unconstructed: BTreeSet<usize>,
    /// The names that it has refused for want of `template` before them.
    templates: BTreeSet<usize>,
    target: &'a Target,
    is_through_ptx: bool,
    keeps_lacking: bool,
    forbids_fusing: bool,
    /// Whether `warpSize` is 32, though the target's warps have 64 lanes.
    has_half_warps: bool,
}

/// Preprocesses the main file, and links the source's other files into its output.
fn gather<'a>(files: &'a Files, dialect: &Dialect<'a>) -> Result<Preprocessor<'a>> {
    let (path, text) = files.main_file()?;
    let mut main = preprocess(files, dialect, &path, &text)?;
    let (mut outputs, mut seen) =
        (vec![spellings::normalise(main.output)], vec![files.identity(&path)]);
    for path in &files.source().linked {
        let text = files.read(path)?;
        if !seen.contains(&files.identity(path)) {
            seen.push(files.identity(path));
            let other = preprocess(files, dialect, path, &text)?;
            main.forbids_fusing |= other.forbids_fusing;
            main.asks_for_warp_size |= other.asks_for_warp_size;
            main.includes.absorb(other.includes);
            outputs.push(spellings::normalise(other.output));
        }
    }
    main.output = if outputs.len() == 1 { outputs.remove(0) } else { link::merge(outputs)? };
    Ok(main)
}

fn preprocess<'a>(
    files: &'a Files,
    dialect: &Dialect<'a>,
    path: &Path,
    text: &str,
) -> Result<Preprocessor<'a>> {
    let pass = |identity| {
        let mut preprocessor = Preprocessor::new(includes::Includes::new(files, *dialect));
        let result = predefined::text(files.source(), dialect, identity)
            .and_then(|macros| preprocessor.read(Path::new("<command line>"), &macros))
            .and_then(|()| {
                // Our own definitions of the macros don't count.
                preprocessor.asks_for_warp_size = false;
                preprocessor.read(path, text)
            });
        (preprocessor, result)
    };
    let (preprocessor, result) = match pass(Identity::Nvcc) {
        (first, _) if first.asks_for_hip && matches!(dialect.target, Target::Hip(_)) => {
            pass(Identity::Hipcc)
        }
        first => first,
    };
    result.map(|()| preprocessor)
}

/// Reads the files that a source includes for one target, and does no more.
pub fn read_files(files: &Files, dialect: &Dialect<'_>) -> Result<()> {
    let (path, text) = files.main_file()?;
    preprocess(files, dialect, &path, &text)?;
    let linked = |path: &PathBuf| preprocess(files, dialect, path, &files.read(path)?).map(drop);
    files.source().linked.iter().try_for_each(linked)
}

/// Reads a source for one target.
pub fn read<'a>(
    files: &'a Files,
    request: Request<'_>,
    dialect: &Dialect<'a>,
) -> Result<Draft<'a>> {
    let Request { only, epilogue, keeps_lacking, .. } = request;
    let Preprocessor {
        mut macros, includes, mut output, forbids_fusing, asks_for_warp_size, ..
    } = gather(files, dialect)?;
    output.extend(token::tokenize(&"<anywarp>".into(), epilogue)?);
    let expand = |name: &String| Ok((name.clone(), macros.expand(select::instance_tokens(name)?)?));
    let (names, kernels) = match only {
        [] => (files.source().instances.iter().collect(), Vec::new()),
        _ => only.iter().partition(|name| anywarp_code::names::is_instance(name)),
    };
    let mut instances = names.into_iter().map(expand).collect::<Result<Vec<_>>>()?;
    if !matches!(dialect.target, Target::Hip(_)) || dialect.is_through_ptx {
        output = extensions::respell(output);
    }
    let mut tokens = declaration::Tokens::new(output)?;
    tokens.check_depth()?;
    let own_types = clashes::OwnTypes::find(&tokens);
    own_types.rename(&mut tokens.all);
    instances.iter_mut().for_each(|(_, tokens)| own_types.rename(tokens));
    if matches!(dialect.target, Target::Cpu(_)) {
        clashes::drop_c_linkage(&mut tokens.all);
    }
    let mut cuts = cuts::Cuts::new(crate::functions::outline(tokens)?);
    let unasked = if only.is_empty() { HashSet::new() } else { unasked(&mut cuts, &kernels) };
    host::set_aside(&mut cuts);
    lacks::set_aside(&mut cuts, dialect, &includes.vendor);
    let Dialect { target, is_through_ptx, .. } = *dialect;
    let lanes = match target {
        Target::Cuda(_) => 32,
        Target::Hip(arch) => arch.warp_size,
        Target::Cpu(cpu) => cpu.warp_size,
    };
    let has_half_warps = lanes == 64
        && !asks_for_warp_size
        && !includes.supplied.iter().any(|header| header.starts_with("hip/"))
        && warp_size::must_be_32(&cuts.outline);
    Ok(Draft {
        has_half_warps,
        cuts,
        includes,
        instances,
        unasked,
        unconstructed: BTreeSet::new(),
        templates: BTreeSet::new(),
        target,
        is_through_ptx,
        keeps_lacking,
        forbids_fusing: forbids_fusing || files.source().options.forbids_fusing,
    })
}

/// The kernels that none of `names` means. They are cut, unless other device code may name them.
fn unasked(cuts: &mut cuts::Cuts, names: &[&String]) -> HashSet<usize> {
    let outline = &cuts.outline;
    let is_unasked = |&index: &usize| {
        let item = &outline.items[index];
        let name = entries::kernel_name(&outline.tokens, item);
        let means = |asked: &&String| {
            anywarp_code::names::is_called(&name, asked.split('(').next().unwrap_or(asked).trim())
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
