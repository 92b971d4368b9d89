//! Volta's shape for halves, `.m8n8k4`. It is four products, each by two quads of lanes that are 16 apart.

use super::element::Element;
use super::{Product, in_lane, lane};
use crate::ir::builder::Term;
use crate::lower::formats::Format;

/// One of the halves that a lane of this one's quads has in `words`. The eight lanes count from 0.
fn half_of<'b>(words: &[Term<'b>], holder: Term<'b>, index: Term<'b>) -> Term<'b> {
    let source = lane(holder.builder) & 12 | holder & 3 | (holder & 4) << 2;
    let choose = |found: Term<'b>, (&word, at): (&Term<'b>, u32)| {
        found.unless((index >> 1).equals(at), in_lane(word, source))
    };
    let word = words.iter().zip(0..).fold(index.like(0), choose);
    Format::HALF.widen((word >> ((index & 1) << 4)).to(16))
}

pub(super) fn product<'b>(
    product: Product,
    runs_along_depth: [bool; 2],
    [left, right, addends]: [&[Term<'b>]; 3],
) -> Vec<Term<'b>> {
    let lane = lane(left[0].builder);
    let sum = |at: u32| {
        let (row, column) = match product.result {
            Element::HALF => (lane & 3, lane.like(at)),
            _ => (lane & 1 | at & 2, lane & 2 | at & 5),
        };
        let row = row | lane >> 2 & 4;
        let addend = match product.addend {
            Element::HALF => half_of(addends, row, column),
            _ => addends[at as usize],
        };
        (0..4).fold(addend, |sum, depth| {
            let [a, b] = [(left, row, 0), (right, column, 1)].map(|(words, line, side)| {
                match runs_along_depth[side] {
                    true => half_of(words, line, lane.like(depth)),
                    false => half_of(words, line & 4 | depth, line & 3),
                }
            });
            a.fma(b, sum)
        })
    };
    product.result.pack(&Vec::from_iter((0..8).map(sum)))
}
