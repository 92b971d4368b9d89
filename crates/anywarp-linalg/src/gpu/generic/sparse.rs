//! The sparse routines as calls of the vendor's library: its generic ones for CSR and COO, and its
//! typed ones for BSR. Every unsafe function here has the conditions of `Vendor`'s methods.

use super::{by_kind, call, object};
use crate::call::{Call, Matrix, Sparse, Vector, Work};
use crate::element::{Kind, Number};
use crate::failure::Outcome;
use crate::gpu::driver::SparseApi;
use crate::gpu::vendor::{Object, Scratch};
use crate::options::{Format, Triangle};
use crate::routine::Routine;
use std::ffi::c_void;
use std::sync::OnceLock;

/// The functions that a routine calls, its own first.
pub(super) fn functions<L: SparseApi>(routine: Routine, kind: Kind) -> Vec<&'static str> {
    macro_rules! names {
        ($($slot:ident),*) => { vec![$(L::TABLE.$slot.name),*] };
    }
    let general = L::TABLE.create_general.name;
    match routine {
        Routine::SpmvCsr => names![mv, mv_bytes, create_csr, create_vector],
        Routine::SpmvCoo => names![mv, mv_bytes, create_coo, create_vector],
        Routine::SpmvBsr => vec![by_kind!(kind, |routines| routines.bsrmv.name), general],
        Routine::SpmmCsr => names![mm, mm_bytes, create_csr, create_matrix],
        Routine::SpmmCoo => names![mm, mm_bytes, create_coo, create_matrix],
        Routine::SpmmBsr => vec![by_kind!(kind, |routines| routines.bsrmm.name), general],
        _ => names![solve, analyse, analysis_bytes, create_analysis, set_attribute, create_csr],
    }
}

#[rustfmt::skip]
pub(super) unsafe fn describe<L: SparseApi>(kind: Kind, a: Sparse, triangle: Option<Triangle>) -> Outcome<Object> {
    let t = L::TABLE;
    let (ty, [rows, columns, entries]) = (L::BASICS.data_types[kind as usize], [a.rows, a.columns, a.entries].map(i64::from));
    // SAFETY: the matrix's buffers are alive and have these sizes, and the attribute's size is as
    // stated.
    unsafe {
        let made = match a.format {
            Format::Csr => object!(L::TABLE, create_csr(
                rows, columns, entries, a.offsets as _, a.column_indices as _, a.values as _,
                t.index, t.index, t.from_zero, ty
            ), destroy_sparse),
            Format::Coo => object!(L::TABLE, create_coo(
                rows, columns, entries, a.row_indices as _, a.column_indices as _, a.values as _,
                t.index, t.from_zero, ty
            ), destroy_sparse),
            Format::Bsr { .. } => object!(L::TABLE, create_general(), destroy_general),
        }?;
        if let Some(triangle) = triangle {
            let mut half = if triangle == Triangle::Lower { t.lower } else { t.upper };
            let (bytes, value): (_, *mut c_void) = (size_of_val(&half), (&raw mut half).cast());
            call!(t.set_attribute => (made.address as _, t.which_triangle, value, bytes))?;
        }
        Ok(made)
    }
}

/// A descriptor of a contiguous vector.
unsafe fn vector<L: SparseApi>(kind: Kind, x: Vector) -> Outcome<Object> {
    // SAFETY: the vector is alive, and has that length and type.
    unsafe {
        object!(
            L::TABLE,
            create_vector(x.len.into(), x.at as _, L::BASICS.data_types[kind as usize]),
            destroy_vector
        )
    }
}

unsafe fn matrix<L: SparseApi>(kind: Kind, b: Matrix) -> Outcome<Object> {
    let (t, [rows, columns, lead]) = (L::TABLE, [b.rows, b.columns, b.lead].map(i64::from));
    let (ty, order) = (
        L::BASICS.data_types[kind as usize],
        if b.is_row_major { t.row_major } else { t.column_major },
    );
    // SAFETY: the matrix is alive, and has that shape and type.
    unsafe {
        object!(L::TABLE, create_matrix(rows, columns, lead, b.at as _, ty, order), destroy_matrix)
    }
}

pub(super) unsafe fn new_analysis<L: SparseApi>() -> Outcome<Object> {
    // SAFETY: the context is current, and that function destroys such an object.
    unsafe { object!(L::TABLE, create_analysis(), destroy_analysis) }
}

