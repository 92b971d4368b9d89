//! Triangular solves, updates of one triangle, and Cholesky's factorisation.

use crate::BlockStructure::*;
use crate::{Conj, MatMut, MatRef, Number, Part, add_product, enlarger, threads, with_stack};
use faer::linalg::cholesky::llt::factor as llt;
use faer::linalg::triangular_solve as solve;
use faer::reborrow::*;
use faer::traits::math_utils::{abs1, min_positive, zero};
use faer::{Par, Spec};

/// Up to this size a matrix is factorised by faer, in a copy, since it writes the other triangle too.
const SMALL: usize = 64;
/// Up to this size a triangle is updated by faer, in a copy, for the same reason.
const SMALL_SQUARE: usize = 128;

pub(crate) fn substitute<T: Number>((a, part, conj): Part<'_, T>, mut b: MatMut<'_, T>) {
    // faer multiplies by the diagonal's reciprocals, so an equation in which that would overflow is scaled.
    let is_tiny = |&at: &usize| a[(at, at)] != zero() && abs1(&a[(at, at)]) < min_positive();
    let mut scaled = None;
    for row in
        (0..a.nrows()).filter(|_| matches!(part, TriangularLower | TriangularUpper)).filter(is_tiny)
    {
        let equation = scaled.get_or_insert_with(|| a.cloned()).row_mut(row).iter_mut();
        equation
            .chain(b.rb_mut().row_mut(row).iter_mut())
            .for_each(|value| *value *= enlarger::<T>());
    }
    let (a, threads) =
        (scaled.as_ref().map_or(a, |it| it.as_ref()), threads([a.nrows(), a.nrows(), b.ncols()]));
    match part {
        TriangularLower => solve::solve_lower_triangular_in_place_with_conj(a, conj, b, threads),
        TriangularUpper => solve::solve_upper_triangular_in_place_with_conj(a, conj, b, threads),
        UnitTriangularLower => {
            solve::solve_unit_lower_triangular_in_place_with_conj(a, conj, b, threads)
        }
        _ => solve::solve_unit_upper_triangular_in_place_with_conj(a, conj, b, threads),
    }
}

pub(crate) fn add_square<T: Number>(
    alpha: T,
    a: MatRef<'_, T>,
    conj: Conj,
    mut c: MatMut<'_, T>,
    is_lower: bool,
) {
    let add = |left, right: MatRef<'_, T>, to: MatMut<'_, T>, part| {
        let (left, right) = ((left, Rectangular, Conj::No), (right.transpose(), Rectangular, conj));
        add_product(alpha, left, right, to, part);
    };
    let n = c.nrows();
    if n <= SMALL_SQUARE {
        let mut copy = faer::Mat::zeros(n, n);
        if is_lower {
            copy.copy_from_triangular_lower(c.rb());
            add(a, a, copy.as_mut(), TriangularLower);
            c.copy_from_triangular_lower(copy.as_ref());
        } else {
            copy.copy_from_triangular_upper(c.rb());
            add(a, a, copy.as_mut(), TriangularUpper);
            c.copy_from_triangular_upper(copy.as_ref());
        }
        return;
    }
    let half = (n / 2).next_multiple_of(16);
    let ((top, bottom), (corner, beside, below, rest)) =
        (a.split_at_row(half), c.split_at_mut(half, half));
    add_square(alpha, top, conj, corner, is_lower);
    match is_lower {
        true => add(bottom, top, below, Rectangular),
        false => add(top, bottom, beside, Rectangular),
    }
    add_square(alpha, bottom, conj, rest, is_lower);
}

pub(crate) fn cholesky<T: Number>(mut a: MatMut<'_, T>) -> i32 {
    let n = a.nrows();
    if n <= SMALL {
        let mut copy = faer::Mat::zeros(n, n);
        copy.copy_from_triangular_lower(a.rb());
        let result = with_stack(
            llt::cholesky_in_place_scratch::<T>(n, Par::Seq, Spec::default()),
            |stack| {
                llt::cholesky_in_place(
                    copy.as_mut(),
                    Default::default(),
                    Par::Seq,
                    stack,
                    Spec::default(),
                )
            },
        );
        a.copy_from_triangular_lower(copy.as_ref());
        return result
            .err()
            .map_or(0, |llt::LltError::NonPositivePivot { index }| index as i32 + 1);
    }
    let half = (n / 2).next_multiple_of(16);
    let (mut corner, _, mut below, mut rest) = a.split_at_mut(half, half);
    if let failed @ 1.. = cholesky(corner.rb_mut()) {
        return failed;
    }
    substitute((corner.rb(), TriangularLower, Conj::Yes), below.rb_mut().transpose_mut());
    add_square(-T::one_impl(), below.rb(), Conj::Yes, rest.rb_mut(), true);
    match cholesky(rest) {
        0 => 0,
        failed => failed + half as i32,
    }
}
