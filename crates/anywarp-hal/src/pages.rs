//! Virtual memory: addresses and the memory behind them, each had apart from the other.

use crate::{Address, Result};

/// A device's memory that has no address of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pages(pub u64);

/// Every size and address is a multiple of the granule, and no size is 0.
///
/// # Safety
/// The unsafe methods take only what this has made and not yet given up, whole.
#[allow(clippy::missing_safety_doc)]
pub trait VirtualMemory {
    /// The granule's size. It fails if the device has no virtual memory.
    fn granule(&self) -> Result<usize>;
    /// Sets addresses aside. The alignment is a power of two, or 0 for the granule.
    fn reserve(&self, bytes: usize, alignment: usize) -> Result<Address>;
    /// Gives up addresses at which nothing is mapped.
    unsafe fn unreserve(&self, address: Address, bytes: usize) -> Result<()>;
    /// Allocates uninitialised memory.
    fn create_pages(&self, bytes: usize) -> Result<Pages>;
    /// Frees them, once they are mapped nowhere.
    unsafe fn release_pages(&self, pages: Pages) -> Result<()>;
    /// Lets the device read and write the first `bytes` of the pages, at a reserved and vacant address.
    unsafe fn map(&self, address: Address, bytes: usize, pages: Pages) -> Result<()>;
    /// Undoes one [`map`](Self::map), whose memory no work uses. It may wait for the whole device.
    unsafe fn unmap(&self, address: Address, bytes: usize) -> Result<()>;
}
