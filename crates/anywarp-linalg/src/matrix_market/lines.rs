//! The lines and the numbers of a Matrix Market file, however it was saved.

use anywarp::{Error, ErrorKind};
use std::io::BufRead;

/// The longest line, in bytes. The format's own limit is 1,024, which comments often pass.
const MAX_LINE: usize = 1 << 20;

pub(super) struct Lines<R> {
    reader: R,
    line: Vec<u8>,
    number: u64,
    after_return: bool,
    has_failed: bool,
}

impl<R: BufRead> Lines<R> {
    pub(super) fn new(reader: R) -> Self {
        Self { reader, line: Vec::new(), number: 0, after_return: false, has_failed: false }
    }

    /// The number of the line that was read last.
    pub(super) fn number(&self) -> u64 {
        self.number.max(1)
    }

    /// The error for a problem on a line.
    pub(super) fn error(&self, line: u64, problem: &str) -> Error {
        let kind = if self.has_failed { ErrorKind::Io } else { ErrorKind::InvalidArgument };
        let problem: String = problem.chars().take(300).collect();
        Error::custom(kind, format!("line {line}: {problem}"))
    }

    /// Reads up to a line feed, a carriage return or both. Returns false at the end.
    fn advance(&mut self) -> Result<bool, String> {
        self.line.clear();
        loop {
            let bytes = match self.reader.fill_buf() {
                Err(error) if error.kind() == std::io::ErrorKind::Interrupted => continue,
                Err(error) => {
                    self.has_failed = true;
                    return Err(format!("can't read: {error}"));
                }
                Ok([]) if self.line.is_empty() => return Ok(false),
                Ok([]) => break,
                Ok(bytes) => bytes,
            };
            if std::mem::take(&mut self.after_return) && bytes[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let len = end.unwrap_or(bytes.len());
            self.line.extend(&bytes[..len]);
            self.after_return = bytes.get(len) == Some(&b'\r');
            self.reader.consume(len + usize::from(end.is_some()));
            if self.line.len() > MAX_LINE {
                self.number += 1;
                return Err(format!("the line is longer than the limit of {MAX_LINE} bytes"));
            }
            if end.is_some() {
                break;
            }
        }
        self.number += 1;
        Ok(true)
    }

    /// The first line that isn't blank.
    pub(super) fn first(&mut self) -> Result<&str, String> {
        while self.advance()? {
            match self.line[..] {
                [0xef, 0xbb, 0xbf, ..] => drop(self.line.drain(..3)),
                [0x1f, 0x8b, ..] | [b'B', b'Z', b'h', ..] | [b'P', b'K', 3, 4, ..] => {
                    return Err("the file is compressed; unpack it first".into());
                }
                [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                    return Err("the file is in UTF-16; save it as UTF-8".into());
                }
                _ => {}
            }
            if !self.line.trim_ascii().is_empty() {
                return Ok(str::from_utf8(&self.line).unwrap_or_default());
            }
        }
        Err("the file is empty".into())
    }

    /// The next line that is neither blank nor a comment. Comments may be in any encoding.
    pub(super) fn next(&mut self) -> Result<Option<&str>, String> {
        while self.advance()? {
            self.line.truncate(
                self.line.iter().position(|&byte| byte == b'%').unwrap_or(self.line.len()),
            );
            if !self.line.trim_ascii().is_empty() {
                return str::from_utf8(&self.line)
                    .map(Some)
                    .map_err(|_| "the line is not text".into());
            }
        }
        Ok(None)
    }
}

pub(super) fn integer(word: &str) -> Result<f64, String> {
    let number = word
        .parse::<i64>()
        .map(|number| number as f64)
        .or_else(|_| word.parse::<u64>().map(|number| number as f64));
    number.map_err(|_| format!("{word:?} is not an integer of 64 bits"))
}

pub(super) fn real(word: &str) -> Result<f64, String> {
    // Fortran writes `1.5D+02`, and with three digits in the exponent, `1.5-100`.
    let fortran = || match word.split_once(['d', 'D']) {
        Some((digits, exponent)) => format!("{digits}e{exponent}").parse().ok(),
        None => {
            let (digits, exponent) = word.split_at(word.rfind(['+', '-'])?);
            (digits.contains('.') && exponent.len() == 4)
                .then(|| format!("{digits}e{exponent}").parse().ok())?
        }
    };
    let number: f64 =
        word.parse().ok().or_else(fortran).ok_or_else(|| format!("{word:?} is not a number"))?;
    if number.is_infinite() && word.contains(|c: char| c.is_ascii_digit()) {
        return Err(format!("{word} is too large for f64"));
    }
    Ok(number)
}
