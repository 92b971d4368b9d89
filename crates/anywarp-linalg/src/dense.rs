//! The dense routines: their checks, and the cases that libraries disagree on.

use crate::call::{Call, Matrix, Work};
use crate::element::Number;
use crate::operand::{Operand, Sealed as _, check_fit};
use crate::{Diagonal, Element, Input, Linalg, Output, Scalar, Triangle};
use anywarp::{Access, DeviceBuffer, DeviceSlice, Result, Stream, Submission};

/// If `beta` is zero, the output's old values are not read. If `alpha` is, nor is what it
/// multiplies, except in `scal`.
impl Linalg {
    /// `y += alpha x`.
    pub fn axpy<T: Scalar>(
        &self,
        stream: &Stream,
        alpha: T,
        x: impl Input<T>,
        y: impl Output<T>,
    ) -> Result<Submission> {
        let (input, output) = (x.operand("x")?, y.operand("y")?);
        let (x, y) = (input.vector()?, output.vector()?);
        check_fit(x.len == y.len, "axpy takes vectors of one length", &[&input, &output])?;
        self.dense::<T>(stream, &[&input], &output, Work::Axpy { alpha: Number::new(alpha), x, y })
    }

    /// `x *= alpha`. A NaN stays one, even if `alpha` is zero.
    pub fn scal<T: Scalar>(
        &self,
        stream: &Stream,
        alpha: T,
        x: impl Output<T>,
    ) -> Result<Submission> {
        let output = x.operand("x")?;
        self.dense::<T>(
            stream,
            &[],
            &output,
            Work::Scal { alpha: Number::new(alpha), x: output.vector()? },
        )
    }

    /// The sum of `x[i] y[i]`. It waits for the result.
    pub fn dot<T: Scalar>(&self, stream: &Stream, x: impl Input<T>, y: impl Input<T>) -> Result<T> {
        to_host(stream, |result| self.dot_into(stream, x, y, result))
    }

    /// The sum of `conj(x[i]) y[i]`. It waits for the result.
    pub fn dotc<T: Scalar>(
        &self,
        stream: &Stream,
        x: impl Input<T>,
        y: impl Input<T>,
    ) -> Result<T> {
        to_host(stream, |result| self.dotc_into(stream, x, y, result))
    }

    /// The Euclidean length of `x`, with no needless overflow. It waits for the result.
    pub fn nrm2<T: Scalar>(&self, stream: &Stream, x: impl Input<T>) -> Result<T::Real> {
        to_host(stream, |result| self.nrm2_into(stream, x, result))
    }

    /// Like [`dot`](Self::dot), into one element on the device, with no wait.
    pub fn dot_into<T: Scalar>(
        &self,
        stream: &Stream,
        x: impl Input<T>,
        y: impl Input<T>,
        result: &mut DeviceSlice<T>,
    ) -> Result<Submission> {
        self.inner_product(stream, false, &x.operand("x")?, &y.operand("y")?, result)
    }

    /// Like [`dotc`](Self::dotc), into one element on the device, with no wait.
    pub fn dotc_into<T: Scalar>(
        &self,
        stream: &Stream,
        x: impl Input<T>,
        y: impl Input<T>,
        result: &mut DeviceSlice<T>,
    ) -> Result<Submission> {
        self.inner_product(stream, true, &x.operand("x")?, &y.operand("y")?, result)
    }

    /// Like [`nrm2`](Self::nrm2), into one element on the device, with no wait.
    pub fn nrm2_into<T: Scalar>(
        &self,
        stream: &Stream,
        x: impl Input<T>,
        result: &mut DeviceSlice<T::Real>,
    ) -> Result<Submission> {
        let (input, output) = (x.operand("x")?, single(result)?);
        let work = Work::Nrm2 { x: input.vector()?, result: output.span.address() };
        self.dense::<T>(stream, &[&input], &output, work)
    }

