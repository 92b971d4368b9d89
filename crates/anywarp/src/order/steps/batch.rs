//! A run of commands that a step has accepted, as plain data that can be compared with another run.

use super::Call;
use crate::order::{Claim, Key};
use anywarp_hal::{Command, Launch, Region, Work};
use smallvec::SmallVec;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

enum Item {
    Launch {
        /// With no arguments.
        shape: Launch<'static>,
        /// The module's key, since another module's kernel may get the same handle later.
        module: Key,
        /// Its parts of the batch's lists.
        sizes: Range<usize>,
        bytes: Range<usize>,
        regions: Range<usize>,
    },
    /// A copy or a fill.
    Memory(Command<'static>),
    Call(Arc<Call>),
}

// SAFETY: only a launch's arguments and a host function hold pointers, and an item has neither.
unsafe impl Send for Item {}

#[derive(Default)]
pub(super) struct Batch {
    items: Vec<Item>,
    /// Each argument's size.
    sizes: Vec<u32>,
    /// The arguments, one after another.
    bytes: Vec<u8>,
    regions: Vec<Region>,
    /// The allocations of the copies and fills. A driver's graph refers to those, and not only to
    /// their addresses.
    pub(super) allocations: Vec<Key>,
}

/// Has the compiler take an allocation's bytes as written by somebody else, so that those which
/// were copied from padding have a value.
#[inline]
pub(crate) fn freeze(bytes: *mut u8) {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    // SAFETY: the assembly is only a comment, so it executes nothing.
    unsafe {
        std::arch::asm!("/* {0} */", in(reg) bytes, options(nostack, preserves_flags))
    };
    std::hint::black_box(bytes);
}

impl Batch {
    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.sizes.clear();
        self.bytes.clear();
        self.regions.clear();
        self.allocations.clear();
    }

    /// The launch is early only if it asks to be, and follows another.
    ///
    /// # Safety
    /// Each of the launch's parameters can be read, and has its size in `sizes`.
    pub(super) unsafe fn push_launch(&mut self, launch: &Launch<'_>, sizes: &[u32], module: Key) {
        let starts = (self.sizes.len(), self.bytes.len(), self.regions.len());
        for (&value, &size) in launch.params.iter().zip(sizes) {
            let (len, size) = (self.bytes.len(), size as usize);
            self.bytes.reserve(size);
            // SAFETY: the value has that size, and there is room for it. `freeze` gives every byte a
            // value before it counts as part of the vector.
            unsafe {
                let end = self.bytes.as_mut_ptr().add(len);
                end.copy_from_nonoverlapping(value.cast(), size);
                freeze(end);
                self.bytes.set_len(len + size);
            }
        }
        self.sizes.extend_from_slice(sizes);
        self.regions.extend_from_slice(launch.regions);
        let is_early = launch.is_early && matches!(self.items.last(), Some(Item::Launch { .. }));
        self.items.push(Item::Launch {
            shape: Launch { is_early, params: &[], regions: &[], ..*launch },
            module,
            sizes: starts.0..self.sizes.len(),
            bytes: starts.1..self.bytes.len(),
            regions: starts.2..self.regions.len(),
        });
    }

    pub(super) fn push_memory(
        &mut self,
        commands: &mut dyn Iterator<Item = Command<'_>>,
        claims: &[Claim],
    ) {
        self.items.extend(commands.map(|command| Item::Memory(command.detached())));
        self.allocations.extend(claims.iter().map(|claim| claim.key));
    }

    pub(super) fn push_call(&mut self, call: Arc<Call>) {
        self.items.push(Item::Call(call));
    }

    /// A hash of what can't be patched in a graph.
    pub(super) fn shape(&self) -> u64 {
        let mut hasher = rustc_hash::FxHasher::default();
        self.items.iter().for_each(|item| item.fixed().hash(&mut hasher));
        hasher.finish()
    }

