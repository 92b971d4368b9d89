//! cuBLASLt (`cublasLt.h`): the part that `anywarp-linalg` uses. Versions are the library's own,
//! which are those of cuBLAS.
//!
//! With no library a call returns [`CUBLAS_STATUS_NOT_INITIALIZED`], and with one that lacks the
//! function, [`CUBLAS_STATUS_NOT_SUPPORTED`].

#[cfg(doc)]
use crate::cublas::{CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_NOT_SUPPORTED};
use crate::cublas::{cublasComputeType_t, cublasStatus_t};
use crate::library_types::*;
use std::ffi::{c_int, c_uint, c_void};

anywarp_loader::handles! {
    cublasLtContext => cublasLtHandle_t;
    cublasLtMatrixLayoutOpaque_t => cublasLtMatrixLayout_t;
    cublasLtMatmulDescOpaque_t => cublasLtMatmulDesc_t;
    cublasLtMatmulPreferenceOpaque_t => cublasLtMatmulPreference_t;
}

/// A choice of kernel.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct cublasLtMatmulAlgo_t([u64; 8]);

/// A kernel that the library proposes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct cublasLtMatmulHeuristicResult_t {
    /// The kernel.
    pub algo: cublasLtMatmulAlgo_t,
    /// The bytes of workspace that it needs.
    pub workspaceSize: usize,
    /// Whether the other fields are valid.
    pub state: cublasStatus_t,
    /// How many times its blocks fill the device.
    pub wavesCount: f32,
    reserved: [c_int; 4],
}

anywarp_loader::open_enum! {
    cublasLtEpilogue_t(c_uint) {
        CUBLASLT_EPILOGUE_DEFAULT = 1,
        CUBLASLT_EPILOGUE_RELU = 2,
        CUBLASLT_EPILOGUE_BIAS = 4,
        CUBLASLT_EPILOGUE_RELU_BIAS = 6,
        CUBLASLT_EPILOGUE_GELU = 32,
        CUBLASLT_EPILOGUE_GELU_BIAS = 36,
    }
    cublasLtMatmulDescAttributes_t(c_uint) {
        CUBLASLT_MATMUL_DESC_TRANSA = 3,
        CUBLASLT_MATMUL_DESC_TRANSB = 4,
        CUBLASLT_MATMUL_DESC_EPILOGUE = 7,
        CUBLASLT_MATMUL_DESC_BIAS_POINTER = 8,
        CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE = 26,
        CUBLASLT_MATMUL_DESC_A_SCALE_POINTER = 17,
        CUBLASLT_MATMUL_DESC_B_SCALE_POINTER = 18,
    }
    cublasLtMatmulPreferenceAttributes_t(c_uint) {
        CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES = 1,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES = 5,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES = 6,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES = 7,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES = 8,
    }
}

anywarp_loader::declare! {
    CUBLASLT;
    since (11, 0) fn cublasLtCreate(light_handle: *mut cublasLtHandle_t) -> cublasStatus_t;
    since (11, 0) fn cublasLtDestroy(light_handle: cublasLtHandle_t) -> cublasStatus_t;
    since (11, 0) fn cublasLtMatrixLayoutCreate(
        mat_layout: *mut cublasLtMatrixLayout_t, kind: cudaDataType, rows: u64, cols: u64, ld: i64,
    ) -> cublasStatus_t;
    since (11, 0) fn cublasLtMatrixLayoutDestroy(
        mat_layout: cublasLtMatrixLayout_t,
    ) -> cublasStatus_t;
    since (11, 0) fn cublasLtMatmulDescCreate(
        matmul_desc: *mut cublasLtMatmulDesc_t, compute_type: cublasComputeType_t,
        scale_type: cudaDataType,
    ) -> cublasStatus_t;
    since (11, 0) fn cublasLtMatmulDescDestroy(matmul_desc: cublasLtMatmulDesc_t) -> cublasStatus_t;
    since (11, 0) fn cublasLtMatmulDescSetAttribute(
        matmul_desc: cublasLtMatmulDesc_t, attr: cublasLtMatmulDescAttributes_t, buf: *const c_void,
        size_in_bytes: usize,
    ) -> cublasStatus_t;
    since (11, 0) fn cublasLtMatmulPreferenceCreate(
        pref: *mut cublasLtMatmulPreference_t,
    ) -> cublasStatus_t;
    since (11, 0) fn cublasLtMatmulPreferenceDestroy(
        pref: cublasLtMatmulPreference_t,
    ) -> cublasStatus_t;
    since (11, 0) fn cublasLtMatmulPreferenceSetAttribute(
        pref: cublasLtMatmulPreference_t, attr: cublasLtMatmulPreferenceAttributes_t,
        buf: *const c_void, size_in_bytes: usize,
    ) -> cublasStatus_t;
    since (11, 0) fn cublasLtMatmulAlgoGetHeuristic(
        light_handle: cublasLtHandle_t, operation_desc: cublasLtMatmulDesc_t,
        adesc: cublasLtMatrixLayout_t, bdesc: cublasLtMatrixLayout_t, cdesc: cublasLtMatrixLayout_t,
        ddesc: cublasLtMatrixLayout_t, preference: cublasLtMatmulPreference_t,
        requested_algo_count: c_int, heuristic_results_array: *mut cublasLtMatmulHeuristicResult_t,
        return_algo_count: *mut c_int,
    ) -> cublasStatus_t;
    since (11, 0) fn cublasLtMatmul(
        light_handle: cublasLtHandle_t, compute_desc: cublasLtMatmulDesc_t, alpha: *const c_void,
        a: *const c_void, adesc: cublasLtMatrixLayout_t, b: *const c_void,
        bdesc: cublasLtMatrixLayout_t, beta: *const c_void, c: *const c_void,
        cdesc: cublasLtMatrixLayout_t, d: *mut c_void, ddesc: cublasLtMatrixLayout_t,
        algo: *const cublasLtMatmulAlgo_t, workspace: *mut c_void, workspace_size_in_bytes: usize,
        stream: cudaStream_t,
    ) -> cublasStatus_t;
}
