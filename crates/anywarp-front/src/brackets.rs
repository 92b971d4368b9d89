//! Steps through tokens by their brackets.

use crate::token::Token;
use anywarp_hal::Result;
use std::ops::Range;

/// The deepest that the user's brackets may nest. Compilers take minutes over much more.
const MAX_DEPTH: usize = 200;

/// Tokens with each bracket's partner known.
pub struct Tokens {
    pub all: Vec<Token>,
    partners: Vec<u32>,
}

impl Tokens {
    pub fn new(all: Vec<Token>) -> Result<Self> {
        let mut partners: Vec<u32> = (0..all.len() as u32).collect();
        let mut open: Vec<usize> = Vec::new();
        for (at, token) in all.iter().enumerate() {
            let opener = match &*token.text {
                "(" | "[" | "{" => {
                    open.push(at);
                    continue;
                }
                ")" => "(",
                "]" => "[",
                "}" => "{",
                _ => continue,
            };
            match open.pop() {
                Some(start) if all[start].is(opener) => partners[start] = at as u32,
                Some(start) => {
                    let (start, found) = (&all[start], &token.text);
                    return Err(start.error(format_args!(
                        "this `{}` is not closed before the `{found}` on line {}",
                        start.text, token.line
                    )));
                }
                None => {
                    return Err(token.error(format_args!("this `{}` closes nothing", token.text)));
                }
            }
        }
        match open.pop().map(|at| &all[at]) {
            Some(start) => Err(start.error(format_args!("this `{}` is never closed", start.text))),
            None => Ok(Self { all, partners }),
        }
    }

    pub(crate) fn check_depth(&self) -> Result<()> {
        let mut ends = Vec::new();
        for (at, &partner) in self.partners.iter().enumerate() {
            ends.pop_if(|end| *end == at);
            ends.extend((partner as usize > at).then_some(partner as usize));
            if ends.len() > MAX_DEPTH {
                let message = format!("brackets nest deeper than the limit of {MAX_DEPTH}");
                return Err(self.all[at].error(message));
            }
        }
        Ok(())
    }

    /// The token's text, or nothing outside the unit.
    pub fn text(&self, at: usize) -> &str {
        self.all.get(at).map_or("", |token| &token.text)
    }

    /// The text of the token before this one, or nothing.
    pub fn before(&self, at: usize) -> &str {
        self.text(at.wrapping_sub(1))
    }

    /// The position after this token, or after its group if it opens one.
    pub fn after(&self, at: usize) -> usize {
        self.partners[at] as usize + 1
    }

    /// The positions in `range` that are outside any brackets, and those of opening brackets.
    pub fn outer(&self, range: Range<usize>) -> Outer<'_> {
        Outer(self, range)
    }

    /// The position after the template arguments that start at `open`.
    pub fn after_angles(&self, open: usize, end: usize) -> Option<usize> {
        let mut depth = 0;
        for at in self.outer(open..end) {
            let token = &self.all[at];
            let spaced =
                token.after_space && self.all.get(at + 1).is_some_and(|next| next.after_space);
            match &*token.text {
                "<" if at == open || self.before(at) == "template" => depth += 1,
                // A `<` with a space on both sides is taken for a comparison.
                "<" if self.all[at - 1].is_word() && !spaced => depth += 1,
                ">" => depth -= 1,
                ">>" => depth -= 2,
                ";" => return None,
                "{" if self.text(at + 1) != "}" => return None,
                _ => {}
            }
            if depth <= 0 {
                return (depth == 0).then_some(at + 1);
            }
        }
        None
    }

    /// `range` cut at the commas outside brackets and template arguments.
    pub fn split_commas(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let (mut parts, mut start, mut at) = (Vec::new(), range.start, range.start);
        let mut angles_close = true;
        while at < range.end {
            if self.text(at) == "," {
                parts.push(start..at);
                start = at + 1;
            }
            let opens = angles_close && self.text(at) == "<";
            let closed = if opens { self.after_angles(at, range.end) } else { None };
            angles_close &= !opens || closed.is_some();
            at = closed.unwrap_or(self.after(at));
        }
        parts.extend((start < range.end).then_some(start..range.end));
        parts
    }
}

/// See [`Tokens::outer`].
#[derive(Clone)]
pub struct Outer<'a>(&'a Tokens, Range<usize>);

impl Iterator for Outer<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let Self(tokens, rest) = self;
        let at = rest.next()?;
        rest.start = tokens.after(at);
        Some(at)
    }
}
