//! What a scheduler does for a kernel's threads: the heap, and output.
//!
//! These take locks, so they can't run on a kernel's stack, which may overflow at any call.

use super::job::Job;
use anywarp_pool::sync::lock;

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

/// The fault for which [`free`] returns false.
pub(super) const BAD_FREE: &str = "`free` of memory that no kernel allocated";

/// Null if there is no room.
pub(super) fn allocate(job: &Job<'_>, bytes: usize) -> usize {
    lock(&job.context.memory).alloc_for_kernel(bytes, job.context.info.checks_accesses)
}

pub(super) fn free(job: &Job<'_>, address: usize) -> bool {
    lock(&job.context.memory).free_for_kernel(address)
}

pub(super) fn print(text: &[u8]) {
    // SAFETY: the bytes are the slice's, and the C library's standard output is open for the life of
    // the process.
    unsafe { libc::fwrite(text.as_ptr().cast(), 1, text.len(), stdout) };
}

/// Writes out what kernels have printed, as a GPU does when a launch is waited for.
pub(super) fn flush_output() {
    // SAFETY: the C library's standard output is open for the life of the process.
    unsafe { libc::fflush(stdout) };
}
