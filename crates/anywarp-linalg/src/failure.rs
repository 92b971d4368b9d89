//! Why a call didn't happen.

use anywarp::Error;

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) enum Failure {
    /// The library lacks the routine, or this case of it. Nothing was changed.
    Missing(String),
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}
