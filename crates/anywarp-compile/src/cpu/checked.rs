//! Rewrites that only the checker needs.

use super::edits::Edits;
use super::statement::find;
use crate::front::declaration::{Declaration, Tokens};

/// Leaves a gap after each device global, in which the checker can catch an overrun.
pub(super) fn space_out_globals(tokens: &Tokens, all: &[Declaration], edits: &mut Edits) {
    for declaration in all.iter().filter(|declaration| declaration.function.is_none()) {
        let spaces = ["__device__", "__constant__"];
        if let Some(at) = find(tokens, declaration.range.clone(), &spaces) {
            edits.replace(at..at + 1, "__attribute__((aligned(16384)))");
        }
    }
}

/// Reads the index variables in a faster way, unless the source may have others of their names.
pub(super) fn quicken_indices(tokens: &Tokens, edits: &mut Edits) {
    for name in ["threadIdx", "blockIdx", "blockDim", "gridDim"] {
        let uses = || (0..tokens.all.len()).filter(|&at| tokens.text(at) == name);
        let is_built_in = |at: usize| {
            tokens.text(at + 1) == "."
                && !matches!(tokens.text(at.wrapping_sub(1)), "." | "->" | "::")
        };
        if uses().all(is_built_in) {
            let call = format!("::__anywarp::check::quick_{name}()");
            uses().for_each(|at| edits.replace(at..at + 1, &call));
        }
    }
}
