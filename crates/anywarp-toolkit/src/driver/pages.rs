//! Virtual memory. Memory can be used as soon as it is mapped, so setting access only checks its range.

use super::DRIVER;
use super::contexts::any_session;
use crate::abi::*;
use crate::boundary::functions;
use crate::device::{Kind, Session};
use crate::handle::{Handle, Object};
use crate::status::{Result, Status, ensure, valid};
use anywarp::RawDeviceBuffer;
use anywarp_hal::{Pages, VirtualMemory};
use anywarp_pool::sync::lock;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

/// `cuda.h` has it in full.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct CUmemAllocationProp {
    r#type: CUmemAllocationType,
    requestedHandleTypes: CUmemAllocationHandleType,
    location: CUmemLocation,
}

type CUmemGenericAllocationHandle = Handle<Created>;

/// Pages, and their size.
pub(crate) struct Created(Pages, usize);

impl Object for Created {
    const UNKNOWN: Status = cudaErrorInvalidValue;
}

/// The end of each range, by its start.
type Ranges = BTreeMap<usize, usize>;

#[derive(Default)]
struct Addresses {
    reserved: Ranges,
    mapped: Ranges,
}

fn addresses(session: &Session) -> &Mutex<Addresses> {
    session.context.local()
}

fn granule(session: &Session) -> Result<usize> {
    Ok(session.context.with_virtual_memory(|memory| memory.granule())?)
}

fn whole_granules(session: &Session, start: usize, bytes: usize) -> Result<Range<usize>> {
    let granule = granule(session)?;
    valid(bytes > 0 && (start | bytes).is_multiple_of(granule))?;
    Ok(start..start.checked_add(bytes).ok_or(cudaErrorInvalidValue)?)
}

fn overlaps(ranges: &Ranges, range: &Range<usize>) -> bool {
    ranges.range(..range.end).next_back().is_some_and(|(_, &end)| end > range.start)
}

/// The ranges, with those that touch joined.
fn runs(ranges: &Ranges) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (&start, &end) in ranges {
        match runs.last_mut() {
            Some(last) if last.end == start => last.end = end,
            _ => runs.push(start..end),
        }
    }
    runs
}

fn covers(ranges: &Ranges, range: &Range<usize>) -> bool {
    runs(ranges).iter().any(|run| run.start <= range.start && range.end <= run.end)
}

/// Makes each run of mappings one allocation, so that a copy can cross from one to the next.
fn publish(session: &Session, mapped: &Ranges) -> Result {
    // SAFETY: the memory is mapped until the program unmaps it, which first waits for all work.
    let buffer = |run: Range<usize>| unsafe {
        RawDeviceBuffer::from_raw_parts(&session.context, run.start as u64, run.len(), ())
    };
    session.replace_all(
        Kind::Mapped,
        runs(mapped).into_iter().map(buffer).collect::<anywarp::Result<_>>()?,
    );
    Ok(())
}

/// Gives back all virtual memory, for a session that is ending. The device's own context doesn't own it.
pub(super) fn release_all(session: &Session) -> Result {
    session.wait_for_all()?;
    let mut all = lock(addresses(session));
    let Addresses { reserved, mapped } = std::mem::take(&mut *all);
    let created = Vec::from_iter(Handle::<Created>::all().filter_map(|it| it.take().ok()));
    publish(session, &all.mapped)?;
    // SAFETY: all work has completed. Each range and handle is whole and has just been forgotten, and the
    // mappings go before their addresses.
    let release = |memory: &dyn VirtualMemory| unsafe {
        mapped.iter().try_for_each(|(&start, end)| memory.unmap(start as u64, end - start))?;
        created.iter().try_for_each(|it| memory.release_pages(it.0))?;
        reserved.iter().try_for_each(|(&start, end)| memory.unreserve(start as u64, end - start))
    };
    Ok(session.context.with_virtual_memory(release)?)
}

