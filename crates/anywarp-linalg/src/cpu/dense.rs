//! The dense routines on the CPU. Products of matrices are `matrixmultiply`'s.

use super::Grid;
use crate::element::{Kind, Number, Sealed};
use crate::{Diagonal, Element, Scalar, Triangle};
use matrixmultiply::CGemmOption::Standard;
use matrixmultiply::{cgemm, dgemm, sgemm, zgemm};
use std::ops::Range;

/// Up to this many terms, a sum or a solve is a plain loop.
const SMALL: usize = 64;

pub(super) fn axpy<T: Scalar>(alpha: T, x: Grid<T>, y: Grid<T>) {
    (0..x.rows.min(y.rows)).for_each(|i| y.set(i, 0, y.get(i, 0) + alpha * x.get(i, 0)));
}

pub(super) fn scale<T: Scalar>(alpha: T, x: Grid<T>) {
    for column in 0..x.columns {
        (0..x.rows).for_each(|row| x.set(row, column, alpha * x.get(row, column)));
    }
}

/// By halves, so that the rounding error grows only with the logarithm of the length.
fn sum<T: Scalar>(range: Range<usize>, term: &impl Fn(usize) -> T) -> T {
    if range.len() <= SMALL {
        return range.fold(T::zero(), |sum, at| sum + term(at));
    }
    let middle = range.start + range.len() / 2;
    sum(range.start..middle, term) + sum(middle..range.end, term)
}

pub(super) fn dot<T: Scalar>(conjugate: bool, x: Grid<T>, y: Grid<T>) -> T {
    let conjugated = |[re, im]: [f64; 2]| T::from_f64_parts([re, -im]);
    match conjugate {
        true => sum(0..x.rows, &|i| conjugated(x.get(i, 0).to_f64_parts()) * y.get(i, 0)),
        false => sum(0..x.rows, &|i| x.get(i, 0) * y.get(i, 0)),
    }
}

pub(super) fn nrm2<T: Scalar>(x: Grid<T>) -> T::Real {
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

pub(super) fn gemv<T: Scalar>(alpha: T, beta: T, [a, x, y]: [Grid<T>; 3]) {
    if a.steps[0] != 1 {
        for row in 0..a.rows {
            y.update(row, 0, alpha * sum(0..a.columns, &|k| a.get(row, k) * x.get(k, 0)), beta);
        }
        return;
    }
    (0..y.rows).for_each(|row| y.update(row, 0, T::zero(), beta));
    (0..a.columns).for_each(|k| axpy(alpha * x.get(k, 0), a.part(0..a.rows, k..k + 1), y));
}

pub(super) fn gemm<T: Scalar>(alpha: T, beta: T, [a, b, c]: [Grid<T>; 3]) {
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

/// For the narrow types, whose products are summed in `f32` and rounded once.
pub(super) fn gemm_in_f32<T: Element>(alpha: f32, beta: f32, grids: [Grid<T>; 3]) {
    let places = |grid: Grid<T>| {
        (0..grid.columns).flat_map(move |column| (0..grid.rows).map(move |row| (row, column)))
    };
    let widened = |grid: Grid<T>| {
        Vec::from_iter(
            places(grid).map(|(row, column)| grid.get(row, column).to_f64_parts()[0] as f32),
        )
    };
    let [a, b, c] = grids;
    // With a `beta` of zero, `c` may never have been written.
    let old = if beta == 0.0 { vec![0.0; c.rows * c.columns] } else { widened(c) };
    let mut wide = [widened(a), widened(b), old];
    let packed = |at: usize| {
        let Grid { rows, columns, .. } = grids[at];
        Grid { first: wide[at].as_mut_ptr(), rows, columns, steps: [1, rows as isize] }
    };
    gemm(alpha, beta, [0, 1, 2].map(packed));
    for ((row, column), &value) in places(c).zip(&wide[2]) {
        c.set(row, column, T::from_f64_parts([value.into(), 0.0]));
    }
}

/// Solves by halves, so that most of the work is products of matrices.
pub(super) fn solve<T: Scalar>(a: Grid<T>, triangle: Triangle, diagonal: Diagonal, b: Grid<T>) {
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
