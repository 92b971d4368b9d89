//! What the kernels of `transfer.cu` do, on the CPU.

use crate::Scalar;
use crate::transfer::{Part, Transfer};
use rayon::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A square of this side is copied at a time, so that a transposition stays in the cache.
const TILE: usize = 32;
/// A matrix with fewer elements is left to one thread.
const LARGE: usize = 1 << 16;

#[derive(Clone, Copy, Hash)]
pub(crate) struct Copying {
    pub(crate) how: Transfer,
    /// The source's address and steps, and the destination's.
    pub(crate) places: [(u64, [usize; 3]); 2],
    /// Its address, and how many flags each matrix has.
    pub(crate) verdict: Option<(u64, usize)>,
    /// `None` if the verdict is to be written.
    pub(crate) heeds_info: Option<bool>,
}

/// # Safety
/// As for `Linalg::transfer`, and all the memory is leased.
pub(crate) unsafe fn transfer<T: Scalar>(&Copying { how, places, verdict, heeds_info }: &Copying) {
    let [count, rows, columns] = how.shape;
    for matrix in 0..count {
        // SAFETY: the verdict has `count` words, and then so many flags for each matrix.
        let words = verdict.map(|(at, flags)| unsafe {
            let at = at as *mut i32;
            (
                at.add(matrix),
                std::ptr::slice_from_raw_parts_mut(at.add(count + matrix * flags), flags),
            )
        });
        // SAFETY: a verdict that is heeded has been written, and nothing writes it now.
        let is_spoilt = words.zip(heeds_info).is_some_and(|((info, flags), heeds_info)| unsafe {
            heeds_info && *info != 0 || (*flags).iter().any(|&flag| flag != 0)
        });
        let (judges, has_met) = (words.is_some() && heeds_info.is_none(), AtomicBool::new(false));
        let changed = |value: T, is_diagonal: bool| {
            let [real, imaginary] = match value.to_f64_parts() {
                _ if is_diagonal && how.part == Part::UnitLower => [1.0, 0.0],
                [real, _] if is_diagonal && how.part == Part::RealLower => [real, 0.0],
                [real, imaginary] => [real, if how.is_conjugated { -imaginary } else { imaginary }],
            };
            if judges && !(real.is_finite() && imaginary.is_finite()) {
                has_met.store(true, Relaxed);
                return T::zero();
            }
            T::from_f64_parts([real, imaginary])
        };
        let copy = |row: usize, column: usize| {
            let [from, to] = places.map(|(at, [a, b, c])| {
                (at as *mut T).wrapping_add(matrix * a + row * b + column * c)
            });
            let is_read = how.part == Part::All
                || row == column
                || (row < column) == (how.part == Part::Upper);
            // SAFETY: the element is within both places, and one thread has its column.
            unsafe {
                to.write(match is_read {
                    _ if is_spoilt => T::from_f64_parts([f64::NAN; 2]),
                    true => changed(from.read(), row == column),
                    false => T::zero(),
                });
            }
        };
        let is_by_columns = places[1].1[1] < places[1].1[2];
        let strip = |index: usize| {
            let these = index * TILE..columns.min((index + 1) * TILE);
            for those in (0..rows).step_by(TILE).map(|top| top..rows.min(top + TILE)) {
                match is_by_columns {
                    true => these
                        .clone()
                        .for_each(|column| those.clone().for_each(|row| copy(row, column))),
                    false => {
                        those.for_each(|row| these.clone().for_each(|column| copy(row, column)))
                    }
                }
            }
        };
        let strips = 0..columns.div_ceil(TILE);
        if rows * columns < LARGE {
            strips.for_each(strip)
        } else {
            strips.into_par_iter().for_each(strip)
        }
        if let Some((info, flags)) = words.filter(|_| judges) {
            // SAFETY: the verdict is leased for writing.
            unsafe {
                info.write(0);
                (0..flags.len())
                    .for_each(|at| flags.cast::<i32>().add(at).write(has_met.load(Relaxed).into()));
            }
        }
    }
}

/// # Safety
/// There are `count` aligned words at `at`, which are leased for writing.
pub(crate) unsafe fn list_parts(&(at, count, first, step): &(u64, u64, u64, u64)) {
    // SAFETY: each word is one of those.
    (0..count).for_each(|index| unsafe {
        (at as *mut u64).add(index as usize).write(first + index * step)
    });
}
