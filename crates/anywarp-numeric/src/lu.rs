//! LU with partial pivoting, by halves, so that most of the work is faer's products. Its own LU fills
//! a singular matrix's factors with NaNs.

use crate::{BlockStructure, Conj, MatMut, Number, substitute, subtract};
use faer::reborrow::*;
use faer::traits::math_utils::{abs1, is_finite, recip, zero};
use rayon::prelude::*;

/// Fewer swaps of elements than this are left to one thread.
const MANY_SWAPS: usize = 1 << 16;

pub(crate) fn factor<T: Number>(mut a: MatMut<'_, T>, pivots: &mut [i32]) -> i32 {
    let size = a.nrows().min(a.ncols());
    match (size, a.ncols()) {
        (0, _) => return 0,
        (_, 1) => return column(a, pivots.first_mut()),
        _ => {}
    }
    let half = if size > 32 { (size / 2).next_multiple_of(16) } else { size.div_ceil(2) };
    let (early, late) = pivots.split_at_mut(half.min(pivots.len()));
    let (mut left, mut right) = a.rb_mut().split_at_col_mut(half);
    let first = factor(left.rb_mut(), early);
    swap(right.rb_mut(), early, false);
    let (corner, mut below) = left.split_at_row_mut(half);
    let (mut top, mut rest) = right.split_at_row_mut(half);
    substitute((corner.rb(), BlockStructure::UnitTriangularLower, Conj::No), top.rb_mut());
    subtract(rest.rb_mut(), below.rb(), top.rb());
    let second = factor(rest, late);
    swap(below.rb_mut(), late, false);
    late.iter_mut().for_each(|pivot| *pivot += half as i32);
    if first == 0 && second != 0 { second + half as i32 } else { first }
}

fn column<T: Number>(a: MatMut<'_, T>, pivot: Option<&mut i32>) -> i32 {
    let column = contiguous(a.col_mut(0));
    if let Some(pivot) = pivot {
        let at = largest(column);
        *pivot = at as i32 + 1;
        column.swap(0, at);
    }
    let (head, inverse) = (column[0], recip(&column[0]));
    if head == zero() {
        return 1;
    } else if is_finite(&inverse) {
        column[1..].iter_mut().for_each(|value| *value *= inverse);
    } else {
        // It is so small that its reciprocal overflows.
        let up = crate::enlarger::<T>();
        column[1..].iter_mut().for_each(|value| *value = *value * up * recip(&(head * up)));
    }
    0
}

/// The place of the first element that has the largest size.
fn largest<T: Number>(column: &[T]) -> usize {
    // Several maxima side by side become vector instructions.
    let mut sizes: [T::Real; 8] = std::array::from_fn(|_| zero());
    let raise = |(most, value): (&mut T::Real, &T)| {
        let size = abs1(value);
        *most = if size > *most { size } else { most.clone() };
    };
    let (chunks, rest) = column.as_chunks::<8>();
    chunks.iter().for_each(|chunk| sizes.iter_mut().zip(chunk).for_each(raise));
    sizes.iter_mut().zip(rest).for_each(raise);
    let most = sizes.into_iter().fold(zero(), |most, size| if size > most { size } else { most });
    column.iter().position(|value| abs1(value) == most).unwrap_or(0)
}

pub(crate) fn contiguous<T>(column: faer::ColMut<'_, T>) -> &mut [T] {
    column.try_as_col_major_mut().expect("the matrix is column-major").as_slice_mut()
}

pub(crate) fn swap<T: Number>(b: MatMut<'_, T>, pivots: &[i32], is_undone: bool) {
    let in_column = |column| {
        let column: &mut [T] = contiguous(column);
        let exchange = |(row, &pivot): (usize, &i32)| {
            let other = (pivot as usize).wrapping_sub(1);
            if other < column.len() {
                column.swap(row, other);
            }
        };
        let pairs = pivots.iter().enumerate();
        if is_undone { pairs.rev().for_each(exchange) } else { pairs.for_each(exchange) }
    };
    match b.ncols() * pivots.len() {
        0 => {}
        1..MANY_SWAPS => b.col_iter_mut().for_each(in_column),
        _ => b.par_col_iter_mut().for_each(in_column),
    }
}
