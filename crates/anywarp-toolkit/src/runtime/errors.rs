//! The last error, and the names of errors.

use super::RUNTIME;
use crate::abi::*;
use crate::boundary::functions;
use crate::status::{Status, ensure};
use anywarp_pool::sync::lock;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::ffi::CString;
use std::sync::Mutex;

thread_local! {
    static LAST: Cell<Status> = const { Cell::new(cudaSuccess) };
}

pub(super) fn report(status: Status) -> c_int {
    if matches!(status, Status::Cuda(_)) && status != cudaErrorNotReady {
        LAST.set(status);
    }
    status.code()
}

/// Returns an error without making it the last one.
fn again(status: Status) -> crate::status::Result {
    // Work that was refused may have been another library's, of which the runtime would never tell.
    let status = crate::device::stuck().filter(|&it| it == cudaErrorNotSupported).unwrap_or(status);
    ensure(status == cudaSuccess, Status::Own(status.code()))
}

functions! {
    RUNTIME;
    fn cudaGetLastError | hipGetLastError () { again(LAST.replace(cudaSuccess)) }
    fn cudaPeekAtLastError | hipPeekAtLastError () { again(LAST.get()) }
}

/// A C string that lasts as long as the process.
pub(crate) fn lasting(text: &str) -> *const c_char {
    static ALL: Mutex<BTreeSet<CString>> = Mutex::new(BTreeSet::new());
    let (text, mut all) = (CString::new(text).unwrap_or_default(), lock(&ALL));
    all.insert(text.clone());
    all.get(&text).map_or(std::ptr::null(), |it| it.as_ptr())
}

const UNKNOWN: &str = "unrecognized error code";

/// Programs search for a few of CUDA's phrases. The rest are the words of the error's name.
pub(crate) fn meaning(code: c_int) -> Option<String> {
    let name = RUNTIME_STATUSES[0].name_of(code)?;
    let phrase = match Status::Cuda(code) {
        cudaSuccess => "no error",
        cudaErrorInvalidValue => "invalid argument",
        cudaErrorMemoryAllocation => "out of memory",
        cudaErrorInvalidDevice => "invalid device ordinal",
        cudaErrorNotReady => "device not ready",
        cudaErrorIllegalAddress => "an illegal memory access was encountered",
        cudaErrorAssert => "device-side assert triggered",
        cudaErrorLaunchFailure => "unspecified launch failure",
        cudaErrorNotSupported => "operation not supported",
        _ => "",
    };
    let spaced = name.trim_start_matches("cudaError").chars().flat_map(|it| {
        [it.is_ascii_uppercase().then_some(' '), Some(it.to_ascii_lowercase())]
            .into_iter()
            .flatten()
    });
    Some(if phrase.is_empty() { spaced.skip(1).collect() } else { phrase.into() })
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetErrorName(code: c_int) -> *const c_char {
    lasting(RUNTIME_STATUSES[0].name_of(code).unwrap_or(UNKNOWN))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetErrorString(code: c_int) -> *const c_char {
    lasting(meaning(code).as_deref().unwrap_or(UNKNOWN))
}

#[unsafe(no_mangle)]
extern "C" fn hipGetErrorName(code: c_int) -> *const c_char {
    let name = match Status::Cuda(code) {
        cudaErrorMemoryAllocation => "cudaErrorOutOfMemory",
        cudaErrorInvalidResourceHandle => "cudaErrorInvalidHandle",
        _ => RUNTIME_STATUSES[0].name_of(code).unwrap_or("cudaErrorUnknown"),
    };
    lasting(&name.replacen("cuda", "hip", 1))
}

#[unsafe(no_mangle)]
extern "C" fn hipGetErrorString(code: c_int) -> *const c_char {
    cudaGetErrorString(code)
}
