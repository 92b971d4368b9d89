//! Recognises the usual ways in which code takes a warp to have 32 lanes.

use crate::reader::{before, text};
use anywarp_front::token::{Kind, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Assumption {
    Size,
    Index,
    Loop,
    Mask,
    Ballot,
}

impl Assumption {
    /// What the code does, and what is right for any warp size.
    pub(crate) fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Size => ("a warp size defined as 32", "warpSize"),
            Self::Index => ("a lane or warp index computed with 32", "warpSize"),
            Self::Loop => ("a shuffle loop over 32 lanes", "warpSize / 2"),
            Self::Mask => ("a 32-bit lane mask", "~0ull"),
            Self::Ballot => ("a ballot kept in 32 bits", "unsigned long long and __popcll"),
        }
    }
}

fn value(token: &Token) -> Option<u64> {
    let digits =
        (token.kind == Kind::Number).then(|| token.text.to_ascii_lowercase().replace('\'', ""))?;
    let digits = digits.trim_end_matches(['u', 'l']);
    digits
        .strip_prefix("0x")
        .map_or_else(|| digits.parse().ok(), |hex| u64::from_str_radix(hex, 16).ok())
}

fn plain(name: &str) -> String {
    name.to_ascii_lowercase().replace('_', "")
}

fn names_warp_size(name: &str) -> bool {
    let (name, endings) = (
        plain(name),
        [
            "warpsize",
            "warpsz",
            "warpwidth",
            "wavesize",
            "wavefrontsize",
            "perwarp",
            "warpthreads",
            "numlanes",
        ],
    );
    name == "warp" || endings.iter().any(|ending| name.ends_with(ending))
}

pub(super) fn in_macro(name: &str, body: &[Token]) -> Option<Assumption> {
    let ([number] | [_, number, _]) = body else { return None };
    let is_alone = body.len() == 1 || body[0].is("(");
    (is_alone && value(number) == Some(32) && names_warp_size(name)).then_some(Assumption::Size)
}

/// The assumptions that show in code as it is written, with their lines.
pub(super) fn find(tokens: &[Token]) -> impl Iterator<Item = (Assumption, u32)> {
    tokens.iter().enumerate().filter_map(|(at, token)| {
        let found = match token.kind {
            Kind::Number => number(tokens, at, value(token)?),
            Kind::Word
                if token.is_any(&[
                    "__ballot",
                    "__ballot_sync",
                    "__activemask",
                    "__match_any_sync",
                ]) =>
            {
                let is_narrow =
                    matches!(before(tokens, at, 3), "unsigned" | "int" | "uint" | "uint32_t")
                        && before(tokens, at, 4) != "long";
                let is_counted =
                    matches!(before(tokens, at, 2), "__popc" | "__ffs" | "__clz" | "__brev");
                (before(tokens, at, 1) == "=" && is_narrow || is_counted)
                    .then_some(Assumption::Ballot)
            }
            _ => None,
        };
        Some((found?, token.line))
    })
}

fn number(tokens: &[Token], at: usize, value: u64) -> Option<Assumption> {
    let (operator, operand) = (before(tokens, at, 1), before(tokens, at, 2));
    match (operator, value) {
        ("=", 32) if text(tokens, at + 1) == ";" && names_warp_size(operand) => {
            Some(Assumption::Size)
        }
        ("%" | "/", 32) | ("&", 31) | (">>", 5) => {
            let statement = tokens[..at]
                .iter()
                .rev()
                .take(16)
                .take_while(|token| !token.is_any(&[";", "{", "}", ","]));
            let is_thread = before(tokens, at, 4) == "threadIdx"
                || ["tid", "threadid", "hipthreadidxx"].contains(&&*plain(operand));
            let is_lane = |token: &Token| {
                ["lane", "warp"].iter().any(|word| plain(&token.text).contains(word))
            };
            (is_thread || statement.skip_while(|token| !token.is("=")).take(2).any(is_lane))
                .then_some(Assumption::Index)
        }
        ("=", 16) | ("<", 32) | ("<=", 16) if text(tokens, at + 1) == ";" => {
            let in_loop = tokens[..at].iter().rev().take(12).any(|token| token.is("for"));
            let mut rest = tokens[at..].iter().take(40).take_while(|token| !token.is("}"));
            let mut step = rest.clone().take_while(|token| !token.is(")"));
            let doubles = step.any(|token| token.is_any(&[">>=", "<<=", "/=", "*="]));
            (in_loop && doubles && rest.any(|token| token.text.starts_with("__shfl")))
                .then_some(Assumption::Loop)
        }
        _ => None,
    }
}

/// The calls whose mask has 32 bits, in code whose macros have been replaced.
pub(super) fn masks(tokens: &[Token]) -> Vec<(Assumption, u32)> {
    let is_full = |at: usize| {
        tokens.get(at).is_some_and(|token| value(token) == Some(0xffff_ffff))
            || text(tokens, at) == "~" && text(tokens, at + 1).eq_ignore_ascii_case("0u")
    };
    let is_constant = |&at: &usize| text(tokens, at + 1) == "=" && is_full(at + 2);
    let constants: std::collections::HashSet<_> =
        (0..tokens.len()).filter(is_constant).map(|at| text(tokens, at)).collect();
    let assumes = |&at: &usize| {
        let name = text(tokens, at);
        let first = at + 2 + usize::from(text(tokens, at + 2) == "(");
        name.starts_with("__")
            && (name.ends_with("_sync") || name == "__syncwarp")
            && (is_full(first) || constants.contains(text(tokens, first)))
    };
    (0..tokens.len()).filter(assumes).map(|at| (Assumption::Mask, tokens[at].line)).collect()
}
