//! The dense routines as BLAS calls. BLAS takes every matrix as column-major, so a row-major one is
//! passed as its transpose. Every unsafe function here has the conditions of `Vendor`'s methods.

use super::{by_kind, call};
use crate::call::{Call, Matrix, Work};
use crate::element::{Kind, Number};
use crate::failure::{Failure, Outcome};
use crate::gpu::driver::Blas;
use crate::gpu::vendor::Scratch;
use crate::options::{Compute, Diagonal, Triangle};
use crate::routine::Routine;
use std::ffi::c_void;

/// The function that a routine calls. A solve with factors calls others too, which are as old.
pub(super) fn function<L: Blas>(routine: Routine, kind: Kind) -> &'static str {
    by_kind!(kind, |routines| match routine {
        Routine::Axpy => routines.axpy.name,
        Routine::Scal => routines.scal.name,
        Routine::Dot => routines.dot.name,
        Routine::Dotc => routines.dotc.name,
        Routine::Nrm2 => routines.nrm2.name,
        Routine::Gemv => routines.gemv.name,
        Routine::Trsm | Routine::Qr => routines.trsm.name,
        Routine::Trmm => routines.trmm.name,
        Routine::Ger => routines.ger.name,
        Routine::Syrk => routines.syrk.name,
        Routine::Herk => routines.herk.name,
        Routine::Lu => routines.getrf_batched.name,
        Routine::Cholesky => routines.trsm_batched.name,
        Routine::GemmBatched => L::gemm().batched.name,
        _ => L::gemm().one.name,
    })
}

pub(super) unsafe fn set_workspace<L: Blas>(handle: *mut c_void, scratch: Scratch) -> Outcome {
    // SAFETY: the handle is this library's, and the scratch has that size.
    unsafe { call!(L::TABLE.set_workspace => (handle.cast(), scratch.at as _, scratch.bytes)) }
}

pub(super) unsafe fn run<L: Blas>(
    handle: *mut c_void,
    scratch: Scratch,
    call: &Call,
) -> Outcome<Option<usize>> {
    // SAFETY: the handle is this library's, and all that the call names is leased.
    let enqueue = || unsafe { enqueue::<L>(handle, call) };
    let bytes = match call.work {
        // The first three use no workspace, and a product chooses a kernel that fits in it.
        Work::Axpy { .. } | Work::Scal { .. } | Work::Ger { .. } | Work::Gemm { .. } => 0,
        // SAFETY: the handle is alive, and is the one that `enqueue` uses.
        _ => unsafe { L::workspace_bytes(handle.cast(), enqueue)? },
    };
    if bytes > scratch.bytes { Ok(Some(bytes)) } else { enqueue().map(|()| None) }
}

