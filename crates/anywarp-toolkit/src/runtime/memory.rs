//! Allocating, freeing and asking about memory.

use super::{RUNTIME, session};
use crate::abi::*;
use crate::boundary::functions;
use crate::device::{Kind, Pool, Session, Work, registered_variable};
use crate::status::{Result, valid};

/// What the rows of pitched memory are aligned to.
const PITCH: usize = 512;

/// Hints are for managed memory, which moves by itself.
fn check_managed(address: usize, bytes: usize) -> Result {
    let session = session()?;
    let kind =
        session.bytes_at(address, bytes).ok().and(session.allocation_at(address)).map(|it| it.kind);
    valid(bytes > 0 && matches!(kind, Some(Kind::Managed | Kind::ManagedVariable)))
}

fn check_location(location: cudaMemLocation) -> Result {
    if location.r#type == cudaMemLocationTypeDevice {
        Session::device(location.id).map(drop)
    } else {
        Ok(())
    }
}

functions! {
    RUNTIME;
    fn cudaMalloc | hipMalloc (address: Out<Pointer>, bytes: usize) {
        address.offer(0);
        address.make(|| session()?.allocate(Kind::Device, bytes, 0))
    }
    fn cudaMallocManaged | hipMallocManaged (address: Out<Pointer>, bytes: usize, flags: u32 = 1) {
        valid(matches!(flags, cudaMemAttachGlobal | cudaMemAttachHost))?;
        address.make(|| session()?.allocate(Kind::Managed, bytes, flags))
    }
    fn cudaMallocHost | hipMallocHost (address: Out<Pointer>, bytes: usize) { cudaHostAlloc(address, bytes, 0) }
    fn cudaHostAlloc | hipHostAlloc (address: Out<Pointer>, bytes: usize, flags: u32) {
        valid(flags < 8)?;
        address.make(|| session()?.allocate(Kind::Pinned, bytes, flags))
    }
    /// HIP's higher flags choose between kinds of coherence, and ours is the strongest.
    fn hipHostMalloc(address: Out<Pointer>, bytes: usize, flags: u32 = 0) { cudaHostAlloc(address, bytes, flags & 7) }
    fn cudaMallocPitch | hipMallocPitch (address: Out<Pointer>, pitch: Out<usize>, width: usize, height: usize) {
        let row = width.checked_next_multiple_of(PITCH).ok_or(cudaErrorMemoryAllocation)?;
        pitch.set(row)?;
        cudaMalloc(address, row.saturating_mul(height))
    }
    fn cudaMalloc3D | hipMalloc3D (memory: Out<cudaPitchedPtr>, extent: cudaExtent) {
        let cudaExtent { width, height, depth } = extent;
        let pitch = width.checked_next_multiple_of(PITCH).ok_or(cudaErrorMemoryAllocation)?;
        let bytes = pitch.saturating_mul(height).saturating_mul(depth);
        memory.make(|| {
            Ok(cudaPitchedPtr { ptr: session()?.allocate(Kind::Device, bytes, 0)?, pitch, xsize: width, ysize: height })
        })
    }
    fn cudaFree | hipFree (address: Pointer) { session()?.free(address, &[Kind::Device, Kind::Managed]) }
    fn cudaFreeHost | hipFreeHost | hipHostFree (address: Pointer) { session()?.free(address, &[Kind::Pinned]) }

    fn cudaHostRegister | hipHostRegister (address: Pointer, bytes: usize, flags: u32) {
        valid(flags < 16)?;
        session()?.register(address, bytes, Kind::Registered, flags).map(drop)
    }
    fn cudaHostUnregister | hipHostUnregister (address: Pointer) { session()?.unregister(address) }
    fn cudaHostGetDevicePointer | hipHostGetDevicePointer (mapped: Out<Pointer>, address: Pointer, flags: u32) {
        valid(flags == 0)?;
        mapped.make(|| session()?.device_pointer(address))
    }
    fn cudaHostGetFlags | hipHostGetFlags (flags: Out<u32>, address: Pointer) {
        let found = session()?.allocation_at(address).filter(|it| matches!(it.kind, Kind::Pinned | Kind::Registered));
        flags.set(found.ok_or(cudaErrorInvalidValue)?.flags | cudaHostAllocMapped)
    }

    fn cudaMemGetInfo | hipMemGetInfo (free: Out<usize>, total: Out<usize>) { session()?.memory_info(free, total) }
    fn cudaPointerGetAttributes(attributes: Out<cudaPointerAttributes>, address: ConstPointer) {
        let session = session()?;
        let (r#type, device) = match session.allocation_at(address).map(|it| it.kind) {
            None => (cudaMemoryTypeUnregistered, -2),
            Some(Kind::Device | Kind::Variable | Kind::Mapped) => (cudaMemoryTypeDevice, 0),
            Some(Kind::Pinned | Kind::Registered) => (cudaMemoryTypeHost, 0),
            Some(Kind::Managed | Kind::ManagedVariable) => (cudaMemoryTypeManaged, 0),
        };
        let (devicePointer, hostPointer) = match r#type {
            cudaMemoryTypeDevice => (address, 0),
            _ => (session.device_pointer(address).unwrap_or(0), address),
        };
        attributes.set(cudaPointerAttributes { r#type, device, devicePointer, hostPointer, reserved: [0; _] })
    }
    fn cudaGetSymbolAddress | hipGetSymbolAddress (address: Out<Pointer>, symbol: ConstPointer) {
        address.make(|| Ok(registered_variable(&*session()?, symbol)?.address() as usize))
    }
    fn cudaGetSymbolSize | hipGetSymbolSize (bytes: Out<usize>, symbol: ConstPointer) {
        bytes.make(|| Ok(registered_variable(&*session()?, symbol)?.len()))
    }

    fn cudaMemPrefetchAsync @ "_ptsz" (
        address: ConstPointer, bytes: usize, to: cudaMemLocation, _flags: u32, stream: cudaStream_t = 0,
    ) {
        check_managed(address, bytes).and(check_location(to))?;
        session()?.queue(stream).map(drop)
    }
    fn cudaMemAdvise(address: ConstPointer, bytes: usize, advice: cudaMemoryAdvise, place: cudaMemLocation) {
        valid((1..=cudaMemAdviseUnsetAccessedBy).contains(&advice))?;
        check_managed(address, bytes)?;
        if advice <= cudaMemAdviseUnsetReadMostly { Ok(()) } else { check_location(place) }
    }
    fn cudaStreamAttachMemAsync @ "_ptsz" | hipStreamAttachMemAsync (
        stream: cudaStream_t, address: Pointer, bytes: usize = 0, _flags: u32 = 4,
    ) {
        check_managed(address, bytes.max(1))?;
        session()?.submit(stream, Work::nothing())
    }

    fn cudaMallocAsync @ "_ptsz" | hipMallocAsync (address: Out<Pointer>, bytes: usize, stream: cudaStream_t) {
        cudaMallocFromPoolAsync(address, bytes, session()?.current_pool(), stream)
    }
    fn cudaMallocFromPoolAsync @ "_ptsz" | hipMallocFromPoolAsync (
        address: Out<Pointer>, bytes: usize, pool: cudaMemPool_t, stream: cudaStream_t,
    ) {
        let session = session()?;
        address.make(|| session.allocate_in(&*session.queue(stream)?, pool, bytes))
    }
    fn cudaFreeAsync @ "_ptsz" | hipFreeAsync (address: Pointer, stream: cudaStream_t) {
        let session = session()?;
        session.free_in(&*session.queue(stream)?, address)
    }
    fn cudaDeviceGetDefaultMemPool | hipDeviceGetDefaultMemPool (pool: Out<cudaMemPool_t>, ordinal: c_int) {
        pool.make(|| Ok(Session::device(ordinal).and(session())?.default_pool()))
    }
    fn cudaDeviceGetMemPool | hipDeviceGetMemPool (pool: Out<cudaMemPool_t>, ordinal: c_int) {
        pool.make(|| Ok(Session::device(ordinal).and(session())?.current_pool()))
    }
    fn cudaDeviceSetMemPool | hipDeviceSetMemPool (ordinal: c_int, pool: cudaMemPool_t) {
        Session::device(ordinal).and(session())?.choose_pool(pool)
    }
    fn cudaMemPoolCreate(pool: Out<cudaMemPool_t>, properties: In<cudaMemPoolProps>) {
        let cudaMemPoolProps { handleTypes, location, maxSize, .. } = properties.get()?;
        if handleTypes != cudaMemHandleTypeNone || location.r#type != cudaMemLocationTypeDevice {
            return Err(crate::lacking::refuse("a pool that is shared, or on the host", false));
        }
        check_location(location)?;
        pool.make(|| Pool::create(&*session()?, maxSize))
    }
    fn cudaMemPoolDestroy | hipMemPoolDestroy (pool: cudaMemPool_t) {
        valid(pool.0 != session()?.default_pool().0)?;
        pool.take().map(drop)
    }
    fn cudaMemPoolTrimTo | hipMemPoolTrimTo (pool: cudaMemPool_t, kept: usize) {
        let pool = &pool.get()?.pool;
        Ok(if pool.stats().used + pool.stats().cached > kept { pool.trim() } else { Ok(()) }?)
    }
    fn cudaMemPoolGetAttribute | hipMemPoolGetAttribute (pool: cudaMemPool_t, attribute: cudaMemPoolAttr, value: Out<Void>) {
        pool.get()?.attribute(attribute, value)
    }
    fn cudaMemPoolSetAttribute | hipMemPoolSetAttribute (pool: cudaMemPool_t, attribute: cudaMemPoolAttr, value: Out<Void>) {
        pool.get()?.set_attribute(attribute, *value)
    }
    fn cudaMemPoolSetAccess(pool: cudaMemPool_t, accesses: In<cudaMemAccessDesc>, count: usize) {
        pool.get()?;
        accesses.list(count)?.into_iter().try_for_each(|it| check_location(it.location))
    }
}
