//! The shape that cuBLAS and hipBLAS have in common. The parameters are those of their manuals.

use super::{Handled, function};
use crate::failure::Outcome;
use std::ffi::{c_int, c_void};

pub(crate) trait Blas: Handled {
    type Operation: Copy;
    type Fill: Copy;
    type Diagonal: Copy;
    type Side: Copy;
    type PointerMode: Copy;
    type Compute: Copy;
    type Algorithm: Copy;
    /// A pointer to factors that a batched solve reads.
    type Factors<T>;

    const TABLE: BlasTable<Self>;
    const F32: BlasRoutines<Self, f32, f32>;
    const F64: BlasRoutines<Self, f64, f64>;
    const C32: BlasRoutines<Self, Self::Complex32, f32>;
    const C64: BlasRoutines<Self, Self::Complex64, f64>;

    /// A function, since the names may depend on the version that is installed.
    fn gemm() -> Gemm<Self>;

    /// The workspace that `call` needs, which is found without carrying it out. It is 0 for a library
    /// that makes do with what it is given.
    ///
    /// # Safety
    /// The handle is alive, and is the one that `call` uses.
    unsafe fn workspace_bytes(
        _: *mut Self::Handle,
        _call: impl FnOnce() -> Outcome,
    ) -> Outcome<usize> {
        Ok(0)
    }
}

pub(crate) struct BlasTable<L: Blas> {
    pub(crate) set_pointer_mode: function!(*mut L::Handle, L::PointerMode),
    pub(crate) set_workspace: function!(*mut L::Handle, *mut c_void, usize),
    pub(crate) as_is: L::Operation,
    pub(crate) transposed: L::Operation,
    pub(crate) adjoint: L::Operation,
    pub(crate) lower: L::Fill,
    pub(crate) upper: L::Fill,
    pub(crate) unit: L::Diagonal,
    pub(crate) stored: L::Diagonal,
    pub(crate) left: L::Side,
    pub(crate) right: L::Side,
    pub(crate) on_host: L::PointerMode,
    pub(crate) on_device: L::PointerMode,
    pub(crate) in_f16: L::Compute,
    pub(crate) in_f32: L::Compute,
    pub(crate) in_tf32: L::Compute,
    pub(crate) in_f64: L::Compute,
    pub(crate) any_algorithm: L::Algorithm,
}

/// The routines for numbers of type `T`, whose magnitudes have the type `Real`.
pub(crate) struct BlasRoutines<L: Blas, T, Real> {
    pub(crate) axpy: function!(*mut L::Handle, c_int, *const T, *const T, c_int, *mut T, c_int),
    pub(crate) scal: function!(*mut L::Handle, c_int, *const T, *mut T, c_int),
    pub(crate) dot: function!(*mut L::Handle, c_int, *const T, c_int, *const T, c_int, *mut T),
    pub(crate) dotc: function!(*mut L::Handle, c_int, *const T, c_int, *const T, c_int, *mut T),
    pub(crate) nrm2: function!(*mut L::Handle, c_int, *const T, c_int, *mut Real),
    pub(crate) gemv: function! {
        *mut L::Handle, L::Operation, c_int, c_int, *const T, *const T, c_int, *const T, c_int,
        *const T, *mut T, c_int,
    },
    pub(crate) trsm: function! {
        *mut L::Handle, L::Side, L::Fill, L::Operation, L::Diagonal, c_int, c_int, *const T,
        *const T, c_int, *mut T, c_int,
    },
    pub(crate) trsv: function! {
        *mut L::Handle, L::Fill, L::Operation, L::Diagonal, c_int, *const T, c_int, *mut T, c_int,
    },
    pub(crate) trmm: function! {
        *mut L::Handle, L::Side, L::Fill, L::Operation, L::Diagonal, c_int, c_int, *const T,
        *const T, c_int, *const T, c_int, *mut T, c_int,
    },
    pub(crate) ger: function! {
        *mut L::Handle, c_int, c_int, *const T, *const T, c_int, *const T, c_int, *mut T, c_int,
    },
    pub(crate) syrk: function! {
        *mut L::Handle, L::Fill, L::Operation, c_int, c_int, *const T, *const T, c_int, *const T,
        *mut T, c_int,
    },
    pub(crate) herk: function! {
        *mut L::Handle, L::Fill, L::Operation, c_int, c_int, *const Real, *const T, c_int,
        *const Real, *mut T, c_int,
    },
    pub(crate) trsm_batched: function! {
        *mut L::Handle, L::Side, L::Fill, L::Operation, L::Diagonal, c_int, c_int, *const T,
        *const *const T, c_int, *const *mut T, c_int, c_int,
    },
    pub(crate) getrf_batched: function! {
        *mut L::Handle, c_int, *const *mut T, c_int, *mut c_int, *mut c_int, c_int,
    },
    pub(crate) getrs_batched: function! {
        *mut L::Handle, L::Operation, c_int, c_int, *const L::Factors<T>, c_int, *const c_int,
        *const *mut T, c_int, *mut c_int, c_int,
    },
}

/// The matrix products, which take their numbers' type as an argument.
pub(crate) struct Gemm<L: Blas> {
    pub(crate) one: function! {
        *mut L::Handle, L::Operation, L::Operation, c_int, c_int, c_int, *const c_void,
        *const c_void, L::DataType, c_int, *const c_void, L::DataType, c_int, *const c_void,
        *mut c_void, L::DataType, c_int, L::Compute, L::Algorithm,
    },
    pub(crate) batched: function! {
        *mut L::Handle, L::Operation, L::Operation, c_int, c_int, c_int, *const c_void,
        *const c_void, L::DataType, c_int, i64, *const c_void, L::DataType, c_int, i64,
        *const c_void, *mut c_void, L::DataType, c_int, i64, c_int, L::Compute, L::Algorithm,
    },
}
