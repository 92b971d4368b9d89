//! cuSOLVER.

use super::{CuBlas, DATA_TYPES};
use crate::gpu::driver::{Api, Basics, Handled, Handling, Solver, SolverRoutines, named, table};
use anywarp_cuda_sys::cusolver::{self, *};
use anywarp_cuda_sys::driver::CUstream_st;
use anywarp_cuda_sys::library_types::*;

pub(crate) enum CuSolver {}

impl Api for CuSolver {
    type Handle = cusolverDnContext;
    type Stream = CUstream_st;
    type Status = cusolverStatus_t;
    type DataType = cudaDataType;
    type Complex32 = cuComplex;
    type Complex64 = cuDoubleComplex;

    const BASICS: Basics<Self> = Basics {
        name: "cuSOLVER",
        load: cusolver::load,
        is_available: cusolver::is_available,
        code: |status| status.0,
        success: CUSOLVER_STATUS_SUCCESS,
        no_memory: CUSOLVER_STATUS_ALLOC_FAILED,
        unsupported: [CUSOLVER_STATUS_NOT_SUPPORTED, CUSOLVER_STATUS_ARCH_MISMATCH],
        data_types: DATA_TYPES,
    };
}

impl Handled for CuSolver {
    const HANDLING: Handling<Self> = table! { Handling {
        create: cusolverDnCreate, destroy: cusolverDnDestroy;
        set_stream: Some(named!(cusolverDnSetStream)),
    }};
}

impl Solver for CuSolver {
    type Blas = CuBlas;
    type Job = cusolverEigMode_t;

    const JOBS: [Self::Job; 2] = [CUSOLVER_EIG_MODE_NOVECTOR, CUSOLVER_EIG_MODE_VECTOR];
    const F32: SolverRoutines<Self, f32, f32> = table! { SolverRoutines {
        getrf_len: cusolverDnSgetrf_bufferSize, getrf: cusolverDnSgetrf,
        getrs: cusolverDnSgetrs, potrf_len: cusolverDnSpotrf_bufferSize,
        potrf: cusolverDnSpotrf, potrf_batched: cusolverDnSpotrfBatched,
        geqrf_len: cusolverDnSgeqrf_bufferSize, geqrf: cusolverDnSgeqrf,
        orgqr_len: cusolverDnSorgqr_bufferSize, orgqr: cusolverDnSorgqr,
        ormqr_len: cusolverDnSormqr_bufferSize, ormqr: cusolverDnSormqr,
        syevd_len: cusolverDnSsyevd_bufferSize, syevd: cusolverDnSsyevd,
        gesvd_len: cusolverDnSgesvd_bufferSize, gesvd: cusolverDnSgesvd,
    }};
    const F64: SolverRoutines<Self, f64, f64> = table! { SolverRoutines {
        getrf_len: cusolverDnDgetrf_bufferSize, getrf: cusolverDnDgetrf,
        getrs: cusolverDnDgetrs, potrf_len: cusolverDnDpotrf_bufferSize,
        potrf: cusolverDnDpotrf, potrf_batched: cusolverDnDpotrfBatched,
        geqrf_len: cusolverDnDgeqrf_bufferSize, geqrf: cusolverDnDgeqrf,
        orgqr_len: cusolverDnDorgqr_bufferSize, orgqr: cusolverDnDorgqr,
        ormqr_len: cusolverDnDormqr_bufferSize, ormqr: cusolverDnDormqr,
        syevd_len: cusolverDnDsyevd_bufferSize, syevd: cusolverDnDsyevd,
        gesvd_len: cusolverDnDgesvd_bufferSize, gesvd: cusolverDnDgesvd,
    }};
    const C32: SolverRoutines<Self, cuComplex, f32> = table! { SolverRoutines {
        getrf_len: cusolverDnCgetrf_bufferSize, getrf: cusolverDnCgetrf,
        getrs: cusolverDnCgetrs, potrf_len: cusolverDnCpotrf_bufferSize,
        potrf: cusolverDnCpotrf, potrf_batched: cusolverDnCpotrfBatched,
        geqrf_len: cusolverDnCgeqrf_bufferSize, geqrf: cusolverDnCgeqrf,
        orgqr_len: cusolverDnCungqr_bufferSize, orgqr: cusolverDnCungqr,
        ormqr_len: cusolverDnCunmqr_bufferSize, ormqr: cusolverDnCunmqr,
        syevd_len: cusolverDnCheevd_bufferSize, syevd: cusolverDnCheevd,
        gesvd_len: cusolverDnCgesvd_bufferSize, gesvd: cusolverDnCgesvd,
    }};
    const C64: SolverRoutines<Self, cuDoubleComplex, f64> = table! { SolverRoutines {
        getrf_len: cusolverDnZgetrf_bufferSize, getrf: cusolverDnZgetrf,
        getrs: cusolverDnZgetrs, potrf_len: cusolverDnZpotrf_bufferSize,
        potrf: cusolverDnZpotrf, potrf_batched: cusolverDnZpotrfBatched,
        geqrf_len: cusolverDnZgeqrf_bufferSize, geqrf: cusolverDnZgeqrf,
        orgqr_len: cusolverDnZungqr_bufferSize, orgqr: cusolverDnZungqr,
        ormqr_len: cusolverDnZunmqr_bufferSize, ormqr: cusolverDnZunmqr,
        syevd_len: cusolverDnZheevd_bufferSize, syevd: cusolverDnZheevd,
        gesvd_len: cusolverDnZgesvd_bufferSize, gesvd: cusolverDnZgesvd,
    }};
}
