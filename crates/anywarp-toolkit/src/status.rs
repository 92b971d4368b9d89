//! How a call fails, and what the user is told of it.

use crate::abi::*;
use anywarp::{Error, ErrorKind};
use anywarp_pool::sync::lock;
use std::ffi::c_int;
use std::fmt::Display;
use std::io::Write as _;
use std::sync::Mutex;

pub(crate) type Result<T = ()> = std::result::Result<T, Status>;

/// Why a call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// A `cudaError_t`, which each library turns into a status of its own.
    Cuda(c_int),
    /// The status of the library that was called.
    Own(c_int),
}

impl Status {
    pub(crate) const fn cuda(code: c_int) -> Self {
        Self::Cuda(code)
    }

    pub(crate) const fn own(code: c_int) -> Self {
        Self::Own(code)
    }

    pub(crate) const fn code(self) -> c_int {
        let (Self::Cuda(code) | Self::Own(code)) = self;
        code
    }
}

pub(crate) fn ensure(holds: bool, otherwise: Status) -> Result {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Fails with the status for a wrong argument.
pub(crate) fn valid(holds: bool) -> Result {
    ensure(holds, cudaErrorInvalidValue)
}

/// Writes a message on stderr, and returns true, unless it has been written before.
pub(crate) fn say_once(level: &str, message: impl Display) -> bool {
    static SAID: Mutex<Vec<String>> = Mutex::new(Vec::new());
    let (line, mut said) = (format!("anywarp: {level}: {message}\n"), lock(&SAID));
    let is_new = !said.contains(&line);
    if is_new {
        _ = std::io::stderr().write_all(line.as_bytes());
        said.push(line);
    }
    is_new
}

/// A status can't carry a message. So where the fault isn't in the call's arguments, the message goes
/// to stderr.
impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            // The driver has shut down, since the process is ending.
            _ if error.code() == Some(cudaErrorCudartUnloading.code()) => {
                return cudaErrorCudartUnloading;
            }
            ErrorKind::InvalidArgument => return cudaErrorInvalidValue,
            ErrorKind::NotFound => return cudaErrorSymbolNotFound,
            ErrorKind::OutOfMemory => return cudaErrorMemoryAllocation,
            ErrorKind::NotReady => return cudaErrorNotReady,
            ErrorKind::DeviceFault => return crate::device::fault(&error),
            ErrorKind::Unsupported => cudaErrorNotSupported,
            ErrorKind::Unavailable => cudaErrorInitializationError,
            ErrorKind::Compile => cudaErrorInvalidPtx,
            _ => error.code().map_or(cudaErrorUnknown, Self::Cuda),
        };
        say_once("error", error);
        status
    }
}

impl From<anywarp_hal::Error> for Status {
    fn from(error: anywarp_hal::Error) -> Self {
        Error::from(error).into()
    }
}

impl<T> From<anywarp::Rejected<T>> for Status {
    fn from(rejected: anywarp::Rejected<T>) -> Self {
        rejected.error.into()
    }
}
