//! What can stand for a vector or a matrix, and the checks of its layout.

use crate::call::{Matrix, Vector};
use crate::invalid;
use crate::transfer::Place;
use anywarp::{Access, DType, DeviceBuffer, DeviceSlice, DeviceView, DeviceViewMut, HostBuffer};
use anywarp::{RawDeviceBuffer, ReadOnlyBuffer, Result, TensorBase};
use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

/// A vector, a matrix or a batch of matrices that a routine reads: a tensor, a view or, for a
/// vector, a buffer; or a reference to any of them.
///
/// A matrix's rows or its columns must be contiguous, with any padding between them.
pub trait Input<T>: Sealed<T> {}

/// Like [`Input`], for what a routine writes: a mutable view, or a mutable reference.
pub trait Output<T>: Input<T> {}

mod sealed {
    pub trait Sealed<T> {
        #[doc(hidden)]
        fn operand(&self, name: &'static str) -> anywarp::Result<Operand<'_>>;
        #[doc(hidden)]
        fn array(&self, name: &'static str) -> anywarp::Result<Array<'_>>;
    }

    /// Like an [`Operand`], with any number of axes.
    #[derive(Debug)]
    pub struct Array<'a> {
        pub(crate) name: &'static str,
        pub(crate) span: std::borrow::Cow<'a, anywarp::RawDeviceBuffer>,
        pub(crate) axes: smallvec::SmallVec<[(usize, usize); 4]>,
    }

    /// The memory from an operand's first element to its last, and where they lie in it.
    #[derive(Debug)]
    pub struct Operand<'a> {
        pub(crate) name: &'static str,
        pub(crate) span: std::borrow::Cow<'a, anywarp::RawDeviceBuffer>,
        pub(crate) size: usize,
        pub(crate) is_conjugated: bool,
        pub(super) rank: usize,
        pub(super) axes: [(usize, usize); 3],
    }
}

pub(crate) use sealed::{Array, Operand, Sealed};

