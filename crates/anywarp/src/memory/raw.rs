//! Untyped device memory: a shared allocation, an offset and a length.

use crate::loaded::Loaded;
use crate::order::{Claim, Key, Timeline};
use crate::pools::{Bin, Block, Blocks};
use crate::state::{Owner, Resource, State, Touch};
use crate::sync::lock;
use crate::{Context, Error, Result};
use anywarp_hal::{Address, Image, MemoryKind, Mode};
use std::ffi::c_void;
use std::fmt;
use std::ops::{Bound, Range, RangeBounds};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};

/// Memory that another library allocated, and frees when this value is dropped.
///
/// # Safety
/// The methods always return the same. The bytes are allocated in that context, can be written, and
/// stay so until the value is dropped. While anywarp has it, nothing else touches them, except in
/// an order that the caller has established against anywarp's work.
pub unsafe trait DeviceAllocation: Send + 'static {
    /// The context that the memory really belongs to.
    fn context(&self) -> &Context;
    /// The address of its first byte.
    fn address(&self) -> u64;
    /// Its size in bytes.
    fn size(&self) -> usize;
}

/// A range of bytes in an allocation on a device.
///
/// Cloning shares the allocation, which is released when its last handle is gone and the device is
/// done with it. Safe code can't write through one.
#[derive(Clone)]
pub struct RawDeviceBuffer {
    pub(super) allocation: Arc<Allocation>,
    /// The first byte's address. A launch's parameter slot points at this field.
    address: Address,
    len: usize,
}

pub(super) struct Allocation {
    base: Address,
    key: Key,
    /// How many of its handles are held by graphs.
    pub(super) recorded: AtomicUsize,
    /// Another process may be given it: it is whole pages, in which any bytes are valid.
    pub(super) is_shareable: AtomicBool,
    /// Another library has had it, and may have work on it that no lease covers.
    pub(super) was_exported: AtomicBool,
    source: Source,
    /// Declared after `source`, so that the memory is retired before the context closes.
    context: Context,
}

enum Source {
    Empty,
    /// Allocated and freed synchronously, with this size.
    Driver(MemoryKind, usize),
    /// A pool's block, reused in stream order.
    Pool(Arc<Blocks>, Bin),
    /// Somebody else's: a borrowed pointer's owner, or a [`DeviceAllocation`].
    Lent(Mutex<Option<Owner>>),
    /// Addresses of which the first part has memory.
    Reserved(Arc<super::Reservation>),
    /// No memory, but a handle of the driver's, which was made from this and takes so many bytes.
    Image(Box<Image>, usize),
    /// A module's global, which has the module's leases.
    Global(#[expect(dead_code, reason = "it keeps the module loaded")] Arc<Loaded>),
}

impl Source {
    /// Gives the memory back to where it came from, to be reused once its leases have ended.
    fn release(&self, state: &State, base: Address, key: Key) {
        let resource = match self {
            Self::Global(_) => return,
            Self::Pool(blocks, bin) => {
                return blocks.give_back(Block { address: base, bin: *bin, key });
            }
            Self::Empty => None,
            Self::Driver(kind, size) => Some(Resource::Memory(*kind, base, *size)),
            Self::Image(image, bytes) => Some(Resource::Image(image.clone(), base, *bytes)),
            Self::Reserved(reservation) => Some(Resource::Reserved(reservation.clone())),
            Self::Lent(owner) => lock(owner).take().map(Resource::Value),
        };
        state.retire_leased(&[key], resource);
    }
}

/// An exported allocation that has no handle left, but that another library's work may still use.
/// `state::returned` keeps it until the context has been waited for.
struct HeldBack {
    base: Address,
    key: Key,
    source: Source,
    state: Arc<State>,
    /// A context that can be opened again stays open, so that its next user gets the memory back.
    _context: Option<Context>,
}

impl Drop for HeldBack {
    fn drop(&mut self) {
        self.source.release(&self.state, self.base, self.key);
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let (state, base, key) = (self.context.state(), self.base, self.key);
        let bytes = match (*self.was_exported.get_mut(), &self.source) {
            (true, Source::Pool(_, Bin { size, .. }) | Source::Driver(_, size)) => *size,
            (true, Source::Reserved(reservation)) => reservation.mapped(),
            (true, Source::Global(_)) => 0,
            // Lent memory goes back to its owner under DLPack's rules, as if the consumer had got
            // it from that owner directly.
            _ => return self.source.release(state, base, key),
        };
        let source = std::mem::replace(&mut self.source, Source::Empty);
        let _context = (!self.context.0.is_separate).then(|| self.context.clone());
        state.hold_back(
            Box::new(HeldBack { base, key, source, state: state.clone(), _context }),
            bytes,
        );
    }
}

impl RawDeviceBuffer {
    fn new(context: &Context, base: Address, len: usize, key: Option<Key>, source: Source) -> Self {
        let key = key.unwrap_or_else(|| context.state().order.table().add());
        Self {
            allocation: Arc::new(Allocation {
                context: context.clone(),
                base,
                key,
                recorded: AtomicUsize::new(0),
                is_shareable: AtomicBool::new(false),
                was_exported: AtomicBool::new(false),
                source,
            }),
            address: base,
            len,
        }
    }

