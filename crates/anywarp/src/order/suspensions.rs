//! The errors that libraries have made a context return for the time being.

use anywarp_hal::{Error, Result};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Default)]
pub(crate) struct Suspensions {
    /// Whether the list has any, so that a launch takes no lock to find out.
    any: AtomicBool,
    list: Mutex<Vec<(u64, Error)>>,
    next: AtomicU64,
}

impl Suspensions {
    fn list(&self) -> MutexGuard<'_, Vec<(u64, Error)>> {
        self.list.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails with the oldest.
    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        if self.any.load(Ordering::Acquire) { self.oldest() } else { Ok(()) }
    }

    #[cold]
    fn oldest(&self) -> Result<()> {
        self.list().first().map_or(Ok(()), |(_, error)| Err(error.clone()))
    }

    /// Returns what [`remove`](Self::remove) takes.
    pub(crate) fn add(&self, error: Error) -> u64 {
        let (mut list, id) = (self.list(), self.next.fetch_add(1, Ordering::Relaxed));
        list.push((id, error));
        self.any.store(true, Ordering::Release);
        id
    }

    pub(crate) fn remove(&self, id: u64) {
        let mut list = self.list();
        list.retain(|(known, _)| *known != id);
        self.any.store(!list.is_empty(), Ordering::Release);
    }
}
