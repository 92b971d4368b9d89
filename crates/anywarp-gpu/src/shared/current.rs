//! Makes a context current for one call, without disturbing the thread's other libraries.

use super::driver::{context_current, context_set};
use super::{call, check, handle, out};
use anywarp_hal::Result;

/// Restores the context that was current, when dropped.
pub(super) struct Current {
    previous: Option<usize>,
}

impl Current {
    /// Makes `context` current. With `stay`, it remains so on a thread that had none, which spares
    /// later calls the switch.
    ///
    /// # Safety
    /// `context` is alive while the result is, and for good with `stay`.
    #[inline(always)]
    pub(super) unsafe fn enter(context: usize, stay: bool) -> Result<Self> {
        // SAFETY: the pointer is to a local.
        let current: *mut _ = unsafe { out!(context_current())? };
        let previous = current as usize;
        if previous == context {
            return Ok(Self { previous: None });
        }
        // SAFETY: the caller's duty.
        unsafe { call!(context_set(handle(context)))? };
        Ok(Self { previous: (previous != 0 || !stay).then_some(previous) })
    }
}

impl Drop for Current {
    #[inline]
    fn drop(&mut self) {
        if let Some(previous) = self.previous {
            // SAFETY: it was current on this thread a moment ago.
            unsafe { context_set(handle(previous)) };
        }
    }
}
