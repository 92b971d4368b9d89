//! A sparse matrix times a dense vector or matrix: by the vendor's library where it can, and
//! otherwise by our kernels.

use super::SparseMatrix;
use crate::call::{Call, Matrix, Work};
use crate::element::Number;
use crate::failure::{Failure, Outcome};
use crate::operand::{Operand, misfit};
use crate::{Format, Input, Linalg, Output, Scalar, Triangle};
use anywarp::{Result, Stream, Submission};

/// `output = alpha a input + beta output`, with both dense operands as matrices.
pub(super) struct Product<'a, T> {
    pub(super) alpha: T,
    pub(super) a: &'a SparseMatrix<T>,
    pub(super) input: (&'a Operand<'a>, Matrix),
    pub(super) beta: T,
    pub(super) output: (&'a Operand<'a>, Matrix),
}

impl Linalg {
    /// `y = alpha a x + beta y`. If `beta` is zero, `y` is not read, and if `alpha` is, `a` and `x`
    /// are not.
    pub fn spmv<T: Scalar>(
        &self,
        stream: &Stream,
        alpha: T,
        a: &SparseMatrix<T>,
        x: impl Input<T>,
        beta: T,
        y: impl Output<T>,
    ) -> Result<Submission> {
        let (input, output) = (&x.operand("x")?, &y.operand("y")?);
        let (x, y) = (input.vector()?, output.vector()?);
        let product = Product {
            alpha,
            a,
            input: (input, x.as_column()),
            beta,
            output: (output, y.as_column()),
        };
        let work = |alpha, a, beta| Work::SparseMv { alpha, a, x, beta, y };
        self.multiply(stream, &product, x.step == 1 && y.step == 1, work)
    }

    /// `c = alpha a b + beta c`. If `beta` is zero, `c` is not read, and if `alpha` is, `a` and `b`
    /// are not.
    pub fn spmm<T: Scalar>(
        &self,
        stream: &Stream,
        alpha: T,
        a: &SparseMatrix<T>,
        b: impl Input<T>,
        beta: T,
        c: impl Output<T>,
    ) -> Result<Submission> {
        let (input, output) = (&b.operand("b")?, &c.operand("c")?);
        let (b, c) = (input.matrix()?, output.matrix()?);
        if b.is_conjugated {
            return Err(crate::invalid("spmm doesn't take the adjoint of a complex matrix"));
        }
        let product = Product { alpha, a, input: (input, b), beta, output: (output, c) };
        let work = |alpha, a, beta| Work::SparseMm { alpha, a, b, beta, c };
        self.multiply(stream, &product, a.format.block() == 1 || !c.is_row_major, work)
    }

    #[inline]
    fn multiply<T: Scalar>(
        &self,
        stream: &Stream,
        product: &Product<'_, T>,
        layout_suits_libraries: bool,
        work: impl Fn(Number, crate::call::Sparse, Number) -> Work,
    ) -> Result<Submission> {
        let &Product { alpha, a, input: (input, b), beta, output: (output, c) } = product;
        if [c.rows as usize, b.rows as usize] != a.shape || b.columns != c.columns {
            let rule = format!("the sparse matrix has the shape {:?}", a.shape);
            return Err(misfit(&rule, &[input, output]));
        }
        output.check_apart(&[input])?;
        self.check_stream(stream)?;
        if c.is_empty() {
            return Ok(stream.last_submission());
        }
        // The libraries refuse blocks of 1, and leave the output unscaled if there are no entries.
        let suits =
            layout_suits_libraries && a.format != Format::Bsr { block: 1 } && !a.values.is_empty();
        let work = || work(Number::new(alpha), a.plain(), Number::new(beta));
        if alpha.is_zero() {
            self.check_matrix(a)?;
            let Some(work) = work().without_zero_terms::<T>() else {
                return Ok(stream.last_submission());
            };
            if !self.prefers_portable {
                let call = Call { kind: T::KIND, work };
                // SAFETY: all that is left of the work is to scale the output, within its span.
                match unsafe { self.attempt(stream, &[output.write()], &call, None) } {
                    Ok(()) => return Ok(stream.last_submission()),
                    Err(Failure::Other(error)) => return Err(error),
                    Err(Failure::Missing(_)) => {}
                }
            }
        } else if !self.prefers_portable && (suits || self.gpu().is_none()) {
            let call = || Call { kind: T::KIND, work: work() };
            let [indices, values] = a.reads();
            let accesses = [indices, values, input.read(), output.write()];
            // SAFETY: the matrix's indices are valid, the shapes fit, and only `output` is written.
            let attempt =
                |()| unsafe { self.attempt(stream, &accesses, &call(), Some(&a.mv_bytes)) };
            match self.describe(stream, a, call().routine(), None).and_then(attempt) {
                Ok(()) => return Ok(stream.last_submission()),
                Err(Failure::Other(error)) => return Err(error),
                Err(Failure::Missing(_)) => {}
            }
        }
        self.multiply_portably(stream, product)
    }

    #[inline]
    fn check_matrix<T: Scalar>(&self, a: &SparseMatrix<T>) -> Result<()> {
        if a.context() != self.context() {
            return Err(crate::invalid("the sparse matrix belongs to another context"));
        }
        Ok(())
    }

    /// Sees that the matrix has the vendor's descriptor, if it is on a GPU.
    #[inline]
    pub(super) fn describe<T: Scalar>(
        &self,
        stream: &Stream,
        a: &SparseMatrix<T>,
        routine: crate::Routine,
        triangle: Option<Triangle>,
    ) -> Outcome {
        let Some(gpu) = self.gpu() else { return Ok(()) };
        gpu.check_exports(routine, T::KIND)?;
        self.check_matrix(a)?;
        if a.descriptor.get().is_none() {
            // SAFETY: the context is current, and the matrix's buffers stay where they are.
            let create = || unsafe { gpu.vendor.describe(T::KIND, a.plain(), triangle) };
            let made = gpu.descriptor(self.context(), create)?;
            a.descriptor.get_or_init(|| made);
        }
        if stream.is_recording() {
            // The descriptor may own memory on the device, which the graph's replays use.
            stream.keep_alive(a.descriptor.get().cloned());
        }
        Ok(())
    }
}
