//! Which registers a thread may still read, at the start of each block.

use crate::ir::{End, Function, Register};
use std::collections::HashSet;

/// Some of the registers that cross blocks, as bits.
#[derive(Clone)]
pub(super) struct Set(Vec<u64>);

impl Set {
    /// Returns whether it has grown.
    pub(super) fn add(&mut self, other: &Self) -> bool {
        let add =
            |(ours, theirs): (&mut u64, &u64)| theirs & !std::mem::replace(ours, *ours | theirs);
        self.0.iter_mut().zip(&other.0).map(add).fold(0, |all, new| all | new) != 0
    }

    fn put(&mut self, place: usize, is_in: bool) {
        let word = &mut self.0[place / 64];
        *word = *word & !(1 << (place % 64)) | u64::from(is_in) << (place % 64);
    }
}

pub(super) struct Liveness {
    /// Each register's bit in a set. Most never leave their block, and have none.
    places: Vec<Option<usize>>,
    words: usize,
    at_start: Vec<Set>,
}

impl Liveness {
    pub(super) fn of(function: &Function) -> Self {
        let (mut places, mut count) = (vec![None; function.registers], 0usize);
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for block in &function.blocks {
            let (mut read, mut written) = (Vec::new(), HashSet::new());
            for instruction in &block.instructions {
                read.extend(instruction.reads().filter(|it| !written.contains(it)));
                written.extend(instruction.results.iter().copied());
            }
            let returned = function.results.iter().copied().filter(|_| block.end == End::Return);
            read.extend(
                block
                    .end
                    .condition()
                    .into_iter()
                    .chain(returned)
                    .filter(|it| !written.contains(it)),
            );
            for register in &read {
                count += usize::from(*places[register.number].get_or_insert(count) == count);
            }
            reads.push(read);
            writes.push(written);
        }
        let words = count.div_ceil(64);
        let mut at_start = vec![Set(vec![0; words]); function.blocks.len()];
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (number, block) in function.blocks.iter().enumerate().rev() {
                let mut live = Set(vec![0; words]);
                block.end.targets().for_each(|target| _ = live.add(&at_start[target]));
                writes[number]
                    .iter()
                    .filter_map(|it| places[it.number])
                    .for_each(|it| live.put(it, false));
                reads[number]
                    .iter()
                    .filter_map(|it| places[it.number])
                    .for_each(|it| live.put(it, true));
                has_grown |= at_start[number].add(&live);
            }
        }
        Self { places, words, at_start }
    }

    pub(super) fn empty_set(&self) -> Set {
        Set(vec![0; self.words])
    }

    pub(super) fn at_start_of(&self, block: usize) -> &Set {
        &self.at_start[block]
    }

    pub(super) fn crosses_blocks(&self, register: Register) -> bool {
        self.places[register.number].is_some()
    }

    pub(super) fn has(&self, set: &Set, register: Register) -> bool {
        self.places[register.number].is_some_and(|place| set.0[place / 64] >> (place % 64) & 1 == 1)
    }
}
