//! Each routine, once for all types: its checks, and its steps.

use crate::abi::*;
use crate::device::{Session, Work, typed};
use crate::lacking::refuse;
use crate::runtime::session;
use crate::status::{Result, valid};
use anywarp::{Access, RawDeviceBuffer, Stream};
use anywarp_linalg::lapack::{Columns, Lapack, Operation};
use anywarp_linalg::{Scalar, Triangle};
use std::marker::PhantomData;

/// A matrix's address, its rows, its columns and its leading dimension.
pub(super) type Matrix = (usize, c_int, c_int, c_int);

/// A call whose operands are being found in the program's allocations.
pub(super) struct Call<T> {
    stream: cudaStream_t,
    /// With one, each matrix's address is that of an array of addresses.
    batch: Option<c_int>,
    memory: Vec<RawDeviceBuffer>,
    /// Whether a matrix is empty, so that there is nothing to do.
    is_idle: bool,
    numbers: PhantomData<T>,
}

fn triangle(fill: cublasFillMode_t) -> Result<Triangle> {
    [Triangle::Lower, Triangle::Upper].get(fill as usize).copied().ok_or(cudaErrorInvalidValue)
}

fn operation(op: cublasOperation_t) -> Result<Operation> {
    [Operation::AsIs, Operation::Transpose, Operation::Adjoint]
        .get(op as usize)
        .copied()
        .ok_or(cudaErrorInvalidValue)
}

impl<T: Scalar> Call<T> {
    pub(super) fn new(stream: cudaStream_t, batch: Option<c_int>) -> Result<Self> {
        valid(batch.is_none_or(|count| count >= 0))?;
        Ok(Self {
            stream,
            batch,
            memory: Vec::new(),
            is_idle: batch == Some(0),
            numbers: PhantomData,
        })
    }

    fn count(&self) -> usize {
        self.batch.unwrap_or(1) as usize
    }

    /// So many aligned values of `U`, which must lie in one allocation.
    fn values<U>(&mut self, address: usize, len: usize) -> Result<u64> {
        if len == 0 {
            return Ok(0);
        }
        valid(address.is_multiple_of(size_of::<U>()))?;
        let found = session()?.bytes_at(address, len.saturating_mul(size_of::<U>()))?;
        let at = found.address();
        self.memory.push(found);
        Ok(at)
    }

    fn matrix(&mut self, (address, rows, columns, lead): Matrix) -> Result<Columns> {
        valid(rows >= 0 && columns >= 0 && lead >= rows.max(1))?;
        self.is_idle |= rows == 0 || columns == 0;
        let at = match self.batch {
            _ if self.is_idle => 0,
            Some(count) => self.values::<u64>(address, count as usize)?,
            None => {
                self.values::<T>(address, (columns as usize - 1) * lead as usize + rows as usize)?
            }
        };
        Ok(Columns { at, rows, columns, lead })
    }

    /// A program that wants no pivoting passes null.
    fn pivots(&mut self, address: usize, a: Columns) -> Result<u64> {
        self.values::<c_int>(
            address,
            if address == 0 { 0 } else { self.count() * a.rows.min(a.columns) as usize },
        )
    }

    /// Submits the steps that `steps` makes of the address of `info`, which is zeroed first. It may be
    /// null if no step has it.
    fn submit<const N: usize>(
        mut self,
        info: Option<usize>,
        steps: impl FnOnce(u64) -> [Lapack; N],
    ) -> Result {
        let len = info.map_or(0, |_| self.count());
        let steps = steps(self.values::<c_int>(info.unwrap_or(0), len)?);
        let Self { stream, batch, memory, is_idle, .. } = self;
        let run = move |session: &Session, stream: &Stream| {
            if let Some(info) = memory.last().filter(|_| len > 0) {
                stream.fill(&mut *typed::<c_int>(info)?, 0)?;
            }
            let accesses = Vec::from_iter(memory.iter().map(Access::write_raw));
            // SAFETY: the shapes fit, and the operands are in `accesses`. The program vouches for the
            // matrices of a batch, for its pivots and for what overlaps, as it does to cuSOLVER.
            let run = |step| unsafe {
                session.linalg.lapack::<T>(stream, &accesses, step, batch).map(drop)
            };
            Ok(steps.into_iter().filter(|_| !is_idle).try_for_each(run)?)
        };
        session()?.submit(stream, Work::new(cudaGraphNodeTypeKernel, run))
    }

    pub(super) fn getrf(mut self, a: Matrix, pivots: usize, info: usize) -> Result {
        let a = self.matrix(a)?;
        let pivots = self.pivots(pivots, a)?;
        self.submit(Some(info), |info| [Lapack::Getrf { a, pivots, info }])
    }

