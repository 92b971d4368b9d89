//! `ldmatrix`, `stmatrix` and `movmatrix`, which move tiles of eight by eight 16-bit elements.

use super::{in_lane, lane, meet, start};
use crate::ir::builder::Term;
use crate::ir::{Op, Sign, Window};
use crate::lower::line::Line;
use crate::lower::memory;
use crate::syntax::Type;
use anywarp_hal::Result;

const SHARED: Option<Window> = Some(Window::Shared);

fn begin(line: &Line<'_>) -> Result<()> {
    line.integer(&[16])?;
    if start(line)? == [8, 8] { Ok(()) } else { Err(line.lacking()) }
}

/// The part with this number of the row that starts at an offset in shared memory.
fn read<'m>(line: &Line<'m>, row: Term<'m>, part: Term<'m>, bits: u32) -> Term<'m> {
    let (builder, load) = (line.builder(), Op::Load { window: SHARED, is_volatile: false });
    if !line.body.linker.module.is_checked {
        return memory::accessed(Window::Shared, row + part * (bits / 8)).convert(load, bits);
    }
    // The checker is shown the whole row, which must be aligned as one.
    let halves = [(); 2].map(|()| builder.register(64));
    builder.push(load, &halves, &[memory::accessed(Window::Shared, row)]);
    let ([low, high], start) = (halves.map(|it| builder.term(it)), (part * bits).to(64));
    (low.unless(start.above(63), high) >> start).to(bits)
}

/// Each of a tile's rows is where one of eight lanes says.
pub(in crate::lower) fn transfer(line: &Line<'_>) -> Result<()> {
    begin(line)?;
    let (builder, is_load, is_transposed) =
        (line.builder(), line.name == "ldmatrix", line.has("trans"));
    let count = line.choice(&["x1", "x2", "x4"])?[1..].parse().unwrap_or(1u32);
    let (offered, lane) = (memory::shared_offset(line, usize::from(is_load))?, lane(builder));
    // The row, and the part of it, of each piece of a lane's word.
    let pieces = |tile: u32| {
        let row = |number| in_lane(offered, number + 8 * tile);
        match is_transposed {
            true => Vec::from([0, 1].map(|at| (row((lane & 3) * 2 + at), lane >> 2))),
            false => vec![(row(lane >> 2), lane & 3)],
        }
    };
    let bits = if is_transposed { 16 } else { 32 };
    if is_load {
        let word = |tile| {
            let each = pieces(tile).into_iter().map(|(row, part)| read(line, row, part, bits));
            Term::join(&Vec::from_iter(each))
        };
        let words = Vec::from_iter((0..count).map(word));
        line.write_vector(line.operand(0)?, &words, Sign::Unsigned)?;
    } else {
        for (word, tile) in memory::values(line, 1, Type::U32, count as usize)?.into_iter().zip(0..)
        {
            for ((row, part), at) in pieces(tile).into_iter().zip(0..) {
                let address = memory::accessed(Window::Shared, row + part * (bits / 8));
                let store = Op::Store { window: SHARED, is_volatile: false };
                builder.push(store, &[], &[address, word.part(at, bits)]);
            }
        }
    }
    meet(line);
    Ok(())
}

pub(in crate::lower) fn transpose(line: &Line<'_>) -> Result<()> {
    begin(line)?;
    line.choice(&["trans"])?;
    let ([word], lane) = (line.inputs(Type::U32)?, lane(line.builder()));
    let half = |at: u32| {
        (in_lane(word, (lane & 3) * 8 + 4 * at + (lane >> 3)) >> ((lane & 4) << 2)).to(16)
    };
    line.output(Term::join(&[half(0), half(1)]))
}
