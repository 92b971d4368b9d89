//! The memory that libraries work in. Left to allocate their own, they couldn't be recorded.
//!
//! A call leases its workspace like any buffer, so sharing one is always sound. Each stream has its
//! own only so that streams don't wait for each other.

use super::vendor::Library;
use crate::lock;
use anywarp::{RawDeviceBuffer, Result, Stream};
use std::sync::Mutex;

/// What NVIDIA advises for cuBLAS on its largest GPUs.
pub(super) const BLAS_BYTES: usize = 32 << 20;
const OTHER_BYTES: usize = 1 << 20;
/// Past this many streams, the workspace that was made first is given up.
const MOST: usize = 16;

pub(super) struct Workspaces {
    is_one_for_all: bool,
    /// Workspaces by their stream's id. The key `None` is shared by all recording streams, or with
    /// `is_one_for_all` by every stream.
    by_stream: Mutex<Vec<(Option<u64>, RawDeviceBuffer)>>,
}

impl Workspaces {
    pub(super) fn new(is_one_for_all: bool) -> Self {
        Self { is_one_for_all, by_stream: Mutex::default() }
    }

    #[inline]
    pub(super) fn get(
        &self,
        stream: &Stream,
        library: Library,
        bytes: usize,
    ) -> Result<RawDeviceBuffer> {
        let key = (!self.is_one_for_all && !stream.is_recording()).then(|| stream.id());
        let bytes = bytes.max(if matches!(library, Library::Sparse | Library::Fourier) {
            OTHER_BYTES
        } else {
            BLAS_BYTES
        });
        if bytes > BLAS_BYTES && matches!(library, Library::Solver | Library::Fourier) {
            // These can be as large as the operands, so they go back to the pool.
            // SAFETY: only the library touches it, and expects nothing of its contents.
            return Ok(unsafe { stream.alloc_uninit::<u8>(bytes)? }.into_raw());
        }
        let fits = |(owner, buffer): &&(_, RawDeviceBuffer)| *owner == key && buffer.len() >= bytes;
        if let Some((_, buffer)) = lock(&self.by_stream).iter().find(fits) {
            return Ok(buffer.clone());
        }
        // SAFETY: only the libraries touch it, and they expect nothing of its contents.
        let buffer = unsafe { stream.alloc_uninit::<u8>(bytes.next_power_of_two())? }.into_raw();
        let mut all = lock(&self.by_stream);
        all.retain(|(owner, _)| *owner != key);
        if all.len() == MOST {
            all.remove(0);
        }
        all.push((key, buffer.clone()));
        Ok(buffer)
    }
}
