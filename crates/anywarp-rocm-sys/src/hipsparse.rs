//! hipSPARSE (`hipsparse.h`): the part that `anywarp-linalg` uses. Versions are the library's own:
//! 1 in ROCm 6, and 4 in ROCm 7.
//!
//! With no library a call returns [`HIPSPARSE_STATUS_NOT_INITIALIZED`], and with one that lacks the
//! function, [`HIPSPARSE_STATUS_NOT_SUPPORTED`].

use crate::complex::*;
use crate::hip::{hipDataType, hipStream_t};
use std::ffi::{c_int, c_uint, c_void};

/// An opaque handle.
pub type hipsparseHandle_t = *mut c_void;
/// An opaque handle.
pub type hipsparseMatDescr_t = *mut c_void;
/// An opaque handle.
pub type hipsparseDnVecDescr_t = *mut c_void;
/// An opaque handle.
pub type hipsparseConstDnVecDescr_t = *const c_void;
/// An opaque handle.
pub type hipsparseDnMatDescr_t = *mut c_void;
/// An opaque handle.
pub type hipsparseConstDnMatDescr_t = *const c_void;

anywarp_loader::handles! {
    hipsparseSpMatDescr_st => hipsparseSpMatDescr_t, hipsparseConstSpMatDescr_t;
    hipsparseSpSVDescr => hipsparseSpSVDescr_t;
}

anywarp_loader::open_enum! {
    hipsparseStatus_t(c_uint) {
        HIPSPARSE_STATUS_SUCCESS = 0,
        HIPSPARSE_STATUS_NOT_INITIALIZED = 1,
        HIPSPARSE_STATUS_ALLOC_FAILED = 2,
        HIPSPARSE_STATUS_INVALID_VALUE = 3,
        HIPSPARSE_STATUS_ARCH_MISMATCH = 4,
        HIPSPARSE_STATUS_MAPPING_ERROR = 5,
        HIPSPARSE_STATUS_EXECUTION_FAILED = 6,
        HIPSPARSE_STATUS_INTERNAL_ERROR = 7,
        HIPSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED = 8,
        HIPSPARSE_STATUS_ZERO_PIVOT = 9,
        HIPSPARSE_STATUS_NOT_SUPPORTED = 10,
        HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES = 11,
    }
    hipsparseOperation_t(c_uint) {
        HIPSPARSE_OPERATION_NON_TRANSPOSE = 0,
        HIPSPARSE_OPERATION_TRANSPOSE = 1,
        HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE = 2,
    }
    hipsparseFillMode_t(c_uint) {
        HIPSPARSE_FILL_MODE_LOWER = 0,
        HIPSPARSE_FILL_MODE_UPPER = 1,
    }
    hipsparseDiagType_t(c_uint) {
        HIPSPARSE_DIAG_TYPE_NON_UNIT = 0,
        HIPSPARSE_DIAG_TYPE_UNIT = 1,
    }
    hipsparsePointerMode_t(c_uint) {
        HIPSPARSE_POINTER_MODE_HOST = 0,
        HIPSPARSE_POINTER_MODE_DEVICE = 1,
    }
    hipsparseDirection_t(c_uint) {
        HIPSPARSE_DIRECTION_ROW = 0,
        HIPSPARSE_DIRECTION_COLUMN = 1,
    }
    hipsparseOrder_t(c_uint) {
        HIPSPARSE_ORDER_COL = 1,
        HIPSPARSE_ORDER_ROW = 2,
    }
    hipsparseIndexBase_t(c_uint) {
        HIPSPARSE_INDEX_BASE_ZERO = 0,
        HIPSPARSE_INDEX_BASE_ONE = 1,
    }
    hipsparseIndexType_t(c_uint) {
        HIPSPARSE_INDEX_32I = 2,
        HIPSPARSE_INDEX_64I = 3,
    }
    hipsparseSpMatAttribute_t(c_uint) {
        HIPSPARSE_SPMAT_FILL_MODE = 0,
        HIPSPARSE_SPMAT_DIAG_TYPE = 1,
    }
    hipsparseSpMVAlg_t(c_uint) {
        HIPSPARSE_SPMV_ALG_DEFAULT = 0,
        HIPSPARSE_SPMV_COO_ALG1 = 1,
        HIPSPARSE_SPMV_CSR_ALG1 = 2,
        HIPSPARSE_SPMV_CSR_ALG2 = 3,
        HIPSPARSE_SPMV_COO_ALG2 = 4,
    }
    hipsparseSpMMAlg_t(c_uint) {
        HIPSPARSE_SPMM_ALG_DEFAULT = 0,
        HIPSPARSE_SPMM_COO_ALG1 = 1,
        HIPSPARSE_SPMM_COO_ALG2 = 2,
        HIPSPARSE_SPMM_COO_ALG3 = 3,
        HIPSPARSE_SPMM_COO_ALG4 = 5,
        HIPSPARSE_SPMM_CSR_ALG1 = 4,
        HIPSPARSE_SPMM_CSR_ALG2 = 6,
        HIPSPARSE_SPMM_CSR_ALG3 = 12,
    }
    hipsparseSpSVAlg_t(c_uint) {
        HIPSPARSE_SPSV_ALG_DEFAULT = 0,
    }
}

