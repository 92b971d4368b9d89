//! The product of two fragments, as a function that a program has once for each kind.
//!
//! At each step along the depth, a lane takes the elements of its rows and of its columns from the lanes
//! that have them, and adds their products to its sums. The lanes that it reads are fixed, so on the CPU
//! a step is a few permutations and fused multiplications of whole vectors, none of them wasted.

use super::element::Element;
use super::{in_lane, lane, quads, returning};
use crate::ir::builder::{Builder, Term};
use crate::ir::{FloatOp, Function, Native, Op, Rounding, Sign};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::lower) struct Product {
    pub(super) rows: u32,
    pub(super) columns: u32,
    /// The depth, in tiles.
    pub(super) tiles: u32,
    pub(super) left: Element,
    pub(super) right: Element,
    pub(super) addend: Element,
    pub(super) result: Element,
    /// Whether a product of bits is their exclusive or.
    pub(super) counts_differences: bool,
    pub(super) saturates: bool,
    pub(super) rounding: Rounding,
    /// For Volta's shape: whether a lane's part of each factor runs along the depth.
    pub(super) quads: Option<[bool; 2]>,
}

/// The line and the depth, in tiles, of a word of the left factor. Its rows come in pairs of tiles.
pub(super) fn left_tile(word: u32, rows: u32, tiles: u32) -> (u32, u32) {
    if rows == 8 { (0, word) } else { (word % 2 + word / (2 * tiles) * 2, word / 2 % tiles) }
}

/// The same for the right factor.
pub(super) fn right_tile(word: u32, tiles: u32) -> (u32, u32) {
    (word / tiles, word % tiles)
}

/// The row and the column, in tiles, of one of a lane's sums.
pub(super) fn sum_tile(sum: u32, rows: u32) -> (u32, u32) {
    (sum / 2 % (rows / 8), sum / 2 / (rows / 8))
}

impl Product {
    /// How many sums a lane has.
    pub(super) fn sums(self) -> u32 {
        if self.quads.is_some() { 8 } else { self.rows * self.columns / 32 }
    }

    /// It takes the words of both factors and of the addend, and gives those of the result.
    pub(in crate::lower) fn function(self, is_for_amd: bool) -> Function {
        let builder = &Builder::new("matrix product", is_for_amd);
        let of_factor = |lines| if self.quads.is_some() { 2 } else { lines / 8 * self.tiles };
        let params = [
            (self.left, of_factor(self.rows)),
            (self.right, of_factor(self.columns)),
            (self.addend, self.sums() / self.addend.per_word()),
        ]
        .map(|(it, count)| {
            Vec::from_iter((0..count).map(|_| builder.register(it.word_type().bits)))
        });
        let [left, right, addends] =
            params.each_ref().map(|all| Vec::from_iter(all.iter().map(|&it| builder.term(it))));
        let words = match (self.quads, self.result) {
            (Some(layouts), _) => quads::product(self, layouts, [&left, &right, &addends]),
            (_, Element::INTEGER) => self.of_integers(&left, &right, &addends),
            _ => {
                let sums = addends.iter().flat_map(|&word| self.addend.floats(word)).collect();
                self.result.pack(&self.of_floats(&left, &right, sums))
            }
        };
        returning(builder, params.concat(), words)
    }

    fn of_floats<'b>(
        self,
        left: &[Term<'b>],
        right: &[Term<'b>],
        sums: Vec<Term<'b>>,
    ) -> Vec<Term<'b>> {
        let fma = Op::Float(FloatOp::Fma, self.rounding);
        let step = |sum: Term<'b>, a, b| sum.builder.apply(fma.clone(), &[a, b, sum], sum.bits());
        self.accumulate([left, right], sums, Element::floats, step)
    }

    fn of_integers<'b>(
        self,
        left: &[Term<'b>],
        right: &[Term<'b>],
        addends: &[Term<'b>],
    ) -> Vec<Term<'b>> {
        let builder = addends[0].builder;
        let (zeros, whole) = (vec![builder.constant(32, 0); addends.len()], |_, word| vec![word]);
        let products = match (self.left, self.right) {
            (Element::Integer(_, 1), _) => {
                self.accumulate([left, right], zeros, whole, |sum, a, b| {
                    sum + if self.counts_differences { a ^ b } else { a & b }.unary(Op::CountOnes)
                })
            }
            (Element::Integer(of_a, 8), Element::Integer(of_b, _)) if builder.is_for_amd => {
                let dot = |sum, a, b| builder.native(Native::Dot(of_a, of_b), &[a, b, sum], 32);
                self.accumulate([left, right], zeros, whole, dot)
            }
            // Processors multiply floats faster, and these sums are too small to be rounded.
            _ => {
                let sums = self.of_floats(left, right, zeros).into_iter();
                sums.map(|sum| sum.unary(Op::ToInteger(Sign::Signed))).collect()
            }
        };
        let add = |(product, &addend): (Term<'b>, &Term<'b>)| {
            if !self.saturates {
                return product + addend;
            }
            let sum = product.resize(Sign::Signed, 64) + addend.resize(Sign::Signed, 64);
            sum.min(Sign::Signed, i32::MAX).max(Sign::Signed, i32::MIN).to(32)
        };
        products.into_iter().zip(addends).map(add).collect()
    }

    /// Applies `step` to each sum along the whole depth. `parts` splits a word into what that takes.
    fn accumulate<'b>(
        self,
        [left, right]: [&[Term<'b>]; 2],
        mut sums: Vec<Term<'b>>,
        parts: impl Fn(Element, Term<'b>) -> Vec<Term<'b>>,
        step: impl Fn(Term<'b>, Term<'b>, Term<'b>) -> Term<'b>,
    ) -> Vec<Term<'b>> {
        let builder = sums[0].builder;
        // For each of a line's four words, its parts. `first` is the lane that has the first.
        let line = |element, word: Term<'b>, first: Term<'b>| {
            // Reading another lane is dear on AMD, and splitting a word on the CPU.
            let own = (!builder.is_for_amd).then(|| parts(element, word));
            [0, 1, 2, 3].map(|at| match &own {
                Some(own) => own.iter().map(|&part| in_lane(part, first + at)).collect(),
                None => parts(element, in_lane(word, first + at)),
            })
        };
        let (row_start, column_start) = (lane(builder) & 28, (lane(builder) & 3) * 8);
        for tile in 0..self.tiles {
            let rows =
                (0..).zip(left).filter(|it| left_tile(it.0, self.rows, self.tiles).1 == tile);
            let rows = Vec::from_iter(rows.map(|(_, &word)| line(self.left, word, row_start)));
            let columns = (0..).zip(right).filter(|it| right_tile(it.0, self.tiles).1 == tile);
            let pair = |(_, &word)| [0, 4].map(|at| line(self.right, word, column_start + at));
            let columns = Vec::from_iter(columns.map(pair));
            for (sum, at) in sums.iter_mut().zip(0..) {
                let (row, column) = sum_tile(at, self.rows);
                let (row, column) =
                    (&rows[row as usize], &columns[column as usize][at as usize % 2]);
                let pairs = row.iter().flatten().zip(column.iter().flatten());
                *sum = pairs.fold(*sum, |sum, (&a, &b)| step(sum, a, b));
            }
        }
        sums
    }
}