impl<T, O: Sealed<T> + ?Sized> Sealed<T> for &O {
    #[inline(always)]
    fn operand(&self, name: &'static str) -> Result<Operand<'_>> {
        (**self).operand(name)
    }

    fn array(&self, name: &'static str) -> Result<Array<'_>> {
        (**self).array(name)
    }
}

impl<T, O: Sealed<T> + ?Sized> Sealed<T> for &mut O {
    #[inline(always)]
    fn operand(&self, name: &'static str) -> Result<Operand<'_>> {
        (**self).operand(name)
    }

    fn array(&self, name: &'static str) -> Result<Array<'_>> {
        (**self).array(name)
    }
}

#[inline(always)]
fn span_of<T: DType>(
    tensor: &TensorBase<impl Deref<Target = DeviceSlice<T>>>,
) -> Result<Cow<'_, RawDeviceBuffer>> {
    // Most tensors fill their storage, and then it needs no handle of its own.
    let mut axes = tensor.shape().iter().zip(tensor.strides());
    let last = axes.try_fold(0, |last, (len, stride)| Some(last + len.checked_sub(1)? * stride));
    Ok(match last.map(|last| last + 1) == Some(tensor.storage().len()) {
        true => Cow::Borrowed(tensor.storage().raw()),
        false => Cow::Owned(tensor.span()?.raw().clone()),
    })
}

#[inline(always)]
fn check_aligned(name: &str, span: &RawDeviceBuffer, size: usize) -> Result<()> {
    if span.address() & (size as u64 - 1) != 0 && !span.is_empty() {
        return Err(invalid(format!(
            "{name} is misaligned; start it at a multiple of {size} bytes"
        )));
    }
    Ok(())
}

impl<T: DType, S: Deref<Target = DeviceSlice<T>>> Sealed<T> for TensorBase<S> {
    #[inline(always)]
    fn operand(&self, name: &'static str) -> Result<Operand<'_>> {
        let (rank, axes) = match (self.shape(), self.strides()) {
            (&[a], &[x]) => (1, [(a, x), (1, 0), (1, 0)]),
            (&[a, b], &[x, y]) => (2, [(a, x), (b, y), (1, 0)]),
            (&[a, b, c], &[x, y, z]) => (3, [(a, x), (b, y), (c, z)]),
            (shape, _) => {
                return Err(invalid(format!(
                    "{name} has the shape {shape:?}, and not 1 to 3 axes"
                )));
            }
        };
        let span = span_of(self)?;
        Operand { name, span, size: size_of::<T>(), is_conjugated: false, rank, axes }.aligned()
    }

    fn array(&self, name: &'static str) -> Result<Array<'_>> {
        let axes = self.shape().iter().copied().zip(self.strides().iter().copied()).collect();
        let span = span_of(self)?;
        check_aligned(name, &span, size_of::<T>()).map(|()| Array { name, span, axes })
    }
}

impl<T, I: Input<T> + ?Sized> Input<T> for &I {}
impl<T, I: Input<T> + ?Sized> Input<T> for &mut I {}
impl<T, O: Output<T> + ?Sized> Output<T> for &mut O {}
impl<T: DType, S: Deref<Target = DeviceSlice<T>>> Input<T> for TensorBase<S> {}
impl<T: DType, S: DerefMut<Target = DeviceSlice<T>>> Output<T> for TensorBase<S> {}

macro_rules! buffers {
    ($([$($generics:tt)*] $ty:ty $(: $output:ident)?;)*) => {$(
        impl<$($generics)*> Sealed<T> for $ty {
            #[inline(always)]
            fn operand(&self, name: &'static str) -> Result<Operand<'_>> {
                let axes = [(self.len(), 1); 3];
                Operand { name, span: Cow::Borrowed(self.raw()), size: size_of::<T>(), is_conjugated: false, rank: 1, axes }.aligned()
            }

            fn array(&self, name: &'static str) -> Result<Array<'_>> {
                Ok(Array { name, span: self.operand(name)?.span, axes: smallvec::smallvec![(self.len(), 1)] })
            }
        }

        impl<$($generics)*> Input<T> for $ty {}
        buffers!(@output [$($generics)*] $ty $(: $output)?);
    )*};
    (@output [$($generics:tt)*] $ty:ty: $output:ident) => {
        impl<$($generics)*> $output<T> for $ty {}
    };
    (@output [$($generics:tt)*] $ty:ty) => {};
}

buffers! {
    [T] DeviceSlice<T>: Output;
    [T] DeviceBuffer<T>: Output;
    [T] DeviceViewMut<'_, T>: Output;
    [T, K] HostBuffer<T, K>: Output;
    [T] anywarp::GrowableBuffer<T>: Output;
    [T] DeviceView<'_, T>;
    [T] ReadOnlyBuffer<T>;
}

impl Operand<'_> {
    /// Its conjugate transpose.
    pub(crate) fn adjoint(mut self) -> Result<Self> {
        let Some(first) = self.rank.checked_sub(2) else {
            return Err(self.refuse("is not a matrix, and so has no adjoint"));
        };
        self.axes.swap(first, first + 1);
        Ok(Self { is_conjugated: !self.is_conjugated, ..self })
    }

    /// Its shape and place as a batch of matrices, with any strides. A vector is one column.
    pub(crate) fn as_batch(&self, has_batch_axis: bool) -> ([usize; 3], Place<'_>) {
        let mut axes = [(1, 0), (1, 0), (1, usize::MAX)];
        axes.iter_mut()
            .skip(usize::from(!has_batch_axis))
            .zip(self.axes())
            .for_each(|(to, axis)| *to = *axis);
        (axes.map(|(len, _)| len), Place(&self.span, axes.map(|(_, stride)| stride)))
    }

    #[inline(always)]
    fn aligned(self) -> Result<Self> {
        check_aligned(self.name, &self.span, self.size)?;
        Ok(self)
    }

    /// The length and the stride of each axis.
    #[inline(always)]
    pub(crate) fn axes(&self) -> &[(usize, usize)] {
        &self.axes[..self.rank]
    }

    #[inline(always)]
    pub(crate) fn read(&self) -> Access<'_> {
        Access::read_raw(&self.span)
    }

    #[inline(always)]
    pub(crate) fn write(&self) -> Access<'_> {
        Access::write_raw(&self.span)
    }

    /// Its name and shape, for a message.
    pub(crate) fn describe(&self) -> String {
        let shape: Vec<_> = self.axes().iter().map(|(len, _)| len).collect();
        format!("{} of shape {shape:?}", self.name)
    }

    #[cold]
    fn refuse(&self, problem: &str) -> anywarp::Error {
        let strides: Vec<_> = self.axes().iter().map(|(_, stride)| stride).collect();
        invalid(format!("{} with strides {strides:?} {problem}", self.describe()))
    }

    #[inline(always)]
    fn narrow(&self, size: usize) -> Result<i32> {
        size.try_into()
            .map_err(|_| self.refuse("is past the libraries' 32-bit limit of 2147483647; split it"))
    }

    #[inline(always)]
    pub(crate) fn vector(&self) -> Result<Vector> {
        let [(len, stride)] = self.axes()[..] else { return Err(self.refuse("is not a vector")) };
        let step = if len > 1 { stride } else { 1 };
        if step == 0 {
            return Err(self.refuse("repeats an element; use `to_contiguous`"));
        }
        self.narrow(self.span.len() / self.size)?;
        Ok(Vector { at: self.span.address(), len: len as i32, step: step as i32 })
    }

    #[inline(always)]
    pub(crate) fn matrix(&self) -> Result<Matrix> {
        let [rows, columns] = self.axes()[..] else { return Err(self.refuse("is not a matrix")) };
        self.matrix_of(rows, columns)
    }

    /// Its matrices, and their number unless it is one matrix for the whole batch.
    pub(crate) fn batch(&self) -> Result<(Matrix, Option<i32>)> {
        let [(count, step), rows, columns] = self.axes()[..] else {
            return Ok((self.matrix()?, None));
        };
        let batch_step = if count > 1 && !self.span.is_empty() { step as i64 } else { 0 };
        Ok((Matrix { batch_step, ..self.matrix_of(rows, columns)? }, Some(self.narrow(count)?)))
    }

    #[inline(always)]
    fn matrix_of(&self, rows: (usize, usize), columns: (usize, usize)) -> Result<Matrix> {
        // The stride of an axis that has no second element says nothing.
        let lead = |(inner, step): (usize, usize), (outer, lead): (usize, usize)| match outer {
            _ if self.span.is_empty() => Some(inner.max(1)),
            _ if inner > 1 && step != 1 => None,
            1 => Some(inner),
            _ => Some(lead).filter(|&lead| lead >= inner),
        };
        let (is_row_major, lead) = match (lead(rows, columns), lead(columns, rows)) {
            (Some(lead), _) => (false, lead),
            (_, Some(lead)) => (true, lead),
            _ => {
                return Err(self.refuse(
                    "has neither contiguous rows nor contiguous columns; use `to_contiguous`",
                ));
            }
        };
        let [rows, columns, lead] =
            [self.narrow(rows.0)?, self.narrow(columns.0)?, self.narrow(lead)?];
        Ok(Matrix {
            at: self.span.address(),
            rows,
            columns,
            is_row_major,
            is_conjugated: self.is_conjugated,
            lead,
            batch_step: 0,
        })
    }

    /// Fails if writing it could change one of its other elements, or one of an input's.
    #[inline(always)]
    pub(crate) fn check_apart(&self, inputs: &[&Operand<'_>]) -> Result<()> {
        if self.rank > 2 && !self.span.is_empty() && !nests(&mut { self.axes }) {
            return Err(self.refuse("overlaps itself"));
        }
        match inputs
            .iter()
            .find(|input| overlap(&self.span, &input.span) && !self.interleaves(input))
        {
            Some(input) => {
                Err(invalid(format!("{} overlaps {}; copy one of them", self.name, input.name)))
            }
            None => Ok(()),
        }
    }

    /// Whether the two are side by side in one padded matrix, as blocks of its columns are.
    #[cold]
    fn interleaves(&self, other: &Operand<'_>) -> bool {
        let outer = |of: &Operand<'_>| {
            of.axes().iter().filter(|(len, _)| *len > 1).map(|(_, stride)| stride * of.size).max()
        };
        let Some(period) = outer(self).max(outer(other)).filter(|&period| period > 0) else {
            return false;
        };
        // The bytes that each takes of every period.
        let width = |of: &Operand<'_>| {
            let inner =
                of.axes().iter().filter(|(len, stride)| *len > 1 && stride * of.size != period);
            inner.map(|(len, stride)| (len - 1) * stride * of.size).sum::<usize>() + of.size
        };
        let gap = (i128::from(other.span.address()) - i128::from(self.span.address()))
            .rem_euclid(period as i128) as usize;
        gap >= width(self) && period - gap >= width(other)
    }
}

impl Array<'_> {
    pub(crate) fn shape(&self) -> smallvec::SmallVec<[usize; 4]> {
        self.axes.iter().map(|(len, _)| *len).collect()
    }

    /// The same shape, row-major, in other memory.
    pub(crate) fn contiguous_in<'a>(&self, memory: &'a RawDeviceBuffer) -> Array<'a> {
        let (mut axes, mut step) = (self.axes.clone(), 1);
        for (len, stride) in axes.iter_mut().rev() {
            *stride = step;
            step *= *len;
        }
        Array { name: self.name, span: Cow::Borrowed(memory), axes }
    }

