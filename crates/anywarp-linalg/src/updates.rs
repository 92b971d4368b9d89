//! The dense routines that add products of vectors, or of a matrix with itself, to a matrix.

use crate::call::{Matrix, Work};
use crate::element::{Number, Sealed as _};
use crate::operand::{Operand, check_fit};
use crate::{Input, Linalg, Output, Scalar, Triangle};
use anywarp::{Result, Stream, Submission};

/// Factors of zero act as in [`gemm`](Self::gemm).
impl Linalg {
    /// `a += alpha x yᵀ`.
    pub fn ger<T: Scalar>(
        &self,
        stream: &Stream,
        alpha: T,
        x: impl Input<T>,
        y: impl Input<T>,
        a: impl Output<T>,
    ) -> Result<Submission> {
        self.outer(stream, alpha, false, [x.operand("x")?, y.operand("y")?, a.operand("a")?])
    }

    /// `a += alpha x yᴴ`.
    pub fn gerc<T: Scalar>(
        &self,
        stream: &Stream,
        alpha: T,
        x: impl Input<T>,
        y: impl Input<T>,
        a: impl Output<T>,
    ) -> Result<Submission> {
        self.outer(
            stream,
            alpha,
            T::KIND.is_complex(),
            [x.operand("x")?, y.operand("y")?, a.operand("a")?],
        )
    }

    fn outer<T: Scalar>(
        &self,
        stream: &Stream,
        alpha: T,
        is_conjugated: bool,
        [left, right, output]: [Operand<'_>; 3],
    ) -> Result<Submission> {
        let (x, y, a) = (left.vector()?.as_column(), right.vector()?.as_column(), output.matrix()?);
        let rule = "ger takes shapes [m], [n] and [m, n]";
        check_fit([x.rows, y.rows] == [a.rows, a.columns], rule, &[&left, &right, &output])?;
        let y = Matrix { is_conjugated, ..y };
        let [x, y, a] = if a.is_row_major { [y, x, a.transposed()] } else { [x, y, a] };
        self.dense::<T>(
            stream,
            &[&left, &right],
            &output,
            Work::Ger { alpha: Number::new(alpha), x, y, a },
        )
    }

    /// `c = alpha a aᵀ + beta c`, in one triangle of `c`. The other is neither read nor written.
    pub fn syrk<T: Scalar>(
        &self,
        stream: &Stream,
        alpha: T,
        a: impl Input<T>,
        beta: T,
        c: impl Output<T>,
        triangle: Triangle,
    ) -> Result<Submission> {
        self.square(stream, [alpha, beta], false, triangle, [a.operand("a")?, c.operand("c")?])
    }

    /// Like [`syrk`](Self::syrk), with `aᴴ`. The diagonal of `c` is real.
    pub fn herk<T: Scalar>(
        &self,
        stream: &Stream,
        alpha: T::Real,
        a: impl Input<T>,
        beta: T::Real,
        c: impl Output<T>,
        triangle: Triangle,
    ) -> Result<Submission> {
        let factors = [alpha, beta].map(|real| T::from_f64_parts(real.to_f64_parts()));
        self.square(
            stream,
            factors,
            T::KIND.is_complex(),
            triangle,
            [a.operand("a")?, c.operand("c")?],
        )
    }

    fn square<T: Scalar>(
        &self,
        stream: &Stream,
        factors: [T; 2],
        is_hermitian: bool,
        mut triangle: Triangle,
        [input, output]: [Operand<'_>; 2],
    ) -> Result<Submission> {
        let (mut a, mut c, [alpha, beta]) =
            (input.matrix()?, output.matrix()?, factors.map(Number::new));
        check_fit(
            [c.rows, c.columns] == [a.rows; 2],
            "syrk and herk take shapes [n, k] and [n, n]",
            &[&input, &output],
        )?;
        if c.is_row_major {
            // A Hermitian matrix's transpose is its conjugate.
            (c, triangle, a.is_conjugated) =
                (c.transposed(), triangle.transposed(), a.is_conjugated != is_hermitian);
        }
        self.dense::<T>(
            stream,
            &[&input],
            &output,
            Work::Syrk { alpha, a, beta, c, triangle, is_hermitian },
        )
    }
}
