//! Decides what `warpSize` is, where the target's warps have 64 lanes.
//!
//! There a call with a 32-bit mask acts on the caller's half of the warp, and so do tensor cores. A kernel
//! that makes such calls and counts its lanes with `warpSize` would be wrong with 64. So its file is told 32,
//! as on NVIDIA, unless it also does something with whole warps. Only the compiler knows a mask's type:
//! each mask gets a [`GUARD`], and if that refuses one, the file is compiled again with 64.
//!
//! Shuffles down and across reach both halves by themselves, so they count only in a kernel that
//! shows by a [pattern](fixed_width) that it would be wrong with 64.

use crate::declaration::Tokens;
use crate::fixed_width::{self, REDUCING};
use crate::outline::Outline;
use std::collections::HashSet;

/// Put before a mask, this gives its value, or a compile error with [`REFUSAL`] if it has 64 bits.
pub(crate) const GUARD: &str = "::__anywarp::warp::only_32_bits() =";
pub(crate) const REFUSAL: &str = "this mask is for 64 lanes";

/// The macros that tell a file of the target's own size.
pub(crate) const MACROS: &[&str] =
    &["ANYWARP_WARP_SIZE", "__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__"];

/// The calls that take no mask, and so act on the whole warp.
const MASKLESS: &[&str] =
    &["__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot", "__any", "__all"];

/// Whether one kernel may both read `warpSize` and work on half warps, and none seems to use whole ones.
pub(crate) fn must_be_32(outline: &Outline) -> bool {
    let (tokens, all) = (&outline.tokens, || 0..outline.tokens.all.len());
    let reads =
        |&at: &usize| tokens.text(at) == "warpSize" && !matches!(tokens.before(at), "." | "->");
    let is_maskless =
        |at| MASKLESS.contains(&tokens.text(at)) && !is_given_a_mask(outline, tokens.text(at));
    let readers = reaching(outline, all().filter(reads).collect());
    if readers.is_empty() || all().any(is_maskless) {
        return false;
    }
    let halves = reaching(outline, all().filter(|&at| keeps_to_its_half(tokens, at)).collect());
    let reducers =
        reaching(outline, all().filter(|&at| REDUCING.contains(&tokens.text(at))).collect());
    let fixed = reaching(outline, fixed_width::find(tokens));
    let mut kernels = readers.iter().filter(|&&index| outline.items[index].is_entry());
    kernels.any(|it| halves.contains(it) || reducers.contains(it) && fixed.contains(it))
}

/// The items that hold these tokens, and those that name one of them or its class, at any depth.
fn reaching(outline: &Outline, mut pending: Vec<usize>) -> HashSet<usize> {
    let (mut items, mut names) = (HashSet::new(), HashSet::new());
    while let Some(at) = pending.pop() {
        for index in outline.owner(at).into_iter().flat_map(|it| outline.with_ancestors(it)) {
            if items.insert(index) {
                let new = outline.names(index).filter(|&name| names.insert(name));
                pending.extend(new.flat_map(|name| outline.mentions(name)));
            }
        }
    }
    items
}

/// Whether the file defines a call with no mask itself, over one that takes a mask.
fn is_given_a_mask(outline: &Outline, name: &str) -> bool {
    let mut own =
        outline.declarers(name).iter().flat_map(|&by| outline.items[by].declaration.range.clone());
    own.any(|at| takes_mask(outline.tokens.text(at)))
}

/// Whether a token in a function's body is the parenthesis before a mask. A list in braces can't be
/// guarded, and nor can a pack of all the arguments.
pub(crate) fn precedes_mask(tokens: &Tokens, at: usize) -> bool {
    tokens.text(at) == "("
        && takes_mask(tokens.before(at))
        && !matches!(tokens.text(at + 1), "{" | ")")
        && !tokens
            .outer(at + 1..tokens.after(at) - 1)
            .take_while(|&at| tokens.text(at) != ",")
            .any(|at| tokens.text(at) == "...")
}

fn takes_mask(name: &str) -> bool {
    let families = ["__shfl", "__ballot", "__any", "__all", "__uni", "__match", "__reduce"];
    name.ends_with("_sync") && families.iter().any(|start| name.starts_with(start))
}

fn keeps_to_its_half(tokens: &Tokens, at: usize) -> bool {
    match tokens.text(at) {
        shuffle if REDUCING.contains(&shuffle) => false,
        "__activemask" | "mma_sync" | "load_matrix_sync" | "store_matrix_sync" => true,
        "tiled_partition" => {
            tokens.text(at + 1) == "<" && !matches!(tokens.text(at + 2), "64" | "warpSize")
        }
        "cub" => tokens.text(at + 2).starts_with("Warp"),
        assembly if assembly.starts_with('"') => {
            assembly.contains(".sync.") || assembly.contains("%laneid")
        }
        name => takes_mask(name),
    }
}
