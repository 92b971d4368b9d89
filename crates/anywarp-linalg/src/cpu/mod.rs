//! The routines in Rust, for the CPU, where an address is a pointer.

mod dense;
mod floats;
mod lapack;
mod sparse;
mod sum;
mod transfer;

use crate::Scalar;
use crate::call::{Call, Matrix, Work};
use crate::element::{Kind, Number};
use anywarp::{Access, Native, Result, Stream};
use half::{bf16, f16};
use num_complex::{Complex32, Complex64};
use std::hash::Hash;
pub(crate) use transfer::{Copying, list_parts, transfer};

/// A matrix in memory. Operands may lie between each other's elements, so none is ever a slice.
#[derive(Clone, Copy)]
struct View<T> {
    first: *mut T,
    rows: usize,
    columns: usize,
    steps: [isize; 2],
}

impl<T: Copy> View<T> {
    /// # Safety
    /// That matrix of the batch is allocated, aligned and of `T`. While the view is used, nothing
    /// else writes it, or reads it if the view is written.
    unsafe fn new(matrix: Matrix, batch_index: i32) -> Self {
        let first = (matrix.at as *mut T)
            .wrapping_offset((matrix.batch_step * i64::from(batch_index)) as isize);
        Self {
            first,
            rows: matrix.rows as usize,
            columns: matrix.columns as usize,
            steps: matrix.steps(),
        }
    }

    fn address(self, row: usize, column: usize) -> *mut T {
        self.first.wrapping_offset(row as isize * self.steps[0] + column as isize * self.steps[1])
    }

    #[inline]
    fn get(self, row: usize, column: usize) -> T {
        assert!(row < self.rows && column < self.columns);
        // SAFETY: the element is within the matrix, which is allocated and which nothing else
        // writes.
        unsafe { self.address(row, column).read() }
    }

    #[inline]
    fn set(self, row: usize, column: usize, value: T) {
        assert!(row < self.rows && column < self.columns);
        // SAFETY: the element is within the matrix, which is allocated and which nothing else uses.
        unsafe { self.address(row, column).write(value) }
    }

    fn part(self, rows: std::ops::Range<usize>, columns: std::ops::Range<usize>) -> Self {
        assert!(rows.end <= self.rows && columns.end <= self.columns);
        Self {
            first: self.address(rows.start, columns.start),
            rows: rows.len(),
            columns: columns.len(),
            ..self
        }
    }
}

impl<T: Scalar> View<T> {
    /// Sets an element to `value` plus `beta` times itself, unread if `beta` is zero.
    #[inline]
    fn update(self, row: usize, column: usize, value: T, beta: T) {
        self.set(
            row,
            column,
            if beta.is_zero() { value } else { value + beta * self.get(row, column) },
        );
    }
}

/// Submits `function(&work)`.
///
/// # Safety
/// That is sound while `accesses` are leased, and touches nothing else.
#[inline]
pub(crate) unsafe fn submit<W: Copy + Hash + Send + 'static>(
    stream: &Stream,
    name: &str,
    accesses: &[Access<'_>],
    work: W,
    function: unsafe fn(&W),
) -> Result<()> {
    // SAFETY: the caller vouches for the function, which depends only on `work`.
    unsafe {
        submit_closure(stream, name, accesses, &(work, function as usize), move || function(&work))
    }
}

