//! Changes to a translated program, which leave it in the form that targets take:
//!
//! - A function that can wait has been inlined, unless it is recursive.
//! - An operation that waits is alone in its block, which ends with a jump.
//! - Blocks stand in the order in which a warp takes them. A loop's are consecutive, and its last,
//!   the *latch*, holds the only jump back.

mod giving_way;
mod graph;
mod inline;
mod nans;
mod order;
mod tidy;

use crate::ir::{Block, End, Function, Program, verify};
use anywarp_hal::Result;
pub(crate) use inline::has_recursion;
pub(crate) use order::loops;

pub(crate) fn prepare(mut program: Program) -> Result<Program> {
    verify(&program)?;
    program.functions.iter_mut().for_each(tidy::tidy);
    inline::inline(&mut program)?;
    let watchers = inline::reaching(&program, giving_way::watches_memory);
    for function in &mut program.functions {
        tidy::tidy(function);
        nans::defer(function);
        isolate_waits(function);
        order::arrange(function)?;
        giving_way::mark_loops(function, &watchers);
    }
    verify(&program).map(|()| program)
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
