//! The sparse routines as calls of the vendor's library: its generic ones for CSR and COO, and its
//! typed ones for BSR.

use super::sparse_table::*;
use super::{DATA_TYPES, call, object};
use crate::call::{Call, Matrix, Sparse, Vector, Work};
use crate::element::{Kind, Number};
use crate::gpu::{Object, Outcome, Scratch};
use crate::{Format, Routine, Triangle};
use std::ffi::c_void;
use std::sync::OnceLock;

/// The functions that a routine calls, its own first.
pub(super) fn functions(routine: Routine, kind: Kind) -> Vec<&'static str> {
    let names: &[_] = match routine {
        Routine::SpmvCsr => &["mv", "mv_bytes", "create_csr", "create_vector"],
        Routine::SpmvCoo => &["mv", "mv_bytes", "create_coo", "create_vector"],
        Routine::SpmvBsr => &[bsrmv::NAMES[kind as usize], "create_general"],
        Routine::SpmmCsr => &["mm", "mm_bytes", "create_csr", "create_matrix"],
        Routine::SpmmCoo => &["mm", "mm_bytes", "create_coo", "create_matrix"],
        Routine::SpmmBsr => &[bsrmm::NAMES[kind as usize], "create_general"],
        _ => &[
            "solve",
            "analyse",
            "analysis_bytes",
            "create_analysis",
            "set_attribute",
            "create_csr",
        ],
    };
    names.iter().copied().map(vendor_name).collect()
}

pub(super) unsafe fn create_handle() -> Outcome<Object> {
    // SAFETY: the caller's duty.
    unsafe { object!(create(), destroy) }
}

#[rustfmt::skip]
pub(super) unsafe fn describe(kind: Kind, a: Sparse, triangle: Option<Triangle>) -> Outcome<Object> {
    let (ty, [rows, columns, entries]) = (DATA_TYPES[kind as usize], [a.rows, a.columns, a.entries].map(i64::from));
    // SAFETY: the caller's duty. The attribute's size is as stated.
    unsafe {
        let made = match a.format {
            Format::Csr => object!(create_csr(
                rows, columns, entries, a.offsets as _, a.column_indices as _, a.values as _,
                INDEX, INDEX, FROM_ZERO, ty
            ), destroy_sparse),
            Format::Coo => object!(create_coo(
                rows, columns, entries, a.row_indices as _, a.column_indices as _, a.values as _,
                INDEX, FROM_ZERO, ty
            ), destroy_sparse),
            Format::Bsr { .. } => object!(create_general(), destroy_general),
        }?;
        if let Some(triangle) = triangle {
            let mut half = if triangle == Triangle::Lower { LOWER } else { UPPER };
            let (bytes, value): (_, *mut c_void) = (size_of_val(&half), (&raw mut half).cast());
            call!(set_attribute(made.address as _, WHICH_TRIANGLE, value, bytes))?;
        }
        Ok(made)
    }
}

/// It is contiguous.
unsafe fn vector(kind: Kind, x: Vector) -> Outcome<Object> {
    // SAFETY: the caller's duty.
    unsafe {
        object!(create_vector(x.len.into(), x.at as _, DATA_TYPES[kind as usize]), destroy_vector)
    }
}

unsafe fn matrix(kind: Kind, b: Matrix) -> Outcome<Object> {
    let [rows, columns, lead] = [b.rows, b.columns, b.lead].map(i64::from);
    let (ty, order) =
        (DATA_TYPES[kind as usize], if b.is_row_major { ROW_MAJOR } else { COLUMN_MAJOR });
    // SAFETY: the caller's duty.
    unsafe { object!(create_matrix(rows, columns, lead, b.at as _, ty, order), destroy_matrix) }
}

pub(super) unsafe fn new_analysis() -> Outcome<Object> {
    // SAFETY: the caller's duty.
    unsafe { object!(create_analysis(), destroy_analysis) }
}