    pub(crate) fn synchronous(context: &Context, kind: MemoryKind, bytes: usize) -> Result<Self> {
        if bytes == 0 {
            return Self::empty(context);
        }
        let address = context
            .0
            .pools
            .retry(bytes, || context.state().call(|backend| backend.alloc(kind, bytes)))?;
        Ok(Self::new(context, address, bytes, None, Source::Driver(kind, bytes)))
    }

    /// Makes an array of this size, a texture or a surface. It is one byte at the address of its handle, so
    /// that it has leases as memory does.
    ///
    /// # Safety
    /// The image is as the HAL asks. Nothing copies to or from the result, or gives it to a user.
    pub(crate) unsafe fn image(context: &Context, image: Image, bytes: usize) -> Result<Self> {
        // SAFETY: the caller vouches for the image.
        let create = || context.state().call(|backend| unsafe { backend.create_image(&image) });
        context.state().reclaim_if_much()?;
        let handle = context.0.pools.retry(bytes, create)?;
        Ok(Self::new(context, handle, 1, None, Source::Image(image.into(), bytes)))
    }

    /// Memory for `stream` to use, or with `None`, the host.
    pub(crate) fn pooled(
        context: &Context,
        blocks: &Arc<Blocks>,
        stream: Option<&Arc<Timeline>>,
        bytes: usize,
        is_temporary: bool,
    ) -> Result<Self> {
        if bytes == 0 {
            return Self::empty(context);
        }
        let Block { address, bin, key } =
            context.0.pools.take(blocks, stream, bytes, is_temporary)?;
        Ok(Self::new(context, address, bytes, Some(key), Source::Pool(blocks.clone(), bin)))
    }

    pub(super) fn reserved(
        context: &Context,
        address: Address,
        bytes: usize,
        reservation: Arc<super::Reservation>,
    ) -> Self {
        Self::new(context, address, bytes, None, Source::Reserved(reservation))
    }

    pub(crate) fn global(
        context: &Context,
        module: &Arc<Loaded>,
        address: Address,
        bytes: usize,
        key: Key,
    ) -> Self {
        Self::new(context, address, bytes, Some(key), Source::Global(module.clone()))
    }

    fn empty(context: &Context) -> Result<Self> {
        context.state().enter().map(|_| Self::new(context, 0, 0, None, Source::Empty))
    }

    /// Borrows `bytes` bytes at `address`. `owner` is dropped when the last handle is gone and the
    /// device is done with them, on another thread or in [`Context::synchronize`]. If the call
    /// fails, it is dropped at once.
    ///
    /// # Safety
    /// The bytes can be used by the device in `context`, until `owner` is dropped. Meanwhile
    /// nothing else touches them, another buffer over them included, except in an order that the
    /// caller has established against this buffer's work.
    pub unsafe fn from_raw_parts(
        context: &Context,
        address: u64,
        bytes: usize,
        owner: impl Send + 'static,
    ) -> Result<Self> {
        context.state().enter()?;
        if bytes > 0 && address == 0
            || bytes > isize::MAX as usize
            || address.checked_add(bytes as u64).is_none()
        {
            return Err(Error::invalid(format!(
                "{bytes} bytes at {address:#x} can't be an allocation"
            )));
        }
        Ok(Self::new(
            context,
            address,
            bytes,
            None,
            Source::Lent(Mutex::new(Some(Box::new(owner)))),
        ))
    }

    /// Takes over another library's allocation. It is dropped when the last handle is gone and the
    /// device is done with it, on another thread or in [`Context::synchronize`].
    pub fn from_allocation(allocation: impl DeviceAllocation) -> Result<Self> {
        let (context, address, bytes) =
            (allocation.context().clone(), allocation.address(), allocation.size());
        // SAFETY: `DeviceAllocation` promises that the bytes are allocated in that context until
        // the value is dropped, and that nothing else touches them out of order.
        unsafe { Self::from_raw_parts(&context, address, bytes, allocation) }
    }

    /// What recorded work touches if it uses the buffer in this mode. A buffer is identified by its
    /// addresses, so that two that were borrowed over the same memory keep their order. A global is
    /// identified by its module's key, which is all that the module's launches claim.
    pub(crate) fn touch(&self, mode: Mode) -> Touch {
        let Claim { key, range, mode } = self.claim(mode);
        Touch { space: if self.is_global() { key.index() } else { Touch::MEMORY }, range, mode }
    }

