//! The choices that callers make, which every back end must know.

/// How much precision a matrix product may give up for speed. A device that has no use for it
/// computes in [`Full`](Self::Full).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compute {
    /// In the operands' own type, or in `f32` for `f16` and `bf16`.
    #[default]
    Full,
    /// Operands of `f32` and `Complex<f32>` may be rounded to 10 bits of fraction first.
    Tf32,
    /// Products of `f16` may be summed in `f16`.
    F16,
}

/// Which of a Fourier transform and its inverse is divided by the number of points, as in NumPy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Norm {
    /// The inverse.
    #[default]
    Backward,
    /// Both, by its square root.
    Ortho,
    /// The transform.
    Forward,
}

/// The half of a matrix that a routine reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Triangle {
    /// The diagonal and below.
    Lower,
    /// The diagonal and above.
    Upper,
}

/// What a triangular solve takes for the diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Diagonal {
    /// The matrix's own.
    Stored,
    /// Ones, whatever is stored.
    Unit,
}

impl Triangle {
    pub(crate) fn transposed(self) -> Self {
        if self == Self::Lower { Self::Upper } else { Self::Lower }
    }
}

/// How a [`SparseMatrix`](crate::SparseMatrix) is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// By rows: where each starts, and each entry's column.
    Csr,
    /// Each entry's row and column, in order of rows.
    Coo,
    /// Like CSR, but each entry is a dense square, in row-major order.
    Bsr {
        /// The squares' side, which divides both dimensions.
        block: usize,
    },
}

impl Format {
    pub(crate) fn block(self) -> usize {
        if let Self::Bsr { block } = self { block } else { 1 }
    }
}
