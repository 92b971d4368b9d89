//! HIP has a current device where CUDA has a current context. This maps one to the other.

use super::driver::Hip;
use crate::driver::{Driver as _, NativeContext};
use anywarp_hal::Result;
use std::ffi::c_int;
use std::sync::OnceLock;

/// Each device's one context, which lasts as long as the process. After an error, the next call
/// asks the runtime again.
#[inline]
fn all() -> Result<&'static [NativeContext]> {
    static CONTEXTS: OnceLock<Vec<NativeContext>> = OnceLock::new();
    if let Some(known) = CONTEXTS.get() {
        return Ok(known);
    }
    // SAFETY: the runtime has started, and has counted that many devices.
    let context = |device| unsafe { Hip::retain_primary_context(device) };
    let found = (0..Hip::start()?).map(context).collect::<Result<_>>()?;
    Ok(CONTEXTS.get_or_init(|| found))
}

#[inline]
pub(super) fn of_device(device: c_int) -> Result<NativeContext> {
    Ok(all()?.get(device as usize).copied().unwrap_or(NativeContext(0)))
}

pub(super) fn device_of(context: NativeContext) -> Result<Option<c_int>> {
    Ok(all()?.iter().position(|&known| known == context).map(|device| device as c_int))
}
