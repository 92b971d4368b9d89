//! LAPACK's routines, on addresses, as every back end takes them. The factorisations are made of these,
//! and so is the toolkit's cuSOLVER. This has no stable interface.
#![allow(missing_docs)]

use crate::call::{Call, Work};
use crate::{Linalg, Routine, Scalar, Triangle};
use anywarp::{Access, Result, Stream, Submission};

/// A column-major matrix that isn't empty. In a batch, `at` is an array with each one's address.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Columns {
    pub at: u64,
    pub rows: i32,
    pub columns: i32,
    pub lead: i32,
}

/// What is done to a matrix before it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    AsIs,
    Transpose,
    Adjoint,
}

/// Each has the parameters and the results of LAPACK's routine. Only the first four take a batch, of
/// square matrices, and then `pivots` and `info` have each one's after the last one's. Where `pivots`
/// is 0, no rows are swapped.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Lapack {
    Getrf {
        a: Columns,
        pivots: u64,
        info: u64,
    },
    Getrs {
        operation: Operation,
        a: Columns,
        pivots: u64,
        b: Columns,
    },
    Potrf {
        triangle: Triangle,
        a: Columns,
        info: u64,
    },
    /// It doesn't look for zeroes on the diagonal.
    Trtrs {
        triangle: Triangle,
        operation: Operation,
        a: Columns,
        b: Columns,
    },
    Geqrf {
        a: Columns,
        tau: u64,
    },
    Orgqr {
        a: Columns,
        reflections: i32,
        tau: u64,
    },
    /// On the left. `a` has a column for each reflection.
    Ormqr {
        is_adjoint: bool,
        a: Columns,
        tau: u64,
        c: Columns,
    },
    Syevd {
        has_vectors: bool,
        triangle: Triangle,
        a: Columns,
        values: u64,
        info: u64,
    },
    /// `a` isn't wide. `u` is square, or has its shape.
    Gesvd {
        a: Columns,
        values: u64,
        u: Option<Columns>,
        vh: Option<Columns>,
        info: u64,
    },
}

impl Lapack {
    pub(crate) fn routine(&self) -> Routine {
        match self {
            Self::Getrf { .. } | Self::Getrs { .. } => Routine::Lu,
            Self::Potrf { .. } => Routine::Cholesky,
            Self::Trtrs { .. } => Routine::Trsm,
            Self::Geqrf { .. } | Self::Orgqr { .. } | Self::Ormqr { .. } => Routine::Qr,
            Self::Syevd { .. } => Routine::Eigh,
            Self::Gesvd { .. } => Routine::Svd,
        }
    }
}

impl Linalg {
    /// Submits one of LAPACK's routines.
    ///
    /// # Safety
    /// Its shapes fit, its pivots are those of a `Getrf`, and no output overlaps another operand. Its
    /// memory is aligned, and lies within `accesses` or else is kept and ordered by the caller.
    #[doc(hidden)]
    pub unsafe fn lapack<T: Scalar>(
        &self,
        stream: &Stream,
        accesses: &[Access<'_>],
        step: Lapack,
        batch: Option<i32>,
    ) -> Result<Submission> {
        // SAFETY: the caller vouches for the operands.
        unsafe {
            self.run(stream, accesses, &Call { kind: T::KIND, work: Work::Lapack { step, batch } })
        }
    }
}
