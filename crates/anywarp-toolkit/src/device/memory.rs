//! The program's allocations, by address. Every pointer that a function would follow is looked up here.

use super::{CURRENT_CONTEXT, Queue, Session, Work};
use crate::abi::*;
use crate::handle::{Handle, Object};
use crate::status::{Result, Status, ensure, valid};
use anywarp::{Access, DeviceBuffer, MemoryPool, RawDeviceBuffer, Stream};
use anywarp_pool::sync::lock;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Device,
    Pinned,
    Managed,
    /// The program's own memory, which it has registered.
    Registered,
    /// A `__device__` or `__constant__` variable.
    Variable,
    /// A `__managed__` variable, which lives in the program's own memory.
    ManagedVariable,
    /// Virtual memory.
    Mapped,
}

impl Kind {
    /// Whether the host can follow its addresses.
    pub(crate) fn is_the_hosts_too(self) -> bool {
        !matches!(self, Self::Device | Self::Variable | Self::Mapped)
    }
}

#[derive(Clone)]
pub(crate) struct Allocation {
    /// Where the program knows it to start. For the host's own memory, a GPU may have another address.
    pub(crate) start: usize,
    pub(crate) buffer: RawDeviceBuffer,
    pub(crate) kind: Kind,
    pub(crate) flags: u32,
    /// The context with which it ends, or null if it has another owner, such as a pool or a module.
    pub(crate) context: CUcontext,
}

impl Allocation {
    /// One that no context owns, and that the program knows by the device's address.
    pub(super) fn new(buffer: RawDeviceBuffer, kind: Kind) -> Self {
        Self { start: buffer.address() as usize, buffer, kind, flags: 0, context: Handle::NULL }
    }
}

#[derive(Default)]
pub(super) struct Memory {
    live: Mutex<BTreeMap<usize, Allocation>>,
    /// The device's address for each registered range, by the host's.
    mappings: Mutex<BTreeMap<usize, usize>>,
    default_pool: OnceLock<cudaMemPool_t>,
    /// The pool that `cudaMallocAsync` uses, if the program has chosen one.
    chosen_pool: Mutex<Option<cudaMemPool_t>>,
}

impl Memory {
    pub(super) fn note_mapping(&self, host: usize, device: usize) {
        lock(&self.mappings).insert(host, device);
    }
}

pub(crate) struct Pool {
    pub(crate) pool: MemoryPool,
    /// A hint that can be read back. The runtime decides when memory is released.
    pub(crate) threshold: AtomicU64,
}

impl Object for Pool {
    const UNKNOWN: Status = cudaErrorInvalidValue;
}

/// Bytes as numbers.
pub(crate) fn typed<T: anywarp::AnyBitPattern>(bytes: &RawDeviceBuffer) -> Result<DeviceBuffer<T>> {
    // SAFETY: any bytes are a valid `T`, and the toolkit has no handles of other kinds of type. Memory
    // that was never written is only copied, or computed with as the program asks.
    Ok(unsafe { DeviceBuffer::from_raw(bytes.clone())? })
}

impl Pool {
    pub(crate) fn create(session: &Session, limit: usize) -> Result<cudaMemPool_t> {
        let pool = session.context.new_pool()?;
        pool.set_limit(Some(limit).filter(|&it| it > 0));
        Ok(Handle::new(Self { pool, threshold: 0.into() }))
    }

    pub(crate) fn attribute(&self, attribute: cudaMemPoolAttr, value: Out<Void>) -> Result {
        let stats = self.pool.stats();
        value.cast::<u64>().set(match attribute {
            cudaMemPoolReuseFollowEventDependencies..=cudaMemPoolReuseAllowInternalDependencies => {
                return value.cast::<c_int>().set(1);
            }
            cudaMemPoolAttrReleaseThreshold => self.threshold.load(Relaxed),
            cudaMemPoolAttrReservedMemCurrent => (stats.used + stats.cached) as u64,
            cudaMemPoolAttrReservedMemHigh => stats.peak.max(stats.used + stats.cached) as u64,
            cudaMemPoolAttrUsedMemCurrent => stats.used as u64,
            cudaMemPoolAttrUsedMemHigh => stats.peak as u64,
            _ => return Err(cudaErrorInvalidValue),
        })
    }

    pub(crate) fn set_attribute(&self, attribute: cudaMemPoolAttr, value: In<Void>) -> Result {
        if attribute == cudaMemPoolAttrReleaseThreshold {
            self.threshold.store(value.cast().get()?, Relaxed);
        }
        valid((1..=cudaMemPoolAttrUsedMemHigh).contains(&attribute) && !value.is_null())
    }
}

impl Session {
    pub(crate) fn default_pool(&self) -> cudaMemPool_t {
        let new = || Handle::new(Pool { pool: self.context.default_pool(), threshold: 0.into() });
        *self.memory.default_pool.get_or_init(new)
    }

