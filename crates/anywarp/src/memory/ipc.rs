//! Shares a buffer with another process on the same GPU.

use crate::{
    AnyBitPattern, Context, DeviceBuffer, DeviceSlice, Error, NoUninit, RawDeviceBuffer, Result,
};
use anywarp_hal::{Address, IpcName};
use std::fmt;
use std::sync::atomic::Ordering::Relaxed;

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

impl IpcHandle {
    /// Drivers share whole pages of this size, and would put other buffers in the rest of one.
    pub(crate) const PAGE: usize = 2 << 20;

    pub(crate) fn check_supported(context: &Context) -> Result<()> {
        if context.device().is_cpu() {
            return Err(context.device().unsupported("sharing memory between processes"));
        }
        Ok(())
    }

    /// # Safety
    /// The conditions of [`Context::open_ipc`] hold.
    pub(crate) unsafe fn open<T: AnyBitPattern + NoUninit>(
        &self,
        context: &Context,
    ) -> Result<DeviceBuffer<T>> {
        IpcHandle::check_supported(context)?;
        if self.vendor != vendor(context) {
            return Err(Error::invalid(format!(
                "the buffer is on a {} device, and can't be opened on {}",
                self.vendor.trim_ascii().escape_ascii(),
                context.device()
            )));
        }
        // SAFETY: the name is one that another process made, for a buffer that it still has.
        let opened = context.state().call(|backend| unsafe { backend.ipc_open(&self.name) });
        let (base, size) = opened.map_err(|error| {
            let remedy = "it must be another process's, on this GPU, and still be allocated";
            error.0.during("can't open the shared buffer").note(remedy)
        })?;
        // SAFETY: the mapping has that size and stays open until `Mapping` is dropped. The caller
        // promises that the other process keeps the memory, and doesn't race with this one.
        let whole = unsafe {
            RawDeviceBuffer::from_raw_parts(context, base, size, Mapping(context.clone(), base))?
        };
        let (start, end) = (self.offset, self.offset.saturating_add(self.len));
        // SAFETY: any bytes are valid elements.
        Ok(unsafe { DeviceBuffer::from_raw(whole.slice(start as usize..end as usize)?)? })
    }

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

impl RawDeviceBuffer {
    /// Notes that its allocation is whole pages, in which any bytes are valid.
    pub(crate) fn mark_shareable(&self) {
        self.allocation.is_shareable.store(true, Relaxed);
    }
}

impl<T: AnyBitPattern + NoUninit> DeviceSlice<T> {
    /// A handle with which another process can open these elements, which must be from
    /// [`Stream::alloc_shareable`](crate::Stream::alloc_shareable). It doesn't keep them alive.
    ///
    /// Accesses are not ordered between processes: each waits for its own work, and then tells the
    /// other.
    pub fn ipc_handle(&self) -> Result<IpcHandle> {
        let (raw, context) = (self.raw(), self.context());
        IpcHandle::check_supported(context)?;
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
