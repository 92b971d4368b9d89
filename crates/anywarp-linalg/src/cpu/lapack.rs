//! The routines that `anywarp-numeric` does, on the CPU.

use super::View;
use crate::lapack::{Columns, Lapack, Operation};
use crate::{Diagonal, Scalar, Triangle};
use anywarp_numeric::BlockStructure::{self, *};
use anywarp_numeric::{Conj, Job, MatMut, MatRef, Number};
use rayon::prelude::*;
use std::ptr::slice_from_raw_parts_mut;
use std::slice::{from_raw_parts, from_raw_parts_mut};

pub(super) trait Numeric: Scalar + Number {}
impl<T: Scalar + Number> Numeric for T {}

impl<T> View<T> {
    fn read<'a>(self) -> MatRef<'a, T> {
        // An input may be empty, and then at no address.
        let first = std::ptr::NonNull::new(self.first).unwrap_or(std::ptr::NonNull::dangling());
        // SAFETY: a view is of an allocated matrix, which nothing writes while an input's is used.
        unsafe {
            MatRef::from_raw_parts(
                first.as_ptr(),
                self.rows,
                self.columns,
                self.steps[0],
                self.steps[1],
            )
        }
    }

    fn write<'a>(self) -> MatMut<'a, T> {
        // SAFETY: an output's view doesn't overlap itself, and nothing else uses it.
        unsafe {
            MatMut::from_raw_parts_mut(
                self.first,
                self.rows,
                self.columns,
                self.steps[0],
                self.steps[1],
            )
        }
    }
}

fn structure(triangle: Triangle, diagonal: Diagonal) -> BlockStructure {
    match (triangle, diagonal) {
        (Triangle::Lower, Diagonal::Stored) => TriangularLower,
        (Triangle::Lower, Diagonal::Unit) => UnitTriangularLower,
        (Triangle::Upper, Diagonal::Stored) => TriangularUpper,
        (Triangle::Upper, Diagonal::Unit) => UnitTriangularUpper,
    }
}

pub(super) fn ger<T: Numeric>(alpha: T, [x, y, a]: [View<T>; 3]) {
    let (x, y) = ((x.read(), Rectangular, Conj::No), (y.read().transpose(), Rectangular, Conj::No));
    T::run(Job::Product { alpha, a: x, b: y, c: a.write() });
}

pub(super) fn trmm<T: Numeric>(
    alpha: T,
    a: View<T>,
    triangle: Triangle,
    diagonal: Diagonal,
    b: View<T>,
) {
    let (old, a) = (b.read().cloned(), (a.read(), structure(triangle, diagonal), Conj::No));
    b.write().fill(T::zero());
    T::run(Job::Product { alpha, a, b: (old.as_ref(), Rectangular, Conj::No), c: b.write() });
}

pub(super) fn syrk<T: Numeric>(
    [alpha, beta]: [T; 2],
    is_hermitian: bool,
    triangle: Triangle,
    [a, c]: [View<T>; 2],
) {
    for column in 0..c.columns {
        let rows = if triangle == Triangle::Lower { column..c.rows } else { 0..column + 1 };
        rows.for_each(|row| c.update(row, column, T::zero(), beta));
    }
    let conj = if is_hermitian { Conj::Yes } else { Conj::No };
    let is_lower = triangle == Triangle::Lower;
    T::run(Job::Square { alpha, a: a.read(), conj, c: c.write(), is_lower });
    for at in (0..c.rows).filter(|_| is_hermitian) {
        c.set(at, at, T::from_f64_parts([c.get(at, at).to_f64_parts()[0], 0.0]));
    }
}

fn solve<T: Numeric>(a: View<T>, part: BlockStructure, operation: Operation, b: View<T>) {
    let a = match operation {
        Operation::AsIs => (a.read(), part, Conj::No),
        Operation::Transpose => (a.read().transpose(), part.transpose(), Conj::No),
        Operation::Adjoint => (a.read().transpose(), part.transpose(), Conj::Yes),
    };
    T::run(Job::Solve { a, b: b.write() });
}

