//! The one error type.

use anywarp_hal::{self as hal, Cause};
use std::fmt;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Its message says what was attempted, what was wrong and what to do.
#[derive(Clone)]
pub struct Error(pub(crate) hal::Error);

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A driver, library, compiler or device is missing or can't be used.
    Unavailable,
    /// The device lacks the function or the feature. Nothing was changed.
    Unsupported,
    /// An argument is wrong. Nothing was submitted.
    InvalidArgument,
    /// No kernel or global has the name.
    NotFound,
    /// The source doesn't compile.
    Compile,
    /// A file couldn't be read or written.
    Io,
    /// Memory ran out. The context stays usable.
    OutOfMemory,
    /// An earlier access has not completed. Nothing was submitted.
    NotReady,
    /// Device code failed. Every later call on the context returns this same error.
    DeviceFault,
    /// Another process that takes part has failed, or has not answered in time.
    Peer,
    /// Any other refusal by the driver.
    Driver,
    /// A computation has no valid result, as for a singular matrix. The context stays usable.
    Numerical,
}

macro_rules! kinds {
    ($($kind:ident = $cause:ident),*) => {
        impl Error {
            /// An error of a library that is built on anywarp.
            #[cold]
            pub fn custom(kind: ErrorKind, message: impl Into<String>) -> Self {
                Self::new(match kind { $(ErrorKind::$kind => Cause::$cause,)* }, message)
            }

            /// What kind of thing went wrong.
            pub fn kind(&self) -> ErrorKind {
                match self.0.cause() { $(Cause::$cause => ErrorKind::$kind,)* }
            }
        }
    };
}

kinds! {
    Unavailable = Unavailable, Unsupported = Unsupported, InvalidArgument = Invalid,
    NotFound = NotFound, Compile = Compile, Io = Io, OutOfMemory = OutOfMemory,
    NotReady = NotReady, DeviceFault = Fault, Peer = Peer, Driver = Driver,
    Numerical = Numerical
}

impl Error {
    /// With a vendor's status, for [`code`](Self::code) to return.
    #[must_use]
    pub fn with_code(self, code: i32) -> Self {
        Self(self.0.with_code(code))
    }

    /// The vendor's status, such as a `CUresult`, if the error has one.
    pub fn code(&self) -> Option<i32> {
        self.0.code()
    }

    #[cold]
    pub(crate) fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self(hal::Error::new(cause, message))
    }

    #[cold]
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(Cause::Invalid, message)
    }
}

/// Says something that the user must see even with no logger installed.
pub(crate) fn warn(message: &dyn fmt::Display) {
    use std::io::Write as _;
    let _ = writeln!(std::io::stderr(), "anywarp: warning: {message}");
}

#[doc(hidden)]
impl From<hal::Error> for Error {
    fn from(error: hal::Error) -> Self {
        Self(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Shows the message, not the fields, since this is what `unwrap` and a `main` that returns it
/// print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

/// The failure of a call that took a value, with that value given back.
pub struct Rejected<T> {
    /// Why the call failed.
    pub error: Error,
    /// The value, unchanged.
    pub value: T,
}

impl<T> From<Rejected<T>> for Error {
    fn from(rejected: Rejected<T>) -> Self {
        rejected.error
    }
}

impl<T> fmt::Display for Rejected<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.error, f)
    }
}

impl<T> fmt::Debug for Rejected<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.error, f)
    }
}

impl<T> std::error::Error for Rejected<T> {}
