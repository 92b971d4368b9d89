//! Conversions between tensors and the arrays of the `ndarray` crate.

use crate::{DType, DeviceCopy, DeviceSlice, Error, Result, Stream, Tensor, TensorBase};
use ndarray::{Array, ArrayD, ArrayRef, Dimension, ShapeBuilder as _};
use std::ops::Deref;

impl Stream {
    /// Allocates a row-major tensor with the shape and the elements of an array of any layout.
    pub fn upload_array<T: DType + DeviceCopy, D: Dimension>(
        &self,
        array: &ArrayRef<T, D>,
    ) -> Result<Tensor<T>> {
        let buffer = match array.as_slice() {
            Some(elements) => self.upload(elements)?,
            None => {
                // A broadcast view can be of any size.
                let mut elements = Vec::new();
                elements.try_reserve_exact(array.len()).map_err(|_| {
                    let message = format!("the host has no room for {} elements", array.len());
                    Error::new(anywarp_hal::Cause::OutOfMemory, message)
                })?;
                array.iter().for_each(|element| elements.push(*element));
                self.upload(&elements)?
            }
        };
        Ok(Tensor::from_buffer(buffer, array.shape())?)
    }

    /// Waits for the work that writes a tensor of any layout, and returns it as a row-major array.
    /// `D` is [`IxDyn`](type@ndarray::IxDyn), or has the tensor's number of axes.
    pub fn download_array<T: DType + DeviceCopy, D: Dimension>(
        &self,
        tensor: &TensorBase<impl Deref<Target = DeviceSlice<T>>>,
    ) -> Result<Array<T, D>> {
        let shape = tensor.shape();
        if let Some(axes) = D::NDIM.filter(|&axes| axes != shape.len()) {
            return Err(Error::invalid(format!(
                "a tensor of shape {shape:?} is not an array of {axes} axes"
            )));
        }
        let elements = match tensor.is_contiguous() {
            true => self.download(&tensor.as_buffer()?)?,
            false => self.download(&tensor.to_contiguous(self)?.as_buffer()?)?,
        };
        ArrayD::from_shape_vec(shape.set_f(false), elements)
            .and_then(ArrayD::into_dimensionality)
            .map_err(|why| Error::invalid(format!("no array has the shape {shape:?}: {why}")))
    }
}
