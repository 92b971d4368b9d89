//! NVIDIA's libraries as a [`Driver`]. cuBLAS and cuSPARSE are in this file.

mod planned;
mod solver;

use super::driver::{
    Api, Basics, Blas, BlasRoutines, BlasTable, BlockRoutines, Driver, Gemm, Handled, Handling,
    SparseApi, SparseTable, named, table,
};
use crate::routine::Routine;
use anywarp_cuda_sys::cublas::{self, *};
use anywarp_cuda_sys::cusparse::{self, *};
use anywarp_cuda_sys::driver::CUstream_st;
use anywarp_cuda_sys::library_types::*;

const DATA_TYPES: [cudaDataType; 9] = [
    CUDA_R_32F,
    CUDA_R_64F,
    CUDA_C_32F,
    CUDA_C_64F,
    CUDA_R_16F,
    CUDA_R_16BF,
    CUDA_R_8I,
    CUDA_R_8F_E4M3,
    CUDA_R_8F_E5M2,
];

pub(crate) enum Cuda {}
pub(crate) enum CuBlas {}
pub(crate) enum CuSparse {}

impl Driver for Cuda {
    type Blas = CuBlas;
    type Sparse = CuSparse;
    type Solver = solver::CuSolver;
    type Fusing = planned::CuBlasLt;
    type Fourier = planned::CuFft;
    const UNRECORDABLE: &[Routine] = &[Routine::Qr, Routine::Eigh, Routine::Svd];
    const OVERWRITES_REAL_INPUT: bool = false;
    const HAS_HIDDEN_WORKSPACE: bool = false;
    const DESTROYING_WAITS: bool = false;
    const AVOIDED: &[Routine] = &[];
}

impl Api for CuBlas {
    type Handle = cublasContext;
    type Stream = CUstream_st;
    type Status = cublasStatus_t;
    type DataType = cudaDataType;
    type Complex32 = cuComplex;
    type Complex64 = cuDoubleComplex;

    const BASICS: Basics<Self> = Basics {
        name: "cuBLAS",
        load: cublas::load,
        is_available: cublas::is_available,
        code: |status| status.0,
        success: CUBLAS_STATUS_SUCCESS,
        no_memory: CUBLAS_STATUS_ALLOC_FAILED,
        unsupported: [CUBLAS_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_ARCH_MISMATCH],
        data_types: DATA_TYPES,
    };
}

impl Handled for CuBlas {
    const HANDLING: Handling<Self> = table! { Handling {
        create: cublasCreate_v2, destroy: cublasDestroy_v2; set_stream: Some(named!(cublasSetStream_v2)),
    }};
}

impl Blas for CuBlas {
    type Operation = cublasOperation_t;
    type Fill = cublasFillMode_t;
    type Diagonal = cublasDiagType_t;
    type Side = cublasSideMode_t;
    type PointerMode = cublasPointerMode_t;
    type Compute = cublasComputeType_t;
    type Algorithm = cublasGemmAlgo_t;
    type Factors<T> = *const T;

