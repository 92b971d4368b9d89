//! LU and Cholesky, whose libraries take a batch in one call.

use super::{Stack, Taking, Verdict};
use crate::lapack::{Columns, Lapack, Operation};
use crate::transfer::Part;
use crate::{Input, Linalg, Routine, Scalar, Triangle, invalid};
use anywarp::{Access, DeviceBuffer, DeviceSlice, Result, Stream, Tensor};
use smallvec::SmallVec;

/// From this size on, matrices are quicker one at a time than by a batched routine.
const LARGE: usize = 512;

/// The factors `P a = L U` of a matrix, or of each in a batch, from [`Linalg::lu`].
#[must_use]
pub struct Lu<T: Scalar> {
    factors: Stack<T>,
    pivots: DeviceBuffer<i32>,
    pub(super) verdict: Verdict,
}

/// The factor `a = L Lᴴ` of a matrix, or of each in a batch, from [`Linalg::cholesky`].
#[must_use]
pub struct Cholesky<T: Scalar> {
    factors: Stack<T>,
    pub(super) verdict: Verdict,
}

impl<T: Scalar> Stack<T> {
    /// The address of each matrix, and what stands for them all in a batched routine.
    fn listed(&self, linalg: &Linalg, stream: &Stream) -> Result<(DeviceBuffer<u64>, Columns)> {
        // SAFETY: all are written next.
        let mut addresses = unsafe { stream.alloc_uninit(self.shape[0])? };
        linalg.list_parts(stream, &self.numbers, &mut addresses)?;
        let all = Columns { at: addresses.raw().address(), ..self.matrix(0) };
        Ok((addresses, all))
    }

    /// Submits the steps for each matrix, or for the batch. `steps` is given an index, a matrix, and its
    /// right-hand sides in `b`, or with none the matrix again. Without `b`, the matrices are written.
    ///
    /// # Safety
    /// The steps are valid, and touch nothing else but `others`, at the places of that index.
    unsafe fn each<const N: usize>(
        &self,
        linalg: &Linalg,
        stream: &Stream,
        b: Option<&Stack<T>>,
        others: &[Access<'_>],
        steps: impl Fn(usize, Columns, Columns) -> [Lapack; N],
    ) -> Result<()> {
        let ([count, rows, columns], written) = (self.shape, b.unwrap_or(self));
        // Only the batched routines can be recorded on a GPU.
        let suits = stream.is_recording() && linalg.gpu().is_some() || count > 1 && rows < LARGE;
        let is_batched = suits && rows == columns && !self.numbers.is_empty();
        let list =
            |stack: Option<&Self>| stack.filter(|_| is_batched).map(|it| it.listed(linalg, stream));
        let (own, others_listed) = (list(Some(self)).transpose()?, list(b).transpose()?);
        let mut accesses = SmallVec::<[_; 6]>::from_slice(others);
        accesses.push(written.write());
        accesses.extend(b.map(|_| self.read()));
        accesses.extend(own.iter().chain(&others_listed).map(|(list, _)| Access::read(list)));
        let batch = is_batched.then_some(count as i32);
        // SAFETY: the caller vouches for the steps, and `accesses` has all that they touch.
        let run = |step| unsafe { linalg.lapack::<T>(stream, &accesses, step, batch).map(drop) };
        match &own {
            Some(own) => steps(0, own.1, others_listed.as_ref().unwrap_or(own).1)
                .into_iter()
                .try_for_each(run),
            None => self
                .indices()
                .flat_map(|at| steps(at, self.matrix(at), written.matrix(at)))
                .try_for_each(run),
        }
    }
}

/// The factorisations take a matrix, or a batch along a first axis, with any strides, and leave it as it
/// is. What is wrong with its numbers is found on the device, and their `check` tells it.
impl Linalg {
    /// Factorises with partial pivoting.
    ///
    /// ```
    /// # use anywarp::{Context, Device, Tensor};
    /// # let ctx = Context::new(&Device::best()?)?;
    /// # let (linalg, stream) = (anywarp_linalg::Linalg::new(&ctx), ctx.default_stream());
    /// let a = Tensor::from_buffer(stream.upload(&[0.0, 2.0, 4.0, 4.0])?, &[2, 2])?;
    /// let lu = linalg.lu(&stream, &a)?;
    /// let x = lu.solve(&stream, &stream.upload(&[2.0, 12.0])?)?;
    /// lu.check(&stream)?;
    /// assert_eq!(stream.download(x.storage())?, [2.0, 1.0]);
    /// # Ok::<(), anywarp::Error>(())
    /// ```
    pub fn lu<T: Scalar>(&self, stream: &Stream, a: impl Input<T>) -> Result<Lu<T>> {
        let (stack, verdict) = self.take_in::<T>(stream, Routine::Lu, a.operand("a")?, None)?;
        let len = stack.shape[0] * stack.shape[1].min(stack.shape[2]);
        // SAFETY: `Getrf` writes the pivots. One that is recorded may be solved with before it has run,
        // so they start in range.
        unsafe {
            let pivots = if stream.is_recording() {
                stream.alloc_filled(1, len)?
            } else {
                stream.alloc_uninit(len)?
            };
            let lu = Lu { factors: stack, pivots, verdict };
            let others = [Access::write_raw(lu.pivots.raw()), lu.verdict.write()];
            lu.factors.each(self, stream, None, &others, |at, a, _| {
                [Lapack::Getrf { a, pivots: lu.pivots_of(at), info: lu.verdict.info(at) }]
            })?;
            Ok(lu)
        }
    }

