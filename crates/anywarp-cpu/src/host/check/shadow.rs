//! Shadow memory, which a stream keeps from launch to launch.
//!
//! Faulting it in costs more than a checked launch does, and it never needs clearing: each launch
//! numbers its blocks above every stamp that is already there.

use crate::host::mapping::{Mapping, PAGE};
use std::io;

/// Half of the serial numbers are left for the rounds of a cooperative launch.
const LAST_FIRST_SERIAL: u64 = 1 << 31;

const LARGE: usize = 64 << 20;

#[derive(Default)]
pub(crate) struct Shadows {
    unused: Vec<Mapping>,
    lent: Vec<Mapping>,
    last_serial: u32,
}

impl Shadows {
    /// Starts a launch, and returns its first block's serial number.
    pub(super) fn start_launch(&mut self, blocks: u64) -> u32 {
        // Mappings that the last launch didn't use are unmapped here, which bounds what is kept.
        self.unused = std::mem::take(&mut self.lent);
        if u64::from(self.last_serial) + blocks >= LAST_FIRST_SERIAL {
            *self = Self::default();
        }
        self.last_serial + 1
    }

    pub(super) fn note_serial(&mut self, serial: u32) {
        self.last_serial = self.last_serial.max(serial);
    }

    /// Lends memory until the next launch starts.
    pub(super) fn lend(&mut self, bytes: usize) -> io::Result<usize> {
        let sizes = self.unused.iter().map(|mapping| mapping.range().len()).enumerate();
        let best = sizes.filter(|&(_, size)| size >= bytes).min_by_key(|&(_, size)| size);
        let mapping = match best {
            Some((index, _)) => self.unused.swap_remove(index),
            None => Mapping::sparse(bytes.next_multiple_of(PAGE))?,
        };
        if bytes >= LARGE {
            mapping.prefer_large_pages();
        }
        let start = mapping.range().start;
        self.lent.push(mapping);
        Ok(start)
    }
}
