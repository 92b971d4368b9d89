//! The public handle to a pool. The cache behind it is in `pools`.

use crate::pools::{Blocks, PoolStats};
use crate::{Context, Result};
use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

/// A source of device memory that keeps what is freed for reuse, in stream order.
///
/// Cloning is cheap and gives the same pool.
#[derive(Clone)]
pub struct MemoryPool {
    pub(crate) blocks: Arc<Blocks>,
    /// Declared after `blocks`, so that those are retired before the context closes.
    pub(crate) context: Context,
}

impl MemoryPool {
    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Its use of memory now.
    pub fn stats(&self) -> PoolStats {
        self.blocks.stats()
    }

    /// Makes an allocation fail with [`OutOfMemory`](crate::ErrorKind::OutOfMemory) if it would
    /// take the pool past this many bytes. Buffers that exist stay. Near the limit, an allocation
    /// may wait for the work that last used the cached memory.
    pub fn set_limit(&self, bytes: Option<usize>) {
        self.blocks.set_limit(bytes);
    }

    /// Gives its unused memory back to the system, waiting for the work that last used it.
    pub fn trim(&self) -> Result<()> {
        self.blocks.trim()
    }

    /// The native pool, such as a `CUmemoryPool`, if the device has such a thing. It stays alive as
    /// long as this one, and must not be destroyed.
    pub fn as_raw(&self) -> Option<*mut c_void> {
        self.blocks.native().map(|pool| pool.0 as *mut c_void)
    }
}

impl fmt::Debug for MemoryPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MemoryPool").field(&self.stats()).finish()
    }
}
