//! The routines that read or write one triangle of a matrix.

use super::handles::Blas;
use super::matrix::{Matrix, ONE, Placed, ZERO};
use super::products::{On, Step};
use super::routines::{Factor, addresses, submit};
use crate::abi::*;
use crate::runtime::session;
use crate::status::{Result, valid};
use anywarp_linalg::{Diagonal, Triangle};

/// A triangular matrix as a routine is given it: the side, the triangle, the operation and the diagonal, then
/// its address and its leading dimension.
pub(super) type Given = ([c_int; 4], usize, c_int);

/// A triangular matrix that stands on the left. One on the right does once all the operands are transposed.
#[derive(Clone, Copy)]
struct Triangular {
    matrix: Matrix,
    triangle: Triangle,
    diagonal: Diagonal,
}

impl Triangular {
    /// Returns it with the other operands, transposed if it was.
    fn new<const N: usize>(
        ([side, fill, op, diagonal], address, lead): Given,
        others: [Matrix; N],
    ) -> Result<(Self, [Matrix; N])> {
        valid([side, fill, diagonal].iter().all(|it| (0..=1).contains(it)))?;
        let (is_right, b) = (side == CUBLAS_SIDE_RIGHT, others[0]);
        let turned = |it: Matrix| if is_right { it.transposed() } else { it };
        let matrix =
            turned(Matrix::new(address, b.ty, op, [turned(b).size[0] as i64; 2], lead.into())?);
        let is_lower = (fill == CUBLAS_FILL_MODE_LOWER) ^ (op != CUBLAS_OP_N) ^ is_right;
        let triangle = if is_lower { Triangle::Lower } else { Triangle::Upper };
        let diagonal = if diagonal == CUBLAS_DIAG_UNIT { Diagonal::Unit } else { Diagonal::Stored };
        Ok((Self { matrix, triangle, diagonal }, others.map(turned)))
    }

    fn at(self, address: usize) -> Self {
        Self { matrix: Matrix { address, ..self.matrix }, ..self }
    }

    /// Sets `c` to what the step makes of `alpha b`. If `alpha` is zero, the inputs needn't exist.
    fn apply(
        self,
        on @ On(session, stream): On<'_>,
        step: Step,
        alpha: &Factor,
        [b, c]: [Matrix; 2],
    ) -> Result {
        let (alpha, result) = (alpha.get(on)?, c.place(session)?);
        if alpha == ZERO {
            return result.set(session, stream, &[], 0);
        }
        let a = self.matrix.place(session)?;
        if b.address != c.address {
            result.set(session, stream, &[(ONE, &b.place(session)?)], 0)?;
        }
        on.triangular(step, alpha, &a, self.triangle, self.diagonal, &result)
    }
}

impl Blas {
    /// With `listed`, each address is that of an array of so many.
    pub(super) fn trsm(
        &self,
        a: Given,
        alpha: Option<In<Void>>,
        b: Matrix,
        listed: Option<c_int>,
    ) -> Result {
        let (a, [b]) = Triangular::new(a, [b])?;
        valid(listed.is_none_or(|it| it >= 0))?;
        if b.is_empty() || listed == Some(0) {
            return Ok(());
        }
        let alpha = alpha.map_or(Ok(Factor::Known(ONE)), |it| self.factor(it, b.ty))?;
        submit(self.stream, move |on| {
            let list = |it: Matrix| {
                listed
                    .map_or(Ok(vec![it.address]), |count| addresses(on, it.address, count as usize))
            };
            let alpha = Factor::Known(alpha.get(on)?);
            let mut pairs = list(a.matrix)?.into_iter().zip(list(b)?);
            pairs.try_for_each(|(x, address)| {
                a.at(x).apply(on, Step::Solve, &alpha, [Matrix { address, ..b }; 2])
            })
        })
    }

    /// `c = alpha a b`, or `alpha b a`. `c` may be `b`.
    pub(super) fn trmm(&self, a: Given, alpha: In<Void>, b: Matrix, c: Matrix) -> Result {
        let (a, others) = Triangular::new(a, [b, c])?;
        valid(b.address != c.address || b.steps == c.steps)?;
        if c.is_empty() {
            return Ok(());
        }
        let alpha = self.factor(alpha, c.ty)?;
        submit(self.stream, move |on| a.apply(on, Step::Multiply, &alpha, others))
    }

    /// `c = alpha a aᵀ + beta c` in one triangle of `c`. With real factors and complex matrices it is `aᴴ`.
    pub(super) fn syrk(
        &self,
        fill: cublasFillMode_t,
        factors: [In<Void>; 2],
        scale: cudaDataType,
        a: Matrix,
        c: Matrix,
    ) -> Result {
        valid((0..=1).contains(&fill))?;
        if c.is_empty() {
            return Ok(());
        }
        let triangle =
            if fill == CUBLAS_FILL_MODE_LOWER { Triangle::Lower } else { Triangle::Upper };
        let (session, alpha, beta) =
            (session()?, self.factor(factors[0], scale)?, self.factor(factors[1], scale)?);
        let a = (!a.is_empty() && alpha.may_count()).then(|| a.place(&session)).transpose()?;
        let (is_hermitian, c) = (scale != c.ty, c.place(&session)?);
        submit(self.stream, move |on @ On(session, stream)| {
            // With nothing to multiply, the triangle must still be scaled. A column of zeros has that done.
            let zeros = || {
                let column = Placed::new(stream, c.matrix.ty, [c.matrix.size[0], 1, 1])?;
                column.set(session, stream, &[], 0).map(|()| column)
            };
            let a = a.clone().map_or_else(zeros, Ok)?;
            on.square([alpha.get(on)?, beta.get(on)?], &a, &c, triangle, is_hermitian)
        })
    }
}
