//! Products and solves of matrices that have been placed. `anywarp-linalg` takes them as they are if it
//! can, and otherwise copies in a type and a layout that it has.

use super::matrix::{Number, ONE, Placed, ZERO};
use crate::abi::*;
use crate::device::Session;
use crate::status::Result;
use anywarp::Stream;
use anywarp_linalg::half::{bf16, f16};
use anywarp_linalg::num_complex::{Complex32, Complex64};
use anywarp_linalg::{Compute, Diagonal, Triangle};

/// A factor, in a type of `anywarp-linalg`'s.
trait Factor {
    fn of(number: Number) -> Self;
}

macro_rules! factors {
    ($($ty:ty: $convert:expr;)*) => {$(
        impl Factor for $ty {
            fn of(number: Number) -> Self {
                let convert: fn(Number) -> Self = $convert;
                convert(number)
            }
        }
    )*};
}

factors! {
    f32: |it| it.re as f32;
    f64: |it| it.re;
    Complex32: |it| Complex32::new(it.re as f32, it.im as f32);
    Complex64: |it| it;
}

/// Runs `$code` with `$T` as the Rust type for a type's number.
macro_rules! with_type {
    ($ty:expr, $T:ident, $code:expr $(, $narrow:ident = $rust:ty)*) => {
        match $ty {
            $($narrow => { type $T = $rust; $code })*
            CUDA_R_32F => { type $T = f32; $code }
            CUDA_R_64F => { type $T = f64; $code }
            CUDA_C_32F => { type $T = Complex32; $code }
            _ => { type $T = Complex64; $code }
        }
    };
}

/// The type in which to compute with these. Doubles hold the sums of integers exactly.
fn working_type(types: &[cudaDataType]) -> cudaDataType {
    let has = |ty| types.contains(&ty);
    let wider = [CUDA_C_64F, CUDA_C_32F, CUDA_R_64F].into_iter().find(|&it| has(it));
    wider.unwrap_or(if has(CUDA_R_32I) || has(CUDA_R_8I) { CUDA_R_64F } else { CUDA_R_32F })
}

/// What is done with a triangular matrix.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Solve,
    Multiply,
}

/// A session's work on one stream.
#[derive(Clone, Copy)]
pub(super) struct On<'a>(pub(super) &'a Session, pub(super) &'a Stream);

