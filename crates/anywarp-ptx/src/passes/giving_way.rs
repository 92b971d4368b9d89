//! Marks the loops that must let other threads run, and those that gain by it.

use super::graph::reached;
use super::order::loops;
use crate::ir::{Block, Function, Instruction, Op, Special, Value, Window};
use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

/// Whether the operation is one by which a thread sees what others do meanwhile.
pub(super) fn watches_memory(op: &Op) -> bool {
    matches!(op, Op::Load { is_volatile: true, .. } | Op::Atomic { .. } | Op::Fence(_))
}

/// `watchers` says which of the program's functions watch memory.
pub(super) fn mark_loops(function: &mut Function, watchers: &[bool]) {
    let from_grid_size = derived_from_grid_size(function);
    let mut last_latch = None;
    for blocks in loops(function) {
        let (latch, body) = (*blocks.end(), &function.blocks[blocks.clone()]);
        let is_innermost = last_latch.replace(latch).is_none_or(|last| last < *blocks.start());
        let op = if may_be_polling(body, watchers) {
            Op::Poll { is_idle: is_idle(body), header: *blocks.start() }
        } else if is_innermost && strides_over_grid(body, &from_grid_size) {
            Op::Pause
        } else {
            continue;
        };
        let place = instructions(body).next().map(|it| it.place).unwrap_or_default();
        function.blocks[latch].instructions.push(Instruction::bare(op, place));
    }
    for (block, number) in function.blocks.iter_mut().zip(0..) {
        if let Some(regroup) =
            block.instructions.first_mut().filter(|it| matches!(it.op, Op::Regroup))
        {
            regroup.operands = vec![Value::constant(32, number)];
        }
    }
}

/// Lanes that give way are overtaken, which a warp call with no mask would notice. So this has lanes
/// regroup before each. `askers` says which of the program's functions can ask for the active lanes.
/// Returns whether it has changed the function, which must then be arranged again.
pub(super) fn add_regroups(function: &mut Function, watchers: &[bool], askers: &[bool]) -> bool {
    let asks = |blocks: &[Block]| instructions(blocks).any(|it| asks_for_lanes(it, askers));
    if !asks(&function.blocks) {
        return false;
    }
    let all = loops(function);
    let is_polling =
        |it: &&RangeInclusive<usize>| may_be_polling(&function.blocks[(*it).clone()], watchers);
    let polling = Vec::from_iter(all.iter().filter(is_polling));
    if polling.is_empty() {
        return false;
    }
    // No lane may start an outer loop's next turn while others poll in this one.
    let regroups = |outer: &&RangeInclusive<usize>| {
        polling.iter().any(|it| it != outer && outer.contains(it.end()))
            && asks(&function.blocks[(*outer).clone()])
    };
    let latches = Vec::from_iter(all.iter().filter(regroups).map(|it| *it.end()));
    for latch in latches {
        function.blocks[latch]
            .instructions
            .push(Instruction::bare(Op::Regroup, Default::default()));
    }
    for block in &mut function.blocks {
        for instruction in std::mem::take(&mut block.instructions) {
            if asks_for_lanes(&instruction, askers) {
                block.instructions.push(Instruction::bare(Op::Regroup, instruction.place));
            }
            block.instructions.push(instruction);
        }
    }
    true
}

fn asks_for_lanes(instruction: &Instruction, askers: &[bool]) -> bool {
    match instruction.op {
        Op::Call(callee) => askers[callee],
        ref op => matches!(op, Op::ActiveLanes { regroups: true }),
    }
}

fn instructions(blocks: &[Block]) -> impl Iterator<Item = &Instruction> {
    blocks.iter().flat_map(|block| &block.instructions)
}

/// Whether what other threads write can decide when the loop ends.
fn may_be_polling(body: &[Block], watchers: &[bool]) -> bool {
    // A plain load is read afresh too, in a loop that has a fence.
    let has_fence = instructions(body).any(|it| matches!(it.op, Op::Fence(_)));
    let (mut readers, mut pending) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for instruction in instructions(body) {
        instruction
            .reads()
            .for_each(|register| readers.entry(register).or_default().push(instruction));
        match instruction.op {
            Op::Call(callee) if watchers[callee] => return true,
            Op::Load { .. } if has_fence => pending.extend(&instruction.results),
            ref op if watches_memory(op) => pending.extend(&instruction.results),
            _ => {}
        }
    }
    let conditions: HashSet<_> = body.iter().filter_map(|block| block.end.condition()).collect();
    let has_call = instructions(body).any(|it| matches!(it.op, Op::Call(_)));
    let is_load = |it: &&Instruction| matches!(it.op, Op::Load { window, .. } if window != Some(Window::Params));
    let mut loaded = Vec::from_iter(instructions(body).filter(is_load).flat_map(|it| &it.results));
    while let Some(register) = pending.pop() {
        let readers = readers.remove(register).unwrap_or_default();
        let is_passed = readers.iter().any(|it| matches!(it.op, Op::Call(_)));
        // What is stored may come back through any load. A volatile one would show by itself.
        let is_stored =
            readers.iter().any(|it| matches!(it.op, Op::Store { is_volatile: false, .. }));
        if conditions.contains(register) || is_passed || is_stored && has_call {
            return true;
        }
        if is_stored {
            pending.append(&mut loaded);
        }
        pending.extend(readers.iter().flat_map(|reader| &reader.results));
    }
    false
}

/// Whether the loop stores nothing, and carries no register from one turn to the next.
fn is_idle(body: &[Block]) -> bool {
    let mut unwritten: HashSet<_> = instructions(body).flat_map(|it| &it.results).collect();
    instructions(body).all(|instruction| {
        let carries = instruction.reads().any(|register| unwritten.contains(&register));
        instruction.results.iter().for_each(|register| _ = unwritten.remove(register));
        !carries && !matches!(instruction.op, Op::Store { .. } | Op::Call(_))
    })
}

fn derived_from_grid_size(function: &Function) -> Vec<bool> {
    let (mut derived, mut roots) = (vec![Vec::new(); function.registers], Vec::new());
    for instruction in function.instructions().filter(|it| it.op.is_pure()) {
        let result = instruction.results[0].number;
        instruction.reads().for_each(|register| derived[register.number].push(result));
        roots.extend(matches!(instruction.op, Op::Special(Special::GridSize(_))).then_some(result));
    }
    reached(&derived, roots)
}

/// Whether each turn moves on through global memory by the size of the grid. Run to its end, such a
/// loop would miss the caches at every turn; neighbouring warps that take turns read memory in order.
fn strides_over_grid(body: &[Block], from_grid_size: &[bool]) -> bool {
    let written: HashSet<_> = instructions(body).flat_map(|it| &it.results).collect();
    let strides = |it: &Instruction| {
        matches!(it.op, Op::Add)
            && it.reads().any(|by| from_grid_size[by.number] && !written.contains(&by))
    };
    let is_global = |it: &Instruction| {
        matches!(it.op, Op::Load { window: None, .. } | Op::Store { window: None, .. })
    };
    instructions(body).any(strides) && instructions(body).any(is_global)
}
