//! Copies of matrices from any layout to any other, which do on the way what a routine needs: take a
//! triangle, conjugate, look for NaNs, or spoil a result that isn't valid. `transfer.cu` has the kernels.

use crate::linalg::Kernels;
use crate::{Linalg, Scalar, cpu};
use anywarp::{Access, DeviceSlice, Grid, RawDeviceBuffer, Result, Stream, arg};

/// These match `transfer.cu`.
const TILE: usize = 32;
const THREADS: usize = 256;
/// About so many blocks fill any GPU.
const BLOCKS: usize = 1024;
/// Up to so many tiles, each element has a thread.
const FEW_TILES: usize = 128;
pub(crate) const MAX_GRID_ROWS: usize = 65535;

/// A batch of matrices: its memory, and the steps between matrices, rows and columns.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a>(pub(crate) &'a RawDeviceBuffer, pub(crate) [usize; 3]);

/// What is read. The rest is written as zeroes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    #[default]
    All,
    /// The lower triangle, with only the real part of the diagonal.
    RealLower,
    /// Below the diagonal, on which are ones.
    UnitLower,
    Upper,
}

#[derive(Clone, Copy, Default, Hash)]
pub(crate) struct Transfer {
    /// Matrices, rows and columns.
    pub(crate) shape: [usize; 3],
    pub(crate) part: Part,
    pub(crate) is_conjugated: bool,
}

/// What a copy does with a batch's verdict. That has LAPACK's `info` for each matrix, and then some
/// flags for each, of which one is set if the matrix wasn't finite. Each block of threads has a flag of
/// its own, so nothing has to clear them first.
pub(crate) enum Duty<'a> {
    None,
    /// It writes the verdict, and zero for what isn't finite. So libraries are never given a NaN.
    Judge(&'a mut DeviceSlice<i32>),
    /// It writes NaNs for a matrix that wasn't finite, or, if so told, whose `info` isn't 0.
    Heed(&'a DeviceSlice<i32>, bool),
}

/// How many flags each matrix of a batch has, which is how many blocks copy it.
pub(crate) fn flags([count, rows, columns]: [usize; 3]) -> usize {
    (rows.div_ceil(TILE) * columns.div_ceil(TILE)).min(BLOCKS / count.max(1)).max(1)
}

impl Linalg {
    /// # Safety
    /// Both places hold that shape of aligned `T`, and `to` may be written. It overlaps neither itself
    /// nor `from`. A verdict is for so many matrices, and one to be written has [`flags`] for each.
    pub(crate) unsafe fn transfer<T: Scalar>(
        &self,
        stream: &Stream,
        how: Transfer,
        [from, to]: [Place<'_>; 2],
        duty: Duty<'_>,
    ) -> Result<()> {
        let [count, rows, columns] = how.shape;
        if how.shape.contains(&0) {
            return Ok(());
        }
        let (verdict, heeds_info) = match &duty {
            Duty::None => (None, None),
            Duty::Judge(verdict) => (Some(verdict.raw()), None),
            Duty::Heed(verdict, heeds_info) => (Some(verdict.raw()), Some(*heeds_info)),
        };
        let own_flags = verdict.map_or(0, |verdict| verdict.len() / 4 / count - 1);
        if self.gpu().is_none() {
            let mut accesses = vec![Access::read_raw(from.0), Access::write_raw(to.0)];
            accesses.extend(verdict.map(if heeds_info.is_some() {
                Access::read_raw
            } else {
                Access::write_raw
            }));
            let copy = cpu::Copying {
                how,
                places: [from, to].map(|Place(memory, steps)| (memory.address(), steps)),
                verdict: verdict.map(|verdict| (verdict.address(), own_flags)),
                heeds_info,
            };
            // SAFETY: it keeps to the two places and the verdict.
            return unsafe { cpu::submit(stream, "copy", &accesses, copy, cpu::transfer::<T>) };
        }
        let [[a, b, c], [d, e, f]] = [from.1, to.1];
        let switches =
            [how.part as usize, how.is_conjugated.into(), usize::from(heeds_info == Some(true))];
        let numbers = [[count, rows, columns], [a, b, c], [d, e, f], switches, [own_flags, 0, 0]];
        let numbers = numbers.map(|three| three.map(|number| number as u64));
        let is_small = count * rows.div_ceil(TILE) * columns.div_ceil(TILE) <= FEW_TILES;
        let threads = if is_small { TILE * TILE } else { THREADS };
        let (grid, mut written) =
            (Grid::new((flags(how.shape), count.min(MAX_GRID_ROWS)), threads), to.0.clone());
        let (from, to) = (arg::typed(from.0, T::ELEMENT), arg::typed_mut(&mut written, T::ELEMENT));
        let (how, kernel) = (arg::bytes(bytemuck::bytes_of(&numbers)), |names: [&str; 2]| {
            self.kernel::<T>(Kernels::Transfer, names[usize::from(is_small)])
        });
        // SAFETY: each element of `to` and each word of the verdict has one writer, and all are in range.
        let launched = unsafe {
            match duty {
                Duty::None => {
                    stream.launch(&kernel(["copy", "copy_small"])?, grid, (from, to, how))
                }
                Duty::Judge(verdict) => stream.launch(
                    &kernel(["judge", "judge_small"])?,
                    grid,
                    (from, to, how, verdict),
                ),
                Duty::Heed(verdict, _) => {
                    stream.launch(&kernel(["heed", "heed_small"])?, grid, (from, to, how, verdict))
                }
            }
        };
        launched.map(drop)
    }

    /// Writes the address of each of the equal parts of `matrices`, as batched routines take them.
    pub(crate) fn list_parts<T: Scalar>(
        &self,
        stream: &Stream,
        matrices: &DeviceSlice<T>,
        addresses: &mut DeviceSlice<u64>,
    ) -> Result<()> {
        let (first, count) = (matrices.raw().address(), addresses.len() as u64);
        let step = matrices.raw().len() as u64 / count;
        // SAFETY: both write one word for each part, and nothing else.
        unsafe {
            if self.gpu().is_none() {
                let list = (addresses.raw().address(), count, first, step);
                return cpu::submit(
                    stream,
                    "list",
                    &[Access::write(addresses)],
                    list,
                    cpu::list_parts,
                );
            }
            let (kernel, grid) = (
                self.kernel::<T>(Kernels::Transfer, "list_parts")?,
                Grid::cover(addresses.len(), THREADS),
            );
            stream.launch(&kernel, grid, (addresses, count, first, step)).map(drop)
        }
    }
}
