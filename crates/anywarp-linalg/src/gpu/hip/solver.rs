//! hipSOLVER.

use super::{DATA_TYPES, HipBlas, set_stream, set_workspace};
use crate::failure::Outcome;
use crate::gpu::driver::{Api, Basics, Handled, Handling, Named, Solver, SolverRoutines, table};
use crate::gpu::vendor::Scratch;
use anywarp_rocm_sys::complex::*;
use anywarp_rocm_sys::hip::*;
use anywarp_rocm_sys::hipsolver::{self, *};
use std::ffi::c_void;

pub(crate) enum HipSolver {}

impl Api for HipSolver {
    type Handle = c_void;
    type Stream = ihipStream_t;
    type Status = hipsolverStatus_t;
    type DataType = hipDataType;
    type Complex32 = hipComplex;
    type Complex64 = hipDoubleComplex;

    const BASICS: Basics<Self> = Basics {
        name: "hipSOLVER",
        load: hipsolver::load,
        is_available: hipsolver::is_available,
        code: |status| status.0,
        success: HIPSOLVER_STATUS_SUCCESS,
        no_memory: HIPSOLVER_STATUS_ALLOC_FAILED,
        unsupported: [HIPSOLVER_STATUS_NOT_SUPPORTED, HIPSOLVER_STATUS_ARCH_MISMATCH],
        data_types: DATA_TYPES,
    };
}

impl Handled for HipSolver {
    const HANDLING: Handling<Self> = table! { Handling {
        create: hipsolverDnCreate, destroy: hipsolverDnDestroy;
        set_stream: Some(set_stream!(hipsolverDnSetStream -> hipsolverStatus_t)),
    }};
}

impl Solver for HipSolver {
    type Blas = HipBlas;
    type Job = hipsolverEigMode_t;

    const JOBS: [Self::Job; 2] = [HIPSOLVER_EIG_MODE_NOVECTOR, HIPSOLVER_EIG_MODE_VECTOR];
    const F32: SolverRoutines<Self, f32, f32> = table! { SolverRoutines {
        getrf_len: hipsolverDnSgetrf_bufferSize, getrf: hipsolverDnSgetrf,
        getrs: hipsolverDnSgetrs, potrf_len: hipsolverDnSpotrf_bufferSize,
        potrf: hipsolverDnSpotrf, potrf_batched: hipsolverDnSpotrfBatched,
        geqrf_len: hipsolverDnSgeqrf_bufferSize, geqrf: hipsolverDnSgeqrf,
        orgqr_len: hipsolverDnSorgqr_bufferSize, orgqr: hipsolverDnSorgqr,
        ormqr_len: hipsolverDnSormqr_bufferSize, ormqr: hipsolverDnSormqr,
        syevd_len: hipsolverDnSsyevd_bufferSize, syevd: hipsolverDnSsyevd,
        gesvd_len: hipsolverDnSgesvd_bufferSize, gesvd: hipsolverDnSgesvd,
    }};
    const F64: SolverRoutines<Self, f64, f64> = table! { SolverRoutines {
        getrf_len: hipsolverDnDgetrf_bufferSize, getrf: hipsolverDnDgetrf,
        getrs: hipsolverDnDgetrs, potrf_len: hipsolverDnDpotrf_bufferSize,
        potrf: hipsolverDnDpotrf, potrf_batched: hipsolverDnDpotrfBatched,
        geqrf_len: hipsolverDnDgeqrf_bufferSize, geqrf: hipsolverDnDgeqrf,
        orgqr_len: hipsolverDnDorgqr_bufferSize, orgqr: hipsolverDnDorgqr,
        ormqr_len: hipsolverDnDormqr_bufferSize, ormqr: hipsolverDnDormqr,
        syevd_len: hipsolverDnDsyevd_bufferSize, syevd: hipsolverDnDsyevd,
        gesvd_len: hipsolverDnDgesvd_bufferSize, gesvd: hipsolverDnDgesvd,
    }};
    const C32: SolverRoutines<Self, hipComplex, f32> = table! { SolverRoutines {
        getrf_len: hipsolverDnCgetrf_bufferSize, getrf: hipsolverDnCgetrf,
        getrs: hipsolverDnCgetrs, potrf_len: hipsolverDnCpotrf_bufferSize,
        potrf: hipsolverDnCpotrf, potrf_batched: hipsolverDnCpotrfBatched,
        geqrf_len: hipsolverDnCgeqrf_bufferSize, geqrf: hipsolverDnCgeqrf,
        orgqr_len: hipsolverDnCungqr_bufferSize, orgqr: hipsolverDnCungqr,
        ormqr_len: hipsolverDnCunmqr_bufferSize, ormqr: hipsolverDnCunmqr,
        syevd_len: hipsolverDnCheevd_bufferSize, syevd: hipsolverDnCheevd,
        gesvd_len: hipsolverDnCgesvd_bufferSize, gesvd: hipsolverDnCgesvd,
    }};
    const C64: SolverRoutines<Self, hipDoubleComplex, f64> = table! { SolverRoutines {
        getrf_len: hipsolverDnZgetrf_bufferSize, getrf: hipsolverDnZgetrf,
        getrs: hipsolverDnZgetrs, potrf_len: hipsolverDnZpotrf_bufferSize,
        potrf: hipsolverDnZpotrf, potrf_batched: hipsolverDnZpotrfBatched,
        geqrf_len: hipsolverDnZgeqrf_bufferSize, geqrf: hipsolverDnZgeqrf,
        orgqr_len: hipsolverDnZungqr_bufferSize, orgqr: hipsolverDnZungqr,
        ormqr_len: hipsolverDnZunmqr_bufferSize, ormqr: hipsolverDnZunmqr,
        syevd_len: hipsolverDnZheevd_bufferSize, syevd: hipsolverDnZheevd,
        gesvd_len: hipsolverDnZgesvd_bufferSize, gesvd: hipsolverDnZgesvd,
    }};

    /// Such a routine would use the workspace of the call before, which may be gone. If this one is too
    /// small, it allocates its own.
    unsafe fn lend_workspace(handle: *mut c_void, scratch: Scratch) -> Outcome {
        // SAFETY: the handle is also rocBLAS's, and the scratch has that size.
        let status = unsafe { set_workspace(handle, scratch.at as _, scratch.bytes) };
        HipBlas::check(status, "rocblas_set_workspace")
    }
}
