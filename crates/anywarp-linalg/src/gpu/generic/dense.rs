//! The dense routines as BLAS calls, in which every matrix is column-major: a row-major one is the
//! transpose of what lies there.

use super::blas_table::*;
use super::{DATA_TYPES, call, object};
use crate::call::{Call, Matrix, Work};
use crate::element::{Kind, Number};
use crate::gpu::{Object, Outcome};
use crate::linalg::Failure;
use crate::{Compute, Diagonal, Routine, Triangle};
use std::ffi::c_void;

/// The function that a routine calls.
pub(super) fn function(routine: Routine, kind: Kind) -> &'static str {
    let names = match routine {
        Routine::Axpy => axpy::NAMES,
        Routine::Scal => scal::NAMES,
        Routine::Dot => dot::NAMES,
        Routine::Dotc => dotc::NAMES,
        Routine::Nrm2 => nrm2::NAMES,
        Routine::Gemv => gemv::NAMES,
        Routine::Trsm => trsm::NAMES,
        _ => return gemm_names()[usize::from(routine == Routine::GemmBatched)],
    };
    names[kind as usize]
}

pub(super) unsafe fn create_handle() -> Outcome<Object> {
    // SAFETY: the caller's duty.
    unsafe { object!(create(), destroy) }
}

#[rustfmt::skip]
pub(super) unsafe fn run(handle: *mut c_void, &Call { kind, work }: &Call) -> Outcome {
    let h = handle.cast();
    let op = |matrix: Matrix| if matrix.is_row_major { TRANSPOSED } else { AS_IS };
    // SAFETY: the caller's duty.
    unsafe {
        let into_device = |reduce: &dyn Fn() -> Outcome| {
            call!(set_pointer_mode(h, ON_DEVICE))?;
            reduce().and(call!(set_pointer_mode(h, ON_HOST)))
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
                let (ty, name) = (DATA_TYPES[kind as usize], if batch.is_some() { "gemm_batched" } else { "gemm" });
                let multiply = |compute, [alpha, beta]: [Number; 2]| check(match batch {
                    None => gemm(
                        h, op(a), op(b), c.rows, c.columns, a.columns, alpha.as_ptr(),
                        a.at as _, ty, a.lead, b.at as _, ty, b.lead, beta.as_ptr(),
                        c.at as _, ty, c.lead, compute, ANY_ALGORITHM,
                    ),
                    Some(count) => gemm_batched(
                        h, op(a), op(b), c.rows, c.columns, a.columns, alpha.as_ptr(),
                        a.at as _, ty, a.lead, a.batch_step, b.at as _, ty, b.lead, b.batch_step,
                        beta.as_ptr(), c.at as _, ty, c.lead, c.batch_step, count, compute,
                        ANY_ALGORITHM,
                    ),
                }, name);
                let full = if matches!(kind, Kind::F64 | Kind::C64) { IN_F64 } else { IN_F32 };
                let narrowed = |factor: Number| Number::new(half::f16::from_f32(factor.get()));
                let faster = match (compute, kind) {
                    (Compute::Tf32, Kind::F32 | Kind::C32) => multiply(IN_TF32, [alpha, beta]),
                    (Compute::F16, Kind::F16) => multiply(IN_F16, [alpha, beta].map(narrowed)),
                    _ => return multiply(full, [alpha, beta]),
                };
                match faster {
                    Err(Failure::Missing(_)) => multiply(full, [alpha, beta]),
                    other => other,
                }
            }
            Work::Trsm { alpha, a, triangle, diagonal, b } => {
                let (side, a, triangle, b) = match b.is_row_major {
                    true => (RIGHT, a.transposed(), triangle.transposed(), b.transposed()),
                    false => (LEFT, a, triangle, b),
                };
                let half = if (triangle == Triangle::Lower) != a.is_row_major { LOWER } else { UPPER };
                let diagonal = if diagonal == Diagonal::Unit { UNIT } else { STORED };
                call!(kind => trsm(
                    h, side, half, op(a), diagonal, b.rows, b.columns, alpha.as_ptr(),
                    a.at as _, a.lead, b.at as _, b.lead,
                ))
            }
            _ => unreachable!("it is the sparse library's"),
        }
    }
}
