//! AMD's libraries as a [`Driver`]. hipBLAS and hipSPARSE are in this file.

mod planned;
mod solver;

use super::driver::{
    Api, Basics, Blas, BlasRoutines, BlasTable, BlockRoutines, Driver, Gemm, Handled, Handling,
    Named, SparseApi, SparseTable, table,
};
use crate::failure::Outcome;
use crate::routine::Routine;
use anywarp_rocm_sys::complex::{hipComplex, hipDoubleComplex};
use anywarp_rocm_sys::hip::{
    HIP_C_32F, HIP_C_64F, HIP_R_8F_E4M3, HIP_R_8F_E5M2, HIP_R_8I, HIP_R_16BF, HIP_R_16F, HIP_R_32F,
    HIP_R_64F, hipDataType, hipGetLastError, hipStream_t, ihipStream_t,
};
use anywarp_rocm_sys::hipblas::{self, *};
use anywarp_rocm_sys::hipsparse::{self, *};
use anywarp_rocm_sys::rocblas::*;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::LazyLock;

const DATA_TYPES: [hipDataType; 9] = [
    HIP_R_32F,
    HIP_R_64F,
    HIP_C_32F,
    HIP_C_64F,
    HIP_R_16F,
    HIP_R_16BF,
    HIP_R_8I,
    HIP_R_8F_E4M3,
    HIP_R_8F_E5M2,
];

pub(crate) enum Hip {}
pub(crate) enum HipBlas {}
pub(crate) enum HipSparse {}

impl Driver for Hip {
    type Blas = HipBlas;
    type Sparse = HipSparse;
    type Solver = solver::HipSolver;
    type Fusing = planned::HipBlasLt;
    type Fourier = planned::HipFft;
    /// rocSOLVER's `bdsqr` waits to learn whether it has converged, and its own `trsm`, which the other
    /// factorisations call, waits on some GPUs. hipSOLVER may also allocate.
    const UNRECORDABLE: &[Routine] =
        &[Routine::Lu, Routine::Cholesky, Routine::Qr, Routine::Eigh, Routine::Svd];
    /// rocFFT's design notes say so, though its manual says it only of the inverse.
    const OVERWRITES_REAL_INPUT: bool = true;
    const HAS_HIDDEN_WORKSPACE: bool = true;
    const DESTROYING_WAITS: bool = true;
    /// `hipsparseSpMV` shares uneven rows out evenly only after an analysis. That allocates and
    /// waits, so it can't be recorded, and ROCm 7 makes it unasked. The kernel that it leads to also
    /// reads a long row's output when beta is zero, and so keeps a NaN that was there.
    const AVOIDED: &[Routine] = &[Routine::SpmvCsr, Routine::SpmvCoo];
}

/// A library's function that sets a handle's stream. It asks the runtime about the stream that the
/// handle had before, and if that is gone, ROCm 7 keeps the error for whoever looks next. So this
/// clears it.
macro_rules! set_stream {
    ($function:ident -> $status:ty) => {{
        /// # Safety
        /// The handle and the stream are alive.
        unsafe extern "C" fn call(handle: *mut c_void, stream: hipStream_t) -> $status {
            // SAFETY: the caller promises both, and reading the last error has no precondition.
            unsafe { ($function(handle, stream), hipGetLastError()).0 }
        }
        Named { name: stringify!($function), call }
    }};
}

use set_stream;

impl Api for HipBlas {
    type Handle = c_void;
    type Stream = ihipStream_t;
    type Status = hipblasStatus_t;
    type DataType = hipDataType;
    type Complex32 = hipComplex;
    type Complex64 = hipDoubleComplex;

    const BASICS: Basics<Self> = Basics {
        name: "hipBLAS",
        load: hipblas::load,
        is_available: hipblas::is_available,
        code: |status| status.0,
        success: HIPBLAS_STATUS_SUCCESS,
        no_memory: HIPBLAS_STATUS_ALLOC_FAILED,
        unsupported: [HIPBLAS_STATUS_NOT_SUPPORTED, HIPBLAS_STATUS_ARCH_MISMATCH],
        data_types: DATA_TYPES,
    };
}