    const TABLE: BlasTable<Self> = table! { BlasTable {
        set_pointer_mode: cublasSetPointerMode_v2, set_workspace: cublasSetWorkspace_v2;
        as_is: CUBLAS_OP_N, transposed: CUBLAS_OP_T, lower: CUBLAS_FILL_MODE_LOWER,
        adjoint: CUBLAS_OP_C,
        upper: CUBLAS_FILL_MODE_UPPER, unit: CUBLAS_DIAG_UNIT, stored: CUBLAS_DIAG_NON_UNIT,
        left: CUBLAS_SIDE_LEFT, right: CUBLAS_SIDE_RIGHT, on_host: CUBLAS_POINTER_MODE_HOST,
        on_device: CUBLAS_POINTER_MODE_DEVICE, in_f16: CUBLAS_COMPUTE_16F,
        in_f32: CUBLAS_COMPUTE_32F, in_tf32: CUBLAS_COMPUTE_32F_FAST_TF32,
        in_f64: CUBLAS_COMPUTE_64F, any_algorithm: CUBLAS_GEMM_DEFAULT,
    }};
    const F32: BlasRoutines<Self, f32, f32> = table! { BlasRoutines {
        axpy: cublasSaxpy_v2, scal: cublasSscal_v2, dot: cublasSdot_v2, dotc: cublasSdot_v2,
        nrm2: cublasSnrm2_v2, gemv: cublasSgemv_v2, trsm: cublasStrsm_v2,
        trsv: cublasStrsv_v2, trmm: cublasStrmm_v2, ger: cublasSger_v2,
        syrk: cublasSsyrk_v2, herk: cublasSsyrk_v2, trsm_batched: cublasStrsmBatched,
        getrf_batched: cublasSgetrfBatched, getrs_batched: cublasSgetrsBatched,
    }};
    const F64: BlasRoutines<Self, f64, f64> = table! { BlasRoutines {
        axpy: cublasDaxpy_v2, scal: cublasDscal_v2, dot: cublasDdot_v2, dotc: cublasDdot_v2,
        nrm2: cublasDnrm2_v2, gemv: cublasDgemv_v2, trsm: cublasDtrsm_v2,
        trsv: cublasDtrsv_v2, trmm: cublasDtrmm_v2, ger: cublasDger_v2,
        syrk: cublasDsyrk_v2, herk: cublasDsyrk_v2, trsm_batched: cublasDtrsmBatched,
        getrf_batched: cublasDgetrfBatched, getrs_batched: cublasDgetrsBatched,
    }};
    const C32: BlasRoutines<Self, cuComplex, f32> = table! { BlasRoutines {
        axpy: cublasCaxpy_v2, scal: cublasCscal_v2, dot: cublasCdotu_v2, dotc: cublasCdotc_v2,
        nrm2: cublasScnrm2_v2, gemv: cublasCgemv_v2, trsm: cublasCtrsm_v2,
        trsv: cublasCtrsv_v2, trmm: cublasCtrmm_v2, ger: cublasCgeru_v2,
        syrk: cublasCsyrk_v2, herk: cublasCherk_v2, trsm_batched: cublasCtrsmBatched,
        getrf_batched: cublasCgetrfBatched, getrs_batched: cublasCgetrsBatched,
    }};
    const C64: BlasRoutines<Self, cuDoubleComplex, f64> = table! { BlasRoutines {
        axpy: cublasZaxpy_v2, scal: cublasZscal_v2, dot: cublasZdotu_v2, dotc: cublasZdotc_v2,
        nrm2: cublasDznrm2_v2, gemv: cublasZgemv_v2, trsm: cublasZtrsm_v2,
        trsv: cublasZtrsv_v2, trmm: cublasZtrmm_v2, ger: cublasZgeru_v2,
        syrk: cublasZsyrk_v2, herk: cublasZherk_v2, trsm_batched: cublasZtrsmBatched,
        getrf_batched: cublasZgetrfBatched, getrs_batched: cublasZgetrsBatched,
    }};

    #[inline(always)]
    fn gemm() -> Gemm<Self> {
        table!(Gemm { one: cublasGemmEx, batched: cublasGemmStridedBatchedEx })
    }
}

impl Api for CuSparse {
    type Handle = cusparseContext;
    type Stream = CUstream_st;
    type Status = cusparseStatus_t;
    type DataType = cudaDataType;
    type Complex32 = cuComplex;
    type Complex64 = cuDoubleComplex;

    const BASICS: Basics<Self> = Basics {
        name: "cuSPARSE",
        load: cusparse::load,
        is_available: cusparse::is_available,
        code: |status| status.0,
        success: CUSPARSE_STATUS_SUCCESS,
        no_memory: CUSPARSE_STATUS_ALLOC_FAILED,
        unsupported: [CUSPARSE_STATUS_NOT_SUPPORTED, CUSPARSE_STATUS_ARCH_MISMATCH],
        data_types: DATA_TYPES,
    };
}

