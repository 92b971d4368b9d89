//! Finds where source takes a warp for 32 lanes by a number: it divides a thread's index by 32, its
//! shuffles go no further than 16 lanes, or it starts by shuffling down a distance that stays in one half.

use crate::condition::literal;
use crate::declaration::Tokens;
use std::collections::{HashMap, HashSet};

/// The shuffles of a reduction. Given a distance of 32, they reach the other half of a warp of 64.
pub(crate) const REDUCING: [&str; 2] = ["__shfl_down_sync", "__shfl_xor_sync"];

/// What the text so far has said of its names. Scopes are ignored.
#[derive(Default)]
struct Names<'a> {
    constants: HashSet<(&'a str, i128)>,
    /// Those that were computed from `threadIdx`.
    indices: HashSet<&'a str>,
    /// What the latest `for` has said of its counter.
    counters: HashMap<&'a str, Counter>,
}

#[derive(Clone, Copy, Default)]
struct Counter {
    /// Whether it is bounded by 16 or 32.
    is_short: bool,
    starts_at_literal: bool,
}

impl<'a> Names<'a> {
    fn is(&self, word: &'a str, number: i128) -> bool {
        literal(word) == Some(number) || self.constants.contains(&(word, number))
    }

    /// Takes in a `for` whose parenthesis is at `open`, and returns the position of its counter's `=`.
    fn note_loop(&mut self, tokens: &'a Tokens, open: usize) -> Option<usize> {
        let header = || tokens.outer(open + 1..tokens.after(open) - 1);
        let equals = header().find(|&at| tokens.text(at) == "=")?;
        let counter = Counter {
            is_short: header()
                .any(|at| self.is(tokens.text(at), 16) || self.is(tokens.text(at), 32)),
            starts_at_literal: literal(tokens.text(equals + 1)).is_some(),
        };
        self.counters.insert(tokens.before(equals), counter);
        Some(equals)
    }

    fn note_value(&mut self, tokens: &'a Tokens, equals: usize) {
        let rest = (equals + 1..tokens.all.len()).map(|at| tokens.text(at));
        let value =
            Vec::from_iter(rest.take_while(|it| !matches!(*it, ";" | "," | ">" | "=" | "{")));
        if let [one] = value[..] {
            self.constants.extend(literal(one).map(|number| (tokens.before(equals), number)));
        } else if value.contains(&"threadIdx") && !value.contains(&"[") {
            self.indices.insert(tokens.before(equals));
        }
    }

    /// Whether the token is an operator that gives a thread's lane or warp, for warps of 32.
    fn splits_index(&self, tokens: &'a Tokens, at: usize) -> bool {
        let right = at + 1 + usize::from(tokens.text(at + 1) == "(");
        let is = |number| self.is(tokens.text(right), number);
        let is_by_32 = match tokens.text(at) {
            "%" | "/" => is(32),
            "&" => is(31) || is(32) && tokens.text(right + 1) == "-",
            ">>" => is(5),
            _ => false,
        };
        let is_index = |at| {
            let is_member = tokens.before(at) == ".";
            tokens.text(if is_member { at.wrapping_sub(2) } else { at }) == "threadIdx"
                || !is_member && self.indices.contains(tokens.text(at))
        };
        // Of an expression in parentheses, only the last term is looked at.
        is_by_32 && is_index(at.wrapping_sub(1 + usize::from(tokens.before(at) == ")")))
    }
}

/// The positions of such tokens. There are none if a shuffle's distance is written as 32.
pub(crate) fn find(tokens: &Tokens) -> Vec<usize> {
    let (mut names, mut found, mut counter) = (Names::default(), Vec::new(), None);
    for at in 0..tokens.all.len() {
        match (tokens.text(at), tokens.text(at + 1)) {
            ("for", "(") => counter = names.note_loop(tokens, at + 1),
            ("=", _) if counter != Some(at) => names.note_value(tokens, at),
            (call, "(") if REDUCING.contains(&call) => {
                let arguments = tokens.split_commas(at + 2..tokens.after(at + 1) - 1);
                let Some(distance) = arguments.get(2).filter(|it| it.len() == 1) else { continue };
                let distance = tokens.text(distance.start);
                let Counter { is_short, starts_at_literal } = match literal(distance) {
                    Some(32) => return Vec::new(),
                    Some(number) => Counter { is_short: number == 16, starts_at_literal: true },
                    None => names.counters.get(distance).copied().unwrap_or_default(),
                };
                let is_down = call == REDUCING[0];
                found.extend((is_short || is_down && starts_at_literal).then_some(at));
            }
            _ => found.extend(names.splits_index(tokens, at).then_some(at)),
        }
    }
    found
}
