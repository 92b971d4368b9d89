//! Cuts PTX into tokens.

use crate::invalid;
use anywarp_hal::Result;

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    /// A word, a number, a string with its quotes, or a symbol. It is empty at the end of the text.
    pub(super) text: &'a str,
    pub(super) line: u32,
}

impl Token<'_> {
    /// Whether it is a name, an opcode or a directive.
    pub(super) fn is_word(self) -> bool {
        self.text.starts_with(|c: char| is_word_char(c) || c == '%')
            && !self.is_number()
            && self.text != "%"
    }

    pub(super) fn is_number(self) -> bool {
        self.text.strip_prefix('.').unwrap_or(self.text).starts_with(|c: char| c.is_ascii_digit())
    }
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    rest: &'a str,
    line: u32,
}

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '.')
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    pub(super) fn next(&mut self) -> Result<Token<'a>> {
        self.skip_blanks()?;
        let (rest, line) = (self.rest, self.line);
        let len = match rest.chars().next() {
            None => 0,
            Some('"') => string_len(rest).ok_or_else(|| invalid(line, "this string never ends"))?,
            Some(first) if is_word_char(first) || first == '%' => word_len(rest),
            _ if ["<<", ">>"].iter().any(|symbol| rest.starts_with(symbol)) => 2,
            Some(other) => other.len_utf8(),
        };
        self.rest = &rest[len..];
        Ok(Token { text: &rest[..len], line })
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            let rest = self.rest;
            let len = if rest.starts_with("//") {
                rest.find('\n').unwrap_or(rest.len())
            } else if let Some(comment) = rest.strip_prefix("/*") {
                comment.find("*/").ok_or_else(|| invalid(self.line, "this comment never ends"))? + 4
            } else {
                rest.len() - rest.trim_start().len()
            };
            if len == 0 {
                return Ok(());
            }
            self.line += rest[..len].matches('\n').count() as u32;
            self.rest = &rest[len..];
        }
    }
}

fn string_len(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    let closes = |byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    };
    text[1..].bytes().take_while(|&byte| byte != b'\n').position(closes).map(|len| len + 2)
}

/// An opcode is one word with all its modifiers, and directives that touch, as in `.reg.b32`, are not.
fn word_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_decimal =
        bytes[0].is_ascii_digit() && !bytes.get(1).is_some_and(|second| b"xXfFdD".contains(second));
    let mut at = 1;
    while let Some(&byte) = bytes.get(at) {
        at += match byte {
            b'.' if bytes[0] == b'.' => break,
            b':' if bytes.get(at + 1) == Some(&b':') => 2,
            b'+' | b'-' if is_decimal && matches!(bytes[at - 1], b'e' | b'E') => 1,
            _ if is_word_char(byte.into()) => 1,
            _ => break,
        };
    }
    at
}
