//! Changes to a unit's tokens, applied as the text is written.

use anywarp_front::Unit;
use anywarp_front::declaration::{Declaration, Tokens};
use anywarp_front::emit::Writer;
use anywarp_front::token::{Kind, Token};
use std::ops::Range;

/// The unit's declarations at namespace scope. `tokens` are its own.
pub(crate) fn declarations(unit: &Unit, tokens: &Tokens) -> impl Iterator<Item = Declaration> {
    let ends = unit.declaration_starts.iter().skip(1).copied().chain([tokens.all.len()]);
    let all = unit.declaration_starts.iter().zip(ends);
    // A namespace's first tokens are listed as a declaration of their own.
    all.filter(|(_, end)| tokens.text(end - 1) != "{")
        .map(|(&start, end)| Declaration::read(tokens, start, end))
}

#[derive(Default)]
pub(crate) struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    /// Puts `text` in place of some tokens. Edits at one place are applied in the order made.
    pub(crate) fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    /// Puts `text` before the token at `at`.
    pub(crate) fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    pub(crate) fn apply(mut self, tokens: &[Token]) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, !range.is_empty()));
        let (mut writer, mut done) = (Writer::default(), 0);
        for (range, text) in self.0 {
            // An edit inside tokens that another has replaced has nothing left to change.
            if range.start < done {
                continue;
            }
            tokens[done..range.start].iter().for_each(|token| writer.token(token));
            let place = &tokens[range.start.min(tokens.len() - 1)];
            writer.token(&place.replaced(Kind::Word, &text));
            done = range.end;
        }
        tokens[done..].iter().for_each(|token| writer.token(token));
        writer.finish()
    }
}
