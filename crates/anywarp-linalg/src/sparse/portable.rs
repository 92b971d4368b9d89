//! Our own sparse products. `portable.cu` has the kernels.

use super::products::Product;
use crate::linalg::Kernels;
use crate::{Linalg, Scalar};
use anywarp::{DeviceBuffer, Grid, Result, Stream, Submission, arg};

/// `THREADS` and `TILE` must match those in `portable.cu`.
const THREADS: usize = 256;
const TILE: i32 = 1024;
const MAX_GRID_ROWS: usize = 65535;

/// A matrix's rows cut into tiles of at most [`TILE`] entries, so that every block of threads has
/// about as much to do however uneven the rows are.
pub(super) struct Plan {
    /// For each tile: its first row, its number of rows, its first entry, and its number of
    /// entries. A piece of a longer row has, in place of the number of rows, the complement of its
    /// own number.
    tiles: DeviceBuffer<i32>,
    /// For each such row: itself, its first piece, and its number of pieces.
    long_rows: DeviceBuffer<i32>,
    pieces: usize,
}

impl Plan {
    pub(super) fn new(stream: &Stream, offsets: &[i32]) -> Result<Self> {
        let (mut tiles, mut long_rows, mut pieces, mut row) = (Vec::new(), Vec::new(), 0, 0);
        while let [start, ends @ ..] = &offsets[row.min(offsets.len())..]
            && !ends.is_empty()
        {
            let rows =
                ends[..ends.len().min(TILE as usize)].partition_point(|end| end - start <= TILE);
            if rows > 0 {
                tiles.extend([row as i32, rows as i32, *start, ends[rows - 1] - start]);
            } else {
                let first = pieces;
                for at in (*start..ends[0]).step_by(TILE as usize) {
                    tiles.extend([row as i32, !pieces, at, TILE.min(ends[0] - at)]);
                    pieces += 1;
                }
                long_rows.extend([row as i32, first, pieces - first]);
            }
            row += rows.max(1);
        }
        Ok(Self {
            tiles: stream.upload(&tiles)?,
            long_rows: stream.upload(&long_rows)?,
            pieces: pieces as usize,
        })
    }
}

impl Linalg {
    pub(super) fn multiply_portably<T: Scalar>(
        &self,
        stream: &Stream,
        product: &Product<'_, T>,
    ) -> Result<Submission> {
        let &Product { alpha, a, input: (input, b), beta, output: (output, c) } = product;
        let [[x_row, x_column], [y_row, y_column]] =
            [b, c].map(|matrix| matrix.steps().map(|step| step as i64));
        let (layers, mut span) =
            ((c.columns as usize).min(MAX_GRID_ROWS), output.span.clone().into_owned());
        let kernel = |name| self.kernel::<T>(Kernels::Sparse, name);
        if alpha.is_zero() {
            let grid = Grid::cover((a.shape[0], layers), (THREADS, 1));
            let y = arg::typed_mut(&mut span, T::ELEMENT);
            let arguments = (c.rows, beta, y, y_row, y_column, c.columns);
            // SAFETY: it touches only the output's elements, each from one thread.
            return unsafe { stream.launch(&kernel("scale")?, grid, arguments) };
        }
        let (x, plan) = (arg::typed(&input.span, T::ELEMENT), &a.plan);
        // The indices are passed as bare addresses, so that a graph can't replace them with
        // unchecked ones.
        let (offsets, columns) = (a.offsets.device_ptr(), a.columns.device_ptr());
        let indices = arg::also_reads(&a.indices);
        if a.format.block() > 1 {
            let (grid, y) = (
                Grid::cover((a.shape[0], layers), (THREADS, 1)),
                arg::typed_mut(&mut span, T::ELEMENT),
            );
            let block = a.format.block() as i32;
            let arguments = (
                c.rows, block, offsets, columns, &a.values, alpha, x, x_row, x_column, beta, y,
                y_row, y_column, c.columns, indices,
            );
            // SAFETY: the matrix's indices are valid and the shapes fit. Each element of the output
            // has one thread.
            return unsafe { stream.launch(&kernel("by_blocks")?, grid, arguments) };
        }
        let (by_tiles, join) =
            (kernel("by_tiles")?, (plan.pieces > 0).then(|| kernel("join_pieces")).transpose()?);
        // SAFETY: the matrix's indices are valid, the shapes fit, and the plan was made from these
        // offsets, so each element of the output has one writer. `by_tiles` writes every piece's
        // sum before `join_pieces` reads it.
        unsafe {
            let mut sums = stream.alloc_uninit::<T>(plan.pieces * c.columns as usize)?;
            let y = arg::typed_mut(&mut span, T::ELEMENT);
            let arguments = (
                &plan.tiles,
                offsets,
                columns,
                &a.values,
                alpha,
                x,
                x_row,
                x_column,
                beta,
                y,
                y_row,
                y_column,
                c.columns,
                &mut sums,
                indices,
            );
            stream.launch(
                &by_tiles,
                Grid::new((plan.tiles.len() / 4, layers), THREADS),
                arguments,
            )?;
            if let Some(join) = join {
                let y = arg::typed_mut(&mut span, T::ELEMENT);
                let arguments =
                    (&plan.long_rows, &sums, alpha, beta, y, y_row, y_column, c.columns);
                stream.launch(
                    &join,
                    Grid::new((plan.long_rows.len() / 3, layers), 32),
                    arguments,
                )?;
            }
        }
        Ok(stream.last_submission())
    }
}
