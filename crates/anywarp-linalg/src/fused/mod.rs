//! Products with scales, a bias and an activation.
//!
//! The vendor's library does all of it if it can. Failing that it multiplies, and a kernel of ours does
//! the rest. Failing that too, and on the CPU, the inputs are widened to `f32` for a plain `gemm`.

mod steps;

use crate::call::Matrix;
use crate::element::{Kind, Sealed};
use crate::operand::{Operand, Sealed as _, check_fit};
use crate::{Compute, Element, Input, Linalg, Output, invalid};
use anywarp::{Access, DType, DeviceSlice, Result, Stream, Submission, TensorView, TensorViewMut};
use half::{bf16, f16};
use smallvec::SmallVec;

/// With more terms than this, a sum of products of `i8` could overflow 32 bits.
const MOST_INTEGER_TERMS: i32 = 131_071;

/// A type that [`gemm_fused`](Linalg::gemm_fused) multiplies: `f32`, `f16`, `bf16`, `i8`, `F8E4M3` or
/// `F8E5M2`.
pub trait FusedInput: Sealed + DType + Copy {}

/// A type that it gives: `f32`, `f16` or `bf16`.
pub trait FusedOutput: Element {}

impl FusedInput for f32 {}
impl FusedInput for f16 {}
impl FusedInput for bf16 {}
impl FusedInput for i8 {}
impl FusedInput for float8::F8E4M3 {}
impl FusedInput for float8::F8E5M2 {}
impl FusedOutput for f32 {}
impl FusedOutput for f16 {}
impl FusedOutput for bf16 {}

/// A function of each element of a product.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activation {
    /// `x`.
    #[default]
    None,
    /// `max(x, 0)`.
    Relu,
    /// GELU, by its approximation with `tanh`.
    Gelu,
}

/// What [`gemm_fused`](Linalg::gemm_fused) does to a product whose result has the type `T`.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Fused<'a, T> {
    scales: Option<[&'a DeviceSlice<f32>; 2]>,
    bias: Option<&'a DeviceSlice<T>>,
    activation: Activation,
}

impl<T> Default for Fused<'_, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a, T> Fused<'a, T> {
    /// Nothing.
    pub fn new() -> Self {
        Self { scales: None, bias: None, activation: Activation::None }
    }

    /// What the inputs' numbers stand for multiples of. `a` has one scale, or one for each row, and `b`
    /// one, or one for each column.
    pub fn scales(self, a: &'a DeviceSlice<f32>, b: &'a DeviceSlice<f32>) -> Self {
        Self { scales: Some([a, b]), ..self }
    }

    /// A row that is added to each row.
    pub fn bias(self, bias: &'a DeviceSlice<T>) -> Self {
        Self { bias: Some(bias), ..self }
    }

    /// What is applied last.
    pub fn activation(self, activation: Activation) -> Self {
        Self { activation, ..self }
    }
}

/// A product as cuBLASLt and hipBLASLt take it. `c` is column-major, and a bias is added to each column.
/// The addresses are in [`Addresses`], and here are 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Product {
    pub(crate) matrices: [Matrix; 3],
    pub(crate) inputs: [Kind; 2],
    /// `None` for the sums as they are, in `i32` for `i8` and otherwise in `f32`.
    pub(crate) output: Option<Kind>,
    pub(crate) has_scales: bool,
    pub(crate) has_bias: bool,
    pub(crate) activation: Activation,
    pub(crate) is_tf32: bool,
}

/// Those of `a`, `b`, `c`, the two scales and the bias. Each is a multiple of 16, or 0 for none.
pub(crate) type Addresses = [u64; 6];

