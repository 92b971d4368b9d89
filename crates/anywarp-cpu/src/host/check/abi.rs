//! The memory that the checker shares with instrumented kernels. It mirrors
//! `anywarp/cpu/check/state.h`, which describes the fields.

use crate::host::engine::MAX_THREADS;
use std::ffi::c_char;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;

/// Who made an access and when.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Stamp(u64);

impl Stamp {
    /// A thread's number, and the two marks of other readers.
    const THREAD_BITS: u32 = MAX_THREADS.ilog2() + 2;
    pub(super) const LAST_PASS: u32 = u32::MAX >> Self::THREAD_BITS;

    pub(super) fn new(serial: u32, pass: u32) -> Self {
        Self(u64::from(serial) << 32 | u64::from(pass) << Self::THREAD_BITS)
    }

    pub(super) fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    pub(super) fn serial(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub(super) fn pass(self) -> u32 {
        self.0 as u32 >> Self::THREAD_BITS
    }

    /// Whether it stands for the reads of other lanes of its warp too.
    pub(super) fn has_other_lanes(self) -> bool {
        self.0 & MAX_THREADS as u64 != 0
    }

    /// Whether it stands for the reads of other warps too.
    pub(super) fn has_other_warps(self) -> bool {
        self.0 & (2 * MAX_THREADS) as u64 != 0
    }

    pub(super) fn thread(self) -> usize {
        self.0 as usize % MAX_THREADS
    }
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Span {
    pub(super) base: usize,
    pub(super) bytes: usize,
    pub(super) shadow: usize,
    pub(super) writable: u32,
    pub(super) shared: u32,
}

impl Span {
    /// Memory in which no race is looked for.
    pub(super) fn plain(range: Range<usize>, writable: bool) -> Self {
        Self { base: range.start, bytes: range.len(), writable: writable.into(), ..Self::default() }
    }

    pub(super) fn range(&self) -> Range<usize> {
        self.base..self.base + self.bytes
    }

    /// The size of the shadow of so much memory: four planes of cells of two stamps.
    pub(super) fn shadow_bytes(bytes: usize) -> usize {
        4 * (bytes / 4 + 2) * 2 * size_of::<Stamp>()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
#[expect(dead_code, reason = "kernel code makes the values")]
pub(super) enum Access {
    Read,
    Write,
    Atomic,
    UnorderedRead,
    UnorderedWrite,
}

impl Access {
    pub(super) fn writes(self) -> bool {
        !matches!(self, Self::Read | Self::UnorderedRead)
    }

    pub(super) fn noun(self) -> &'static str {
        if self.writes() { "write" } else { "read" }
    }
}

#[derive(Clone, Copy)]
#[repr(u32)]
#[expect(dead_code, reason = "kernel code makes the values")]
pub(super) enum Request {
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
pub(super) struct Question {
    pub(super) about: Request,
    pub(super) access: Access,
    pub(super) address: usize,
    pub(super) bytes: usize,
    /// The address after the call of the hook.
    pub(super) instruction: usize,
    pub(super) value: u64,
    pub(super) text: *const c_char,
}

/// Only kernel code fills one in. The default admits no access.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Shortcut {
    pub(super) base: usize,
    limits: [usize; 3],
    origin: usize,
}

/// All zeros is a valid value.
#[repr(C)]
pub(crate) struct Checker {
    /// Other workers read this, so no `&mut` may cover it.
    pub(super) writing: AtomicUsize,
    pub(super) own: Own,
}

/// The part of a [`Checker`] that only its own worker uses.
#[repr(C)]
pub(super) struct Own {
    pub(super) me: Stamp,
    pub(super) now: Stamp,
    pub(super) launch_start: Stamp,
    pub(super) block_start: Stamp,
    pub(super) shared_start: Stamp,
    pub(super) barrier: Stamp,
    pub(super) acquired: u32,
    pub(super) fibers: u32,
    pub(super) current: usize,
    pub(super) thread_index: usize,
    pub(super) answer: Span,
    pub(super) warp_barrier: [Stamp; MAX_THREADS / 32],
    pub(super) spans: [Span; 32],
    pub(super) sites: [[Span; 256]; 2],
    pub(super) shortcuts: [[[Shortcut; 128]; 5]; 2],
    pub(super) barrier_lines: [u32; MAX_THREADS],
}