    pub(crate) fn current_pool(&self) -> cudaMemPool_t {
        lock(&self.memory.chosen_pool).filter(|it| it.get().is_ok()).unwrap_or(self.default_pool())
    }

    pub(crate) fn choose_pool(&self, pool: cudaMemPool_t) -> Result {
        pool.get().map(|_| *lock(&self.memory.chosen_pool) = Some(pool))
    }

    /// Memory for work on `stream`. The checker gets an allocation of its own, with exact bounds.
    pub(super) fn reserve(
        &self,
        stream: &Stream,
        pool: &MemoryPool,
        bytes: usize,
    ) -> Result<RawDeviceBuffer> {
        ensure(bytes as u64 <= self.context.device().total_memory(), cudaErrorMemoryAllocation)?;
        if !self.is_checked {
            // SAFETY: to read it before writing it would be the program's mistake, as in CUDA.
            return Ok(unsafe { stream.alloc_uninit_in::<u8>(pool, bytes)? }.into_raw());
        }
        let memory = self.aside.alloc_unpooled::<u8>(bytes)?.into_raw();
        self.aside
            .fill(&mut *typed(&memory.slice(..bytes / 4 * 4)?)?, anywarp_hal::UNWRITTEN)?
            .wait()?;
        Ok(memory)
    }

    pub(super) fn record(&self, allocation: Allocation) -> Pointer {
        let start = allocation.start;
        lock(&self.memory.live).insert(start, allocation);
        start
    }

    /// Makes these the only allocations of their kind.
    pub(crate) fn replace_all(&self, kind: Kind, buffers: Vec<RawDeviceBuffer>) {
        let mut live = lock(&self.memory.live);
        live.retain(|_, it| it.kind != kind);
        for buffer in buffers {
            live.insert(buffer.address() as usize, Allocation::new(buffer, kind));
        }
    }

    /// Memory that any stream can use at once.
    pub(crate) fn allocate(&self, kind: Kind, bytes: usize, flags: u32) -> Result<Pointer> {
        let buffer = match kind {
            _ if bytes == 0 => return Ok(0),
            _ if bytes > isize::MAX as usize => return Err(cudaErrorMemoryAllocation),
            Kind::Device => self.reserve(&self.aside, &self.context.default_pool(), bytes)?,
            _ if self.is_checked => self.aside.alloc_unpooled::<u8>(bytes)?.into_raw(),
            Kind::Pinned => self.context.alloc_pinned::<u8>(bytes)?.raw().clone(),
            _ => self.context.alloc_managed::<u8>(bytes)?.raw().clone(),
        };
        self.observe(self.aside.synchronize())?;
        Ok(self.record(Allocation {
            flags,
            context: CURRENT_CONTEXT.get(),
            ..Allocation::new(buffer, kind)
        }))
    }

    /// Memory for the work that follows in a stream.
    pub(crate) fn allocate_in(
        &self,
        queue: &Queue,
        pool: cudaMemPool_t,
        bytes: usize,
    ) -> Result<Pointer> {
        let pool = pool.get()?;
        if bytes == 0 {
            return Ok(0);
        }
        // A graph's memory is there from now on, wherever the graph is launched.
        let stream = if queue.is_capturing() { &self.aside } else { &queue.stream };
        let buffer = self.reserve(stream, &pool.pool, bytes)?;
        if queue.is_capturing() {
            self.observe(self.aside.synchronize())?;
        }
        // A graph keeps the memory, and each launch makes its address live again.
        let record =
            move |session: &Session| session.record(Allocation::new(buffer.clone(), Kind::Device));
        let again = record.clone();
        let work = Work::new(cudaGraphNodeTypeMemAlloc, move |session, _| Ok(_ = again(session)));
        queue.submit(self, work).map(|()| record(self))
    }

    fn remove(&self, address: usize, kinds: &[Kind]) -> Option<Allocation> {
        let mut live = lock(&self.memory.live);
        live.get(&address).filter(|it| kinds.contains(&it.kind))?;
        live.remove(&address)
    }

    /// Frees memory of one of these kinds, once all work has completed.
    pub(crate) fn free(&self, address: usize, kinds: &[Kind]) -> Result {
        if address == 0 {
            return Ok(());
        }
        self.wait_for_all()?;
        self.remove(address, kinds).ok_or(cudaErrorInvalidValue)?;
        self.release_for_checker()
    }

    /// Frees the memory that a context owns. No work may be using it.
    pub(super) fn free_all_of(&self, context: CUcontext) -> Result {
        let owned = Vec::from_iter(
            lock(&self.memory.live)
                .values()
                .filter(|it| it.context == context)
                .map(|it| (it.start, it.kind)),
        );
        for (start, kind) in owned {
            match kind {
                Kind::Registered => _ = self.forget_registered(start),
                _ => _ = self.remove(start, &[kind]),
            }
        }
        self.release_for_checker()
    }

    /// Waiting releases what has been freed, so that the checker reports a later use.
    fn release_for_checker(&self) -> Result {
        if self.is_checked { self.wait_for_all() } else { Ok(()) }
    }

