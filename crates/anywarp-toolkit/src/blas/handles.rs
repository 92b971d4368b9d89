//! A handle and its settings, the library's version and statuses, and its copies.

use super::BLAS;
use crate::abi::*;
use crate::boundary::functions;
use crate::handle::{Handle, Object};
use crate::runtime::copies::rows;
use crate::runtime::errors::lasting;
use crate::runtime::session;
use crate::status::{Result, Status, valid};
use anywarp_linalg::Compute;
use anywarp_pool::sync::lock;
use std::sync::Mutex;

/// The settings of a handle.
#[derive(Clone, Copy)]
pub(crate) struct Blas {
    pub(super) stream: cudaStream_t,
    pub(super) pointer_mode: cublasPointerMode_t,
    pub(super) math: cublasMath_t,
    pub(super) atomics: cublasAtomicsMode_t,
}

impl Object for Mutex<Blas> {
    const UNKNOWN: Status = CUBLAS_STATUS_NOT_INITIALIZED;
    const IS_THE_DEVICES: bool = false;
}

pub(crate) type cublasHandle_t = Handle<Mutex<Blas>>;

pub(super) fn settings(handle: cublasHandle_t) -> Result<Blas> {
    handle.get().map(|it| *lock(&it))
}

impl Blas {
    pub(super) fn compute(&self) -> Compute {
        if self.math & 15 == CUBLAS_TF32_TENSOR_OP_MATH { Compute::Tf32 } else { Compute::Full }
    }
}

/// Each side is an address and the items from one of its columns to the next.
fn transfer(
    size: [c_int; 3],
    to: (usize, c_int),
    from: (usize, c_int),
    stream: Option<cudaStream_t>,
) -> Result {
    let [height, columns, item] = size;
    valid(height >= 0 && columns >= 0 && item > 0 && to.1 > 0 && from.1 > 0)?;
    let (bytes, session) = (|count: c_int| count as usize * item as usize, session()?);
    let size = [bytes(height), columns as usize];
    let work = rows([to.0, bytes(to.1)], [from.0, bytes(from.1)], size, cudaMemcpyDefault)?;
    match stream {
        Some(stream) => session.submit(stream, work),
        None => session.perform(work),
    }
}

functions! {
    BLAS;
    fn cublasCreate_v2(handle: Out<cublasHandle_t>) {
        let settings = Blas { stream: Handle::NULL, pointer_mode: 0, math: 0, atomics: 0 };
        handle.make(|| session().map(|_| Handle::new(Mutex::new(settings))))
    }
    fn cublasDestroy_v2(handle: cublasHandle_t) { handle.take().map(drop) }
    fn cublasGetVersion_v2(_handle: cublasHandle_t, version: Out<c_int>) { version.set(130_000) }
    fn cublasGetProperty(part: libraryPropertyType, value: Out<c_int>) { value.set(if part == MAJOR_VERSION { 13 } else { 0 }) }

    fn cublasSetStream_v2(handle: cublasHandle_t, stream: cudaStream_t) { handle.get().map(|it| lock(&it).stream = stream) }
    fn cublasGetStream_v2(handle: cublasHandle_t, stream: Out<cudaStream_t>) { stream.set(settings(handle)?.stream) }
    fn cublasSetPointerMode_v2(handle: cublasHandle_t, mode: cublasPointerMode_t) {
        handle.get().and_then(|it| valid(matches!(mode, 0 | 1)).map(|()| lock(&it).pointer_mode = mode))
    }
    fn cublasGetPointerMode_v2(handle: cublasHandle_t, mode: Out<cublasPointerMode_t>) { mode.set(settings(handle)?.pointer_mode) }
    fn cublasSetMathMode(handle: cublasHandle_t, mode: cublasMath_t) { handle.get().map(|it| lock(&it).math = mode) }
    fn cublasGetMathMode(handle: cublasHandle_t, mode: Out<cublasMath_t>) { mode.set(settings(handle)?.math) }
    fn cublasSetAtomicsMode(handle: cublasHandle_t, mode: cublasAtomicsMode_t) { handle.get().map(|it| lock(&it).atomics = mode) }
    fn cublasGetAtomicsMode(handle: cublasHandle_t, mode: Out<cublasAtomicsMode_t>) { mode.set(settings(handle)?.atomics) }
    /// Routines allocate what they need.
    fn cublasSetWorkspace_v2(handle: cublasHandle_t, _memory: Pointer, _bytes: usize) { handle.get().map(drop) }

    fn cublasSetVector | cublasGetVector (len: c_int, item: c_int, from: ConstPointer, from_step: c_int, to: Pointer, to_step: c_int) {
        transfer([1, len, item], (to, to_step), (from, from_step), None)
    }
    fn cublasSetVectorAsync | cublasGetVectorAsync (
        len: c_int, item: c_int, from: ConstPointer, from_step: c_int, to: Pointer, to_step: c_int, stream: cudaStream_t,
    ) {
        transfer([1, len, item], (to, to_step), (from, from_step), Some(stream))
    }
    fn cublasSetMatrix | cublasGetMatrix (
        height: c_int, columns: c_int, item: c_int, from: ConstPointer, from_lead: c_int, to: Pointer, to_lead: c_int,
    ) {
        transfer([height, columns, item], (to, to_lead), (from, from_lead), None)
    }
    fn cublasSetMatrixAsync | cublasGetMatrixAsync (
        height: c_int, columns: c_int, item: c_int, from: ConstPointer, from_lead: c_int, to: Pointer, to_lead: c_int,
        stream: cudaStream_t,
    ) {
        transfer([height, columns, item], (to, to_lead), (from, from_lead), Some(stream))
    }
}

/// Both libraries' names and descriptions of a status are its name.
macro_rules! status_texts {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name(status: c_int) -> *const c_char {
            lasting(BLAS_STATUSES[0].name_of(status).unwrap_or("an unknown status"))
        }
    )*};
}

status_texts!(cublasGetStatusName cublasGetStatusString cublasLtGetStatusName cublasLtGetStatusString);

#[unsafe(no_mangle)]
extern "C" fn cublasLtGetVersion() -> usize {
    130_000
}
