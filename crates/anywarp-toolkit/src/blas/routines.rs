//! Each routine, once for all types: its checks, its factors and its result.

use super::handles::Blas;
use super::matrix::{Matrix, Number, ONE, Placed, ZERO, number, size_of_type};
use super::products::On;
use crate::abi::*;
use crate::device::{Session, Work, typed};
use crate::runtime::session;
use crate::status::{Result, ensure, valid};
use anywarp_linalg::Compute;

/// A factor: one that was read from the host, or one that the device will have.
#[derive(Clone)]
pub(super) enum Factor {
    Known(Number),
    OnDevice(Placed),
}

impl Factor {
    pub(super) fn new(pointer: In<Void>, ty: cudaDataType, is_on_device: bool) -> Result<Self> {
        Ok(match is_on_device {
            true => {
                Self::OnDevice(Matrix::vector(pointer.address(), ty, 1, 1)?.place(&*session()?)?)
            }
            false => Self::Known(number(ty, &pointer.cast().list(size_of_type(ty)?)?)?),
        })
    }

    /// This waits for one that is on the device.
    pub(super) fn get(&self, On(_, stream): On<'_>) -> Result<Number> {
        match self {
            Self::Known(number) => Ok(*number),
            Self::OnDevice(it) => number(it.matrix.ty, &stream.download(&*typed(&it.memory)?)?),
        }
    }

    pub(super) fn may_count(&self) -> bool {
        !matches!(self, Self::Known(ZERO))
    }
}

pub(super) fn submit(
    stream: cudaStream_t,
    work: impl Fn(On<'_>) -> Result + Send + Sync + 'static,
) -> Result {
    session()?.submit(
        stream,
        Work::new(cudaGraphNodeTypeKernel, move |session, stream| work(On(session, stream))),
    )
}

/// A product that has been checked. It has no factors to multiply if they are empty, or count for nothing.
pub(super) struct Product(Option<[Placed; 2]>);

impl Product {
    pub(super) fn new(session: &Session, alpha: &Factor, a: Matrix, b: Matrix) -> Result<Self> {
        let is_wanted = !a.is_empty() && alpha.may_count();
        Ok(Self(if is_wanted { Some([a.place(session)?, b.place(session)?]) } else { None }))
    }

    pub(super) fn run(
        &self,
        on: On<'_>,
        alpha: Number,
        beta: Number,
        c: &Placed,
        compute: Compute,
    ) -> Result {
        match &self.0 {
            Some([a, b]) => on.multiply(alpha, [a, b, c], beta, compute),
            None => c.set(on.0, on.1, &[(beta, c)], 0),
        }
    }
}

/// The addresses in an array of them on the device. It waits for them.
pub(super) fn addresses(
    On(session, stream): On<'_>,
    array: usize,
    count: usize,
) -> Result<Vec<usize>> {
    let all = stream.download(&*typed::<u64>(&session.bytes_at(array, 8 * count)?)?)?;
    Ok(all.into_iter().map(|it| it as usize).collect())
}

/// The matrices of a product, as `gemm` has them: the operations, `m`, `n` and `k`, and for each operand its
/// address, type and leading dimension.
pub(super) fn operands(
    ops: [c_int; 2],
    sizes: [c_int; 3],
    [a, b, c]: [(usize, cudaDataType, c_int); 3],
) -> Result<[Matrix; 3]> {
    let [m, n, k] = sizes.map(i64::from);
    let matrix = |(address, ty, lead): (_, _, c_int), op, size| {
        Matrix::new(address, ty, op, size, lead.into())
    };
    Ok([matrix(a, ops[0], [m, k])?, matrix(b, ops[1], [k, n])?, matrix(c, CUBLAS_OP_N, [m, n])?])
}

/// How a batch's matrices are found.
#[derive(Clone, Copy)]
pub(super) enum Batch {
    /// So many, with these steps in the three operands.
    Strided(c_int, [i64; 3]),
    /// So many, and each operand's address is that of an array of addresses.
    Listed(c_int),
}

pub(super) const SINGLE: Batch = Batch::Strided(1, [0; 3]);

/// What a vector is reduced to.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    Dot(Matrix),
    Length,
    /// The sum of the magnitudes for 0, the place of the greatest for 1, and of the least for -1.
    Survey(i64),
}