    /// Fails if this thread is recording work that conflicts with the host's use of the buffer in
    /// this mode. The user would expect `call` to wait for that work, which runs only on replay.
    pub(crate) fn check_not_recorded(&self, mode: Mode, call: &str) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        self.context().state().check_not_recorded(Some(&self.touch(mode)), call)
    }

    /// The context that it belongs to.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.allocation.context
    }

    /// The device's address of its first byte. Work that uses it must be told to the runtime, as
    /// with [`Stream::submit`](crate::Stream::submit) or
    /// [`arg::also_reads`](crate::arg::also_reads).
    pub fn address(&self) -> u64 {
        self.address
    }

    /// How far into its allocation it starts, in bytes.
    #[inline]
    pub fn offset(&self) -> usize {
        (self.address - self.allocation.base) as usize
    }

    /// Its length in bytes.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no bytes.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether no other handle has its allocation. A graph that uses it doesn't count.
    pub fn is_unique(&self) -> bool {
        super::recorded::other_handles(&self.allocation) == 1 && !self.is_global()
    }

    /// What tells whether its allocation still has a handle.
    pub(crate) fn watch(&self) -> std::sync::Weak<dyn Send + Sync> {
        Arc::downgrade(&self.allocation) as _
    }

    pub(crate) fn is_global(&self) -> bool {
        matches!(self.allocation.source, Source::Global(_))
    }

    /// Whether it is virtual memory, which only its own device can reach.
    pub(crate) fn is_reserved(&self) -> bool {
        matches!(self.allocation.source, Source::Reserved(_))
    }

    /// The driver's pool that it is from.
    pub(crate) fn native_pool(&self) -> Option<anywarp_hal::Pool> {
        match &self.allocation.source {
            Source::Pool(blocks, _) => blocks.native(),
            _ => None,
        }
    }

    /// Notes that another library may have enqueued work on it.
    #[cfg(feature = "dlpack")]
    pub(crate) fn mark_exported(&self) {
        // Whoever drops the last handle sees this, since dropping an `Arc` orders what came before.
        self.allocation.was_exported.store(true, std::sync::atomic::Ordering::Relaxed);
    }

    /// Another handle, to these of its bytes.
    pub fn slice(&self, bytes: impl RangeBounds<usize>) -> Result<Self> {
        resolve(bytes, self.len).map(|range| self.part(range))
    }

    pub(crate) fn part(&self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.len);
        Self {
            allocation: self.allocation.clone(),
            address: self.address + range.start as u64,
            len: range.len(),
        }
    }

    pub(crate) fn key(&self) -> Key {
        self.allocation.key
    }

    #[inline]
    pub(crate) fn claim(&self, mode: Mode) -> Claim {
        let start = self.address as usize;
        Claim { key: self.allocation.key, range: start..start + self.len, mode }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let end = |buffer: &Self| buffer.address + buffer.len as u64;
        self.address.max(other.address) < end(self).min(end(other))
    }

    /// Where a launch reads the address from.
    #[inline]
    pub(crate) fn slot(&self) -> *mut c_void {
        (&raw const self.address).cast_mut().cast()
    }

    /// Fails unless the bytes can be elements of `T`.
    pub(crate) fn check_fits<T>(&self) -> Result<()> {
        let (name, size, align) =
            (std::any::type_name::<T>(), super::element_size::<T>(), align_of::<T>());
        if !self.len.is_multiple_of(size) {
            return Err(Error::invalid(format!(
                "{} bytes are not a whole number of {name}, which takes {size}",
                self.len
            )));
        }
        if !self.address.is_multiple_of(align as u64) {
            let offset = self.offset();
            return Err(Error::invalid(format!(
                "{name} must be aligned to {align} bytes, and the buffer, at offset {offset}, is not"
            )));
        }
        Ok(())
    }
}

/// The range, checked against a length.
pub(crate) fn resolve(range: impl RangeBounds<usize>, len: usize) -> Result<Range<usize>> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start as u128,
        Bound::Excluded(&start) => start as u128 + 1,
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&end) => end as u128 + 1,
        Bound::Excluded(&end) => end as u128,
        Bound::Unbounded => len as u128,
    };
    if start > end || end > len as u128 {
        return Err(Error::invalid(format!(
            "the range {start}..{end} is not within the length {len}"
        )));
    }
    Ok(start as usize..end as usize)
}

impl fmt::Debug for RawDeviceBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes at {:#x} on {}", self.len, self.address, self.context().device().id())
    }
}
