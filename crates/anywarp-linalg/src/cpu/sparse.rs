//! The sparse routines on the CPU.

use super::View;
use super::sum::sum;
use crate::call::Sparse;
use crate::{Scalar, Triangle};
use std::ops::Range;

/// A sparse matrix of any format, by its rows of blocks.
pub(super) struct Rows<'a, T> {
    offsets: &'a [i32],
    columns: &'a [i32],
    values: &'a [T],
    block: usize,
}

/// # Safety
/// Unless `len` is 0, `at` is the address of that many `T`, which nothing writes during `'a`.
unsafe fn slice<'a, T>(at: u64, len: usize) -> &'a [T] {
    // SAFETY: the caller promises `len` elements that nothing writes. An empty buffer may have a
    // null address, so that case is kept apart.
    if len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(at as *const T, len) } }
}

impl<T: Scalar> Rows<'_, T> {
    /// # Safety
    /// The matrix is of `T`, and nothing writes it while this is used.
    pub(super) unsafe fn new(matrix: Sparse) -> Self {
        let (entries, block) = (matrix.entries as usize, matrix.format.block());
        // SAFETY: a `Sparse` has arrays of these lengths, and the caller promises that its values
        // are of `T` and that nothing writes it.
        unsafe {
            Self {
                offsets: slice(matrix.offsets, matrix.rows as usize + 1),
                columns: slice(matrix.column_indices, entries),
                values: slice(matrix.values, entries * block * block),
                block,
            }
        }
    }

    fn entries(&self, row: usize) -> Range<usize> {
        self.offsets[row] as usize..self.offsets[row + 1] as usize
    }

    /// The sum of these single entries, each times its element of a column of `x`.
    #[inline]
    fn product(&self, entries: Range<usize>, x: View<T>, column: usize) -> T {
        sum(entries, &|entry| self.values[entry] * x.get(self.columns[entry] as usize, column))
    }

    pub(super) fn multiply(&self, alpha: T, x: View<T>, beta: T, y: View<T>) {
        let block = self.block;
        for row in 0..y.rows {
            let (entries, within) = (self.entries(row / block), row % block);
            for column in 0..y.columns {
                let of_block = |entry: usize| {
                    let values = &self.values[(entry * block + within) * block..][..block];
                    let first = self.columns[entry] as usize * block;
                    sum(0..block, &|k| values[k] * x.get(first + k, column))
                };
                let total = match block {
                    1 => self.product(entries.clone(), x, column),
                    _ => sum(entries.clone(), &of_block),
                };
                y.update(row, column, alpha * total, beta);
            }
        }
    }

    pub(super) fn solve(&self, alpha: T, triangle: Triangle, b: View<T>, x: View<T>) {
        for step in 0..x.rows {
            let row = if triangle == Triangle::Lower { step } else { x.rows - 1 - step };
            // A row is sorted and holds only the triangle, so the diagonal is at one end of it.
            let Range { start, end } = self.entries(row);
            let (known, diagonal) = match triangle {
                Triangle::Lower => (start..end - 1, end - 1),
                Triangle::Upper => (start + 1..end, start),
            };
            let left = alpha * b.get(row, 0) - self.product(known, x, 0);
            x.set(row, 0, left / self.values[diagonal]);
        }
    }
}