/// # Safety
/// As for `Linalg::lapack`, and all the memory is leased.
pub(super) unsafe fn run<T: Numeric>(step: Lapack, batch: Option<i32>) {
    // SAFETY: the matrices of a batch, their pivots and their `info` are apart from each other.
    unsafe {
        match batch {
            None => run_one::<T>(step, None),
            Some(count) => (0..count as usize)
                .into_par_iter()
                .for_each(|index| run_one::<T>(step, Some(index))),
        }
    }
}

/// # Safety
/// As for [`run`]. Any index is within the batch.
unsafe fn run_one<T: Numeric>(step: Lapack, index: Option<usize>) {
    // SAFETY: each address is of as many aligned elements as LAPACK's routine takes there, and no
    // output overlaps another operand.
    unsafe {
        let view = |Columns { at, rows, columns, lead }| View::<T> {
            first: index.map_or(at, |index| (at as *const u64).add(index).read()) as *mut T,
            rows: rows as usize,
            columns: columns as usize,
            steps: [1, lead as isize],
        };
        let (own, size) = (index.unwrap_or(0), |a: Columns| a.rows.min(a.columns) as usize);
        let pivots_of = |at: u64, a| match at {
            0 => slice_from_raw_parts_mut(std::ptr::dangling_mut(), 0),
            _ => slice_from_raw_parts_mut((at as *mut i32).add(own * size(a)), size(a)),
        };
        let (job, info) = match step {
            Lapack::Getrf { a, pivots, info } => {
                let pivots = &mut *pivots_of(pivots, a);
                (Job::Lu { a: view(a).write(), pivots }, info)
            }
            Lapack::Getrs { operation, a, pivots, b } => {
                let (pivots, a, b) = (&*pivots_of(pivots, a), view(a), view(b));
                let swap = |is_undone| _ = T::run(Job::Swap { b: b.write(), pivots, is_undone });
                let with = |part| solve(a, part, operation, b);
                if operation == Operation::AsIs {
                    swap(false);
                    return [UnitTriangularLower, TriangularUpper].into_iter().for_each(with);
                }
                [TriangularUpper, UnitTriangularLower].into_iter().for_each(with);
                return swap(true);
            }
            Lapack::Potrf { triangle, a, info } => {
                let a = view(a).write();
                (
                    Job::Cholesky {
                        a: if triangle == Triangle::Lower { a } else { a.transpose_mut() },
                    },
                    info,
                )
            }
            Lapack::Trtrs { triangle, operation, a, b } => {
                return solve(view(a), structure(triangle, Diagonal::Stored), operation, view(b));
            }
            Lapack::Geqrf { a, tau } => {
                (Job::Qr { a: view(a).write(), tau: from_raw_parts_mut(tau as _, size(a)) }, 0)
            }
            Lapack::Orgqr { a, reflections, tau } => (
                Job::FormQ {
                    a: view(a).write(),
                    tau: from_raw_parts(tau as _, reflections as usize),
                },
                0,
            ),
            Lapack::Ormqr { is_adjoint, a, tau, c } => {
                let tau = from_raw_parts(tau as _, size(a));
                (Job::ApplyQ { a: view(a).read(), tau, is_adjoint, c: view(c).write() }, 0)
            }
            Lapack::Syevd { has_vectors, triangle, a, values, info } => {
                let (is_lower, values) =
                    (triangle == Triangle::Lower, from_raw_parts_mut(values as _, size(a)));
                (Job::Eigh { a: view(a).write(), is_lower, has_vectors, values }, info)
            }
            Lapack::Gesvd { a, values, u, vh, info } => {
                let [u, vh] = [u, vh].map(|wanted| wanted.map(|it| view(it).write()));
                (
                    Job::Svd {
                        a: view(a).write(),
                        values: from_raw_parts_mut(values as _, size(a)),
                        u,
                        vh,
                    },
                    info,
                )
            }
        };
        let found = T::run(job);
        if info != 0 {
            (info as *mut i32).add(own).write(found);
        }
    }
}
