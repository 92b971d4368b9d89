//! LAPACK's routines as calls of the solver library, or for some of them of the BLAS. Every unsafe
//! function here has the conditions of `Vendor`'s methods.

use super::{by_kind, call};
use crate::element::{Kind, Number};
use crate::failure::Outcome;
use crate::gpu::driver::{Blas, Solver};
use crate::gpu::vendor::Scratch;
use crate::lapack::{Columns, Lapack, Operation};
use crate::{Routine, Triangle};
use num_complex::{Complex32, Complex64};
use std::ffi::c_void;

/// The workspace starts with room for an `info` that nobody wants. Each part is aligned to this.
const ALIGNMENT: usize = 256;

/// The functions that a routine calls, apart from those of the BLAS.
pub(super) fn functions<L: Solver>(routine: Routine, kind: Kind) -> Vec<&'static str> {
    by_kind!(kind, |routines| match routine {
        Routine::Lu => vec![routines.getrf.name, routines.getrs.name],
        Routine::Cholesky => vec![routines.potrf.name, routines.potrf_batched.name],
        Routine::Qr => vec![routines.geqrf.name, routines.orgqr.name, routines.ormqr.name],
        Routine::Eigh => vec![routines.syevd.name],
        _ => vec![routines.gesvd.name],
    })
}

fn fill<L: Blas>(triangle: Triangle) -> L::Fill {
    if triangle == Triangle::Lower { L::TABLE.lower } else { L::TABLE.upper }
}

fn op<L: Blas>(operation: Operation, kind: Kind) -> L::Operation {
    match operation {
        Operation::AsIs => L::TABLE.as_is,
        Operation::Adjoint if kind.is_complex() => L::TABLE.adjoint,
        _ => L::TABLE.transposed,
    }
}

#[rustfmt::skip]
pub(super) unsafe fn in_blas<L: Blas>(handle: *mut c_void, kind: Kind, step: Lapack, batch: Option<i32>) -> Outcome {
    let (h, t) = (handle.cast(), L::TABLE);
    let one = if matches!(kind, Kind::F32 | Kind::C32) { Number::new(Complex32::ONE) } else { Number::new(Complex64::ONE) };
    // SAFETY: the handle is this library's, the shapes fit, and the memory is leased.
    unsafe {
        match (step, batch) {
            (Lapack::Getrf { a, pivots, info }, Some(count)) => {
                call!(kind => getrf_batched(h, a.rows, a.at as _, a.lead, pivots as _, info as _, count))
            }
            (Lapack::Getrs { operation, a, pivots, b }, Some(count)) => call!(kind => getrs_batched(
                h, op::<L>(operation, kind), a.rows, b.columns, a.at as _, a.lead, pivots as _,
                b.at as _, b.lead, &mut 0, count,
            )),
            (Lapack::Trtrs { triangle, operation, a, b }, Some(count)) => call!(kind => trsm_batched(
                h, t.left, fill::<L>(triangle), op::<L>(operation, kind), t.stored, b.rows, b.columns,
                one.as_ptr(), a.at as _, a.lead, b.at as _, b.lead, count,
            )),
            (Lapack::Trtrs { triangle, operation, a, b }, None) if b.columns == 1 => call!(kind => trsv(
                h, fill::<L>(triangle), op::<L>(operation, kind), t.stored, b.rows, a.at as _, a.lead,
                b.at as _, 1,
            )),
            (Lapack::Trtrs { triangle, operation, a, b }, None) => call!(kind => trsm(
                h, t.left, fill::<L>(triangle), op::<L>(operation, kind), t.stored, b.rows, b.columns,
                one.as_ptr(), a.at as _, a.lead, b.at as _, b.lead,
            )),
            _ => unreachable!("it is the solver library's"),
        }
    }
}

