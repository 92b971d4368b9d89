//! The sparse triangular solve, and the analysis that comes before it.

use super::{Entries, SparseMatrix};
use crate::call::{Call, Vector, Work};
use crate::element::Number;
use crate::failure::Outcome;
use crate::gpu::{Gpu, Library, Object, Scratch, destroy_unused_descriptors};
use crate::operand::{Sealed as _, misfit};
use crate::{Diagonal, Format, Input, Linalg, Output, Routine, Scalar, Triangle, invalid};
use anywarp::{Access, RawDeviceBuffer, Result, Stream, Submission};
use std::fmt;
use std::sync::Arc;

/// A copy of one triangle of a sparse matrix, prepared for [`Linalg::spsv`].
pub struct Triangular<T> {
    /// The vendor's analysis, with the device memory that it lives in. Each solve writes that
    /// memory.
    analysis: Option<(Arc<Object>, RawDeviceBuffer)>,
    matrix: SparseMatrix<T>,
    triangle: Triangle,
}

impl Linalg {
    /// Prepares to solve with one triangle of a square matrix in any format. It waits for the
    /// device.
    ///
    /// A stored diagonal with a zero or a gap in it is refused.
    pub fn triangular<T: Scalar>(
        &self,
        stream: &Stream,
        a: &SparseMatrix<T>,
        triangle: Triangle,
        diagonal: Diagonal,
    ) -> Result<Triangular<T>> {
        self.check_stream(stream)?;
        let entries = triangle_of(a.to_entries(stream)?, triangle, diagonal)?;
        let matrix = SparseMatrix::from_entries(stream, &entries, Format::Csr)?;
        let analysis = self
            .gpu()
            .filter(|_| a.shape[0] > 0)
            .map(|gpu| self.analyse(gpu, stream, &matrix, triangle));
        let analysis = analysis
            .transpose()
            .map_err(|failure| self.report_routine(Routine::Spsv, T::KIND, failure))?;
        Ok(Triangular { analysis, matrix, triangle })
    }

    fn analyse<T: Scalar>(
        &self,
        gpu: &Gpu,
        stream: &Stream,
        matrix: &SparseMatrix<T>,
        triangle: Triangle,
    ) -> Outcome<(Arc<Object>, RawDeviceBuffer)> {
        // An earlier triangle's descriptor may hold much of the device's memory.
        destroy_unused_descriptors(self.context())?;
        self.describe(stream, matrix, Routine::Spsv, Some(triangle))?;
        // The library asks for two vectors, of which it uses only the shapes.
        let spares =
            [stream.alloc_zeros::<T>(matrix.shape[0])?, stream.alloc_zeros(matrix.shape[0])?];
        let vectors: [Vector; 2] =
            [spares[0].operand("b")?.vector()?, spares[1].operand("x")?.vector()?];
        let mut accesses = Vec::from(matrix.reads());
        accesses.extend(spares.iter().map(|spare| Access::write_raw(spare.raw())));
        // SAFETY: the matrix is valid, and all that the library touches is among the accesses. It
        // gets as much memory as it asked for, and expects nothing of the contents.
        unsafe {
            let analysis = Arc::new(
                gpu.lend(Library::Sparse, stream, &[], None, |_| gpu.vendor.create_analysis())?,
            );
            let step = |accesses: &[Access<'_>], scratch| {
                gpu.lend(Library::Sparse, stream, accesses, Some(0), |lent| {
                    gpu.vendor.analyse(
                        lent.handle,
                        scratch,
                        T::KIND,
                        matrix.plain(),
                        analysis.address,
                        vectors,
                    )
                })
            };
            let bytes = step(&accesses, None)?.unwrap_or(0).max(1);
            let memory = stream.alloc_uninit::<u8>(bytes)?.into_raw();
            step(
                &[&accesses[..], &[Access::write_raw(&memory)]].concat(),
                Some(Scratch { at: memory.address(), bytes }),
            )?;
            stream.synchronize()?;
            Ok((analysis, memory))
        }
    }

    /// Solves `a x = alpha b`, for contiguous vectors. If `alpha` is zero, so is `x`, whatever `a`
    /// and `b` hold.
    pub fn spsv<T: Scalar>(
        &self,
        stream: &Stream,
        alpha: T,
        a: &Triangular<T>,
        b: impl Input<T>,
        x: impl Output<T>,
    ) -> Result<Submission> {
        let (input, output) = (b.operand("b")?, x.operand("x")?);
        let (b, x, len) = (input.vector()?, output.vector()?, a.matrix.shape[0]);
        if [b, x].iter().any(|vector| vector.len as usize != len || vector.step != 1) {
            return Err(misfit(
                &format!("spsv takes contiguous vectors of the matrix's {len} rows"),
                &[&input, &output],
            ));
        }
        output.check_apart(&[&input])?;
        if len == 0 {
            return self.check_stream(stream).map(|()| stream.last_submission());
        }
        let mut accesses = Vec::from(a.matrix.reads());
        accesses.extend([input.read(), output.write()]);
        accesses.extend(a.analysis.iter().map(|(_, memory)| Access::write_raw(memory)));
        let analysis = a.analysis.as_ref().map(|(analysis, _)| analysis);
        if stream.is_recording() {
            stream.keep_alive((analysis.cloned(), a.matrix.descriptor.get().cloned()));
        }
        let (alpha, analysis) =
            (Number::new(alpha), analysis.map_or(0, |analysis| analysis.address));
        let work =
            Work::SparseSolve { alpha, a: a.matrix.plain(), triangle: a.triangle, analysis, b, x };
        let work = work.without_zero_terms::<T>().unwrap_or(work);
        // SAFETY: the matrix is valid and analysed, the shapes fit, and the output and the
        // analysis's memory are claimed for writing.
        unsafe { self.run(stream, &accesses, &Call { kind: T::KIND, work }) }
    }
}

/// The triangle, with a whole diagonal.
fn triangle_of<T: Scalar>(
    all: Entries<T>,
    triangle: Triangle,
    diagonal: Diagonal,
) -> Result<Entries<T>> {
    let Entries { shape: shape @ [len, width], rows, columns, values } = all;
    if len != width {
        return Err(invalid(format!(
            "a triangular solve takes a square matrix, not one of shape {shape:?}"
        )));
    }
    let own = Vec::from_iter(0..len as u32);
    let start = if diagonal == Diagonal::Unit { T::one() } else { T::zero() };
    let mut kept = Entries { shape, rows: own.clone(), columns: own, values: vec![start; len] };
    for ((row, column), value) in rows.into_iter().zip(columns).zip(values) {
        if row == column && diagonal == Diagonal::Stored {
            kept.values[row as usize] = value;
        } else if row != column && (column < row) == (triangle == Triangle::Lower) {
            kept.rows.push(row);
            kept.columns.push(column);
            kept.values.push(value);
        }
    }
    match kept.values[..len].iter().position(T::is_zero) {
        Some(row) => {
            Err(invalid(format!("the triangle is singular: its diagonal is zero in row {row}")))
        }
        None => Ok(kept),
    }
}

impl<T> fmt::Debug for Triangular<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Triangular({:?}, {:?})", self.triangle, self.matrix)
    }
}
