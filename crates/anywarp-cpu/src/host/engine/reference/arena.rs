//! A worker's memory: its state, and a stack for each thread.
//!
//! The arena is aligned to its size, so kernel code finds the state by masking its stack pointer.
//! Inaccessible pages separate the parts.

use crate::host::abi::engine::State;
use crate::host::abi::{ARENA_BYTES, MAX_SHARED, MAX_THREADS};
use crate::host::engine::processor::RETURN_ADDRESS;
use crate::host::mapping::{GRANULE, Mapping, PAGE};
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const STATE: Range<usize> = 0..size_of::<State>().next_multiple_of(GRANULE);
const SIGNAL_STACK: Range<usize> = 1 << 20..(1 << 20) + 32 * PAGE;
/// Where code of the oldest ABI version looks for its dynamic shared memory.
const DYNAMIC_SHARED: Range<usize> = 2 << 20..(2 << 20) + MAX_SHARED.next_multiple_of(GRANULE);

/// A guard page and a stack. An odd number of pages spreads the stacks over the TLB's sets.
const SLOT: usize = (62 * PAGE).next_multiple_of(GRANULE) + GRANULE;
const STACKS: usize = ARENA_BYTES - MAX_THREADS * SLOT;

/// How far each stack's top is from the one before, within a page. An odd number of cache lines
/// spreads them over the cache's sets.
const STAGGER: usize = 3 * 64;

/// The stack that every thread can count on.
pub(crate) const STACK_BYTES: usize = SLOT - GRANULE - PAGE;

/// Before Linux 6.13 a guard page splits the arena's mapping, and so takes two of the 65,530 that a
/// process may have. Beyond this many such guards, only an arena's lowest stack gets one.
const MAX_SPLIT_GUARDS: usize = 20_000;
static SPLIT_GUARDS: AtomicUsize = AtomicUsize::new(0);

pub(super) struct Arena {
    mapping: Mapping,
    stacks: usize,
    split_guards: usize,
}

impl Arena {
    pub(super) fn new() -> io::Result<Self> {
        let mapping = Mapping::reserved(ARENA_BYTES)?;
        for part in [STATE, SIGNAL_STACK, DYNAMIC_SHARED] {
            mapping.open(part)?;
        }
        Ok(Self { mapping, stacks: 0, split_guards: 0 })
    }

    fn place(&self, part: Range<usize>) -> Range<usize> {
        let base = self.mapping.range().start;
        base + part.start..base + part.end
    }

    pub(super) fn state(&self) -> *mut State {
        self.place(STATE).start as *mut State
    }

    pub(super) fn signal_stack(&self) -> Range<usize> {
        self.place(SIGNAL_STACK)
    }

    /// All the stacks, with their guards.
    pub(super) fn stacks(&self) -> Range<usize> {
        self.place(STACKS..ARENA_BYTES)
    }

    /// Makes the first `count` stacks usable.
    pub(super) fn grow(&mut self, count: usize) -> io::Result<()> {
        for index in self.stacks..count {
            let slot = STACKS + index * SLOT;
            let split = index == 0
                || !self.mapping.install_guard(slot)
                    && SPLIT_GUARDS.load(Relaxed) < MAX_SPLIT_GUARDS;
            self.mapping.open(slot + if split { GRANULE } else { 0 }..slot + SLOT)?;
            SPLIT_GUARDS.fetch_add(split.into(), Relaxed);
            self.split_guards += usize::from(split);
            self.stacks += 1;
        }
        Ok(())
    }

    /// The stack pointer with which thread `id` starts: that of a function just called.
    pub(super) fn stack_top(&self, id: usize) -> usize {
        self.stacks().start + (id + 1) * SLOT - id * STAGGER % PAGE - RETURN_ADDRESS
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        SPLIT_GUARDS.fetch_sub(self.split_guards, Relaxed);
    }
}

/// The thread whose stack or guard page holds `address`.
pub(crate) fn stack_owner(stacks: &Range<usize>, address: usize) -> Option<usize> {
    stacks.contains(&address).then(|| (address - stacks.start) / SLOT)
}
