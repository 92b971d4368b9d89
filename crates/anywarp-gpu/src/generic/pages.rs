//! Virtual memory as calls of the driver. Those that change mappings are synchronous, and so are kept
//! apart from captures.

use super::context::{Gpu, within};
use super::current::Current;
use crate::driver::Driver;
use anywarp_hal::{Address, Pages, Result, VirtualMemory};

impl<D: Driver> VirtualMemory for Gpu<D> {
    fn granule(&self) -> Result<usize> {
        within!(self, D::granule(self.device).map(|bytes| bytes as usize))
    }

    fn reserve(&self, bytes: usize, alignment: usize) -> Result<Address> {
        within!(self, D::reserve(bytes, alignment))
    }

    unsafe fn unreserve(&self, address: Address, bytes: usize) -> Result<()> {
        within!(self, self.captures.with_none(|| D::unreserve(address, bytes)))
    }

    fn create_pages(&self, bytes: usize) -> Result<Pages> {
        within!(self, self.captures.with_none(|| D::create_pages(self.device, bytes)))
    }

    unsafe fn release_pages(&self, pages: Pages) -> Result<()> {
        within!(self, self.captures.with_none(|| D::release_pages(pages)))
    }

    unsafe fn map(&self, address: Address, bytes: usize, pages: Pages) -> Result<()> {
        within!(
            self,
            self.captures.with_none(|| {
                D::map(address, bytes, pages)?;
                D::open_pages(self.device, address, bytes)
                    .inspect_err(|_| _ = D::unmap(address, bytes))
            })
        )
    }

    unsafe fn unmap(&self, address: Address, bytes: usize) -> Result<()> {
        within!(self, self.captures.with_none(|| D::unmap(address, bytes)))
    }
}
