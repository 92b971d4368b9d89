//! Checks a producer's tensor, and makes it one of ours.

use super::abi::DataType;
use super::{ManagedTensor, ReadOnlyTensor, device_id, device_numbers};
use crate::{
    ConflictPolicy, DType, DeviceBuffer, Error, RawDeviceBuffer, Rejected, Result, Stream, Tensor,
};
use anywarp_hal::Mode;

/// As many as NumPy allows. More is a sign of a corrupt struct.
const MAX_AXES: usize = 64;

/// Where a tensor's elements are.
struct Place {
    address: u64,
    bytes: usize,
    shape: Vec<usize>,
    strides: Vec<usize>,
}

fn refusal(why: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the DLPack tensor {why}"))
}

impl ManagedTensor {
    /// The same memory as a tensor of the stream's context, with the same strides. The deleter runs
    /// once that is dropped and the device is done with it, on another thread or in
    /// [`Context::synchronize`](crate::Context::synchronize).
    ///
    /// A tensor that is read-only, of another device or type, misaligned, or has a negative stride
    /// is refused, and given back.
    ///
    /// # Safety
    /// The struct describes valid elements, which the context can reach. They are ready for work on
    /// `stream`: see [`stream_number`](super::stream_number). Until the deleter runs, nothing else
    /// writes them or reads what this side writes, except in an order that the caller has
    /// established, as with [`hand_over`](super::hand_over).
    ///
    /// The same holds for what lies between the elements of a strided tensor, wherever that is
    /// reached through its [`storage`](crate::TensorBase::storage) or its span.
    pub unsafe fn into_tensor<T: DType>(
        self,
        stream: &Stream,
    ) -> Result<Tensor<T>, Rejected<Self>> {
        if self.is_read_only() {
            let error =
                refusal("is read-only; take it with `into_read_only_tensor`, or pass a copy");
            return Err(Rejected { error, value: self });
        }
        // SAFETY: the caller promises valid elements that are ready on `stream`, and the producer
        // has not marked them read-only.
        unsafe { self.import(stream) }
    }

    /// Like [`into_tensor`](Self::into_tensor), for a tensor that may be read-only.
    ///
    /// # Safety
    /// As for `into_tensor`.
    pub unsafe fn into_read_only_tensor<T: DType>(
        self,
        stream: &Stream,
    ) -> Result<ReadOnlyTensor<T>, Rejected<Self>> {
        // SAFETY: the caller promises valid elements that are ready on `stream`, and the tensor is
        // made read-only before anything can write through it.
        unsafe { self.import(stream) }.map(Tensor::into_read_only)
    }

    /// # Safety
    /// The conditions of [`into_tensor`](Self::into_tensor) hold. If the producer marked the tensor
    /// read-only, nothing writes through the result.
    unsafe fn import<T: DType>(self, stream: &Stream) -> Result<Tensor<T>, Rejected<Self>> {
        // The buffer gets its owner only once nothing can fail, so that a failure can give `self`
        // back.
        let owner = std::sync::Arc::new(std::sync::OnceLock::new());
        let tensor =
            self.place::<T>(stream).and_then(|Place { address, bytes, shape, strides }| {
                // SAFETY: `place` found these bytes in the struct, whose elements the caller
                // promises are valid, reachable and free of races. They last until the deleter
                // runs, which `owner` puts off until the buffer is released.
                let buffer = unsafe {
                    let context = stream.context();
                    let raw =
                        RawDeviceBuffer::from_raw_parts(context, address, bytes, owner.clone())?;
                    DeviceBuffer::<T>::from_raw(raw)?
                };
                // The producer's work counts as a write on this stream, which other streams wait
                // for.
                let claim = (bytes > 0).then(|| buffer.raw().claim(Mode::Write));
                stream.enqueue_as(ConflictPolicy::Wait, claim.as_slice(), &mut |_, _| Ok(()))?;
                Ok(Tensor::from_strided(buffer, &shape, &strides, 0)?)
            });
        match tensor {
            Ok(tensor) => {
                owner.get_or_init(|| self);
                Ok(tensor)
            }
            Err(error) => Err(Rejected { error, value: self }),
        }
    }

    fn place<T: DType>(&self, stream: &Stream) -> Result<Place> {
        let (tensor, device) = (self.description(), stream.context().device());
        let (kind, number) = device_numbers(device);
        let theirs = device_id(tensor.device_type, tensor.device_id)?;
        if theirs != device_id(kind, number)? {
            return Err(refusal(format!("is on {theirs}, and the stream on {}", device.id())));
        }
        if tensor.dtype != DataType::of(T::ELEMENT) {
            let DataType { code, bits, lanes } = tensor.dtype;
            let unknown = || format!("type code {code}, with {bits} bits and {lanes} lanes");
            let theirs = tensor.dtype.element().map_or_else(unknown, |known| known.to_string());
            return Err(refusal(format!("holds {theirs}, not {}", T::ELEMENT)));
        }
        let axes = usize::try_from(tensor.ndim).ok().filter(|&axes| axes <= MAX_AXES);
        let axes = axes.ok_or_else(|| {
            refusal(format!("has {} axes, and may have from 0 to {MAX_AXES}", tensor.ndim))
        })?;
        let read = |numbers: *mut i64| match axes {
            0 => Some(&[][..]),
            // SAFETY: a list that is not null has a number for each axis.
            _ => (!numbers.is_null()).then(|| unsafe { std::slice::from_raw_parts(numbers, axes) }),
        };
        let lengths = read(tensor.shape).ok_or_else(|| refusal("has axes but no shape"))?;
        let shape: Vec<usize> = (lengths.iter().map(|&len| len.try_into().ok()))
            .collect::<Option<_>>()
            .ok_or_else(|| refusal(format!("has the impossible shape {lengths:?}")))?;
        let is_empty = shape.contains(&0);
        let too_large = || refusal(format!("of shape {shape:?} spans more than an address can"));
        let mut strides = vec![0; axes];
        let (mut row_major, mut last) = (1usize, 0usize);
        for (axis, &len) in shape.iter().enumerate().rev() {
            strides[axis] = match read(tensor.strides).map(|all| usize::try_from(all[axis])) {
                Some(Ok(stride)) => stride,
                Some(Err(_)) if len > 1 && !is_empty => {
                    return Err(refusal(format!(
                        "has a negative stride on axis {axis}; pass a copy, or flip it back"
                    )));
                }
                _ => row_major,
            };
            row_major = row_major.checked_mul(len.max(1)).ok_or_else(too_large)?;
            let reach = len.saturating_sub(1).checked_mul(strides[axis]);
            last = reach.and_then(|reach| reach.checked_add(last)).ok_or_else(too_large)?;
        }
        if is_empty {
            return Ok(Place { address: 0, bytes: 0, shape, strides });
        }
        if tensor.data.is_null() {
            return Err(refusal("has elements but no data"));
        }
        let bytes = last.checked_add(1).and_then(|len| len.checked_mul(size_of::<T>()));
        let address = (tensor.data as u64).checked_add(tensor.byte_offset);
        let (bytes, address) = bytes.zip(address).ok_or_else(too_large)?;
        let align = align_of::<T>();
        if !address.is_multiple_of(align as u64) {
            return Err(refusal(format!(
                "at {address:#x} is not aligned to the {align} bytes that {} needs; pass a copy",
                T::ELEMENT
            )));
        }
        Ok(Place { address, bytes, shape, strides })
    }
}
