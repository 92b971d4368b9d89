//! Virtual memory. Pages are a file in memory, so that they can be mapped anywhere, and more than once.

use super::context::Context;
use super::memory::refusal;
use anywarp_hal::{Address, Pages, Result, VirtualMemory};
use anywarp_pool::sync::lock;
use std::fs::File;
use std::io;
use std::os::fd::{FromRawFd, IntoRawFd};

/// That of NVIDIA's GPUs, which programs count on.
const GRANULE: usize = 2 << 20;
const VACANT: i32 = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;

/// # Safety
/// With `MAP_FIXED`, the addresses are reserved, and nothing uses what is there.
unsafe fn map(
    address: Address,
    bytes: usize,
    protection: i32,
    flags: i32,
    file: i32,
) -> Result<usize> {
    // SAFETY: it replaces only what the caller has given up.
    match unsafe { libc::mmap(address as _, bytes, protection, flags, file, 0) } {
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
            let low = map(0, bytes.saturating_add(alignment), libc::PROT_NONE, VACANT, -1)?;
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
        // SAFETY: the name ends in a zero, and a descriptor that it returns is new.
        let file = match unsafe { libc::memfd_create(c"anywarp".as_ptr(), libc::MFD_CLOEXEC) } {
            -1 => return Err(refusal(bytes, io::Error::last_os_error())),
            // SAFETY: nothing else has it.
            descriptor => unsafe { File::from_raw_fd(descriptor) },
        };
        file.set_len(bytes as u64).map_err(|error| refusal(bytes, error))?;
        Ok(Pages(file.into_raw_fd() as u64))
    }

    unsafe fn release_pages(&self, pages: Pages) -> Result<()> {
        // SAFETY: it is the descriptor that `create_pages` gave up. Mappings keep the file.
        drop(unsafe { File::from_raw_fd(pages.0 as i32) });
        Ok(())
    }

    unsafe fn map(&self, address: Address, bytes: usize, pages: Pages) -> Result<()> {
        let mut memory = lock(&self.shared.memory);
        memory.check_room(bytes)?;
        let (protection, flags) =
            (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_FIXED);
        // SAFETY: the addresses are reserved and vacant.
        let start = unsafe { map(address, bytes, protection, flags, pages.0 as i32)? };
        memory.note_mapped(start..start + bytes);
        Ok(())
    }

    unsafe fn unmap(&self, address: Address, bytes: usize) -> Result<()> {
        // SAFETY: the addresses are reserved, and no work uses their memory.
        let start = unsafe { map(address, bytes, libc::PROT_NONE, VACANT | libc::MAP_FIXED, -1)? };
        lock(&self.shared.memory).note_unmapped(start..start + bytes);
        Ok(())
    }
}
