//! The one type for all work that a stream executes.

use crate::{Address, Function};
use std::ffi::c_void;

/// What an access may do to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Only read it.
    Read,
    /// Read and write it.
    Write,
}

/// Memory that a launch was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// Its first byte.
    pub address: Address,
    /// Its length in bytes.
    pub bytes: usize,
    /// What the kernel may do to it.
    pub mode: Mode,
    /// The parameter that points to it, if one does.
    pub param: Option<u32>,
}

/// A kernel launch that the runtime has checked. No dimension is zero.
#[derive(Clone, Copy, Debug)]
pub struct Launch<'a> {
    /// The kernel.
    pub function: Function,
    /// Blocks in each dimension.
    pub grid: [u32; 3],
    /// Threads per block in each dimension.
    pub block: [u32; 3],
    /// Blocks per cluster in each dimension, each of which divides the grid's.
    pub cluster: Option<[u32; 3]>,
    /// Dynamic shared memory per block, in bytes.
    pub shared: u32,
    /// Whether all blocks must be resident at once, so that the grid can synchronise.
    pub cooperative: bool,
    /// Whether it may start before the launch ahead of it has completed, as [`overlap`](crate::overlap)
    /// describes. In a graph, that launch is the one node that it waits for.
    pub is_early: bool,
    /// One pointer per parameter, to its value, which may be unaligned. Valid during the call.
    pub params: &'a [*mut c_void],
    /// The buffers among the arguments, for a device that checks accesses; otherwise empty.
    pub regions: &'a [Region],
}

impl Launch<'_> {
    /// Whether it is cooperative or in clusters, and so is no ordinary node of a graph.
    #[inline]
    pub fn is_grouped(&self) -> bool {
        self.cooperative || self.cluster.is_some()
    }
}

/// The start of a two-dimensional block of memory, and the bytes from one row to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    /// The first byte of the first row.
    pub address: Address,
    /// The distance between rows, no less than the width.
    pub pitch: usize,
}

/// What a device that checks accesses gets filled into memory that is allocated without being written. As
/// a float it is a NaN.
pub const UNWRITTEN: u32 = 0xffa5_c3d1;

/// The value that a fill repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// One byte.
    U8(u8),
    /// Two bytes, at an even address.
    U16(u16),
    /// Four bytes, at a multiple of four.
    U32(u32),
}

impl Pattern {
    /// Its value, and its size in bytes.
    pub fn parts(self) -> (u32, u32) {
        match self {
            Self::U8(value) => (value.into(), 1),
            Self::U16(value) => (value.into(), 2),
            Self::U32(value) => (value, 4),
        }
    }
}

impl Pattern {
    /// Its size in bytes.
    pub fn size(self) -> usize {
        match self {
            Self::U8(_) => 1,
            Self::U16(_) => 2,
            Self::U32(_) => 4,
        }
    }
}

/// A function for the host to run in stream order. It doesn't call the back end, and is skipped
/// after a fault.
#[derive(Clone, Copy, Debug)]
pub struct HostFn {
    /// Called on any thread, at most once unless it was captured.
    pub call: unsafe extern "C" fn(*mut c_void),
    /// Its argument.
    pub data: *mut c_void,
}

/// One step of work. Sizes are never zero, and a copy's two sides never overlap.
#[derive(Clone, Copy, Debug)]
pub enum Command<'a> {
    /// Runs a kernel.
    Launch(&'a Launch<'a>),
    /// Copies between any two allocations of the context.
    Copy {
        /// Where to.
        dst: Address,
        /// Where from.
        src: Address,
        /// How much.
        bytes: usize,
    },
    /// Copies `height` rows of `width` bytes.
    CopyRows {
        /// Where to.
        dst: Rows,
        /// Where from.
        src: Rows,
        /// Bytes per row.
        width: usize,
        /// The number of rows.
        height: usize,
    },
    /// Writes `pattern` `count` times.
    Fill {
        /// Where to.
        dst: Address,
        /// What.
        pattern: Pattern,
        /// How many times.
        count: usize,
    },
    /// Runs a function on the host. Later work waits for it.
    Host(HostFn),
}

impl Command<'_> {
    /// The same command, to be kept. Only a launch borrows anything, and this must not be one.
    pub fn detached(self) -> Command<'static> {
        match self {
            Self::Copy { dst, src, bytes } => Command::Copy { dst, src, bytes },
            Self::CopyRows { dst, src, width, height } => {
                Command::CopyRows { dst, src, width, height }
            }
            Self::Fill { dst, pattern, count } => Command::Fill { dst, pattern, count },
            Self::Host(function) => Command::Host(function),
            Self::Launch(_) => unreachable!("a launch's arguments have to be copied"),
        }
    }
}
