//! hipFFT and hipBLASLt.

use super::{DATA_TYPES, HipBlas};
use crate::gpu::driver::{
    Api, Basics, Fourier, FourierTable, Fusing, FusingTable, Handled, Handling, table,
};
use anywarp_rocm_sys::complex::*;
use anywarp_rocm_sys::hip::*;
use anywarp_rocm_sys::hipblas::*;
use anywarp_rocm_sys::hipblaslt::{self, *};
use anywarp_rocm_sys::hipfft::{self, *};
use std::ffi::c_void;

pub(crate) enum HipFft {}

impl Api for HipFft {
    type Handle = hipfftHandle;
    type Stream = ihipStream_t;
    type Status = hipfftResult;
    type DataType = hipDataType;
    type Complex32 = hipComplex;
    type Complex64 = hipDoubleComplex;

    const BASICS: Basics<Self> = Basics {
        name: "hipFFT",
        load: hipfft::load,
        is_available: hipfft::is_available,
        code: |status| status.0,
        success: HIPFFT_SUCCESS,
        no_memory: HIPFFT_ALLOC_FAILED,
        unsupported: [HIPFFT_NOT_SUPPORTED, HIPFFT_INVALID_SIZE],
        data_types: DATA_TYPES,
    };
}

impl Fourier for HipFft {
    type Kind = hipfftType;

    const TABLE: FourierTable<Self> = table! { FourierTable {
        create: hipfftCreate, destroy: hipfftDestroy,
        set_allocating: hipfftSetAutoAllocation, plan: hipfftMakePlanMany64,
        set_stream: hipfftSetStream, set_workspace: hipfftSetWorkArea, c2c: hipfftExecC2C,
        r2c: hipfftExecR2C, c2r: hipfftExecC2R, z2z: hipfftExecZ2Z, d2z: hipfftExecD2Z,
        z2d: hipfftExecZ2D;
        kinds: [HIPFFT_C2C, HIPFFT_R2C, HIPFFT_C2R, HIPFFT_Z2Z, HIPFFT_D2Z, HIPFFT_Z2D],
        directions: [HIPFFT_FORWARD, HIPFFT_BACKWARD],
        to_number: |plan| plan as usize, from_number: |number| number as _,
    }};
}

pub(crate) enum HipBlasLt {}

impl Api for HipBlasLt {
    type Handle = c_void;
    type Stream = ihipStream_t;
    type Status = hipblasStatus_t;
    type DataType = hipDataType;
    type Complex32 = hipComplex;
    type Complex64 = hipDoubleComplex;

    const BASICS: Basics<Self> = Basics {
        name: "hipBLASLt",
        load: hipblaslt::load,
        is_available: hipblaslt::is_available,
        code: |status| status.0,
        success: HIPBLAS_STATUS_SUCCESS,
        no_memory: HIPBLAS_STATUS_ALLOC_FAILED,
        unsupported: [HIPBLAS_STATUS_NOT_SUPPORTED, HIPBLAS_STATUS_ARCH_MISMATCH],
        data_types: DATA_TYPES,
    };
}

impl Handled for HipBlasLt {
    const HANDLING: Handling<Self> = table! { Handling {
        create: hipblasLtCreate, destroy: hipblasLtDestroy; set_stream: None,
    }};
}

impl Fusing for HipBlasLt {
    type Blas = HipBlas;
    type Layout = hipblasLtMatrixLayoutOpaque_t;
    type Operation = hipblasLtMatmulDescOpaque_t;
    type Preference = hipblasLtMatmulPreferenceOpaque_t;
    type Attribute = hipblasLtMatmulDescAttributes_t;
    type Wish = hipblasLtMatmulPreferenceAttributes_t;
    type Epilogue = hipblasLtEpilogue_t;
    type Proposal = hipblasLtMatmulHeuristicResult_t;
    type Algorithm = hipblasLtMatmulAlgo_t;

    const TABLE: FusingTable<Self> = table! { FusingTable {
        create_layout: hipblasLtMatrixLayoutCreate,
        destroy_layout: hipblasLtMatrixLayoutDestroy,
        create_operation: hipblasLtMatmulDescCreate,
        destroy_operation: hipblasLtMatmulDescDestroy, set: hipblasLtMatmulDescSetAttribute,
        create_preference: hipblasLtMatmulPreferenceCreate,
        destroy_preference: hipblasLtMatmulPreferenceDestroy,
        wish: hipblasLtMatmulPreferenceSetAttribute,
        propose: hipblasLtMatmulAlgoGetHeuristic, multiply: hipblasLtMatmul;
        transposes: [HIPBLASLT_MATMUL_DESC_TRANSA, HIPBLASLT_MATMUL_DESC_TRANSB],
        addresses: [
            HIPBLASLT_MATMUL_DESC_A_SCALE_POINTER, HIPBLASLT_MATMUL_DESC_B_SCALE_POINTER,
            HIPBLASLT_MATMUL_DESC_BIAS_POINTER,
        ],
        bias_type: HIPBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, epilogue: HIPBLASLT_MATMUL_DESC_EPILOGUE,
        epilogues: [
            [HIPBLASLT_EPILOGUE_DEFAULT, HIPBLASLT_EPILOGUE_BIAS],
            [HIPBLASLT_EPILOGUE_RELU, HIPBLASLT_EPILOGUE_RELU_BIAS],
            [HIPBLASLT_EPILOGUE_GELU, HIPBLASLT_EPILOGUE_GELU_BIAS],
        ],
        most_workspace: HIPBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
        alignments: &[],
        i32: HIP_R_32I, in_i32: HIPBLAS_COMPUTE_32I, invalid: HIPBLAS_STATUS_INVALID_VALUE,
    }};
}
