//! `ldmatrix`, `stmatrix` and `movmatrix`, which move tiles of eight by eight 16-bit elements.

use super::{in_lane, lane, meet, returning, start};
use crate::ir::builder::{Builder, Term};
use crate::ir::{Function, Op, Sign, Window};
use crate::lower::line::Line;
use crate::lower::{Callee, memory};
use crate::syntax::Type;
use anywarp_hal::Result;

const SHARED: Option<Window> = Some(Window::Shared);

fn begin(line: &Line<'_>) -> Result<()> {
    line.integer(&[16])?;
    if start(line)? == [8, 8] { Ok(()) } else { Err(line.lacking()) }
}

/// The part with this number of the row that starts at an offset in shared memory.
fn read<'b>(row: Term<'b>, part: Term<'b>, bits: u32, is_checked: bool) -> Term<'b> {
    let (builder, load) = (row.builder, Op::Load { window: SHARED, is_volatile: false });
    if !is_checked {
        return memory::accessed(Window::Shared, row + part * (bits / 8)).convert(load, bits);
    }
    // The checker is shown the whole row, which must be aligned as one.
    let halves = [(); 2].map(|()| builder.register(64));
    builder.push(load, &halves, &[memory::accessed(Window::Shared, row)]);
    let ([low, high], start) = (halves.map(|it| builder.term(it)), (part * bits).to(64));
    (low.unless(start.above(63), high) >> start).to(bits)
}

/// Tiles in shared memory. Each of a tile's rows is at the offset that one of eight lanes offers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::lower) struct Tiles {
    count: u32,
    is_transposed: bool,
}

impl Tiles {
    /// The size of each piece of a lane's word.
    fn bits(self) -> u32 {
        if self.is_transposed { 16 } else { 32 }
    }

    /// The row, and the part of it, of each of those pieces.
    fn pieces(self, offered: Term<'_>, tile: u32) -> Vec<(Term<'_>, Term<'_>)> {
        let (lane, row) = (lane(offered.builder), |number| in_lane(offered, number + 8 * tile));
        match self.is_transposed {
            true => Vec::from([0, 1].map(|at| (row((lane & 3) * 2 + at), lane >> 2))),
            false => vec![(row(lane >> 2), lane & 3)],
        }
    }

    fn load(self, offered: Term<'_>, is_checked: bool) -> Vec<Term<'_>> {
        let word = |tile| {
            let pieces = self.pieces(offered, tile).into_iter();
            Term::join(&Vec::from_iter(
                pieces.map(|(row, at)| read(row, at, self.bits(), is_checked)),
            ))
        };
        (0..self.count).map(word).collect()
    }

    /// It takes the offset, and gives the words.
    pub(in crate::lower) fn function(self) -> Function {
        let builder = &Builder::new("matrix load", false);
        let offered = builder.register(32);
        returning(builder, vec![offered], self.load(builder.term(offered), false))
    }
}

pub(in crate::lower) fn transfer(line: &Line<'_>) -> Result<()> {
    begin(line)?;
    let (builder, is_load) = (line.builder(), line.name == "ldmatrix");
    let count = line.choice(&["x1", "x2", "x4"])?[1..].parse().unwrap_or(1u32);
    let tiles = Tiles { count, is_transposed: line.has("trans") };
    let (offered, bits) = (memory::shared_offset(line, usize::from(is_load))?, tiles.bits());
    if is_load {
        // A kernel may have a thousand, whose code for the CPU would take minutes to compile. The
        // checker needs each one's own line.
        let words = match builder.is_for_amd || line.is_checked() {
            true => tiles.load(offered, line.is_checked()),
            false => {
                let words = Vec::from_iter((0..count).map(|_| builder.register(32)));
                let callee = line.body.linker.function(Callee::Tiles(tiles));
                builder.push(Op::Call(callee), &words, &[offered]);
                words.into_iter().map(|it| builder.term(it)).collect()
            }
        };
        line.write_vector(line.operand(0)?, &words, Sign::Unsigned)?;
    } else {
        for (word, tile) in memory::values(line, 1, Type::U32, count as usize)?.into_iter().zip(0..)
        {
            for ((row, part), at) in tiles.pieces(offered, tile).into_iter().zip(0..) {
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
