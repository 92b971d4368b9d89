//! A buffer that grows where it is, on virtual memory.

use super::byte_size;
use super::slice::acts_as_slice;
use crate::sync::lock;
use crate::{Context, Error, RawDeviceBuffer, Result, Stream, Zeroable};
use anywarp_hal::{self as hal, Address, Cause, VirtualMemory};
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};

/// A buffer grows by at least this part of its memory, so that it seldom has to.
const SMALLEST_STEP: usize = 16;

/// Elements on a device whose number can grow, up to a capacity, with no copy. Their address never
/// changes, so pending work and graphs go on using the ones that they were given.
///
/// Only addresses are set aside for the capacity, which can be far more than the device's memory.
///
/// ```
/// # let ctx = anywarp::Context::new(&anywarp::Device::best()?)?;
/// # let stream = ctx.default_stream();
/// let mut cache = ctx.reserve::<f32>(1 << 32)?;
/// for token in 0..3 {
///     stream.resize(&mut cache, token + 1)?;
///     stream.fill(&mut *cache.slice_mut(token..)?, token as f32)?;
/// }
/// assert_eq!(stream.download(&cache)?, [0.0, 1.0, 2.0]);
/// # Ok::<(), anywarp::Error>(())
/// ```
pub struct GrowableBuffer<T> {
    raw: RawDeviceBuffer,
    /// The capacity. No handle that reaches past the mapped part is given out.
    whole: RawDeviceBuffer,
    reservation: Arc<Reservation>,
    elements: PhantomData<T>,
}

acts_as_slice!(mut [T] GrowableBuffer<T>);

/// A range of addresses, of which the first part has memory.
pub(crate) struct Reservation {
    address: Address,
    bytes: usize,
    granule: usize,
    /// Where each mapping ends, from `address`.
    ends: Mutex<Vec<usize>>,
}

fn virtual_memory(backend: &dyn hal::Context) -> hal::Result<&dyn VirtualMemory> {
    let lacking = || hal::Error::new(Cause::Unsupported, "the device has no virtual memory");
    backend.virtual_memory().ok_or_else(lacking)
}

impl Reservation {
    pub(crate) fn mapped(&self) -> usize {
        lock(&self.ends).last().copied().unwrap_or(0)
    }

    /// Maps memory up to `end`, or the granule's end.
    fn extend(&self, backend: &dyn hal::Context, end: usize) -> hal::Result<()> {
        let (memory, start) = (virtual_memory(backend)?, self.mapped());
        let end = end.next_multiple_of(self.granule).min(self.bytes);
        let pages = memory.create_pages(end - start)?;
        // SAFETY: the addresses are reserved and vacant, and the mapping alone then keeps the pages.
        unsafe {
            let mapped = memory.map(self.address + start as u64, end - start, pages);
            lock(&self.ends).extend(mapped.is_ok().then_some(end));
            mapped.and(memory.release_pages(pages))
        }
    }

    /// # Safety
    /// Nothing uses it, or will, and this is called once.
    pub(crate) unsafe fn release(&self, backend: &dyn hal::Context) -> hal::Result<()> {
        let (memory, mut start) = (virtual_memory(backend)?, 0);
        // SAFETY: each mapping is undone as it was made, and then all the addresses are vacant.
        unsafe {
            for end in std::mem::take(&mut *lock(&self.ends)) {
                memory.unmap(self.address + start as u64, end - start)?;
                start = end;
            }
            memory.unreserve(self.address, self.bytes)
        }
    }
}

impl<T> GrowableBuffer<T> {
    /// The most elements that it can have.
    pub fn capacity(&self) -> usize {
        self.whole.len() / size_of::<T>()
    }
}

impl Context {
    /// An empty buffer, which [`Stream::resize`] can give up to `capacity` elements.
    pub fn reserve<T>(&self, capacity: usize) -> Result<GrowableBuffer<T>> {
        let wanted = byte_size::<T>(capacity)?;
        let reserve = |backend: &dyn hal::Context| {
            let memory = virtual_memory(backend)?;
            let granule = memory.granule()?;
            let bytes = wanted.max(1).next_multiple_of(granule);
            let explain = |error: hal::Error| {
                error.during(format_args!("can't set aside addresses for {wanted} bytes"))
            };
            let address = memory.reserve(bytes, 0).map_err(explain)?;
            Ok(Arc::new(Reservation { address, bytes, granule, ends: Mutex::default() }))
        };
        let reservation = self.0.pools.retry(0, || self.state().call(reserve))?;
        let whole =
            RawDeviceBuffer::reserved(self, reservation.address, wanted, reservation.clone());
        Ok(GrowableBuffer { raw: whole.part(0..0), whole, reservation, elements: PhantomData })
    }

    /// Lends the device's virtual memory, for the toolkit. This has no stable interface.
    #[doc(hidden)]
    pub fn with_virtual_memory<T>(
        &self,
        work: impl FnOnce(&dyn VirtualMemory) -> hal::Result<T>,
    ) -> Result<T> {
        self.state().call(|backend| work(virtual_memory(backend)?))
    }
}

impl Stream {
    /// Changes a buffer's length. New elements are zeroed on this stream, as by
    /// [`alloc_zeros`](Self::alloc_zeros). Memory is taken as it is needed, and goes back when the buffer is
    /// dropped. After an error the buffer is as it was. It can't grow on a recording stream, since every
    /// replay would zero the new elements.
    pub fn resize<T: Zeroable>(&self, buffer: &mut GrowableBuffer<T>, len: usize) -> Result<()> {
        self.context().check_same(buffer.context(), "the buffer")?;
        if len > buffer.capacity() {
            return Err(Error::invalid(format!(
                "a buffer with a capacity of {} can't grow to {len} elements; reserve more",
                buffer.capacity()
            )));
        }
        if len > buffer.len() {
            self.enter("grow a buffer")?;
        }
        let (bytes, mapped) = (len * size_of::<T>(), buffer.reservation.mapped());
        if bytes > mapped {
            let extend = |end| self.state().call(|backend| buffer.reservation.extend(backend, end));
            let is_done =
                |result: Result<()>| result.is_ok() || buffer.reservation.mapped() >= bytes;
            if !is_done(extend(bytes.max(mapped + mapped / SMALLEST_STEP))) {
                self.context().0.pools.retry(bytes - mapped, || extend(bytes))?;
            }
        }
        let added = buffer.whole.part(buffer.raw.len().min(bytes)..bytes);
        // SAFETY: the bytes are mapped, and zeroes are valid elements.
        unsafe { self.fill_bytes(&added, &[0])? };
        buffer.raw = buffer.whole.part(0..bytes);
        Ok(())
    }
}