impl Handled for HipBlas {
    const HANDLING: Handling<Self> = table! { Handling {
        destroy: hipblasDestroy;
        create: Named { name: "hipblasCreate", call: create_blas },
        set_stream: Some(set_stream!(hipblasSetStream -> hipblasStatus_t)),
    }};
}

impl Blas for HipBlas {
    type Operation = hipblasOperation_t;
    type Fill = hipblasFillMode_t;
    type Diagonal = hipblasDiagType_t;
    type Side = hipblasSideMode_t;
    type PointerMode = hipblasPointerMode_t;
    type Compute = hipblasComputeType_t;
    type Algorithm = hipblasGemmAlgo_t;
    type Factors<T> = *mut T;

    const TABLE: BlasTable<Self> = table! { BlasTable {
        set_pointer_mode: hipblasSetPointerMode;
        set_workspace: Named { name: "rocblas_set_workspace", call: set_workspace },
        as_is: HIPBLAS_OP_N, transposed: HIPBLAS_OP_T, lower: HIPBLAS_FILL_MODE_LOWER,
        adjoint: HIPBLAS_OP_C,
        upper: HIPBLAS_FILL_MODE_UPPER, unit: HIPBLAS_DIAG_UNIT, stored: HIPBLAS_DIAG_NON_UNIT,
        left: HIPBLAS_SIDE_LEFT, right: HIPBLAS_SIDE_RIGHT, on_host: HIPBLAS_POINTER_MODE_HOST,
        on_device: HIPBLAS_POINTER_MODE_DEVICE, in_f16: HIPBLAS_COMPUTE_16F,
        in_f32: HIPBLAS_COMPUTE_32F, in_tf32: HIPBLAS_COMPUTE_32F_FAST_TF32,
        in_f64: HIPBLAS_COMPUTE_64F, any_algorithm: HIPBLAS_GEMM_DEFAULT,
    }};
    const F32: BlasRoutines<Self, f32, f32> = table! { BlasRoutines {
        axpy: hipblasSaxpy, scal: hipblasSscal, dot: hipblasSdot, dotc: hipblasSdot,
        nrm2: hipblasSnrm2, gemv: hipblasSgemv, trsm: hipblasStrsm,
        trsv: hipblasStrsv, trmm: hipblasStrmm, ger: hipblasSger, syrk: hipblasSsyrk,
        herk: hipblasSsyrk, trsm_batched: hipblasStrsmBatched,
        getrf_batched: hipblasSgetrfBatched, getrs_batched: hipblasSgetrsBatched,
    }};
    const F64: BlasRoutines<Self, f64, f64> = table! { BlasRoutines {
        axpy: hipblasDaxpy, scal: hipblasDscal, dot: hipblasDdot, dotc: hipblasDdot,
        nrm2: hipblasDnrm2, gemv: hipblasDgemv, trsm: hipblasDtrsm,
        trsv: hipblasDtrsv, trmm: hipblasDtrmm, ger: hipblasDger, syrk: hipblasDsyrk,
        herk: hipblasDsyrk, trsm_batched: hipblasDtrsmBatched,
        getrf_batched: hipblasDgetrfBatched, getrs_batched: hipblasDgetrsBatched,
    }};
    const C32: BlasRoutines<Self, hipComplex, f32> = table! { BlasRoutines {
        axpy: hipblasCaxpy, scal: hipblasCscal, dot: hipblasCdotu, dotc: hipblasCdotc,
        nrm2: hipblasScnrm2, gemv: hipblasCgemv, trsm: hipblasCtrsm,
        trsv: hipblasCtrsv, trmm: hipblasCtrmm, ger: hipblasCgeru, syrk: hipblasCsyrk,
        herk: hipblasCherk, trsm_batched: hipblasCtrsmBatched,
        getrf_batched: hipblasCgetrfBatched, getrs_batched: hipblasCgetrsBatched,
    }};
    const C64: BlasRoutines<Self, hipDoubleComplex, f64> = table! { BlasRoutines {
        axpy: hipblasZaxpy, scal: hipblasZscal, dot: hipblasZdotu, dotc: hipblasZdotc,
        nrm2: hipblasDznrm2, gemv: hipblasZgemv, trsm: hipblasZtrsm,
        trsv: hipblasZtrsv, trmm: hipblasZtrmm, ger: hipblasZgeru, syrk: hipblasZsyrk,
        herk: hipblasZherk, trsm_batched: hipblasZtrsmBatched,
        getrf_batched: hipblasZgetrfBatched, getrs_batched: hipblasZgetrsBatched,
    }};

