//! Writes tokens back as text, on the lines and in the columns where the user wrote them, so that
//! the compiler's diagnostics point into the user's own files.

use crate::token::{Kind, Token, quote};
use std::fmt::Write as _;
use std::rc::Rc;

/// Indentation beyond this is not worth keeping, and would let the text outgrow its source.
const MAX_PADDING: u32 = 200;

#[derive(Default)]
pub struct Writer {
    text: String,
    file: Option<Rc<str>>,
    line: u32,
    /// Where the next character goes, or 0 once the line no longer matches the source's.
    column: u32,
}

impl Writer {
    pub fn token(&mut self, token: &Token) {
        let same_file = self.file.as_ref() == Some(&token.file);
        let ahead = token.line.checked_sub(self.line).filter(|_| same_file);
        match ahead {
            Some(0) => {}
            Some(lines @ 1..=8) => {
                self.text.extend((0..lines).map(|_| '\n'));
                (self.line, self.column) = (token.line, 1);
            }
            // After a macro's argument on a later line, the rest of its body stays on that line.
            None if same_file && token.column == 0 => {}
            _ => {
                let _ = write!(self.text, "\n#line {} {}\n", token.line, quote(&token.file));
                (self.file, self.line, self.column) = (Some(token.file.clone()), token.line, 1);
            }
        }
        if token.kind == Kind::Pragma {
            let _ = write!(self.text, "\n#pragma {}", token.text);
            self.file = None;
            return;
        }
        match token
            .column
            .checked_sub(self.column)
            .filter(|&gap| self.column > 0 && gap <= MAX_PADDING)
        {
            Some(gap) => {
                self.text.extend((0..gap).map(|_| ' '));
                self.text.push_str(&token.text);
                self.column = token.column + token.text.len() as u32;
            }
            None => self.insert(&token.text),
        }
        if token.text.contains('\n') {
            self.file = None;
        }
    }

    /// Adds text of ours to the current line.
    pub fn insert(&mut self, text: &str) {
        if self.file.is_none() {
            self.text.push('\n');
        }
        self.text.push(' ');
        self.text.push_str(text);
        self.column = 0;
    }

    pub fn finish(self) -> String {
        self.text + "\n"
    }
}

/// The tokens as source text.
pub fn write(tokens: &[Token]) -> String {
    let mut writer = Writer::default();
    tokens.iter().for_each(|token| writer.token(token));
    writer.finish()
}
