//! The error that every layer below the runtime returns.

use std::fmt;

/// The result of a call below the runtime.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A driver, library, compiler or device is missing or can't be used.
    Unavailable,
    /// The back end lacks the function or the feature.
    Unsupported,
    /// The request is wrong.
    Invalid,
    /// No kernel or global has the name.
    NotFound,
    /// The source doesn't compile.
    Compile,
    /// A file couldn't be read or written.
    Io,
    /// Memory ran out. The context stays usable.
    OutOfMemory,
    /// An earlier access has not completed.
    NotReady,
    /// Device code failed. The context is lost, and every later call fails too.
    Fault,
    /// Another process that takes part has failed, or has not answered in time.
    Peer,
    /// A computation has no valid result.
    Numerical,
    /// Any other refusal by the driver.
    Driver,
}

/// A failure, with a message that names its cause and, where there is one, the remedy.
#[derive(Debug)]
pub struct Error(Box<Details>);

impl Clone for Error {
    #[cold]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

#[derive(Clone, Debug)]
struct Details {
    cause: Cause,
    code: Option<i32>,
    message: String,
}

impl Error {
    /// An error with no vendor status.
    #[cold]
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self(Box::new(Details { cause, code: None, message: message.into() }))
    }

    /// Attaches the vendor's status.
    #[must_use]
    pub fn with_code(mut self, code: i32) -> Self {
        self.0.code = Some(code);
        self
    }

    /// Puts what was attempted in front of the message.
    #[must_use]
    pub fn during(mut self, attempt: impl fmt::Display) -> Self {
        self.0.message = format!("{attempt}: {}", self.0.message);
        self
    }

    /// Adds an indented line to the message.
    #[must_use]
    pub fn note(mut self, note: impl fmt::Display) -> Self {
        self.0.message = format!("{}\n  {note}", self.0.message.trim_end());
        self
    }

    /// What kind of thing went wrong.
    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    /// The vendor's status, if one caused this.
    pub fn code(&self) -> Option<i32> {
        self.0.code
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}
