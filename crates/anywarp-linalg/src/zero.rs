//! What a routine comes to when its `alpha` is zero.
//!
//! BLAS then reads nothing that `alpha` multiplies, so NaNs there don't reach the result. Not every
//! library keeps to that, and the sparse ones don't promise it, so no back end is given such work.

use crate::call::{Matrix, Work};
use crate::element::Number;
use crate::{Compute, Scalar};

impl Work {
    /// The work for a back end to do in place of this, or `None` if the output stays as it is. `F`
    /// is the type of the factors.
    #[inline(always)]
    pub(crate) fn without_zero_terms<F: Scalar>(self) -> Option<Self> {
        let [zero, one] = [F::zero(), F::one()].map(Number::new);
        let (alpha, beta, output, batch) = match self {
            Self::Axpy { alpha, y, .. } => (alpha, one, y.as_column(), None),
            Self::Gemv { alpha, beta, y, .. } | Self::SparseMv { alpha, beta, y, .. } => {
                (alpha, beta, y.as_column(), None)
            }
            Self::Gemm { alpha, beta, c, batch, .. } => (alpha, beta, c, batch),
            Self::SparseMm { alpha, beta, c, .. } => (alpha, beta, c, None),
            Self::Trsm { alpha, b, .. } | Self::Trmm { alpha, b, .. } => (alpha, zero, b, None),
            Self::Ger { alpha, a, .. } => (alpha, one, a, None),
            Self::Syrk { alpha, beta, c, triangle, is_hermitian, .. }
                if alpha.get::<F>().is_zero() =>
            {
                let a = Matrix { columns: 0, lead: c.rows, ..c };
                return Some(Self::Syrk { alpha, a, beta, c, triangle, is_hermitian });
            }
            Self::Syrk { .. } | Self::Lapack { .. } => return Some(self),
            Self::SparseSolve { alpha, x, .. } => (alpha, zero, x.as_column(), None),
            // BLAS's `scal` multiplies, even by zero.
            Self::Scal { .. } | Self::Dot { .. } | Self::Nrm2 { .. } => return Some(self),
        };
        if !alpha.get::<F>().is_zero() {
            return Some(self);
        }
        (!beta.get::<F>().is_one()).then(|| scaling(beta, output, batch, zero))
    }
}

/// `c = beta c`, as a product of no terms. Unlike `scal`, that takes padded matrices, batches and
/// the narrow types, and doesn't read `c` if `beta` is zero.
#[cold]
fn scaling(beta: Number, c: Matrix, batch: Option<i32>, zero: Number) -> Work {
    let c = if c.is_row_major { c.transposed() } else { c };
    let a = Matrix { columns: 0, lead: c.rows, batch_step: 0, ..c };
    let b = Matrix { rows: 0, lead: 1, batch_step: 0, ..c };
    Work::Gemm { alpha: zero, a, b, beta, c, batch, compute: Compute::Full }
}
