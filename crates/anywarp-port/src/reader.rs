//! Cuts a file into the includes, macros and code that the target may see.
//!
//! Real trees don't preprocess without their build system, so nothing here fails: text whose macros
//! can't be expanded stands as it is.

use crate::conditions::Known;
use anywarp_front::macros::Macros;
use anywarp_front::token::Token;

pub(crate) enum Piece<'a> {
    Include {
        name: String,
        line: u32,
    },
    /// What follows `#define`, which is never empty.
    Define(&'a [Token]),
    Code(&'a [Token]),
}

/// An `#if` that has not ended.
struct Group {
    live: bool,
    /// A branch was certainly taken, or the whole group is skipped.
    done: bool,
}

pub(crate) fn pieces<'a>(tokens: &'a [Token], known: &Known) -> Vec<Piece<'a>> {
    let (mut pieces, mut groups) = (Vec::new(), Vec::<Group>::new());
    let mut rest = tokens;
    while let Some((first, after)) = rest.split_first() {
        let is_directive = first.is("#");
        let ends = |token: &Token| token.starts_line && (is_directive || token.is("#"));
        let run;
        (run, rest) = rest.split_at(1 + after.iter().position(ends).unwrap_or(after.len()));
        let live = groups.last().is_none_or(|group| group.live);
        if !is_directive {
            pieces.extend(live.then_some(Piece::Code(run)));
            continue;
        }
        let [_, name, operands @ ..] = run else { continue };
        match &*name.text {
            "if" | "ifdef" | "ifndef" => groups.push(Group { live: false, done: !live }),
            "elif" | "elifdef" | "elifndef" | "else" => {}
            other => {
                match other {
                    "endif" => drop(groups.pop()),
                    "define" if live && !operands.is_empty() => {
                        pieces.push(Piece::Define(operands))
                    }
                    "include" | "include_next" if live => pieces.extend(include(operands)),
                    _ => {}
                }
                continue;
            }
        }
        let defined = operands.first().and_then(|name| known.is_defined(name));
        let holds = match name.text.trim_start_matches("el") {
            "if" => known.holds(operands),
            "ifdef" => defined,
            "ifndef" => defined.map(|defined| !defined),
            _ => Some(true),
        };
        if let Some(group) = groups.last_mut() {
            group.live = !group.done && holds != Some(false);
            group.done |= holds == Some(true);
        }
    }
    pieces
}

fn include<'a>(operands: &[Token]) -> Option<Piece<'a>> {
    let (first, rest) = operands.split_first()?;
    let name: String = match first.is("<") {
        true => rest.iter().take_while(|token| !token.is(">")).map(|token| &*token.text).collect(),
        false => first.text.strip_prefix('"')?.strip_suffix('"')?.into(),
    };
    Some(Piece::Include { name: name.replace('\\', "/"), line: first.line })
}

/// A macro's replacement, from what follows `#define`.
pub(crate) fn body(definition: &[Token]) -> &[Token] {
    match definition {
        [_, open, ..] if open.is("(") && !open.after_space => definition
            .iter()
            .position(|token| token.is(")"))
            .map_or(&[], |at| &definition[at + 1..]),
        _ => &definition[1..],
    }
}

/// Lets macros do work in proportion to a file's length, so that none can blow up.
pub(crate) fn budget(macros: &mut Macros, tokens: &[Token]) {
    macros.allow(200_000 + 200 * tokens.len());
}

/// Appends code with its macros replaced. It goes by statements, so that a failure spoils only one.
pub(crate) fn expand(macros: &mut Macros, code: &[Token], output: &mut Vec<Token>) {
    let mut open = 0usize;
    let ends = |token: &Token| {
        match &*token.text {
            "(" => open += 1,
            ")" => open = open.saturating_sub(1),
            ";" | "{" => return open == 0,
            _ => {}
        }
        false
    };
    for statement in code.split_inclusive(ends) {
        let has_macro =
            statement.iter().any(|token| token.is_word() && macros.table.contains_key(&token.text));
        match has_macro.then(|| macros.expand(statement.to_vec())) {
            Some(Ok(expanded)) => output.extend(expanded),
            _ => output.extend_from_slice(statement),
        }
    }
}

/// The text of the token at a position, or nothing outside the slice.
pub(crate) fn text(tokens: &[Token], at: usize) -> &str {
    tokens.get(at).map_or("", |token| &token.text)
}

/// The text of the token this far before a position, or nothing.
pub(crate) fn before(tokens: &[Token], at: usize, back: usize) -> &str {
    text(tokens, at.wrapping_sub(back))
}

/// The position of the `)` for the `(` at `open`, unless that is implausibly far.
pub(crate) fn close(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0
    };
    tokens.get(open..)?.iter().take(1000).position(closes).map(|len| open + len)
}
