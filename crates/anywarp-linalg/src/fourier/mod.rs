//! Fourier transforms: their checks, their scaling, and the copies for layouts that libraries don't take.

mod plans;

use crate::element::Kind;
use crate::linalg::Kernels;
use crate::operand::{Array, overlap};
use crate::transfer::{Duty, Place, Transfer};
use crate::{ComplexScalar, Input, Linalg, Norm, Output, Routine, Scalar, invalid};
use anywarp::{Grid, RawDeviceBuffer, Result, Stream, Submission, arg};
pub(crate) use plans::Plans;
use std::borrow::Cow;

/// These match `transfer.cu`, whose kernels loop over what more blocks would do.
const THREADS: usize = 256;
const MOST_BLOCKS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Forward,
    Inverse,
    FromReal,
    ToReal,
}

/// A batch of transforms between contiguous arrays. Nothing in it is 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Transform {
    /// The complex type.
    pub(crate) kind: Kind,
    pub(crate) form: Form,
    /// Of the real side, if there is one. Any ones come first, except as the last.
    lens: [usize; 3],
    pub(crate) count: usize,
}

impl Transform {
    /// The lengths of the axes, less those that change nothing.
    pub(crate) fn lens(&self) -> &[usize] {
        &self.lens[self.lens[..2].iter().take_while(|&&len| len == 1).count()..]
    }

    /// How many numbers go in, and come out.
    fn sizes(&self) -> [usize; 2] {
        let rows = self.count * self.lens[0] * self.lens[1];
        let [whole, half] = [self.lens[2], self.lens[2] / 2 + 1].map(|len| rows * len);
        match self.form {
            Form::FromReal => [whole, half],
            Form::ToReal => [half, whole],
            _ => [whole; 2],
        }
    }
}

/// These are NumPy's `fftn`, `ifftn`, `rfftn` and `irfftn` over the last `axes` axes, of which there are
/// 1 to 3. Any before them are a batch. The operands may have any strides, and `x` is left as it is.
impl Linalg {
    /// The discrete Fourier transform.
    ///
    /// ```
    /// # use anywarp_linalg::num_complex::Complex64;
    /// # let ctx = anywarp::Context::new(&anywarp::Device::best()?)?;
    /// # let (linalg, stream) = (anywarp_linalg::Linalg::new(&ctx), ctx.default_stream());
    /// let (x, mut y) = (stream.alloc_filled(Complex64::ONE, 2)?, stream.alloc_zeros(2)?);
    /// linalg.fft(&stream, 1, &x, &mut y)?;
    /// assert_eq!(stream.download(&y)?, [2.0.into(), Complex64::ZERO]);
    /// # Ok::<(), anywarp::Error>(())
    /// ```
    pub fn fft<T: ComplexScalar>(
        &self,
        stream: &Stream,
        axes: usize,
        x: impl Input<T>,
        y: impl Output<T>,
    ) -> Result<Submission> {
        self.transform::<T, T, T>(stream, Form::Forward, axes, x.array("x")?, y.array("y")?)
    }

    /// Its inverse.
    pub fn ifft<T: ComplexScalar>(
        &self,
        stream: &Stream,
        axes: usize,
        x: impl Input<T>,
        y: impl Output<T>,
    ) -> Result<Submission> {
        self.transform::<T, T, T>(stream, Form::Inverse, axes, x.array("x")?, y.array("y")?)
    }

    /// The transform of real numbers. Where their last axis has the length `n`, that of `y` has
    /// `n / 2 + 1`.
    pub fn rfft<T: ComplexScalar>(
        &self,
        stream: &Stream,
        axes: usize,
        x: impl Input<T::Real>,
        y: impl Output<T>,
    ) -> Result<Submission> {
        self.transform::<T, T::Real, T>(stream, Form::FromReal, axes, x.array("x")?, y.array("y")?)
    }

    /// Its inverse, for the `n` that `y` has.
    pub fn irfft<T: ComplexScalar>(
        &self,
        stream: &Stream,
        axes: usize,
        x: impl Input<T>,
        y: impl Output<T::Real>,
    ) -> Result<Submission> {
        self.transform::<T, T, T::Real>(stream, Form::ToReal, axes, x.array("x")?, y.array("y")?)
    }

