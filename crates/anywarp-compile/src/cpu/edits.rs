//! Changes to a unit's tokens, applied as the text is written.

use anywarp_front::emit::Writer;
use anywarp_front::token::{Kind, Token};
use std::ops::Range;

#[derive(Default)]
pub(super) struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    /// Puts `text` in place of some tokens. Edits at one place are applied in the order made.
    pub(super) fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    /// Puts `text` before the token at `at`.
    pub(super) fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    pub(super) fn apply(mut self, tokens: &[Token]) -> String {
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
