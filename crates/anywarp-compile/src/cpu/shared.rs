//! Respells the qualifiers that a macro can't turn into the host compiler's.

use super::edits::Edits;
use super::statement::{find, split};
use crate::front::declaration::Tokens;
use crate::front::token::{Kind, spell};
use std::collections::HashSet;
use std::ops::Range;

/// Words that have no place in the type of a reference to dynamic shared memory.
const STORAGE: &[&str] = &["extern", "__shared__", "__device__"];
const ALIGNMENTS: &[&str] = &["alignas", "__align__", "__attribute__", "__builtin_align__"];

/// `starts` are the positions at which a declaration at namespace scope starts.
pub(super) fn respell(tokens: &Tokens, starts: &[usize], edits: &mut Edits) {
    // C++ lets an `extern` be repeated in one scope, but not the reference that replaces it.
    let mut declared = HashSet::new();
    let mut scopes = Vec::new();
    for (at, token) in tokens.all.iter().enumerate() {
        match &*token.text {
            "{" => scopes.push(at),
            "}" => _ = scopes.pop(),
            "__noinline__" if !matches!(tokens.text(at.wrapping_sub(1)), "(" | ",") => {
                edits.replace(at..at + 1, "__attribute__((noinline))");
            }
            "__shared__" => {
                let is_boundary = |&at: &usize| tokens.all[at].is_any(&[";", "{", "}", ":"]);
                let mut start = (0..at).rev().find(is_boundary).map_or(0, |at| at + 1);
                start +=
                    tokens.all[start..at].iter().take_while(|t| t.kind == Kind::Pragma).count();
                let Some(end) = find(tokens, start..tokens.all.len(), &[";"]) else { continue };
                if find(tokens, start..end, &["extern"]).is_none() {
                    static_shared(tokens, start..end, edits);
                    continue;
                }
                let is_global = starts.binary_search(&start).is_ok();
                let is_new =
                    |name: &str| declared.insert((scopes.last().copied(), name.to_owned()));
                if let Some(text) = dynamic_shared(tokens, start..end, is_global, is_new) {
                    edits.replace(start..end, text);
                }
            }
            _ => {}
        }
    }
}

/// To nvcc `__shared__` is an attribute, so `alignas` may follow it.
fn static_shared(tokens: &Tokens, declaration: Range<usize>, edits: &mut Edits) {
    for at in tokens.outer(declaration.clone()).filter(|&at| tokens.text(at) == "alignas") {
        let specifier = at..tokens.after(at + 1);
        edits.insert(declaration.start, spell(&tokens.all[specifier.clone()]));
        edits.replace(specifier, "");
    }
}

/// `extern __shared__ T name[]` as a reference to the block's dynamic shared memory, which is
/// aligned to a page.
fn dynamic_shared(
    tokens: &Tokens,
    declaration: Range<usize>,
    is_global: bool,
    mut is_new: impl FnMut(&str) -> bool,
) -> Option<String> {
    let kept = |range: Range<usize>| {
        let is_alignment = |at: usize| ALIGNMENTS.contains(&tokens.text(at));
        let outer = tokens.outer(range).filter(|&at| {
            !STORAGE.contains(&tokens.text(at))
                && !is_alignment(at)
                && !is_alignment(at.wrapping_sub(1))
        });
        spell(outer.flat_map(|at| &tokens.all[at..tokens.after(at)]))
    };
    let first = find(tokens, declaration.clone(), &["["])?.checked_sub(1)?;
    let element = kept(declaration.start..first);
    let scope = if is_global { "_GLOBAL" } else { "" };
    let mut text = String::new();
    for declarator in split(tokens, first..declaration.end, ",") {
        let name = tokens.text(declarator.start);
        let alias = format!("__anywarp_shared_{}", declarator.start);
        if is_new(name) {
            let extents = kept(declarator.start + 1..declarator.end);
            text += &format!("typedef {element} {alias}{extents}; ");
            text += &format!("ANYWARP_DYNAMIC_SHARED{scope}({alias}, {name}); ");
        }
    }
    Some(text)
}
