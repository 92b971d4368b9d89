//! Gives a tensor of ours to a consumer, ordered before the consumer's stream.

use super::abi::{self, DataType, Description, Legacy, Versioned};
use super::{Abi, ManagedTensor, ReadOnlyTensor, device_numbers};
use crate::{
    ConflictPolicy, DType, DeviceSlice, Error, RawDeviceBuffer, Result, Stream, Tensor, TensorBase,
};
use anywarp_hal::{self as hal, Mode};
use std::ffi::c_void;
use std::ops::Deref;
use std::ptr::{NonNull, null_mut};

/// Orders a consumer's stream after all work so far on the tensor, and on `stream`. The host
/// doesn't wait, except on the CPU, which has no streams to hand over to.
///
/// `consumer` is DLPack's stream number: a native stream, `None` for the default one, or -1 for no
/// ordering. CUDA also has 1 and 2 for its legacy and per-thread streams, and ROCm 0 for its null
/// stream. After a kernel that worked in place, this hands a tensor back to its producer.
///
/// # Safety
/// Any other number is a live native stream.
pub unsafe fn hand_over<T: DType>(
    tensor: &TensorBase<impl Deref<Target = DeviceSlice<T>>>,
    stream: &Stream,
    consumer: Option<i64>,
) -> Result<()> {
    let (context, span) = (stream.context(), tensor.span()?);
    context.check_same(tensor.context(), "the tensor")?;
    let waiter = match (device_numbers(context.device()).0, consumer) {
        (_, Some(-1)) => return context.state().hasten_all(),
        (abi::CPU, None) => None,
        (abi::CUDA, None) => Some(1),
        (abi::ROCM, None) => Some(0),
        (abi::CUDA, Some(number @ 1..)) | (abi::ROCM, Some(number @ (0 | 3..))) => Some(number),
        (_, Some(number)) => {
            return Err(Error::invalid(format!(
                "DLPack forbids the stream number {number} on {}; pass none for the default",
                context.device().id()
            )));
        }
        (_, None) => None,
    };
    span.raw().check_not_recorded(Mode::Write, "hand this tensor over")?;
    let claim = (!span.is_empty()).then(|| span.raw().claim(Mode::Write));
    let Some(waiter) = waiter else {
        return stream
            .enqueue_as(ConflictPolicy::Wait, claim.as_slice(), &mut |_, _| Ok(()))?
            .wait();
    };
    let event = crate::Event::untimed(context)?;
    let handed = stream.enqueue_as(ConflictPolicy::Wait, claim.as_slice(), &mut |backend, own| {
        // SAFETY: our stream and the event are alive. `waiter` is one of the driver's default
        // streams, or a stream that the caller promises is alive.
        unsafe {
            backend.record_event(own, event.native())?;
            backend.wait_event(hal::Stream(waiter as usize), event.native())
        }
    });
    handed.map(drop)
}

impl<T: DType> Tensor<T> {
    /// Gives the tensor to a consumer with no copy, after a [`hand_over`](super::hand_over). To
    /// keep it too, give a [`share`](Self::share). The storage lives until the deleter has run, and
    /// the work that the consumer had enqueued by then has completed. The deleter never waits for
    /// the device, so on a GPU the memory is reused only after
    /// [`Context::synchronize`](crate::Context::synchronize), or once memory runs short.
    ///
    /// # Safety
    /// As for `hand_over`. The consumer writes only valid values. If the storage has another
    /// handle, the caller orders that one's work against the consumer's.
    pub unsafe fn into_dlpack(
        self,
        stream: &Stream,
        consumer: Option<i64>,
        abi: Abi,
    ) -> Result<ManagedTensor> {
        // SAFETY: the caller promises that `consumer` names a live stream, and that the consumer
        // writes only valid values, in order with any other handle's work.
        unsafe { export(&self, stream, consumer, abi, 0) }
    }

