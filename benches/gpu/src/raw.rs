//! The driver's own calls, as a careful user would make them.

use crate::LEN;
use anywarp::{Function, Stream};
use anywarp_cuda_sys::driver::*;
use std::ffi::c_void;

#[track_caller]
pub fn ok(status: CUresult) {
    assert_eq!(status, CUDA_SUCCESS);
}

/// A native stream and kernel, which are used only while their handles live.
#[derive(Clone, Copy)]
pub struct Raw {
    pub stream: CUstream,
    function: CUfunction,
}

impl Raw {
    pub fn new(stream: &Stream, function: &Function) -> Self {
        // SAFETY: the context is alive.
        ok(unsafe { cuCtxSetCurrent(stream.context().as_raw().cast()) });
        Self { stream: stream.as_raw().cast(), function: function.as_raw().cast() }
    }

    #[inline]
    pub fn launch(self, [mut a, mut b, mut c]: [u64; 3]) {
        let mut n = LEN as i32;
        let mut params: [*mut c_void; 4] =
            [(&raw mut a).cast(), (&raw mut b).cast(), (&raw mut c).cast(), (&raw mut n).cast()];
        // SAFETY: each address has `LEN` floats.
        ok(unsafe {
            cuLaunchKernel(
                self.function,
                1,
                1,
                1,
                LEN as u32,
                1,
                1,
                0,
                self.stream,
                params.as_mut_ptr(),
                std::ptr::null_mut(),
            )
        });
    }

    pub fn synchronize(self) {
        // SAFETY: the stream is alive.
        ok(unsafe { cuStreamSynchronize(self.stream) });
    }
}
