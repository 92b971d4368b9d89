//! The memory that the scheduler shares with compiled kernels, as `anywarp/cpu/abi.h` states it.

use super::MAX_THREADS;
use std::ffi::c_char;

/// The oldest ABI version whose code still runs, since users have stored it in bundles. In that
/// version `State` ends before `asked`, a step's position is a number and not a path, and dynamic
/// shared memory is in the arena.
pub(crate) const OLDEST_VERSION: u32 = *anywarp_hal::CPU_ABI_VERSIONS.start();

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(crate) struct Frame {
    pub(crate) ip: usize,
    pub(crate) sp: usize,
    pub(crate) bp: usize,
    pub(crate) id: u16,
    pub(crate) thread: [u16; 3],
}

/// Why a thread stopped. Kernel code could write any value, so these are bytes and not an enum.
pub(crate) mod wait {
    pub(crate) const BARRIER: u8 = 0;
    pub(crate) const EXITED: u8 = 1;
    pub(crate) const WHOLE_WARP: u8 = 2;
    pub(crate) const PART_OF_WARP: u8 = 3;
    pub(crate) const STEP: u8 = 4;
    pub(crate) const YIELD: u8 = 5;
    pub(crate) const GRID: u8 = 6;
}

#[repr(C)]
pub(crate) struct Failure {
    pub(crate) message: *const c_char,
    pub(crate) detail: *const c_char,
    pub(crate) file: *const c_char,
    pub(crate) line: u32,
    pub(crate) thread: [u32; 3],
    pub(crate) block: [u32; 3],
}

/// What a thread asks of the scheduler. Kernel code could write any value, so this is no enum.
pub(crate) mod service {
    pub(crate) const NONE: u32 = 0;
    pub(crate) const ALLOCATE: u32 = 1;
    pub(crate) const RELEASE: u32 = 2;
    pub(crate) const PRINT: u32 = 3;
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Request {
    pub(crate) what: u32,
    pub(crate) address: usize,
    pub(crate) bytes: usize,
    pub(crate) instruction: usize,
    pub(crate) caller: *mut Frame,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Position {
    pub(crate) path: *const u8,
    pub(crate) bytes: usize,
    pub(crate) own_frames: usize,
}

/// The bit of `own_frames` that marks a warp call with no mask, or a loop that has one.
pub(crate) const ASKS_FOR_LANES: usize = 1;

/// `worker` in the header. All zeros is a valid value.
#[repr(C)]
pub(crate) struct State {
    pub(crate) grid_dim: [u32; 3],
    pub(crate) block_dim: [u32; 3],
    pub(crate) block: [u32; 3],
    pub(crate) blocks: u32,
    pub(crate) params: *const u8,
    pub(crate) scheduler: *mut Frame,
    pub(crate) votes: u32,
    pub(crate) voted: u32,
    pub(crate) failed: Failure,
    pub(crate) live: [u64; MAX_THREADS / 32],
    pub(crate) waits: [u8; MAX_THREADS],
    pub(crate) masks: [u64; MAX_THREADS],
    pub(crate) offered: [u64; MAX_THREADS],
    pub(crate) published: [u64; MAX_THREADS],
    pub(crate) asked: Request,
    pub(crate) changes: [u32; MAX_THREADS],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct KernelEntry {
    pub(crate) version: u32,
    pub(crate) warp_size: u32,
    /// Always 0.
    pub(crate) checked: u32,
    pub(crate) fibers: u32,
    pub(crate) max_threads: u32,
    pub(crate) start: unsafe extern "C" fn(*mut Frame),
    pub(crate) pass: unsafe extern "C" fn(*mut State, *mut Frame),
    pub(crate) params: *const u32,
}

// SAFETY: an entry points only to its module's code and constants.
unsafe impl Send for KernelEntry {}
// SAFETY: nothing that an entry points to is ever written.
unsafe impl Sync for KernelEntry {}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct GlobalEntry {
    pub(crate) address: usize,
    pub(crate) bytes: usize,
}
