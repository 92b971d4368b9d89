//! Copies between a device and the host's slices. A call is done with its slice when it returns.

use super::copy::check_lengths;
use super::staging::{HUGE_PAGE, Transfer};
use crate::memory::HostLease;
use crate::{
    Completion, DeviceBuffer, DeviceCopy, DeviceSlice, Error, RawDeviceBuffer, Result, Stream,
    Submission,
};
use anywarp_hal::{Cause, Command, Mode};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::task::{self, Poll};

fn empty_vec<T>(len: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| {
        Error::new(
            Cause::OutOfMemory,
            format!("the host has no room for {len} elements; download a slice at a time"),
        )
    })?;
    prefer_huge_pages(values.spare_capacity_mut());
    Ok(values)
}

/// Faulting in small pages would take several times as long as the download.
fn prefer_huge_pages<T>(room: &mut [MaybeUninit<T>]) {
    let start = room.as_mut_ptr().cast::<u8>();
    let skip = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let bytes = size_of_val(room).saturating_sub(skip) / HUGE_PAGE * HUGE_PAGE;
    if bytes > 0 {
        #[cfg(target_os = "linux")]
        // SAFETY: the pages are within `room`, and the advice changes none of their contents.
        unsafe {
            libc::madvise(start.add(skip).cast(), bytes, libc::MADV_HUGEPAGE)
        };
    }
}

impl Stream {
    /// Allocates a buffer with these elements.
    pub fn upload<T: DeviceCopy>(&self, src: &[T]) -> Result<DeviceBuffer<T>> {
        // SAFETY: it is written before anything else can see it.
        let mut buffer = unsafe { self.alloc_uninit(src.len())? };
        self.initialise(|stream| stream.upload_into(src, &mut buffer))?;
        Ok(buffer)
    }

    /// Copies `src` into a buffer of the same length. `src` is free again when this returns, though
    /// the copy may still be under way. With more than 64 MiB under way, the call waits for some.
    pub fn upload_into<T: DeviceCopy>(
        &self,
        src: &[T],
        dst: &mut DeviceSlice<T>,
    ) -> Result<Submission> {
        check_lengths(src.len(), dst.len())?;
        self.context().check_same(dst.context(), "the buffer")?;
        if src.is_empty() {
            return self.nothing();
        }
        if let Some(parent) = self.parent() {
            // A recording needs its own copy of `src`. In device memory, that copy is the quickest
            // to replay from, and pins no host memory.
            return self.copy(&*parent.upload(src)?, dst);
        }
        self.state().enter()?;
        // SAFETY: the slice has as many elements, of the same type, and is only read.
        unsafe {
            Transfer::new(self, dst.raw(), src.as_ptr().cast_mut().cast(), size_of::<T>()).upload()
        }
    }

    /// Waits for the work that writes the buffer, and returns its elements.
    pub fn download<T: DeviceCopy>(&self, src: &DeviceSlice<T>) -> Result<Vec<T>> {
        let mut values = empty_vec(src.len())?;
        self.read(src, &mut values.spare_capacity_mut()[..src.len()])?;
        // SAFETY: `read` has written that many elements.
        unsafe { values.set_len(src.len()) };
        Ok(values)
    }

    /// Like [`download`](Self::download), into a slice of the same length.
    pub fn download_into<T: DeviceCopy>(&self, src: &DeviceSlice<T>, dst: &mut [T]) -> Result<()> {
        check_lengths(src.len(), dst.len())?;
        // SAFETY: the layouts are the same, and `read` writes only valid elements.
        self.read(src, unsafe { &mut *(std::ptr::from_mut(dst) as *mut [MaybeUninit<T>]) })
    }

    /// Submits a download, and returns a future for the elements. It holds as much pinned memory.
    pub fn download_async<T: DeviceCopy>(&self, src: &DeviceSlice<T>) -> Result<Download<T>> {
        self.check_download(src.raw())?;
        let chunk = self.pinned(src.raw().len())?;
        let done = if chunk.is_empty() {
            self.nothing()?
        } else {
            let copy = Command::Copy {
                dst: chunk.address(),
                src: src.raw().address(),
                bytes: chunk.len(),
            };
            // SAFETY: both sides have that many bytes.
            unsafe { self.execute([(src.raw(), Mode::Read), (&chunk, Mode::Write)], [copy])? }
        };
        Ok(Download { chunk, done: done.into_future(), element: PhantomData })
    }

    fn read<T: DeviceCopy>(&self, src: &DeviceSlice<T>, dst: &mut [MaybeUninit<T>]) -> Result<()> {
        self.check_download(src.raw())?;
        if dst.is_empty() {
            return Ok(());
        }
        // SAFETY: both callers pass room for as many elements.
        unsafe {
            Transfer::new(self, src.raw(), dst.as_mut_ptr().cast(), size_of::<T>()).download()
        }
    }

    fn check_download(&self, src: &RawDeviceBuffer) -> Result<()> {
        self.context().check_same(src.context(), "the buffer")?;
        self.enter("download")?;
        src.check_not_recorded(Mode::Read, "download this buffer")
    }

    pub(super) fn pinned(&self, bytes: usize) -> Result<RawDeviceBuffer> {
        RawDeviceBuffer::pooled(self.context(), &self.context().0.pools.pinned, None, bytes, false)
    }

    /// Pinned memory that holds `values`.
    pub(super) fn stage<T: DeviceCopy>(&self, values: &[T]) -> Result<RawDeviceBuffer> {
        let chunk = self.pinned(size_of_val(values))?;
        // SAFETY: the chunk is pinned, new to us, and of the right size and alignment.
        unsafe {
            HostLease::new(&chunk, Mode::Write)?
                .pointer::<T>()
                .copy_from_nonoverlapping(values.as_ptr(), values.len())
        };
        Ok(chunk)
    }
}

/// Waits for a pinned chunk to be written, and copies its elements out.
fn unstage<T: DeviceCopy>(chunk: &RawDeviceBuffer, dst: &mut [MaybeUninit<T>]) -> Result<()> {
    assert_eq!(chunk.len(), size_of_val(dst));
    // SAFETY: the chunk is pinned and aligned, as long as `dst`, and leased to the host.
    unsafe {
        dst.as_mut_ptr()
            .copy_from_nonoverlapping(HostLease::new(chunk, Mode::Read)?.pointer(), dst.len())
    };
    Ok(())
}

/// A future for a buffer's elements, from [`Stream::download_async`].
#[derive(Debug)]
#[must_use = "the elements are only returned when it is awaited"]
pub struct Download<T> {
    chunk: RawDeviceBuffer,
    done: Completion,
    element: PhantomData<fn() -> T>,
}

impl<T: DeviceCopy> Future for Download<T> {
    type Output = Result<Vec<T>>;

    fn poll(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Self::Output> {
        let Self { chunk, done, .. } = self.get_mut();
        task::ready!(Pin::new(done).poll(task))?;
        let len = chunk.len() / size_of::<T>();
        let mut values = empty_vec(len)?;
        unstage(chunk, &mut values.spare_capacity_mut()[..len])?;
        // SAFETY: `unstage` has written that many elements.
        unsafe { values.set_len(len) };
        Poll::Ready(Ok(values))
    }
}
