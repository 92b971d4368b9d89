//! cuSOLVER's dense routines and cuBLAS's batched LU, over `anywarp-linalg`. They need no workspace of the
//! program's.

mod routines;
mod typed;

use crate::abi::*;
use crate::boundary::{Library, Prototype, functions};
use crate::handle::{Handle, Object};
use crate::runtime::session;
use crate::status::{Result, Status};
use anywarp_pool::sync::lock;
use std::sync::Mutex;
pub(crate) use typed::BLAS_FUNCTIONS;

pub(crate) const SOLVER: Library = Library { name: "cuSOLVER", status: "cusolverStatus_t", report };

pub(crate) const ALL_FUNCTIONS: &[&[Prototype]] = &[
    FUNCTIONS,
    typed::singles::FUNCTIONS,
    typed::doubles::FUNCTIONS,
    typed::complex_singles::FUNCTIONS,
    typed::complex_doubles::FUNCTIONS,
];

fn report(status: Status) -> c_int {
    let own = match status {
        Status::Own(_) => status,
        cudaErrorInvalidValue => CUSOLVER_STATUS_INVALID_VALUE,
        cudaErrorMemoryAllocation => CUSOLVER_STATUS_ALLOC_FAILED,
        cudaErrorNotSupported => CUSOLVER_STATUS_NOT_SUPPORTED,
        cudaErrorNoDevice | cudaErrorInitializationError => CUSOLVER_STATUS_NOT_INITIALIZED,
        _ => CUSOLVER_STATUS_EXECUTION_FAILED,
    };
    own.code()
}

/// A handle's stream.
pub(crate) struct Solver(Mutex<cudaStream_t>);

impl Object for Solver {
    const UNKNOWN: Status = CUSOLVER_STATUS_NOT_INITIALIZED;
    const IS_THE_DEVICES: bool = false;
}

type cusolverDnHandle_t = Handle<Solver>;

fn stream_of(handle: cusolverDnHandle_t) -> Result<cudaStream_t> {
    handle.get().map(|it| *lock(&it.0))
}

functions! {
    SOLVER;
    fn cusolverDnCreate(handle: Out<cusolverDnHandle_t>) { handle.make(|| session().map(|_| Handle::new(Solver(Mutex::new(Handle::NULL))))) }
    fn cusolverDnDestroy(handle: cusolverDnHandle_t) { handle.take().map(drop) }
    fn cusolverDnSetStream(handle: cusolverDnHandle_t, stream: cudaStream_t) { handle.get().map(|it| *lock(&it.0) = stream) }
    fn cusolverDnGetStream(handle: cusolverDnHandle_t, stream: Out<cudaStream_t>) { stream.set(stream_of(handle)?) }
    fn cusolverGetVersion(version: Out<c_int>) { version.set(12_000) }
    fn cusolverGetProperty(part: libraryPropertyType, value: Out<c_int>) { value.set(if part == MAJOR_VERSION { 12 } else { 0 }) }
}
