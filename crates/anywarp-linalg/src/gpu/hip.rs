//! hipBLAS and hipSPARSE under the names that the shared implementation uses.

#[allow(clippy::duplicate_mod)]
#[path = "shared/mod.rs"]
mod shared;

use anywarp_rocm_sys::hip::{HIP_C_32F, HIP_C_64F, HIP_R_16BF, HIP_R_16F, HIP_R_32F, HIP_R_64F};
pub(crate) use shared::Libraries;

/// In the order of `Kind`.
const DATA_TYPES: [anywarp_rocm_sys::hip::hipDataType; 6] =
    [HIP_R_32F, HIP_R_64F, HIP_C_32F, HIP_C_64F, HIP_R_16F, HIP_R_16BF];
const HAS_HIDDEN_WORKSPACE: bool = true;

mod blas {
    pub(super) const NAME: &str = "hipBLAS";

    super::shared::table! {
        anywarp_rocm_sys::hipblas;
        Status = hipblasStatus_t,
        SUCCESS = HIPBLAS_STATUS_SUCCESS,
        NO_MEMORY = HIPBLAS_STATUS_ALLOC_FAILED,
        NOT_SUPPORTED = HIPBLAS_STATUS_NOT_SUPPORTED,
        WRONG_DEVICE = HIPBLAS_STATUS_ARCH_MISMATCH,
        AS_IS = HIPBLAS_OP_N,
        TRANSPOSED = HIPBLAS_OP_T,
        LOWER = HIPBLAS_FILL_MODE_LOWER,
        UPPER = HIPBLAS_FILL_MODE_UPPER,
        UNIT = HIPBLAS_DIAG_UNIT,
        STORED = HIPBLAS_DIAG_NON_UNIT,
        LEFT = HIPBLAS_SIDE_LEFT,
        RIGHT = HIPBLAS_SIDE_RIGHT,
        ON_HOST = HIPBLAS_POINTER_MODE_HOST,
        ON_DEVICE = HIPBLAS_POINTER_MODE_DEVICE,
        IN_F16 = HIPBLAS_COMPUTE_16F,
        IN_F32 = HIPBLAS_COMPUTE_32F,
        IN_TF32 = HIPBLAS_COMPUTE_32F_FAST_TF32,
        IN_F64 = HIPBLAS_COMPUTE_64F,
        ANY_ALGORITHM = HIPBLAS_GEMM_DEFAULT,
        create = hipblasCreate,
        destroy = hipblasDestroy,
        set_stream = hipblasSetStream,
        set_pointer_mode = hipblasSetPointerMode,
        ;
        axpy = [hipblasSaxpy hipblasDaxpy hipblasCaxpy hipblasZaxpy],
        scal = [hipblasSscal hipblasDscal hipblasCscal hipblasZscal],
        dot = [hipblasSdot hipblasDdot hipblasCdotu hipblasZdotu],
        dotc = [hipblasSdot hipblasDdot hipblasCdotc hipblasZdotc],
        nrm2 = [hipblasSnrm2 hipblasDnrm2 hipblasScnrm2 hipblasDznrm2],
        gemv = [hipblasSgemv hipblasDgemv hipblasCgemv hipblasZgemv],
        trsm = [hipblasStrsm hipblasDtrsm hipblasCtrsm hipblasZtrsm],
    }

    use anywarp_rocm_sys::hip::hipDataType as Type;
    use anywarp_rocm_sys::hipblas::*;
    use std::ffi::c_void;
    use std::sync::LazyLock;

    /// Before version 3 the plain names of the two products take other enums, and the library has
    /// no workspace but its own.
    static IS_RECENT: LazyLock<bool> =
        LazyLock::new(|| load().is_ok_and(|(_, (major, _))| major >= 3));

    /// The functions for one product and for a batch.
    pub(super) fn gemm_names() -> [&'static str; 2] {
        match *IS_RECENT {
            true => ["hipblasGemmEx", "hipblasGemmStridedBatchedEx"],
            false => ["hipblasGemmEx_v2", "hipblasGemmStridedBatchedEx_v2"],
        }
    }

    macro_rules! by_version {
        ($name:ident = $recent:ident $older:ident ($($param:ident: $ty:ty),*)) => {
            #[allow(clippy::too_many_arguments)]
            pub(super) unsafe fn $name($($param: $ty),*) -> Status {
                // SAFETY: the caller's duty.
                unsafe { if *IS_RECENT { $recent($($param),*) } else { $older($($param),*) } }
            }
        };
    }

