//! HIP has a current device where CUDA has a current context. This maps one to the other.

use crate::driver::NativeContext;
use anywarp_rocm_sys::hip::{hipDevicePrimaryCtxRetain, hipGetDeviceCount};
use std::ffi::c_int;
use std::sync::OnceLock;

/// Each device's one context, which lasts as long as the process.
fn all() -> &'static [NativeContext] {
    static CONTEXTS: OnceLock<Vec<NativeContext>> = OnceLock::new();
    CONTEXTS.get_or_init(|| {
        let mut count = 0;
        // SAFETY: the pointers are to locals, which a call that fails leaves as they are.
        unsafe {
            hipGetDeviceCount(&mut count);
            let context = |device| {
                let mut context = std::ptr::null_mut();
                hipDevicePrimaryCtxRetain(&mut context, device);
                NativeContext(context as usize)
            };
            (0..count).map(context).collect()
        }
    })
}

#[inline]
pub(super) fn of_device(device: c_int) -> NativeContext {
    all().get(device as usize).copied().unwrap_or(NativeContext(0))
}

pub(super) fn device_of(context: NativeContext) -> Option<c_int> {
    all().iter().position(|&known| known == context).map(|device| device as c_int)
}