    /// Before version 3, the plain names take other enums.
    fn gemm() -> Gemm<Self> {
        static IS_RECENT: LazyLock<bool> =
            LazyLock::new(|| hipblas::load().is_ok_and(|(_, (major, _))| major >= 3));
        match *IS_RECENT {
            true => table!(Gemm { one: hipblasGemmEx, batched: hipblasGemmStridedBatchedEx }),
            false => {
                table!(Gemm { one: hipblasGemmEx_v2, batched: hipblasGemmStridedBatchedEx_v2 })
            }
        }
    }

    /// With too small a workspace, `gemv` and `trsm` run but return an error, or hipBLAS replaces it
    /// with memory of its own, which is later freed under any graph that has recorded the call.
    unsafe fn workspace_bytes(
        handle: *mut c_void,
        call: impl FnOnce() -> Outcome,
    ) -> Outcome<usize> {
        let mut bytes = 0;
        // SAFETY: the caller promises a live handle, and the size goes to a local.
        unsafe {
            let started = rocblas_start_device_memory_size_query(handle);
            Self::check(as_hipblas(started), "rocblas_start_device_memory_size_query")?;
            let asked = call();
            let stopped = rocblas_stop_device_memory_size_query(handle, &mut bytes);
            asked.and(Self::check(as_hipblas(stopped), "rocblas_stop_device_memory_size_query"))?;
        }
        Ok(bytes)
    }
}

fn as_hipblas(status: rocblas_status) -> hipblasStatus_t {
    if status == rocblas_status_success {
        HIPBLAS_STATUS_SUCCESS
    } else if status == rocblas_status_not_implemented {
        HIPBLAS_STATUS_NOT_SUPPORTED
    } else {
        HIPBLAS_STATUS_INTERNAL_ERROR
    }
}

/// Creates a handle, and frees the workspace that it comes with. Otherwise giving it ours would do
/// that, and so wait for the device, perhaps during a capture.
///
/// # Safety
/// The context is current, and `to` may be written.
unsafe extern "C" fn create_blas(to: *mut hipblasHandle_t) -> hipblasStatus_t {
    // SAFETY: the caller promises both, and the handle is used only if it has been made.
    unsafe {
        let created = hipblasCreate(to);
        if created != HIPBLAS_STATUS_SUCCESS {
            return created;
        }
        let freed = set_workspace(*to, null_mut(), 0);
        if freed != HIPBLAS_STATUS_SUCCESS {
            hipblasDestroy(*to);
        }
        freed
    }
}

/// Before version 3, hipBLAS has no function for this, so every version goes through rocBLAS.
///
/// # Safety
/// The handle is alive, and `at` is the address of `bytes` bytes on its device.
unsafe extern "C" fn set_workspace(
    handle: hipblasHandle_t,
    at: *mut c_void,
    bytes: usize,
) -> hipblasStatus_t {
    // SAFETY: the caller promises memory of that size and a live handle, which is also rocBLAS's.
    as_hipblas(unsafe { rocblas_set_workspace(handle, at, bytes) })
}

impl Api for HipSparse {
    type Handle = c_void;
    type Stream = ihipStream_t;
    type Status = hipsparseStatus_t;
    type DataType = hipDataType;
    type Complex32 = hipComplex;
    type Complex64 = hipDoubleComplex;

    const BASICS: Basics<Self> = Basics {
        name: "hipSPARSE",
        load: hipsparse::load,
        is_available: hipsparse::is_available,
        code: |status| status.0,
        success: HIPSPARSE_STATUS_SUCCESS,
        no_memory: HIPSPARSE_STATUS_ALLOC_FAILED,
        unsupported: [HIPSPARSE_STATUS_NOT_SUPPORTED, HIPSPARSE_STATUS_ARCH_MISMATCH],
        data_types: DATA_TYPES,
    };
}

impl Handled for HipSparse {
    const HANDLING: Handling<Self> = table! { Handling {
        create: hipsparseCreate, destroy: hipsparseDestroy;
        set_stream: Some(set_stream!(hipsparseSetStream -> hipsparseStatus_t)),
    }};
}

