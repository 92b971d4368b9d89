//! A batch of matrices of any type and layout, and our kernels' work on those.

use crate::abi::*;
use crate::device::{Session, typed};
use crate::status::{Result, valid};
use anywarp::{Access, DeviceBuffer, Grid, RawDeviceBuffer, Stream, TensorView, TensorViewMut};
use anywarp_linalg::half::f16;
use anywarp_linalg::num_complex::Complex64;

const KERNELS: (&str, &str) = ("anywarp/cublas.cu", include_str!("kernels.cu"));

pub(super) type Number = Complex64;
pub(super) const ZERO: Number = Number::new(0.0, 0.0);
pub(super) const ONE: Number = Number::new(1.0, 0.0);

pub(super) fn size_of_type(ty: cudaDataType) -> Result<usize> {
    match ty {
        CUDA_R_8I | CUDA_R_8F_E4M3 | CUDA_R_8F_E5M2 => Ok(1),
        CUDA_R_16F | CUDA_R_16BF => Ok(2),
        CUDA_R_32F | CUDA_R_32I => Ok(4),
        CUDA_R_64F | CUDA_C_32F => Ok(8),
        CUDA_C_64F => Ok(16),
        _ => Err(crate::lacking::refuse(&format!("cuBLAS's type number {ty}"), true)),
    }
}

/// A factor's value, from its bytes.
pub(super) fn number(ty: cudaDataType, bytes: &[u8]) -> Result<Number> {
    let single =
        |at: usize| f64::from(f32::from_ne_bytes(std::array::from_fn(|it| bytes[at + it])));
    let double = |at: usize| f64::from_ne_bytes(std::array::from_fn(|it| bytes[at + it]));
    Ok(match ty {
        CUDA_R_16F => f16::from_ne_bytes([bytes[0], bytes[1]]).to_f64().into(),
        CUDA_R_32I => f64::from(i32::from_ne_bytes(std::array::from_fn(|it| bytes[it]))).into(),
        CUDA_R_32F => single(0).into(),
        CUDA_R_64F => double(0).into(),
        CUDA_C_32F => Number::new(single(0), single(4)),
        CUDA_C_64F => Number::new(double(0), double(8)),
        _ => return Err(cudaErrorInvalidValue),
    })
}

#[derive(Clone, Copy)]
pub(super) struct Matrix {
    pub(super) address: usize,
    pub(super) ty: cudaDataType,
    /// The rows, the columns and the matrices.
    pub(super) size: [usize; 3],
    /// The elements from each of those to the next.
    pub(super) steps: [i64; 3],
    pub(super) is_conjugated: bool,
}

/// A matrix whose memory has been found.
#[derive(Clone)]
pub(super) struct Placed {
    pub(super) matrix: Matrix,
    /// From its lowest element to its highest.
    pub(super) memory: RawDeviceBuffer,
}

impl Matrix {
    /// What an operation makes of a matrix that is stored by columns. The size is the result's.
    pub(super) fn new(
        address: usize,
        ty: cudaDataType,
        op: cublasOperation_t,
        size: [i64; 2],
        lead: i64,
    ) -> Result<Self> {
        let is_turned = op != CUBLAS_OP_N;
        valid((CUBLAS_OP_N..=CUBLAS_OP_C).contains(&op) && size[0] >= 0 && size[1] >= 0)?;
        valid(lead >= size[usize::from(is_turned)].max(1))?;
        let is_conjugated = op == CUBLAS_OP_C && matches!(ty, CUDA_C_32F | CUDA_C_64F);
        let steps = if is_turned { [lead, 1, 0] } else { [1, lead, 0] };
        Ok(Self {
            address,
            ty,
            size: [size[0] as usize, size[1] as usize, 1],
            steps,
            is_conjugated,
        })
    }