    by_version! { gemm = hipblasGemmEx hipblasGemmEx_v2 (
        handle: hipblasHandle_t, op_a: hipblasOperation_t, op_b: hipblasOperation_t, m: i32, n: i32,
        k: i32, alpha: *const c_void, a: *const c_void, a_type: Type, lda: i32, b: *const c_void,
        b_type: Type, ldb: i32, beta: *const c_void, c: *mut c_void, c_type: Type, ldc: i32,
        compute: hipblasComputeType_t, algorithm: hipblasGemmAlgo_t
    )}

    by_version! { gemm_batched = hipblasGemmStridedBatchedEx hipblasGemmStridedBatchedEx_v2 (
        handle: hipblasHandle_t, op_a: hipblasOperation_t, op_b: hipblasOperation_t, m: i32, n: i32,
        k: i32, alpha: *const c_void, a: *const c_void, a_type: Type, lda: i32, a_step: i64,
        b: *const c_void, b_type: Type, ldb: i32, b_step: i64, beta: *const c_void, c: *mut c_void,
        c_type: Type, ldc: i32, c_step: i64, count: i32, compute: hipblasComputeType_t,
        algorithm: hipblasGemmAlgo_t
    )}

    pub(super) unsafe fn set_workspace(
        handle: hipblasHandle_t,
        at: *mut c_void,
        bytes: usize,
    ) -> Status {
        if !is_available("hipblasSetWorkspace") {
            return SUCCESS;
        }
        // SAFETY: the caller's duty.
        unsafe { hipblasSetWorkspace(handle, at, bytes) }
    }
}

mod sparse {
    pub(super) const NAME: &str = "hipSPARSE";

    super::shared::table! {
        anywarp_rocm_sys::hipsparse;
        Status = hipsparseStatus_t,
        SUCCESS = HIPSPARSE_STATUS_SUCCESS,
        NO_MEMORY = HIPSPARSE_STATUS_ALLOC_FAILED,
        NOT_SUPPORTED = HIPSPARSE_STATUS_NOT_SUPPORTED,
        WRONG_DEVICE = HIPSPARSE_STATUS_ARCH_MISMATCH,
        AS_IS = HIPSPARSE_OPERATION_NON_TRANSPOSE,
        TRANSPOSED = HIPSPARSE_OPERATION_TRANSPOSE,
        LOWER = HIPSPARSE_FILL_MODE_LOWER,
        UPPER = HIPSPARSE_FILL_MODE_UPPER,
        WHICH_TRIANGLE = HIPSPARSE_SPMAT_FILL_MODE,
        BLOCKS_BY_ROW = HIPSPARSE_DIRECTION_ROW,
        ROW_MAJOR = HIPSPARSE_ORDER_ROW,
        COLUMN_MAJOR = HIPSPARSE_ORDER_COL,
        INDEX = HIPSPARSE_INDEX_32I,
        FROM_ZERO = HIPSPARSE_INDEX_BASE_ZERO,
        ANY_MV = HIPSPARSE_SPMV_ALG_DEFAULT,
        ANY_MM = HIPSPARSE_SPMM_ALG_DEFAULT,
        ANY_SOLVE = HIPSPARSE_SPSV_ALG_DEFAULT,
        create = hipsparseCreate,
        destroy = hipsparseDestroy,
        set_stream = hipsparseSetStream,
        create_general = hipsparseCreateMatDescr,
        destroy_general = hipsparseDestroyMatDescr,
        create_csr = hipsparseCreateCsr,
        create_coo = hipsparseCreateCoo,
        set_attribute = hipsparseSpMatSetAttribute,
        destroy_sparse = hipsparseDestroySpMat,
        create_vector = hipsparseCreateDnVec,
        destroy_vector = hipsparseDestroyDnVec,
        create_matrix = hipsparseCreateDnMat,
        destroy_matrix = hipsparseDestroyDnMat,
        mv_bytes = hipsparseSpMV_bufferSize,
        mv = hipsparseSpMV,
        mm_bytes = hipsparseSpMM_bufferSize,
        mm = hipsparseSpMM,
        create_analysis = hipsparseSpSV_createDescr,
        destroy_analysis = hipsparseSpSV_destroyDescr,
        analysis_bytes = hipsparseSpSV_bufferSize,
        analyse = hipsparseSpSV_analysis,
        solve = hipsparseSpSV_solve,
        ;
        bsrmv = [hipsparseSbsrmv hipsparseDbsrmv hipsparseCbsrmv hipsparseZbsrmv],
        bsrmm = [hipsparseSbsrmm hipsparseDbsrmm hipsparseCbsrmm hipsparseZbsrmm],
    }
}