impl On<'_> {
    /// `c = alpha a b + beta c`. None is empty.
    pub(super) fn multiply(
        self,
        alpha: Number,
        [a, b, c]: [&Placed; 3],
        beta: Number,
        compute: Compute,
    ) -> Result {
        let (On(session, stream), types) = (self, [a, b, c].map(|it| it.matrix.ty));
        let is_narrow = matches!(types[0], CUDA_R_16F | CUDA_R_16BF) && types == [types[0]; 3];
        // A narrow product that can't go straight to its place would be rounded twice.
        let is_narrow = is_narrow && c.is_plain(types[0]) && !c.overlaps(a) && !c.overlaps(b);
        let ty = if is_narrow { types[0] } else { working_type(&types) };
        // A matrix needs contiguous rows or columns, which a vector with a step has in one way only.
        let (a, b) = (a.plain(session, stream, ty)?, b.plain(session, stream, ty)?);
        if !c.is_plain(ty) || c.overlaps(&a) || c.overlaps(&b) {
            let product = Placed::new(stream, ty, c.matrix.size)?;
            self.multiply(alpha, [&a, &b, &product], ZERO, compute)?;
            return c.set(session, stream, &[(ONE, &product), (beta, c)], 0);
        }
        let linalg = session.linalg.with_compute(compute);
        with_type!(
            ty,
            T,
            {
                let (alpha, beta, rank) = (
                    Factor::of(alpha),
                    Factor::of(beta),
                    if c.matrix.size[2] == 1 { 2 } else { 3 },
                );
                let (a, b, mut c) = (a.tensor::<T>(rank)?, b.tensor(rank)?, c.tensor(rank)?);
                match rank {
                    2 => linalg.gemm(stream, alpha, a.input()?, b.input()?, beta, c.output()?)?,
                    _ => linalg.gemm_batched(
                        stream,
                        alpha,
                        a.input()?,
                        b.input()?,
                        beta,
                        c.output()?,
                    )?,
                }
            },
            CUDA_R_16F = f16,
            CUDA_R_16BF = bf16
        );
        Ok(())
    }

    /// Solves `a x = alpha b`, or works out `alpha a b`, in the place of `b`.
    pub(super) fn triangular(
        self,
        step: Step,
        alpha: Number,
        a: &Placed,
        triangle: Triangle,
        diagonal: Diagonal,
        b: &Placed,
    ) -> Result {
        let (On(session, stream), ty) = (self, b.matrix.ty);
        if !b.is_plain(ty) {
            let x = b.copied(session, stream, ty)?;
            self.triangular(step, alpha, a, triangle, diagonal, &x)?;
            return b.set(session, stream, &[(ONE, &x)], 0);
        }
        // A copy reads the other triangle too, and the step then ignores it.
        let (a, linalg) = (self.apart(a, b)?, &session.linalg);
        with_type!(ty, T, {
            let (alpha, a, mut b) = (Factor::of(alpha), a.tensor::<T>(2)?, b.tensor(2)?);
            let (a, b) = (a.input()?, b.output()?);
            match step {
                Step::Solve => linalg.trsm(stream, alpha, a, triangle, diagonal, b)?,
                Step::Multiply => linalg.trmm(stream, alpha, a, triangle, diagonal, b)?,
            }
        });
        Ok(())
    }

    /// `c = alpha a aᵀ + beta c`, or with `aᴴ`, in one triangle of `c`.
    pub(super) fn square(
        self,
        factors: [Number; 2],
        a: &Placed,
        c: &Placed,
        triangle: Triangle,
        is_hermitian: bool,
    ) -> Result {
        let (On(Session { linalg, .. }, stream), a) = (self, self.apart(a, c)?);
        with_type!(c.matrix.ty, T, {
            let (a, mut c) = (a.tensor::<T>(2)?, c.tensor(2)?);
            let (a, c) = (a.input()?, c.output()?);
            if is_hermitian {
                let [alpha, beta] = factors.map(Factor::of);
                linalg.herk::<T>(stream, alpha, a, beta, c, triangle)?
            } else {
                let [alpha, beta] = factors.map(T::of);
                linalg.syrk(stream, alpha, a, beta, c, triangle)?
            }
        });
        Ok(())
    }

    /// An input that is plain, of the output's type, and shares no range of memory with that.
    fn apart(self, input: &Placed, output: &Placed) -> Result<Placed> {
        let (On(session, stream), ty) = (self, output.matrix.ty);
        if input.overlaps(output) {
            input.copied(session, stream, ty)
        } else {
            input.plain(session, stream, ty)
        }
    }

    /// `y += alpha x`, or with no `x`, `y *= alpha`.
    pub(super) fn scale(self, alpha: Number, x: Option<&Placed>, y: &Placed) -> Result {
        let (On(session, stream), ty) = (self, working_type(&[y.matrix.ty]));
        if !y.is_plain(ty) || x.is_some_and(|x| !x.is_plain(ty) || x.overlaps(y)) {
            let terms = x.map_or(vec![(alpha, y)], |x| vec![(alpha, x), (ONE, y)]);
            return y.set(session, stream, &terms, 0);
        }
        with_type!(ty, T, {
            let (alpha, mut y) = (Factor::of(alpha), y.tensor::<T>(1)?);
            match x {
                Some(x) => {
                    session.linalg.axpy(stream, alpha, x.tensor(1)?.input()?, y.output()?)?
                }
                None => session.linalg.scal(stream, alpha, y.output()?)?,
            }
        });
        Ok(())
    }

    /// The sum of the products of two vectors, or with no `y`, the length of one.
    pub(super) fn measure(self, x: &Placed, y: Option<&Placed>) -> Result<Placed> {
        let (On(session, stream), ty) = (self, working_type(&[x.matrix.ty]));
        let real = match ty {
            CUDA_C_32F if y.is_none() => CUDA_R_32F,
            CUDA_C_64F if y.is_none() => CUDA_R_64F,
            same => same,
        };
        let (result, x) = (Placed::new(stream, real, [1; 3])?, x.plain(session, stream, ty)?);
        with_type!(ty, T, {
            let x = x.tensor::<T>(1)?;
            match y.map(|y| y.plain(session, stream, ty)?.tensor::<T>(1)).transpose()? {
                Some(y) => session.linalg.dot_into(
                    stream,
                    x.input()?,
                    y.input()?,
                    &mut result.tensor(1)?.buffer,
                )?,
                None => {
                    session.linalg.nrm2_into(stream, x.input()?, &mut result.tensor(1)?.buffer)?
                }
            }
        });
        Ok(result)
    }
}