impl Handled for CuSparse {
    const HANDLING: Handling<Self> = table! { Handling {
        create: cusparseCreate, destroy: cusparseDestroy; set_stream: Some(named!(cusparseSetStream)),
    }};
}

impl SparseApi for CuSparse {
    type General = cusparseMatDescr;
    type Matrix = cusparseSpMatDescr;
    type DenseVector = cusparseDnVecDescr;
    type DenseMatrix = cusparseDnMatDescr;
    type Analysis = cusparseSpSVDescr;
    type Operation = cusparseOperation_t;
    type Fill = cusparseFillMode_t;
    type Attribute = cusparseSpMatAttribute_t;
    type Direction = cusparseDirection_t;
    type Order = cusparseOrder_t;
    type IndexType = cusparseIndexType_t;
    type IndexBase = cusparseIndexBase_t;
    type MvAlgorithm = cusparseSpMVAlg_t;
    type MmAlgorithm = cusparseSpMMAlg_t;
    type SolveAlgorithm = cusparseSpSVAlg_t;

    const TABLE: SparseTable<Self> = table! { SparseTable {
        create_general: cusparseCreateMatDescr, destroy_general: cusparseDestroyMatDescr,
        create_csr: cusparseCreateCsr, create_coo: cusparseCreateCoo,
        set_attribute: cusparseSpMatSetAttribute, destroy_sparse: cusparseDestroySpMat,
        create_vector: cusparseCreateDnVec, destroy_vector: cusparseDestroyDnVec,
        create_matrix: cusparseCreateDnMat, destroy_matrix: cusparseDestroyDnMat,
        mv_bytes: cusparseSpMV_bufferSize, mv: cusparseSpMV, mm_bytes: cusparseSpMM_bufferSize,
        mm: cusparseSpMM, create_analysis: cusparseSpSV_createDescr,
        destroy_analysis: cusparseSpSV_destroyDescr, analysis_bytes: cusparseSpSV_bufferSize,
        analyse: cusparseSpSV_analysis, solve: cusparseSpSV_solve;
        as_is: CUSPARSE_OPERATION_NON_TRANSPOSE, transposed: CUSPARSE_OPERATION_TRANSPOSE,
        lower: CUSPARSE_FILL_MODE_LOWER, upper: CUSPARSE_FILL_MODE_UPPER,
        which_triangle: CUSPARSE_SPMAT_FILL_MODE, blocks_by_row: CUSPARSE_DIRECTION_ROW,
        row_major: CUSPARSE_ORDER_ROW, column_major: CUSPARSE_ORDER_COL, index: CUSPARSE_INDEX_32I,
        from_zero: CUSPARSE_INDEX_BASE_ZERO, any_mv: CUSPARSE_SPMV_ALG_DEFAULT,
        any_mm: CUSPARSE_SPMM_ALG_DEFAULT, any_solve: CUSPARSE_SPSV_ALG_DEFAULT,
    }};
    const F32: BlockRoutines<Self, f32> =
        table!(BlockRoutines { bsrmv: cusparseSbsrmv, bsrmm: cusparseSbsrmm });
    const F64: BlockRoutines<Self, f64> =
        table!(BlockRoutines { bsrmv: cusparseDbsrmv, bsrmm: cusparseDbsrmm });
    const C32: BlockRoutines<Self, cuComplex> =
        table!(BlockRoutines { bsrmv: cusparseCbsrmv, bsrmm: cusparseCbsrmm });
    const C64: BlockRoutines<Self, cuDoubleComplex> =
        table!(BlockRoutines { bsrmv: cusparseZbsrmv, bsrmm: cusparseZbsrmm });
}
