//! hipBLASLt (`hipblaslt.h`): the part that `anywarp-linalg` uses. Versions are the library's own:
//! 1 in ROCm 7. Earlier ones are not used.
//!
//! With no library a call returns [`HIPBLAS_STATUS_NOT_INITIALIZED`], and with one that lacks the
//! function, [`HIPBLAS_STATUS_NOT_SUPPORTED`].

use crate::hip::{hipDataType, hipStream_t};
#[cfg(doc)]
use crate::hipblas::{HIPBLAS_STATUS_NOT_INITIALIZED, HIPBLAS_STATUS_NOT_SUPPORTED};
use crate::hipblas::{hipblasComputeType_t, hipblasStatus_t};
use std::ffi::{c_int, c_uint, c_void};

/// The library's state.
pub type hipblasLtHandle_t = *mut c_void;

anywarp_loader::handles! {
    hipblasLtMatrixLayoutOpaque_t => hipblasLtMatrixLayout_t;
    hipblasLtMatmulDescOpaque_t => hipblasLtMatmulDesc_t;
    hipblasLtMatmulPreferenceOpaque_t => hipblasLtMatmulPreference_t;
}

/// A choice of kernel.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct hipblasLtMatmulAlgo_t([u64; 3]);

/// A kernel that the library proposes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct hipblasLtMatmulHeuristicResult_t {
    /// The kernel.
    pub algo: hipblasLtMatmulAlgo_t,
    /// The bytes of workspace that it needs.
    pub workspaceSize: usize,
    /// Whether the other fields are valid.
    pub state: hipblasStatus_t,
    /// How many times its blocks fill the device.
    pub wavesCount: f32,
    reserved: [c_int; 4],
}

anywarp_loader::open_enum! {
    hipblasLtEpilogue_t(c_uint) {
        HIPBLASLT_EPILOGUE_DEFAULT = 1,
        HIPBLASLT_EPILOGUE_RELU = 2,
        HIPBLASLT_EPILOGUE_BIAS = 4,
        HIPBLASLT_EPILOGUE_RELU_BIAS = 6,
        HIPBLASLT_EPILOGUE_GELU = 32,
        HIPBLASLT_EPILOGUE_GELU_BIAS = 36,
    }
    hipblasLtMatmulDescAttributes_t(c_uint) {
        HIPBLASLT_MATMUL_DESC_TRANSA = 0,
        HIPBLASLT_MATMUL_DESC_TRANSB = 1,
        HIPBLASLT_MATMUL_DESC_EPILOGUE = 2,
        HIPBLASLT_MATMUL_DESC_BIAS_POINTER = 3,
        HIPBLASLT_MATMUL_DESC_BIAS_DATA_TYPE = 4,
        HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER = 5,
        HIPBLASLT_MATMUL_DESC_B_SCALE_POINTER = 6,
    }
    hipblasLtMatmulPreferenceAttributes_t(c_uint) {
        HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES = 1,
    }
}

anywarp_loader::declare! {
    HIPBLASLT;
    since (1, 0) fn hipblasLtCreate(handle: *mut hipblasLtHandle_t) -> hipblasStatus_t;
    since (1, 0) fn hipblasLtDestroy(handle: hipblasLtHandle_t) -> hipblasStatus_t;
    since (1, 0) fn hipblasLtMatrixLayoutCreate(
        mat_layout: *mut hipblasLtMatrixLayout_t, kind: hipDataType, rows: u64, cols: u64, ld: i64,
    ) -> hipblasStatus_t;
    since (1, 0) fn hipblasLtMatrixLayoutDestroy(
        mat_layout: hipblasLtMatrixLayout_t,
    ) -> hipblasStatus_t;
    since (1, 0) fn hipblasLtMatmulDescCreate(
        matmul_desc: *mut hipblasLtMatmulDesc_t, compute_type: hipblasComputeType_t,
        scale_type: hipDataType,
    ) -> hipblasStatus_t;
    since (1, 0) fn hipblasLtMatmulDescDestroy(
        matmul_desc: hipblasLtMatmulDesc_t,
    ) -> hipblasStatus_t;
    since (1, 0) fn hipblasLtMatmulDescSetAttribute(
        matmul_desc: hipblasLtMatmulDesc_t, attr: hipblasLtMatmulDescAttributes_t,
        buf: *const c_void, size_in_bytes: usize,
    ) -> hipblasStatus_t;
    since (1, 0) fn hipblasLtMatmulPreferenceCreate(
        pref: *mut hipblasLtMatmulPreference_t,
    ) -> hipblasStatus_t;
    since (1, 0) fn hipblasLtMatmulPreferenceDestroy(
        pref: hipblasLtMatmulPreference_t,
    ) -> hipblasStatus_t;
    since (1, 0) fn hipblasLtMatmulPreferenceSetAttribute(
        pref: hipblasLtMatmulPreference_t, attr: hipblasLtMatmulPreferenceAttributes_t,
        buf: *const c_void, size_in_bytes: usize,
    ) -> hipblasStatus_t;
    since (1, 0) fn hipblasLtMatmulAlgoGetHeuristic(
        handle: hipblasLtHandle_t, matmul_desc: hipblasLtMatmulDesc_t,
        adesc: hipblasLtMatrixLayout_t, bdesc: hipblasLtMatrixLayout_t,
        cdesc: hipblasLtMatrixLayout_t, ddesc: hipblasLtMatrixLayout_t,
        pref: hipblasLtMatmulPreference_t, requested_algo_count: c_int,
        heuristic_results_array: *mut hipblasLtMatmulHeuristicResult_t,
        return_algo_count: *mut c_int,
    ) -> hipblasStatus_t;
    since (1, 0) fn hipblasLtMatmul(
        handle: hipblasLtHandle_t, matmul_desc: hipblasLtMatmulDesc_t, alpha: *const c_void,
        a: *const c_void, adesc: hipblasLtMatrixLayout_t, b: *const c_void,
        bdesc: hipblasLtMatrixLayout_t, beta: *const c_void, c: *const c_void,
        cdesc: hipblasLtMatrixLayout_t, d: *mut c_void, ddesc: hipblasLtMatrixLayout_t,
        algo: *const hipblasLtMatmulAlgo_t, workspace: *mut c_void, workspace_size_in_bytes: usize,
        stream: hipStream_t,
    ) -> hipblasStatus_t;
}
