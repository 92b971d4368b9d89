//! Anonymous memory, straight from the system.

use std::io;
use std::ops::Range;
use std::ptr::null_mut;

/// The smallest size of a page, and the largest that a system for this processor may have.
pub(crate) const PAGE: usize = 4096;
pub(crate) const GRANULE: usize = if cfg!(target_arch = "aarch64") { 64 << 10 } else { PAGE };

/// A range of addresses that is unmapped on drop. It starts zeroed.
#[derive(Debug)]
pub(crate) struct Mapping {
    start: usize,
    bytes: usize,
}

impl Mapping {
    /// Memory that counts against the system's limits at once.
    pub(crate) fn committed(bytes: usize) -> io::Result<Self> {
        Self::new(bytes, libc::PROT_READ | libc::PROT_WRITE, 0)
    }

    /// Memory of which little may ever be touched.
    pub(crate) fn sparse(bytes: usize) -> io::Result<Self> {
        Self::new(bytes, libc::PROT_READ | libc::PROT_WRITE, libc::MAP_NORESERVE)
    }

    /// Inaccessible addresses, aligned to their length, which is a power of two.
    pub(crate) fn reserved(bytes: usize) -> io::Result<Self> {
        let wide = Self::new(2 * bytes, libc::PROT_NONE, libc::MAP_NORESERVE)?;
        let Range { start: low, end: high } = wide.range();
        std::mem::forget(wide);
        let start = low.next_multiple_of(bytes);
        drop(Self { start: low, bytes: start - low });
        drop(Self { start: start + bytes, bytes: high - start - bytes });
        Ok(Self { start, bytes })
    }

    fn new(bytes: usize, protection: i32, flags: i32) -> io::Result<Self> {
        let flags = flags | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: with no address given, the system picks a range that nothing uses.
        let start = unsafe { libc::mmap(null_mut(), bytes, protection, flags, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        Ok(Self { start: start as usize, bytes })
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.start..self.start + self.bytes
    }

    /// Makes whole granules, given as offsets, readable and writable.
    pub(crate) fn open(&self, pages: Range<usize>) -> io::Result<()> {
        assert!(pages.end <= self.bytes);
        let start = (self.start + pages.start) as *mut _;
        // SAFETY: the pages are ours, and allowing more harms no reference to them.
        match unsafe { libc::mprotect(start, pages.len(), libc::PROT_READ | libc::PROT_WRITE) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }

    /// Makes an unused granule fault without splitting the mapping. Linux can from 6.13 on.
    pub(crate) fn install_guard(&self, page: usize) -> bool {
        const MADV_GUARD_INSTALL: i32 = 102;
        assert!(page + GRANULE <= self.bytes);
        // SAFETY: the page is ours, and is reached through raw pointers only.
        let takes =
            |advice| unsafe { libc::madvise((self.start + page) as *mut _, GRANULE, advice) == 0 };
        // An emulator may take any advice, even one that doesn't exist, and do nothing.
        takes(MADV_GUARD_INSTALL) && !takes(-1)
    }

    /// Asks for large pages. It is only advice.
    pub(crate) fn prefer_large_pages(&self) {
        // SAFETY: the range is ours, and its contents don't change.
        unsafe { libc::madvise(self.start as *mut _, self.bytes, libc::MADV_HUGEPAGE) };
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        if self.bytes != 0 {
            // SAFETY: the range is ours, and its users keep this value alive.
            unsafe { libc::munmap(self.start as *mut _, self.bytes) };
        }
    }
}
