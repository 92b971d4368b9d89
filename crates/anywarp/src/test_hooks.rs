//! Ways in for this project's own tests. Not part of the API.

use crate::Device;
use crate::order::Claim;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

static UNTRACKED: AtomicBool = AtomicBool::new(false);

/// A device on any back end.
pub fn device(backend: Arc<dyn anywarp_hal::Device>) -> Device {
    Device::new(backend)
}

/// Stops taking leases in this process, to show that a test depends on them.
///
/// # Safety
/// Nothing is ordered or kept alive from here on, so the caller must keep all memory allocated.
pub unsafe fn switch_off_leases() {
    UNTRACKED.store(true, Ordering::Relaxed);
}

pub(crate) fn tracked(claims: &[Claim]) -> &[Claim] {
    if UNTRACKED.load(Ordering::Relaxed) { &[] } else { claims }
}
