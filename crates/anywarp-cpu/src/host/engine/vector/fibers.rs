//! A worker's memory, with its fibers' stacks.

use super::{Memory, Vector};
use crate::host::engine::job::{Byte, Job};
use crate::host::engine::processor::{first_frame, switch};
use crate::host::mapping::{Mapping, PAGE};
use anywarp_ptx::cpu::abi::{Launch, Mail, Warp, overlap};
use std::io;
use std::mem::offset_of;
use std::ops::Range;
use std::ptr::null_mut;

/// The most fibers of a worker. They are the largest block's warps. More that take turns gain nothing.
pub(super) const MAX_FIBERS: usize = 32;
/// Unused memory on both sides of the shared, for a kernel that runs a little past it.
const MARGIN: usize = 16 * PAGE;
/// How far each stack's top is from the one before, within a page. An odd number of cache lines
/// spreads them over the cache's sets.
const STAGGER: usize = 7 * 64;

/// The part of a worker's memory whose size is fixed. Its pages start as zeros, and it is reached only
/// through raw pointers while kernel code may hold others.
#[repr(C, align(4096))]
struct Fixed {
    before: [u8; MARGIN],
    shared: [u8; anywarp_ptx::SHARED_WINDOW as usize],
    after: [u8; MARGIN],
    params: [Byte; anywarp_ptx::MAX_PARAMS as usize],
    launch: Launch,
    /// The last is where the scheduler's own registers are kept.
    warps: [Warp; MAX_FIBERS + 1],
    mail: [Mail; MAX_FIBERS],
}

pub(super) struct Fibers {
    fixed: Mapping,
    /// Each fiber's stack and local memory. It grows to what a kernel needs.
    stacks: Mapping,
    /// The block's shape and the lanes for which the table of thread indices is filled in.
    indexed: ([u32; 3], usize),
}

impl Fibers {
    pub(super) fn new() -> io::Result<Self> {
        let (fixed, stacks) = (Mapping::sparse(size_of::<Fixed>())?, Mapping::sparse(PAGE)?);
        Ok(Self { fixed, stacks, indexed: Default::default() })
    }

    fn fixed(&self) -> *mut Fixed {
        self.fixed.range().start as *mut Fixed
    }

    pub(super) fn stacks(&self) -> Range<usize> {
        self.stacks.range()
    }

    pub(super) fn launch(&self) -> *mut Launch {
        // SAFETY: the mapping holds a `Fixed`, and no reference is made.
        unsafe { &raw mut (*self.fixed()).launch }
    }

    pub(super) fn memory(&self, engine: &Vector<'_>) -> Memory {
        let at = |offset: usize| self.fixed() as usize + offset;
        let (params, bytes) =
            (at(offset_of!(Fixed, params)), engine.kernel.interface.params.last());
        Memory {
            shared: at(offset_of!(Fixed, shared)),
            params: params..params + bytes.map_or(0, |it| it.end as usize),
        }
    }

    /// The number is at most [`MAX_FIBERS`], which stands for the scheduler.
    pub(super) fn warp(&self, number: usize) -> *mut Warp {
        // SAFETY: the mapping holds a `Fixed`, the index is checked, and no reference is made.
        unsafe { &raw mut (*self.fixed()).warps[number] }
    }

    /// Sets up a launch, with every fiber at its start. Returns how many there are.
    pub(super) fn start_launch(&mut self, engine: &Vector<'_>, job: &Job<'_>) -> io::Result<usize> {
        let Vector { kernel, entry, .. } = *engine;
        let (lanes, threads) = (kernel.ptx.module.lanes() as usize, job.threads_per_block());
        let warps = threads.div_ceil(lanes);
        let count = match entry.overlap {
            overlap::NONE | overlap::ROWS => 1,
            overlap::FREE => {
                (warps as u64 * u64::from(job.grid[0])).min(MAX_FIBERS as u64) as usize
            }
            _ => warps,
        };
        let stack_bytes = entry.stack_bytes.next_multiple_of(PAGE) + PAGE;
        // An odd number of pages spreads the fibers over the TLB's sets.
        let each = ((stack_bytes + lanes * entry.local_bytes as usize).div_ceil(PAGE) | 1) * PAGE;
        if self.stacks.range().len() < count * each + MARGIN {
            self.stacks = Mapping::sparse(count * each + MARGIN)?;
        }
        let fixed = self.fixed();
        // SAFETY: the memory is this thread's, and no kernel code is running. The launch's fields are
        // written before any is read, and the module has held the parameters to the limit.
        unsafe {
            let mut given = job.params;
            for bytes in &kernel.interface.params {
                let value =
                    given.split_off(..(bytes.end - bytes.start) as usize).unwrap_or_default();
                (&mut (*fixed).params)[bytes.start as usize..][..value.len()]
                    .copy_from_slice(value);
            }
            (&raw mut (*self.launch()).switch).write(switch);
            let launch = &mut *self.launch();
            launch.params = &raw const (*fixed).params as usize;
            launch.shared = &raw const (*fixed).shared as usize;
            launch.module = kernel.ptx.variables();
            launch.last_lanes = u64::MAX >> (64 - (threads - (warps - 1) * lanes));
            (launch.grid_size, launch.block_size) = (job.grid, job.block);
            (launch.dynamic_shared_bytes, launch.warps) = (job.shared, warps as u32);
            if std::mem::replace(&mut self.indexed, (job.block, lanes)) != self.indexed {
                index_threads(launch, warps * lanes);
            }
            for number in 0..count {
                let (warp, bottom) =
                    (&mut *self.warp(number), self.stacks.range().start + number * each);
                warp.stack =
                    first_frame(bottom + stack_bytes - number * STAGGER % PAGE, entry.run as usize);
                (warp.launch, warp.mail, warp.next) =
                    (self.launch(), &raw mut (*fixed).mail[number], null_mut());
                (warp.local, warp.stack_limit) =
                    (bottom + stack_bytes, bottom + entry.stack_reserve);
            }
        }
        Ok(count)
    }
}

/// Lanes past the block's end go on counting, since code takes a row's indices from its first lane's.
fn index_threads(launch: &mut Launch, count: usize) {
    let ([width, height, _], mut index) = (launch.block_size, [0; 3]);
    for thread in 0..count {
        (0..3).for_each(|axis| launch.threads[axis][thread] = index[axis]);
        index = match index {
            [x, y, z] if x + 1 < width => [x + 1, y, z],
            [_, y, z] if y + 1 < height => [0, y + 1, z],
            [_, _, z] => [0, 0, z + 1],
        };
    }
}