#[rustfmt::skip]
unsafe fn enqueue<L: Blas>(handle: *mut c_void, &Call { kind, work }: &Call) -> Outcome {
    let (h, t) = (handle.cast(), L::TABLE);
    let op = |matrix: Matrix| match matrix.is_row_major {
        true if matrix.is_conjugated => t.adjoint,
        true => t.transposed,
        false => t.as_is,
    };
    // SAFETY: the handle is this library's, and the call's sizes have been checked against its
    // operands, which are leased and hold numbers of this kind.
    unsafe {
        let into_device = |reduce: &dyn Fn() -> Outcome| {
            call!(t.set_pointer_mode => (h, t.on_device))?;
            reduce().and(call!(t.set_pointer_mode => (h, t.on_host)))
        };
        match work {
            Work::Axpy { alpha, x, y } => {
                call!(kind => axpy(h, x.len, alpha.as_ptr(), x.at as _, x.step, y.at as _, y.step))
            }
            Work::Scal { alpha, x } => {
                call!(kind => scal(h, x.len, alpha.as_ptr(), x.at as _, x.step))
            }
            Work::Dot { conjugate: false, x, y, result } => into_device(&|| {
                call!(kind => dot(h, x.len, x.at as _, x.step, y.at as _, y.step, result as _))
            }),
            Work::Dot { x, y, result, .. } => into_device(&|| {
                call!(kind => dotc(h, x.len, x.at as _, x.step, y.at as _, y.step, result as _))
            }),
            Work::Nrm2 { x, result } => into_device(&|| {
                call!(kind => nrm2(h, x.len, x.at as _, x.step, result as _))
            }),
            Work::Gemv { alpha, a, x, beta, y } => {
                let stored = if a.is_row_major { a.transposed() } else { a };
                call!(kind => gemv(
                    h, op(a), stored.rows, stored.columns, alpha.as_ptr(), a.at as _, a.lead,
                    x.at as _, x.step, beta.as_ptr(), y.at as _, y.step,
                ))
            }
            Work::Gemm { alpha, a, b, beta, c, batch, compute } => {
                let (ty, gemm) = (L::BASICS.data_types[kind as usize], L::gemm());
                let multiply = |compute, [alpha, beta]: [Number; 2]| match batch {
                    None => call!(gemm.one => (
                        h, op(a), op(b), c.rows, c.columns, a.columns, alpha.as_ptr(),
                        a.at as _, ty, a.lead, b.at as _, ty, b.lead, beta.as_ptr(),
                        c.at as _, ty, c.lead, compute, t.any_algorithm,
                    )),
                    Some(count) => call!(gemm.batched => (
                        h, op(a), op(b), c.rows, c.columns, a.columns, alpha.as_ptr(),
                        a.at as _, ty, a.lead, a.batch_step, b.at as _, ty, b.lead, b.batch_step,
                        beta.as_ptr(), c.at as _, ty, c.lead, c.batch_step, count, compute,
                        t.any_algorithm,
                    )),
                };
                let full = if matches!(kind, Kind::F64 | Kind::C64) { t.in_f64 } else { t.in_f32 };
                let narrowed = |factor: Number| Number::new(half::f16::from_f32(factor.get()));
                let faster = match (compute, kind) {
                    (Compute::Tf32, Kind::F32 | Kind::C32) => multiply(t.in_tf32, [alpha, beta]),
                    (Compute::F16, Kind::F16) => multiply(t.in_f16, [alpha, beta].map(narrowed)),
                    _ => return multiply(full, [alpha, beta]),
                };
                match faster {
                    Err(Failure::Missing(_)) => multiply(full, [alpha, beta]),
                    other => other,
                }
            }
            Work::Trsm { alpha, a, triangle, diagonal, b } | Work::Trmm { alpha, a, triangle, diagonal, b } => {
                let (side, a, triangle, b) = match b.is_row_major {
                    true => (t.right, a.transposed(), triangle.transposed(), b.transposed()),
                    false => (t.left, a, triangle, b),
                };
                let half = if (triangle == Triangle::Lower) != a.is_row_major { t.lower } else { t.upper };
                let diagonal = if diagonal == Diagonal::Unit { t.unit } else { t.stored };
                match work {
                    Work::Trsm { .. } => call!(kind => trsm(
                        h, side, half, op(a), diagonal, b.rows, b.columns, alpha.as_ptr(),
                        a.at as _, a.lead, b.at as _, b.lead,
                    )),
                    _ => call!(kind => trmm(
                        h, side, half, op(a), diagonal, b.rows, b.columns, alpha.as_ptr(),
                        a.at as _, a.lead, b.at as _, b.lead, b.at as _, b.lead,
                    )),
                }
            }
            Work::Ger { alpha, x, y, a } => call!(kind => ger(
                h, a.rows, a.columns, alpha.as_ptr(), x.at as _, x.steps()[0] as i32, y.at as _,
                y.steps()[0] as i32, a.at as _, a.lead,
            )),
            Work::Syrk { alpha, a, beta, c, triangle, is_hermitian } => {
                let half = if triangle == Triangle::Lower { t.lower } else { t.upper };
                // A complex number starts with its real part, which is all that `herk` reads.
                match is_hermitian {
                    true => call!(kind => herk(
                        h, half, op(a), c.rows, a.columns, alpha.as_ptr(), a.at as _, a.lead,
                        beta.as_ptr(), c.at as _, c.lead,
                    )),
                    false => call!(kind => syrk(
                        h, half, op(a), c.rows, a.columns, alpha.as_ptr(), a.at as _, a.lead,
                        beta.as_ptr(), c.at as _, c.lead,
                    )),
                }
            }
            Work::Lapack { step, batch } => super::solver::in_blas::<L>(handle, kind, step, batch),
            _ => unreachable!("it is the sparse library's"),
        }
    }
}
