//! Moves bytes between ordinary host memory and a device, by the method that suits their size.
//!
//! A small upload is left to the driver, if that won't wait. The rest go through pinned chunks,
//! which several threads fill or empty while the device moves others. Either way the device holds
//! no pointer to the host's bytes once a call returns, even one that fails.

use super::bypass;
use crate::memory::HostLease;
use crate::sync::lock;
use crate::{ConflictPolicy, RawDeviceBuffer, Result, Stream, Submission};
use anywarp_hal::{Command, Direct, Mode};
use anywarp_pool::Pool;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

/// The size of a huge page, and of the largest chunk.
pub(super) const HUGE_PAGE: usize = 2 << 20;
/// Below this, a chunk's own costs outweigh what overlapping it gains.
const SMALLEST_CHUNK: usize = 256 << 10;
/// The most threads on one transfer. With fewer, a download is limited by the page faults of its
/// new `Vec`, and not by the bus.
const MAX_THREADS: usize = 16;

/// The threads that copy chunks. They start with the first transfer that has several.
static HELPERS: LazyLock<Pool> = LazyLock::new(|| {
    Pool::new(std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS))
});

/// A transfer between a buffer and as many bytes of the host's.
pub(super) struct Transfer<'a> {
    stream: &'a Stream,
    buffer: &'a RawDeviceBuffer,
    host: *mut u8,
    /// The bytes in a chunk. No element is split, so none can be torn.
    step: usize,
    /// How much shorter the first chunk is, so that no two threads fault on one page.
    lead: usize,
    /// The next chunk that nobody has taken.
    next: AtomicUsize,
}

// SAFETY: each of the host's bytes is touched by the one thread that took its chunk.
unsafe impl Sync for Transfer<'_> {}

impl<'a> Transfer<'a> {
    /// The buffer is of the stream's context and not empty, and has elements of `unit` bytes.
    pub(super) fn new(
        stream: &'a Stream,
        buffer: &'a RawDeviceBuffer,
        host: *mut u8,
        unit: usize,
    ) -> Self {
        let size = (buffer.len() / 8).next_power_of_two().clamp(SMALLEST_CHUNK, HUGE_PAGE);
        let step = (size / unit).max(1) * unit;
        let lead = if step == HUGE_PAGE { host.addr() % step / unit * unit } else { 0 };
        Self { stream, buffer, host, step, lead, next: AtomicUsize::new(0) }
    }

    /// # Safety
    /// The host's bytes can be read, and are valid elements of the buffer.
    pub(super) unsafe fn upload(&self) -> Result<Submission> {
        let (dst, src, bytes) = (self.buffer.address(), self.host as u64, self.buffer.len());
        let direct = self.stream.state().order.backend.can_upload(src, bytes);
        // That would cut a step in two, while a copy from a chunk can be part of its graph.
        if direct != Direct::Never && !self.stream.timeline().holds_back() {
            let mut is_sent = false;
            // SAFETY: the stream is alive, and the back end is done with the host's side on return.
            let token = self.stream.enqueue(
                &[self.buffer.claim(Mode::Write)],
                |backend, stream| unsafe {
                    // Only now is it known whether the stream must wait for another.
                    is_sent = direct == Direct::Always || backend.query_stream(stream)?;
                    if is_sent { backend.upload(stream, dst, src, bytes) } else { Ok(()) }
                },
            )?;
            if is_sent {
                return Ok(token);
            }
        }
        self.share(Mode::Write, &|| {
            while let Some((range, chunk)) = self.take()? {
                // SAFETY: the chunk is pinned, and ours alone.
                let lease = unsafe { HostLease::new(&chunk, Mode::Write)? };
                // SAFETY: the range is within the host's bytes, and as long as the aligned chunk.
                unsafe { bypass::copy(self.host.add(range.start), lease.pointer(), range.len()) };
                drop(lease);
                self.submit(&chunk, range.start, Mode::Write)?;
            }
            Ok(())
        })?;
        Ok(self.stream.last_submission())
    }

