//! One call of a routine, checked and reduced to addresses and sizes. Every back end takes this.

use crate::element::{Kind, Number};
use crate::lapack::Lapack;
use crate::{Compute, Diagonal, Format, Routine, Triangle};

#[derive(Clone, Copy, Hash)]
pub(crate) struct Vector {
    pub(crate) at: u64,
    pub(crate) len: i32,
    /// From one element to the next, in elements. It is at least 1.
    pub(crate) step: i32,
}

/// A matrix, or the first of a batch, whose rows or whose columns are contiguous.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Matrix {
    pub(crate) at: u64,
    pub(crate) rows: i32,
    pub(crate) columns: i32,
    pub(crate) is_row_major: bool,
    /// Whether it has the conjugates of what is stored. `adjoint.rs` says which reach a back end.
    pub(crate) is_conjugated: bool,
    /// BLAS's leading dimension: the elements from one row to the next if it is row-major, and
    /// otherwise from one column to the next. It is at least their length, and at least 1.
    pub(crate) lead: i32,
    pub(crate) batch_step: i64,
}

impl Vector {
    pub(crate) fn as_column(self) -> Matrix {
        let (is_row_major, lead) =
            if self.step == 1 { (false, self.len.max(1)) } else { (true, self.step) };
        Matrix {
            at: self.at,
            rows: self.len,
            columns: 1,
            is_row_major,
            is_conjugated: false,
            lead,
            batch_step: 0,
        }
    }
}

impl Matrix {
    pub(crate) fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, is_row_major: !self.is_row_major, ..self }
    }

    /// A single row or column is both, so this says row-major if it can.
    pub(crate) fn preferring_rows(self) -> Self {
        match (self.is_row_major, self.rows, self.columns) {
            (false, 1, columns) if self.lead == 1 => {
                Self { is_row_major: true, lead: columns, ..self }
            }
            (false, _, 1) => Self { is_row_major: true, lead: 1, ..self },
            _ => self,
        }
    }

    /// From one row to the next, and from one column to the next.
    pub(crate) fn steps(self) -> [isize; 2] {
        if self.is_row_major { [self.lead as isize, 1] } else { [1, self.lead as isize] }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.rows == 0 || self.columns == 0
    }
}

/// A sparse matrix whose indices are in range, sorted and distinct.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Sparse {
    pub(crate) format: Format,
    /// These three count blocks. A block is one entry, except in BSR.
    pub(crate) rows: i32,
    pub(crate) columns: i32,
    pub(crate) entries: i32,
    /// Where each row's entries start, in every format.
    pub(crate) offsets: u64,
    /// Each entry's row, in COO.
    pub(crate) row_indices: u64,
    pub(crate) column_indices: u64,
    pub(crate) values: u64,
    /// The vendor's descriptor of it, or 0.
    pub(crate) descriptor: usize,
}

#[derive(Clone, Copy, Hash)]
pub(crate) enum Work {
    Axpy {
        alpha: Number,
        x: Vector,
        y: Vector,
    },
    Scal {
        alpha: Number,
        x: Vector,
    },
    Dot {
        conjugate: bool,
        x: Vector,
        y: Vector,
        result: u64,
    },
    Nrm2 {
        x: Vector,
        result: u64,
    },
    Gemv {
        alpha: Number,
        a: Matrix,
        x: Vector,
        beta: Number,
        y: Vector,
    },
    /// `c` is column-major. With no `batch`, it is one product.
    Gemm {
        alpha: Number,
        a: Matrix,
        b: Matrix,
        beta: Number,
        c: Matrix,
        batch: Option<i32>,
        compute: Compute,
    },
    Trsm {
        alpha: Number,
        a: Matrix,
        triangle: Triangle,
        diagonal: Diagonal,
        b: Matrix,
    },
    Trmm {
        alpha: Number,
        a: Matrix,
        triangle: Triangle,
        diagonal: Diagonal,
        b: Matrix,
    },
    /// `x` and `y` are columns, and `a` is column-major.
    Ger {
        alpha: Number,
        x: Matrix,
        y: Matrix,
        a: Matrix,
    },
    /// `c` is column-major. If it is Hermitian, the numbers are complex and the factors real.
    Syrk {
        alpha: Number,
        a: Matrix,
        beta: Number,
        c: Matrix,
        triangle: Triangle,
        is_hermitian: bool,
    },
    Lapack {
        step: Lapack,
        batch: Option<i32>,
    },
    SparseMv {
        alpha: Number,
        a: Sparse,
        x: Vector,
        beta: Number,
        y: Vector,
    },
    SparseMm {
        alpha: Number,
        a: Sparse,
        b: Matrix,
        beta: Number,
        c: Matrix,
    },
    /// `a` is in CSR, holds only its triangle, and has a whole diagonal. `analysis` is the
    /// vendor's.
    SparseSolve {
        alpha: Number,
        a: Sparse,
        triangle: Triangle,
        analysis: usize,
        b: Vector,
        x: Vector,
    },
}

/// No output is empty, and none overlaps itself or an input.
#[derive(Clone, Copy, Hash)]
pub(crate) struct Call {
    pub(crate) kind: Kind,
    pub(crate) work: Work,
}

impl Call {
    pub(crate) fn routine(&self) -> Routine {
        let by_format = |a: Sparse, [csr, coo, bsr]: [Routine; 3]| match a.format {
            Format::Csr => csr,
            Format::Coo => coo,
            Format::Bsr { .. } => bsr,
        };
        match self.work {
            Work::Axpy { .. } => Routine::Axpy,
            Work::Scal { .. } => Routine::Scal,
            Work::Dot { conjugate: false, .. } => Routine::Dot,
            Work::Dot { .. } => Routine::Dotc,
            Work::Nrm2 { .. } => Routine::Nrm2,
            Work::Gemv { .. } => Routine::Gemv,
            Work::Gemm { batch: None, .. } => Routine::Gemm,
            Work::Gemm { .. } => Routine::GemmBatched,
            Work::Trsm { .. } => Routine::Trsm,
            Work::Trmm { .. } => Routine::Trmm,
            Work::Ger { .. } => Routine::Ger,
            Work::Syrk { is_hermitian: false, .. } => Routine::Syrk,
            Work::Syrk { .. } => Routine::Herk,
            Work::Lapack { ref step, .. } => step.routine(),
            Work::SparseMv { a, .. } => {
                by_format(a, [Routine::SpmvCsr, Routine::SpmvCoo, Routine::SpmvBsr])
            }
            Work::SparseMm { a, .. } => {
                by_format(a, [Routine::SpmmCsr, Routine::SpmmCoo, Routine::SpmmBsr])
            }
            Work::SparseSolve { .. } => Routine::Spsv,
        }
    }
}
