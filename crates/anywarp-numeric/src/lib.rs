//! Factorisations and Fourier transforms on the host, over faer and rustfft.
//!
//! Those crates are generic and slow to compile. Nothing that is offered here is, so they are compiled
//! once. Results are stored as LAPACK stores them. This crate is internal and has no stable interface.

#![forbid(unsafe_code)]
#![allow(missing_debug_implementations)]

mod fourier;
mod lu;
mod qr;
mod spectral;
mod triangles;

use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::linalg::matmul::triangular;
use faer::traits::ComplexField;
use faer::{Accum, Par};
pub use faer::{Conj, MatMut, MatRef, linalg::matmul::triangular::BlockStructure};
pub use fourier::{Fourier, Real};
use num_complex::{Complex32, Complex64};
use triangles::{add_square, cholesky, substitute};

/// A matrix, the part of it that is read, and whether it is conjugated.
pub type Part<'a, T> = (MatRef<'a, T>, BlockStructure, Conj);

/// One routine, with its operands, whose shapes fit.
#[allow(missing_docs)]
pub enum Job<'a, T: ComplexField> {
    /// `getrf`. The pivots count from 1. With none, no rows are swapped.
    Lu { a: MatMut<'a, T>, pivots: &'a mut [i32] },
    /// `laswp`, forwards or backwards. A pivot that is out of range is passed over.
    Swap { b: MatMut<'a, T>, pivots: &'a [i32], is_undone: bool },
    /// `potrf`, on the lower triangle.
    Cholesky { a: MatMut<'a, T> },
    /// `trsm`, on the left.
    Solve { a: Part<'a, T>, b: MatMut<'a, T> },
    /// `geqrf`.
    Qr { a: MatMut<'a, T>, tau: &'a mut [T] },
    /// `ormqr`, on the left.
    ApplyQ { a: MatRef<'a, T>, tau: &'a [T], is_adjoint: bool, c: MatMut<'a, T> },
    /// `orgqr`.
    FormQ { a: MatMut<'a, T>, tau: &'a [T] },
    /// `syevd`. It reads the lower triangle of `a`, or else the upper, and any vectors replace `a`.
    Eigh { a: MatMut<'a, T>, is_lower: bool, has_vectors: bool, values: &'a mut [T::Real] },
    /// `gesvd`, of a matrix that isn't wide. `u` is square or has the shape of `a`.
    Svd {
        a: MatMut<'a, T>,
        values: &'a mut [T::Real],
        u: Option<MatMut<'a, T>>,
        vh: Option<MatMut<'a, T>>,
    },
    /// Adds `alpha a b` to `c`.
    Product { alpha: T, a: Part<'a, T>, b: Part<'a, T>, c: MatMut<'a, T> },
    /// Adds `alpha a aᵀ` to the lower triangle of `c`, or else the upper. `conj` applies to `aᵀ`.
    Square { alpha: T, a: MatRef<'a, T>, conj: Conj, c: MatMut<'a, T>, is_lower: bool },
}

/// A type of number that jobs take.
pub trait Number: ComplexField + Copy {
    /// Does a job, and returns LAPACK's `info`, which is 0 unless it fails.
    fn run(job: Job<'_, Self>) -> i32;
}

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        impl Number for $ty {
            #[inline(never)]
            fn run(job: Job<'_, Self>) -> i32 {
                run(job)
            }
        }
    )*};
}

numbers!(f32, f64, Complex32, Complex64);

fn run<T: Number>(job: Job<'_, T>) -> i32 {
    match job {
        Job::Lu { a, pivots } => return lu::factor(a, pivots),
        Job::Cholesky { a } => return cholesky(a),
        Job::Eigh { a, is_lower, has_vectors, values } => {
            return spectral::eigh(a, is_lower, has_vectors, values);
        }
        Job::Svd { a, values, u, vh } => return spectral::svd(a, values, u, vh),
        Job::Swap { b, pivots, is_undone } => lu::swap(b, pivots, is_undone),
        Job::Solve { a, b } => substitute(a, b),
        Job::Qr { a, tau } => qr::factor(a, tau),
        Job::ApplyQ { a, tau, is_adjoint, c } => qr::apply(a, tau, is_adjoint, c),
        Job::FormQ { a, tau } => qr::form(a, tau),
        Job::Product { alpha, a, b, c } => add_product(alpha, a, b, c, BlockStructure::Rectangular),
        Job::Square { alpha, a, conj, c, is_lower } => add_square(alpha, a, conj, c, is_lower),
    }
    0
}

/// The threads that a product of these sizes is worth waking.
fn threads(sizes: [usize; 3]) -> Par {
    match sizes.into_iter().fold(1, usize::saturating_mul) >> 21 {
        0 | 1 => Par::Seq,
        worth => Par::rayon(worth.min(rayon::current_num_threads())),
    }
}

fn with_stack<R>(needed: StackReq, work: impl FnOnce(&mut MemStack) -> R) -> R {
    work(MemStack::new(&mut MemBuffer::new(needed)))
}

/// Adds `alpha a b` to a part of `c`. The rest of `c` is lost: with AVX2 and no AVX-512, faer's kernel for
/// `Complex64` writes some elements beside a triangle.
fn add_product<T: Number>(
    alpha: T,
    a: Part<'_, T>,
    b: Part<'_, T>,
    c: MatMut<'_, T>,
    part: BlockStructure,
) {
    let threads = threads([c.nrows(), c.ncols(), a.0.ncols()]);
    triangular::matmul_with_conj(c, part, Accum::Add, a.0, a.1, a.2, b.0, b.1, b.2, alpha, threads);
}

/// What takes any subnormal number into the range where its reciprocal is finite.
fn enlarger<T: Number>() -> T {
    T::from_f64_impl(2f64.powi(60))
}

/// `c -= a b`.
fn subtract<T: Number>(c: MatMut<'_, T>, a: MatRef<'_, T>, b: MatRef<'_, T>) {
    let threads = threads([c.nrows(), c.ncols(), a.ncols()]);
    faer::linalg::matmul::matmul(c, Accum::Add, a, b, -T::one_impl(), threads);
}