#[rustfmt::skip]
pub(super) unsafe fn fill_analysis(
    handle: *mut c_void, scratch: Option<Scratch>, kind: Kind, a: Sparse, analysis: usize, [b, x]: [Vector; 2],
) -> Outcome<Option<usize>> {
    // The analysis doesn't depend on the factor.
    let (h, ty, alpha, mut bytes) = (handle.cast(), DATA_TYPES[kind as usize], Number::new(1.0), 0);
    // SAFETY: the caller's duty.
    unsafe {
        let (b, x) = (vector(kind, b)?, vector(kind, x)?);
        match scratch {
            None => call!(analysis_bytes(
                h, AS_IS, alpha.as_ptr(), a.descriptor as _, b.address as _, x.address as _, ty,
                ANY_SOLVE, analysis as _, &mut bytes,
            )).map(|()| Some(bytes)),
            Some(scratch) => call!(analyse(
                h, AS_IS, alpha.as_ptr(), a.descriptor as _, b.address as _, x.address as _, ty,
                ANY_SOLVE, analysis as _, scratch.at as _,
            )).map(|()| None),
        }
    }
}

#[rustfmt::skip]
pub(super) unsafe fn run(
    handle: *mut c_void, scratch: Scratch, &Call { kind, work }: &Call, known: Option<&OnceLock<usize>>,
) -> Outcome<Option<usize>> {
    let (h, ty, mut bytes) = (handle.cast(), DATA_TYPES[kind as usize], 0);
    // SAFETY: the caller's duty, and the scratch is as large as the library asks.
    unsafe {
        match work {
            Work::SparseMv { alpha, a, x, beta, y } if a.format.block() > 1 => call!(kind => bsrmv(
                h, BLOCKS_BY_ROW, AS_IS, a.rows, a.columns, a.entries, alpha.as_ptr(),
                a.descriptor as _, a.values as _, a.offsets as _, a.column_indices as _,
                a.format.block() as i32, x.at as _, beta.as_ptr(), y.at as _,
            ))?,
            Work::SparseMm { alpha, a, b, beta, c } if a.format.block() > 1 => call!(kind => bsrmm(
                h, BLOCKS_BY_ROW, AS_IS, if b.is_row_major { TRANSPOSED } else { AS_IS }, a.rows,
                c.columns, a.columns, a.entries, alpha.as_ptr(), a.descriptor as _, a.values as _,
                a.offsets as _, a.column_indices as _, a.format.block() as i32, b.at as _, b.lead,
                beta.as_ptr(), c.at as _, c.lead,
            ))?,
            Work::SparseMv { alpha, a, x, beta, y } => {
                let (x, y) = (vector(kind, x)?, vector(kind, y)?);
                macro_rules! with { ($function:ident, $last:expr) => { call!($function(
                    h, AS_IS, alpha.as_ptr(), a.descriptor as _, x.address as _, beta.as_ptr(),
                    y.address as _, ty, ANY_MV, $last,
                ))}}
                match known.and_then(OnceLock::get) {
                    Some(&known) => bytes = known,
                    None => with!(mv_bytes, &mut bytes)?,
                }
                known.map(|known| known.get_or_init(|| bytes));
                if bytes > scratch.bytes {
                    return Ok(Some(bytes));
                }
                with!(mv, scratch.at as _)?;
            }
            Work::SparseMm { alpha, a, b, beta, c } => {
                // The two dense matrices must have one order.
                let (op, b) = if b.is_row_major == c.is_row_major { (AS_IS, b) } else { (TRANSPOSED, b.transposed()) };
                let (b, c) = (matrix(kind, b)?, matrix(kind, c)?);
                macro_rules! with { ($function:ident, $last:expr) => { call!($function(
                    h, AS_IS, op, alpha.as_ptr(), a.descriptor as _, b.address as _, beta.as_ptr(),
                    c.address as _, ty, ANY_MM, $last,
                ))}}
                with!(mm_bytes, &mut bytes)?;
                if bytes > scratch.bytes {
                    return Ok(Some(bytes));
                }
                with!(mm, scratch.at as _)?;
            }
            Work::SparseSolve { alpha, a, analysis, b, x, .. } => {
                let (b, x) = (vector(kind, b)?, vector(kind, x)?);
                call!(solve(
                    h, AS_IS, alpha.as_ptr(), a.descriptor as _, b.address as _, x.address as _, ty,
                    ANY_SOLVE, analysis as _,
                ))?;
            }
            _ => unreachable!("it is the dense library's"),
        }
    }
    Ok(None)
}
