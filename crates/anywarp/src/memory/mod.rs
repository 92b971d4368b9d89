//! Memory on a device: one untyped representation with several kinds of owner, and typed views of it.

mod buffer;
mod growable;
pub mod host;
mod ipc;
mod pool;
mod raw;
mod recorded;
mod slice;

use crate::{Error, Result};
pub use buffer::{DeviceBuffer, ReadOnlyBuffer};
pub use growable::GrowableBuffer;
pub(crate) use growable::Reservation;
pub(crate) use host::HostLease;
pub use host::{HostBuffer, HostRead, HostWrite, ManagedBuffer, PinnedBuffer};
pub use ipc::IpcHandle;
pub use pool::MemoryPool;
pub(crate) use raw::resolve;
pub use raw::{DeviceAllocation, RawDeviceBuffer};
pub(crate) use recorded::Recorded;
pub use slice::{DeviceSlice, DeviceView, DeviceViewMut};

/// The alignment of every allocation of ours.
const ALIGN: usize = 256;

/// The size of one element, which is checked at compile time to be fit for a buffer.
const fn element_size<T>() -> usize {
    const {
        assert!(size_of::<T>() > 0, "a buffer's elements can't be zero-sized");
        assert!(
            align_of::<T>() <= ALIGN,
            "a buffer's elements can't be aligned to more than 256 bytes"
        );
        size_of::<T>()
    }
}

/// The size of `len` elements.
pub(crate) fn byte_size<T>(len: usize) -> Result<usize> {
    len.checked_mul(element_size::<T>()).filter(|&bytes| bytes <= isize::MAX as usize).ok_or_else(
        || {
            Error::invalid(format!(
                "{len} elements of {} bytes are more than an address can span",
                size_of::<T>()
            ))
        },
    )
}
