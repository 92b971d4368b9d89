//! Tensors to and from other libraries with no copy, through
//! [DLPack](https://dmlc.github.io/dlpack/latest/).
//!
//! To take a tensor, give its producer [`stream_number`], wrap what it returns in a
//! [`ManagedTensor`], and call [`ManagedTensor::into_tensor`]. To give one, call
//! [`Tensor::into_dlpack`] with the consumer's stream number. Leases don't cross over: the
//! hand-over is the only ordering between the two sides.

mod abi;
mod export;
mod import;

#[cfg(doc)]
use crate::Tensor;
use crate::{Device, ElementType, Error, ReadOnlyBuffer, Result, Stream, TensorBase};
use abi::{Description, Legacy, Versioned};
pub use export::hand_over;
use std::ffi::c_void;
use std::fmt;
use std::ptr::NonNull;

/// Which of DLPack's two structs holds a tensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Abi {
    /// `DLManagedTensorVersioned`, in a Python capsule named `dltensor_versioned`.
    Versioned,
    /// `DLManagedTensor`, in a capsule named `dltensor`. It can't be marked read-only.
    Legacy,
}

/// A tensor that owns its storage, and can only read it.
pub type ReadOnlyTensor<T> = TensorBase<ReadOnlyBuffer<T>>;

/// A DLPack tensor that is owned. Dropping it calls its deleter.
pub struct ManagedTensor {
    pointer: NonNull<c_void>,
    abi: Abi,
}

// SAFETY: `from_raw`'s caller promises that the deleter may run on any thread.
unsafe impl Send for ManagedTensor {}
// SAFETY: a shared reference only reads the struct.
unsafe impl Sync for ManagedTensor {}

impl ManagedTensor {
    /// Takes over a DLPack tensor. One of another major version is deleted and refused, as the
    /// protocol asks.
    ///
    /// # Safety
    /// `pointer` is null or to a struct of that kind, which with its shape and strides stays as it
    /// is until its deleter runs. Nobody else calls the deleter, and it may run on any thread.
    pub unsafe fn from_raw(pointer: *mut c_void, abi: Abi) -> Result<Self> {
        let pointer = NonNull::new(pointer)
            .ok_or_else(|| Error::invalid("a null pointer is not a DLPack tensor"))?;
        let managed = Self { pointer, abi };
        if abi == Abi::Versioned {
            // SAFETY: every version starts with this field.
            let [major, minor] = unsafe { pointer.cast::<[u32; 2]>().read() };
            if major != abi::VERSION[0] {
                return Err(Error::invalid(format!(
                    "the tensor is of DLPack {major}.{minor}; ask its producer for version 1"
                )));
            }
        }
        Ok(managed)
    }

    /// Gives up the struct, whose deleter the receiver must call, once.
    pub fn into_raw(self) -> *mut c_void {
        std::mem::ManuallyDrop::new(self).pointer.as_ptr()
    }

    /// Which struct it is.
    pub fn abi(&self) -> Abi {
        self.abi
    }

    /// Whether its producer forbids writing it.
    pub fn is_read_only(&self) -> bool {
        // SAFETY: `abi` says that the struct is a `Versioned`, `from_raw` has checked its major
        // version, and it lives until the deleter runs.
        self.abi == Abi::Versioned
            && unsafe { self.pointer.cast::<Versioned>().as_ref() }.flags & abi::READ_ONLY != 0
    }

    /// The type of its elements, if anywarp has that type.
    pub fn element_type(&self) -> Option<ElementType> {
        self.description().dtype.element()
    }

    /// The device that can use it.
    pub fn device(&self) -> Result<Device> {
        device_from_numbers(self.description().device_type, self.description().device_id)
    }

    fn description(&self) -> &Description {
        // SAFETY: `abi` says which struct it is, `from_raw` has checked its major version, and it
        // lives until the deleter runs.
        unsafe {
            match self.abi {
                Abi::Versioned => &self.pointer.cast::<Versioned>().as_ref().tensor,
                Abi::Legacy => &self.pointer.cast::<Legacy>().as_ref().tensor,
            }
        }
    }
}

impl Drop for ManagedTensor {
    fn drop(&mut self) {
        let pointer = self.pointer.as_ptr();
        // SAFETY: every version has the deleter there, and only this calls it.
        unsafe {
            let deleter = match self.abi {
                Abi::Versioned => (*pointer.cast::<Versioned>()).deleter,
                Abi::Legacy => (*pointer.cast::<Legacy>()).deleter,
            };
            deleter.into_iter().for_each(|deleter| deleter(pointer));
        }
    }
}

impl fmt::Debug for ManagedTensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ManagedTensor({:?} at {:p})", self.abi, self.pointer)
    }
}

/// A device's type and number, as `__dlpack_device__` returns them.
pub fn device_numbers(device: &Device) -> (i32, i32) {
    match device.id().split_once(':').map(|(vendor, number)| (vendor, number.parse())) {
        Some(("cuda", Ok(number))) => (abi::CUDA, number),
        Some(("hip", Ok(number))) => (abi::ROCM, number),
        _ => (abi::CPU, 0),
    }
}

/// The device that can use memory of this type and number. For pinned memory it is the CPU.
pub fn device_from_numbers(device_type: i32, number: i32) -> Result<Device> {
    Device::get(&device_id(device_type, number)?)
}

fn device_id(device_type: i32, number: i32) -> Result<String> {
    match device_type {
        abi::CPU | abi::CUDA_HOST | abi::ROCM_HOST => Ok("cpu".into()),
        abi::CUDA | abi::CUDA_MANAGED => Ok(format!("cuda:{number}")),
        abi::ROCM => Ok(format!("hip:{number}")),
        _ => Err(Error::invalid(format!(
            "the tensor is on a device of DLPack type {device_type}; move it to the CPU, CUDA or ROCm"
        ))),
    }
}

/// What to give a producer as `stream`, so that it makes its tensor ready on this one. The CPU
/// takes none.
pub fn stream_number(stream: &Stream) -> Option<i64> {
    match (device_numbers(stream.context().device()).0, stream.as_raw() as i64) {
        (abi::CPU, _) => None,
        (abi::CUDA, 0) => Some(1),
        (_, number) => Some(number),
    }
}
