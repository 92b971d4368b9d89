//! nvcc never runs the constructor of a `__shared__` variable, and clang refuses a variable that has one.
//! So one that it has refused becomes a reference to the member of a union, which nothing constructs.

use crate::Unit;
use crate::declaration::{Declaration, Tokens};
use crate::diagnostics::Place;
use crate::token::Kind;
use anywarp_code::names::STORAGE;
use anywarp_hal::Result;
use std::collections::{BTreeSet, HashSet};

/// Each declaration of static shared variables with no initial value, after the place of its `__shared__`.
fn declarations(tokens: &Tokens) -> impl Iterator<Item = (usize, Declaration)> {
    let end = tokens.all.len();
    let is_boundary = |&at: &usize| {
        tokens.all[at].is_any(&[";", "{", "}", ":"]) || tokens.all[at].kind == Kind::Pragma
    };
    (0..end).filter(|&at| tokens.text(at) == "__shared__").filter_map(move |shared| {
        let start = (0..shared).rev().find(is_boundary).map_or(0, |at| at + 1);
        let found = Declaration::read(tokens, start, end);
        let has_value = tokens.outer(found.range.clone()).any(|at| tokens.text(at) == "=")
            || found.declarators.iter().any(|&at| matches!(tokens.text(at + 1), "(" | "{"));
        let is_plain = found.template.is_none() && !found.has(tokens, &["extern"]);
        let is_whole = tokens.text(found.range.end - 1) == ";" && !found.declarators.is_empty();
        (is_plain && is_whole && !has_value).then_some((shared, found))
    })
}

/// The source's `__shared__` of each declaration that stands on one of these lines.
pub(crate) fn on(unit: &Unit, lines: &HashSet<Place<'_>>) -> Result<Vec<usize>> {
    if lines.is_empty() {
        return Ok(Vec::new());
    }
    let tokens = Tokens::new(unit.tokens.clone())?;
    let is_there = |&at: &usize| lines.contains(&(&*tokens.all[at].file, tokens.all[at].line));
    let found = declarations(&tokens).filter(|(_, found)| found.declarators.iter().any(is_there));
    Ok(found.map(|(shared, _)| unit.origins[shared]).collect())
}

/// Rewrites the declarations that [`on`] has found.
pub(crate) fn rewrite(unit: &mut Unit, chosen: &BTreeSet<usize>) -> Result<()> {
    if chosen.is_empty() {
        return Ok(());
    }
    let tokens = Tokens::new(unit.tokens.clone())?;
    let found = declarations(&tokens).filter(|&(shared, _)| chosen.contains(&unit.origins[shared]));
    for (shared, found) in Vec::from_iter(found).into_iter().rev() {
        // The declaration goes into a struct, which only serves to name each variable's type.
        for at in tokens.outer(found.range.clone()) {
            if tokens.all[at].is_any(&["__shared__", "__device__", "static"]) {
                unit.tokens[at] = tokens.all[at].replaced(Kind::Word, "");
            }
        }
        let types = format!("__anywarp_types_{shared}");
        let variables = found.declarators.iter().map(|&at| {
            let (name, union) = (tokens.text(at), format!("__anywarp_union_{at}"));
            format!(
                "; union alignas({types}) {union} {{ decltype({types}::{name}) value; \
                 __attribute__((device)) {union}() {{}} __attribute__((device)) ~{union}() {{}} }}; \
                 static __shared__ {union} {STORAGE}{name}; \
                 static auto& {name} = {STORAGE}{name}.value"
            )
        });
        let after = format!("; }}{}", String::from_iter(variables));
        for (at, text) in
            [(found.range.end - 1, after), (found.range.start, format!("struct {types} {{"))]
        {
            unit.tokens.insert(at, tokens.all[at].replaced(Kind::Word, &text));
            unit.origins.insert(at, unit.origins[at]);
            unit.declaration_starts.iter_mut().filter(|it| **it > at).for_each(|it| *it += 1);
        }
    }
    Ok(())
}
