//! DLPack tensors in Python's capsules. Whoever takes one renames it, and so owns the tensor.

use anywarp::dlpack::{Abi, ManagedTensor};
use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::ffi::CStr;

/// A capsule's name while it has the tensor, and afterwards.
fn names(abi: Abi) -> (&'static CStr, &'static CStr) {
    match abi {
        Abi::Legacy => (c"dltensor", c"used_dltensor"),
        _ => (c"dltensor_versioned", c"used_dltensor_versioned"),
    }
}

/// # Safety
/// The object is alive, and the thread is attached to the interpreter.
unsafe fn open(capsule: *mut ffi::PyObject) -> Option<anywarp::Result<ManagedTensor>> {
    // SAFETY: the caller promises a live object and an attached thread. By DLPack's protocol a
    // capsule of that name holds that struct, and renaming it makes this its only owner.
    unsafe {
        let is_named = |&abi: &Abi| ffi::PyCapsule_IsValid(capsule, names(abi).0.as_ptr()) != 0;
        let abi = [Abi::Versioned, Abi::Legacy].into_iter().find(is_named)?;
        let pointer = ffi::PyCapsule_GetPointer(capsule, names(abi).0.as_ptr());
        ffi::PyCapsule_SetName(capsule, names(abi).1.as_ptr());
        Some(ManagedTensor::from_raw(pointer, abi))
    }
}

/// Asks an array for its tensor, ready on `stream`.
pub fn take(array: &Bound<'_, PyAny>, stream: Option<i64>) -> PyResult<ManagedTensor> {
    let options = PyDict::new(array.py());
    options.set_item("stream", stream)?;
    options.set_item("max_version", (1, 1))?;
    let capsule = match array.call_method("__dlpack__", (), Some(&options)) {
        // A producer from before version 1.
        Err(error) if error.is_instance_of::<PyTypeError>(array.py()) => {
            options.del_item("max_version")?;
            array.call_method("__dlpack__", (), Some(&options))
        }
        result => result,
    }?;
    // SAFETY: `capsule` keeps it alive.
    let managed = unsafe { open(capsule.as_ptr()) };
    managed
        .ok_or_else(|| PyTypeError::new_err("__dlpack__ returned no unused DLPack capsule"))?
        .map_err(crate::exception)
}

/// Wraps a tensor, which is deleted with the capsule if nobody takes it.
pub fn give(py: Python<'_>, managed: ManagedTensor) -> PyResult<Bound<'_, PyAny>> {
    unsafe extern "C" fn destroy(capsule: *mut ffi::PyObject) {
        // SAFETY: the interpreter calls this, before it frees the capsule.
        drop(unsafe { open(capsule) });
    }
    let name = names(managed.abi()).0.as_ptr();
    // SAFETY: the name is static, and the call returns a new reference or sets an error.
    unsafe {
        Bound::from_owned_ptr_or_err(
            py,
            ffi::PyCapsule_New(managed.into_raw(), name, Some(destroy)),
        )
    }
}
