//! Typed device memory that is borrowed: what `[T]`, `&[T]` and `&mut [T]` are on the host.

use super::{element_size, resolve};
use crate::{AnyBitPattern, Context, DevicePtr, Error, NoUninit, RawDeviceBuffer, Result};
use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeBounds;

/// Elements in memory that a device can use. Every kind of buffer and view dereferences to it, so
/// a function takes `&DeviceSlice<T>` or `&mut DeviceSlice<T>` as it would take a slice.
#[repr(C)]
pub struct DeviceSlice<T> {
    raw: RawDeviceBuffer,
    element: PhantomData<fn(T) -> T>,
    /// Being unsized, it can't be swapped with another through `&mut`.
    unsized_tail: [()],
}

/// A part of a buffer, or its elements as another type, borrowed for reading.
pub struct DeviceView<'a, T> {
    raw: RawDeviceBuffer,
    borrow: PhantomData<&'a DeviceSlice<T>>,
}

/// A part of a buffer, or its elements as another type, borrowed for writing.
pub struct DeviceViewMut<'a, T> {
    raw: RawDeviceBuffer,
    borrow: PhantomData<&'a mut DeviceSlice<T>>,
}

impl<T> DeviceSlice<T> {
    /// # Safety
    /// The bytes are valid elements of `T`, whole and aligned.
    pub(super) unsafe fn from_ref(raw: &RawDeviceBuffer) -> &Self {
        // SAFETY: the other fields take no room, and the struct's layout is C's.
        unsafe {
            &*(std::ptr::slice_from_raw_parts(std::ptr::from_ref(raw).cast::<()>(), 0)
                as *const Self)
        }
    }

    /// # Safety
    /// As for `from_ref`, and any valid `T` may be written there.
    pub(super) unsafe fn from_mut(raw: &mut RawDeviceBuffer) -> &mut Self {
        // SAFETY: the other fields take no room, and the struct's layout is C's, so `raw` is at its
        // start. The result takes over the exclusive borrow.
        unsafe {
            &mut *(std::ptr::slice_from_raw_parts_mut(std::ptr::from_mut(raw).cast::<()>(), 0)
                as *mut Self)
        }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.raw.len() / element_size::<T>()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.raw.is_empty()
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        self.raw.context()
    }

    /// Its bytes.
    pub fn raw(&self) -> &RawDeviceBuffer {
        &self.raw
    }

    /// The address of its first element, to put in a struct or a table. A launch that goes through
    /// it must name the buffer with [`arg::also_reads`](crate::arg::also_reads) or
    /// [`arg::also_writes`](crate::arg::also_writes).
    pub fn device_ptr(&self) -> DevicePtr<T> {
        DevicePtr::new(self.raw.address())
    }

    fn part(&self, range: impl RangeBounds<usize>) -> Result<RawDeviceBuffer> {
        let range = resolve(range, self.len())?;
        Ok(self.raw.part(range.start * size_of::<T>()..range.end * size_of::<T>()))
    }

    /// These of its elements.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<DeviceView<'_, T>> {
        Ok(DeviceView { raw: self.part(range)?, borrow: PhantomData })
    }

    /// These of its elements, for writing.
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> Result<DeviceViewMut<'_, T>> {
        Ok(DeviceViewMut { raw: self.part(range)?, borrow: PhantomData })
    }

    /// The elements before `mid` and the rest, which two streams may write at once.
    pub fn split_at_mut(
        &mut self,
        mid: usize,
    ) -> Result<(DeviceViewMut<'_, T>, DeviceViewMut<'_, T>)> {
        if mid > self.len() {
            return Err(Error::invalid(format!("can't split {} elements at {mid}", self.len())));
        }
        let view = |raw| DeviceViewMut { raw, borrow: PhantomData };
        Ok((view(self.part(..mid)?), view(self.part(mid..)?)))
    }

    /// The same bytes as elements of `U`, if their size and alignment allow.
    pub fn cast<U: AnyBitPattern>(&self) -> Result<DeviceView<'_, U>>
    where
        T: NoUninit,
    {
        self.raw
            .check_fits::<U>()
            .map(|()| DeviceView { raw: self.raw.clone(), borrow: PhantomData })
    }

    /// The same bytes as elements of `U`, for writing, if their size and alignment allow.
    pub fn cast_mut<U: AnyBitPattern + NoUninit>(&mut self) -> Result<DeviceViewMut<'_, U>>
    where
        T: AnyBitPattern + NoUninit,
    {
        self.raw
            .check_fits::<U>()
            .map(|()| DeviceViewMut { raw: self.raw.clone(), borrow: PhantomData })
    }
}

impl<T> fmt::Debug for DeviceSlice<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "[{}; {}] at {:#x} on {}",
            std::any::type_name::<T>(),
            self.len(),
            self.raw.address(),
            self.context().device().id()
        )
    }
}

/// Makes a type with a `raw` field, which holds valid elements of `T`, act as a [`DeviceSlice`].
macro_rules! acts_as_slice {
    ([$($generics:tt)*] $ty:ty) => {
        impl<$($generics)*> std::ops::Deref for $ty {
            type Target = $crate::DeviceSlice<T>;

            #[inline]
            fn deref(&self) -> &Self::Target {
                // SAFETY: every type that is given to this macro keeps whole, aligned and valid
                // elements of `T` in `raw`.
                unsafe { $crate::DeviceSlice::from_ref(&self.raw) }
            }
        }

        impl<$($generics)*> std::fmt::Debug for $ty {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Debug::fmt(&**self, f)
            }
        }
    };
    (mut [$($generics:tt)*] $ty:ty) => {
        $crate::memory::slice::acts_as_slice!([$($generics)*] $ty);

        impl<$($generics)*> std::ops::DerefMut for $ty {
            #[inline]
            fn deref_mut(&mut self) -> &mut Self::Target {
                // SAFETY: `raw` holds whole, aligned and valid elements of `T`, and only types
                // whose elements may be written are given to this macro with `mut`.
                unsafe { $crate::DeviceSlice::from_mut(&mut self.raw) }
            }
        }
    };
}

pub(super) use acts_as_slice;

acts_as_slice!([T] DeviceView<'_, T>);
acts_as_slice!(mut [T] DeviceViewMut<'_, T>);

impl<T> Clone for DeviceView<'_, T> {
    fn clone(&self) -> Self {
        Self { raw: self.raw.clone(), borrow: PhantomData }
    }
}