    fn inner_product<T: Scalar>(
        &self,
        stream: &Stream,
        conjugate: bool,
        left: &Operand<'_>,
        right: &Operand<'_>,
        result: &mut DeviceSlice<T>,
    ) -> Result<Submission> {
        let (x, y, output) = (left.vector()?, right.vector()?, single(result)?);
        check_fit(x.len == y.len, "dot takes vectors of one length", &[left, right])?;
        let work = Work::Dot { conjugate, x, y, result: output.span.address() };
        self.dense::<T>(stream, &[left, right], &output, work)
    }

    /// `y = alpha a x + beta y`.
    pub fn gemv<T: Scalar>(
        &self,
        stream: &Stream,
        alpha: T,
        a: impl Input<T>,
        x: impl Input<T>,
        beta: T,
        y: impl Output<T>,
    ) -> Result<Submission> {
        let (matrix, input, output) = (a.operand("a")?, x.operand("x")?, y.operand("y")?);
        let (a, x, y) = (matrix.matrix()?, input.vector()?, output.vector()?);
        let rule = "gemv takes shapes [m, n], [n] and [m]";
        check_fit(a.columns == x.len && a.rows == y.len, rule, &[&matrix, &input, &output])?;
        let (alpha, beta) = (Number::new(alpha), Number::new(beta));
        let work = match x.len {
            // The libraries' gemv would leave `y` unscaled.
            0 => self.product(alpha, [a, x.as_column(), y.as_column()], beta, None),
            _ => Work::Gemv { alpha, a, x, beta, y },
        };
        self.dense::<T>(stream, &[&matrix, &input], &output, work)
    }

    /// `c = alpha a b + beta c`. For a transposed operand, pass a transposed view, or its
    /// [`adjoint`](crate::adjoint).
    pub fn gemm<T: Element>(
        &self,
        stream: &Stream,
        alpha: T::Factor,
        a: impl Input<T>,
        b: impl Input<T>,
        beta: T::Factor,
        c: impl Output<T>,
    ) -> Result<Submission> {
        let (left, right, output) = (a.operand("a")?, b.operand("b")?, c.operand("c")?);
        let matrices = [left.matrix()?, right.matrix()?, output.matrix()?];
        let rule = "gemm takes shapes [m, k], [k, n] and [m, n]";
        check_fit(multiply(matrices), rule, &[&left, &right, &output])?;
        let work = self.product(Number::new(alpha), matrices, Number::new(beta), None);
        self.dense::<T>(stream, &[&left, &right], &output, work)
    }

    /// [`gemm`](Self::gemm) for each index of a first axis. An input that has no such axis, or has
    /// a length of 1 or a stride of 0 there, serves the whole batch.
    pub fn gemm_batched<T: Element>(
        &self,
        stream: &Stream,
        alpha: T::Factor,
        a: impl Input<T>,
        b: impl Input<T>,
        beta: T::Factor,
        c: impl Output<T>,
    ) -> Result<Submission> {
        let (left, right, output) = (a.operand("a")?, b.operand("b")?, c.operand("c")?);
        let [(a, a_count), (b, b_count), (c, count)] =
            [left.batch()?, right.batch()?, output.batch()?];
        let serves = |own: Option<i32>| own.is_none_or(|own| own == 1 || Some(own) == count);
        let fits = count.is_some() && serves(a_count) && serves(b_count) && multiply([a, b, c]);
        let rule = "gemm_batched takes shapes [count, m, k], [count, k, n] and [count, m, n]";
        check_fit(fits, rule, &[&left, &right, &output])?;
        let work = self.product(Number::new(alpha), [a, b, c], Number::new(beta), count);
        self.dense::<T>(stream, &[&left, &right], &output, work)
    }

    #[inline(always)]
    fn product(
        &self,
        alpha: Number,
        [a, b, c]: [Matrix; 3],
        beta: Number,
        batch: Option<i32>,
    ) -> Work {
        let [a, b, c] = if c.is_row_major { [b, a, c].map(Matrix::transposed) } else { [a, b, c] };
        Work::Gemm { alpha, a, b, beta, c, batch, compute: self.compute }
    }

