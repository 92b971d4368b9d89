//! The dense routines on the CPU. Products of matrices are `matrixmultiply`'s.

use super::View;
use super::sum::{halves, sum, sum_each};
use crate::element::{Kind, Number, Sealed};
use crate::{Diagonal, Scalar, Triangle};
use matrixmultiply::CGemmOption::Standard;
use matrixmultiply::{cgemm, dgemm, sgemm, zgemm};
use std::iter::repeat;
use std::ops::Range;

/// Up to this many unknowns, a solve is a plain loop.
const SMALL: usize = 64;
/// A long sum needs room for its halves, so this many rows, or rows and columns, are summed at a
/// time.
const TILE: usize = 2048;
/// `matrixmultiply` keeps a running total of sums of 256 terms, so longer products than this are
/// summed by halves.
pub(super) const LONG: usize = 64 * 256;

pub(super) fn axpy<T: Scalar>(alpha: T, x: View<T>, y: View<T>) {
    (0..x.rows.min(y.rows)).for_each(|i| y.set(i, 0, y.get(i, 0) + alpha * x.get(i, 0)));
}

pub(super) fn scale<T: Scalar>(alpha: T, x: View<T>) {
    for column in 0..x.columns {
        (0..x.rows).for_each(|row| x.set(row, column, alpha * x.get(row, column)));
    }
}

pub(super) fn dot<T: Scalar>(conjugate: bool, x: View<T>, y: View<T>) -> T {
    let conjugated = |[re, im]: [f64; 2]| T::from_f64_parts([re, -im]);
    match conjugate {
        true => sum(0..x.rows, &|i| conjugated(x.get(i, 0).to_f64_parts()) * y.get(i, 0)),
        false => sum(0..x.rows, &|i| x.get(i, 0) * y.get(i, 0)),
    }
}

pub(super) fn nrm2<T: Scalar>(x: View<T>) -> T::Real {
    let squares = |scale: f64| {
        sum(0..x.rows, &|i| {
            x.get(i, 0).to_f64_parts().map(|part| (part * scale).powi(2)).iter().sum::<f64>()
        })
    };
    let length = match squares(1.0) {
        total if total == f64::INFINITY => squares(2f64.powi(-600)).sqrt() * 2f64.powi(600),
        total if total < 2f64.powi(-900) => squares(2f64.powi(600)).sqrt() * 2f64.powi(-600),
        total => total.sqrt(),
    };
    Sealed::from_f64_parts([length, 0.0])
}

fn tiles(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(TILE).map(move |first| first..len.min(first + TILE))
}

pub(super) fn gemv<T: Scalar>(alpha: T, beta: T, [a, x, y]: [View<T>; 3]) {
    if a.steps[0] != 1 || a.rows == 1 {
        for row in 0..a.rows {
            y.update(row, 0, alpha * sum(0..a.columns, &|k| a.get(row, k) * x.get(k, 0)), beta);
        }
        return;
    }
    // The columns are contiguous, so the rows are summed side by side.
    for rows in tiles(a.rows) {
        let (a, mut totals) = (a.part(rows.clone(), 0..a.columns), vec![T::zero(); rows.len()]);
        sum_each(0..a.columns, &mut totals, &|k, totals| {
            let factor = x.get(k, 0);
            (0..a.rows.min(totals.len())).for_each(|row| totals[row] += factor * a.get(row, k));
        });
        rows.zip(totals).for_each(|(row, total)| y.update(row, 0, alpha * total, beta));
    }
}

pub(super) fn gemm<T: Scalar>(alpha: T, beta: T, [a, b, c]: [View<T>; 3]) {
    let (rows, columns, terms) = (0..c.rows, 0..c.columns, 0..a.columns);
    if terms.len() <= LONG {
        return short_gemm(alpha, beta, [a, b, c]);
    }
    if c.rows > TILE || c.columns > TILE {
        for (rows, columns) in tiles(c.rows).flat_map(|rows| repeat(rows).zip(tiles(c.columns))) {
            let (a, b) =
                (a.part(rows.clone(), terms.clone()), b.part(terms.clone(), columns.clone()));
            gemm(alpha, beta, [a, b, c.part(rows, columns)]);
        }
        return;
    }
    let mut memory = vec![T::zero(); c.rows * c.columns];
    let rest = View { first: memory.as_mut_ptr(), steps: [1, c.rows as isize], ..c };
    for (terms, (beta, c)) in halves(terms).into_iter().zip([(beta, c), (T::zero(), rest)]) {
        let (a, b) = (a.part(rows.clone(), terms.clone()), b.part(terms, columns.clone()));
        gemm(alpha, beta, [a, b, c]);
    }
    for column in columns {
        rows.clone().for_each(|row| c.set(row, column, c.get(row, column) + rest.get(row, column)));
    }
}

fn short_gemm<T: Scalar>(alpha: T, beta: T, [a, b, c]: [View<T>; 3]) {
    assert!((a.rows, a.columns, b.columns) == (c.rows, b.rows, c.columns));
    let (alpha, beta) = (Number::new(alpha), Number::new(beta));
    macro_rules! with {
        ($gemm:ident $(, $option:expr)*) => {
            $gemm(
                $($option,)* a.rows, a.columns, b.columns, *alpha.as_ptr(),
                a.first.cast(), a.steps[0], a.steps[1], b.first.cast(), b.steps[0], b.steps[1],
                *beta.as_ptr(), c.first.cast(), c.steps[0], c.steps[1],
            )
        };
    }
    // SAFETY: the shapes fit, each function is the one for `T`, and `c` overlaps nothing.
    unsafe {
        match T::KIND {
            Kind::F32 => with!(sgemm),
            Kind::F64 => with!(dgemm),
            Kind::C32 => with!(cgemm, Standard, Standard),
            _ => with!(zgemm, Standard, Standard),
        }
    }
}

/// Solves by halves, so that most of the work is products of matrices.
pub(super) fn solve<T: Scalar>(a: View<T>, triangle: Triangle, diagonal: Diagonal, b: View<T>) {
    let (n, all) = (a.rows, 0..b.columns);
    if n > SMALL {
        let (first, second) = match triangle {
            Triangle::Lower => (0..n / 2, n / 2..n),
            Triangle::Upper => (n / 2..n, 0..n / 2),
        };
        let (known, rest) = (b.part(first.clone(), all.clone()), b.part(second.clone(), all));
        solve(a.part(first.clone(), first.clone()), triangle, diagonal, known);
        gemm(T::zero() - T::one(), T::one(), [a.part(second.clone(), first), known, rest]);
        return solve(a.part(second.clone(), second), triangle, diagonal, rest);
    }
    for column in all {
        for step in 0..n {
            let (row, known) = if triangle == Triangle::Lower {
                (step, 0..step)
            } else {
                (n - 1 - step, n - step..n)
            };
            let left = b.get(row, column) - sum(known, &|k| a.get(row, k) * b.get(k, column));
            b.set(
                row,
                column,
                if diagonal == Diagonal::Unit { left } else { left / a.get(row, row) },
            );
        }
    }
}
