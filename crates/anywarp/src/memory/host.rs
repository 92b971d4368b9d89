//! Memory that both the host and a device can use. The host reaches it only through guards.

use super::slice::acts_as_slice;
use crate::process;
use crate::{DeviceCopy, RawDeviceBuffer, Result, Zeroable};
use anywarp_hal::Mode;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

/// Marks a [`HostBuffer`] as pinned.
#[derive(Debug)]
pub enum Pinned {}

/// Marks a [`HostBuffer`] as managed.
#[derive(Debug)]
pub enum Managed {}

/// Locked host memory, which a device copies at full speed and a kernel can use directly.
pub type PinnedBuffer<T> = HostBuffer<T, Pinned>;

/// Memory that moves to whichever of the host and the device uses it.
pub type ManagedBuffer<T> = HostBuffer<T, Managed>;

/// A [`PinnedBuffer`] or a [`ManagedBuffer`]. To streams it is a
/// [`DeviceSlice`](crate::DeviceSlice); the host goes through [`read`](Self::read) and
/// [`write`](Self::write).
pub struct HostBuffer<T, Kind> {
    raw: RawDeviceBuffer,
    element: PhantomData<fn(T, Kind) -> T>,
}

acts_as_slice!(mut [T, Kind] HostBuffer<T, Kind>);

impl<T: DeviceCopy, Kind> HostBuffer<T, Kind> {
    /// # Safety
    /// The memory is new, and the host can reach it.
    pub(crate) unsafe fn zeroed(raw: RawDeviceBuffer) -> Result<Self>
    where
        T: Zeroable,
    {
        // SAFETY: the host can reach the memory, and nobody else has it yet.
        unsafe { HostLease::new(&raw, Mode::Write)?.pointer::<u8>().write_bytes(0, raw.len()) };
        Ok(Self { raw, element: PhantomData })
    }

    /// Waits for the work that writes it, and lends its elements. Until the guard is dropped, a
    /// submission that would write them fails.
    pub fn read(&self) -> Result<HostRead<'_, T>> {
        self.raw.check_not_recorded(Mode::Read, "read this buffer")?;
        // SAFETY: the host can reach the memory, and the borrow keeps a `write` guard away.
        Ok(HostRead(unsafe { HostLease::new(&self.raw, Mode::Read)? }, PhantomData))
    }

    /// Waits for all work that uses it, and lends its elements for writing.
    pub fn write(&mut self) -> Result<HostWrite<'_, T>> {
        self.raw.check_not_recorded(Mode::Write, "write this buffer")?;
        // SAFETY: the host can reach the memory, and the borrow keeps other guards away.
        Ok(HostWrite(unsafe { HostLease::new(&self.raw, Mode::Write)? }, PhantomData))
    }
}

/// The host's lease on a whole allocation.
pub(crate) struct HostLease<'a> {
    raw: &'a RawDeviceBuffer,
    mode: Mode,
}

impl<'a> HostLease<'a> {
    /// # Safety
    /// The host can reach the memory, and no other host lease that conflicts is alive.
    pub(crate) unsafe fn new(raw: &'a RawDeviceBuffer, mode: Mode) -> Result<Self> {
        raw.context().state().enter()?.lease_to_host(raw.key(), mode)?;
        Ok(Self { raw, mode })
    }

    pub(crate) fn pointer<T>(&self) -> *mut T {
        if self.raw.is_empty() { std::ptr::dangling_mut() } else { self.raw.address() as *mut T }
    }

    fn elements<T>(&self) -> *mut [T] {
        std::ptr::slice_from_raw_parts_mut(self.pointer(), self.raw.len() / size_of::<T>())
    }
}

impl Drop for HostLease<'_> {
    fn drop(&mut self) {
        if !process::is_forked() {
            self.raw.context().state().order.table().end_host_lease(self.raw.key(), self.mode);
        }
    }
}

/// A [`HostBuffer`]'s elements, lent to the host for reading.
pub struct HostRead<'a, T>(HostLease<'a>, PhantomData<&'a [T]>);

/// A [`HostBuffer`]'s elements, lent to the host for writing.
pub struct HostWrite<'a, T>(HostLease<'a>, PhantomData<&'a mut [T]>);

macro_rules! lends_elements {
    ($($guard:ident)*) => {$(
        impl<T> Deref for $guard<'_, T> {
            type Target = [T];

            fn deref(&self) -> &[T] {
                // SAFETY: the elements were zeroed and only ever get valid values, and the lease
                // keeps every writer away.
                unsafe { &*self.0.elements() }
            }
        }

        impl<T: fmt::Debug> fmt::Debug for $guard<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                (**self).fmt(f)
            }
        }
    )*};
}

lends_elements!(HostRead HostWrite);

impl<T> DerefMut for HostWrite<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the elements were zeroed and only ever get valid values, and the lease keeps
        // every other access away.
        unsafe { &mut *self.0.elements() }
    }
}