impl Blas {
    pub(super) fn factor(&self, pointer: In<Void>, ty: cudaDataType) -> Result<Factor> {
        Factor::new(pointer, ty, self.pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
    }

    /// `factors` are alpha and beta, of the type `scale`.
    pub(super) fn gemm(
        &self,
        factors: [In<Void>; 2],
        scale: cudaDataType,
        all: [Matrix; 3],
        batch: Batch,
    ) -> Result {
        let (Batch::Strided(count, _) | Batch::Listed(count), compute) = (batch, self.compute());
        valid(count >= 0)?;
        if all[2].is_empty() || count == 0 {
            return Ok(());
        }
        let (alpha, beta) = (self.factor(factors[0], scale)?, self.factor(factors[1], scale)?);
        let Batch::Strided(_, steps) = batch else {
            return submit(self.stream, move |on| {
                let [a, b, c] = all.map(|it| addresses(on, it.address, count as usize));
                let (factors, lists) = ([alpha.get(on)?, beta.get(on)?], [a?, b?, c?]);
                (0..count as usize).try_for_each(|at| {
                    let [a, b, c] =
                        [0, 1, 2].map(|it| Matrix { address: lists[it][at], ..all[it] });
                    Product::new(on.0, &alpha, a, b)?.run(
                        on,
                        factors[0],
                        factors[1],
                        &c.place(on.0)?,
                        compute,
                    )
                })
            });
        };
        let (session, [a, b, c]) =
            (session()?, [0, 1, 2].map(|it| all[it].batch(count, steps[it])));
        let (product, c) = (Product::new(&session, &alpha, a?, b?)?, c?.place(&session)?);
        submit(self.stream, move |on| product.run(on, alpha.get(on)?, beta.get(on)?, &c, compute))
    }

    /// `a += alpha x yᵀ`.
    pub(super) fn ger(&self, alpha: In<Void>, x: Matrix, y: Matrix, a: Matrix) -> Result {
        valid(x.steps[0] != 0 && y.steps[0] != 0)?;
        if a.is_empty() {
            return Ok(());
        }
        let (session, alpha) = (session()?, self.factor(alpha, a.ty)?);
        let (product, a) = (Product::new(&session, &alpha, x, y.transposed())?, a.place(&session)?);
        submit(self.stream, move |on| product.run(on, alpha.get(on)?, ONE, &a, Compute::Full))
    }

    /// `c = alpha a + beta b`.
    pub(super) fn geam(&self, factors: [In<Void>; 2], [a, b, c]: [Matrix; 3]) -> Result {
        if c.is_empty() {
            return Ok(());
        }
        let (session, mut terms) = (session()?, Vec::new());
        for (factor, matrix) in factors.into_iter().zip([a, b]) {
            let factor = self.factor(factor, c.ty)?;
            valid(matrix.address != c.address || matrix.steps == c.steps || !factor.may_count())?;
            terms.extend(
                factor
                    .may_count()
                    .then(|| matrix.place(&session))
                    .transpose()?
                    .map(|it| (factor, it)),
            );
        }
        let c = c.place(&session)?;
        submit(self.stream, move |on| {
            let terms = terms
                .iter()
                .map(|(factor, it)| Ok((factor.get(on)?, it)))
                .collect::<Result<Vec<_>>>()?;
            c.set(on.0, on.1, &terms, 0)
        })
    }

    /// `y += alpha x`, or with no `x`, `y *= alpha`.
    pub(super) fn scale(
        &self,
        alpha: In<Void>,
        scale: cudaDataType,
        x: Option<Matrix>,
        y: Matrix,
    ) -> Result {
        if y.is_empty() || x.is_none() && y.steps[0] <= 0 {
            return Ok(());
        }
        let (session, alpha) = (session()?, self.factor(alpha, scale)?);
        let (x, y) = (x.map(|it| it.place(&session)).transpose()?, y.place(&session)?);
        submit(self.stream, move |on| on.scale(alpha.get(on)?, x.as_ref(), &y))
    }

    /// Copies `x` to `y`, and with `swaps`, `y` to `x`.
    pub(super) fn copy(&self, x: Matrix, y: Matrix, swaps: bool) -> Result {
        if y.is_empty() {
            return Ok(());
        }
        let (x, y) = (x.place(&*session()?)?, y.place(&*session()?)?);
        submit(self.stream, move |On(session, stream)| {
            let old = swaps.then(|| y.copied(session, stream, y.matrix.ty)).transpose()?;
            y.set(session, stream, &[(ONE, &x)], 0)?;
            old.map_or(Ok(()), |old| x.set(session, stream, &[(ONE, &old)], 0))
        })
    }

    /// The result has the type `ty`. If it is for the host, this waits for it.
    pub(super) fn measure(
        &self,
        what: Measure,
        x: Matrix,
        result: Out<Void>,
        ty: cudaDataType,
    ) -> Result {
        let (session, is_dot) = (session()?, matches!(what, Measure::Dot(_)));
        let place = |it: Matrix| {
            (!x.is_empty() && (is_dot || x.steps[0] > 0)).then(|| it.place(&session)).transpose()
        };
        let (x, y) = (place(x)?, if let Measure::Dot(y) = what { place(y)? } else { None });
        let (queue, is_for_host) =
            (session.queue(self.stream)?, self.pointer_mode == CUBLAS_POINTER_MODE_HOST);
        valid(!result.is_null())?;
        ensure(!(is_for_host && queue.is_capturing()), CUBLAS_STATUS_NOT_SUPPORTED)?;
        let out = match is_for_host {
            true => Placed::new(&queue.stream, ty, [1; 3])?,
            false => Matrix::vector(result.address(), ty, 1, 1)?.place(&session)?,
        };
        let memory = out.memory.clone();
        submit(self.stream, move |on @ On(session, stream)| match (&x, what) {
            (None, _) => Ok(stream.fill(&mut *typed(&out.memory)?, 0u8).map(drop)?),
            (Some(x), Measure::Survey(sign)) => out.survey(session, stream, x, sign),
            (Some(x), _) => match on.measure(x, y.as_ref())? {
                it if it.matrix.ty == ty => Ok(stream
                    .copy::<u8>(&*typed(&it.memory)?, &mut *typed(&out.memory)?)
                    .map(drop)?),
                it => out.set(session, stream, &[(ONE, &it)], 0),
            },
        })?;
        if is_for_host {
            result.cast::<u8>().set_all(&queue.stream.download(&*typed(&memory)?)?)
        } else {
            Ok(())
        }
    }
}
