//! rocBLAS (`rocblas.h`): the functions that manage a handle's workspace, which hipBLAS lacks. A
//! `hipblasHandle_t` is a [`rocblas_handle`]. This is the rocBLAS that hipBLAS uses, and versions are
//! those of hipBLAS.
//!
//! With no library, or with one that lacks the function, a call returns
//! [`rocblas_status_not_implemented`].

use std::ffi::{c_uint, c_void};

/// The library's state.
pub type rocblas_handle = *mut c_void;

anywarp_loader::open_enum! {
    rocblas_status(c_uint) {
        rocblas_status_success = 0,
        rocblas_status_not_implemented = 2,
    }
}

#[doc(hidden)]
impl anywarp_loader::Status for rocblas_status {
    const NO_LIBRARY: Self = rocblas_status_not_implemented;
    const NO_FUNCTION: Self = rocblas_status_not_implemented;
}

anywarp_loader::declare! {
    ROCBLAS;
    since (0, 1) fn rocblas_set_workspace(
        handle: rocblas_handle, addr: *mut c_void, size: usize,
    ) -> rocblas_status;
    since (0, 1) fn rocblas_start_device_memory_size_query(handle: rocblas_handle) -> rocblas_status;
    since (0, 1) fn rocblas_stop_device_memory_size_query(
        handle: rocblas_handle, size: *mut usize,
    ) -> rocblas_status;
}
