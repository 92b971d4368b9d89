//! Factorisations, by the residuals that LAPACK's own tests bound.

use crate::reference::{NAN, Number, Placed, number};
use crate::updates::{is_in, triangle};
use crate::{each_scalar, start};
use anywarp::ErrorKind::{InvalidArgument, Numerical, Unsupported};
use anywarp::{Device, Error, Stream, Tensor, TensorView};
use anywarp_linalg::{BackEnd, Linalg, Scalar, Triangle, Vectors, adjoint};
use anywarp_suite::{Outcome, Suite, assert_fails, device_tests};
use fastrand::Rng;
use num_complex::Complex64 as Z;

pub fn add(suite: &mut Suite) {
    device_tests!(suite;
        lu_has_small_residuals, cholesky_has_small_residuals, qr_has_small_residuals, eigh_has_small_residuals,
        svd_has_small_residuals, failures_name_their_pivot, what_is_not_finite_is_reported, extreme_scales_are_kept,
        nearly_dependent_columns_are_kept, shapes_are_checked, factors_are_recorded_and_stepped, large_systems_are_solved,
        matrices_of_graphs_are_decomposed, streams_factorise_side_by_side,
    );
}

#[derive(Clone)]
struct Dense(usize, usize, Vec<Z>);

impl Dense {
    fn new(rows: usize, columns: usize, value: impl Fn(usize, usize) -> Z) -> Self {
        Self(
            rows,
            columns,
            (0..rows * columns).map(|at| value(at / columns, at % columns)).collect(),
        )
    }

    fn at(&self, row: usize, column: usize) -> Z {
        self.2[row * self.1 + column]
    }

    fn adjoint(&self) -> Self {
        Self::new(self.1, self.0, |row, column| self.at(column, row).conj())
    }

    fn times(&self, other: &Self) -> Self {
        assert_eq!(self.1, other.0);
        Self::new(self.0, other.1, |i, j| (0..self.1).map(|k| self.at(i, k) * other.at(k, j)).sum())
    }

    /// Its columns, each multiplied by an element of a column.
    fn scaled(&self, by: &Self) -> Self {
        Self::new(self.0, self.1, |row, column| self.at(row, column) * by.at(column, 0))
    }

    fn norm(&self) -> f64 {
        self.2.iter().map(Z::norm_sqr).sum::<f64>().sqrt()
    }

    /// LAPACK's tests allow 30 times `n ε` of `scale`, with half of our `ε`.
    #[track_caller]
    fn assert_near<T: Number>(&self, other: &Self, n: usize, scale: f64) {
        assert_eq!([self.0, self.1], [other.0, other.1]);
        let error = Self::new(self.0, self.1, |i, j| self.at(i, j) - other.at(i, j)).norm();
        assert!(
            error <= 15.0 * n as f64 * T::EPSILON * scale,
            "{}, {} by {}: {error} of {scale}",
            T::ELEMENT,
            self.0,
            self.1
        );
    }

    #[track_caller]
    fn assert_orthonormal<T: Number>(&self) {
        let identity = Self::new(self.1, self.1, |row, column| f64::from(row == column).into());
        self.adjoint().times(self).assert_near::<T>(&identity, self.0, 1.0);
    }

    #[track_caller]
    fn assert_within(&self, triangle: Triangle) {
        assert!(
            Self::new(self.0, self.1, |i, j| if is_in(triangle, i, j) {
                Z::ZERO
            } else {
                self.at(i, j)
            })
            .norm()
                == 0.0
        );
    }
}

/// Operands of one random case. A batch of `None` has no axis.
struct Case<'a> {
    linalg: &'a Linalg,
    stream: &'a Stream,
    random: Rng,
    batch: Option<usize>,
    sides: [usize; 2],
}

