//! Changes to a translated program, which leave it in the form that targets take:
//!
//! - A function that can wait or exit has been inlined, unless it is recursive.
//!
//! For the CPU, also:
//!
//! - An operation that waits is alone in its block, which ends with a jump.
//! - Blocks stand in the order in which a warp takes them. A loop's are consecutive, and its last,
//!   the *latch*, holds the only jump back.

mod giving_way;
mod graph;
mod inline;
mod nans;
mod order;
mod tidy;

use crate::ir::{Block, End, Function, Instruction, Op, Program, verify};
use anywarp_hal::Result;
pub(crate) use inline::has_recursion;
pub(crate) use order::loops;

pub(crate) fn simplify(mut program: Program) -> Result<Program> {
    verify(&program)?;
    program.functions.iter_mut().for_each(tidy::tidy);
    if program.is_checked {
        mark_calls(&mut program);
    }
    inline::inline(&mut program)?;
    for function in &mut program.functions {
        tidy::tidy(function);
        nans::defer(function);
    }
    Ok(program)
}

pub(crate) fn arrange_for_vectors(mut program: Program) -> Result<Program> {
    let watchers = inline::reaching(&program, giving_way::watches_memory);
    let askers = inline::reaching(&program, |op| matches!(op, Op::ActiveLanes { regroups: true }));
    let arrange = |function: &mut Function| {
        isolate_waits(function);
        order::arrange(function)
    };
    for function in &mut program.functions {
        arrange(function)?;
        if giving_way::add_regroups(function, &watchers, &askers) {
            arrange(function)?;
        }
        giving_way::mark_loops(function, &watchers);
    }
    verify(&program).map(|()| program)
}

/// The checker tells a barrier's uses apart by the calls that led to it.
fn mark_calls(program: &mut Program) {
    let has_barrier = inline::reaching(program, |op| matches!(op, Op::Barrier { .. }));
    for block in program.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for call in std::mem::take(&mut block.instructions) {
            let (is_marked, place) =
                (matches!(call.op, Op::Call(callee) if has_barrier[callee]), call.place);
            let mark = |op| is_marked.then(|| Instruction::bare(op, place));
            block
                .instructions
                .extend([mark(Op::Enter), Some(call), mark(Op::Leave)].into_iter().flatten());
        }
    }
}

fn isolate_waits(function: &mut Function) {
    for number in 0..function.blocks.len() {
        while let Some(at) =
            function.blocks[number].instructions.iter().rposition(|it| it.op.waits())
        {
            let Block { instructions, end } = &mut function.blocks[number];
            let rest = Block { instructions: instructions.split_off(at + 1), end: *end };
            let instructions = instructions.split_off(at);
            let end = End::Jump(function.add_block(rest));
            function.blocks[number].end =
                End::Jump(function.add_block(Block { instructions, end }));
        }
    }
}
