//! QR, and least squares.

use super::{Stack, Taking, Verdict};
use crate::lapack::{Columns, Lapack, Operation};
use crate::transfer::{Duty, Part, Place, Transfer};
use crate::{Input, Linalg, Routine, Scalar, Triangle, invalid};
use anywarp::{Result, Stream, Tensor};

/// The factors `a = Q R` of a matrix, or of each in a batch, from [`Linalg::qr`].
#[must_use]
pub struct Qr<T: Scalar> {
    /// `R`, and below it the reflections' vectors.
    factors: Stack<T>,
    /// The reflections' factors, of which a matrix has as many as its shorter side is long.
    tau: Stack<T>,
    pub(super) verdict: Verdict,
}

impl Linalg {
    /// Factorises by Householder's reflections, with no pivoting.
    pub fn qr<T: Scalar>(&self, stream: &Stream, a: impl Input<T>) -> Result<Qr<T>> {
        let (factors, verdict) = self.take_in::<T>(stream, Routine::Qr, a.operand("a")?, None)?;
        let [count, rows, columns] = factors.shape;
        // SAFETY: `Geqrf` writes so many factors, and touches nothing else but its matrix.
        unsafe {
            let tau = Stack::unwritten(stream, [count, rows.min(columns), 1])?;
            for at in factors.indices() {
                let step = Lapack::Geqrf { a: factors.matrix(at), tau: tau.matrix(at).at };
                self.lapack::<T>(stream, &[factors.write(), tau.write()], step, None)?;
            }
            Ok(Qr { factors, tau, verdict })
        }
    }
}

impl<T: Scalar> Qr<T> {
    /// Like [`Lu::check`](crate::Lu::check), for a zero on the diagonal of `R`. [`q`](Self::q) and
    /// [`r`](Self::r) are right even then.
    pub fn check(&self, stream: &Stream) -> Result<()> {
        self.verdict.check(stream, |_| String::new())?;
        let (Place(memory, [step, _, lead]), shape) = (self.factors.place(), self.tau.shape);
        // SAFETY: the diagonals are within the factors, and the copy writes all of its own.
        let diagonals = unsafe {
            let (copy, from) =
                (Stack::<T>::unwritten(stream, shape)?, Place(memory, [step, lead + 1, 0]));
            let how = Transfer { shape, ..Transfer::default() };
            self.verdict.linalg.transfer::<T>(stream, how, [from, copy.place()], Duty::None)?;
            stream.download(&copy.numbers)?
        };
        let Some(at) = diagonals.iter().position(T::is_zero) else { return Ok(()) };
        let column = at % shape[1];
        let problem = format!(
            "has a zero on the diagonal of `r`, in column {column}; `svd` takes such a matrix"
        );
        Err(self.verdict.error(at / shape[1], &problem).with_code(column as i32 + 1))
    }

    /// The `x` for which `a x - b` is shortest, for an `a` that isn't wide. `b` is as in
    /// [`Lu::solve`](crate::Lu::solve). Where [`check`](Self::check) would fail, `x` isn't finite.
    pub fn solve(&self, stream: &Stream, b: impl Input<T>) -> Result<Tensor<T>> {
        let ([_, rows, columns], linalg) = (self.factors.shape, &self.verdict.linalg);
        if rows < columns {
            return Err(invalid(format!(
                "least squares takes at least as many rows as columns, not {rows} by {columns}; use `svd`"
            )));
        }
        self.verdict.solve(stream, b.operand("b")?, [rows, columns], |x| {
            let steps = x.indices().flat_map(|at| {
                let (a, c) = (self.factors.matrix(at), x.matrix(at));
                let [r, b] = [a, c].map(|it| Columns { rows: a.columns, ..it });
                [
                    Lapack::Ormqr { is_adjoint: true, a, tau: self.tau.matrix(at).at, c },
                    Lapack::Trtrs {
                        triangle: Triangle::Upper,
                        operation: Operation::AsIs,
                        a: r,
                        b,
                    },
                ]
            });
            // LAPACK's `ormqr` may change its reflections for a while, and rocSOLVER's does.
            let accesses = [self.factors.write(), self.tau.read(), x.write()];
            // SAFETY: the shapes fit, and only those three are touched.
            { steps }.try_for_each(|step| unsafe {
                linalg.lapack::<T>(stream, &accesses, step, None).map(drop)
            })
        })
    }

    /// `Q`, which has as many columns as the shorter side of `a` is long.
    pub fn q(&self, stream: &Stream) -> Result<Tensor<T>> {
        let ([count, rows, _], size, linalg) =
            (self.factors.shape, self.tau.shape[1], &self.verdict.linalg);
        linalg.check_can_run::<T>(stream, Routine::Qr)?;
        // SAFETY: the copy has the columns with reflections, and `Orgqr` touches only it and their factors.
        unsafe {
            let q = Stack::unwritten(stream, [count, rows, size])?;
            let how = Transfer { shape: q.shape, ..Transfer::default() };
            linalg.transfer::<T>(stream, how, [self.factors.place(), q.place()], Duty::None)?;
            for at in q.indices() {
                let step = Lapack::Orgqr {
                    a: q.matrix(at),
                    reflections: size as i32,
                    tau: self.tau.matrix(at).at,
                };
                linalg.lapack::<T>(stream, &[q.write(), self.tau.read()], step, None)?;
            }
            self.verdict.give_out(stream, &q, &[rows, size], Taking::factor(Part::All))
        }
    }

    /// `R`.
    pub fn r(&self, stream: &Stream) -> Result<Tensor<T>> {
        let shape = [self.tau.shape[1], self.factors.shape[2]];
        self.verdict.give_out(stream, &self.factors, &shape, Taking::factor(Part::Upper))
    }
}