/// # Safety
/// `work` keeps to `accesses`, and depends only on those and on `key`.
#[inline]
pub(crate) unsafe fn submit_closure(
    stream: &Stream,
    name: &str,
    accesses: &[Access<'_>],
    key: &impl Hash,
    work: impl Fn() + Clone + Send + 'static,
) -> Result<()> {
    let enqueue = |native: &Native<'_>| native.run_on_host(work.clone());
    // SAFETY: on the CPU addresses are pointers, and the leases last until the function has run.
    unsafe { stream.submit_reusable(name, key, accesses, enqueue)? }
}

/// # Safety
/// The call's operands are allocated, aligned and of its kind, and are leased to it. No output
/// overlaps another operand.
pub(crate) unsafe fn run(call: &Call) {
    // SAFETY: `T` is the type of the call's kind, and the caller vouches for the operands.
    unsafe {
        match call.kind {
            Kind::F32 => run_as::<f32>(call.work),
            Kind::F64 => run_as::<f64>(call.work),
            Kind::C32 => run_as::<Complex32>(call.work),
            Kind::C64 => run_as::<Complex64>(call.work),
            Kind::F16 => run_narrow::<f16>(call.work),
            Kind::Bf16 => run_narrow::<bf16>(call.work),
            _ => unreachable!("only a fused product takes them"),
        }
    }
}

/// # Safety
/// The work is that of a call which meets [`run`]'s conditions, and whose numbers are of `T`.
unsafe fn run_narrow<T: floats::Float>(work: Work) {
    let Work::Gemm { alpha, a, b, beta, c, batch, .. } = work else {
        unreachable!("only gemm takes them")
    };
    for index in 0..batch.unwrap_or(1) {
        // SAFETY: the index is within the batch, whose matrices are of `T` and leased, and `c`
        // overlaps neither input.
        let views = [a, b, c].map(|matrix| unsafe { View::<T>::new(matrix, index) });
        floats::gemm(alpha.get(), beta.get(), views);
    }
}

/// Carries out a product if it is of `f32`, and has few rows or few columns.
fn is_done_thinly<T: Scalar>(alpha: Number, beta: Number, views: [View<T>; 3]) -> bool {
    let as_floats = |View { first, rows, columns, steps }: View<T>| View {
        first: first.cast::<f32>(),
        rows,
        columns,
        steps,
    };
    T::KIND == Kind::F32 && floats::thin_gemm(alpha.get(), beta.get(), views.map(as_floats))
}

/// # Safety
/// The work is that of a call which meets [`run`]'s conditions, and whose numbers are of `T`.
unsafe fn run_as<T: lapack::Numeric>(work: Work) {
    // SAFETY: this is given only the work's own operands, which are of `T` and leased, and of which
    // no output overlaps another.
    let view = |matrix, index| unsafe { View::<T>::new(matrix, index) };
    let column = |vector: crate::call::Vector| view(vector.as_column(), 0);
    // SAFETY: this is given only the work's own matrix, which is of `T` and leased for reading.
    let sparse = |matrix| unsafe { sparse::Rows::<T>::new(matrix) };
    match work {
        Work::Axpy { alpha, x, y } => dense::axpy(alpha.get(), column(x), column(y)),
        Work::Scal { alpha, x } => dense::scale(alpha.get(), column(x)),
        Work::Dot { conjugate, x, y, result } => {
            // SAFETY: `result` is one aligned `T`, leased for writing.
            unsafe { (result as *mut T).write(dense::dot(conjugate, column(x), column(y))) }
        }
        // SAFETY: `result` is one aligned `T::Real`, leased for writing.
        Work::Nrm2 { x, result } => unsafe {
            (result as *mut <T as Scalar>::Real).write(dense::nrm2(column(x)))
        },
        Work::Gemv { alpha, a, x, beta, y } => {
            let views = [view(a, 0), column(x), column(y)];
            if !is_done_thinly(alpha, beta, views) {
                dense::gemv(alpha.get(), beta.get(), views);
            }
        }
        Work::Gemm { alpha, a, b, beta, c, batch, .. } => {
            for index in 0..batch.unwrap_or(1) {
                let views = [a, b, c].map(|matrix| view(matrix, index));
                if !is_done_thinly(alpha, beta, views) {
                    dense::gemm(alpha.get(), beta.get(), views);
                }
            }
        }
        Work::Trsm { alpha, a, triangle, diagonal, b } => {
            dense::scale(alpha.get(), view(b, 0));
            dense::solve(view(a, 0), triangle, diagonal, view(b, 0));
        }
        Work::Trmm { alpha, a, triangle, diagonal, b } => {
            lapack::trmm(alpha.get(), view(a, 0), triangle, diagonal, view(b, 0))
        }
        Work::Ger { alpha, x, y, a } => lapack::ger(alpha.get(), [x, y, a].map(|it| view(it, 0))),
        Work::Syrk { alpha, a, beta, c, triangle, is_hermitian } => lapack::syrk(
            [alpha.get(), beta.get()],
            is_hermitian,
            triangle,
            [view(a, 0), view(c, 0)],
        ),
        // SAFETY: its operands are of `T` and leased, and its shapes fit.
        Work::Lapack { step, batch } => unsafe { lapack::run::<T>(step, batch) },
        Work::SparseMv { alpha, a, x, beta, y } => {
            sparse(a).multiply(alpha.get(), column(x), beta.get(), column(y))
        }
        Work::SparseMm { alpha, a, b, beta, c } => {
            sparse(a).multiply(alpha.get(), view(b, 0), beta.get(), view(c, 0))
        }
        Work::SparseSolve { alpha, a, triangle, b, x, .. } => {
            sparse(a).solve(alpha.get(), triangle, column(b), column(x))
        }
    }
}