impl Case<'_> {
    fn place<T: Number>(
        &mut self,
        shape: &[usize],
        value: impl Fn(usize, usize, usize) -> Z,
    ) -> Outcome<Placed<T>> {
        let (full, first) = (
            Vec::from_iter(self.batch.iter().chain(shape).copied()),
            usize::from(self.batch.is_some()),
        );
        Placed::with(self.stream, &mut self.random, &full, |i| {
            T::of(value(i[0] * first, i[first], *i.get(first + 1).unwrap_or(&0)))
        })
    }

    /// Random numbers that `T` holds exactly.
    fn matrices<T: Number>(&mut self, rows: usize, columns: usize) -> Vec<Dense> {
        let mut one = || {
            Dense(
                rows,
                columns,
                (0..rows * columns).map(|_| number::<T>(&mut self.random).wide()).collect(),
            )
        };
        (0..self.batch.unwrap_or(1)).map(|_| one()).collect()
    }

    fn general<T: Number>(&mut self, shape: &[usize]) -> Outcome<(Vec<Dense>, Placed<T>)> {
        let all = self.matrices::<T>(shape[0], *shape.get(1).unwrap_or(&1));
        let placed = self.place(shape, |at, row, column| all[at].at(row, column))?;
        Ok((all, placed))
    }

    /// Only one triangle is stored, and the diagonal has an imaginary part that must be ignored.
    fn hermitian<T: Number>(&mut self, shift: f64) -> Outcome<(Vec<Dense>, Placed<T>, Triangle)> {
        let (n, triangle) = (self.sides[0], triangle(&mut self.random));
        let mirrored = |a: &Dense| {
            Dense::new(n, n, |i, j| {
                if i == j {
                    T::of((a.at(i, i).re + shift).into()).wide()
                } else if i > j {
                    a.at(i, j)
                } else {
                    a.at(j, i).conj()
                }
            })
        };
        let all = Vec::from_iter(self.matrices::<T>(n, n).iter().map(mirrored));
        let stored = |at: usize, i, j| {
            if is_in(triangle, i, j) { all[at].at(i, j) + f64::from(i == j) * Z::I } else { NAN }
        };
        let placed = self.place(&[n, n], stored)?;
        Ok((all, placed, triangle))
    }

    fn right_sides<T: Number>(&mut self) -> Outcome<(Vec<Dense>, Placed<T>)> {
        let shape = [self.sides[0], self.random.usize(..4)];
        let rank = self.random.usize(1..3);
        self.general(&shape[..rank])
    }

    fn read<T: Number>(&self, tensor: &Tensor<T>) -> Outcome<Vec<Dense>> {
        assert!(
            tensor.is_contiguous() && self.batch.is_none_or(|count| tensor.shape()[0] == count)
        );
        let (shape, all) = (
            &tensor.shape()[usize::from(self.batch.is_some())..],
            self.stream.download(tensor.storage())?,
        );
        let [rows, columns] = [shape[0], *shape.get(1).unwrap_or(&1)];
        let matrix =
            |at: usize| Dense::new(rows, columns, |i, j| all[(at * rows + i) * columns + j].wide());
        Ok((0..self.batch.unwrap_or(1)).map(matrix).collect())
    }

    fn check_solution<T: Number>(&self, a: &[Dense], x: &Tensor<T>, b: &[Dense]) -> Outcome {
        for ((a, x), b) in a.iter().zip(self.read(x)?).zip(b) {
            a.times(&x).assert_near::<T>(b, a.0, a.norm() * x.norm());
        }
        Ok(())
    }
}