    /// # Safety
    /// The host's bytes can be written, with the buffer's elements.
    pub(super) unsafe fn download(&self) -> Result<()> {
        if self.stream.context().device().is_cpu() {
            let (dst, src, bytes) = (self.host as u64, self.buffer.address(), self.buffer.len());
            // SAFETY: the CPU reaches any memory, and a wait for it ends only once the copy is done
            // or skipped, even after a fault.
            let token = self.stream.enqueue(
                &[self.buffer.claim(Mode::Read)],
                |backend, stream| unsafe {
                    backend.execute(stream, Command::Copy { dst, src, bytes })
                },
            )?;
            return Ok(self.stream.state().order.wait(&token.ticket())?);
        }
        self.share(Mode::Read, &|| {
            // A thread's next chunk is on its way while it empties one.
            let mut arriving = None;
            loop {
                let next = self.take()?;
                if let Some((range, chunk)) = &next {
                    self.submit(chunk, range.start, Mode::Read)?;
                }
                if let Some((range, chunk)) = std::mem::replace(&mut arriving, next) {
                    // SAFETY: the chunk is pinned, and ours alone.
                    let lease = unsafe { HostLease::new(&chunk, Mode::Read)? };
                    // SAFETY: the range is within the host's bytes, and as long as the chunk.
                    unsafe {
                        self.host
                            .add(range.start)
                            .copy_from_nonoverlapping(lease.pointer(), range.len())
                    };
                }
                if arriving.is_none() {
                    return Ok(());
                }
            }
        })
    }

    fn chunks(&self) -> usize {
        (self.lead + self.buffer.len()).div_ceil(self.step)
    }

    /// Has threads do `work` until no chunk is left. `mode` is what they do to the buffer.
    fn share(&self, mode: Mode, work: &(dyn Fn() -> Result<()> + Sync)) -> Result<()> {
        if self.chunks() == 1 {
            return work();
        }
        // An empty step claims the buffer first, so a transfer is refused whole or not at all.
        self.stream.enqueue(&[self.buffer.claim(mode)], |_, _| Ok(()))?;
        let outcome = Mutex::new(Ok(()));
        HELPERS.share(self.chunks() - 1, &|| {
            if let Err(error) = work() {
                self.next.fetch_max(self.chunks(), Relaxed);
                *lock(&outcome) = Err(error);
            }
        });
        lock(&outcome).clone()
    }

    /// The next range of the transfer, and pinned memory of its length.
    fn take(&self) -> Result<Option<(Range<usize>, RawDeviceBuffer)>> {
        let (index, bytes) = (self.next.fetch_add(1, Relaxed), self.buffer.len());
        if index >= self.chunks() {
            return Ok(None);
        }
        let edge = |index: usize| (index * self.step).saturating_sub(self.lead).min(bytes);
        let range = edge(index)..edge(index + 1);
        // Rounding up leaves few distinct sizes, so the pool nearly always has a block cached.
        let block = self.stream.pinned(self.step.min(bytes).next_power_of_two())?;
        Ok(Some((range.clone(), block.part(0..range.len()))))
    }

    /// Copies a chunk into the buffer at `offset` if `mode` is `Write`, and else out of it.
    fn submit(&self, chunk: &RawDeviceBuffer, offset: usize, mode: Mode) -> Result<()> {
        let (near, far, bytes) =
            (chunk.address(), self.buffer.address() + offset as u64, chunk.len());
        let (command, chunk_mode) = match mode {
            Mode::Write => (Command::Copy { dst: far, src: near, bytes }, Mode::Read),
            Mode::Read => (Command::Copy { dst: near, src: far, bytes }, Mode::Write),
        };
        let (stream, is_alone) = (self.stream, self.chunks() == 1);
        if is_alone && mode == Mode::Write {
            // SAFETY: the command stays within both sides, and the elements are whole and valid.
            return unsafe {
                stream.execute([(chunk, chunk_mode), (self.buffer, mode)], [command])
            }
            .map(drop);
        }
        let policy = if is_alone { stream.conflict_policy() } else { ConflictPolicy::Wait };
        let claims = [chunk.claim(chunk_mode), self.buffer.claim(mode)];
        // SAFETY: the claims cover both sides, and the elements are whole and valid.
        let token = stream.enqueue_as(policy, &claims, &mut |backend, stream| unsafe {
            backend.execute(stream, command)
        })?;
        if !is_alone {
            stream.state().order.mark(stream.timeline(), token.number)?;
        }
        Ok(())
    }
}