fn check(properties: In<CUmemAllocationProp>) -> Result {
    let CUmemAllocationProp { r#type, requestedHandleTypes, location } = properties.get()?;
    valid(r#type == CU_MEM_ALLOCATION_TYPE_PINNED)?;
    ensure(
        location.r#type == CU_MEM_LOCATION_TYPE_DEVICE && requestedHandleTypes == 0,
        cudaErrorNotSupported,
    )?;
    ensure(location.id == 0, cudaErrorInvalidDevice)
}

functions! {
    DRIVER;
    fn cuMemGetAllocationGranularity(bytes: Out<usize>, properties: In<CUmemAllocationProp>, _which: CUmemAllocationGranularity_flags) {
        check(properties).and_then(|()| bytes.set(granule(&*any_session()?)?))
    }
    /// The address that is asked for is a hint, which is never taken.
    fn cuMemAddressReserve(address: Out<CUdeviceptr>, bytes: usize, alignment: usize, _hint: CUdeviceptr, flags: u64) {
        let session = any_session()?;
        whole_granules(&session, 0, bytes)?;
        valid(flags == 0 && alignment.count_ones() <= 1)?;
        address.make(|| {
            let start = session.context.with_virtual_memory(|memory| memory.reserve(bytes, alignment))? as usize;
            lock(addresses(&session)).reserved.insert(start, start + bytes);
            Ok(start)
        })
    }
    fn cuMemAddressFree(address: CUdeviceptr, bytes: usize) {
        let session = any_session()?;
        let (range, mut all) = (whole_granules(&session, address, bytes)?, lock(addresses(&session)));
        valid(all.reserved.get(&address) == Some(&range.end) && !overlaps(&all.mapped, &range))?;
        all.reserved.remove(&address);
        // SAFETY: it is a whole reservation, and vacant.
        Ok(session.context.with_virtual_memory(|memory| unsafe { memory.unreserve(address as u64, bytes) })?)
    }
    fn cuMemCreate(handle: Out<CUmemGenericAllocationHandle>, bytes: usize, properties: In<CUmemAllocationProp>, flags: u64) {
        let session = any_session()?;
        check(properties).and(whole_granules(&session, 0, bytes)).and(valid(flags == 0))?;
        handle.make(|| Ok(Handle::new(Created(session.context.with_virtual_memory(|memory| memory.create_pages(bytes))?, bytes))))
    }
    fn cuMemRelease(handle: CUmemGenericAllocationHandle) {
        let session = any_session()?;
        // This keeps a `cuMemMap` from using the pages meanwhile.
        let (_all, created) = (lock(addresses(&session)), handle.take()?);
        // SAFETY: their handle has just ended.
        Ok(session.context.with_virtual_memory(|memory| unsafe { memory.release_pages(created.0) })?)
    }
    fn cuMemMap(address: CUdeviceptr, bytes: usize, offset: usize, handle: CUmemGenericAllocationHandle, flags: u64) {
        let session = any_session()?;
        let (range, mut all, created) = (whole_granules(&session, address, bytes)?, lock(addresses(&session)), handle.get()?);
        valid(flags == 0 && bytes <= created.1 && covers(&all.reserved, &range) && !overlaps(&all.mapped, &range))?;
        ensure(offset == 0, cudaErrorNotSupported)?;
        // SAFETY: the addresses are reserved and vacant, and the pages are alive and enough.
        session.context.with_virtual_memory(|memory| unsafe { memory.map(address as u64, bytes, created.0) })?;
        all.mapped.insert(address, range.end);
        publish(&session, &all.mapped)
    }
    fn cuMemSetAccess(address: CUdeviceptr, bytes: usize, rights: In<CUmemAccessDesc>, count: usize) {
        let session = any_session()?;
        valid(count > 0 && covers(&lock(addresses(&session)).mapped, &whole_granules(&session, address, bytes)?))?;
        ensure(rights.list(count)?.iter().all(|it| it.location.id == 0), cudaErrorInvalidDevice)
    }
    /// The range may have several mappings, and no part of one.
    fn cuMemUnmap(address: CUdeviceptr, bytes: usize) {
        let session = any_session()?;
        session.wait_for_all()?;
        let (range, mut all) = (whole_granules(&session, address, bytes)?, lock(addresses(&session)));
        let cuts = |at: usize| overlaps(&all.mapped, &(at..at));
        valid(covers(&all.reserved, &range) && !cuts(range.start) && !cuts(range.end))?;
        let ended = Vec::from_iter(all.mapped.range(range).map(|(&start, &end)| (start, end)));
        ended.iter().for_each(|(start, _)| _ = all.mapped.remove(start));
        publish(&session, &all.mapped)?;
        // SAFETY: each is one mapping, and all work has completed.
        let unmap = |(start, end): (usize, usize)| session.context.with_virtual_memory(|memory| unsafe { memory.unmap(start as u64, end - start) });
        Ok(ended.into_iter().try_for_each(unmap)?)
    }
}
