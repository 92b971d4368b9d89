//! An address on a device, as a value.

use crate::{DeviceCopy, DeviceRepr, TypeInfo};
use anywarp_hal::Class;
use std::fmt;
use std::marker::PhantomData;

/// A `T*` in a struct or a table, from [`DeviceSlice::device_ptr`](crate::DeviceSlice::device_ptr).
///
/// It keeps nothing alive and orders nothing. Name its buffer in the launch with
/// [`arg::also_reads`](crate::arg::also_reads) or [`arg::also_writes`](crate::arg::also_writes).
#[repr(transparent)]
pub struct DevicePtr<T>(u64, PhantomData<fn() -> T>);

impl<T> DevicePtr<T> {
    /// The null pointer.
    pub const NULL: Self = Self::new(0);

    /// The pointer with this address.
    pub const fn new(address: u64) -> Self {
        Self(address, PhantomData)
    }

    /// Its address.
    pub const fn address(self) -> u64 {
        self.0
    }
}

impl<T> Clone for DevicePtr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for DevicePtr<T> {}

impl<T> PartialEq for DevicePtr<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for DevicePtr<T> {}

impl<T> fmt::Debug for DevicePtr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DevicePtr({:#x})", self.0)
    }
}

// SAFETY: it is an integer, which the host never follows.
unsafe impl<T> bytemuck::Zeroable for DevicePtr<T> {}
// SAFETY: it is a transparent `u64`, so it has no padding and any bits are valid.
unsafe impl<T: 'static> bytemuck::Pod for DevicePtr<T> {}
// SAFETY: it holds a device's address as an integer, which means the same wherever it is copied.
unsafe impl<T: 'static> DeviceCopy for DevicePtr<T> {}

// SAFETY: it has the layout of a device's pointer.
unsafe impl<T: 'static> DeviceRepr for DevicePtr<T> {
    type Inner = Self;
    const INFO: TypeInfo = TypeInfo::new::<Self>(Class::Pointer);
}
