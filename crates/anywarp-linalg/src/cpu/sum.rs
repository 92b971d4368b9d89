//! Long sums. A running total drops more of each term as it grows: in `f32`, ten million times 0.1
//! comes out 9% too high. Summed by halves, the error grows only with the logarithm of the length.

use crate::Scalar;
use std::ops::Range;

/// Up to this many terms, a sum is a running total.
pub(super) const SHORT: usize = 64;

pub(super) fn halves(range: Range<usize>) -> [Range<usize>; 2] {
    let middle = range.start + range.len() / 2;
    [range.start..middle, middle..range.end]
}

/// Inlined, so that the short rows of a sparse matrix cost no call each.
#[inline]
pub(super) fn sum<T: Scalar>(range: Range<usize>, term: &impl Fn(usize) -> T) -> T {
    if range.len() > SHORT {
        return sum_of_halves(range, term);
    }
    range.fold(T::zero(), |total, at| total + term(at))
}

#[inline(never)]
fn sum_of_halves<T: Scalar>(range: Range<usize>, term: &impl Fn(usize) -> T) -> T {
    let [first, second] = halves(range);
    sum(first, term) + sum(second, term)
}

/// Many sums at once. `add(at, totals)` adds each one's term `at` to its total, which starts as it
/// is in `totals`.
pub(super) fn sum_each<T: Scalar>(
    range: Range<usize>,
    totals: &mut [T],
    add: &impl Fn(usize, &mut [T]),
) {
    if range.len() <= SHORT {
        return range.for_each(|at| add(at, totals));
    }
    let ([first, second], mut rest) = (halves(range), vec![T::zero(); totals.len()]);
    sum_each(first, totals, add);
    sum_each(second, &mut rest, add);
    totals.iter_mut().zip(rest).for_each(|(total, rest)| *total += rest);
}
