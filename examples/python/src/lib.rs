//! A Python module that runs a kernel in place on any array that speaks DLPack: NumPy's on the CPU,
//! and PyTorch's or CuPy's on a GPU.
//!
//! ```python
//! import scale
//! scale.scale(x, 2.0)  # x *= 2, with no copy, and on a GPU with no wait
//! ```

mod capsule;

use anywarp::dlpack::{self, Abi, ManagedTensor, ReadOnlyTensor};
use anywarp::{Context, Function, Grid, Source, Stream, Tensor};
use pyo3::exceptions::{PyBufferError, PyRuntimeError};
use pyo3::prelude::*;
use std::sync::Mutex;

const KERNEL: &str = "
    __global__ void scale(float* x, float factor, size_t n) {
        size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) x[i] *= factor;
    }";

/// The kernel, for each device that has been used.
static KERNELS: Mutex<Vec<Function>> = Mutex::new(Vec::new());

fn exception(error: impl Into<anywarp::Error>) -> PyErr {
    let error = error.into();
    match error.kind() {
        anywarp::ErrorKind::InvalidArgument => PyBufferError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}

fn kernel((kind, number): (i32, i32)) -> anywarp::Result<Function> {
    let device = dlpack::device_from_numbers(kind, number)?;
    let mut kernels = KERNELS.lock().unwrap();
    if let Some(kernel) = kernels.iter().find(|kernel| *kernel.context().device() == device) {
        return Ok(kernel.clone());
    }
    let module = Context::new(&device)?.compile(Source::text("scale.cu", KERNEL))?;
    kernels.push(module.function("scale")?);
    Ok(kernels[kernels.len() - 1].clone())
}

/// Takes an array from its library, which makes it ready on the stream that is returned.
fn take(array: &Bound<'_, PyAny>) -> PyResult<(ManagedTensor, Stream, Function)> {
    let device = array.call_method0("__dlpack_device__")?.extract()?;
    let kernel = array.py().detach(|| kernel(device)).map_err(exception)?;
    let stream = kernel.context().default_stream();
    Ok((capsule::take(array, dlpack::stream_number(&stream))?, stream, kernel))
}

/// Multiplies a contiguous float32 array by `factor` in place, and returns a view of it.
///
/// On a GPU, later work on `stream` sees the result; by default that is the default stream. So does
/// the current stream of a library that takes the view with `from_dlpack`.
#[pyfunction]
#[pyo3(signature = (array, factor, *, stream = None))]
fn scale(array: &Bound<'_, PyAny>, factor: f32, stream: Option<i64>) -> PyResult<View> {
    let (managed, ours, kernel) = take(array)?;
    // Deleters take the interpreter's lock, so nothing may wait for the device while holding it.
    // SAFETY: the producer was given our stream, and the Python caller promises that `stream` is a
    // live one. The kernel touches x[..n] only.
    let work = || unsafe {
        let mut tensor = managed.into_tensor::<f32>(&ours)?;
        let n = tensor.len();
        ours.launch(&kernel, Grid::cover(n, 256), (&mut tensor.as_buffer_mut()?, factor, n))?;
        dlpack::hand_over(&tensor, &ours, stream)?;
        Ok::<_, anywarp::Error>(View { elements: Elements::Writable(tensor), stream: ours.clone() })
    };
    array.py().detach(work).map_err(exception)
}

/// A view of a float32 array of any layout, which is read-only if that is.
#[pyfunction]
fn view(array: &Bound<'_, PyAny>) -> PyResult<View> {
    let (managed, stream, _) = take(array)?;
    // SAFETY: the producer was given our stream.
    let elements = unsafe {
        match managed.is_read_only() {
            true => managed.into_read_only_tensor(&stream).map(Elements::ReadOnly),
            false => managed.into_tensor(&stream).map(Elements::Writable),
        }
    };
    Ok(View { elements: elements.map_err(exception)?, stream })
}

enum Elements {
    Writable(Tensor<f32>),
    ReadOnly(ReadOnlyTensor<f32>),
}

/// An array that other libraries take with `from_dlpack`.
#[pyclass(frozen)]
struct View {
    elements: Elements,
    stream: Stream,
}

#[pymethods]
impl View {
    fn __dlpack_device__(&self) -> (i32, i32) {
        dlpack::device_numbers(self.stream.context().device())
    }

    #[pyo3(signature = (*, stream = None, max_version = None, dl_device = None, copy = None))]
    fn __dlpack__<'py>(
        &self,
        py: Python<'py>,
        stream: Option<i64>,
        max_version: Option<(u32, u32)>,
        dl_device: Option<(i32, i32)>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if copy == Some(true) || dl_device.is_some_and(|to| to != self.__dlpack_device__()) {
            return Err(PyBufferError::new_err("a view is never copied; take it as it is first"));
        }
        let abi = if max_version >= Some((1, 0)) { Abi::Versioned } else { Abi::Legacy };
        // SAFETY: the protocol makes `stream` a live one, and a view submits no more work.
        let managed = py.detach(|| unsafe {
            match &self.elements {
                Elements::Writable(tensor) => tensor.share().into_dlpack(&self.stream, stream, abi),
                Elements::ReadOnly(tensor) => tensor.to_dlpack(&self.stream, stream, abi),
            }
        });
        capsule::give(py, managed.map_err(exception)?)
    }
}

/// Waits for every kernel, and gives back the arrays that are no longer used.
#[pyfunction]
fn synchronize(py: Python<'_>) -> PyResult<()> {
    let wait = || {
        let kernels = KERNELS.lock().unwrap().clone();
        kernels.iter().try_for_each(|kernel| kernel.context().synchronize())
    };
    py.detach(wait).map_err(exception)
}

#[pymodule(name = "scale")]
fn define(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(scale, module)?)?;
    module.add_function(wrap_pyfunction!(view, module)?)?;
    module.add_function(wrap_pyfunction!(synchronize, module)?)?;
    // A deleter on anywarp's thread must not meet an interpreter that is shutting down.
    module.py().import("atexit")?.call_method1("register", (module.getattr("synchronize")?,))?;
    Ok(())
}