fn each_case(
    (linalg, stream): &(Linalg, Stream),
    check: impl Fn(&mut Case<'_>) -> Outcome,
) -> Outcome {
    let mut random = Rng::with_seed(1);
    for round in 0..40 {
        let mut size = || [0, 1, 1, 2, 3, 7, 13, 16, 33][random.usize(..9)];
        let (sides, batch) = match round {
            0 => ([131, 67], None),
            1 => ([70, 70], Some(2)),
            2 => ([5, 140], None),
            _ => (
                [size(), size()],
                [None, None, Some(0), Some(1), Some(3), Some(3)][random.usize(..6)],
            ),
        };
        let sides = if round > 2 && random.bool() { [sides[0]; 2] } else { sides };
        check(&mut Case { linalg, stream, random: random.fork(), batch, sides })?;
    }
    Ok(())
}

macro_rules! cases {
    ($device:ident, $check:ident) => {{
        fn all<T: Scalar<Real: Number> + Number>(start: &(Linalg, Stream)) -> Outcome {
            each_case(start, $check::<T>)
        }
        each_scalar!(all(&start($device)?))
    }};
}

fn lu_has_small_residuals(device: &Device) -> Outcome {
    fn check<T: Scalar + Number>(case: &mut Case<'_>) -> Outcome {
        let Case { linalg, stream, sides: sides @ [m, n], .. } = *case;
        let (all, a) = case.general::<T>(&sides)?;
        let lu = linalg.lu(stream, a.view())?;
        lu.check(stream)?;
        let (pivots, factors) = (
            stream.download(lu.pivots())?,
            [case.read(&lu.lower(stream)?)?, case.read(&lu.upper(stream)?)?],
        );
        for (at, a) in all.iter().enumerate() {
            let (mut order, l, u) = (Vec::from_iter(0..m), &factors[0][at], &factors[1][at]);
            (0..m.min(n)).for_each(|row| order.swap(row, pivots[at * m.min(n) + row] as usize - 1));
            l.times(u).assert_near::<T>(&Dense::new(m, n, |i, j| a.at(order[i], j)), n, a.norm());
            l.assert_within(Triangle::Lower);
            u.assert_within(Triangle::Upper);
            assert!(l.2.iter().all(|z| z.norm() < 1.5), "it didn't pivot");
        }
        if m == n {
            let (rights, b) = case.right_sides::<T>()?;
            case.check_solution(&all, &lu.solve(stream, b.view())?, &rights)?;
            let adjoints = Vec::from_iter(all.iter().map(Dense::adjoint));
            case.check_solution(
                &adjoints,
                &linalg.lu(stream, adjoint(a.view()))?.solve(stream, b.view())?,
                &rights,
            )?;
        }
        a.expect(stream, [Z::ZERO, Z::ONE], 0, |_| Z::ZERO)
    }
    cases!(device, check)
}

fn cholesky_has_small_residuals(device: &Device) -> Outcome {
    fn check<T: Scalar + Number>(case: &mut Case<'_>) -> Outcome {
        let Case { linalg, stream, sides: [n, _], .. } = *case;
        let (all, a, triangle) = case.hermitian::<T>(1.5 * n as f64)?;
        let cholesky = linalg.cholesky(stream, a.view(), triangle)?;
        cholesky.check(stream)?;
        for (a, l) in all.iter().zip(case.read(&cholesky.lower(stream)?)?) {
            l.times(&l.adjoint()).assert_near::<T>(a, n, a.norm());
            l.assert_within(Triangle::Lower);
        }
        let (rights, b) = case.right_sides::<T>()?;
        case.check_solution(&all, &cholesky.solve(stream, b.view())?, &rights)
    }
    cases!(device, check)
}

fn qr_has_small_residuals(device: &Device) -> Outcome {
    fn check<T: Scalar + Number>(case: &mut Case<'_>) -> Outcome {
        let Case { linalg, stream, sides: sides @ [m, n], .. } = *case;
        let (all, a) = case.general::<T>(&sides)?;
        let qr = linalg.qr(stream, a.view())?;
        qr.check(stream)?;
        for ((a, q), r) in
            all.iter().zip(case.read(&qr.q(stream)?)?).zip(case.read(&qr.r(stream)?)?)
        {
            q.times(&r).assert_near::<T>(a, m, a.norm());
            q.assert_orthonormal::<T>();
            r.assert_within(Triangle::Upper);
        }
        let (rights, b) = case.right_sides::<T>()?;
        if m < n {
            assert_fails(qr.solve(stream, b.view()), InvalidArgument, &["as many rows"]);
            return Ok(());
        }
        // What is left of the right side is at right angles to the columns.
        for ((a, x), b) in all.iter().zip(case.read(&qr.solve(stream, b.view())?)?).zip(&rights) {
            let scale = a.norm() * (b.norm() + a.norm() * x.norm());
            a.adjoint().times(&a.times(&x)).assert_near::<T>(&a.adjoint().times(b), m, scale);
        }
        Ok(())
    }
    cases!(device, check)
}

fn eigh_has_small_residuals(device: &Device) -> Outcome {
    fn check<T: Scalar<Real: Number> + Number>(case: &mut Case<'_>) -> Outcome {
        let Case { linalg, stream, sides: [n, _], .. } = *case;
        let (all, a, triangle) = case.hermitian::<T>(0.0)?;
        let [with, without] = [Vectors::With, Vectors::Without]
            .map(|vectors| linalg.eigh(stream, a.view(), triangle, vectors));
        let (with, without) = (with?, without?);
        with.check(stream)?;
        assert!(without.vectors.is_none());
        let (values, alone, vectors) = (
            case.read(&with.values)?,
            case.read(&without.values)?,
            case.read(&with.vectors.unwrap())?,
        );
        for (at, a) in all.iter().enumerate() {
            a.times(&vectors[at]).assert_near::<T>(&vectors[at].scaled(&values[at]), n, a.norm());
            vectors[at].assert_orthonormal::<T>();
            alone[at].assert_near::<T>(&values[at], n, a.norm());
            assert!(values[at].2.is_sorted_by_key(|z| z.re));
        }
        Ok(())
    }
    cases!(device, check)
}

fn svd_has_small_residuals(device: &Device) -> Outcome {
    fn check<T: Scalar<Real: Number> + Number>(case: &mut Case<'_>) -> Outcome {
        let Case { linalg, stream, sides: sides @ [m, n], .. } = *case;
        let (all, a) = case.general::<T>(&sides)?;
        let (with, without) = (
            linalg.svd(stream, a.view(), Vectors::With)?,
            linalg.svd(stream, a.view(), Vectors::Without)?,
        );
        with.check(stream)?;
        assert!(without.u.is_none() && without.vh.is_none());
        let (values, alone) = (case.read(&with.values)?, case.read(&without.values)?);
        let (u, vh) = (case.read(&with.u.unwrap())?, case.read(&with.vh.unwrap())?);
        for (at, a) in all.iter().enumerate() {
            u[at].scaled(&values[at]).times(&vh[at]).assert_near::<T>(a, m.max(n), a.norm());
            u[at].assert_orthonormal::<T>();
            vh[at].adjoint().assert_orthonormal::<T>();
            alone[at].assert_near::<T>(&values[at], m.max(n), a.norm());
            assert!(values[at].2.iter().map(|z| -z.re).chain([0.0]).is_sorted());
        }
        Ok(())
    }
    cases!(device, check)
}

fn tensor<T: Scalar>(stream: &Stream, values: &[T], shape: &[usize]) -> Outcome<Tensor<T>> {
    Ok(Tensor::from_buffer(stream.upload(values)?, shape)?)
}

fn failures_name_their_pivot(device: &Device) -> Outcome {
    let (linalg, stream) = start(device)?;
    // The second has a column of zeroes.
    let both = tensor(
        &stream,
        &[
            1.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 16.0, 4.0, 0.0, 2.0, 0.0, 0.0, 0.0, 2.0, 0.0,
            3.0f64,
        ],
        &[2, 3, 3],
    )?;
    let (second, ones) = (
        TensorView::strided(both.storage(), &[3, 3], &[3, 1], 9)?,
        tensor(&stream, &[1.0; 6], &[2, 3])?,
    );
    let (lu, cholesky, qr) = (
        linalg.lu(&stream, &both)?,
        linalg.cholesky(&stream, &both, Triangle::Lower)?,
        linalg.qr(&stream, &both)?,
    );
    for (checked, words) in [
        (lu.check(&stream), "singular: the pivot in column 1"),
        (cholesky.check(&stream), "not positive definite: the pivot in column 1"),
        (qr.check(&stream), "diagonal of `r`, in column 1"),
    ] {
        assert_eq!(checked.as_ref().unwrap_err().code(), Some(2));
        assert_fails(checked, Numerical, &["matrix 1 of the batch", words]);
    }
    for x in [lu.solve(&stream, &ones)?, cholesky.solve(&stream, &ones)?, qr.solve(&stream, &ones)?]
    {
        let x = stream.download(x.storage())?;
        assert!(x[..3] == [1.0, 0.25, 0.0625] && !x[4].is_finite(), "{x:?}");
    }
    assert!(stream.download(cholesky.lower(&stream)?.storage())?[9..].iter().all(|x| x.is_nan()));
    let alone = linalg.lu(&stream, &second)?;
    assert_fails(
        alone.check(&stream),
        Numerical,
        &["lu failed: the matrix is singular", "column 1"],
    );
    assert_eq!(
        stream.download(alone.upper(&stream)?.storage())?,
        [4.0, 0.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 2.0]
    );
    assert_fails(
        linalg.cholesky(&stream, &second, Triangle::Upper)?.check(&stream),
        Numerical,
        &["column 1"],
    );
    // A pivot far into a matrix, past any library's first block.
    let late = Vec::from_iter((0..300 * 300).map(|at| f64::from(at % 301 == 0 && at != 211 * 301)));
    let late = tensor(&stream, &late, &[300, 300])?;
    assert_fails(linalg.lu(&stream, &late)?.check(&stream), Numerical, &["column 211"]);
    assert_fails(
        linalg.cholesky(&stream, &late, Triangle::Lower)?.check(&stream),
        Numerical,
        &["column 211"],
    );
    Ok(())
}

fn what_is_not_finite_is_reported(device: &Device) -> Outcome {
    const N: usize = 70;
    let (linalg, stream) = start(device)?;
    for (bad, row, column) in
        [(f32::NAN, 0, 0), (f32::INFINITY, N - 1, 40), (f32::NEG_INFINITY, N - 1, N - 1)]
    {
        let mut values = Vec::from_iter(
            (0..2 * N * N).map(|at| f32::from((at % (N * N)).is_multiple_of(N + 1))),
        );
        values[N * N + row * N + column] = bad;
        let (a, b) =
            (tensor(&stream, &values, &[2, N, N])?, tensor(&stream, &[1.0; 2 * N], &[2, N])?);
        let (lu, cholesky, qr) = (
            linalg.lu(&stream, &a)?,
            linalg.cholesky(&stream, &a, Triangle::Lower)?,
            linalg.qr(&stream, &a)?,
        );
        let (eigh, svd) = (
            linalg.eigh(&stream, &a, Triangle::Lower, Vectors::With)?,
            linalg.svd(&stream, &a, Vectors::With)?,
        );
        for checked in [
            lu.check(&stream),
            cholesky.check(&stream),
            qr.check(&stream),
            eigh.check(&stream),
            svd.check(&stream),
        ] {
            assert_fails(checked, Numerical, &["matrix 1 of the batch has a NaN or an infinity"]);
        }
        for result in [
            lu.solve(&stream, &b)?,
            cholesky.solve(&stream, &b)?,
            qr.solve(&stream, &b)?,
            eigh.values,
            svd.values,
        ] {
            let found = stream.download(result.storage())?;
            assert!(found[..N] == [1.0; N] && found[N..].iter().all(|x| x.is_nan()), "{found:?}");
        }
    }
    Ok(())
}

fn extreme_scales_are_kept(device: &Device) -> Outcome {
    let (linalg, stream) = start(device)?;
    // A GPU's libraries multiply by a pivot's reciprocal.
    if device.is_cpu() {
        let lu = linalg.lu(&stream, tensor(&stream, &[1e-39f32, 0.0, 0.0, 1e-39], &[2, 2])?)?;
        let x = stream.download(lu.solve(&stream, &stream.upload(&[1e-39; 2])?)?.storage())?;
        assert!(x.iter().all(|x| (x - 1.0).abs() < 1e-6), "{x:?}");
    }
    for scale in [1e-30f32, 1e30] {
        let a = tensor(
            &stream,
            &[2.0, 1.0, 0.0, 1.0, 2.0, 0.0, 0.0, 0.0, 5.0].map(|x| x * scale),
            &[3, 3],
        )?;
        let b = stream.upload(&[4.0, 5.0, 15.0].map(|x| x * scale))?;
        for (found, expected) in [
            (
                linalg.eigh(&stream, &a, Triangle::Lower, Vectors::With)?.values,
                [1.0, 3.0, 5.0].map(|x| x * scale),
            ),
            (linalg.svd(&stream, &a, Vectors::With)?.values, [5.0, 3.0, 1.0].map(|x| x * scale)),
            (linalg.lu(&stream, &a)?.solve(&stream, &b)?, [1.0, 2.0, 3.0]),
            (linalg.cholesky(&stream, &a, Triangle::Lower)?.solve(&stream, &b)?, [1.0, 2.0, 3.0]),
            (linalg.qr(&stream, &a)?.solve(&stream, &b)?, [1.0, 2.0, 3.0]),
        ] {
            let found = stream.download(found.storage())?;
            assert!(
                found.iter().zip(expected).all(|(x, y)| (x / y - 1.0).abs() < 1e-5),
                "{found:?}, not {expected:?}"
            );
        }
    }
    Ok(())
}

/// These have zeroes on their diagonals, repeated values and little rank, and are past the sizes at which
/// libraries change their methods.
fn matrices_of_graphs_are_decomposed(device: &Device) -> Outcome {
    const N: usize = 136;
    let (linalg, stream) = start(device)?;
    let mut case = Case {
        linalg: &linalg,
        stream: &stream,
        random: Rng::with_seed(3),
        batch: None,
        sides: [N; 2],
    };
    let is_edge: [fn(usize, usize) -> bool; 4] = [
        |i, j| (i == 0) != (j == 0),
        |i, j| (i + j) % 2 == 0,
        |i, j| i / 8 == j / 8,
        |i, j| i == j && i == N / 2,
    ];
    for is_edge in is_edge {
        let a = Dense::new(N, N, |i, j| f64::from(is_edge(i, j)).into());
        let svd = linalg.svd(
            &stream,
            case.place::<f64>(&[N, N], |_, i, j| a.at(i, j))?.view(),
            Vectors::With,
        )?;
        let (values, u, vh) =
            (case.read(&svd.values)?, case.read(&svd.u.unwrap())?, case.read(&svd.vh.unwrap())?);
        u[0].scaled(&values[0]).times(&vh[0]).assert_near::<f64>(&a, N, a.norm());
        assert!(values[0].2.is_sorted_by_key(|z| -z.re));
    }
    // With no shift, faer stalls on these. The squares of the eigenvalues sum to those of the elements.
    for seed in [790, 999, 1036, 1213] {
        let (mut random, mut values) = (Rng::with_seed(seed), vec![0.0f64; 100 * 100]);
        for _ in 0..20 {
            let [i, j] = [(); 2].map(|()| random.usize(..100));
            (values[100 * i + j], values[100 * j + i]) = (1.0, 1.0);
        }
        let eigh = linalg.eigh(
            &stream,
            tensor(&stream, &values, &[100, 100])?,
            Triangle::Lower,
            Vectors::Without,
        )?;
        let squares: f64 = stream.download(eigh.values.storage())?.iter().map(|x| x * x).sum();
        assert!((squares - values.iter().sum::<f64>()).abs() < 1e-10, "{seed}: {squares}");
    }
    Ok(())
}

/// The second column is the first and 1% of another, which is at right angles to it.
fn nearly_dependent_columns_are_kept(device: &Device) -> Outcome {
    const M: usize = 20_000;
    let (linalg, stream) = start(device)?;
    let values =
        Vec::from_iter((0..M).flat_map(|row| [1.0, if row % 2 == 0 { 1.01 } else { 0.99f32 }]));
    let (a, root) = (tensor(&stream, &values, &[M, 2])?, (M as f32).sqrt());
    let r = stream.download(linalg.qr(&stream, &a)?.r(&stream)?.storage())?;
    let values = stream.download(linalg.svd(&stream, &a, Vectors::Without)?.values.storage())?;
    assert!(
        (r[3].abs() / root - 0.01).abs() < 1e-4
            && (values[1] / root - 0.01 * 0.5f32.sqrt()).abs() < 1e-4,
        "{r:?} {values:?}"
    );
    Ok(())
}

fn shapes_are_checked(device: &Device) -> Outcome {
    let (linalg, stream) = start(device)?;
    let numbers = stream.alloc_filled(1.0f64, 12)?;
    let view = |shape: &[usize]| {
        TensorView::new(&numbers.slice(..shape.iter().product::<usize>()).unwrap(), shape)
            .map(|it| it.to_contiguous(&stream).unwrap())
    };
    assert_fails(linalg.lu(&stream, &numbers), InvalidArgument, &["[m, n]", "a of shape [12]"]);
    assert_fails(
        linalg.cholesky(&stream, view(&[3, 4])?, Triangle::Lower),
        InvalidArgument,
        &["[n, n]", "[3, 4]"],
    );
    assert_fails(
        linalg.eigh(&stream, view(&[2, 2, 3])?, Triangle::Lower, Vectors::With),
        InvalidArgument,
        &["[count, n, n]"],
    );
    assert_fails(
        linalg.lu(&stream, view(&[3, 4])?)?.solve(&stream, view(&[3])?),
        InvalidArgument,
        &["square", "3 by 4"],
    );
    let (one, batch) =
        (linalg.lu(&stream, view(&[2, 2])?)?, linalg.lu(&stream, view(&[3, 2, 2])?)?);
    for shape in [&[3][..], &[3, 2], &[1, 2, 1], &[2, 2, 2]] {
        assert_fails(one.solve(&stream, view(shape)?), InvalidArgument, &["[2] or [2, k]"]);
    }
    for shape in [&[3][..], &[2, 2], &[3, 1, 2]] {
        assert_fails(batch.solve(&stream, view(shape)?), InvalidArgument, &["[3, 2] or [3, 2, k]"]);
    }
    let huge = TensorView::strided(&numbers, &[50_000, 50_000], &[0, 0], 0)?;
    assert_fails(linalg.qr(&stream, huge), InvalidArgument, &["32-bit limit"]);
    let other = anywarp::Context::separate(&Device::cpu()?)?.default_stream();
    assert_fails(one.solve(&other, view(&[2])?), InvalidArgument, &["another context"]);
    Ok(())
}

fn factors_are_recorded_and_stepped(device: &Device) -> Outcome {
    let (linalg, stream) = start(device)?;
    let large = if device.is_cpu() { 70 } else { 700 };
    for shape in [&[40, 40][..], &[3, 40, 40], &[large; 2]] {
        let (len, n) = (shape.iter().product::<usize>(), shape[1]);
        let diagonal = |value: f64| {
            Vec::from_iter((0..len).map(|at| if at % (n * n) % (n + 1) == 0 { value } else { 0.0 }))
        };
        let (mut a, b) = (
            tensor(&stream, &diagonal(1.0), shape)?,
            tensor(&stream, &vec![1.0; len / n], &shape[..shape.len() - 1])?,
        );
        let solve = |stream: &Stream, a: &Tensor<f64>| -> Result<_, Error> {
            let lu = linalg.lu(stream, a)?;
            let x = linalg
                .cholesky(stream, a, Triangle::Lower)?
                .solve(stream, lu.solve(stream, &b)?)?;
            Ok((x, lu))
        };
        let recorded = stream.record(|r| solve(r, &a));
        if BackEnd::of(device) == BackEnd::Hip {
            assert_fails(recorded, Unsupported, &["can't be recorded"]);
            continue;
        }
        let (graph, (replayed, lu)) = recorded?;
        // Its factors aren't there yet, which must do no harm.
        drop(stream.download(lu.solve(&stream, &b)?.storage())?);
        for value in [4.0, 16.0, 0.25, 1.0, 4.0f64] {
            stream.copy(&stream.upload(&diagonal(value))?, &mut *a.as_buffer_mut()?)?;
            // SAFETY: it has only linalg's calls.
            unsafe { stream.replay(&graph)? };
            for x in [&replayed, &stream.step(|| solve(&stream, &a))?.0] {
                assert_eq!(stream.download(x.storage())?, vec![value.powi(-2); len / n]);
            }
            lu.check(&stream)?;
            let x = stream.step(|| linalg.qr(&stream, &a)?.solve(&stream, &b))?;
            let values = stream.step(|| linalg.svd(&stream, &a, Vectors::Without))?.values;
            assert_eq!(stream.download(x.storage())?, vec![1.0 / value; len / n]);
            assert_eq!(stream.download(values.storage())?, vec![value; len / n]);
        }
        if BackEnd::of(device) == BackEnd::Cuda {
            let wide = TensorView::strided(a.storage(), &[2, 3], &[3, 1], 0)?;
            assert_fails(stream.record(|r| linalg.lu(r, &wide)), Unsupported, &["use a step"]);
            assert_fails(stream.record(|r| linalg.qr(r, &wide)), Unsupported, &["use a step"]);
            assert_fails(
                stream.record(|r| linalg.svd(r, &a, Vectors::With)),
                Unsupported,
                &["can't be recorded"],
            );
        }
    }
    Ok(())
}

/// Large enough for threads, and for a batch to go one matrix at a time.
fn large_systems_are_solved(device: &Device) -> Outcome {
    let (linalg, stream) = start(device)?;
    let mut case = Case {
        linalg: &linalg,
        stream: &stream,
        random: Rng::with_seed(2),
        batch: Some(2),
        sides: [523; 2],
    };
    let ((general, a), (hermitian, h, triangle)) =
        (case.general::<f64>(&[523; 2])?, case.hermitian::<f64>(100.0)?);
    let (rights, b) = case.general::<f64>(&[523, 2])?;
    case.check_solution(
        &general,
        &linalg.lu(&stream, a.view())?.solve(&stream, b.view())?,
        &rights,
    )?;
    case.check_solution(
        &general,
        &linalg.qr(&stream, a.view())?.solve(&stream, b.view())?,
        &rights,
    )?;
    case.check_solution(
        &hermitian,
        &linalg.cholesky(&stream, h.view(), triangle)?.solve(&stream, b.view())?,
        &rights,
    )
}

/// They share the library's handle, and each has its own diagonal.
fn streams_factorise_side_by_side(device: &Device) -> Outcome {
    let (linalg, first) = start(device)?;
    let (n, mut pending) = (if device.is_cpu() { 40 } else { 700 }, Vec::new());
    let ones = first.alloc_filled(1.0, n)?;
    for diagonal in [2.0, 3.0, 5.0, 8.0] {
        let (stream, values) = (
            first.context().new_stream()?,
            (0..n * n).map(|at| if at % (n + 1) == 0 { diagonal } else { 1.0 }),
        );
        pending.push((
            tensor(&stream, &Vec::from_iter(values), &[n, n])?,
            stream,
            diagonal,
            Vec::new(),
        ));
    }
    for _ in 0..5 {
        for (a, stream, _, results) in &mut pending {
            results.push(linalg.lu(stream, &*a)?.solve(stream, &ones)?);
            results.push(linalg.qr(stream, &*a)?.solve(stream, &ones)?);
            results.push(linalg.cholesky(stream, &*a, Triangle::Lower)?.solve(stream, &ones)?);
        }
    }
    for (_, stream, diagonal, results) in pending {
        for x in results {
            let sum: f64 = diagonal + (n - 1) as f64;
            assert!(stream.download(x.storage())?.iter().all(|x| (x * sum - 1.0).abs() < 1e-8));
        }
    }
    Ok(())
}