    /// Factorises a Hermitian, positive definite matrix, of which it reads one triangle.
    pub fn cholesky<T: Scalar>(
        &self,
        stream: &Stream,
        a: impl Input<T>,
        triangle: Triangle,
    ) -> Result<Cholesky<T>> {
        let (factors, verdict) =
            self.take_in::<T>(stream, Routine::Cholesky, a.operand("a")?, Some(triangle))?;
        let step =
            |at, a, _| [Lapack::Potrf { triangle: Triangle::Lower, a, info: verdict.info(at) }];
        // SAFETY: the matrices are square.
        unsafe { factors.each(self, stream, None, &[verdict.write()], step)? };
        Ok(Cholesky { factors, verdict })
    }
}

impl<T: Scalar> Lu<T> {
    /// The lengths of a matrix's sides, and the shorter of them.
    fn sides(&self) -> [usize; 3] {
        let [_, rows, columns] = self.factors.shape;
        [rows, columns, rows.min(columns)]
    }

    fn pivots_of(&self, index: usize) -> u64 {
        self.pivots.raw().address() + (4 * index * self.sides()[2]) as u64
    }

    /// Waits, and fails with [`Numerical`](anywarp::ErrorKind::Numerical) if a matrix isn't finite or is
    /// singular. The error's code is then LAPACK's `info`: the pivot that is zero, counted from 1.
    pub fn check(&self, stream: &Stream) -> Result<()> {
        self.verdict.check(stream, |info| {
            format!(
                "is singular: the pivot in column {} is zero; `svd` takes such a matrix",
                info - 1
            )
        })
    }

    /// The `x` of `a x = b`, for a square `a`. `b` is a vector or a matrix, after any batch's axis. Where
    /// [`check`](Self::check) would fail, `x` is NaNs.
    pub fn solve(&self, stream: &Stream, b: impl Input<T>) -> Result<Tensor<T>> {
        let [rows, columns, _] = self.sides();
        if rows != columns {
            return Err(invalid(format!(
                "a solve takes a square matrix, not {rows} by {columns}; use `qr`"
            )));
        }
        let step = |at, a, b| {
            [Lapack::Getrs { operation: Operation::AsIs, a, pivots: self.pivots_of(at), b }]
        };
        // SAFETY: the shapes fit, and the pivots are these factors' own.
        self.verdict.solve(stream, b.operand("b")?, [rows; 2], |b| unsafe {
            self.factors.each(
                &self.verdict.linalg,
                stream,
                Some(b),
                &[Access::read(&self.pivots)],
                step,
            )
        })
    }

    /// `L`, which has ones on its diagonal. It and `U` are right for a singular matrix too.
    pub fn lower(&self, stream: &Stream) -> Result<Tensor<T>> {
        let [rows, _, size] = self.sides();
        self.verdict.give_out(stream, &self.factors, &[rows, size], Taking::factor(Part::UnitLower))
    }

    /// `U`.
    pub fn upper(&self, stream: &Stream) -> Result<Tensor<T>> {
        let [_, columns, size] = self.sides();
        self.verdict.give_out(stream, &self.factors, &[size, columns], Taking::factor(Part::Upper))
    }

    /// `P`, as LAPACK has it: the row that each row was swapped with in turn, counted from 1.
    pub fn pivots(&self) -> &DeviceSlice<i32> {
        &self.pivots
    }
}

impl<T: Scalar> Cholesky<T> {
    /// Like [`Lu::check`], for a matrix that isn't positive definite.
    pub fn check(&self, stream: &Stream) -> Result<()> {
        self.verdict.check(stream, |info| {
            format!(
                "is not positive definite: the pivot in column {} isn't above zero; use `lu`",
                info - 1
            )
        })
    }

    /// Like [`Lu::solve`].
    pub fn solve(&self, stream: &Stream, b: impl Input<T>) -> Result<Tensor<T>> {
        let steps = |_, a, b| {
            [Operation::AsIs, Operation::Adjoint].map(|operation| Lapack::Trtrs {
                triangle: Triangle::Lower,
                operation,
                a,
                b,
            })
        };
        // SAFETY: the shapes fit.
        self.verdict.solve(stream, b.operand("b")?, [self.factors.shape[1]; 2], |b| unsafe {
            self.factors.each(&self.verdict.linalg, stream, Some(b), &[], steps)
        })
    }

    /// `L`, or NaNs where [`check`](Self::check) would fail.
    pub fn lower(&self, stream: &Stream) -> Result<Tensor<T>> {
        let stack = &self.factors;
        self.verdict.give_out(
            stream,
            stack,
            &stack.shape[1..],
            Taking { part: Part::RealLower, ..Taking::VALID },
        )
    }
}
