//! Triangular solves, and Cholesky's factorisation.

use crate::BlockStructure::*;
use crate::{Conj, MatMut, Number, Part, add_product, enlarger, threads, with_stack};
use faer::linalg::cholesky::llt::factor as llt;
use faer::linalg::triangular_solve as solve;
use faer::reborrow::*;
use faer::traits::math_utils::{abs1, min_positive, zero};
use faer::{Par, Spec};

/// Up to this size a matrix is factorised by faer, in a copy, since it writes the other triangle too.
const SMALL: usize = 64;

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
    let (left, right) =
        ((below.rb(), Rectangular, Conj::No), (below.rb().transpose(), Rectangular, Conj::Yes));
    add_product(-T::one_impl(), left, right, rest.rb_mut(), TriangularLower);
    match cholesky(rest) {
        0 => 0,
        failed => failed + half as i32,
    }
}
