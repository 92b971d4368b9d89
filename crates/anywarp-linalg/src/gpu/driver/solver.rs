//! The shape that cuSOLVER and hipSOLVER have in common. The parameters are those of their manuals.

use super::{Blas, Handled, function};
use crate::failure::Outcome;
use crate::gpu::vendor::Scratch;
use std::ffi::{c_int, c_schar};

pub(crate) trait Solver: Handled {
    /// Its enums are those of this library.
    type Blas: Blas;
    type Job: Copy;

    /// Values only, and vectors too.
    const JOBS: [Self::Job; 2];
    const F32: SolverRoutines<Self, f32, f32>;
    const F64: SolverRoutines<Self, f64, f64>;
    const C32: SolverRoutines<Self, Self::Complex32, f32>;
    const C64: SolverRoutines<Self, Self::Complex64, f64>;

    /// Comes before a routine that has no parameter for a workspace.
    ///
    /// # Safety
    /// The handle is alive, and the scratch is leased.
    unsafe fn lend_workspace(_: *mut Self::Handle, _: Scratch) -> Outcome {
        Ok(())
    }
}

type Operation<L> = <<L as Solver>::Blas as Blas>::Operation;
type Fill<L> = <<L as Solver>::Blas as Blas>::Fill;
type Side<L> = <<L as Solver>::Blas as Blas>::Side;

/// The routines for numbers of type `T`. Those that end in `_len` tell a workspace's length.
pub(crate) struct SolverRoutines<L: Solver, T, Real> {
    pub(crate) getrf_len: function!(*mut L::Handle, c_int, c_int, *mut T, c_int, *mut c_int),
    pub(crate) getrf:
        function!(*mut L::Handle, c_int, c_int, *mut T, c_int, *mut T, *mut c_int, *mut c_int),
    pub(crate) getrs: function! {
        *mut L::Handle, Operation<L>, c_int, c_int, *const T, c_int, *const c_int, *mut T, c_int,
        *mut c_int,
    },
    pub(crate) potrf_len: function!(*mut L::Handle, Fill<L>, c_int, *mut T, c_int, *mut c_int),
    pub(crate) potrf:
        function!(*mut L::Handle, Fill<L>, c_int, *mut T, c_int, *mut T, c_int, *mut c_int),
    pub(crate) potrf_batched:
        function!(*mut L::Handle, Fill<L>, c_int, *mut *mut T, c_int, *mut c_int, c_int),
    pub(crate) geqrf_len: function!(*mut L::Handle, c_int, c_int, *mut T, c_int, *mut c_int),
    pub(crate) geqrf:
        function!(*mut L::Handle, c_int, c_int, *mut T, c_int, *mut T, *mut T, c_int, *mut c_int),
    pub(crate) orgqr_len:
        function!(*mut L::Handle, c_int, c_int, c_int, *const T, c_int, *const T, *mut c_int),
    pub(crate) orgqr: function! {
        *mut L::Handle, c_int, c_int, c_int, *mut T, c_int, *const T, *mut T, c_int, *mut c_int,
    },
    pub(crate) ormqr_len: function! {
        *mut L::Handle, Side<L>, Operation<L>, c_int, c_int, c_int, *const T, c_int, *const T,
        *const T, c_int, *mut c_int,
    },
    pub(crate) ormqr: function! {
        *mut L::Handle, Side<L>, Operation<L>, c_int, c_int, c_int, *const T, c_int, *const T, *mut T,
        c_int, *mut T, c_int, *mut c_int,
    },
    pub(crate) syevd_len:
        function!(*mut L::Handle, L::Job, Fill<L>, c_int, *const T, c_int, *const Real, *mut c_int),
    pub(crate) syevd: function! {
        *mut L::Handle, L::Job, Fill<L>, c_int, *mut T, c_int, *mut Real, *mut T, c_int, *mut c_int,
    },
    pub(crate) gesvd_len: function!(*mut L::Handle, c_int, c_int, *mut c_int),
    pub(crate) gesvd: function! {
        *mut L::Handle, c_schar, c_schar, c_int, c_int, *mut T, c_int, *mut Real, *mut T, c_int, *mut T,
        c_int, *mut T, c_int, *mut Real, *mut c_int,
    },
}