    pub(super) fn getrs(
        mut self,
        op: cublasOperation_t,
        a: Matrix,
        pivots: usize,
        b: Matrix,
        info: Option<usize>,
    ) -> Result {
        let (operation, a, b) = (operation(op)?, self.matrix(a)?, self.matrix(b)?);
        let pivots = self.pivots(pivots, a)?;
        self.submit(info, |_| [Lapack::Getrs { operation, a, pivots, b }])
    }

    pub(super) fn potrf(mut self, fill: cublasFillMode_t, a: Matrix, info: usize) -> Result {
        let (triangle, a) = (triangle(fill)?, self.matrix(a)?);
        self.submit(Some(info), |info| [Lapack::Potrf { triangle, a, info }])
    }

    pub(super) fn potrs(
        mut self,
        fill: cublasFillMode_t,
        a: Matrix,
        b: Matrix,
        info: usize,
    ) -> Result {
        let (triangle, a, b) = (triangle(fill)?, self.matrix(a)?, self.matrix(b)?);
        let mut order = [Operation::AsIs, Operation::Adjoint];
        order.rotate_left(usize::from(triangle == Triangle::Upper));
        // A whole batch has one `info`.
        Call::<T>::new(self.stream, None)?.submit(Some(info), |_| [])?;
        self.submit(None, |_| order.map(|operation| Lapack::Trtrs { triangle, operation, a, b }))
    }

    pub(super) fn geqrf(mut self, a: Matrix, tau: usize, info: usize) -> Result {
        let a = self.matrix(a)?;
        let tau = self.values::<T>(tau, a.rows.min(a.columns) as usize)?;
        self.submit(Some(info), |_| [Lapack::Geqrf { a, tau }])
    }

    pub(super) fn orgqr(
        mut self,
        a: Matrix,
        reflections: c_int,
        tau: usize,
        info: usize,
    ) -> Result {
        let a = self.matrix(a)?;
        valid((0..=a.columns).contains(&reflections) && a.columns <= a.rows)?;
        // Even no factors have an address.
        let tau = Some(self.values::<T>(tau, reflections as usize)?)
            .filter(|&at| at != 0)
            .unwrap_or(a.at);
        self.submit(Some(info), |_| [Lapack::Orgqr { a, reflections, tau }])
    }

    pub(super) fn ormqr(
        mut self,
        [side, op]: [c_int; 2],
        a: Matrix,
        tau: usize,
        c: Matrix,
        info: usize,
    ) -> Result {
        if side == CUBLAS_SIDE_RIGHT {
            return Err(refuse("ormqr on the right", true));
        }
        let (is_adjoint, a, c) =
            (operation(op)? != Operation::AsIs, self.matrix(a)?, self.matrix(c)?);
        let is_real = size_of::<T>() == size_of::<T::Real>();
        valid(side == CUBLAS_SIDE_LEFT && a.columns <= a.rows && (is_real || op != CUBLAS_OP_T))?;
        let tau = self.values::<T>(tau, a.columns as usize)?;
        self.submit(Some(info), |_| [Lapack::Ormqr { is_adjoint, a, tau, c }])
    }

    pub(super) fn syevd(
        mut self,
        job: cusolverEigMode_t,
        fill: cublasFillMode_t,
        a: Matrix,
        values: usize,
        info: usize,
    ) -> Result {
        valid(matches!(job, CUSOLVER_EIG_MODE_NOVECTOR | CUSOLVER_EIG_MODE_VECTOR))?;
        let (has_vectors, triangle, a) =
            (job == CUSOLVER_EIG_MODE_VECTOR, triangle(fill)?, self.matrix(a)?);
        let values = self.values::<T::Real>(values, a.rows as usize)?;
        self.submit(Some(info), |info| [Lapack::Syevd { has_vectors, triangle, a, values, info }])
    }

    /// Each side has its job's letter, its address and its leading dimension.
    pub(super) fn gesvd(
        mut self,
        a: Matrix,
        values: usize,
        [u, vh]: [(i8, usize, c_int); 2],
        info: usize,
    ) -> Result {
        let a = self.matrix(a)?;
        valid(a.rows >= a.columns)?;
        let mut side = |(job, address, lead): (i8, _, _), rows| match job as u8 {
            b'N' => Ok(None),
            b'A' => self.matrix((address, rows, rows, lead)).map(Some),
            b'S' => self.matrix((address, rows, a.columns, lead)).map(Some),
            b'O' => Err(refuse("gesvd's job 'O'", true)),
            _ => Err(cudaErrorInvalidValue),
        };
        let (u, vh) = (side(u, a.rows)?, side(vh, a.columns)?);
        let values = self.values::<T::Real>(values, a.columns as usize)?;
        self.submit(Some(info), |info| [Lapack::Gesvd { a, values, u, vh, info }])
    }
}
