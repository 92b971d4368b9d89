//! Inlines calls.
//!
//! A function that waits must be, so that the lanes outside the call can run meanwhile. One that is
//! small or called once is too, because its arguments then keep what is known of them.

use super::giving_way::watches_memory;
use super::graph::{components, is_cycle, postorder, reached, reversed};
use crate::ir::{Block, End, Function, Instruction, Op, Program, Register, Service, Value};
use crate::too_large;
use anywarp_hal::Result;

/// A function of so many operations costs less than a call.
const SMALL: usize = 60;
/// The most operations that inlining may add to a program.
const MAX_GROWTH: usize = 1 << 20;

fn call_graph(program: &Program) -> Vec<Vec<usize>> {
    let callee = |it: &Instruction| if let Op::Call(callee) = it.op { Some(callee) } else { None };
    program.functions.iter().map(|it| it.instructions().filter_map(callee).collect()).collect()
}

pub(crate) fn has_recursion(program: &Program) -> bool {
    let calls = call_graph(program);
    components(&calls).iter().any(|component| is_cycle(&calls, component))
}

/// For each function, whether it or one that it calls has such an operation.
pub(super) fn reaching(program: &Program, test: impl Fn(&Op) -> bool) -> Vec<bool> {
    let has = |&at: &usize| program.functions[at].instructions().any(|it| test(&it.op));
    reached(&reversed(&call_graph(program)), (0..program.functions.len()).filter(has))
}

fn exits(function: &Function) -> bool {
    function.blocks.iter().any(|block| block.end == End::Exit)
}

fn size(function: &Function) -> usize {
    function.blocks.iter().map(|block| 1 + block.instructions.len()).sum()
}

/// A matrix's instruction is few operations, and much machine code.
fn is_small(function: &Function) -> bool {
    size(function) <= SMALL && !function.instructions().any(|it| matches!(it.op, Op::Permute))
}

pub(super) fn inline(program: &mut Program) -> Result<()> {
    let (calls, waits) =
        (call_graph(program), reaching(program, |op| op.waits() || watches_memory(op)));
    let (callers, mut is_inlined, mut growth) = (reversed(&calls), vec![false; calls.len()], 0);
    for component in components(&calls).iter().rev() {
        for &number in component {
            let mut caller = std::mem::take(&mut program.functions[number]);
            let is_wanted =
                |it: &Instruction| matches!(it.op, Op::Call(callee) if is_inlined[callee]);
            for block in 0..caller.blocks.len() {
                while let Some(at) = caller.blocks[block].instructions.iter().rposition(is_wanted) {
                    growth += splice(&mut caller, block, at, &program.functions);
                    if growth > MAX_GROWTH {
                        let what =
                            format!("inlining its calls adds more than {MAX_GROWTH} operations");
                        return Err(too_large(&caller.name, what));
                    }
                }
            }
            let is_recursive = is_cycle(&calls, component);
            let last = caller.instructions().last().map(|it| it.place).unwrap_or_default();
            for block in caller.blocks.iter_mut().filter(|it| is_recursive && it.end == End::Exit) {
                let place = block.instructions.last().map_or(last, |it| it.place);
                block
                    .instructions
                    .push(Instruction::bare(Op::Service(Service::ExitInRecursion), place));
                block.end = End::Unreachable;
            }
            is_inlined[number] = !is_recursive
                && (waits[number]
                    || exits(&caller)
                    || callers[number].len() == 1
                    || is_small(&caller));
            program.functions[number] = caller;
        }
    }
    drop_uncalled(program);
    Ok(())
}

/// Replaces one call with its callee's blocks, and returns their size.
fn splice(caller: &mut Function, block: usize, at: usize, functions: &[Function]) -> usize {
    let Block { instructions, end } = &mut caller.blocks[block];
    let mut rest = Block { instructions: instructions.split_off(at + 1), end: *end };
    let Some(Instruction { op: Op::Call(callee), results, operands, .. }) = instructions.pop()
    else {
        unreachable!("the caller has found a call there")
    };
    let (callee, first_register, first_block) =
        (&functions[callee], caller.registers, caller.blocks.len());
    let renamed = |it: Register| Register { number: it.number + first_register, ..it };
    let arguments =
        callee.params.iter().zip(operands).map(|(&to, from)| Instruction::copy(renamed(to), from));
    caller.blocks[block].instructions.extend(arguments);
    caller.blocks[block].end = End::Jump(first_block);
    caller.registers += callee.registers;
    for mut block in callee.blocks.iter().cloned() {
        block.change_reads(|register| renamed(register).into());
        let written = block.instructions.iter_mut().flat_map(|it| &mut it.results);
        written.for_each(|register| *register = renamed(*register));
        block.end.retarget(|target| target + first_block);
        if block.end == End::Return {
            block.end = End::Jump(first_block + callee.blocks.len());
        }
        caller.add_block(block);
    }
    let returned = callee.results.iter().map(|&it| Value::from(renamed(it)));
    rest.instructions.splice(
        ..0,
        results.into_iter().zip(returned).map(|(to, from)| Instruction::copy(to, from)),
    );
    caller.add_block(rest);
    size(callee)
}

fn drop_uncalled(program: &mut Program) {
    let mut kept = postorder(&call_graph(program), [0]);
    kept.sort_unstable();
    program.functions = kept.iter().map(|&at| std::mem::take(&mut program.functions[at])).collect();
    let blocks = program.functions.iter_mut().flat_map(|function| &mut function.blocks);
    for instruction in blocks.flat_map(|block| &mut block.instructions) {
        if let Op::Call(callee) = &mut instruction.op {
            *callee = kept.partition_point(|at| at < callee);
        }
    }
}