    /// Frees memory after the work that is in a stream. A graph keeps it until that is destroyed.
    pub(crate) fn free_in(&self, queue: &Queue, address: usize) -> Result {
        if address == 0 {
            return Ok(());
        }
        let freed =
            self.remove(address, &[Kind::Device, Kind::Managed]).ok_or(cudaErrorInvalidValue)?;
        let lease = move |session: &Session, stream: &Stream| {
            session.remove(address, &[freed.kind]);
            // SAFETY: it enqueues nothing. The lease alone holds the memory back until the stream is here.
            unsafe { stream.submit(&[Access::write_raw(&freed.buffer)], |_| ()) }
                .map_err(Into::into)
        };
        queue.submit(self, Work::new(cudaGraphNodeTypeMemFree, lease))
    }

    /// Makes the program's own memory known to the device. Returns the device's address of it.
    pub(crate) fn register(
        &self,
        address: usize,
        bytes: usize,
        kind: Kind,
        flags: u32,
    ) -> Result<usize> {
        let end = address.checked_add(bytes).filter(|_| bytes > 0).ok_or(cudaErrorInvalidValue)?;
        super::copy::check_host(address, bytes)?;
        let before = lock(&self.memory.live).range(..end).next_back().map(|(_, it)| it.clone());
        match before.filter(|it| it.start + it.buffer.len() > address).map(|it| it.kind) {
            Some(Kind::Registered) => return Err(cudaErrorHostMemoryAlreadyRegistered),
            other => valid(other.is_none())?,
        }
        self.map_host(address, bytes, flags)?;
        let mapped = lock(&self.memory.mappings)[&address];
        // SAFETY: the program keeps the memory until it has unregistered it, and orders its uses.
        let buffer =
            unsafe { RawDeviceBuffer::from_raw_parts(&self.context, mapped as u64, bytes, ())? };
        let context = if kind == Kind::Registered { CURRENT_CONTEXT.get() } else { Handle::NULL };
        let on_device = Allocation { flags, context, ..Allocation::new(buffer, kind) };
        self.record(on_device.clone());
        self.record(Allocation { start: address, ..on_device });
        Ok(mapped)
    }

    pub(crate) fn unregister(&self, address: usize) -> Result {
        valid(address != 0)?;
        self.wait_for_all().and_then(|()| self.forget_registered(address))
    }

    /// No work may be using it.
    fn forget_registered(&self, address: usize) -> Result {
        let mapped = lock(&self.memory.mappings).remove(&address);
        for address in [address, mapped.ok_or(cudaErrorHostMemoryNotRegistered)?] {
            self.remove(address, &[Kind::Registered, Kind::ManagedVariable]);
        }
        self.unmap_host(address)
    }

    pub(super) fn release_registered(&self) {
        let all = std::mem::take(&mut *lock(&self.memory.mappings));
        all.into_keys().for_each(|address| _ = self.unmap_host(address));
    }

    /// For the checker, which knows only the device's own allocations: the host's that kernels may use.
    pub(super) fn registered(&self) -> Vec<RawDeviceBuffer> {
        let starts = Vec::from_iter(lock(&self.memory.mappings).keys().copied());
        starts.into_iter().filter_map(|it| Some(self.allocation_at(it)?.buffer)).collect()
    }

    /// Forgets the variables of a module that is unloaded.
    pub(super) fn forget_variable(&self, address: usize) {
        self.remove(address, &[Kind::Variable]);
    }

    pub(crate) fn allocation_at(&self, address: usize) -> Option<Allocation> {
        let live = lock(&self.memory.live);
        let (start, found) = live.range(..=address).next_back()?;
        (address - start < found.buffer.len()).then(|| found.clone())
    }

    /// These bytes, which must lie in one allocation.
    pub(crate) fn bytes_at(&self, address: usize, bytes: usize) -> Result<RawDeviceBuffer> {
        let Allocation { start, buffer, .. } =
            self.allocation_at(address).ok_or(cudaErrorInvalidValue)?;
        Ok(buffer.slice(address - start..(address - start).saturating_add(bytes))?)
    }

    /// The device's address for an address in pinned or registered memory.
    pub(crate) fn device_pointer(&self, address: usize) -> Result<Pointer> {
        let found = self.allocation_at(address).filter(|it| it.kind.is_the_hosts_too());
        found
            .map(|it| it.buffer.address() as usize + address - it.start)
            .ok_or(cudaErrorInvalidValue)
    }

    /// The free memory and all of it. To a program, what the pool keeps for reuse is free.
    pub(crate) fn memory_info(&self, free: Out<usize>, total: Out<usize>) -> Result {
        let (all, cached) =
            (self.context.device().total_memory(), self.context.default_pool().stats().cached);
        free.offer((self.context.free_memory()? + cached as u64).min(all) as usize);
        total.offer(all as usize);
        Ok(())
    }
}
