//! The one error type.

use anywarp_hal::{self as hal, Cause};
use std::fmt;
use std::path::Path;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Its message says what was wrong and what to do, and holds a compiler's diagnostics.
#[derive(Clone)]
pub struct Error(pub(crate) hal::Error);

pub(crate) fn invalid(message: impl Into<String>) -> hal::Error {
    hal::Error::new(Cause::Invalid, message)
}

pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> hal::Result<()> {
    std::fs::write(path, bytes).map_err(|error| {
        hal::Error::new(Cause::Io, format!("can't write {}: {error}", path.display()))
    })
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Readable, since this is what `unwrap` prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
