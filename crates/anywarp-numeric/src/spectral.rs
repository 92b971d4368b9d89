//! Eigenvalues and singular values, by faer. It is given matrices whose largest element is about 1, so
//! that no square overflows or vanishes.

use crate::{MatMut, Number, qr, threads, with_stack};
use faer::diag::Diag;
use faer::linalg::{evd, svd};
use faer::reborrow::*;
use faer::traits::math_utils::{conj, from_real, max, min_positive, one, real, recip, zero};
use faer::{Mat, Spec};

/// LAPACK's `info` for an iteration that doesn't converge.
const FAILED: i32 = 1;

/// Scales a matrix, and returns what undoes that. `None` if it isn't finite.
fn normalise<T: Number>(a: MatMut<'_, T>) -> Option<T::Real> {
    if !a.is_all_finite() {
        return None;
    }
    let largest = max(&a.norm_max(), &min_positive());
    let scale: T = from_real(&recip(&largest));
    a.col_iter_mut().flat_map(|column| column.iter_mut()).for_each(|value| *value *= scale);
    Some(largest)
}

fn store<T: Number>(found: &Diag<T>, scale: &T::Real, values: &mut [T::Real]) {
    let found = found.column_vector().iter();
    values.iter_mut().zip(found).for_each(|(to, value)| *to = real(value) * scale.clone());
}

pub(crate) fn eigh<T: Number>(
    a: MatMut<'_, T>,
    is_lower: bool,
    has_vectors: bool,
    values: &mut [T::Real],
) -> i32 {
    let (n, threads) = (a.nrows(), threads([a.nrows() / 2; 3]));
    let mut lower = Mat::from_fn(n, n, |row, column| match row.cmp(&column) {
        std::cmp::Ordering::Less => zero(),
        std::cmp::Ordering::Equal => from_real(&real(&a[(row, row)])),
        _ if is_lower => a[(row, column)],
        _ => conj(&a[(column, row)]),
    });
    let Some(scale) = normalise(lower.as_mut()) else { return FAILED };
    let wanted =
        if has_vectors { evd::ComputeEigenvectors::Yes } else { evd::ComputeEigenvectors::No };
    let (mut found, mut vectors) = (Diag::zeros(n), has_vectors.then_some(a));
    let needed = evd::self_adjoint_evd_scratch::<T>(n, wanted, threads, Spec::default());
    // faer's test of convergence is relative to the diagonal, so it can stall where that is zero, as a
    // graph's is. A shift changes no vector.
    for shift in [0.0, 0.7371, -1.618].map(T::from_f64_impl) {
        let mut shifted = lower.clone();
        shifted.diagonal_mut().column_vector_mut().iter_mut().for_each(|value| *value += shift);
        let decompose = |stack: &mut _| {
            evd::self_adjoint_evd(
                shifted.as_ref(),
                found.as_mut(),
                vectors.rb_mut(),
                threads,
                stack,
                Spec::default(),
            )
        };
        if with_stack(needed, decompose).is_ok() {
            found.column_vector_mut().iter_mut().for_each(|value| *value -= shift);
            store(&found, &scale, values);
            return 0;
        }
    }
    FAILED
}

pub(crate) fn svd<T: Number>(
    mut a: MatMut<'_, T>,
    values: &mut [T::Real],
    mut u: Option<MatMut<'_, T>>,
    vh: Option<MatMut<'_, T>>,
) -> i32 {
    let ((m, n), threads) = (a.shape(), threads([a.ncols() / 2; 3]));
    let Some(scale) = normalise(a.rb_mut()) else { return FAILED };
    // A tall matrix is reduced to a square one here, since faer would use its own QR for that.
    let mut tau = vec![zero::<T>(); if m > n { n } else { 0 }];
    qr::factor(a.rb_mut(), &mut tau);
    let square = Mat::from_fn(
        n,
        n,
        |row, column| {
            if m > n && row > column { zero() } else { a[(row, column)] }
        },
    );
    if let Some(u) = &mut u {
        u.fill(zero());
        u.rb_mut().diagonal_mut().fill(one());
    }
    let (mut found, mut v) = (Diag::zeros(n), vh.is_some().then(|| Mat::<T>::zeros(n, n)));
    let wanted = |is| if is { svd::ComputeSvdVectors::Thin } else { svd::ComputeSvdVectors::No };
    // faer's divide and conquer gives wrong values for many a matrix that lacks full rank.
    let params = svd::SvdParams { recursion_threshold: usize::MAX, ..faer::Auto::<T>::auto() };
    let needed = svd::svd_scratch::<T>(
        n,
        n,
        wanted(u.is_some()),
        wanted(v.is_some()),
        threads,
        params.into(),
    );
    let result = with_stack(needed, |stack| {
        let (u, v) = (u.rb_mut().map(|u| u.get_mut(..n, ..n)), v.as_mut().map(Mat::as_mut));
        svd::svd(square.as_ref(), found.as_mut(), u, v, threads, stack, params.into())
    });
    store(&found, &scale, values);
    if let Some(u) = u {
        qr::apply(a.rb(), &tau, false, u);
    }
    if let Some((mut vh, v)) = vh.zip(v) {
        vh.copy_from(v.adjoint());
    }
    result.map_or(FAILED, |()| 0)
}