impl SparseApi for HipSparse {
    type General = c_void;
    type Matrix = hipsparseSpMatDescr_st;
    type DenseVector = c_void;
    type DenseMatrix = c_void;
    type Analysis = hipsparseSpSVDescr;
    type Operation = hipsparseOperation_t;
    type Fill = hipsparseFillMode_t;
    type Attribute = hipsparseSpMatAttribute_t;
    type Direction = hipsparseDirection_t;
    type Order = hipsparseOrder_t;
    type IndexType = hipsparseIndexType_t;
    type IndexBase = hipsparseIndexBase_t;
    type MvAlgorithm = hipsparseSpMVAlg_t;
    type MmAlgorithm = hipsparseSpMMAlg_t;
    type SolveAlgorithm = hipsparseSpSVAlg_t;

    const TABLE: SparseTable<Self> = table! { SparseTable {
        create_general: hipsparseCreateMatDescr, destroy_general: hipsparseDestroyMatDescr,
        create_csr: hipsparseCreateCsr, create_coo: hipsparseCreateCoo,
        destroy_sparse: hipsparseDestroySpMat, create_vector: hipsparseCreateDnVec,
        destroy_vector: hipsparseDestroyDnVec, create_matrix: hipsparseCreateDnMat,
        destroy_matrix: hipsparseDestroyDnMat, mv_bytes: hipsparseSpMV_bufferSize,
        mv: hipsparseSpMV, mm_bytes: hipsparseSpMM_bufferSize, mm: hipsparseSpMM,
        create_analysis: hipsparseSpSV_createDescr, destroy_analysis: hipsparseSpSV_destroyDescr,
        analysis_bytes: hipsparseSpSV_bufferSize, analyse: hipsparseSpSV_analysis,
        solve: hipsparseSpSV_solve;
        set_attribute: Named { name: "hipsparseSpMatSetAttribute", call: set_attribute },
        as_is: HIPSPARSE_OPERATION_NON_TRANSPOSE, transposed: HIPSPARSE_OPERATION_TRANSPOSE,
        lower: HIPSPARSE_FILL_MODE_LOWER, upper: HIPSPARSE_FILL_MODE_UPPER,
        which_triangle: HIPSPARSE_SPMAT_FILL_MODE, blocks_by_row: HIPSPARSE_DIRECTION_ROW,
        row_major: HIPSPARSE_ORDER_ROW, column_major: HIPSPARSE_ORDER_COL,
        index: HIPSPARSE_INDEX_32I, from_zero: HIPSPARSE_INDEX_BASE_ZERO,
        any_mv: HIPSPARSE_SPMV_ALG_DEFAULT, any_mm: HIPSPARSE_SPMM_ALG_DEFAULT,
        any_solve: HIPSPARSE_SPSV_ALG_DEFAULT,
    }};
    const F32: BlockRoutines<Self, f32> =
        table!(BlockRoutines { bsrmv: hipsparseSbsrmv, bsrmm: hipsparseSbsrmm });
    const F64: BlockRoutines<Self, f64> =
        table!(BlockRoutines { bsrmv: hipsparseDbsrmv, bsrmm: hipsparseDbsrmm });
    const C32: BlockRoutines<Self, hipComplex> =
        table!(BlockRoutines { bsrmv: hipsparseCbsrmv, bsrmm: hipsparseCbsrmm });
    const C64: BlockRoutines<Self, hipDoubleComplex> =
        table!(BlockRoutines { bsrmv: hipsparseZbsrmv, bsrmm: hipsparseZbsrmm });
}

/// hipSPARSE takes the value as `const`, where cuSPARSE doesn't.
///
/// # Safety
/// The descriptor is alive, and `value` points to `bytes` bytes of the attribute's type.
unsafe extern "C" fn set_attribute(
    matrix: hipsparseSpMatDescr_t,
    which: hipsparseSpMatAttribute_t,
    value: *mut c_void,
    bytes: usize,
) -> hipsparseStatus_t {
    // SAFETY: the caller promises a live descriptor, and a value of that size.
    unsafe { hipsparseSpMatSetAttribute(matrix, which, value, bytes) }
}
