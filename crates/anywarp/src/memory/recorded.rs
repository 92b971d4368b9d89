//! A graph's handle to a buffer. Like pending work, it keeps the memory and leaves the user's own
//! handle unique, so a tensor in a graph can still be written.

use super::raw::{Allocation, RawDeviceBuffer};
use crate::process;
use crate::sync::lock;
use std::mem::ManuallyDrop;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};

pub(crate) struct Recorded(ManuallyDrop<RawDeviceBuffer>);

/// Held while an allocation's `Arc` count and its `recorded` count change together or are compared.
fn counting() -> Option<MutexGuard<'static, ()>> {
    static COUNTING: Mutex<()> = Mutex::new(());
    (!process::is_forked()).then(|| lock(&COUNTING))
}

/// How many of the allocation's handles are not held by graphs.
pub(super) fn other_handles(allocation: &Arc<Allocation>) -> usize {
    if Arc::strong_count(allocation) == 1 {
        return 1;
    }
    let _counting = counting();
    Arc::strong_count(allocation) - allocation.recorded.load(Relaxed)
}

impl Recorded {
    pub(crate) fn new(buffer: &RawDeviceBuffer) -> Self {
        let (_counting, buffer) = (counting(), buffer.clone());
        buffer.allocation.recorded.fetch_add(1, Relaxed);
        Self(ManuallyDrop::new(buffer))
    }

    /// Whether its allocation has exactly so many handles, and no other library has had it.
    pub(crate) fn is_held_only_by(&self, handles: usize) -> bool {
        let is_only = Arc::strong_count(&self.allocation) == handles;
        // This sees all that was done through a handle that another thread has dropped.
        std::sync::atomic::fence(std::sync::atomic::Ordering::Acquire);
        is_only && !self.allocation.was_exported.load(Relaxed)
    }
}

impl Clone for Recorded {
    fn clone(&self) -> Self {
        Self::new(self)
    }
}

impl std::ops::Deref for Recorded {
    type Target = RawDeviceBuffer;

    fn deref(&self) -> &RawDeviceBuffer {
        &self.0
    }
}

impl Drop for Recorded {
    fn drop(&mut self) {
        // SAFETY: the field isn't used again.
        let allocation = unsafe { ManuallyDrop::take(&mut self.0) }.allocation;
        let counting = counting();
        allocation.recorded.fetch_sub(1, Relaxed);
        let _released_outside_the_lock = Arc::into_inner(allocation);
        drop(counting);
    }
}