impl Linalg {
    /// `c = activation(scales · a b + bias)`, summed in `f32`. A GPU's library sums `i8` in integers.
    ///
    /// The inputs' types may differ, though a library takes no such pair but the two of fp8.
    ///
    /// It is quickest with `a` and `c` row-major, and for inputs of 8 bits with `b` column-major, as
    /// transposed weights are, and with lengths that are multiples of 16.
    ///
    /// ```
    /// # use anywarp::{Context, Device, Tensor};
    /// use anywarp_linalg::{Activation, Fused};
    /// # let ctx = Context::new(&Device::best()?)?;
    /// # let (linalg, stream) = (anywarp_linalg::Linalg::new(&ctx), ctx.default_stream());
    /// let x = Tensor::from_buffer(stream.upload(&[1i8, 2])?, &[1, 2])?;
    /// let weights = Tensor::from_buffer(stream.upload(&[3i8, 4, -5, -6])?, &[2, 2])?;
    /// let (half, bias) = (stream.upload(&[0.5])?, stream.upload(&[0.25f32, 1.0])?);
    /// let mut y = Tensor::from_buffer(stream.alloc_zeros(2)?, &[1, 2])?;
    /// let fused = Fused::new().scales(&half, &half).bias(&bias).activation(Activation::Relu);
    /// linalg.gemm_fused(&stream, &x, weights.transpose(0, 1)?, fused, &mut y)?;
    /// assert_eq!(stream.download(y.storage())?, [3.0, 0.0]);
    /// # Ok::<(), anywarp::Error>(())
    /// ```
    pub fn gemm_fused<A: FusedInput, B: FusedInput, T: FusedOutput>(
        &self,
        stream: &Stream,
        a: impl Input<A>,
        b: impl Input<B>,
        fused: Fused<'_, T>,
        c: impl Output<T>,
    ) -> Result<Submission> {
        let (left, right, output) = (a.operand("a")?, b.operand("b")?, c.operand("c")?);
        let matrices @ [a, b, c] = [left.matrix()?, right.matrix()?, output.matrix()?];
        let rule = "gemm_fused takes shapes [m, k], [k, n] and [m, n]";
        check_fit(crate::dense::multiply(matrices), rule, &[&left, &right, &output])?;
        let [rows, columns] = [c.rows, c.columns].map(|len| len as usize);
        let mut extras = SmallVec::<[Operand<'_>; 3]>::new();
        for ((scales, name), len) in
            fused.scales.iter().flatten().zip(["a's scale", "b's scale"]).zip([rows, columns])
        {
            if scales.len() != 1 && scales.len() != len {
                return Err(invalid(format!(
                    "{name} must have 1 element or {len}, not {}",
                    scales.len()
                )));
            }
            extras.push(scales.operand(name)?);
        }
        if let Some(bias) = &fused.bias {
            extras.push(bias.operand("the bias")?);
            check_fit(
                bias.len() == columns,
                "a bias has an element for each column",
                &[&extras[extras.len() - 1], &output],
            )?;
        }
        let inputs = SmallVec::<[_; 5]>::from_iter([&left, &right].into_iter().chain(&extras));
        output.check_apart(&inputs)?;
        self.check_stream(stream)?;
        if c.is_empty() {
            return Ok(stream.last_submission());
        }
        let mut accesses = SmallVec::<[_; 6]>::from_iter(inputs.iter().map(|input| input.read()));
        accesses.push(output.write());
        // Row-major matrices are their own transposes to the libraries, so `b` comes first.
        let [scale_a, scale_b] =
            fused.scales.map_or([0; 2], |scales| scales.map(|it| it.raw().address()));
        let bias = fused.bias.map_or(0, |bias| bias.raw().address());
        let product = Product {
            matrices: [b, a, c.preferring_rows()]
                .map(|matrix| Matrix { at: 0, ..matrix.transposed() }),
            inputs: [B::KIND, A::KIND],
            output: Some(T::KIND),
            has_scales: fused.scales.is_some(),
            has_bias: fused.bias.is_some(),
            activation: fused.activation,
            is_tf32: self.compute == Compute::Tf32 && A::KIND == Kind::F32,
        };
        let takes_scales = |scales: [&DeviceSlice<f32>; 2]| {
            A::KIND.is_fp8() && scales.iter().all(|it| it.len() == 1)
        };
        let can_fuse = A::KIND != Kind::I8
            && fused.scales.is_none_or(takes_scales)
            && !product.matrices[2].is_row_major;
        let addresses = [b.at, a.at, c.at, scale_b, scale_a, bias];
        // SAFETY: the shapes fit, and all that the product names is in `accesses`.
        if can_fuse && unsafe { self.try_library(stream, &accesses, product, addresses)? } {
            return Ok(stream.last_submission());
        }
        // SAFETY: one of the two products writes all of the sums, and `finish` takes them as it wrote them.
        unsafe {
            let mut sums = stream.alloc_uninit::<f32>(rows * columns)?;
            let to = Matrix { is_row_major: false, lead: c.columns, ..product.matrices[2] };
            let plain = Product {
                matrices: [product.matrices[0], product.matrices[1], to],
                output: None,
                has_scales: false,
                has_bias: false,
                activation: Activation::None,
                ..product
            };
            let (accesses, addresses) = (
                [left.read(), right.read(), Access::write_raw(sums.raw())],
                [b.at, a.at, sums.raw().address(), 0, 0, 0],
            );
            let is_done = (A::KIND != Kind::I8 || a.columns <= MOST_INTEGER_TERMS)
                && self.try_library(stream, &accesses, plain, addresses)?;
            if !is_done {
                let wide =
                    [self.widen::<A>(stream, &left, a)?, self.widen::<B>(stream, &right, b)?];
                let [a, b] = wide.each_ref().map(|(numbers, it)| {
                    let [shape, steps] = [[it.rows as isize, it.columns as isize], it.steps()]
                        .map(|two| two.map(|size| size as usize));
                    TensorView::strided(numbers, &shape, &steps, 0)
                });
                self.gemm(
                    stream,
                    1.0,
                    a?,
                    b?,
                    0.0,
                    TensorViewMut::new(&mut sums, &[rows, columns])?,
                )?;
            }
            self.finish(stream, &sums, is_done && A::KIND == Kind::I8, fused, &output, c)?;
        }
        Ok(stream.last_submission())
    }

    /// Returns whether the vendor's library has taken the product.
    ///
    /// # Safety
    /// All that it names lies within `accesses`, in their modes.
    unsafe fn try_library(
        &self,
        stream: &Stream,
        accesses: &[Access<'_>],
        product: Product,
        addresses: Addresses,
    ) -> Result<bool> {
        let [a, b] = product.inputs;
        let suits = (a == b || a.is_fp8() && b.is_fp8())
            && product.matrices[0].columns > 0
            && addresses.iter().all(|at| at.is_multiple_of(16));
        let Some(gpu) = self.gpu().filter(|_| suits) else { return Ok(false) };
        // SAFETY: the caller vouches for the operands, which are aligned.
        match unsafe { gpu.run_product(stream, accesses, product, addresses) } {
            Err(crate::failure::Failure::Other(error)) => Err(error),
            result => Ok(result.is_ok()),
        }
    }
}
