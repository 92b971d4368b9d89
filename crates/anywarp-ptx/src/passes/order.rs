//! Puts blocks in the order in which a warp takes them.
//!
//! A warp always runs the lanes at the earliest block. With each block after all that lead to it, and
//! each loop in one piece, lanes that have parted meet again where their paths do.

use super::graph::{components, is_cycle, postorder, reached};
use crate::ir::{Block, End, Function};
use crate::too_large;
use anywarp_hal::Result;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::ops::RangeInclusive;

/// The deepest that loops may nest.
const MAX_DEPTH: usize = 200;
/// A block of up to so many operations that ends in a fault is copied for each way into it.
const SMALL_FAULT: usize = 100;

/// The blocks of each loop of an arranged function, from its header to its latch. An inner loop
/// comes before the one around it.
pub(crate) fn loops(function: &Function) -> Vec<RangeInclusive<usize>> {
    let closed_by = |(latch, block): (usize, &Block)| match block.end {
        End::Jump(header) if header <= latch => Some(header..=latch),
        _ => None,
    };
    function.blocks.iter().enumerate().filter_map(closed_by).collect()
}

struct Arranger<'f> {
    function: &'f mut Function,
    /// Of the blocks that may come next, the one with the lowest does.
    ranks: Vec<(bool, usize)>,
    /// The blocks that end in a fault, and that come right after the only one that leads to them.
    is_early_fault: Vec<bool>,
    order: Vec<usize>,
}

pub(super) fn arrange(function: &mut Function) -> Result<()> {
    let is_early_fault = separate_faults(function);
    let waits = |&at: &usize| function.blocks[at].instructions.iter().any(|it| it.op.waits());
    // Lanes that will wait for nothing go first, so that they have ended before others wait for them.
    let leads_to_wait = reached(&function.predecessors(), (0..function.blocks.len()).filter(waits));
    let mut blocks = postorder(&function.successors(), [0]);
    blocks.reverse();
    let mut ranks = vec![(false, 0); function.blocks.len()];
    blocks.iter().enumerate().for_each(|(place, &at)| ranks[at] = (leads_to_wait[at], place));
    blocks.retain(|&at| !is_early_fault[at]);
    let mut arranger = Arranger { function, ranks, is_early_fault, order: Vec::new() };
    arranger.place(&blocks, 0)?;
    let order = arranger.order;
    function.keep_blocks(&order);
    Ok(())
}

/// Gives each branch to a fault a copy of its own, and says which blocks are those. Otherwise every
/// `assert` would leave lanes that might be waiting at the function's end.
fn separate_faults(function: &mut Function) -> Vec<bool> {
    let count = function.blocks.len();
    for number in 0..count {
        let mut end = function.blocks[number].end;
        end.retarget(|target| match &function.blocks[target] {
            block
                if block.end == End::Unreachable
                    && block.instructions.len() <= SMALL_FAULT
                    && !block.instructions.iter().any(|it| it.op.waits()) =>
            {
                function.add_block(block.clone())
            }
            _ => target,
        });
        function.blocks[number].end = end;
    }
    (0..function.blocks.len()).map(|number| number >= count).collect()
}

impl Arranger<'_> {
    /// Places these blocks, which are in reverse postorder.
    fn place(&mut self, blocks: &[usize], depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(too_large(
                &self.function.name,
                format_args!("its loops nest more than {MAX_DEPTH} deep"),
            ));
        }
        let places: HashMap<_, _> =
            blocks.iter().enumerate().map(|(place, &at)| (at, place)).collect();
        let targets = |&at: &usize| {
            self.function.blocks[at].end.targets().filter_map(|it| places.get(&it).copied())
        };
        let edges = Vec::from_iter(blocks.iter().map(|at| targets(at).collect::<Vec<_>>()));
        let (mut parts, mut part_of) = (components(&edges), vec![0; blocks.len()]);
        for (number, part) in parts.iter_mut().enumerate() {
            part.sort_unstable();
            part.iter().for_each(|&node| part_of[node] = number);
        }
        let later = |number: usize| {
            let all =
                parts[number].iter().flat_map(|&node| &edges[node]).map(|&next| part_of[next]);
            all.filter(move |&next| next != number)
        };
        let mut awaited = vec![0; parts.len()];
        (0..parts.len()).flat_map(later).for_each(|next| awaited[next] += 1);
        let ranks = Vec::from_iter(parts.iter().map(|part| self.ranks[blocks[part[0]]]));
        let entry = |number: usize| Reverse((ranks[number], number));
        let mut ready =
            BinaryHeap::from_iter((0..parts.len()).filter(|&it| awaited[it] == 0).map(entry));
        while let Some(Reverse((_, number))) = ready.pop() {
            let members = Vec::from_iter(parts[number].iter().map(|&node| blocks[node]));
            if is_cycle(&edges, &parts[number]) {
                self.place_loop(&members, depth)?;
            } else {
                let targets = self.function.blocks[members[0]].end.targets();
                self.order.push(members[0]);
                self.order.extend(targets.filter(|&it| self.is_early_fault.get(it) == Some(&true)));
            }
            for next in later(number) {
                awaited[next] -= 1;
                ready.extend((awaited[next] == 0).then(|| entry(next)));
            }
        }
        Ok(())
    }

    /// The first block is the header. A jump from outside to another is just a jump forwards.
    fn place_loop(&mut self, blocks: &[usize], depth: usize) -> Result<()> {
        let latch = self.function.add_block(Block::ending(End::Jump(blocks[0])));
        for &at in blocks {
            self.function.blocks[at].end.retarget(|it| if it == blocks[0] { latch } else { it });
        }
        self.place(blocks, depth + 1)?;
        self.order.push(latch);
        Ok(())
    }
}
