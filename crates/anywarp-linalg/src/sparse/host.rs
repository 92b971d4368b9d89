//! Sparse matrices on the host, where their indices are checked, sorted and made distinct.

use crate::{Scalar, invalid};
use anywarp::{Error, ErrorKind, Result};
use num_complex::Complex64;
use std::fmt::Display;

const LIMIT: usize = i32::MAX as usize;

/// A sparse matrix on the host, as a list of entries. Indices count from 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entries<T> {
    /// Its rows and columns.
    pub shape: [usize; 2],
    /// Each entry's row.
    pub rows: Vec<u32>,
    /// Each entry's column.
    pub columns: Vec<u32>,
    /// Each entry's value.
    pub values: Vec<T>,
}

/// Rows of blocks, in each of which the columns are in range and rise strictly.
pub(super) struct Rows<T> {
    pub(super) shape: [usize; 2],
    pub(super) block: usize,
    pub(super) offsets: Vec<i32>,
    pub(super) columns: Vec<i32>,
    pub(super) values: Vec<T>,
}

fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut all = Vec::new();
    all.try_reserve_exact(len).map_err(|_| {
        Error::custom(
            ErrorKind::OutOfMemory,
            format!("the host has no room for {len} of the matrix's numbers"),
        )
    })?;
    all.resize(len, value);
    Ok(all)
}

/// Entries at one place are summed in double precision, since there may be millions of them.
fn wide<T: Scalar>(value: T) -> Complex64 {
    let [re, im] = value.to_f64_parts();
    Complex64::new(re, im)
}

/// The shape in blocks.
fn check_shape(shape: [usize; 2], block: usize, values: usize) -> Result<[usize; 2]> {
    if shape.iter().chain([&values]).any(|&len| len > LIMIT) || block.saturating_mul(block) > LIMIT
    {
        let size =
            format!("a sparse matrix of shape {shape:?} with {values} values in blocks of {block}");
        return Err(invalid(format!(
            "{size} is past the libraries' 32-bit limit of {LIMIT}; split it"
        )));
    }
    if block == 0 || !shape.iter().all(|len| len.is_multiple_of(block)) {
        return Err(invalid(format!(
            "blocks of {block} don't divide the shape {shape:?}; pad the matrix"
        )));
    }
    Ok(shape.map(|len| len / block))
}

fn index<I: Copy + Display + TryInto<usize>>(
    what: &str,
    all: &[I],
    at: usize,
    len: usize,
) -> Result<usize> {
    let found = all[at].try_into().ok().filter(|&index| index < len);
    found.ok_or_else(|| {
        invalid(format!("entry {at} has the {what} {}, which is not in 0..{len}", all[at]))
    })
}

impl<T: Scalar> Rows<T> {
    /// From CSR's or BSR's arrays.
    pub(super) fn compressed<I: Copy + Display + TryInto<usize>>(
        shape: [usize; 2],
        block: usize,
        offsets: &[I],
        columns: &[I],
        values: &[T],
    ) -> Result<Self> {
        let ([rows, width], count) = (check_shape(shape, block, values.len())?, columns.len());
        let area = block * block;
        if offsets.len() != rows + 1 || Some(values.len()) != count.checked_mul(area) {
            return Err(invalid(format!(
                "{rows} rows and {count} column indices take {} offsets and {} values, not {} and {}",
                rows + 1,
                count.saturating_mul(area),
                offsets.len(),
                values.len()
            )));
        }
        let (mut places, mut start) = (Vec::with_capacity(count), 0);
        for (row, offset) in offsets.iter().enumerate() {
            let (least, most) =
                (if row == rows { count } else { start }, if row == 0 { 0 } else { count });
            let end = (*offset).try_into().ok().filter(|end| (least..=most).contains(end)).ok_or_else(|| {
                invalid(format!("row offsets must go from 0 to {count} and never decrease, and offset {row} is {offset}"))
            })?;
            for at in start..end {
                places.push((
                    row as u32 - 1,
                    index("column", columns, at, width)? as u32,
                    at as u32,
                ));
            }
            start = end;
        }
        Self::gather(shape, block, places, |sum, at| {
            sum.iter_mut().zip(&values[at * area..]).for_each(|(sum, &value)| *sum += wide(value));
        })
    }

    /// From single entries.
    pub(super) fn scattered<I: Copy + Display + TryInto<usize>>(
        shape: [usize; 2],
        block: usize,
        rows: &[I],
        columns: &[I],
        values: &[T],
    ) -> Result<Self> {
        check_shape(shape, block, values.len())?;
        if rows.len() != values.len() || columns.len() != values.len() {
            let (rows, columns, values) = (rows.len(), columns.len(), values.len());
            return Err(invalid(format!(
                "there are {rows} rows and {columns} columns for {values} values"
            )));
        }
        let (mut places, mut within) =
            (Vec::with_capacity(values.len()), Vec::with_capacity(values.len()));
        for at in 0..values.len() {
            let (row, column) =
                (index("row", rows, at, shape[0])?, index("column", columns, at, shape[1])?);
            places.push(((row / block) as u32, (column / block) as u32, at as u32));
            within.push((row % block * block + column % block) as u32);
        }
        Self::gather(shape, block, places, |sum, at| sum[within[at] as usize] += wide(values[at]))
    }

    /// `places` has each entry's row and column of blocks, and its position. `add` adds the entry
    /// at a position to its block.
    fn gather(
        shape: [usize; 2],
        block: usize,
        mut places: Vec<(u32, u32, u32)>,
        add: impl Fn(&mut [Complex64], usize),
    ) -> Result<Self> {
        places.sort_unstable();
        let blocks = || places.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        let (count, area) = (blocks().count(), block * block);
        let [rows, _] = check_shape(shape, block, count.saturating_mul(area))?;
        let (mut offsets, mut values) = (filled(rows + 1, 0)?, filled(count * area, T::zero())?);
        let mut columns = Vec::with_capacity(count);
        let mut sums = filled(area.min(values.len()), Complex64::ZERO)?;
        for (entries, values) in blocks().zip(values.chunks_mut(area)) {
            offsets[entries[0].0 as usize + 1] += 1;
            columns.push(entries[0].1 as i32);
            entries.iter().for_each(|entry| add(&mut sums, entry.2 as usize));
            for (value, sum) in values.iter_mut().zip(&mut sums) {
                let Complex64 { re, im } = std::mem::take(sum);
                *value = T::from_f64_parts([re, im]);
            }
        }
        (0..rows).for_each(|row| offsets[row + 1] += offsets[row]);
        Ok(Self { shape, block, offsets, columns, values })
    }

    pub(super) fn row_indices(&self) -> Vec<i32> {
        let rows = self.offsets.windows(2).zip(0..);
        rows.flat_map(|(ends, row)| (ends[0]..ends[1]).map(move |_| row)).collect()
    }

    pub(super) fn entries(&self) -> Entries<T> {
        let mut all = Entries {
            shape: self.shape,
            rows: Vec::new(),
            columns: Vec::new(),
            values: Vec::new(),
        };
        let block = self.block;
        for row in 0..self.shape[0] {
            for at in self.offsets[row / block] as usize..self.offsets[row / block + 1] as usize {
                let first = self.columns[at] as u32 * block as u32;
                all.rows.extend(std::iter::repeat_n(row as u32, block));
                all.columns.extend(first..first + block as u32);
                all.values.extend(&self.values[(at * block + row % block) * block..][..block]);
            }
        }
        all
    }
}
