//! The memory that the checker shares with instrumented kernels, as `anywarp/cpu/check/abi.h`
//! states it.

use super::MAX_THREADS;
use std::ffi::c_char;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;

/// Who made an access and when.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Stamp(u64);

impl Stamp {
    /// The width of a thread's number together with the two flags for other readers.
    pub(super) const THREAD_BITS: u32 = MAX_THREADS.ilog2() + 2;
    pub(crate) const LAST_PASS: u32 = u32::MAX >> Self::THREAD_BITS;

    pub(crate) fn new(serial: u32, pass: u32) -> Self {
        Self(u64::from(serial) << 32 | u64::from(pass) << Self::THREAD_BITS)
    }

    pub(crate) fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    pub(crate) fn serial(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub(crate) fn pass(self) -> u32 {
        self.0 as u32 >> Self::THREAD_BITS
    }

    /// Whether it stands for the reads of other lanes of its warp too.
    pub(crate) fn has_other_lanes(self) -> bool {
        self.0 & MAX_THREADS as u64 != 0
    }

    /// Whether it stands for the reads of other warps too.
    pub(crate) fn has_other_warps(self) -> bool {
        self.0 & (2 * MAX_THREADS) as u64 != 0
    }

    pub(crate) fn thread(self) -> usize {
        self.0 as usize % MAX_THREADS
    }
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Span {
    pub(crate) base: usize,
    pub(crate) bytes: usize,
    pub(crate) shadow: usize,
    pub(crate) writable: u32,
    pub(crate) shared: u32,
}

impl Span {
    /// Memory in which no race is looked for.
    pub(crate) fn plain(range: Range<usize>, writable: bool) -> Self {
        Self { base: range.start, bytes: range.len(), writable: writable.into(), ..Self::default() }
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.base..self.base + self.bytes
    }

    /// The size of the shadow of so much memory: four planes of cells of two stamps.
    pub(crate) fn shadow_bytes(bytes: usize) -> usize {
        4 * (bytes / 4 + 2) * 2 * size_of::<Stamp>()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
#[allow(dead_code, reason = "kernel code makes the values")]
pub(crate) enum Access {
    Read,
    Write,
    Atomic,
    UnorderedRead,
    UnorderedWrite,
}

impl Access {
    pub(crate) fn writes(self) -> bool {
        !matches!(self, Self::Read | Self::UnorderedRead)
    }

    pub(crate) fn noun(self) -> &'static str {
        if self.writes() { "write" } else { "read" }
    }
}

#[derive(Clone, Copy)]
#[repr(u32)]
#[allow(dead_code, reason = "kernel code makes the values")]
pub(crate) enum Request {
    Locate,
    WriteConflict,
    ReadConflict,
    Uninitialised,
    Misaligned,
    BadIndex,
    Fence,
    OutsideMask,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Question {
    pub(crate) about: Request,
    pub(crate) access: Access,
    pub(crate) address: usize,
    pub(crate) bytes: usize,
    /// The address after the call of the hook.
    pub(crate) instruction: usize,
    pub(crate) value: u64,
    pub(crate) text: *const c_char,
}

/// A span, prepared for the fast path of one access size. Only kernel code fills one in, and the
/// default admits no access.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct Shortcut {
    pub(crate) base: usize,
    pub(super) limits: [usize; 3],
    pub(super) origin: usize,
}

/// All zeros is a valid value.
#[repr(C)]
pub(crate) struct Checker {
    /// Other workers read this, so no `&mut` may cover it.
    pub(crate) writing: AtomicUsize,
    pub(crate) own: Own,
}

/// The part of a [`Checker`] that only its own worker uses.
#[repr(C)]
pub(crate) struct Own {
    pub(crate) me: Stamp,
    pub(crate) now: Stamp,
    pub(crate) launch_start: Stamp,
    pub(crate) block_start: Stamp,
    pub(crate) shared_start: Stamp,
    pub(crate) barrier: Stamp,
    pub(crate) acquired: u32,
    pub(crate) fibers: u32,
    pub(crate) current: usize,
    pub(crate) thread_index: usize,
    pub(crate) answer: Span,
    pub(crate) warp_barrier: [Stamp; MAX_THREADS / 32],
    pub(crate) spans: [Span; 32],
    pub(crate) sites: [[Span; 256]; 2],
    pub(crate) shortcuts: [[[Shortcut; 128]; 5]; 2],
    pub(crate) barrier_lines: [u32; MAX_THREADS],
}
