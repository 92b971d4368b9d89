//! The declarations that a kernel starts with, as far as they have no effects.

use super::statement::{ASSIGNMENTS, find, split};
use super::sum::{self, Integer};
use crate::front::declaration::Tokens;
use crate::front::token::Kind;
use std::collections::HashSet;
use std::ops::Range;

/// Words of types whose construction has no effects, besides those of [`Integer`].
const PLAIN_TYPES: &[&str] =
    &["auto", "bool", "char", "const", "constexpr", "double", "float", "short", "signed", "std"];

/// What may stand before a parenthesis without being a call that has effects.
const PURE_CALLS: &[&str] = &["sizeof", "min", "max"];

const CASTS: &[&str] = &["static_cast", "reinterpret_cast", "const_cast"];

/// A variable that holds the thread's index in the grid's row.
#[derive(Clone)]
pub(super) struct Index<'a> {
    pub(super) name: &'a str,
    pub(super) ty: Range<usize>,
    pub(super) value: Range<usize>,
    /// The type that it is computed in.
    pub(super) sum: Integer,
    /// The type that it is kept in, if that is known.
    pub(super) kept: Option<Integer>,
}

pub(super) struct Prologue<'a> {
    tokens: &'a Tokens,
    /// The kernel's template parameters, any of which may name a type of element.
    template: &'a [&'a str],
    pub(super) variables: HashSet<&'a str>,
    /// The variables that differ between the threads of a row.
    varying: HashSet<&'a str>,
    pub(super) indices: Vec<Index<'a>>,
    /// Whether running it again later, as for another thread, gives each variable its old value.
    pub(super) is_repeatable: bool,
}

impl<'a> Prologue<'a> {
    pub(super) fn new(tokens: &'a Tokens, template: &'a [&'a str]) -> Self {
        let (variables, varying) = Default::default();
        Self { tokens, template, variables, varying, indices: Vec::new(), is_repeatable: true }
    }

    /// Takes in a statement, without its semicolon, if it is a declaration with no effects.
    pub(super) fn declare(&mut self, statement: Range<usize>) -> Option<()> {
        let tokens = self.tokens;
        let name = find(tokens, statement.clone(), &["="])?.checked_sub(1)?;
        let ty = statement.start..name;
        let is_pointer = tokens.all[ty.clone()].iter().any(|token| token.is("*"));
        let is_type = |at: usize| match tokens.text(at) {
            "static" | "extern" | "thread_local" | "return" => false,
            "*" => at > ty.start,
            "::" => true,
            _ => self.is_type(at) || is_pointer && tokens.all[at].is_word(),
        };
        if ty.is_empty() || !ty.clone().all(is_type) {
            return None;
        }
        let declarators = split(tokens, name..statement.end, ",");
        let is_plain = |part: &Range<usize>| {
            part.len() > 2
                && tokens.all[part.start].is_word()
                && tokens.text(part.start + 1) == "="
                && self.is_pure(part.start + 2..part.end)
        };
        if !declarators.iter().all(is_plain) {
            return None;
        }
        for part in declarators {
            let (name, value) = (tokens.text(part.start), part.start + 2..part.end);
            self.variables.insert(name);
            self.is_repeatable &= !self.reads_memory(value.clone());
            if self.varies(value.clone()) {
                self.varying.insert(name);
            }
            let kept = Integer::named(tokens, ty.clone());
            let copied =
                self.index(value.clone()).filter(|index| kept.is_some() && index.kept == kept);
            if let Some(sum) =
                copied.map(|index| index.sum).or(sum::recognise(tokens, value.clone()))
            {
                self.indices.push(Index { name, ty: ty.clone(), value, sum, kept });
            }
        }
        Some(())
    }

    /// The index that `range` is the name of.
    pub(super) fn index(&self, range: Range<usize>) -> Option<&Index<'a>> {
        let name = self.tokens.text(range.start);
        self.indices.iter().rfind(|index| range.len() == 1 && index.name == name)
    }

    fn is_type(&self, at: usize) -> bool {
        let word = self.tokens.text(at);
        PLAIN_TYPES.contains(&word)
            || self.template.contains(&word)
            || Integer::named(self.tokens, at..at + 1).is_some()
    }

    /// Whether an expression changes nothing and calls nothing that might.
    pub(super) fn is_pure(&self, range: Range<usize>) -> bool {
        let tokens = self.tokens;
        let is_cast = |close: usize| {
            let open = (range.start..close).rfind(|&at| tokens.text(at) == "<");
            open.is_some_and(|open| CASTS.contains(&tokens.text(open - 1)))
        };
        let is_call = |at: usize| match tokens.text(at - 1) {
            ">" | ">>" => !is_cast(at - 1),
            // After a cast, but also after `(*function)`.
            ")" => !self.is_type(at - 2) && tokens.text(at - 2) != "*",
            "]" => true,
            word => {
                tokens.all[at - 1].is_word() && !PURE_CALLS.contains(&word) && !self.is_type(at - 1)
            }
        };
        range.clone().all(|at| match tokens.text(at) {
            "(" => at == range.start || !is_call(at),
            "++" | "--" | "{" | "new" | "delete" => false,
            text => !ASSIGNMENTS.contains(&text),
        })
    }

    pub(super) fn reads_memory(&self, mut range: Range<usize>) -> bool {
        let tokens = self.tokens;
        range.any(|at| match tokens.text(at) {
            "[" | "->" => true,
            "*" if matches!(tokens.text(at + 1), ")" | ">") => false,
            "*" if tokens.text(at - 1) == ")" => self.is_type(at - 2),
            "*" => tokens.all[at - 1].kind == Kind::Symbol,
            _ => false,
        })
    }

    /// Whether an expression may differ between the threads of a row.
    pub(super) fn varies(&self, mut range: Range<usize>) -> bool {
        let tokens = self.tokens;
        range.any(|at| match tokens.text(at) {
            "threadIdx" | "blockIdx" => {
                tokens.text(at + 1) != "." || !matches!(tokens.text(at + 2), "y" | "z")
            }
            word => self.varying.contains(word) && !matches!(tokens.text(at - 1), "." | "->"),
        })
    }
}
