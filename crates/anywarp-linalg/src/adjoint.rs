//! Conjugate transposes. BLAS conjugates a matrix only as it transposes its storage, so any other, and
//! any on the CPU, is copied first.

use crate::call::{Matrix, Work};
use crate::operand::{Array, Operand, Sealed};
use crate::transfer::{Duty, Part, Place, Transfer};
use crate::{Element, Input, Linalg, Scalar, invalid};
use anywarp::{RawDeviceBuffer, Result, Stream};

/// A conjugate transpose, from [`adjoint`].
#[derive(Clone, Copy, Debug)]
pub struct Adjoint<I>(I);

/// The conjugate transpose of a matrix, or of each in a batch, as an input of a dense routine or a
/// factorisation. For real numbers it is the transpose.
pub fn adjoint<I>(matrix: I) -> Adjoint<I> {
    Adjoint(matrix)
}

impl<T: Element, I: Input<T>> Input<T> for Adjoint<I> {}

impl<T: Element, I: Input<T>> Sealed<T> for Adjoint<I> {
    fn operand(&self, name: &'static str) -> Result<Operand<'_>> {
        let mut operand = self.0.operand(name)?.adjoint()?;
        operand.is_conjugated &= T::KIND.is_complex();
        Ok(operand)
    }

    fn array(&self, name: &'static str) -> Result<Array<'_>> {
        Err(invalid(format!("{name} is an adjoint, which this routine doesn't take")))
    }
}

impl Work {
    /// The inputs that a back end can't take as they are.
    fn unreadable(&mut self, is_cpu: bool) -> impl Iterator<Item = &mut Matrix> {
        let unless =
            |is_transposed: bool, a: &Matrix| a.is_conjugated && (is_cpu || !is_transposed);
        let found = match self {
            Self::Gemm { a, b, .. } => [a, b].map(|it| unless(it.is_row_major, it).then_some(it)),
            Self::Gemv { a, .. } => [unless(a.is_row_major, a).then_some(a), None],
            Self::Trsm { a, b, .. } | Self::Trmm { a, b, .. } => {
                [unless(a.is_row_major != b.is_row_major, a).then_some(a), None]
            }
            // `herk` in turn conjugates whatever it transposes.
            Self::Syrk { a, is_hermitian, .. } => [
                (a.is_conjugated != (*is_hermitian && !is_cpu && a.is_row_major)).then_some(a),
                None,
            ],
            Self::Ger { x, y, .. } => [x, y].map(|it| it.is_conjugated.then_some(it)),
            _ => [None, None],
        };
        found.into_iter().flatten()
    }
}

impl Linalg {
    /// Puts plain, column-major copies in place of the inputs that need them, and returns their memory.
    pub(crate) fn copy_conjugates<T: Scalar>(
        &self,
        stream: &Stream,
        inputs: &[&Operand<'_>],
        work: &mut Work,
    ) -> Result<Vec<RawDeviceBuffer>> {
        let (batch, mut copies) =
            (if let Work::Gemm { batch, .. } = *work { batch } else { None }, Vec::new());
        for a in work.unreadable(self.gpu().is_none()) {
            self.check_stream(stream)?;
            let spans =
                inputs.iter().map(|input| &*input.span).filter(|span| span.address() == a.at);
            let span = spans.max_by_key(|span| span.len()).expect("it is one of the inputs");
            let count = batch.filter(|_| a.batch_step != 0).unwrap_or(1);
            let shape @ [count, rows, columns] =
                [count, a.rows, a.columns].map(|size| size as usize);
            let from =
                Place(span, [a.batch_step as usize, a.steps()[0] as usize, a.steps()[1] as usize]);
            let how = Transfer { shape, part: Part::All, is_conjugated: a.is_conjugated };
            // SAFETY: the matrices are within that span, and the transfer writes all of the copy.
            let copy = unsafe {
                let copy =
                    stream.alloc_uninit::<T>(count.saturating_mul(rows * columns))?.into_raw();
                self.transfer::<T>(
                    stream,
                    how,
                    [from, Place(&copy, [rows * columns, 1, rows])],
                    Duty::None,
                )?;
                copy
            };
            let batch_step = if count > 1 { (rows * columns) as i64 } else { 0 };
            *a = Matrix {
                at: copy.address(),
                is_row_major: false,
                is_conjugated: false,
                lead: a.rows.max(1),
                batch_step,
                ..*a
            };
            copies.push(copy);
        }
        Ok(copies)
    }
}
