//! What the scheduler does for a kernel's threads: the heap, and output.
//!
//! These take locks, so they can't run on a thread's own stack, which may overflow at any call.

use super::job::Job;
use crate::host::abi::engine::{Request, service};
use anywarp_pool::sync::lock;

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

/// Carries out a request, and returns its answer, or `None` for a `free` of what isn't the heap's.
///
/// # Safety
/// The text that a request asks to print can be read.
pub(super) unsafe fn serve(job: &Job<'_>, request: &Request) -> Option<usize> {
    let Request { what, address, bytes, .. } = *request;
    let is_checked = job.monitors.is_some();
    match what {
        service::ALLOCATE => Some(lock(&job.context.memory).alloc_for_kernel(bytes, is_checked)),
        service::RELEASE => lock(&job.context.memory).free_for_kernel(address).then_some(0),
        // SAFETY: the caller vouches for the text, and the C library's standard output is open for
        // the life of the process.
        service::PRINT => Some(unsafe { libc::fwrite(address as *const _, 1, bytes, stdout) }),
        _ => Some(0),
    }
}

/// Writes out what kernels have printed, as a GPU does when a launch is waited for.
pub(crate) fn flush_output() {
    // SAFETY: the C library's standard output is open for the life of the process.
    unsafe { libc::fflush(stdout) };
}
