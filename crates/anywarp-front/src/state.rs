//! Finds the variables that live from launch to launch and aren't listed as globals.
//!
//! C++ has two ways to declare one: at namespace scope, and with `static` or `thread_local`. Those
//! of the host have been cut, and a class's static members are always the host's. An object file
//! can't be asked instead, since an optimiser drops a variable that one instance only reads.

use crate::cuts::Cuts;
use crate::declaration::{Declaration, Tokens};
use crate::outline::Role;

/// Whether kernels may change such a variable.
pub(crate) fn has_hidden_state(cuts: &Cuts, has_mutable: bool) -> bool {
    let (outline, tokens) = (&cuts.outline, &cuts.outline.tokens);
    let is_state = |index: usize| {
        let (item, declaration) = (&outline.items[index], &outline.items[index].declaration);
        if !declaration.has(tokens, &["__device__"]) || declaration.has(tokens, &["__shared__"]) {
            return false;
        }
        let is_constant = declaration.is_constant(tokens);
        match item.role {
            Role::Global => is_constant && has_mutable,
            Role::Support if !item.is_function() => !is_constant || has_mutable,
            // `__device__ T name(value);` reads like a prototype. A function that is used but never
            // defined wouldn't link.
            Role::Support if item.class.is_none() && declaration.template.is_none() => {
                let is_undefined = |&by: &usize| outline.items[by].declaration.body().is_none();
                let is_used = |name| {
                    outline.declarers(name).iter().all(is_undefined)
                        && cuts.uses(name).next().is_some()
                };
                declaration.body().is_none() && outline.names(index).any(is_used)
            }
            _ => false,
        }
    };
    let is_local_state = |at: usize| {
        is_static_variable(tokens, at, has_mutable)
            && cuts.is_live(at)
            && outline.owner(at).is_some_and(|by| !outline.items[by].declaration.has_word_at(at))
    };
    (0..outline.items.len()).filter(|&index| cuts.of[index].is_none()).any(is_state)
        || (0..tokens.all.len()).any(is_local_state)
}

/// Whether a class has a member that can change even in a `const` object.
pub(crate) fn has_mutable(cuts: &Cuts) -> bool {
    let tokens = &cuts.outline.tokens;
    let is_member = |at: usize| tokens.before(at) != ")";
    (0..tokens.all.len())
        .any(|at| tokens.text(at) == "mutable" && is_member(at) && cuts.is_live(at))
}

/// Whether the word at `at`, inside a function, makes a variable that outlives the launch.
pub(crate) fn is_static_variable(tokens: &Tokens, at: usize, has_mutable: bool) -> bool {
    if !matches!(tokens.text(at), "static" | "thread_local") {
        return false;
    }
    let start = at - tokens.all[..at].iter().rev().take_while(|token| token.is_word()).count();
    let declaration = Declaration::read(tokens, start, tokens.all.len());
    declaration.body().is_none()
        && !declaration.has(tokens, &["__shared__", "constexpr"])
        && (has_mutable || !declaration.is_constant(tokens))
}
