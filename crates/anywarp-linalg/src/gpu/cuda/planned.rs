//! cuFFT and cuBLASLt.

use super::{CuBlas, DATA_TYPES};
use crate::gpu::driver::{
    Api, Basics, Fourier, FourierTable, Fusing, FusingTable, Handled, Handling, table,
};
use anywarp_cuda_sys::cublas::*;
use anywarp_cuda_sys::cublaslt::{self, *};
use anywarp_cuda_sys::cufft::{self, *};
use anywarp_cuda_sys::driver::CUstream_st;
use anywarp_cuda_sys::library_types::*;

pub(crate) enum CuFft {}

impl Api for CuFft {
    type Handle = cufftHandle;
    type Stream = CUstream_st;
    type Status = cufftResult;
    type DataType = cudaDataType;
    type Complex32 = cuComplex;
    type Complex64 = cuDoubleComplex;

    const BASICS: Basics<Self> = Basics {
        name: "cuFFT",
        load: cufft::load,
        is_available: cufft::is_available,
        code: |status| status.0,
        success: CUFFT_SUCCESS,
        no_memory: CUFFT_ALLOC_FAILED,
        unsupported: [CUFFT_NOT_SUPPORTED, CUFFT_INVALID_SIZE],
        data_types: DATA_TYPES,
    };
}

impl Fourier for CuFft {
    type Kind = cufftType;

    const TABLE: FourierTable<Self> = table! { FourierTable {
        create: cufftCreate, destroy: cufftDestroy, set_allocating: cufftSetAutoAllocation,
        plan: cufftMakePlanMany64, set_stream: cufftSetStream,
        set_workspace: cufftSetWorkArea, c2c: cufftExecC2C, r2c: cufftExecR2C,
        c2r: cufftExecC2R, z2z: cufftExecZ2Z, d2z: cufftExecD2Z, z2d: cufftExecZ2D;
        kinds: [CUFFT_C2C, CUFFT_R2C, CUFFT_C2R, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D],
        directions: [CUFFT_FORWARD, CUFFT_INVERSE],
        to_number: |plan| plan as usize, from_number: |number| number as _,
    }};
}

pub(crate) enum CuBlasLt {}

impl Api for CuBlasLt {
    type Handle = cublasLtContext;
    type Stream = CUstream_st;
    type Status = cublasStatus_t;
    type DataType = cudaDataType;
    type Complex32 = cuComplex;
    type Complex64 = cuDoubleComplex;

    const BASICS: Basics<Self> = Basics {
        name: "cuBLASLt",
        load: cublaslt::load,
        is_available: cublaslt::is_available,
        code: |status| status.0,
        success: CUBLAS_STATUS_SUCCESS,
        no_memory: CUBLAS_STATUS_ALLOC_FAILED,
        unsupported: [CUBLAS_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_ARCH_MISMATCH],
        data_types: DATA_TYPES,
    };
}

impl Handled for CuBlasLt {
    const HANDLING: Handling<Self> = table! { Handling {
        create: cublasLtCreate, destroy: cublasLtDestroy; set_stream: None,
    }};
}

impl Fusing for CuBlasLt {
    type Blas = CuBlas;
    type Layout = cublasLtMatrixLayoutOpaque_t;
    type Operation = cublasLtMatmulDescOpaque_t;
    type Preference = cublasLtMatmulPreferenceOpaque_t;
    type Attribute = cublasLtMatmulDescAttributes_t;
    type Wish = cublasLtMatmulPreferenceAttributes_t;
    type Epilogue = cublasLtEpilogue_t;
    type Proposal = cublasLtMatmulHeuristicResult_t;
    type Algorithm = cublasLtMatmulAlgo_t;

    const TABLE: FusingTable<Self> = table! { FusingTable {
        create_layout: cublasLtMatrixLayoutCreate,
        destroy_layout: cublasLtMatrixLayoutDestroy,
        create_operation: cublasLtMatmulDescCreate,
        destroy_operation: cublasLtMatmulDescDestroy, set: cublasLtMatmulDescSetAttribute,
        create_preference: cublasLtMatmulPreferenceCreate,
        destroy_preference: cublasLtMatmulPreferenceDestroy,
        wish: cublasLtMatmulPreferenceSetAttribute, propose: cublasLtMatmulAlgoGetHeuristic,
        multiply: cublasLtMatmul;
        transposes: [CUBLASLT_MATMUL_DESC_TRANSA, CUBLASLT_MATMUL_DESC_TRANSB],
        addresses: [
            CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
            CUBLASLT_MATMUL_DESC_BIAS_POINTER,
        ],
        bias_type: CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, epilogue: CUBLASLT_MATMUL_DESC_EPILOGUE,
        epilogues: [
            [CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_BIAS],
            [CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_RELU_BIAS],
            [CUBLASLT_EPILOGUE_GELU, CUBLASLT_EPILOGUE_GELU_BIAS],
        ],
        most_workspace: CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
        alignments: &[
            CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
            CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES,
        ],
        i32: CUDA_R_32I, in_i32: CUBLAS_COMPUTE_32I, invalid: CUBLAS_STATUS_INVALID_VALUE,
    }};
}
