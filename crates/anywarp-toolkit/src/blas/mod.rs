//! cuBLAS and cuBLASLt, over `anywarp-linalg` and two kernels for what that doesn't do.

mod descriptors;
mod handles;
mod lt;
mod matrix;
mod products;
mod routines;
mod triangles;
mod typed;

use crate::abi::*;
use crate::boundary::{Library, Prototype};
use crate::status::{Result, Status};
pub(crate) use handles::cublasHandle_t;

pub(crate) const BLAS: Library = Library { name: "cuBLAS", status: "cublasStatus_t", report };
pub(crate) const LT: Library = Library { name: "cuBLASLt", ..BLAS };

pub(crate) const FUNCTIONS: &[&[Prototype]] = &[
    handles::FUNCTIONS,
    typed::FUNCTIONS,
    typed::singles::FUNCTIONS,
    typed::doubles::FUNCTIONS,
    typed::complex_singles::FUNCTIONS,
    typed::complex_doubles::FUNCTIONS,
    crate::solver::BLAS_FUNCTIONS[0],
    crate::solver::BLAS_FUNCTIONS[1],
    crate::solver::BLAS_FUNCTIONS[2],
    crate::solver::BLAS_FUNCTIONS[3],
];
pub(crate) const LT_FUNCTIONS: &[&[Prototype]] = &[lt::FUNCTIONS];

pub(crate) fn stream_of(handle: cublasHandle_t) -> Result<cudaStream_t> {
    handles::settings(handle).map(|it| it.stream)
}

fn report(status: Status) -> c_int {
    let own = match status {
        Status::Own(_) => status,
        cudaErrorInvalidValue | cudaErrorInvalidPitchValue => CUBLAS_STATUS_INVALID_VALUE,
        cudaErrorMemoryAllocation => CUBLAS_STATUS_ALLOC_FAILED,
        cudaErrorNotSupported => CUBLAS_STATUS_NOT_SUPPORTED,
        cudaErrorNoDevice | cudaErrorInitializationError => CUBLAS_STATUS_NOT_INITIALIZED,
        _ => CUBLAS_STATUS_EXECUTION_FAILED,
    };
    own.code()
}
