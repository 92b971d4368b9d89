//! Typed device memory that is owned.

use super::slice::acts_as_slice;
use crate::{AnyBitPattern, DeviceRepr, NoUninit, RawDeviceBuffer, Rejected};
use std::marker::PhantomData;

/// Elements in a device's memory, from [`Stream::upload`](crate::Stream::upload) or one of the
/// `alloc` methods. Most of its methods are [`DeviceSlice`](crate::DeviceSlice)'s.
///
/// Dropping it never waits: the memory is reused or released once the device is done with it. A
/// deep copy is [`Stream::duplicate`](crate::Stream::duplicate).
pub struct DeviceBuffer<T> {
    raw: RawDeviceBuffer,
    element: PhantomData<fn(T) -> T>,
}

/// Like [`DeviceBuffer`], with no way to write it.
pub struct ReadOnlyBuffer<T> {
    raw: RawDeviceBuffer,
    element: PhantomData<fn(T) -> T>,
}

acts_as_slice!(mut [T] DeviceBuffer<T>);
acts_as_slice!([T] ReadOnlyBuffer<T>);

impl<T> DeviceBuffer<T> {
    /// # Safety
    /// As for [`from_raw`](Self::from_raw), and the size and alignment fit.
    pub(crate) unsafe fn new(raw: RawDeviceBuffer) -> Self {
        Self { raw, element: PhantomData }
    }

    /// Takes bytes as elements of `T`, if their size and alignment allow.
    ///
    /// # Safety
    /// Each element is a valid `T` by the time that it is read. If the allocation has other typed
    /// handles, whatever is written through one is valid for the others. If the bytes were lent
    /// only for reading, as a `const` global's are, nothing writes them.
    pub unsafe fn from_raw(raw: RawDeviceBuffer) -> Result<Self, Rejected<RawDeviceBuffer>> {
        match raw.check_fits::<T>() {
            // SAFETY: `check_fits` has checked the size and the alignment, and the caller promises
            // that the elements are valid, through this handle and any other.
            Ok(()) => Ok(unsafe { Self::new(raw) }),
            Err(error) => Err(Rejected { error, value: raw }),
        }
    }

    /// Its bytes.
    pub fn into_raw(self) -> RawDeviceBuffer {
        self.raw
    }

    /// The same memory, which can no longer be written through this handle.
    pub fn into_read_only(self) -> ReadOnlyBuffer<T> {
        ReadOnlyBuffer { raw: self.raw, element: PhantomData }
    }

    /// The same memory as elements of `U`, if its size and alignment allow.
    pub fn into_cast<U: AnyBitPattern + NoUninit>(self) -> Result<DeviceBuffer<U>, Rejected<Self>>
    where
        T: AnyBitPattern + NoUninit,
    {
        match self.raw.check_fits::<U>() {
            // SAFETY: any bytes are valid for both types, and neither has padding.
            Ok(()) => Ok(unsafe { DeviceBuffer::new(self.raw) }),
            Err(error) => Err(Rejected { error, value: self }),
        }
    }
}

impl<T: DeviceRepr> DeviceBuffer<T> {
    /// Takes over a buffer of the type that `T` wraps, with no copy.
    pub fn from_inner(inner: DeviceBuffer<T::Inner>) -> Self {
        // SAFETY: `DeviceRepr` promises the same layout and the same valid values.
        unsafe { Self::new(inner.raw) }
    }

    /// Gives the memory back as the type that `T` wraps, with no copy.
    pub fn into_inner(self) -> DeviceBuffer<T::Inner> {
        // SAFETY: `DeviceRepr` promises the same layout and the same valid values.
        unsafe { DeviceBuffer::new(self.raw) }
    }
}
