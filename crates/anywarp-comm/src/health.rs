//! A communicator's deadline and its first failure.
//!
//! A failed collective leaves its destination unfinished, and the stream goes on. So a failure
//! suspends the whole context, before the stream is let go, and no download can return that data.

use crate::{Options, lock};
use anywarp::{Context, Error, ErrorKind, Result, Suspension};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

/// Shared by a communicator and its engine.
#[derive(Debug)]
pub struct Health {
    context: Context,
    deadline: Duration,
    failure: OnceLock<Error>,
    suspension: Mutex<Option<Suspension>>,
}

impl Health {
    /// For a communicator of this context.
    pub fn new(context: &Context, options: &Options) -> Self {
        Self {
            context: context.clone(),
            deadline: options.deadline,
            failure: OnceLock::new(),
            suspension: Mutex::default(),
        }
    }

    /// The communicator's context.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// How long other ranks are waited for.
    pub fn deadline(&self) -> Duration {
        self.deadline
    }

    /// The error for a wait that has passed the deadline.
    pub fn late(&self, what: &str) -> Error {
        let message = format!(
            "{what} within {:?}: a rank has died, has stopped, or has not made the same call; if \
             the ranks are only slow, set a longer deadline",
            self.deadline
        );
        Error::custom(ErrorKind::Peer, message)
    }

    /// Returns the communicator's first failure, if it has had one.
    #[inline]
    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |error| Err(error.clone()))
    }

    /// Reports a failure, and returns the first.
    pub fn fail(&self, error: Error) -> Error {
        let suspend = || {
            *lock(&self.suspension) = Some(self.context.suspend(error.clone()));
            error
        };
        self.failure.get_or_init(suspend).clone()
    }

    /// Reports a failure that has left no buffer unfinished, and returns the first.
    pub(crate) fn give_up(&self, error: Error) -> Error {
        self.failure.get_or_init(|| error).clone()
    }

    pub(crate) fn resume_context(&self) {
        lock(&self.suspension).take().into_iter().for_each(Suspension::lift);
    }
}
