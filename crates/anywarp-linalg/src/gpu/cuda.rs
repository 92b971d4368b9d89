//! cuBLAS and cuSPARSE under the names that the shared implementation uses.

#[path = "shared/mod.rs"]
mod shared;

use anywarp_cuda_sys::library_types::{
    CUDA_C_32F, CUDA_C_64F, CUDA_R_16BF, CUDA_R_16F, CUDA_R_32F, CUDA_R_64F,
};
pub(crate) use shared::Libraries;

/// In the order of `Kind`.
const DATA_TYPES: [anywarp_cuda_sys::library_types::cudaDataType; 6] =
    [CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F, CUDA_R_16F, CUDA_R_16BF];
const HAS_HIDDEN_WORKSPACE: bool = false;

mod blas {
    pub(super) const NAME: &str = "cuBLAS";

    super::shared::table! {
        anywarp_cuda_sys::cublas;
        Status = cublasStatus_t,
        SUCCESS = CUBLAS_STATUS_SUCCESS,
        NO_MEMORY = CUBLAS_STATUS_ALLOC_FAILED,
        NOT_SUPPORTED = CUBLAS_STATUS_NOT_SUPPORTED,
        WRONG_DEVICE = CUBLAS_STATUS_ARCH_MISMATCH,
        AS_IS = CUBLAS_OP_N,
        TRANSPOSED = CUBLAS_OP_T,
        LOWER = CUBLAS_FILL_MODE_LOWER,
        UPPER = CUBLAS_FILL_MODE_UPPER,
        UNIT = CUBLAS_DIAG_UNIT,
        STORED = CUBLAS_DIAG_NON_UNIT,
        LEFT = CUBLAS_SIDE_LEFT,
        RIGHT = CUBLAS_SIDE_RIGHT,
        ON_HOST = CUBLAS_POINTER_MODE_HOST,
        ON_DEVICE = CUBLAS_POINTER_MODE_DEVICE,
        IN_F16 = CUBLAS_COMPUTE_16F,
        IN_F32 = CUBLAS_COMPUTE_32F,
        IN_TF32 = CUBLAS_COMPUTE_32F_FAST_TF32,
        IN_F64 = CUBLAS_COMPUTE_64F,
        ANY_ALGORITHM = CUBLAS_GEMM_DEFAULT,
        create = cublasCreate_v2,
        destroy = cublasDestroy_v2,
        set_stream = cublasSetStream_v2,
        set_pointer_mode = cublasSetPointerMode_v2,
        gemm = cublasGemmEx,
        gemm_batched = cublasGemmStridedBatchedEx,
        set_workspace = cublasSetWorkspace_v2,
        ;
        axpy = [cublasSaxpy_v2 cublasDaxpy_v2 cublasCaxpy_v2 cublasZaxpy_v2],
        scal = [cublasSscal_v2 cublasDscal_v2 cublasCscal_v2 cublasZscal_v2],
        dot = [cublasSdot_v2 cublasDdot_v2 cublasCdotu_v2 cublasZdotu_v2],
        dotc = [cublasSdot_v2 cublasDdot_v2 cublasCdotc_v2 cublasZdotc_v2],
        nrm2 = [cublasSnrm2_v2 cublasDnrm2_v2 cublasScnrm2_v2 cublasDznrm2_v2],
        gemv = [cublasSgemv_v2 cublasDgemv_v2 cublasCgemv_v2 cublasZgemv_v2],
        trsm = [cublasStrsm_v2 cublasDtrsm_v2 cublasCtrsm_v2 cublasZtrsm_v2],
    }

    /// The functions for one product and for a batch.
    pub(super) fn gemm_names() -> [&'static str; 2] {
        ["gemm", "gemm_batched"].map(vendor_name)
    }
}

mod sparse {
    pub(super) const NAME: &str = "cuSPARSE";

    super::shared::table! {
        anywarp_cuda_sys::cusparse;
        Status = cusparseStatus_t,
        SUCCESS = CUSPARSE_STATUS_SUCCESS,
        NO_MEMORY = CUSPARSE_STATUS_ALLOC_FAILED,
        NOT_SUPPORTED = CUSPARSE_STATUS_NOT_SUPPORTED,
        WRONG_DEVICE = CUSPARSE_STATUS_ARCH_MISMATCH,
        AS_IS = CUSPARSE_OPERATION_NON_TRANSPOSE,
        TRANSPOSED = CUSPARSE_OPERATION_TRANSPOSE,
        LOWER = CUSPARSE_FILL_MODE_LOWER,
        UPPER = CUSPARSE_FILL_MODE_UPPER,
        WHICH_TRIANGLE = CUSPARSE_SPMAT_FILL_MODE,
        BLOCKS_BY_ROW = CUSPARSE_DIRECTION_ROW,
        ROW_MAJOR = CUSPARSE_ORDER_ROW,
        COLUMN_MAJOR = CUSPARSE_ORDER_COL,
        INDEX = CUSPARSE_INDEX_32I,
        FROM_ZERO = CUSPARSE_INDEX_BASE_ZERO,
        ANY_MV = CUSPARSE_SPMV_ALG_DEFAULT,
        ANY_MM = CUSPARSE_SPMM_ALG_DEFAULT,
        ANY_SOLVE = CUSPARSE_SPSV_ALG_DEFAULT,
        create = cusparseCreate,
        destroy = cusparseDestroy,
        set_stream = cusparseSetStream,
        create_general = cusparseCreateMatDescr,
        destroy_general = cusparseDestroyMatDescr,
        create_csr = cusparseCreateCsr,
        create_coo = cusparseCreateCoo,
        set_attribute = cusparseSpMatSetAttribute,
        destroy_sparse = cusparseDestroySpMat,
        create_vector = cusparseCreateDnVec,
        destroy_vector = cusparseDestroyDnVec,
        create_matrix = cusparseCreateDnMat,
        destroy_matrix = cusparseDestroyDnMat,
        mv_bytes = cusparseSpMV_bufferSize,
        mv = cusparseSpMV,
        mm_bytes = cusparseSpMM_bufferSize,
        mm = cusparseSpMM,
        create_analysis = cusparseSpSV_createDescr,
        destroy_analysis = cusparseSpSV_destroyDescr,
        analysis_bytes = cusparseSpSV_bufferSize,
        analyse = cusparseSpSV_analysis,
        solve = cusparseSpSV_solve,
        ;
        bsrmv = [cusparseSbsrmv cusparseDbsrmv cusparseCbsrmv cusparseZbsrmv],
        bsrmm = [cusparseSbsrmm cusparseDbsrmm cusparseCbsrmm cusparseZbsrmm],
    }
}