    /// `T` is the complex type, and the others are those of `x` and `y`.
    fn transform<T: Scalar, X: Scalar, Y: Scalar>(
        &self,
        stream: &Stream,
        form: Form,
        axes: usize,
        x: Array<'_>,
        y: Array<'_>,
    ) -> Result<Submission> {
        let transform = describe(T::KIND, form, axes, &x, &y)?;
        self.check_can_run::<T>(stream, Routine::Fft)?;
        if transform.count == 0 {
            return Ok(stream.last_submission());
        }
        let (plan, [x_len, y_len]) = (self.plan(stream, transform)?, transform.sizes());
        let points = transform.lens.iter().product::<usize>() as f64;
        let mut scale = match (self.norm, form) {
            (Norm::Ortho, _) => points.sqrt().recip(),
            (Norm::Backward, Form::Inverse | Form::ToReal)
            | (Norm::Forward, Form::Forward | Form::FromReal) => points.recip(),
            _ => 1.0,
        };
        // The libraries want even real numbers aligned as complex ones.
        let is_plain = |it: &Array<'_>| {
            it.is_contiguous() && it.span.address().is_multiple_of(size_of::<T>() as u64)
        };
        let may_be_spoilt = form == Form::FromReal
            && self.gpu().is_some_and(|gpu| gpu.vendor.overwrites_real_input());
        let each = |len: usize| Grid::new(len.div_ceil(THREADS).min(MOST_BLOCKS), THREADS);
        // SAFETY: each temporary is written whole before it is read. The plan is for these sizes and types,
        // and its operands are contiguous, aligned and apart. The kernels touch so many elements.
        unsafe {
            let (mut from, mut to) = (Cow::Borrowed(&*x.span), Cow::Borrowed(&*y.span));
            if !is_plain(&x) || overlap(&from, &to) || may_be_spoilt {
                from = Cow::Owned(stream.alloc_uninit::<X>(x_len)?.into_raw());
                self.copy_array::<X>(stream, &x, &x.contiguous_in(&from))?;
            }
            if form == Form::ToReal && self.gpu().is_some() {
                // The libraries overwrite this input, and do as they like with what isn't Hermitian.
                let mut copy = stream.alloc_uninit::<T>(x_len)?;
                let ([planes, lines, len], source) =
                    (transform.lens.map(|len| len as u64), arg::typed(&from, T::ELEMENT));
                let arguments = (source, &mut copy, x_len as u64, planes, lines, len, scale);
                stream.launch(
                    &self.kernel::<T>(Kernels::Transfer, "make_hermitian")?,
                    each(x_len),
                    arguments,
                )?;
                (from, scale) = (Cow::Owned(copy.into_raw()), 1.0);
            }
            if !is_plain(&y) {
                to = Cow::Owned(stream.alloc_uninit::<Y>(y_len)?.into_raw());
            }
            plan.run(self, stream, transform, scale, [&from, &to])?;
            if scale != 1.0 && self.gpu().is_some() {
                let arguments = (arg::typed_mut(to.to_mut(), T::ELEMENT), y_len as u64, scale);
                stream.launch(
                    &self.kernel::<T>(Kernels::Transfer, "scale")?,
                    each(y_len),
                    arguments,
                )?;
            }
            if !is_plain(&y) {
                self.copy_array::<Y>(stream, &y.contiguous_in(&to), &y)?;
            }
        }
        Ok(stream.last_submission())
    }

    /// # Safety
    /// The arrays have one shape, aren't empty, hold `T` and are apart. `to` may be written.
    unsafe fn copy_array<T: Scalar>(
        &self,
        stream: &Stream,
        from: &Array<'_>,
        to: &Array<'_>,
    ) -> Result<()> {
        // Each axis's length and two steps, the last first. One that goes on where the next ends joins it.
        let mut axes: Vec<[usize; 3]> = Vec::new();
        for (&(len, a), &(_, b)) in
            from.axes.iter().zip(&to.axes).rev().filter(|((len, _), _)| *len > 1)
        {
            match axes.last_mut() {
                Some([inner, c, d]) if [a, b] == [*inner * *c, *inner * *d] => *inner *= len,
                _ => axes.push([len, a, b]),
            }
        }
        axes.resize(axes.len().max(3), [1, 0, 0]);
        let ([columns, rows, count], outer) = ([axes[0], axes[1], axes[2]], &axes[3..]);
        let rows = if rows[0] == 1 { [1, usize::MAX, usize::MAX] } else { rows };
        let how = Transfer { shape: [count[0], rows[0], columns[0]], ..Transfer::default() };
        for index in 0..outer.iter().map(|axis| axis[0]).product() {
            let rest = |span: &RawDeviceBuffer, side: usize| {
                let place = |(left, at): (usize, usize), axis: &[usize; 3]| {
                    (left / axis[0], at + left % axis[0] * axis[side])
                };
                span.slice(outer.iter().fold((index, 0), place).1 * size_of::<T>()..)
            };
            let spans = [rest(&from.span, 1)?, rest(&to.span, 2)?];
            let places = [1, 2]
                .map(|side| Place(&spans[side - 1], [count, rows, columns].map(|axis| axis[side])));
            // SAFETY: these matrices are part of the arrays.
            unsafe { self.transfer::<T>(stream, how, places, Duty::None)? };
        }
        Ok(())
    }
}

#[inline]
fn describe(
    kind: Kind,
    form: Form,
    axes: usize,
    x: &Array<'_>,
    y: &Array<'_>,
) -> Result<Transform> {
    let (whole, other) = if form == Form::ToReal { (y, x) } else { (x, y) };
    let (shape, is_real) = (whole.shape(), matches!(form, Form::FromReal | Form::ToReal));
    let Some(first) = shape.len().checked_sub(axes).filter(|_| (1..=3).contains(&axes)) else {
        return Err(invalid(format!(
            "a transform takes 1 to 3 of an array's axes, not {axes} of the shape {shape:?}"
        )));
    };
    if shape[first..].contains(&0) {
        return Err(invalid(format!(
            "{} of shape {shape:?} has no points to transform",
            whole.name
        )));
    }
    let last = shape.len() - 1;
    let expected =
        (0..=last).map(|at| if is_real && at == last { shape[at] / 2 + 1 } else { shape[at] });
    if !expected.clone().eq(other.axes.iter().map(|axis| axis.0)) {
        let (name, expected, found) = (other.name, Vec::from_iter(expected), other.shape());
        return Err(invalid(format!(
            "with {} of shape {shape:?}, {name} must have the shape {expected:?}, not {found:?}",
            whole.name
        )));
    }
    y.check_apart()?;
    let (mut lens, inner) =
        ([1, 1, shape[last]], shape[first..last].iter().rev().filter(|&&len| len > 1));
    lens[..2].iter_mut().rev().zip(inner).for_each(|(to, &len)| *to = len);
    Ok(Transform { kind, form, lens, count: shape[..first].iter().product() })
}