#[rustfmt::skip]
pub(super) unsafe fn fill_analysis<L: SparseApi>(
    handle: *mut c_void, scratch: Option<Scratch>, kind: Kind, a: Sparse, analysis: usize, [b, x]: [Vector; 2],
) -> Outcome<Option<usize>> {
    // The analysis doesn't depend on the factor.
    let (alpha, mut bytes) = (Number::new(1.0), 0);
    let (h, t, ty) = (handle.cast(), L::TABLE, L::BASICS.data_types[kind as usize]);
    // SAFETY: the handle and the descriptors are this library's, and the scratch has the size that
    // it asked for.
    unsafe {
        let (b, x) = (vector::<L>(kind, b)?, vector::<L>(kind, x)?);
        match scratch {
            None => call!(t.analysis_bytes => (
                h, t.as_is, alpha.as_ptr(), a.descriptor as _, b.address as _, x.address as _, ty,
                t.any_solve, analysis as _, &mut bytes,
            )).map(|()| Some(bytes)),
            Some(scratch) => call!(t.analyse => (
                h, t.as_is, alpha.as_ptr(), a.descriptor as _, b.address as _, x.address as _, ty,
                t.any_solve, analysis as _, scratch.at as _,
            )).map(|()| None),
        }
    }
}

#[rustfmt::skip]
pub(super) unsafe fn run<L: SparseApi>(
    handle: *mut c_void, scratch: Scratch, &Call { kind, work }: &Call, known: Option<&OnceLock<usize>>,
) -> Outcome<Option<usize>> {
    let (h, t, ty, mut bytes) = (handle.cast(), L::TABLE, L::BASICS.data_types[kind as usize], 0);
    // SAFETY: the handle and the descriptors are this library's, the operands are leased and have
    // been checked, and the scratch is as large as the library asks.
    unsafe {
        match work {
            Work::SparseMv { alpha, a, x, beta, y } if a.format.block() > 1 => call!(kind => bsrmv(
                h, t.blocks_by_row, t.as_is, a.rows, a.columns, a.entries, alpha.as_ptr(),
                a.descriptor as _, a.values as _, a.offsets as _, a.column_indices as _,
                a.format.block() as i32, x.at as _, beta.as_ptr(), y.at as _,
            ))?,
            Work::SparseMm { alpha, a, b, beta, c } if a.format.block() > 1 => call!(kind => bsrmm(
                h, t.blocks_by_row, t.as_is, if b.is_row_major { t.transposed } else { t.as_is }, a.rows,
                c.columns, a.columns, a.entries, alpha.as_ptr(), a.descriptor as _, a.values as _,
                a.offsets as _, a.column_indices as _, a.format.block() as i32, b.at as _, b.lead,
                beta.as_ptr(), c.at as _, c.lead,
            ))?,
            Work::SparseMv { alpha, a, x, beta, y } => {
                let (x, y) = (vector::<L>(kind, x)?, vector::<L>(kind, y)?);
                macro_rules! with { ($function:ident, $last:expr) => { call!(t.$function => (
                    h, t.as_is, alpha.as_ptr(), a.descriptor as _, x.address as _, beta.as_ptr(),
                    y.address as _, ty, t.any_mv, $last,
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
                let (op, b) = if b.is_row_major == c.is_row_major { (t.as_is, b) } else { (t.transposed, b.transposed()) };
                let (b, c) = (matrix::<L>(kind, b)?, matrix::<L>(kind, c)?);
                macro_rules! with { ($function:ident, $last:expr) => { call!(t.$function => (
                    h, t.as_is, op, alpha.as_ptr(), a.descriptor as _, b.address as _, beta.as_ptr(),
                    c.address as _, ty, t.any_mm, $last,
                ))}}
                with!(mm_bytes, &mut bytes)?;
                if bytes > scratch.bytes {
                    return Ok(Some(bytes));
                }
                with!(mm, scratch.at as _)?;
            }
            Work::SparseSolve { alpha, a, analysis, b, x, .. } => {
                let (b, x) = (vector::<L>(kind, b)?, vector::<L>(kind, x)?);
                call!(t.solve => (
                    h, t.as_is, alpha.as_ptr(), a.descriptor as _, b.address as _, x.address as _, ty,
                    t.any_solve, analysis as _,
                ))?;
            }
            _ => unreachable!("it is the dense library's"),
        }
    }
    Ok(None)
}
