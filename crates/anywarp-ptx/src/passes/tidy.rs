//! Removes what translation and inlining leave over. LLVM does the real optimising; this is so that
//! the analyses see constants, and registers that are written only once.

use super::graph::postorder;
use crate::ir::{Block, End, Function, Instruction, Op, Register, Value, fold};
use std::collections::HashMap;

pub(super) fn tidy(function: &mut Function) {
    join_blocks(function);
    rename_overwritten(function);
    remove_unused(function);
    fold_constants(function);
    join_blocks(function);
    remove_unused(function);
}

/// Leaves the blocks that can be reached, in reverse postorder.
fn drop_unreachable(function: &mut Function) {
    let mut order = postorder(&function.successors(), [0]);
    order.reverse();
    function.keep_blocks(&order);
}

/// Joins each block to the only one that leads to it, and ends a thread as soon as it has nothing
/// left to do.
fn join_blocks(function: &mut Function) {
    drop_unreachable(function);
    for number in (0..function.blocks.len()).rev() {
        if matches!(function.blocks[number].end, End::Jump(next) if function.blocks[next].only_exits())
        {
            function.blocks[number].end = End::Exit;
        }
    }
    let predecessors = function.predecessors();
    for number in 0..function.blocks.len() {
        while let End::Jump(next) = function.blocks[number].end
            && predecessors[next].len() == 1
        {
            let Block { instructions, end } = std::mem::take(&mut function.blocks[next]);
            function.blocks[number].instructions.extend(instructions);
            function.blocks[number].end = end;
        }
    }
    drop_unreachable(function);
}

/// Where a block writes a register several times, all but the last get registers of their own.
fn rename_overwritten(function: &mut Function) {
    let mut blocks = std::mem::take(&mut function.blocks);
    for block in &mut blocks {
        let mut writes_left = HashMap::<Register, u32>::new();
        let written = block.instructions.iter().flat_map(|instruction| &instruction.results);
        written.for_each(|&register| *writes_left.entry(register).or_default() += 1);
        let mut names = HashMap::<Value, Value>::new();
        for Instruction { operands, results, .. } in &mut block.instructions {
            operands.iter_mut().for_each(|value| *value = *names.get(value).unwrap_or(value));
            for result in results {
                let (old, left) = (Value::from(*result), writes_left.entry(*result).or_default());
                *left -= 1;
                if *left > 0 {
                    *result = function.new_register(result.bits);
                }
                names.insert(old, (*result).into());
            }
        }
    }
    function.blocks = blocks;
}

fn fold_constants(function: &mut Function) {
    let (writes, mut known) = (function.write_counts(), vec![None; function.registers]);
    for block in &mut function.blocks {
        for instruction in &mut block.instructions {
            for value in &mut instruction.operands {
                *value = value.as_register().and_then(|it| known[it.number]).unwrap_or(*value);
            }
            if let [result] = instruction.results[..]
                && let Some(value) = fold(&instruction.op, &instruction.operands, result.bits)
            {
                (instruction.op, instruction.operands) = (Op::Copy, vec![value]);
                if value.as_constant().is_some() && writes[result.number] == 1 {
                    known[result.number] = Some(value);
                }
            }
        }
        block.change_reads(|register| known[register.number].unwrap_or(register.into()));
        match block.end {
            End::Branch(Value::Constant { value: 0, .. }, _, only)
            | End::Branch(Value::Constant { .. }, only, _) => block.end = End::Jump(only),
            End::Branch(_, yes, no) if yes == no => block.end = End::Jump(yes),
            _ => {}
        }
    }
}

fn remove_unused(function: &mut Function) {
    // A register leads to those that it is computed from.
    let (mut sources, mut roots) = (vec![Vec::new(); function.registers], function.results.clone());
    for instruction in function.instructions() {
        if !instruction.op.is_removable() {
            roots.extend(instruction.reads());
        }
        for result in &instruction.results {
            sources[result.number].extend(instruction.reads().map(|it| it.number));
        }
    }
    roots.extend(function.blocks.iter().filter_map(|block| block.end.condition()));
    let is_used = super::graph::reached(&sources, roots.iter().map(|it| it.number));
    for block in &mut function.blocks {
        block
            .instructions
            .retain(|it| !it.op.is_removable() || it.results.iter().any(|r| is_used[r.number]));
    }
}
