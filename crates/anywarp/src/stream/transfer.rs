//! Copies between ordinary host memory and a device.
//!
//! They go through pinned chunks, so the device never holds a pointer to a borrowed slice: a call
//! is done with the slice when it returns, even one that fails.

use super::copy::check_lengths;
use crate::graph::check_not_recorded;
use crate::memory::HostLease;
use crate::{
    Completion, ConflictPolicy, DeviceBuffer, DeviceCopy, DeviceSlice, Error, RawDeviceBuffer,
    Result, Stream, Submission,
};
use anywarp_hal::{Cause, Command, Mode};
use std::collections::VecDeque;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::pin::Pin;
use std::task::{self, Poll};

/// The size of a pinned chunk.
const CHUNK: usize = 2 << 20;
/// How many chunks of a download are under way at once.
const DEPTH: usize = 3;

/// The ranges of elements that fill a chunk each. No element is split, so none can be torn.
fn chunks<T>(len: usize) -> impl Iterator<Item = Range<usize>> {
    let step = (CHUNK / size_of::<T>()).max(1);
    (0..len).step_by(step).map(move |start| start..len.min(start + step))
}

fn empty_vec<T>(len: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| {
        Error::new(
            Cause::OutOfMemory,
            format!("the host has no room for {len} elements; download a slice at a time"),
        )
    })?;
    Ok(values)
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
        let mut last = self.nothing()?;
        if let Some(recorder) = self.recorder() {
            // On the device, the snapshot is the quickest to copy and pins nothing.
            return self.copy(&*recorder.parent.upload(src)?, dst);
        }
        for range in chunks::<T>(src.len()) {
            let offset = range.start * size_of::<T>();
            last = self.move_chunk(&self.stage(&src[range])?, dst.raw(), offset, Mode::Write)?;
        }
        Ok(last)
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
            self.move_chunk(&chunk, src.raw(), 0, Mode::Read)?
        };
        Ok(Download { chunk, done: done.into_future(), element: PhantomData })
    }

    fn read<T: DeviceCopy>(&self, src: &DeviceSlice<T>, dst: &mut [MaybeUninit<T>]) -> Result<()> {
        self.check_download(src.raw())?;
        let mut ranges = chunks::<T>(dst.len());
        let mut under_way = VecDeque::new();
        loop {
            for range in ranges.by_ref().take(DEPTH - under_way.len()) {
                let chunk = self.pinned(range.len() * size_of::<T>())?;
                self.move_chunk(&chunk, src.raw(), range.start * size_of::<T>(), Mode::Read)?;
                under_way.push_back((range, chunk));
            }
            let Some((range, chunk)) = under_way.pop_front() else { return Ok(()) };
            unstage(&chunk, &mut dst[range])?;
        }
    }

    fn check_download(&self, src: &RawDeviceBuffer) -> Result<()> {
        self.context().check_same(src.context(), "the buffer")?;
        self.enter("download")?;
        check_not_recorded(self.context(), Some((src, Mode::Read)), "download this buffer")
    }

    fn pinned(&self, bytes: usize) -> Result<RawDeviceBuffer> {
        RawDeviceBuffer::pooled(self.context(), &self.context().0.pinned_blocks, None, bytes)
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

    /// Copies a pinned chunk into `buffer` at `offset` if `mode` is `Write`, and else out of it.
    fn move_chunk(
        &self,
        chunk: &RawDeviceBuffer,
        buffer: &RawDeviceBuffer,
        offset: usize,
        mode: Mode,
    ) -> Result<Submission> {
        let (near, far, bytes) = (chunk.address(), buffer.address() + offset as u64, chunk.len());
        let (command, chunk_mode) = match mode {
            Mode::Write => (Command::Copy { dst: far, src: near, bytes }, Mode::Read),
            Mode::Read => (Command::Copy { dst: near, src: far, bytes }, Mode::Write),
        };
        // The first chunk claims the whole buffer, so a transfer is refused whole or not at all.
        let policy = if offset == 0 { self.conflict_policy() } else { ConflictPolicy::Wait };
        self.enqueue_as(
            policy,
            &[chunk.claim(chunk_mode), buffer.claim(mode)],
            |backend, stream| {
                // SAFETY: the claims cover both sides, and the callers move whole, valid elements.
                unsafe { backend.execute(stream, command) }
            },
        )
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
