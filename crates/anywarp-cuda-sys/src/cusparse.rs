//! cuSPARSE (`cusparse.h`): the part that `anywarp-linalg` uses. Versions are the library's own.
//!
//! With no library a call returns [`CUSPARSE_STATUS_NOT_INITIALIZED`], and with one that lacks the
//! function, [`CUSPARSE_STATUS_NOT_SUPPORTED`].

use crate::library_types::*;
use std::ffi::{c_int, c_uint, c_void};

anywarp_loader::handles! {
    cusparseContext => cusparseHandle_t;
    cusparseMatDescr => cusparseMatDescr_t;
    cusparseSpMatDescr => cusparseSpMatDescr_t, cusparseConstSpMatDescr_t;
    cusparseDnVecDescr => cusparseDnVecDescr_t, cusparseConstDnVecDescr_t;
    cusparseDnMatDescr => cusparseDnMatDescr_t, cusparseConstDnMatDescr_t;
    cusparseSpSVDescr => cusparseSpSVDescr_t;
}

anywarp_loader::open_enum! {
    cusparseStatus_t(c_uint) {
        CUSPARSE_STATUS_SUCCESS = 0,
        CUSPARSE_STATUS_NOT_INITIALIZED = 1,
        CUSPARSE_STATUS_ALLOC_FAILED = 2,
        CUSPARSE_STATUS_INVALID_VALUE = 3,
        CUSPARSE_STATUS_ARCH_MISMATCH = 4,
        CUSPARSE_STATUS_MAPPING_ERROR = 5,
        CUSPARSE_STATUS_EXECUTION_FAILED = 6,
        CUSPARSE_STATUS_INTERNAL_ERROR = 7,
        CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED = 8,
        CUSPARSE_STATUS_ZERO_PIVOT = 9,
        CUSPARSE_STATUS_NOT_SUPPORTED = 10,
        CUSPARSE_STATUS_INSUFFICIENT_RESOURCES = 11,
    }
    cusparseOperation_t(c_uint) {
        CUSPARSE_OPERATION_NON_TRANSPOSE = 0,
        CUSPARSE_OPERATION_TRANSPOSE = 1,
        CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE = 2,
    }
    cusparseFillMode_t(c_uint) {
        CUSPARSE_FILL_MODE_LOWER = 0,
        CUSPARSE_FILL_MODE_UPPER = 1,
    }
    cusparseDiagType_t(c_uint) {
        CUSPARSE_DIAG_TYPE_NON_UNIT = 0,
        CUSPARSE_DIAG_TYPE_UNIT = 1,
    }
    cusparsePointerMode_t(c_uint) {
        CUSPARSE_POINTER_MODE_HOST = 0,
        CUSPARSE_POINTER_MODE_DEVICE = 1,
    }
    cusparseDirection_t(c_uint) {
        CUSPARSE_DIRECTION_ROW = 0,
        CUSPARSE_DIRECTION_COLUMN = 1,
    }
    cusparseOrder_t(c_uint) {
        CUSPARSE_ORDER_COL = 1,
        CUSPARSE_ORDER_ROW = 2,
    }
    cusparseIndexBase_t(c_uint) {
        CUSPARSE_INDEX_BASE_ZERO = 0,
        CUSPARSE_INDEX_BASE_ONE = 1,
    }
    cusparseIndexType_t(c_uint) {
        CUSPARSE_INDEX_32I = 2,
        CUSPARSE_INDEX_64I = 3,
    }
    cusparseSpMatAttribute_t(c_uint) {
        CUSPARSE_SPMAT_FILL_MODE = 0,
        CUSPARSE_SPMAT_DIAG_TYPE = 1,
    }
    cusparseSpMVAlg_t(c_uint) {
        CUSPARSE_SPMV_ALG_DEFAULT = 0,
        CUSPARSE_SPMV_CSR_ALG1 = 2,
        CUSPARSE_SPMV_CSR_ALG2 = 3,
        CUSPARSE_SPMV_COO_ALG1 = 1,
        CUSPARSE_SPMV_COO_ALG2 = 4,
    }
    cusparseSpMMAlg_t(c_uint) {
        CUSPARSE_SPMM_ALG_DEFAULT = 0,
        CUSPARSE_SPMM_COO_ALG1 = 1,
        CUSPARSE_SPMM_COO_ALG2 = 2,
        CUSPARSE_SPMM_COO_ALG3 = 3,
        CUSPARSE_SPMM_COO_ALG4 = 5,
        CUSPARSE_SPMM_CSR_ALG1 = 4,
        CUSPARSE_SPMM_CSR_ALG2 = 6,
        CUSPARSE_SPMM_CSR_ALG3 = 12,
    }
    cusparseSpSVAlg_t(c_uint) {
        CUSPARSE_SPSV_ALG_DEFAULT = 0,
    }
}

