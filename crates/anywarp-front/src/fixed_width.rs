//! Finds where a kernel that shuffles down or across would be wrong with a `warpSize` of 64: it takes a
//! thread's lane modulo 32, its shuffles go no further than 16 lanes, or it tests for the warp's last lanes.
//!
//! These are patterns, and each is narrow: a kernel that is right with 64 must keep it, since its host
//! may count on that.

use crate::condition;
use crate::declaration::Tokens;
use crate::token::Token;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// The shuffles of a reduction. Given a distance of 32, they reach the other half of a warp of 64.
pub(crate) const REDUCING: [&str; 2] = [DOWN, "__shfl_xor_sync"];
const DOWN: &str = "__shfl_down_sync";

/// No expression is read past so many tokens, which keeps the time linear.
const LONGEST: usize = 48;

/// What the text so far has said of its names. Scopes are ignored, and the latest declaration counts.
struct Reader<'a> {
    tokens: &'a Tokens,
    constants: HashMap<&'a str, i64>,
    /// The variables that were computed from a thread's index.
    indices: HashSet<&'a str>,
    /// For a variable that may be a shuffle's distance, the most that it seems to reach.
    reaches: HashMap<&'a str, i64>,
}

impl<'a> Reader<'a> {
    fn value(&self, range: Range<usize>) -> Option<i64> {
        let expression = self.tokens.all.get(range).filter(|it| it.len() <= LONGEST)?;
        let names = |name: &Token| Ok(self.constants.get(&*name.text).copied());
        condition::value(expression, &names)
    }

    /// The expression from here to the next `;` or `,`, or to the bracket around it.
    fn expression(&self, start: usize) -> Range<usize> {
        let limit = (start + LONGEST).min(self.tokens.all.len());
        let is_end = |&at: &usize| matches!(self.tokens.text(at), ";" | "," | ")" | "]" | "}");
        start..self.tokens.outer(start..limit).find(is_end).unwrap_or(start)
    }

    /// Whether an expression computes with a thread's index, and loads nothing.
    fn is_index(&self, range: Range<usize>) -> bool {
        let mut words = range.map(|at| self.tokens.text(at));
        !words.clone().any(|it| it == "[")
            && words
                .any(|it| matches!(it, "threadIdx" | "thread_rank") || self.indices.contains(it))
    }

    /// Takes in `name = value`, where the `=` is at `at`.
    fn note_value(&mut self, at: usize) {
        let (tokens, value) = (self.tokens, self.expression(at + 1));
        let (name, number) = (tokens.before(at), self.value(value.clone()));
        let is_separator = |it: &&str| matches!(*it, ";" | "{" | "}" | "(");
        let mut earlier = (at.saturating_sub(6)..at).rev().map(|at| tokens.text(at));
        let is_constant =
            earlier.clone().take_while(|it| !is_separator(it)).any(|it| it.starts_with("const"));
        let is_counter = earlier.find(is_separator) == Some("(");
        self.constants.remove(name);
        self.constants.extend(number.filter(|_| is_constant).map(|it| (name, it)));
        match !is_counter && self.is_index(value.clone()) {
            true => self.indices.insert(name),
            false => self.indices.remove(name),
        };

        // A counter that doubles stops at the bound in its loop's condition.
        let test = value.end + 1;
        let bound = match (tokens.text(test) == name, tokens.text(test + 1)) {
            (true, "<") => self.value(self.expression(test + 2)).map(|it| it / 2),
            (true, "<=") => self.value(self.expression(test + 2)),
            _ => number,
        };
        self.reaches.remove(name);
        self.reaches.extend(bound.map(|it| (name, it)));
    }

    /// The most that a shuffle's distance seems to reach, where its name is at `at`.
    fn reach(&self, at: usize) -> Option<i64> {
        let arguments = self.tokens.split_commas(at + 2..self.tokens.after(at + 1) - 1);
        let distance = arguments.get(2)?.clone();
        let mut words =
            distance.clone().map(|at| self.tokens.text(at)).filter(|it| !matches!(*it, "(" | ")"));
        match (words.next()?, words.next()) {
            (name, None) if self.reaches.contains_key(name) => Some(self.reaches[name]),
            _ => self.value(distance),
        }
    }

    /// Whether this operator gives a thread's lane in a warp of 32, or a variable that warp's number.
    fn splits_index(&self, at: usize) -> bool {
        let tokens = self.tokens;
        let (operator, mut right) = (tokens.text(at), at + 1..tokens.after(at + 1));
        if operator == "&" && tokens.text(right.end) == "-" {
            right.end += 2;
        }
        let is_last = matches!(tokens.text(right.end), ";" | ",");
        let wanted = match operator {
            "%" => 32,
            "&" => 31,
            "/" if is_last => 32,
            ">>" if is_last => 5,
            _ => return false,
        };
        let start = match (tokens.before(at), tokens.before(at.wrapping_sub(1))) {
            (")", _) => {
                (at.saturating_sub(LONGEST)..at - 1).rfind(|&open| tokens.after(open) == at)
            }
            (_, ".") => at.checked_sub(3),
            _ => at.checked_sub(1),
        };
        // A call's name comes before its parenthesis.
        let start = start.map(|it| it - usize::from(tokens.before(it) == "thread_rank"));
        self.value(right) == Some(wanted) && start.is_some_and(|start| self.is_index(start..at))
    }

    /// Whether this `warpSize` is in a test such as `lane < warpSize - 1` or `lane + distance < warpSize`.
    fn tests_for_last_lanes(&self, at: usize) -> bool {
        let tokens = self.tokens;
        let comparison = at.wrapping_sub(1 + usize::from(tokens.before(at) == "("));
        matches!(tokens.text(comparison), "<" | ">=" | "==" | "!=")
            && (tokens.text(at + 1) == "-" || tokens.text(comparison.wrapping_sub(2)) == "+")
    }
}

/// The positions of such tokens. There are none if a shuffle's distance is written to reach 32.
pub(crate) fn find(tokens: &Tokens) -> Vec<usize> {
    let (constants, indices, reaches) = Default::default();
    let mut reader = Reader { tokens, constants, indices, reaches };
    let shuffles_down = tokens.all.iter().any(|it| it.is(DOWN));
    let mut found = Vec::new();
    for at in 0..tokens.all.len().saturating_sub(1) {
        let is_fixed = match (tokens.text(at), tokens.text(at + 1)) {
            ("=", _) => {
                reader.note_value(at);
                false
            }
            (call, "(") if REDUCING.contains(&call) => match reader.reach(at) {
                Some(32) => return Vec::new(),
                reach => reach == Some(16),
            },
            ("warpSize", _) => shuffles_down && reader.tests_for_last_lanes(at),
            _ => reader.splits_index(at),
        };
        found.extend(is_fixed.then_some(at));
    }
    found
}