    /// A column. With a negative step it starts at the far end, as in every BLAS.
    pub(super) fn vector(
        address: usize,
        ty: cudaDataType,
        len: c_int,
        step: c_int,
    ) -> Result<Self> {
        let (len, step) = (len.max(0) as usize, i64::from(step));
        let back = len.saturating_sub(1) * step.min(0).unsigned_abs() as usize * size_of_type(ty)?;
        let steps = [step, (len as i64 * step).max(1), 0];
        Ok(Self {
            address: address.saturating_add(back),
            ty,
            size: [len, 1, 1],
            steps,
            is_conjugated: false,
        })
    }

    pub(super) fn batch(self, count: c_int, step: i64) -> Result<Self> {
        let ([rows, columns, _], [down, across, _]) = (self.size, self.steps);
        valid(count >= 0).map(|()| Self {
            size: [rows, columns, count as usize],
            steps: [down, across, step],
            ..self
        })
    }

    pub(super) fn transposed(self) -> Self {
        let ([rows, columns, count], [down, across, step]) = (self.size, self.steps);
        Self { size: [columns, rows, count], steps: [across, down, step], ..self }
    }

    pub(super) fn conjugated(self) -> Self {
        Self { is_conjugated: true, ..self }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.size.contains(&0)
    }

    /// It fails unless all its elements lie in one allocation.
    pub(super) fn place(self, session: &Session) -> Result<Placed> {
        let item = size_of_type(self.ty)? as i128;
        let reaches =
            [0, 1, 2].map(|it| (self.size[it] as i128 - 1) * i128::from(self.steps[it]) * item);
        let low: i128 = reaches.iter().map(|&it| it.min(0)).sum();
        let bytes = reaches.iter().map(|it| it.abs()).sum::<i128>() + item;
        let [start, bytes] =
            [self.address as i128 + low, bytes].map(|it| it.try_into().unwrap_or(usize::MAX));
        let memory = session.bytes_at(start, bytes)?;
        valid(start as i128 % item.min(8) == 0)?;
        Ok(Placed {
            matrix: Self { address: (i128::from(memory.address()) - low) as usize, ..self },
            memory,
        })
    }
}

/// `Matrix` of `kernels.cu`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Argument(usize, [i64; 3], cudaDataType, c_int);

impl Placed {
    /// New and unwritten, in packed columns.
    pub(super) fn new(stream: &Stream, ty: cudaDataType, size: [usize; 3]) -> Result<Self> {
        let bytes = size.into_iter().fold(size_of_type(ty)?, usize::saturating_mul);
        // SAFETY: each caller writes all of it first.
        let memory = unsafe { stream.alloc_uninit::<u8>(bytes)? }.into_raw();
        let steps = [1, size[0] as i64, (size[0] * size[1]) as i64];
        Ok(Self {
            matrix: Matrix {
                address: memory.address() as usize,
                ty,
                size,
                steps,
                is_conjugated: false,
            },
            memory,
        })
    }

    /// A packed copy, of this type.
    pub(super) fn copied(
        &self,
        session: &Session,
        stream: &Stream,
        ty: cudaDataType,
    ) -> Result<Self> {
        let copy = Self::new(stream, ty, self.matrix.size)?;
        copy.set(session, stream, &[(ONE, self)], 0).map(|()| copy)
    }

    /// Whether `anywarp-linalg` can take it as it is, with this type.
    pub(super) fn is_plain(&self, ty: cudaDataType) -> bool {
        let Matrix { size, steps, is_conjugated, address, .. } = self.matrix;
        let goes_forward = (0..3).all(|it| size[it] == 1 || steps[it] >= i64::from(it < 2));
        let is_aligned = size_of_type(ty).is_ok_and(|it| address.is_multiple_of(it));
        self.matrix.ty == ty && !is_conjugated && goes_forward && is_aligned
    }

    /// Itself if it is plain, or else a copy that is.
    pub(super) fn plain(
        &self,
        session: &Session,
        stream: &Stream,
        ty: cudaDataType,
    ) -> Result<Self> {
        if self.is_plain(ty) { Ok(self.clone()) } else { self.copied(session, stream, ty) }
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let end = |it: &Self| it.memory.address() + it.memory.len() as u64;
        self.memory.address().max(other.memory.address()) < end(self).min(end(other))
    }