    pub(crate) fn is_contiguous(&self) -> bool {
        let follows =
            |step, &(len, own): &(usize, usize)| (len == 1 || own == step).then_some(step * len);
        self.axes.iter().rev().try_fold(1, follows).is_some()
    }

    pub(crate) fn check_apart(&self) -> Result<()> {
        if self.span.is_empty() || self.is_contiguous() || nests(&mut self.axes.clone()) {
            return Ok(());
        }
        Err(invalid(format!("{} of shape {:?} overlaps itself", self.name, self.shape())))
    }
}

/// Whether each axis steps past all that those with shorter steps reach.
fn nests(axes: &mut [(usize, usize)]) -> bool {
    axes.sort_unstable_by_key(|&(_, stride)| stride);
    let nest = |reach, &(len, stride): &(usize, usize)| {
        (len < 2 || stride > reach).then(|| reach + (len - 1) * stride)
    };
    axes.iter().try_fold(0, nest).is_some()
}

#[inline(always)]
pub(crate) fn overlap(a: &RawDeviceBuffer, b: &RawDeviceBuffer) -> bool {
    let end = |of: &RawDeviceBuffer| of.address() + of.len() as u64;
    a.address().max(b.address()) < end(a).min(end(b))
}

/// Fails unless the operands' shapes fit, as `rule` says they must.
#[inline(always)]
pub(crate) fn check_fit(fits: bool, rule: &str, operands: &[&Operand<'_>]) -> Result<()> {
    if fits { Ok(()) } else { Err(misfit(rule, operands)) }
}

#[cold]
pub(crate) fn misfit(rule: &str, operands: &[&Operand<'_>]) -> anywarp::Error {
    let shapes: Vec<_> = operands.iter().map(|operand| operand.describe()).collect();
    invalid(format!("{rule}, and these don't fit: {}", shapes.join(", ")))
}