    /// Solves `a x = alpha b` with one triangle of `a`, and puts `x` in the place of `b`, which is
    /// a matrix or a vector. For `x a = alpha b`, pass both transposed, and name the other
    /// triangle.
    ///
    /// A zero on the diagonal gives infinities and NaNs.
    pub fn trsm<T: Scalar>(
        &self,
        stream: &Stream,
        alpha: T,
        a: impl Input<T>,
        triangle: Triangle,
        diagonal: Diagonal,
        b: impl Output<T>,
    ) -> Result<Submission> {
        let (input, output, alpha) = (a.operand("a")?, b.operand("b")?, Number::new(alpha));
        let [a, b] = triangular(&input, &output)?;
        self.dense::<T>(stream, &[&input], &output, Work::Trsm { alpha, a, triangle, diagonal, b })
    }

    /// `b = alpha a b`, with one triangle of `a`. Its operands are those of [`trsm`](Self::trsm).
    pub fn trmm<T: Scalar>(
        &self,
        stream: &Stream,
        alpha: T,
        a: impl Input<T>,
        triangle: Triangle,
        diagonal: Diagonal,
        b: impl Output<T>,
    ) -> Result<Submission> {
        let (input, output, alpha) = (a.operand("a")?, b.operand("b")?, Number::new(alpha));
        let [a, b] = triangular(&input, &output)?;
        self.dense::<T>(stream, &[&input], &output, Work::Trmm { alpha, a, triangle, diagonal, b })
    }

    /// `work` is made of the operands' own vectors and matrices, whose shapes fit.
    #[inline(always)]
    pub(crate) fn dense<T: Element>(
        &self,
        stream: &Stream,
        inputs: &[&Operand<'_>],
        output: &Operand<'_>,
        work: Work,
    ) -> Result<Submission> {
        output.check_apart(inputs)?;
        let work = work.without_zero_terms::<T::Factor>();
        let Some(mut work) = work.filter(|_| !output.span.is_empty()) else {
            return self.check_stream(stream).map(|()| stream.last_submission());
        };
        if T::KIND.is_complex() {
            let copies = self.copy_conjugates::<T::Factor>(stream, inputs, &mut work)?;
            if !copies.is_empty() {
                let read = inputs
                    .iter()
                    .map(|input| input.read())
                    .chain(copies.iter().map(Access::read_raw));
                let accesses = Vec::from_iter(read.chain([output.write()]));
                // SAFETY: as below, and the copies are claimed too.
                return unsafe { self.run(stream, &accesses, &Call { kind: T::KIND, work }) };
            }
        }
        let mut accesses = [output.write(); 3];
        accesses.iter_mut().zip(inputs).for_each(|(access, input)| *access = input.read());
        // SAFETY: each vector and matrix lies within its operand's span, and only `output` is
        // written.
        unsafe { self.run(stream, &accesses[..=inputs.len()], &Call { kind: T::KIND, work }) }
    }
}

fn triangular(input: &Operand<'_>, output: &Operand<'_>) -> Result<[Matrix; 2]> {
    let a = input.matrix()?;
    let b =
        if output.axes().len() == 1 { output.vector()?.as_column() } else { output.matrix()? };
    let rule = "trsm and trmm take shapes [m, m] and [m, n]";
    check_fit(a.rows == a.columns && a.rows == b.rows, rule, &[input, output])?;
    Ok([a, b])
}

pub(crate) fn multiply([a, b, c]: [Matrix; 3]) -> bool {
    a.columns == b.rows && a.rows == c.rows && b.columns == c.columns
}

fn single<T: Scalar>(result: &mut DeviceSlice<T>) -> Result<Operand<'_>> {
    let output = DeviceSlice::operand(result, "result")?;
    check_fit(output.span.len() == size_of::<T>(), "a result is one element", &[&output])?;
    Ok(output)
}

fn to_host<T: Scalar>(
    stream: &Stream,
    compute: impl FnOnce(&mut DeviceBuffer<T>) -> Result<Submission>,
) -> Result<T> {
    if stream.is_recording() {
        return Err(crate::invalid(
            "a recording can't wait for a result; use the routine's `_into` form",
        ));
    }
    // SAFETY: it is read only after `compute` has written it.
    let mut result = unsafe { stream.alloc_uninit(1)? };
    compute(&mut result)?;
    Ok(stream.download(&result)?[0])
}
