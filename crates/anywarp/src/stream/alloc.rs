//! Allocation on a stream.

use crate::memory::byte_size;
use crate::pools::Blocks;
use crate::{
    AnyBitPattern, DeviceBuffer, DeviceCopy, IpcHandle, MemoryPool, NoUninit, RawDeviceBuffer,
    Result, Stream, Zeroable,
};
use std::sync::Arc;

impl Stream {
    /// Allocates `len` zeroed elements.
    pub fn alloc_zeros<T: Zeroable>(&self, len: usize) -> Result<DeviceBuffer<T>> {
        self.zeroed(&self.context().0.pools.device, len)
    }

    /// Allocates `len` elements that all have this value.
    pub fn alloc_filled<T: DeviceCopy + NoUninit>(
        &self,
        value: T,
        len: usize,
    ) -> Result<DeviceBuffer<T>> {
        // SAFETY: it is filled before anything else can see it.
        let mut buffer = unsafe { self.alloc_uninit(len)? };
        self.initialise(|stream| stream.fill(&mut buffer, value))?;
        Ok(buffer)
    }

    /// Allocates `len` elements and submits no fill, which suits a kernel's output.
    ///
    /// # Safety
    /// Each element is written before it is read. On a recording stream they start as zeroes, so
    /// recording the write is enough if those are valid.
    pub unsafe fn alloc_uninit<T>(&self, len: usize) -> Result<DeviceBuffer<T>> {
        // SAFETY: the caller promises to write each element before it is read.
        unsafe { self.unwritten(&self.context().0.pools.device, len) }
    }

    /// Like [`alloc_zeros`](Self::alloc_zeros), from a pool of the caller's.
    pub fn alloc_zeros_in<T: Zeroable>(
        &self,
        pool: &MemoryPool,
        len: usize,
    ) -> Result<DeviceBuffer<T>> {
        self.context().check_same(pool.context(), "the pool")?;
        self.zeroed(&pool.blocks, len)
    }

    /// Like [`alloc_uninit`](Self::alloc_uninit), from a pool of the caller's.
    ///
    /// # Safety
    /// As for [`alloc_uninit`](Self::alloc_uninit).
    pub unsafe fn alloc_uninit_in<T>(
        &self,
        pool: &MemoryPool,
        len: usize,
    ) -> Result<DeviceBuffer<T>> {
        self.context().check_same(pool.context(), "the pool")?;
        // SAFETY: the caller promises to write each element before it is read.
        unsafe { self.unwritten(&pool.blocks, len) }
    }

    /// Allocates `len` zeroed elements straight from the driver, with no pool. That is slow, but
    /// some libraries need it, and the memory goes back as soon as the device is next idle.
    pub fn alloc_unpooled<T: Zeroable>(&self, len: usize) -> Result<DeviceBuffer<T>> {
        let raw = RawDeviceBuffer::synchronous(
            self.context(),
            anywarp_hal::MemoryKind::Device,
            byte_size::<T>(len)?,
        )?;
        // SAFETY: it is new, and zeroes are a valid `T`.
        unsafe {
            self.initialise(|stream| stream.fill_bytes(&raw, &[0])).map(|()| DeviceBuffer::new(raw))
        }
    }

    /// Allocates `len` zeroed elements that can be shared with another process, in multiples of
    /// 2 MiB. It is unsupported on the CPU.
    pub fn alloc_shareable<T: AnyBitPattern + NoUninit>(
        &self,
        len: usize,
    ) -> Result<DeviceBuffer<T>> {
        IpcHandle::check_supported(self.context())?;
        let bytes = byte_size::<T>(len)?;
        let pages = self.alloc_unpooled::<u8>(bytes.max(1).next_multiple_of(IpcHandle::PAGE))?;
        pages.raw().mark_shareable();
        // SAFETY: the part is aligned and holds whole elements, for which any bytes are valid.
        Ok(unsafe { DeviceBuffer::new(pages.raw().part(0..bytes)) })
    }

    fn zeroed<T: Zeroable>(&self, blocks: &Arc<Blocks>, len: usize) -> Result<DeviceBuffer<T>> {
        // SAFETY: it is zeroed before anything else can see it, and zeroes are a valid `T`.
        unsafe {
            let buffer = self.uninit::<T>(blocks, len)?;
            self.fill_bytes(buffer.raw(), &[0]).map(|_| buffer)
        }
    }

    /// # Safety
    /// Each element is written before it is read, unless zeroes are valid and the stream is
    /// recording.
    unsafe fn uninit<T>(&self, blocks: &Arc<Blocks>, len: usize) -> Result<DeviceBuffer<T>> {
        // SAFETY: the size and alignment fit, and the caller writes each element before it is read.
        Ok(unsafe { DeviceBuffer::new(self.bytes(blocks, byte_size::<T>(len)?)?) })
    }

    /// Like `uninit`. The checker is told, so that it can report a read that comes before the write.
    unsafe fn unwritten<T>(&self, blocks: &Arc<Blocks>, len: usize) -> Result<DeviceBuffer<T>> {
        // SAFETY: the caller writes each element before it is read, so any bytes may be there.
        unsafe {
            let buffer = self.uninit::<T>(blocks, len)?;
            if self.context().device().info.checks_accesses && self.recorder().is_none() {
                let words = buffer.raw().part(0..buffer.raw().len() / 4 * 4);
                self.fill_bytes(&words, &anywarp_hal::UNWRITTEN.to_ne_bytes())?;
            }
            Ok(buffer)
        }
    }

    fn bytes(&self, blocks: &Arc<Blocks>, bytes: usize) -> Result<RawDeviceBuffer> {
        let Some((recorder, parent)) = self.recorder().zip(self.parent()) else {
            if self.timeline().is_stepping() {
                return self.allocate_in_step(blocks, bytes);
            }
            return RawDeviceBuffer::pooled(
                self.context(),
                blocks,
                Some(self.timeline()),
                bytes,
                false,
            );
        };
        // A recorded kernel doesn't run until a replay, but its output can be read before that. So
        // the buffer starts as zeroes.
        let raw = recorder.allocate(blocks, bytes, || parent.bytes(blocks, bytes))?;
        // SAFETY: the bytes have no type yet.
        unsafe { parent.fill_bytes(&raw, &[0]).map(|_| raw) }
    }
}
