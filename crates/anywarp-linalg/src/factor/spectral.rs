//! Eigenvalues of Hermitian matrices, and singular values.

use super::{Stack, Taking, Verdict};
use crate::lapack::Lapack;
use crate::operand::Operand;
use crate::{Input, Linalg, Routine, Scalar, Triangle};
use anywarp::{Result, Stream, Tensor};

/// Whether a decomposition finds its vectors, which takes longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Vectors {
    /// It does.
    With,
    /// It finds only the values.
    Without,
}

/// The decomposition `a = V diag(values) Vᴴ`, from [`Linalg::eigh`]. Where [`check`](Self::check) would
/// fail, it is NaNs.
#[must_use]
pub struct Eigh<T: Scalar> {
    /// In ascending order.
    pub values: Tensor<T::Real>,
    /// `V`, whose columns are the eigenvectors, if they were asked for.
    pub vectors: Option<Tensor<T>>,
    pub(super) verdict: Verdict,
}

/// The decomposition `a = u diag(values) vh`, from [`Linalg::svd`]. Where [`check`](Self::check) would
/// fail, it is NaNs.
#[must_use]
pub struct Svd<T: Scalar> {
    /// In descending order. There are as many as the shorter side of `a` is long.
    pub values: Tensor<T::Real>,
    /// A column for each value, if vectors were asked for.
    pub u: Option<Tensor<T>>,
    /// A row for each value, likewise.
    pub vh: Option<Tensor<T>>,
    pub(super) verdict: Verdict,
}

/// On a GPU these wait for the device, as the vendors' libraries do, and so can't be recorded.
impl Linalg {
    /// Decomposes a Hermitian matrix, of which it reads one triangle.
    pub fn eigh<T: Scalar>(
        &self,
        stream: &Stream,
        a: impl Input<T>,
        triangle: Triangle,
        vectors: Vectors,
    ) -> Result<Eigh<T>> {
        let (a, verdict) =
            self.take_in::<T>(stream, Routine::Eigh, a.operand("a")?, Some(triangle))?;
        let ([count, n, _], has_vectors) = (a.shape, vectors == Vectors::With);
        // SAFETY: `Syevd` writes so many values, and touches nothing else but its matrix and its `info`.
        let found = unsafe {
            let found = Stack::<T::Real>::unwritten(stream, [count, n, 1])?;
            for at in a.indices() {
                let (values, info) = (found.matrix(at).at, verdict.info(at));
                let step = Lapack::Syevd {
                    has_vectors,
                    triangle: Triangle::Lower,
                    a: a.matrix(at),
                    values,
                    info,
                };
                self.lapack::<T>(stream, &[a.write(), found.write(), verdict.write()], step, None)?;
            }
            found
        };
        let vectors = has_vectors
            .then(|| verdict.give_out(stream, &a, &[n, n], Taking::VALID))
            .transpose()?;
        Ok(Eigh {
            values: verdict.give_out(stream, &found, &[n], Taking::VALID)?,
            vectors,
            verdict,
        })
    }

    /// Finds the singular values, and the thin matrices of vectors.
    pub fn svd<T: Scalar>(
        &self,
        stream: &Stream,
        a: impl Input<T>,
        vectors: Vectors,
    ) -> Result<Svd<T>> {
        let a: Operand<'_> = a.operand("a")?;
        // cuSOLVER takes no wide matrix, so that one's adjoint is decomposed.
        let is_wide = matches!(a.axes(), [.., (rows, _), (columns, _)] if rows < columns);
        let (a, verdict) =
            self.take_in::<T>(stream, Routine::Svd, if is_wide { a.adjoint()? } else { a }, None)?;
        let ([count, long, short], has_vectors) = (a.shape, vectors == Vectors::With);
        // SAFETY: `Gesvd` writes all of these three, and touches nothing else but its matrix and its `info`.
        let (found, left, right) = unsafe {
            let found = Stack::<T::Real>::unwritten(stream, [count, short, 1])?;
            let side = |rows| {
                Stack::<T>::unwritten(stream, [if has_vectors { count } else { 0 }, rows, short])
            };
            let (left, right) = (side(long)?, side(short)?);
            for at in a.indices() {
                let [u, vh] = [&left, &right].map(|side| has_vectors.then(|| side.matrix(at)));
                let step = Lapack::Gesvd {
                    a: a.matrix(at),
                    values: found.matrix(at).at,
                    u,
                    vh,
                    info: verdict.info(at),
                };
                let accesses =
                    [a.write(), found.write(), verdict.write(), left.write(), right.write()];
                self.lapack::<T>(stream, &accesses, step, None)?;
            }
            (found, left, right)
        };
        let taking = Taking { is_adjoint: is_wide, ..Taking::VALID };
        let give = |stack, shape: [usize; 2]| {
            has_vectors.then(|| verdict.give_out(stream, stack, &shape, taking)).transpose()
        };
        let (u, vh) = match is_wide {
            true => (give(&right, [short, short])?, give(&left, [short, long])?),
            false => (give(&left, [long, short])?, give(&right, [short, short])?),
        };
        Ok(Svd {
            values: verdict.give_out(stream, &found, &[short], Taking::VALID)?,
            u,
            vh,
            verdict,
        })
    }
}

fn not_converged(_: i32) -> String {
    "made the iteration fail to converge; scale it, or use a wider type".into()
}

impl<T: Scalar> Eigh<T> {
    /// Like [`Lu::check`](crate::Lu::check), for an iteration that didn't converge.
    pub fn check(&self, stream: &Stream) -> Result<()> {
        self.verdict.check(stream, not_converged)
    }
}

impl<T: Scalar> Svd<T> {
    /// Like [`Lu::check`](crate::Lu::check), for an iteration that didn't converge.
    pub fn check(&self, stream: &Stream) -> Result<()> {
        self.verdict.check(stream, not_converged)
    }
}
