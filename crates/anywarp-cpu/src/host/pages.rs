//! Virtual memory. Pages are a shared mapping of their own, of which Linux can make copies anywhere that
//! have the same memory. Files could do that too, but a process may have few open.

use super::context::Context;
use super::memory::refusal;
use anywarp_hal::{Address, Pages, Result, VirtualMemory};
use anywarp_pool::sync::lock;
use std::io;
use std::ops::Range;

/// That of NVIDIA's GPUs, which programs count on.
const GRANULE: usize = 2 << 20;
const VACANT: i32 = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;

/// # Safety
/// With `MAP_FIXED`, the addresses are reserved, and nothing uses what is there.
unsafe fn map(address: Address, bytes: usize, protection: i32, flags: i32) -> Result<usize> {
    // SAFETY: it replaces only what the caller has given up.
    match unsafe { libc::mmap(address as _, bytes, protection, flags, -1, 0) } {
        libc::MAP_FAILED => Err(refusal(bytes, io::Error::last_os_error())),
        start => Ok(start as usize),
    }
}

impl VirtualMemory for Context {
    fn granule(&self) -> Result<usize> {
        Ok(GRANULE)
    }

    fn reserve(&self, bytes: usize, alignment: usize) -> Result<Address> {
        let alignment = alignment.max(GRANULE);
        // SAFETY: the system picks addresses that nothing uses, and only those around ours go back.
        unsafe {
            let low = map(0, bytes.saturating_add(alignment), libc::PROT_NONE, VACANT)?;
            let start = low.next_multiple_of(alignment);
            libc::munmap(low as _, start - low);
            libc::munmap((start + bytes) as _, low + alignment - start);
            Ok(start as Address)
        }
    }

    unsafe fn unreserve(&self, address: Address, bytes: usize) -> Result<()> {
        // SAFETY: the addresses are ours, and vacant.
        unsafe { libc::munmap(address as _, bytes) };
        Ok(())
    }

    fn create_pages(&self, bytes: usize) -> Result<Pages> {
        lock(&self.shared.memory).check_room(bytes)?;
        let (protection, flags) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANONYMOUS);
        // SAFETY: the system picks addresses that nothing uses.
        let start = unsafe { map(0, bytes, protection, flags)? };
        Ok(Pages(Box::into_raw(Box::new(start..start + bytes)) as u64))
    }

    unsafe fn release_pages(&self, pages: Pages) -> Result<()> {
        // SAFETY: it is the box that `create_pages` gave up, and the copies of its mapping keep the memory.
        unsafe {
            let own = Box::from_raw(pages.0 as *mut Range<usize>);
            libc::munmap(own.start as _, own.len());
        }
        Ok(())
    }

    unsafe fn map(&self, address: Address, bytes: usize, pages: Pages) -> Result<()> {
        let (mut memory, start) = (lock(&self.shared.memory), address as usize);
        memory.check_room(bytes)?;
        // SAFETY: the pages are alive, and the addresses reserved and vacant. An old size of 0 asks for a copy.
        let mapped = unsafe {
            let own = (*(pages.0 as *const Range<usize>)).start;
            libc::mremap(own as _, 0, bytes, libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED, start)
        };
        if mapped == libc::MAP_FAILED {
            return Err(refusal(bytes, io::Error::last_os_error()));
        }
        memory.note_mapped(start..start + bytes);
        Ok(())
    }

    unsafe fn unmap(&self, address: Address, bytes: usize) -> Result<()> {
        // SAFETY: the addresses are reserved, and no work uses their memory.
        let start = unsafe { map(address, bytes, libc::PROT_NONE, VACANT | libc::MAP_FIXED)? };
        lock(&self.shared.memory).note_unmapped(start..start + bytes);
        Ok(())
    }
}
