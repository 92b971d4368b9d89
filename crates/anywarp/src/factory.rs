//! The methods of [`Context`] that make streams, pools, host memory and modules. Those types all
//! depend on `context`, so defining these methods there would make the modules depend on each
//! other.

use crate::memory::byte_size;
use crate::{
    AnyBitPattern, Context, DeviceBuffer, DeviceCopy, HostBuffer, IpcHandle, ManagedBuffer,
    MemoryPool, Module, NoUninit, PinnedBuffer, RawDeviceBuffer, Result, Source, Stream,
    StreamOptions, Zeroable,
};
use anywarp_code::Bundle;
use anywarp_compile::Program;
use anywarp_hal::MemoryKind;

impl Context {
    /// The context's own stream. It is not the driver's null stream, and is ordered with no other.
    pub fn default_stream(&self) -> Stream {
        Stream::default_of(self)
    }

    /// Creates a stream.
    pub fn new_stream(&self) -> Result<Stream> {
        self.new_stream_with(StreamOptions::new())
    }

    /// Creates a stream with a priority, a conflict policy or another overlap.
    pub fn new_stream_with(&self, options: StreamOptions) -> Result<Stream> {
        Stream::create(self, &options)
    }

    /// The pool that streams allocate from unless they are given another.
    pub fn default_pool(&self) -> MemoryPool {
        MemoryPool { blocks: self.0.pools.device.clone(), context: self.clone() }
    }

    /// Creates a pool with statistics and a limit of its own.
    pub fn new_pool(&self) -> Result<MemoryPool> {
        Ok(MemoryPool { blocks: self.0.pools.add()?, context: self.clone() })
    }

    /// Allocates `len` zeroed elements of pinned memory.
    pub fn alloc_pinned<T: DeviceCopy + Zeroable>(&self, len: usize) -> Result<PinnedBuffer<T>> {
        let raw =
            RawDeviceBuffer::pooled(self, &self.0.pools.pinned, None, byte_size::<T>(len)?, false)?;
        // SAFETY: it is new, and of a kind that the host can reach.
        unsafe { HostBuffer::zeroed(raw) }
    }

    /// Allocates `len` zeroed elements of managed memory. It is unsupported where the host can't
    /// touch such memory while the device works, as on Windows.
    pub fn alloc_managed<T: DeviceCopy + Zeroable>(&self, len: usize) -> Result<ManagedBuffer<T>> {
        if !self.device().supports_managed_memory() {
            return Err(self.device().unsupported("managed memory"));
        }
        let raw = RawDeviceBuffer::synchronous(self, MemoryKind::Managed, byte_size::<T>(len)?)?;
        // SAFETY: it is new, and of a kind that the host can reach.
        unsafe { HostBuffer::zeroed(raw) }
    }

    /// Opens a buffer of another process on the same GPU, with no copy.
    ///
    /// # Safety
    /// The handle is one that process made. It keeps the buffer until this one has been dropped and
    /// the context synchronised. Neither process writes while the other's work uses the same bytes,
    /// and likewise for two buffers that were opened on one allocation.
    pub unsafe fn open_ipc<T: AnyBitPattern + NoUninit>(
        &self,
        handle: &IpcHandle,
    ) -> Result<DeviceBuffer<T>> {
        // SAFETY: the other process keeps the buffer, and its work doesn't race with ours.
        unsafe { handle.open(self) }
    }

    /// Compiles source for this context's device, or takes it from the disk cache, and loads it.
    /// None of its code runs. The compiler reads whatever files it includes, so source is to be
    /// trusted as far as a build script is.
    pub fn compile(&self, source: Source) -> Result<Module> {
        self.state().enter()?;
        Module::compile(self, Program::new(source.0))
    }

    /// Loads precompiled code: a bundle, PTX, a cubin, a fatbin, or AMD's code object or
    /// offload bundle. PTX loads on every device.
    ///
    /// Launches are checked against what the code carries: a bundle's full signatures, the types in
    /// a mangled name, or else the parameters' sizes. Where it isn't known that a pointer is
    /// `const`, its buffer counts as written. The module has the kernels of all a bundle's units.
    ///
    /// # Safety
    /// A compiler made the code. It is checked for being whole, but a driver trusts its contents.
    pub unsafe fn load(&self, code: &[u8]) -> Result<Module> {
        // SAFETY: a compiler made the code.
        unsafe { Module::load(self, code) }
    }

    /// Loads one unit of a bundle, and reads none of the others. `anywarp-build` names each unit
    /// after its file, without the extension.
    ///
    /// # Safety
    /// As for [`load`](Self::load).
    pub unsafe fn load_unit(&self, bundle: &[u8], unit: &str) -> Result<Module> {
        self.state().enter()?;
        // SAFETY: a compiler made the bundle.
        unsafe { Module::load_bundled(self, Bundle::open(bundle)?.unit(unit)?) }
    }
}