#[doc(hidden)]
impl anywarp_loader::Status for cusparseStatus_t {
    const NO_LIBRARY: Self = CUSPARSE_STATUS_NOT_INITIALIZED;
    const NO_FUNCTION: Self = CUSPARSE_STATUS_NOT_SUPPORTED;
}

anywarp_loader::declare! {
    CUSPARSE;
    since (8, 0) fn cusparseGetProperty(
        which: libraryPropertyType, value: *mut c_int,
    ) -> cusparseStatus_t;
    since (8, 0) fn cusparseCreate(handle: *mut cusparseHandle_t) -> cusparseStatus_t;
    since (8, 0) fn cusparseDestroy(handle: cusparseHandle_t) -> cusparseStatus_t;
    since (8, 0) fn cusparseSetStream(
        handle: cusparseHandle_t, stream_id: cudaStream_t,
    ) -> cusparseStatus_t;
    since (8, 0) fn cusparseSetPointerMode(
        handle: cusparseHandle_t, mode: cusparsePointerMode_t,
    ) -> cusparseStatus_t;
    since (8, 0) fn cusparseCreateMatDescr(descr_a: *mut cusparseMatDescr_t) -> cusparseStatus_t;
    since (8, 0) fn cusparseDestroyMatDescr(descr_a: cusparseMatDescr_t) -> cusparseStatus_t;
    since (8, 0) fn cusparseSbsrmv(
        handle: cusparseHandle_t, dir_a: cusparseDirection_t, trans_a: cusparseOperation_t,
        mb: c_int, nb: c_int, nnzb: c_int, alpha: *const f32, descr_a: cusparseMatDescr_t,
        bsr_sorted_val_a: *const f32, bsr_sorted_row_ptr_a: *const c_int,
        bsr_sorted_col_ind_a: *const c_int, block_dim: c_int, x: *const f32, beta: *const f32,
        y: *mut f32,
    ) -> cusparseStatus_t;
    since (8, 0) fn cusparseDbsrmv(
        handle: cusparseHandle_t, dir_a: cusparseDirection_t, trans_a: cusparseOperation_t,
        mb: c_int, nb: c_int, nnzb: c_int, alpha: *const f64, descr_a: cusparseMatDescr_t,
        bsr_sorted_val_a: *const f64, bsr_sorted_row_ptr_a: *const c_int,
        bsr_sorted_col_ind_a: *const c_int, block_dim: c_int, x: *const f64, beta: *const f64,
        y: *mut f64,
    ) -> cusparseStatus_t;
    since (8, 0) fn cusparseCbsrmv(
        handle: cusparseHandle_t, dir_a: cusparseDirection_t, trans_a: cusparseOperation_t,
        mb: c_int, nb: c_int, nnzb: c_int, alpha: *const cuComplex, descr_a: cusparseMatDescr_t,
        bsr_sorted_val_a: *const cuComplex, bsr_sorted_row_ptr_a: *const c_int,
        bsr_sorted_col_ind_a: *const c_int, block_dim: c_int, x: *const cuComplex,
        beta: *const cuComplex, y: *mut cuComplex,
    ) -> cusparseStatus_t;
    since (8, 0) fn cusparseZbsrmv(
        handle: cusparseHandle_t, dir_a: cusparseDirection_t, trans_a: cusparseOperation_t,
        mb: c_int, nb: c_int, nnzb: c_int, alpha: *const cuDoubleComplex,
        descr_a: cusparseMatDescr_t, bsr_sorted_val_a: *const cuDoubleComplex,
        bsr_sorted_row_ptr_a: *const c_int, bsr_sorted_col_ind_a: *const c_int, block_dim: c_int,
        x: *const cuDoubleComplex, beta: *const cuDoubleComplex, y: *mut cuDoubleComplex,
    ) -> cusparseStatus_t;
    since (8, 0) fn cusparseSbsrmm(
        handle: cusparseHandle_t, dir_a: cusparseDirection_t, trans_a: cusparseOperation_t,
        trans_b: cusparseOperation_t, mb: c_int, n: c_int, kb: c_int, nnzb: c_int,
        alpha: *const f32, descr_a: cusparseMatDescr_t, bsr_sorted_val_a: *const f32,
        bsr_sorted_row_ptr_a: *const c_int, bsr_sorted_col_ind_a: *const c_int, block_size: c_int,
        b: *const f32, ldb: c_int, beta: *const f32, c: *mut f32, ldc: c_int,
    ) -> cusparseStatus_t;
    since (8, 0) fn cusparseDbsrmm(
        handle: cusparseHandle_t, dir_a: cusparseDirection_t, trans_a: cusparseOperation_t,
        trans_b: cusparseOperation_t, mb: c_int, n: c_int, kb: c_int, nnzb: c_int,
        alpha: *const f64, descr_a: cusparseMatDescr_t, bsr_sorted_val_a: *const f64,
        bsr_sorted_row_ptr_a: *const c_int, bsr_sorted_col_ind_a: *const c_int, block_size: c_int,
        b: *const f64, ldb: c_int, beta: *const f64, c: *mut f64, ldc: c_int,
    ) -> cusparseStatus_t;
    since (8, 0) fn cusparseCbsrmm(
        handle: cusparseHandle_t, dir_a: cusparseDirection_t, trans_a: cusparseOperation_t,
        trans_b: cusparseOperation_t, mb: c_int, n: c_int, kb: c_int, nnzb: c_int,
        alpha: *const cuComplex, descr_a: cusparseMatDescr_t, bsr_sorted_val_a: *const cuComplex,
        bsr_sorted_row_ptr_a: *const c_int, bsr_sorted_col_ind_a: *const c_int, block_size: c_int,
        b: *const cuComplex, ldb: c_int, beta: *const cuComplex, c: *mut cuComplex, ldc: c_int,
    ) -> cusparseStatus_t;
    since (8, 0) fn cusparseZbsrmm(
        handle: cusparseHandle_t, dir_a: cusparseDirection_t, trans_a: cusparseOperation_t,
        trans_b: cusparseOperation_t, mb: c_int, n: c_int, kb: c_int, nnzb: c_int,
        alpha: *const cuDoubleComplex, descr_a: cusparseMatDescr_t,
        bsr_sorted_val_a: *const cuDoubleComplex, bsr_sorted_row_ptr_a: *const c_int,
        bsr_sorted_col_ind_a: *const c_int, block_size: c_int, b: *const cuDoubleComplex,
        ldb: c_int, beta: *const cuDoubleComplex, c: *mut cuDoubleComplex, ldc: c_int,
    ) -> cusparseStatus_t;

    since (12, 0) fn cusparseCreateCsr(
        sp_mat_descr: *mut cusparseSpMatDescr_t, rows: i64, cols: i64, nnz: i64,
        csr_row_offsets: *mut c_void, csr_col_ind: *mut c_void, csr_values: *mut c_void,
        csr_row_offsets_type: cusparseIndexType_t, csr_col_ind_type: cusparseIndexType_t,
        idx_base: cusparseIndexBase_t, value_type: cudaDataType,
    ) -> cusparseStatus_t;
    since (12, 0) fn cusparseCreateCoo(
        sp_mat_descr: *mut cusparseSpMatDescr_t, rows: i64, cols: i64, nnz: i64,
        coo_row_ind: *mut c_void, coo_col_ind: *mut c_void, coo_values: *mut c_void,
        coo_idx_type: cusparseIndexType_t, idx_base: cusparseIndexBase_t, value_type: cudaDataType,
    ) -> cusparseStatus_t;
    since (12, 0) fn cusparseDestroySpMat(
        sp_mat_descr: cusparseConstSpMatDescr_t,
    ) -> cusparseStatus_t;
    since (12, 0) fn cusparseSpMatSetAttribute(
        sp_mat_descr: cusparseSpMatDescr_t, attribute: cusparseSpMatAttribute_t, data: *mut c_void,
        data_size: usize,
    ) -> cusparseStatus_t;
    since (12, 0) fn cusparseCreateDnVec(
        dn_vec_descr: *mut cusparseDnVecDescr_t, size: i64, values: *mut c_void,
        value_type: cudaDataType,
    ) -> cusparseStatus_t;
    since (12, 0) fn cusparseDestroyDnVec(
        dn_vec_descr: cusparseConstDnVecDescr_t,
    ) -> cusparseStatus_t;
    since (12, 0) fn cusparseCreateDnMat(
        dn_mat_descr: *mut cusparseDnMatDescr_t, rows: i64, cols: i64, ld: i64, values: *mut c_void,
        value_type: cudaDataType, order: cusparseOrder_t,
    ) -> cusparseStatus_t;
    since (12, 0) fn cusparseDestroyDnMat(
        dn_mat_descr: cusparseConstDnMatDescr_t,
    ) -> cusparseStatus_t;
    since (12, 0) fn cusparseSpMV_bufferSize(
        handle: cusparseHandle_t, op_a: cusparseOperation_t, alpha: *const c_void,
        mat_a: cusparseConstSpMatDescr_t, vec_x: cusparseConstDnVecDescr_t, beta: *const c_void,
        vec_y: cusparseDnVecDescr_t, compute_type: cudaDataType, alg: cusparseSpMVAlg_t,
        buffer_size: *mut usize,
    ) -> cusparseStatus_t;
    since (12, 0) fn cusparseSpMV(
        handle: cusparseHandle_t, op_a: cusparseOperation_t, alpha: *const c_void,
        mat_a: cusparseConstSpMatDescr_t, vec_x: cusparseConstDnVecDescr_t, beta: *const c_void,
        vec_y: cusparseDnVecDescr_t, compute_type: cudaDataType, alg: cusparseSpMVAlg_t,
        external_buffer: *mut c_void,
    ) -> cusparseStatus_t;
    since (12, 0) fn cusparseSpMM_bufferSize(
        handle: cusparseHandle_t, op_a: cusparseOperation_t, op_b: cusparseOperation_t,
        alpha: *const c_void, mat_a: cusparseConstSpMatDescr_t, mat_b: cusparseConstDnMatDescr_t,
        beta: *const c_void, mat_c: cusparseDnMatDescr_t, compute_type: cudaDataType,
        alg: cusparseSpMMAlg_t, buffer_size: *mut usize,
    ) -> cusparseStatus_t;
    since (12, 0) fn cusparseSpMM(
        handle: cusparseHandle_t, op_a: cusparseOperation_t, op_b: cusparseOperation_t,
        alpha: *const c_void, mat_a: cusparseConstSpMatDescr_t, mat_b: cusparseConstDnMatDescr_t,
        beta: *const c_void, mat_c: cusparseDnMatDescr_t, compute_type: cudaDataType,
        alg: cusparseSpMMAlg_t, external_buffer: *mut c_void,
    ) -> cusparseStatus_t;
    since (12, 0) fn cusparseSpSV_createDescr(descr: *mut cusparseSpSVDescr_t) -> cusparseStatus_t;
    since (12, 0) fn cusparseSpSV_destroyDescr(descr: cusparseSpSVDescr_t) -> cusparseStatus_t;
    since (12, 0) fn cusparseSpSV_bufferSize(
        handle: cusparseHandle_t, op_a: cusparseOperation_t, alpha: *const c_void,
        mat_a: cusparseConstSpMatDescr_t, vec_x: cusparseConstDnVecDescr_t,
        vec_y: cusparseDnVecDescr_t, compute_type: cudaDataType, alg: cusparseSpSVAlg_t,
        spsv_descr: cusparseSpSVDescr_t, buffer_size: *mut usize,
    ) -> cusparseStatus_t;
    since (12, 0) fn cusparseSpSV_analysis(
        handle: cusparseHandle_t, op_a: cusparseOperation_t, alpha: *const c_void,
        mat_a: cusparseConstSpMatDescr_t, vec_x: cusparseConstDnVecDescr_t,
        vec_y: cusparseDnVecDescr_t, compute_type: cudaDataType, alg: cusparseSpSVAlg_t,
        spsv_descr: cusparseSpSVDescr_t, external_buffer: *mut c_void,
    ) -> cusparseStatus_t;
    since (12, 0) fn cusparseSpSV_solve(
        handle: cusparseHandle_t, op_a: cusparseOperation_t, alpha: *const c_void,
        mat_a: cusparseConstSpMatDescr_t, vec_x: cusparseConstDnVecDescr_t,
        vec_y: cusparseDnVecDescr_t, compute_type: cudaDataType, alg: cusparseSpSVAlg_t,
        spsv_descr: cusparseSpSVDescr_t,
    ) -> cusparseStatus_t;
}
