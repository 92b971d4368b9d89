//! A context's allocations.
//!
//! Each is a mapping of its own with unused pages at both ends. A kernel that runs a little past
//! a buffer then damages neither the heap nor another buffer, and the checker can tell whose
//! bounds were crossed.

use super::mapping::{Mapping, PAGE};
use super::unwritten::Unwritten;
use anywarp_hal::{Cause, Error, Result, UNWRITTEN};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

const MARGIN: usize = 4 * PAGE;
const ALIGNMENT: usize = 256;
const LARGE_PAGE: usize = 2 << 20;
/// From this size a kernel's allocation is a mapping, since the C library keeps what each thread
/// frees.
const LARGE_FOR_HEAP: usize = 256 << 10;

/// A GPU's `malloc` aligns to 16 bytes.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
struct HeapUnit(#[expect(dead_code, reason = "kernels use it through its address")] [u8; 16]);

#[derive(Debug)]
struct Allocation {
    bytes: usize,
    /// Whether a kernel made it.
    by_kernel: bool,
    _mapping: Mapping,
}

#[derive(Debug)]
pub(crate) struct Memory {
    live: BTreeMap<usize, Allocation>,
    /// The small allocations of kernels that aren't checked. A mapping for each would be too many.
    heap: HashMap<usize, Vec<HeapUnit>>,
    /// Where each run of mapped pages ends, by its start.
    mapped: BTreeMap<usize, usize>,
    /// Only a checked context has any.
    pub(crate) unwritten: Unwritten,
    unused: u64,
    made: usize,
}

pub(super) fn refusal(bytes: usize, why: impl std::fmt::Display) -> Error {
    Error::new(Cause::OutOfMemory, format!("can't allocate {bytes} bytes: {why}"))
}

impl Memory {
    pub(crate) fn new(capacity: u64) -> Self {
        Self {
            live: BTreeMap::new(),
            heap: HashMap::new(),
            mapped: BTreeMap::new(),
            unwritten: Unwritten::default(),
            unused: capacity,
            made: 0,
        }
    }

    /// How much more may be allocated.
    pub(crate) fn unused(&self) -> u64 {
        self.unused
    }

    /// Linux overcommits: it would grant more than it has, and kill the process on first use.
    pub(crate) fn check_room(&self, bytes: usize) -> Result<()> {
        if bytes as u64 > self.unused {
            return Err(refusal(
                bytes,
                format_args!("{} bytes of this machine's memory are left", self.unused),
            ));
        }
        Ok(())
    }

    pub(crate) fn alloc(&mut self, bytes: usize, by_kernel: bool) -> Result<usize> {
        self.check_room(bytes)?;
        let mapping = Mapping::committed(bytes.saturating_add(2 * MARGIN + PAGE))
            .map_err(|error| refusal(bytes, error))?;
        if bytes >= 2 * LARGE_PAGE {
            mapping.prefer_large_pages();
        }
        // Buffers that all began a page would compete for the same cache sets.
        let stagger = self.made * 5 * ALIGNMENT % PAGE;
        let address = mapping.range().start + MARGIN + stagger;
        self.made += 1;
        self.unused -= bytes as u64;
        self.live.insert(address, Allocation { bytes, by_kernel, _mapping: mapping });
        Ok(address)
    }

    /// Memory for a kernel's `malloc`, or null. It lives at most as long as the context.
    pub(crate) fn alloc_for_kernel(&mut self, bytes: usize, is_checked: bool) -> usize {
        if is_checked || bytes >= LARGE_FOR_HEAP {
            let Ok(address) = self.alloc(bytes.max(1), true) else { return 0 };
            if is_checked {
                // SAFETY: the allocation is new, aligned, and has that many words.
                unsafe { std::slice::from_raw_parts_mut(address as *mut u32, bytes / 4) }
                    .fill(UNWRITTEN);
                self.unwritten.add(address..address + bytes / 4 * 4);
            }
            return address;
        }
        let (count, mut units) = (bytes.div_ceil(size_of::<HeapUnit>()).max(1), Vec::new());
        if bytes as u64 >= self.unused || units.try_reserve_exact(count).is_err() {
            return 0;
        }
        units.resize(count, HeapUnit([0; 16]));
        self.unused = self.unused.saturating_sub(size_of_val(&*units) as u64);
        let address = units.as_mut_ptr() as usize;
        self.heap.insert(address, units);
        address
    }

    /// Returns false if no kernel allocated `address`.
    pub(crate) fn free_for_kernel(&mut self, address: usize) -> bool {
        match self.heap.remove(&address) {
            Some(units) => self.unused += size_of_val(&*units) as u64,
            None => return self.is_kernel_allocation(address) && self.free(address).is_ok(),
        }
        true
    }

    fn run_at(&self, address: usize) -> Option<Range<usize>> {
        let (&start, &end) = self.mapped.range(..=address).next_back()?;
        (address < end).then_some(start..end)
    }

    pub(crate) fn note_mapped(&mut self, range: Range<usize>) {
        let start = self.run_at(range.start - 1).map_or(range.start, |run| run.start);
        let end = self.mapped.remove(&range.end).unwrap_or(range.end);
        self.mapped.insert(start, end);
        self.unused -= range.len() as u64;
    }

    pub(crate) fn note_unmapped(&mut self, range: Range<usize>) {
        let Some(run) = self.run_at(range.start) else { return };
        self.mapped.remove(&run.start);
        self.mapped.extend(
            [(run.start, range.start), (range.end, run.end)]
                .into_iter()
                .filter(|(start, end)| start < end),
        );
        self.unused += range.len() as u64;
    }

    /// The allocation that has `address` in it or in its margins.
    pub(crate) fn allocation_near(&self, address: usize) -> Option<Range<usize>> {
        if let Some(run) = self.run_at(address) {
            return Some(run);
        }
        let (&start, found) = self.live.range(..=address.saturating_add(MARGIN)).next_back()?;
        (address < start + found.bytes + MARGIN).then_some(start..start + found.bytes)
    }

    /// Whether an allocation that a kernel made starts at `address`.
    pub(crate) fn is_kernel_allocation(&self, address: usize) -> bool {
        self.live.get(&address).is_some_and(|allocation| allocation.by_kernel)
    }

    pub(crate) fn free(&mut self, address: usize) -> Result<()> {
        let allocation = self.live.remove(&address).ok_or_else(|| {
            Error::new(Cause::Invalid, format!("{address:#x} is not an allocation of this context"))
        })?;
        self.unused += allocation.bytes as u64;
        self.unwritten.remove(address..address + allocation.bytes);
        Ok(())
    }
}