    /// The same tensor, which can no longer be written through this handle.
    pub fn into_read_only(self) -> ReadOnlyTensor<T> {
        self.wrap(crate::DeviceBuffer::into_read_only)
    }
}

impl<T: DType> ReadOnlyTensor<T> {
    /// Like [`Tensor::into_dlpack`], and marks it read-only, so [`Abi::Legacy`] is refused.
    ///
    /// # Safety
    /// As for `Tensor::into_dlpack`, and the consumer doesn't write it.
    pub unsafe fn to_dlpack(
        &self,
        stream: &Stream,
        consumer: Option<i64>,
        abi: Abi,
    ) -> Result<ManagedTensor> {
        if abi == Abi::Legacy {
            return Err(Error::invalid(
                "legacy DLPack can't mark a tensor read-only; ask for version 1, or export a copy",
            ));
        }
        // SAFETY: the caller promises that `consumer` names a live stream, and that the consumer
        // only reads, in order with any other handle's work.
        unsafe { export(self, stream, consumer, abi, abi::READ_ONLY) }
    }
}

/// A DLPack struct, followed by what it points to.
#[repr(C)]
struct Exported<Header> {
    header: Header,
    _numbers: Vec<i64>,
    storage: RawDeviceBuffer,
}

/// # Safety
/// `pointer` is an `Exported<Header>` that `export` made, and is not used again.
unsafe extern "C" fn delete<Header>(pointer: *mut c_void) {
    // SAFETY: `export` boxed it, and the consumer calls this once.
    let Exported { storage, .. } = *unsafe { Box::from_raw(pointer.cast::<Exported<Header>>()) };
    // The CPU has no streams on which a consumer could have left work.
    if !storage.context().device().is_cpu() {
        storage.mark_exported();
    }
}

/// # Safety
/// `consumer` is a stream number that [`hand_over`] allows. The consumer writes only valid values,
/// or none if `flags` say read-only, and its work is ordered against that of other handles.
unsafe fn export<T: DType>(
    tensor: &TensorBase<impl Deref<Target = DeviceSlice<T>>>,
    stream: &Stream,
    consumer: Option<i64>,
    abi: Abi,
    flags: u64,
) -> Result<ManagedTensor> {
    let (shape, storage) = (tensor.shape(), tensor.span()?.raw().clone());
    let numbers = shape.iter().chain(tensor.strides()).map(|&number| number.try_into().ok());
    let mut numbers: Vec<i64> = numbers.collect::<Option<_>>().ok_or_else(|| {
        Error::invalid(format!("the shape {shape:?} or its strides are too large for DLPack"))
    })?;
    // SAFETY: this function's caller promises that `consumer` names a live stream, if it names one.
    unsafe { hand_over(tensor, stream, consumer)? };
    let ((device_type, device_id), first) =
        (device_numbers(stream.context().device()), numbers.as_mut_ptr());
    let tensor = Description {
        // The offset is folded into `data`, since some consumers ignore `byte_offset`.
        data: if storage.is_empty() { null_mut() } else { storage.address() as *mut c_void },
        byte_offset: 0,
        device_type,
        device_id,
        ndim: shape.len() as i32,
        dtype: DataType::of(T::ELEMENT),
        shape: first,
        strides: first.wrapping_add(shape.len()),
    };
    fn boxed<Header>(
        header: Header,
        numbers: Vec<i64>,
        storage: RawDeviceBuffer,
    ) -> NonNull<c_void> {
        NonNull::from(Box::leak(Box::new(Exported { header, _numbers: numbers, storage }))).cast()
    }
    let (version, manager) = (abi::VERSION, null_mut());
    let pointer = match abi {
        Abi::Versioned => {
            let deleter: abi::Deleter = Some(delete::<Versioned>);
            boxed(Versioned { version, manager, deleter, flags, tensor }, numbers, storage)
        }
        Abi::Legacy => {
            boxed(Legacy { tensor, manager, deleter: Some(delete::<Legacy>) }, numbers, storage)
        }
    };
    Ok(ManagedTensor { pointer, abi })
}
