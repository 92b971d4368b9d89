//! Sparse matrices on a device.

mod host;
mod portable;
mod products;
mod triangular;

use crate::call::Sparse;
use crate::gpu::Object;
use crate::{Format, Scalar, invalid};
use anywarp::{Access, Context, DeviceBuffer, DeviceSlice, Result, Stream};
pub use host::Entries;
use host::Rows;
use std::fmt::{self, Display};
use std::sync::{Arc, OnceLock};
pub use triangular::Triangular;

/// A sparse matrix on a device.
///
/// Its indices are checked when it is made and never change, which is what makes its routines
/// safe. The constructors take indices of any integer type, counted from 0 and in any order, and
/// sum entries that have the same place. Dimensions and entries are limited to 2³¹ − 1.
pub struct SparseMatrix<T> {
    shape: [usize; 2],
    format: Format,
    /// The vendor's descriptor. Declared before the buffers, which keep the context open until it
    /// has been destroyed.
    descriptor: OnceLock<Arc<Object>>,
    /// One allocation of which `offsets`, `rows` and `columns` are parts, so that a call takes one
    /// lease for them all.
    indices: DeviceBuffer<i32>,
    offsets: DeviceBuffer<i32>,
    /// Each entry's row in COO, and empty in the other formats.
    rows: DeviceBuffer<i32>,
    columns: DeviceBuffer<i32>,
    values: DeviceBuffer<T>,
    plan: portable::Plan,
    /// The workspace that the vendor's product with a vector needs.
    mv_bytes: OnceLock<usize>,
}

impl<T: Scalar> SparseMatrix<T> {
    /// In CSR. Row `i` has the entries from `offsets[i]` up to `offsets[i + 1]`.
    pub fn from_csr<I: Copy + Display + TryInto<usize>>(
        stream: &Stream,
        shape: [usize; 2],
        offsets: &[I],
        columns: &[I],
        values: &[T],
    ) -> Result<Self> {
        Self::upload(stream, Format::Csr, &Rows::compressed(shape, 1, offsets, columns, values)?)
    }

    /// In COO.
    pub fn from_coo<I: Copy + Display + TryInto<usize>>(
        stream: &Stream,
        shape: [usize; 2],
        rows: &[I],
        columns: &[I],
        values: &[T],
    ) -> Result<Self> {
        Self::upload(stream, Format::Coo, &Rows::scattered(shape, 1, rows, columns, values)?)
    }

    /// In BSR. The shape counts elements, and the indices count blocks, each of which has
    /// `block * block` values.
    pub fn from_bsr<I: Copy + Display + TryInto<usize>>(
        stream: &Stream,
        shape: [usize; 2],
        block: usize,
        offsets: &[I],
        columns: &[I],
        values: &[T],
    ) -> Result<Self> {
        Self::upload(
            stream,
            Format::Bsr { block },
            &Rows::compressed(shape, block, offsets, columns, values)?,
        )
    }

    /// In any format. For BSR, blocks are filled up with zeros.
    pub fn from_entries(stream: &Stream, entries: &Entries<T>, format: Format) -> Result<Self> {
        let Entries { shape, rows, columns, values } = entries;
        Self::upload(
            stream,
            format,
            &Rows::scattered(*shape, format.block(), rows, columns, values)?,
        )
    }

    /// Everything that it stores, zeros too, by rows and then by columns. It waits for the device.
    pub fn to_entries(&self, stream: &Stream) -> Result<Entries<T>> {
        let (offsets, columns) = (stream.download(&self.offsets)?, stream.download(&self.columns)?);
        let values = stream.download(&self.values)?;
        Ok(Rows { shape: self.shape, block: self.format.block(), offsets, columns, values }
            .entries())
    }

    /// A copy in another format. It goes through the host, and waits for the device.
    pub fn convert(&self, stream: &Stream, format: Format) -> Result<Self> {
        Self::from_entries(stream, &self.to_entries(stream)?, format)
    }

    fn upload(stream: &Stream, format: Format, host: &Rows<T>) -> Result<Self> {
        if stream.is_recording() {
            return Err(invalid("a sparse matrix can't be made in a recording; make it before"));
        }
        let rows = if format == Format::Coo { host.row_indices() } else { Vec::new() };
        let parts = [&host.offsets, &rows, &host.columns];
        // Each part starts at a multiple of 256 bytes, as an allocation of its own would.
        let room = parts.map(|part| part.len().next_multiple_of(64));
        let mut all = stream.alloc_zeros::<i32>(room.iter().sum())?;
        let mut part = |at: usize| -> Result<DeviceBuffer<i32>> {
            let start: usize = room[..at].iter().sum();
            let mut place = all.slice_mut(start..start + parts[at].len())?;
            stream.upload_into(parts[at], &mut place)?;
            // SAFETY: they are whole elements of that type, which nothing writes again.
            Ok(unsafe { DeviceBuffer::from_raw(place.raw().clone())? })
        };
        Ok(Self {
            shape: host.shape,
            format,
            offsets: part(0)?,
            rows: part(1)?,
            columns: part(2)?,
            indices: all,
            values: stream.upload(&host.values)?,
            plan: portable::Plan::new(stream, if host.block == 1 { &host.offsets } else { &[] })?,
            descriptor: OnceLock::new(),
            mv_bytes: OnceLock::new(),
        })
    }

    /// Its rows and columns.
    pub fn shape(&self) -> [usize; 2] {
        self.shape
    }

    /// How it is stored.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The context that it belongs to.
    pub fn context(&self) -> &Context {
        self.values.context()
    }

    /// Where each row's entries start, and where the last one's end. In BSR it counts blocks.
    ///
    /// It is lent only for reading, and no graph lets it be replaced.
    pub fn row_offsets(&self) -> &DeviceSlice<i32> {
        &self.offsets
    }

    /// Each entry's column, rising within a row. In BSR it counts blocks.
    ///
    /// It is lent only for reading, and no graph lets it be replaced.
    pub fn column_indices(&self) -> &DeviceSlice<i32> {
        &self.columns
    }

    /// Each entry's value, or each block's values.
    pub fn values(&self) -> &DeviceSlice<T> {
        &self.values
    }

    /// The values, to be changed in place.
    pub fn values_mut(&mut self) -> &mut DeviceSlice<T> {
        &mut self.values
    }

    fn reads(&self) -> [Access<'_>; 2] {
        [Access::read(&self.indices), Access::read(&self.values)]
    }

    fn plain(&self) -> Sparse {
        let [rows, columns] = self.shape.map(|len| (len / self.format.block()) as i32);
        Sparse {
            format: self.format,
            rows,
            columns,
            entries: self.columns.len() as i32,
            offsets: self.offsets.raw().address(),
            row_indices: self.rows.raw().address(),
            column_indices: self.columns.raw().address(),
            values: self.values.raw().address(),
            descriptor: self.descriptor.get().map_or(0, |descriptor| descriptor.address),
        }
    }
}

impl<T> fmt::Debug for SparseMatrix<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SparseMatrix({:?} in {:?}, {:?})", self.shape, self.format, self.values)
    }
}
