//! The shape that cuSPARSE and hipSPARSE have in common. The parameters are those of their manuals.

use super::{Api, Handled, Named, function};
use std::ffi::{c_int, c_void};

pub(crate) trait SparseApi: Handled {
    /// The first five types are the opaque structs that the library's descriptors point to.
    /// `General` is the one that BSR takes.
    type General;
    type Matrix;
    type DenseVector;
    type DenseMatrix;
    type Analysis;

    type Operation: Copy;
    type Fill: Copy;
    type Attribute: Copy;
    type Direction: Copy;
    type Order: Copy;
    type IndexType: Copy;
    type IndexBase: Copy;
    type MvAlgorithm: Copy;
    type MmAlgorithm: Copy;
    type SolveAlgorithm: Copy;

    const TABLE: SparseTable<Self>;
    const F32: BlockRoutines<Self, f32>;
    const F64: BlockRoutines<Self, f64>;
    const C32: BlockRoutines<Self, Self::Complex32>;
    const C64: BlockRoutines<Self, Self::Complex64>;
}

/// The type of a routine whose last parameter is `Last`: its workspace, or where to write that
/// workspace's size.
macro_rules! routine {
    ($name:ident($($param:ty),* $(,)?)) => {
        type $name<L, Last> = Named<unsafe extern "C" fn($($param,)* Last) -> <L as Api>::Status>;
    };
}

routine! { Mv(
    *mut <L as Api>::Handle, <L as SparseApi>::Operation, *const c_void,
    *const <L as SparseApi>::Matrix, *const <L as SparseApi>::DenseVector, *const c_void,
    *mut <L as SparseApi>::DenseVector, <L as Api>::DataType, <L as SparseApi>::MvAlgorithm,
)}

routine! { Mm(
    *mut <L as Api>::Handle, <L as SparseApi>::Operation, <L as SparseApi>::Operation,
    *const c_void, *const <L as SparseApi>::Matrix, *const <L as SparseApi>::DenseMatrix,
    *const c_void, *mut <L as SparseApi>::DenseMatrix, <L as Api>::DataType,
    <L as SparseApi>::MmAlgorithm,
)}

routine! { Analyse(
    *mut <L as Api>::Handle, <L as SparseApi>::Operation, *const c_void,
    *const <L as SparseApi>::Matrix, *const <L as SparseApi>::DenseVector,
    *mut <L as SparseApi>::DenseVector, <L as Api>::DataType, <L as SparseApi>::SolveAlgorithm,
    *mut <L as SparseApi>::Analysis,
)}

pub(crate) struct SparseTable<L: SparseApi> {
    pub(crate) create_general: function!(*mut *mut L::General),
    pub(crate) destroy_general: function!(*mut L::General),
    pub(crate) create_csr: function! {
        *mut *mut L::Matrix, i64, i64, i64, *mut c_void, *mut c_void, *mut c_void, L::IndexType,
        L::IndexType, L::IndexBase, L::DataType,
    },
    pub(crate) create_coo: function! {
        *mut *mut L::Matrix, i64, i64, i64, *mut c_void, *mut c_void, *mut c_void, L::IndexType,
        L::IndexBase, L::DataType,
    },
    pub(crate) set_attribute: function!(*mut L::Matrix, L::Attribute, *mut c_void, usize),
    pub(crate) destroy_sparse: function!(*const L::Matrix),
    pub(crate) create_vector: function!(*mut *mut L::DenseVector, i64, *mut c_void, L::DataType),
    pub(crate) destroy_vector: function!(*const L::DenseVector),
    pub(crate) create_matrix:
        function!(*mut *mut L::DenseMatrix, i64, i64, i64, *mut c_void, L::DataType, L::Order),
    pub(crate) destroy_matrix: function!(*const L::DenseMatrix),
    pub(crate) mv_bytes: Mv<L, *mut usize>,
    pub(crate) mv: Mv<L, *mut c_void>,
    pub(crate) mm_bytes: Mm<L, *mut usize>,
    pub(crate) mm: Mm<L, *mut c_void>,
    pub(crate) create_analysis: function!(*mut *mut L::Analysis),
    pub(crate) destroy_analysis: function!(*mut L::Analysis),
    pub(crate) analysis_bytes: Analyse<L, *mut usize>,
    pub(crate) analyse: Analyse<L, *mut c_void>,
    pub(crate) solve: function! {
        *mut L::Handle, L::Operation, *const c_void, *const L::Matrix, *const L::DenseVector,
        *mut L::DenseVector, L::DataType, L::SolveAlgorithm, *mut L::Analysis,
    },
    pub(crate) as_is: L::Operation,
    pub(crate) transposed: L::Operation,
    pub(crate) lower: L::Fill,
    pub(crate) upper: L::Fill,
    pub(crate) which_triangle: L::Attribute,
    pub(crate) blocks_by_row: L::Direction,
    pub(crate) row_major: L::Order,
    pub(crate) column_major: L::Order,
    pub(crate) index: L::IndexType,
    pub(crate) from_zero: L::IndexBase,
    pub(crate) any_mv: L::MvAlgorithm,
    pub(crate) any_mm: L::MmAlgorithm,
    pub(crate) any_solve: L::SolveAlgorithm,
}

/// BSR's routines for numbers of type `T`.
pub(crate) struct BlockRoutines<L: SparseApi, T> {
    pub(crate) bsrmv: function! {
        *mut L::Handle, L::Direction, L::Operation, c_int, c_int, c_int, *const T, *mut L::General,
        *const T, *const c_int, *const c_int, c_int, *const T, *const T, *mut T,
    },
    pub(crate) bsrmm: function! {
        *mut L::Handle, L::Direction, L::Operation, L::Operation, c_int, c_int, c_int, c_int,
        *const T, *mut L::General, *const T, *const c_int, *const c_int, c_int, *const T, c_int,
        *const T, *mut T, c_int,
    },
}