/// With too little scratch it enqueues nothing, and returns how many bytes it needs.
#[rustfmt::skip]
pub(super) unsafe fn run<L: Solver>(handle: *mut c_void, scratch: Scratch, kind: Kind, step: Lapack, batch: Option<i32>) -> Outcome<Option<usize>> {
    let (h, left, fill) = (handle.cast(), L::Blas::TABLE.left, fill::<L::Blas>);
    let adjoint = |is| op::<L::Blas>(if is { Operation::Adjoint } else { Operation::AsIs }, kind);
    let (mut len, mut reals) = (0, 0);
    // SAFETY: the handle is this library's, and these only write the length.
    unsafe {
        match step {
            Lapack::Getrf { a, .. } => call!(kind => getrf_len(h, a.rows, a.columns, a.at as _, a.lead, &mut len)),
            Lapack::Potrf { triangle, a, .. } if batch.is_none() => {
                call!(kind => potrf_len(h, fill(triangle), a.rows, a.at as _, a.lead, &mut len))
            }
            Lapack::Geqrf { a, .. } => call!(kind => geqrf_len(h, a.rows, a.columns, a.at as _, a.lead, &mut len)),
            Lapack::Orgqr { a, reflections, tau } => {
                call!(kind => orgqr_len(h, a.rows, a.columns, reflections, a.at as _, a.lead, tau as _, &mut len))
            }
            Lapack::Ormqr { is_adjoint, a, tau, c } => call!(kind => ormqr_len(
                h, left, adjoint(is_adjoint), c.rows, c.columns, a.columns, a.at as _, a.lead, tau as _,
                c.at as _, c.lead, &mut len,
            )),
            Lapack::Syevd { has_vectors, triangle, a, values, .. } => call!(kind => syevd_len(
                h, L::JOBS[usize::from(has_vectors)], fill(triangle), a.rows, a.at as _, a.lead,
                values as _, &mut len,
            )),
            Lapack::Gesvd { a, .. } => {
                reals = (8 * a.columns as usize).next_multiple_of(ALIGNMENT);
                call!(kind => gesvd_len(h, a.rows, a.columns, &mut len))
            }
            _ => L::lend_workspace(h, Scratch { at: scratch.at + ALIGNMENT as u64, bytes: scratch.bytes - ALIGNMENT }),
        }?;
    }
    let too_large = |_| crate::invalid("the matrix needs a workspace past the library's 32-bit limit; split it");
    let bytes = ALIGNMENT + reals + usize::try_from(len).map_err(too_large)? * kind.element().size();
    if bytes > scratch.bytes {
        return Ok(Some(bytes));
    }
    let (unwanted, for_reals, work) = (scratch.at as _, scratch.at + ALIGNMENT as u64, scratch.at + (ALIGNMENT + reals) as u64);
    // SAFETY: the shapes fit, the memory is leased, and the workspace is as long as was asked for.
    let enqueued = unsafe {
        match (step, batch) {
            (Lapack::Getrf { a, pivots, info }, None) => {
                call!(kind => getrf(h, a.rows, a.columns, a.at as _, a.lead, work as _, pivots as _, info as _))
            }
            (Lapack::Getrs { operation, a, pivots, b }, None) => call!(kind => getrs(
                h, op::<L::Blas>(operation, kind), a.rows, b.columns, a.at as _, a.lead, pivots as _,
                b.at as _, b.lead, unwanted,
            )),
            (Lapack::Potrf { triangle, a, info }, None) => {
                call!(kind => potrf(h, fill(triangle), a.rows, a.at as _, a.lead, work as _, len, info as _))
            }
            (Lapack::Potrf { triangle, a, info }, Some(count)) => {
                call!(kind => potrf_batched(h, fill(triangle), a.rows, a.at as _, a.lead, info as _, count))
            }
            (Lapack::Geqrf { a, tau }, None) => {
                call!(kind => geqrf(h, a.rows, a.columns, a.at as _, a.lead, tau as _, work as _, len, unwanted))
            }
            (Lapack::Orgqr { a, reflections, tau }, None) => call!(kind => orgqr(
                h, a.rows, a.columns, reflections, a.at as _, a.lead, tau as _, work as _, len, unwanted,
            )),
            (Lapack::Ormqr { is_adjoint, a, tau, c }, None) => call!(kind => ormqr(
                h, left, adjoint(is_adjoint), c.rows, c.columns, a.columns, a.at as _, a.lead, tau as _,
                c.at as _, c.lead, work as _, len, unwanted,
            )),
            (Lapack::Syevd { has_vectors, triangle, a, values, info }, None) => call!(kind => syevd(
                h, L::JOBS[usize::from(has_vectors)], fill(triangle), a.rows, a.at as _, a.lead,
                values as _, work as _, len, info as _,
            )),
            (Lapack::Gesvd { a, values, u, vh, info }, None) => {
                let job = |side: Option<Columns>| side.map_or(b'N', |it| if it.rows == it.columns { b'A' } else { b'S' }) as _;
                let [to_u, to_vh] = [(u, a.rows), (vh, a.columns)].map(|(side, rows)| side.map_or((0, rows), |it| (it.at, it.lead)));
                call!(kind => gesvd(
                    h, job(u), job(vh), a.rows, a.columns, a.at as _, a.lead, values as _, to_u.0 as _,
                    to_u.1, to_vh.0 as _, to_vh.1, work as _, len, for_reals as _, info as _,
                ))
            }
            _ => unreachable!("it is the BLAS's, or takes no batch"),
        }
    };
    enqueued.map(|()| None)
}
