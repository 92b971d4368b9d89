//! The memory that compiled kernels share with the runtime. Code generation takes its offsets from
//! these types, so this is the only statement of it.
//!
//! Kernel code runs on *fibers*. Each takes the next warp from the [`Launch`] and runs it, until none
//! is left. To wait or to ask for something, it says why in its [`Warp`] and switches to the next.

use crate::ir::Place;

/// Raised with every change here, and with any to where variables are put.
pub const VERSION: u32 = 4;

/// The symbol of a C string with the module's PTX, in a shared object that has all of its kernels.
pub const TEXT: &str = "module.ptx";

pub const MAX_THREADS: usize = 1024;
pub const MAX_LANES: usize = 64;
/// How many places in the code the checker tells apart. Those whose numbers differ by this count as one.
pub const SITES: usize = 512;

/// What a compiled kernel's symbol names.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Entry {
    pub version: u32,
    /// One of [`overlap`].
    pub overlap: u32,
    /// Where a block's dynamic shared memory starts in its window.
    pub dynamic_shared_start: u32,
    /// The local memory of each lane.
    pub local_bytes: u32,
    /// The stack that a fiber needs, and how much of that must lie below [`Warp::stack_limit`].
    pub stack_bytes: usize,
    pub stack_reserve: usize,
    /// Where a fiber starts. It never returns.
    pub run: unsafe extern "C" fn(*mut Warp),
}

/// Which warps must be, or are best, under way together.
pub mod overlap {
    /// Each can run to its end before the next starts.
    pub const NONE: u32 = 0;
    /// All those of a block, since they wait for each other, and no others.
    pub const BLOCK: u32 = 1;
    /// Any number, of any blocks.
    pub const FREE: u32 = 2;
    /// As [`NONE`], and each only passes once along rows of memory. So that those are read from end to
    /// end, it is best to run the same row of many blocks before the next row of any.
    pub const ROWS: u32 = 3;
}

/// What one system thread's fibers share.
#[derive(Debug)]
#[repr(C, align(64))]
pub struct Launch {
    /// Saves the first warp's registers, and goes on with the second.
    pub switch: unsafe extern "C" fn(*mut Warp, *mut Warp),
    /// Tells the checker of an [`event`]. It answers 0, or a reason to stop and then tell it again.
    pub tell: Option<unsafe extern "C" fn(*mut Warp, u32) -> u32>,
    /// What that function needs of the runtime's.
    pub listener: usize,
    /// The address of the checker's `[[u64; 2]; SITES]`. For each place in the code, that has the first and
    /// the number of the addresses at which a plain, aligned read may start without being told of.
    pub free_reads: usize,
    /// Where the windows start.
    pub params: usize,
    pub module: usize,
    pub shared: usize,
    /// The lanes of a block's last warp.
    pub last_lanes: u64,
    pub grid_size: [u32; 3],
    pub block_size: [u32; 3],
    pub dynamic_shared_bytes: u32,
    /// Warps to a block.
    pub warps: u32,
    /// The block and the warp in it that are to be taken next.
    pub block: [u32; 3],
    pub next_warp: u32,
    /// The warps to take of each block: from the first, up to the second.
    pub band: [u32; 2],
    /// The blocks go on along x, up to this.
    pub end_x: u32,
    /// Each thread's index on each axis.
    pub threads: [[u32; MAX_THREADS]; 3],
}

/// Why a fiber has stopped. Kernel code could write any value, so these are numbers and not an enum.
pub mod stop {
    /// No warp is left to take.
    pub const DONE: u32 = 0;
    pub const BARRIER: u32 = 1;
    /// It has arrived at a barrier, and doesn't wait.
    pub const ARRIVAL: u32 = 2;
    pub const GRID_BARRIER: u32 = 3;
    /// It may be waiting for memory to change.
    pub const POLL: u32 = 4;
    /// It does nothing but wait for that.
    pub const SPIN: u32 = 5;
    pub const PAUSE: u32 = 6;
    /// None of its lanes can run until some of those that are parked are released.
    pub const PARKED: u32 = 7;
    /// Only a parked lane has this reason.
    pub const EXCHANGE: u32 = 8;
    /// The checker has found a fault.
    pub const FINDING: u32 = 9;
    /// A parked lane waits for those that are polling. What it awaits is the number of its block.
    pub const REGROUP: u32 = 10;
    /// This plus the number of a [`Service`](crate::ir::Service).
    pub const SERVICE: u32 = 16;
}

/// What a checked kernel does, with [`Warp::lanes`] and at [`Warp::place`].
///
/// An access's number has its size in bytes from bit 8 on, and from bit 16 a number for its place in the
/// code. Its addresses are the first of [`Mail::operands`], and what a write is to store follows, one
/// lane's bytes after the other's.
pub mod event {
    pub const READ: u32 = 0;
    pub const WRITE: u32 = 1;
    pub const VOLATILE_READ: u32 = 2;
    pub const VOLATILE_WRITE: u32 = 3;
    pub const ATOMIC: u32 = 4;
    /// An atomic exchange, which needs no earlier value.
    pub const SWAP: u32 = 5;
    /// The lanes have each met those of their first operand.
    pub const MEETING: u32 = 6;
    pub const FENCE: u32 = 7;
    pub const BLOCK_FENCE: u32 = 8;
    pub const BARRIER: u32 = 9;
    /// These two surround a call that can reach a barrier.
    pub const CALL: u32 = 10;
    pub const RETURN: u32 = 11;
    /// Each [`Notice`](crate::ir::Notice), with any operand in place of the addresses.
    pub const COPY: u32 = 12;
    pub const COMMIT: u32 = 13;
    pub const WAIT: u32 = 14;
    pub const ATTACH: u32 = 15;
    pub const PHASE: u32 = 16;
    pub const POLL: u32 = 17;
    pub const MATRIX: u32 = 18;
}

/// A fiber, and the warp that it is running.
#[derive(Debug)]
#[repr(C, align(64))]
pub struct Warp {
    /// Its stack pointer while it is stopped.
    pub stack: usize,
    /// The fiber to switch to.
    pub next: *mut Warp,
    pub stop: u32,
    /// At a barrier, how many lanes vote, and afterwards how many threads did.
    pub votes: u32,
    /// A barrier's number in the low half, and its count of threads in the high.
    pub barrier: u64,
    pub place: Place,
    /// The lanes that exist and haven't exited.
    pub live: u64,
    /// Its block's index along x, and its own number in that.
    pub block_x: u32,
    pub number: u32,
    pub launch: *mut Launch,
    /// The lanes that ask for a service, or that are parked. For the latter the answer is here too:
    /// those that are released.
    pub lanes: u64,
    pub mail: *mut Mail,
    /// Where its window of local memory starts.
    pub local: usize,
    /// A call that finds its stack below this has overflowed.
    pub stack_limit: usize,
}

/// What a warp's lanes and the runtime tell each other, lane by lane.
#[derive(Debug)]
#[repr(C, align(64))]
pub struct Mail {
    /// A service's operands. Its result replaces the first.
    pub operands: [[u64; MAX_LANES]; 5],
    /// Why a lane is parked, and where.
    pub reasons: [u64; MAX_LANES],
    pub places: [Place; MAX_LANES],
    /// The lanes that it waits for, or what [`Warp::barrier`] would be.
    pub awaited: [u64; MAX_LANES],
    /// What it gives to an exchange, or its vote.
    pub offered: [u64; MAX_LANES],
    /// What it had offered when it was released. It may be parked anew before all have read that.
    pub published: [u64; MAX_LANES],
}