    fn argument(&self) -> Argument {
        let Matrix { address, ty, steps, is_conjugated, .. } = self.matrix;
        Argument(address, steps, ty, is_conjugated.into())
    }

    /// Sets it to the activation of the sum of these multiples. One whose factor is zero isn't read.
    pub(super) fn set(
        &self,
        session: &Session,
        stream: &Stream,
        terms: &[(Number, &Self)],
        activation: c_int,
    ) -> Result {
        #[repr(C)]
        struct Sum(Argument, [Term; 3], [usize; 3], [c_int; 2]);
        #[derive(Default)]
        #[repr(C)]
        struct Term(Argument, [f64; 2]);
        let terms = Vec::from_iter(terms.iter().filter(|it| it.0 != ZERO));
        let term = |at| {
            terms.get(at).map_or_else(Default::default, |(by, it): &&(Number, &Self)| {
                Term(it.argument(), [by.re, by.im])
            })
        };
        let ([rows, columns, _], total) =
            (self.matrix.size, self.matrix.size.iter().product::<usize>());
        let sum = Sum(
            self.argument(),
            [0, 1, 2].map(term),
            [rows, columns, total],
            [terms.len() as c_int, activation],
        );
        let grid = Grid::cover(total.min(1 << 24), 256);
        self.launch(session, stream, "sum", grid, &sum, terms.iter().map(|it| it.1))
    }

    /// Sets its one element to the sum of a vector's magnitudes, for a sign of 0, or to the place of the
    /// greatest, for 1, or of the least.
    pub(super) fn survey(&self, session: &Session, stream: &Stream, x: &Self, sign: i64) -> Result {
        #[repr(C)]
        struct Survey(Argument, Argument, usize, i64);
        let survey = Survey(x.argument(), self.argument(), x.matrix.size[0], sign);
        self.launch(session, stream, "survey", Grid::new(1, 256), &survey, [x])
    }

    fn launch<'a, T>(
        &'a self,
        session: &Session,
        stream: &Stream,
        kernel: &str,
        grid: Grid,
        argument: &T,
        inputs: impl IntoIterator<Item = &'a Self>,
    ) -> Result {
        let reads = inputs.into_iter().map(|it| Access::read_raw(&it.memory));
        let accesses = Vec::from_iter(reads.chain([Access::write_raw(&self.memory)]));
        let (kernel, slots) = (
            session.own_kernel(KERNELS, kernel)?,
            [std::ptr::from_ref(argument).cast_mut().cast()],
        );
        // SAFETY: the argument is the kernel's one struct, and each matrix in it lies in its access.
        Ok(unsafe { stream.launch_raw(&kernel, grid, slots.as_ptr(), &accesses) }.map(drop)?)
    }

    /// It is plain, and of `T`.
    pub(super) fn tensor<T: anywarp_linalg::Element>(&self, rank: usize) -> Result<Tensor<T>> {
        let (Matrix { size, steps, .. }, axes) =
            (self.matrix, [&[0][..], &[0, 1], &[2, 0, 1]][rank - 1]);
        let strides = axes.iter().map(|&it| steps[it].max(0) as usize).collect();
        Ok(Tensor {
            buffer: typed(&self.memory)?,
            shape: axes.iter().map(|&it| size[it]).collect(),
            strides,
        })
    }
}

pub(super) struct Tensor<T> {
    pub(super) buffer: DeviceBuffer<T>,
    shape: Vec<usize>,
    strides: Vec<usize>,
}

impl<T: anywarp_linalg::Element> Tensor<T> {
    pub(super) fn input(&self) -> Result<TensorView<'_, T>> {
        Ok(TensorView::strided(&self.buffer, &self.shape, &self.strides, 0)?)
    }

    pub(super) fn output(&mut self) -> Result<TensorViewMut<'_, T>> {
        Ok(TensorViewMut::strided(&mut self.buffer, &self.shape, &self.strides, 0)?)
    }
}
