//! The errors that libraries have made a context return for the time being.

use crate::sync::{AtomicBool, AtomicU64, Mutex, Ordering, lock};
use anywarp_hal::{Error, Result};

#[derive(Default)]
pub(crate) struct Suspensions {
    /// Whether the list has any, so that a launch takes no lock to find out.
    any: AtomicBool,
    list: Mutex<Vec<(u64, Error)>>,
    next: AtomicU64,
}

impl Suspensions {
    /// Fails with the oldest suspension's error, if there is one.
    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        if self.any.load(Ordering::Acquire) { self.oldest() } else { Ok(()) }
    }

    #[cold]
    fn oldest(&self) -> Result<()> {
        lock(&self.list).first().map_or(Ok(()), |(_, error)| Err(error.clone()))
    }

    /// Returns the suspension's id, for [`remove`](Self::remove).
    pub(crate) fn add(&self, error: Error) -> u64 {
        let (mut list, id) = (lock(&self.list), self.next.fetch_add(1, Ordering::Relaxed));
        list.push((id, error));
        self.any.store(true, Ordering::Release);
        id
    }

    pub(crate) fn remove(&self, id: u64) {
        let mut list = lock(&self.list);
        list.retain(|(known, _)| *known != id);
        self.any.store(!list.is_empty(), Ordering::Release);
    }
}
