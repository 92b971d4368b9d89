//! WMMA's loads and stores. NVIDIA leaves these fragments' layouts open; they are an sm_90 GPU's.

use super::element::Element;
use super::product::{left_tile, right_tile, sum_tile};
use super::{lane, meet, words};
use crate::ir::builder::Term;
use crate::ir::{Notice, Op, Sign, Window};
use crate::lower::line::Line;
use crate::lower::memory;
use crate::syntax::Type;
use anywarp_hal::Result;

/// Whether the fragments are those of the transposed product, in which the factors change places.
pub(super) fn is_transposed([rows, columns, _]: [u32; 3]) -> bool {
    rows < columns
}

/// The registers of a factor that has so many words. Halves always have eight, and so repeat.
pub(super) fn registers(element: Element, words: u32) -> u32 {
    if element == Element::HALF { 8 } else { words }
}

/// A matrix in memory.
struct Matrix<'m> {
    start: Term<'m>,
    window: Option<Window>,
    /// In elements.
    stride: Term<'m>,
    element: Element,
    /// Whether the elements of a tile's line are next to each other.
    has_whole_lines: bool,
}

impl<'m> Matrix<'m> {
    fn address(&self, line: Term<'m>, along: Term<'m>) -> Term<'m> {
        let (outer, inner) = if self.has_whole_lines { (line, along) } else { (along, line) };
        let index = outer.to(64) * self.stride.to(64) + inner.to(64);
        self.start + ((index * self.element.bits()) >> 3)
    }

    /// The word with the elements of a line from this one on.
    fn load(&self, line: Term<'m>, along: Term<'m>) -> Term<'m> {
        let load = Op::Load { window: self.window, is_volatile: false };
        let read = |at: u32, bits| self.address(line, along + at).convert(load.clone(), bits);
        if self.has_whole_lines {
            return read(0, self.element.word_type().bits);
        }
        let each = (0..self.element.per_word()).map(|at| read(at, self.element.bits()));
        Term::join(&Vec::from_iter(each))
    }

    fn store(&self, line: Term<'m>, along: Term<'m>, word: Term<'m>) {
        for at in 0..self.element.per_word() {
            let operands = [self.address(line, along + at), word.part(at, self.element.bits())];
            word.builder.push(
                Op::Store { window: self.window, is_volatile: false },
                &[],
                &operands,
            );
        }
    }
}

pub(super) fn transfer(line: &Line<'_>, shape: [u32; 3], is_load: bool) -> Result<()> {
    let [element] = Element::all_of(line)[..] else { return Err(line.lacking()) };
    let which = line.choice(if is_load { &["a", "b", "c"] } else { &["d"] })?;
    let is_by_rows = line.choice(&["row", "col"])? == "row";
    let ([rows, columns, depth], is_transposed) = (shape, is_transposed(shape));
    let (lines, along, lines_are_rows) = match which {
        "a" => (rows, depth, true),
        "b" => (columns, depth, false),
        _ if is_transposed => (columns, rows, false),
        _ => (rows, columns, true),
    };
    let (builder, has_whole_lines) = (line.builder(), lines_are_rows == is_by_rows);
    let (start, window) =
        memory::address(line, usize::from(is_load), memory::window(line).flatten())?;
    let stride = match line.operand_count() {
        3 => line.input(2, Type::U32)?,
        _ => builder.constant(32, if has_whole_lines { along } else { lines }.into()),
    };
    line.tell(Notice::Matrix, &[start]);
    if line.operand_count() == 3 {
        line.tell(Notice::Matrix, &[(stride.to(64) * element.bits()) >> 3]);
    }
    let matrix = Matrix { start, window, stride, element, has_whole_lines };
    let (per_word, is_factor) = (element.per_word(), matches!(which, "a" | "b"));
    let tiles = depth / (4 * per_word);
    let suits = match is_factor {
        true => tiles > 0 && (has_whole_lines || element.bits() >= 8),
        false => element.bits() >= 16,
    };
    if !suits {
        return Err(line.lacking());
    }
    let count = if is_factor { lines / 8 * tiles } else { rows * columns / 32 / per_word };
    let place = |word: u32| {
        let (tile, first, per_lane) = match which {
            _ if !is_factor => (sum_tile(word * per_word, lines), word * per_word % 2, 2),
            _ if (which == "a") != is_transposed => (left_tile(word, lines, tiles), 0, per_word),
            _ => (right_tile(word, tiles), 0, per_word),
        };
        let lane = lane(builder);
        ((lane >> 2) + 8 * tile.0, ((lane & 3) + 4 * tile.1) * per_lane + first)
    };
    if is_load {
        let loaded = Vec::from_iter((0..count).map(place).map(|(row, at)| matrix.load(row, at)));
        let count = if is_factor { registers(element, count) } else { count };
        let all = Vec::from_iter(loaded.into_iter().cycle().take(count as usize));
        line.write_vector(line.operand(0)?, &all, Sign::Unsigned)?;
    } else {
        for ((row, at), word) in (0..count).map(place).zip(words(line, 1, element, count)?) {
            matrix.store(row, at, word);
        }
    }
    meet(line);
    Ok(())
}