    /// The indices at which the two differ, or `None` if they have different shapes.
    pub(super) fn changes(&self, old: &Self) -> Option<Vec<usize>> {
        let mut changed = Vec::new();
        for (index, (item, was)) in self.items.iter().zip(&old.items).enumerate() {
            if item.fixed() != was.fixed() {
                return None;
            }
            let is_same = match (item, was) {
                (
                    Item::Launch { shape: a, bytes, regions, .. },
                    Item::Launch { shape: b, bytes: old_bytes, regions: old_regions, .. },
                ) => {
                    (a.grid, a.block, a.shared) == (b.grid, b.block, b.shared)
                        && self.bytes[bytes.clone()] == old.bytes[old_bytes.clone()]
                        && self.regions[regions.clone()] == old.regions[old_regions.clone()]
                }
                (Item::Memory(a), Item::Memory(b)) => numbers(a) == numbers(b),
                _ => true,
            };
            changed.extend((!is_same).then_some(index));
        }
        (self.len() == old.len()).then_some(changed)
    }

    /// The library's call at `index`, if that is one.
    pub(super) fn call(&self, index: usize) -> Option<&Call> {
        if let Item::Call(call) = &self.items[index] { Some(call) } else { None }
    }

    /// Lends some of the items in the HAL's terms.
    pub(super) fn lend<R>(
        &self,
        range: Range<usize>,
        borrower: impl FnOnce(&[Work<'_>]) -> R,
    ) -> R {
        let items = &self.items[range];
        let mut slots = SmallVec::<[_; 32]>::new();
        for item in items {
            let Item::Launch { sizes, bytes, .. } = item else { continue };
            let mut at = bytes.start;
            for &size in &self.sizes[sizes.clone()] {
                slots.push(self.bytes[at..].as_ptr().cast_mut().cast());
                at += size as usize;
            }
        }
        let mut slots = &slots[..];
        let launches = SmallVec::<[_; 1]>::from_iter(items.iter().filter_map(|item| {
            let Item::Launch { shape, sizes, regions, .. } = item else { return None };
            let params = slots.split_off(..sizes.len())?;
            Some(Launch { params, regions: &self.regions[regions.clone()], ..*shape })
        }));
        let mut launches = launches.iter();
        borrower(&SmallVec::<[_; 1]>::from_iter(items.iter().filter_map(|item| {
            Some(match item {
                Item::Launch { .. } => Work::Command(Command::Launch(launches.next()?)),
                Item::Memory(command) => Work::Command(*command),
                Item::Call(call) => Work::Captured(call.capture),
            })
        })))
    }
}

/// What two items must share for one to be patched into the other.
#[derive(PartialEq, Hash)]
enum Fixed {
    Launch(usize, Key, bool),
    Copy,
    /// No driver has a node for this that can be updated.
    CopyRows([u64; 6]),
    Fill(usize),
    Call(u64),
}

impl Item {
    #[inline]
    fn fixed(&self) -> Fixed {
        match self {
            Self::Launch { shape, module, .. } => {
                Fixed::Launch(shape.function.0, *module, shape.is_early)
            }
            Self::Memory(rows @ Command::CopyRows { .. }) => Fixed::CopyRows(numbers(rows)),
            Self::Memory(Command::Fill { pattern, .. }) => Fixed::Fill(pattern.size()),
            Self::Memory(_) => Fixed::Copy,
            Self::Call(call) => Fixed::Call(call.id),
        }
    }
}

/// All that a copy or a fill is given.
fn numbers(command: &Command<'_>) -> [u64; 6] {
    match *command {
        Command::Copy { dst, src, bytes } => [dst, src, bytes as u64, 0, 0, 0],
        Command::CopyRows { dst, src, width, height } => [
            dst.address,
            src.address,
            dst.pitch as u64,
            src.pitch as u64,
            width as u64,
            height as u64,
        ],
        Command::Fill { dst, pattern, count } => {
            [dst, pattern.parts().0.into(), count as u64, 0, 0, 0]
        }
        Command::Launch(_) | Command::Host(_) => unreachable!("not a copy or a fill"),
    }
}
