//! A tensor's shape, strides and offset, all counted in elements.

use crate::memory::resolve;
use crate::{Error, Result};
use smallvec::SmallVec;
use std::ops::{Range, RangeBounds};

pub(super) type Dims = SmallVec<[usize; 4]>;

/// Every element that it reaches lies within the storage that it was checked against.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub(super) shape: Dims,
    pub(super) strides: Dims,
    pub(super) offset: usize,
}

/// The number of elements. The product of the axes that aren't empty must not overflow either,
/// since the strides are made from it.
fn count(shape: &[usize]) -> Result<usize> {
    let product = shape.iter().try_fold(1usize, |product, &len| product.checked_mul(len.max(1)));
    let product = product.ok_or_else(|| {
        Error::invalid(format!("the shape {shape:?} has too many elements to count"))
    })?;
    Ok(if shape.contains(&0) { 0 } else { product })
}

impl Layout {
    /// Row-major, over exactly `len` elements.
    pub(super) fn contiguous(shape: &[usize], len: usize) -> Result<Self> {
        let needed = count(shape)?;
        if needed != len {
            return Err(Error::invalid(format!(
                "the shape {shape:?} has {needed} elements, not {len}"
            )));
        }
        let mut strides: Dims = shape.into();
        strides
            .iter_mut()
            .rev()
            .fold(1, |stride, len| stride * std::mem::replace(len, stride).max(1));
        Ok(Self { shape: shape.into(), strides, offset: 0 })
    }

    pub(super) fn strided(
        shape: &[usize],
        strides: &[usize],
        offset: usize,
        len: usize,
    ) -> Result<Self> {
        if shape.len() != strides.len() {
            return Err(Error::invalid(format!(
                "the shape {shape:?} and the strides {strides:?} differ in length"
            )));
        }
        let last = shape.iter().zip(strides).try_fold(offset, |last, (len, stride)| {
            last.checked_add(len.saturating_sub(1).checked_mul(*stride)?)
        });
        let fits = if count(shape)? == 0 {
            last.is_some() && offset <= len
        } else {
            last.is_some_and(|last| last < len)
        };
        if !fits {
            return Err(Error::invalid(format!(
                "the shape {shape:?} with strides {strides:?} at offset {offset} reaches past {len} elements"
            )));
        }
        Ok(Self { shape: shape.into(), strides: strides.into(), offset })
    }

    pub(super) fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// From the first element to past the last.
    pub(super) fn span(&self) -> Range<usize> {
        if self.len() == 0 {
            return 0..0;
        }
        let last: usize =
            self.shape.iter().zip(&self.strides).map(|(len, stride)| (len - 1) * stride).sum();
        self.offset..self.offset + last + 1
    }

    /// The same elements in the fewest axes, as length and stride, the outermost first.
    pub(super) fn merged(&self) -> SmallVec<[(usize, usize); 4]> {
        let mut axes = SmallVec::<[(usize, usize); 4]>::new();
        for (&len, &stride) in self.shape.iter().zip(&self.strides).filter(|(len, _)| **len != 1) {
            match axes.last_mut() {
                Some(outer) if Some(outer.1) == len.checked_mul(stride) => {
                    *outer = (outer.0 * len, stride)
                }
                _ => axes.push((len, stride)),
            }
        }
        axes
    }

    pub(super) fn is_contiguous(&self) -> bool {
        self.len() == 0 || matches!(self.merged()[..], [] | [(_, 1)])
    }

    /// The elements' range, if they are contiguous.
    pub(super) fn contiguous_span(&self) -> Result<Range<usize>> {
        if !self.is_contiguous() {
            return Err(Error::invalid(format!(
                "a tensor of shape {:?} with strides {:?} is not contiguous; use `to_contiguous`",
                self.shape, self.strides
            )));
        }
        Ok(self.span())
    }

    fn axis(&self, axis: usize) -> Result<usize> {
        self.shape
            .get(axis)
            .copied()
            .ok_or_else(|| Error::invalid(format!("the shape {:?} has no axis {axis}", self.shape)))
    }

    pub(super) fn slice(mut self, axis: usize, range: impl RangeBounds<usize>) -> Result<Self> {
        let range = resolve(range, self.axis(axis)?)?;
        self.shape[axis] = range.len();
        if self.len() > 0 {
            self.offset += range.start * self.strides[axis];
        }
        Ok(self)
    }

    pub(super) fn index(self, axis: usize, index: usize) -> Result<Self> {
        let mut layout = self.slice(axis, index..=index)?;
        layout.shape.remove(axis);
        layout.strides.remove(axis);
        Ok(layout)
    }

    pub(super) fn transpose(mut self, a: usize, b: usize) -> Result<Self> {
        self.axis(a.max(b))?;
        self.shape.swap(a, b);
        self.strides.swap(a, b);
        Ok(self)
    }

    pub(super) fn permute(self, axes: &[usize]) -> Result<Self> {
        if axes.len() != self.shape.len() || !(0..axes.len()).all(|axis| axes.contains(&axis)) {
            return Err(Error::invalid(format!(
                "{axes:?} is not an order of {} axes",
                self.shape.len()
            )));
        }
        let pick = |from: &Dims| axes.iter().map(|&axis| from[axis]).collect();
        Ok(Self { shape: pick(&self.shape), strides: pick(&self.strides), offset: self.offset })
    }

    pub(super) fn reshape(self, shape: &[usize]) -> Result<Self> {
        let span = self.contiguous_span()?;
        Ok(Self { offset: span.start, ..Self::contiguous(shape, span.len())? })
    }
}