#[doc(hidden)]
impl anywarp_loader::Status for hipsparseStatus_t {
    const NO_LIBRARY: Self = HIPSPARSE_STATUS_NOT_INITIALIZED;
    const NO_FUNCTION: Self = HIPSPARSE_STATUS_NOT_SUPPORTED;
}

anywarp_loader::declare! {
    HIPSPARSE;
    since (0, 1) fn hipsparseCreate(handle: *mut hipsparseHandle_t) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseDestroy(handle: hipsparseHandle_t) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseSetStream(
        handle: hipsparseHandle_t, stream_id: hipStream_t,
    ) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseSetPointerMode(
        handle: hipsparseHandle_t, mode: hipsparsePointerMode_t,
    ) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseCreateMatDescr(descr_a: *mut hipsparseMatDescr_t) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseDestroyMatDescr(descr_a: hipsparseMatDescr_t) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseSbsrmv(
        handle: hipsparseHandle_t, dir_a: hipsparseDirection_t, trans_a: hipsparseOperation_t,
        mb: c_int, nb: c_int, nnzb: c_int, alpha: *const f32, descr_a: hipsparseMatDescr_t,
        bsr_sorted_val_a: *const f32, bsr_sorted_row_ptr_a: *const c_int,
        bsr_sorted_col_ind_a: *const c_int, block_dim: c_int, x: *const f32, beta: *const f32,
        y: *mut f32,
    ) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseDbsrmv(
        handle: hipsparseHandle_t, dir_a: hipsparseDirection_t, trans_a: hipsparseOperation_t,
        mb: c_int, nb: c_int, nnzb: c_int, alpha: *const f64, descr_a: hipsparseMatDescr_t,
        bsr_sorted_val_a: *const f64, bsr_sorted_row_ptr_a: *const c_int,
        bsr_sorted_col_ind_a: *const c_int, block_dim: c_int, x: *const f64, beta: *const f64,
        y: *mut f64,
    ) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseCbsrmv(
        handle: hipsparseHandle_t, dir_a: hipsparseDirection_t, trans_a: hipsparseOperation_t,
        mb: c_int, nb: c_int, nnzb: c_int, alpha: *const hipComplex, descr_a: hipsparseMatDescr_t,
        bsr_sorted_val_a: *const hipComplex, bsr_sorted_row_ptr_a: *const c_int,
        bsr_sorted_col_ind_a: *const c_int, block_dim: c_int, x: *const hipComplex,
        beta: *const hipComplex, y: *mut hipComplex,
    ) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseZbsrmv(
        handle: hipsparseHandle_t, dir_a: hipsparseDirection_t, trans_a: hipsparseOperation_t,
        mb: c_int, nb: c_int, nnzb: c_int, alpha: *const hipDoubleComplex,
        descr_a: hipsparseMatDescr_t, bsr_sorted_val_a: *const hipDoubleComplex,
        bsr_sorted_row_ptr_a: *const c_int, bsr_sorted_col_ind_a: *const c_int, block_dim: c_int,
        x: *const hipDoubleComplex, beta: *const hipDoubleComplex, y: *mut hipDoubleComplex,
    ) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseSbsrmm(
        handle: hipsparseHandle_t, dir_a: hipsparseDirection_t, trans_a: hipsparseOperation_t,
        trans_b: hipsparseOperation_t, mb: c_int, n: c_int, kb: c_int, nnzb: c_int,
        alpha: *const f32, descr_a: hipsparseMatDescr_t, bsr_val_a: *const f32,
        bsr_row_ptr_a: *const c_int, bsr_col_ind_a: *const c_int, block_dim: c_int, b: *const f32,
        ldb: c_int, beta: *const f32, c: *mut f32, ldc: c_int,
    ) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseDbsrmm(
        handle: hipsparseHandle_t, dir_a: hipsparseDirection_t, trans_a: hipsparseOperation_t,
        trans_b: hipsparseOperation_t, mb: c_int, n: c_int, kb: c_int, nnzb: c_int,
        alpha: *const f64, descr_a: hipsparseMatDescr_t, bsr_val_a: *const f64,
        bsr_row_ptr_a: *const c_int, bsr_col_ind_a: *const c_int, block_dim: c_int, b: *const f64,
        ldb: c_int, beta: *const f64, c: *mut f64, ldc: c_int,
    ) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseCbsrmm(
        handle: hipsparseHandle_t, dir_a: hipsparseDirection_t, trans_a: hipsparseOperation_t,
        trans_b: hipsparseOperation_t, mb: c_int, n: c_int, kb: c_int, nnzb: c_int,
        alpha: *const hipComplex, descr_a: hipsparseMatDescr_t, bsr_val_a: *const hipComplex,
        bsr_row_ptr_a: *const c_int, bsr_col_ind_a: *const c_int, block_dim: c_int,
        b: *const hipComplex, ldb: c_int, beta: *const hipComplex, c: *mut hipComplex, ldc: c_int,
    ) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseZbsrmm(
        handle: hipsparseHandle_t, dir_a: hipsparseDirection_t, trans_a: hipsparseOperation_t,
        trans_b: hipsparseOperation_t, mb: c_int, n: c_int, kb: c_int, nnzb: c_int,
        alpha: *const hipDoubleComplex, descr_a: hipsparseMatDescr_t,
        bsr_val_a: *const hipDoubleComplex, bsr_row_ptr_a: *const c_int,
        bsr_col_ind_a: *const c_int, block_dim: c_int, b: *const hipDoubleComplex, ldb: c_int,
        beta: *const hipDoubleComplex, c: *mut hipDoubleComplex, ldc: c_int,
    ) -> hipsparseStatus_t;

    since (0, 1) fn hipsparseCreateCsr(
        sp_mat_descr: *mut hipsparseSpMatDescr_t, rows: i64, cols: i64, nnz: i64,
        csr_row_offsets: *mut c_void, csr_col_ind: *mut c_void, csr_values: *mut c_void,
        csr_row_offsets_type: hipsparseIndexType_t, csr_col_ind_type: hipsparseIndexType_t,
        idx_base: hipsparseIndexBase_t, value_type: hipDataType,
    ) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseCreateCoo(
        sp_mat_descr: *mut hipsparseSpMatDescr_t, rows: i64, cols: i64, nnz: i64,
        coo_row_ind: *mut c_void, coo_col_ind: *mut c_void, coo_values: *mut c_void,
        coo_idx_type: hipsparseIndexType_t, idx_base: hipsparseIndexBase_t, value_type: hipDataType,
    ) -> hipsparseStatus_t;
    since (1, 0) fn hipsparseDestroySpMat(
        sp_mat_descr: hipsparseConstSpMatDescr_t,
    ) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseSpMatSetAttribute(
        sp_mat_descr: hipsparseSpMatDescr_t, attribute: hipsparseSpMatAttribute_t,
        data: *const c_void, data_size: usize,
    ) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseCreateDnVec(
        dn_vec_descr: *mut hipsparseDnVecDescr_t, size: i64, values: *mut c_void,
        value_type: hipDataType,
    ) -> hipsparseStatus_t;
    since (1, 0) fn hipsparseDestroyDnVec(
        dn_vec_descr: hipsparseConstDnVecDescr_t,
    ) -> hipsparseStatus_t;
    since (1, 0) fn hipsparseCreateDnMat(
        dn_mat_descr: *mut hipsparseDnMatDescr_t, rows: i64, cols: i64, ld: i64,
        values: *mut c_void, value_type: hipDataType, order: hipsparseOrder_t,
    ) -> hipsparseStatus_t;
    since (1, 0) fn hipsparseDestroyDnMat(
        dn_mat_descr: hipsparseConstDnMatDescr_t,
    ) -> hipsparseStatus_t;
    since (1, 0) fn hipsparseSpMV_bufferSize(
        handle: hipsparseHandle_t, op_a: hipsparseOperation_t, alpha: *const c_void,
        mat_a: hipsparseConstSpMatDescr_t, vec_x: hipsparseConstDnVecDescr_t, beta: *const c_void,
        vec_y: hipsparseDnVecDescr_t, compute_type: hipDataType, alg: hipsparseSpMVAlg_t,
        p_buffer_size_in_bytes: *mut usize,
    ) -> hipsparseStatus_t;
    since (1, 0) fn hipsparseSpMV(
        handle: hipsparseHandle_t, op_a: hipsparseOperation_t, alpha: *const c_void,
        mat_a: hipsparseConstSpMatDescr_t, vec_x: hipsparseConstDnVecDescr_t, beta: *const c_void,
        vec_y: hipsparseDnVecDescr_t, compute_type: hipDataType, alg: hipsparseSpMVAlg_t,
        external_buffer: *mut c_void,
    ) -> hipsparseStatus_t;
    since (1, 0) fn hipsparseSpMM_bufferSize(
        handle: hipsparseHandle_t, op_a: hipsparseOperation_t, op_b: hipsparseOperation_t,
        alpha: *const c_void, mat_a: hipsparseConstSpMatDescr_t, mat_b: hipsparseConstDnMatDescr_t,
        beta: *const c_void, mat_c: hipsparseDnMatDescr_t, compute_type: hipDataType,
        alg: hipsparseSpMMAlg_t, p_buffer_size_in_bytes: *mut usize,
    ) -> hipsparseStatus_t;
    since (1, 0) fn hipsparseSpMM(
        handle: hipsparseHandle_t, op_a: hipsparseOperation_t, op_b: hipsparseOperation_t,
        alpha: *const c_void, mat_a: hipsparseConstSpMatDescr_t, mat_b: hipsparseConstDnMatDescr_t,
        beta: *const c_void, mat_c: hipsparseDnMatDescr_t, compute_type: hipDataType,
        alg: hipsparseSpMMAlg_t, external_buffer: *mut c_void,
    ) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseSpSV_createDescr(
        descr: *mut hipsparseSpSVDescr_t,
    ) -> hipsparseStatus_t;
    since (0, 1) fn hipsparseSpSV_destroyDescr(descr: hipsparseSpSVDescr_t) -> hipsparseStatus_t;
    since (1, 0) fn hipsparseSpSV_bufferSize(
        handle: hipsparseHandle_t, op_a: hipsparseOperation_t, alpha: *const c_void,
        mat_a: hipsparseConstSpMatDescr_t, x: hipsparseConstDnVecDescr_t, y: hipsparseDnVecDescr_t,
        compute_type: hipDataType, alg: hipsparseSpSVAlg_t, spsv_descr: hipsparseSpSVDescr_t,
        p_buffer_size_in_bytes: *mut usize,
    ) -> hipsparseStatus_t;
    since (1, 0) fn hipsparseSpSV_analysis(
        handle: hipsparseHandle_t, op_a: hipsparseOperation_t, alpha: *const c_void,
        mat_a: hipsparseConstSpMatDescr_t, x: hipsparseConstDnVecDescr_t, y: hipsparseDnVecDescr_t,
        compute_type: hipDataType, alg: hipsparseSpSVAlg_t, spsv_descr: hipsparseSpSVDescr_t,
        external_buffer: *mut c_void,
    ) -> hipsparseStatus_t;
    since (1, 0) fn hipsparseSpSV_solve(
        handle: hipsparseHandle_t, op_a: hipsparseOperation_t, alpha: *const c_void,
        mat_a: hipsparseConstSpMatDescr_t, x: hipsparseConstDnVecDescr_t, y: hipsparseDnVecDescr_t,
        compute_type: hipDataType, alg: hipsparseSpSVAlg_t, spsv_descr: hipsparseSpSVDescr_t,
    ) -> hipsparseStatus_t;
}
