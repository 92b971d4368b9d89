//! Makes a context current for one call, without disturbing the thread's other libraries.

use crate::driver::{Driver, NativeContext};
use anywarp_hal::Result;
use std::marker::PhantomData;

/// Restores the context that was current, when dropped.
pub(super) struct Current<D: Driver> {
    previous: Option<NativeContext>,
    driver: PhantomData<D>,
}

impl<D: Driver> Current<D> {
    /// Makes `context` current. With `stay`, it remains so on a thread that had none, which spares
    /// later calls the switch.
    ///
    /// # Safety
    /// `context` is alive while the result is, and for good with `stay`.
    #[inline(always)]
    pub(super) unsafe fn enter(context: NativeContext, stay: bool) -> Result<Self> {
        // SAFETY: there is a context, so the driver has started.
        let previous = unsafe { D::current_context()? };
        if previous == context {
            return Ok(Self { previous: None, driver: PhantomData });
        }
        // SAFETY: the context is alive for as long as it stays current.
        unsafe { D::set_current_context(context)? };
        Ok(Self { previous: (previous.0 != 0 || !stay).then_some(previous), driver: PhantomData })
    }
}

impl<D: Driver> Drop for Current<D> {
    #[inline]
    fn drop(&mut self) {
        if let Some(previous) = self.previous {
            // SAFETY: it was current on this thread a moment ago.
            let _ = unsafe { D::set_current_context(previous) };
        }
    }
}
