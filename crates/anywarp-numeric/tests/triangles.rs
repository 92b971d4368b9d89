//! A job on one triangle leaves the other alone. Which of faer's kernels runs depends on the order, the
//! layout and the processor, so every small order is tried, on integers whose results are exact.

use anywarp_numeric::{Conj, Job, MatMut, MatRef, Number};
use num_complex::{Complex32, Complex64};

/// Checks a job on a matrix that has `before(row, column)` in its lower triangle and 7 in the other.
fn check<T: Number>(
    n: usize,
    before: impl Fn(usize, usize) -> f64,
    after: impl Fn(usize, usize) -> f64,
    job: impl Fn(MatMut<'_, T>),
) {
    for is_row_major in [false, true] {
        let stored = |value: &dyn Fn(usize, usize) -> f64| {
            Vec::from_iter((0..n * n).map(|at| {
                let (row, column) = if is_row_major { (at / n, at % n) } else { (at % n, at / n) };
                T::from_f64_impl(if row >= column { value(row, column) } else { 7.0 })
            }))
        };
        let mut values = stored(&before);
        let c = MatMut::from_column_major_slice_mut(&mut values, n, n);
        job(if is_row_major { c.transpose_mut() } else { c });
        let wrong = values.iter().zip(stored(&after)).position(|(found, right)| *found != right);
        assert_eq!(wrong, None, "{} of order {n}", std::any::type_name::<T>());
    }
}

fn squares<T: Number>() {
    for n in (1..50).chain([128, 129, 261]) {
        let column = Vec::from_iter((0..n).map(|row| T::from_f64_impl(row as f64 + 1.0)));
        let (alpha, a) = (T::one_impl(), MatRef::from_column_major_slice(&column, n, 1));
        let after = |row, column| (2 + (row + 1) * (column + 1)) as f64;
        for is_lower in [true, false] {
            let job = |c: MatMut<'_, T>| {
                let c = if is_lower { c } else { c.transpose_mut() };
                T::run(Job::Square { alpha, a, conj: Conj::No, c, is_lower });
            };
            check(n, |_, _| 2.0, after, job);
        }
    }
}

#[test]
fn squares_keep_to_their_triangle() {
    squares::<f32>();
    squares::<f64>();
    squares::<Complex32>();
    squares::<Complex64>();
}

/// The factor is a triangle of ones.
fn factors<T: Number>() {
    for n in [7, 64, 65, 70, 135] {
        let job = |a: MatMut<'_, T>| assert_eq!(T::run(Job::Cholesky { a }), 0);
        check(n, |_, column| column as f64 + 1.0, |_, _| 1.0, job);
    }
}

#[test]
fn cholesky_keeps_to_its_triangle() {
    factors::<f32>();
    factors::<f64>();
    factors::<Complex32>();
    factors::<Complex64>();
}
