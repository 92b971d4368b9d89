//! Shares a buffer with another process on the same GPU.

use super::byte_size;
use crate::{
    AnyBitPattern, Context, DeviceBuffer, DeviceSlice, Error, NoUninit, RawDeviceBuffer, Result,
    Stream,
};
use anywarp_hal::{Address, IpcName};
use std::fmt;
use std::sync::atomic::Ordering::Relaxed;

/// Drivers share whole pages of this size, and would put other buffers in the rest of one.
const PAGE: usize = 2 << 20;
const MARK: &[u8; 4] = b"awi1";

/// What another process on the same machine needs to open a buffer, from
/// [`DeviceSlice::ipc_handle`]. Whoever has it can read and write the buffer's whole allocation.
#[derive(Clone, PartialEq, Eq)]
pub struct IpcHandle {
    vendor: [u8; 4],
    offset: u64,
    len: u64,
    name: IpcName,
}

fn vendor(context: &Context) -> [u8; 4] {
    let mut name = context.device().id().bytes().take_while(|&byte| byte != b':');
    std::array::from_fn(|_| name.next().unwrap_or(b' '))
}

fn check_gpu(context: &Context) -> Result<()> {
    if context.device().is_cpu() {
        return Err(Error::unsupported("sharing memory between processes", context.device()));
    }
    Ok(())
}

impl IpcHandle {
    /// The handle as bytes, to send through a pipe, a socket or a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (offset, len) = (self.offset.to_le_bytes(), self.len.to_le_bytes());
        [&MARK[..], &self.vendor, &offset, &len, &self.name].concat()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) returned.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let read = || {
            let (vendor, rest) = bytes.strip_prefix(MARK)?.split_first_chunk()?;
            let (offset, rest) = rest.split_first_chunk()?;
            let (len, name) = rest.split_first_chunk()?;
            let (offset, len) = (u64::from_le_bytes(*offset), u64::from_le_bytes(*len));
            Some(Self { vendor: *vendor, offset, len, name: name.try_into().ok()? })
        };
        read().ok_or_else(|| {
            Error::invalid(format!(
                "these {} bytes are not a buffer's handle; pass all that `to_bytes` returned",
                bytes.len()
            ))
        })
    }
}

impl fmt::Debug for IpcHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "IpcHandle({} bytes)", self.len)
    }
}

impl Stream {
    /// Allocates `len` zeroed elements that can be shared with another process, in multiples of
    /// 2 MiB. It is unsupported on the CPU.
    pub fn alloc_shareable<T: AnyBitPattern + NoUninit>(
        &self,
        len: usize,
    ) -> Result<DeviceBuffer<T>> {
        check_gpu(self.context())?;
        let bytes = byte_size::<T>(len)?;
        let pages = self.alloc_unpooled::<u8>(bytes.max(1).next_multiple_of(PAGE))?;
        pages.raw().allocation.is_shareable.store(true, Relaxed);
        // SAFETY: the part is aligned and holds whole elements, for which any bytes are valid.
        Ok(unsafe { DeviceBuffer::new(pages.raw().part(0..bytes)) })
    }
}

impl<T: AnyBitPattern + NoUninit> DeviceSlice<T> {
    /// A handle with which another process can open these elements, which must be from
    /// [`Stream::alloc_shareable`]. It doesn't keep them alive.
    ///
    /// Accesses are not ordered between processes: each waits for its own work, and then tells the
    /// other.
    pub fn ipc_handle(&self) -> Result<IpcHandle> {
        let (raw, context) = (self.raw(), self.context());
        check_gpu(context)?;
        if !raw.allocation.is_shareable.load(Relaxed) {
            return Err(Error::invalid(
                "this buffer can't be shared with another process; get one from `alloc_shareable`",
            ));
        }
        let (offset, len) = (raw.offset() as u64, raw.len() as u64);
        // SAFETY: that is the start of the allocation, which is alive while `self` is.
        let name =
            context.state().call(|backend| unsafe { backend.ipc_name(raw.address() - offset) })?;
        Ok(IpcHandle { vendor: vendor(context), offset, len, name })
    }
}

/// Another process's allocation, as this one sees it.
struct Mapping(Context, Address);

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: a buffer's owner is dropped once the device is done with it.
        if let Err(error) = self.0.state().call(|backend| unsafe { backend.ipc_close(self.1) }) {
            log::warn!("another process's buffer stays mapped: {error}");
        }
    }
}

impl Context {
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
        check_gpu(self)?;
        if handle.vendor != vendor(self) {
            return Err(Error::invalid(format!(
                "the buffer is on a {} device, and can't be opened on {}",
                handle.vendor.trim_ascii().escape_ascii(),
                self.device()
            )));
        }
        // SAFETY: the caller's duty.
        let opened = self.state().call(|backend| unsafe { backend.ipc_open(&handle.name) });
        let (base, size) = opened.map_err(|error| {
            let remedy = "it must be another process's, on this GPU, and still be allocated";
            error.0.during("can't open the shared buffer").note(remedy)
        })?;
        // SAFETY: the mapping has that size, and the caller answers for the other process.
        let whole = unsafe {
            RawDeviceBuffer::from_raw_parts(self, base, size, Mapping(self.clone(), base))?
        };
        let (start, end) = (handle.offset, handle.offset.saturating_add(handle.len));
        // SAFETY: any bytes are valid elements.
        Ok(unsafe { DeviceBuffer::from_raw(whole.slice(start as usize..end as usize)?)? })
    }
}
