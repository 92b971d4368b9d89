//! Cuts text into preprocessing tokens, each of which knows where it came from.

pub(crate) use anywarp_code::names::is_word_char;
use anywarp_hal::{Cause, Error, Result};
use std::collections::HashSet;
use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// A string or a character.
    Literal,
    Symbol,
    /// A whole `#pragma` that the compiler must see; the text is what follows that word.
    Pragma,
    /// Marks the end of the named macro's replacement while it is rescanned.
    MacroEnd,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub text: Rc<str>,
    pub kind: Kind,
    pub(crate) file: Rc<str>,
    pub line: u32,
    /// Counted from 1, or 0 for a token that came out of a macro.
    pub column: u32,
    pub after_space: bool,
    pub starts_line: bool,
    /// It named a macro during that macro's own expansion, and is never expanded.
    pub(crate) no_expand: bool,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.contains(&&*self.text)
    }

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    /// A new token in this one's place.
    pub fn replaced(&self, kind: Kind, text: &str) -> Self {
        Self { text: text.into(), kind, column: 0, no_expand: false, ..self.clone() }
    }

    /// `file:line`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    /// Fails if it stands for bytes that weren't valid in its file.
    pub(crate) fn check_encoding(&self) -> Result<()> {
        match self.text.contains(anywarp_code::text::INVALID) {
            true => {
                Err(self.error("this line has bytes that aren't UTF-8; save the file as UTF-8"))
            }
            false => Ok(()),
        }
    }

    pub fn error(&self, message: impl fmt::Display) -> Error {
        Error::new(Cause::Compile, format!("{}: error: {message}", self.place()))
    }
}

/// The tokens' text, with a space wherever the source had one or two words would fuse.
pub fn spell<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> String {
    let mut text = String::new();
    for token in tokens {
        let fuses = text.ends_with(is_word_char) && token.text.starts_with(is_word_char);
        if !text.is_empty() && (token.after_space || fuses) {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}

/// `text` as a C++ string literal, in which it can only ever be text.
pub fn quote(text: &str) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => literal.extend(['\\', c]),
            c if c.is_ascii_control() => literal += &format!("\\{:03o}", c as u32),
            c => literal.push(c),
        }
    }
    literal + "\""
}

const SYMBOLS: &[&str] = &[
    "<<=", ">>=", "...", "->*", "::", "##", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=",
    "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", ".*",
];

/// The tokens of a file's text.
pub fn tokenize(file: &Rc<str>, text: &str) -> Result<Vec<Token>> {
    let (text, line_starts) = join_lines(text);
    let mut shared: HashSet<Rc<str>> = HashSet::new();
    let mut tokens = Vec::new();
    let (mut at, mut line) = (0, 0);
    let (mut after_space, mut starts_line) = (false, true);
    // For `'` and `"`, the end of the last line on which one was found unclosed. Remembering it
    // avoids scanning that line again for each later quote.
    let mut unpaired = [0; 2];
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        while line_starts.get(line + 1).is_some_and(|&start| start <= at) {
            line += 1;
        }
        let unclosed = |what| {
            Error::new(
                Cause::Compile,
                format!("{file}:{}: error: this {what} never ends", line + 1),
            )
        };
        let blank = if first.is_whitespace() || first == '\u{200b}' {
            starts_line |= first == '\n';
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").ok_or_else(|| unclosed("comment"))? + 4
        } else {
            0
        };
        if blank > 0 {
            (at, after_space) = (at + blank, true);
            continue;
        }
        let word = rest.find(|c| !is_word_char(c)).unwrap_or(rest.len());
        let (prefix, after) = rest.split_at(word);
        let (kind, len) = if is_number(rest) {
            (Kind::Number, number_len(rest))
        } else if after.starts_with('"') && ["R", "LR", "uR", "UR", "u8R"].contains(&prefix) {
            (Kind::Literal, word + raw_len(after).ok_or_else(|| unclosed("raw string"))?)
        } else if after.starts_with(['"', '\'']) && ["", "L", "u", "U", "u8"].contains(&prefix) {
            let memo = &mut unpaired[usize::from(after.starts_with('"'))];
            match if at < *memo { Err(0) } else { quoted_len(after) } {
                Ok(len) => (Kind::Literal, word + len),
                // An unclosed quote is no error, since prose under `#if 0` has apostrophes.
                Err(line_len) => {
                    *memo = (*memo).max(at + line_len);
                    if word > 0 { (Kind::Word, word) } else { (Kind::Symbol, 1) }
                }
            }
        } else if word > 0 {
            (Kind::Word, word)
        } else {
            let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
            (Kind::Symbol, symbol.map_or(first.len_utf8(), |symbol| symbol.len()))
        };
        let text = shared.get(&rest[..len]).cloned().unwrap_or_else(|| {
            let text: Rc<str> = rest[..len].into();
            shared.insert(text.clone());
            text
        });
        tokens.push(Token {
            text,
            kind,
            file: file.clone(),
            line: line as u32 + 1,
            column: (at - line_starts[line]) as u32 + 1,
            after_space,
            starts_line,
            no_expand: false,
        });
        (at, after_space, starts_line) = (at + len, false, false);
    }
    Ok(tokens)
}

/// The text with continued lines joined, and the offset in it of each original line.
fn join_lines(text: &str) -> (String, Vec<usize>) {
    let mut joined = String::with_capacity(text.len());
    let mut starts = Vec::new();
    for line in text.split_inclusive('\n') {
        starts.push(joined.len());
        joined.push_str(line.trim_end().strip_suffix('\\').unwrap_or(line));
    }
    (joined, starts)
}

fn is_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

fn number_len(text: &str) -> usize {
    let bytes = text.as_bytes();
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => b"eEpP".contains(&bytes[at - 1]),
        b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_alphanumeric),
        byte => byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_',
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

/// The length of the literal that starts `text`, or that of its line if it doesn't end there.
fn quoted_len(text: &str) -> Result<usize, usize> {
    let bytes = text.as_bytes();
    let mut at = 1;
    while at < bytes.len() && bytes[at] != b'\n' {
        if bytes[at] == bytes[0] {
            return Ok(at + 1);
        }
        at += 1 + usize::from(bytes[at] == b'\\');
    }
    Err(at)
}

fn raw_len(text: &str) -> Option<usize> {
    let open = text.bytes().take(18).position(|byte| byte == b'(')?;
    let close = format!("){}\"", &text[1..open]);
    Some(open + text[open..].find(&close)? + close.len())
}
