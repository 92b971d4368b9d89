//! What the kernels of `transfer.cu` do, on the CPU.

use crate::Scalar;
use crate::transfer::{Part, Transfer};
use rayon::prelude::*;
use std::ops::Range;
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

/// A row's or a column's first element, and its step.
#[derive(Clone, Copy)]
struct Line<T>(*mut T, usize);

impl<T> Line<T> {
    fn at(self, index: usize) -> *mut T {
        self.0.wrapping_add(index * self.1)
    }
}

/// Copies a part of a line, which meets the diagonal at `diagonal`. If it `judges`, it writes zero for what
/// isn't finite, and returns whether there was any.
///
/// # Safety
/// The part is within both lines, and nothing else uses it in the second.
#[inline(always)]
unsafe fn copy_line<T: Scalar>(
    how: Transfer,
    [from, to]: [Line<T>; 2],
    diagonal: usize,
    part: Range<usize>,
    judges: bool,
) -> bool {
    let (sign, mut has_met) = (if how.is_conjugated { -1.0 } else { 1.0 }, false);
    let is_finite = |value: T| value.to_f64_parts().iter().all(|part| part.is_finite());
    // SAFETY: each index is within the part.
    unsafe {
        let mut seems_finite = true;
        for at in part.clone() {
            let [real, imaginary] = from.at(at).read().to_f64_parts();
            let value = T::from_f64_parts([real, sign * imaginary]);
            seems_finite &= is_finite(value);
            to.at(at).write(value);
        }
        if matches!(how.part, Part::RealLower | Part::UnitLower) && part.contains(&diagonal) {
            let real = if how.part == Part::UnitLower {
                1.0
            } else {
                to.at(diagonal).read().to_f64_parts()[0]
            };
            to.at(diagonal).write(T::from_f64_parts([real, 0.0]));
        }
        if judges && !seems_finite {
            for at in part.filter(|&at| !is_finite(to.at(at).read())) {
                to.at(at).write(T::zero());
                has_met = true;
            }
        }
    }
    has_met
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
        // A line is a row or a column, whichever the destination has in order.
        let is_by_columns = places[1].1[1] < places[1].1[2];
        let [lines, len] = if is_by_columns { [columns, rows] } else { [rows, columns] };
        let strip = |index: usize| {
            for tile in (0..len).step_by(TILE).map(|first| first..len.min(first + TILE)) {
                for line in index * TILE..lines.min((index + 1) * TILE) {
                    let [from, to] = places.map(|(at, [a, b, c])| {
                        let [across, along] = if is_by_columns { [c, b] } else { [b, c] };
                        Line((at as *mut T).wrapping_add(matrix * a + line * across), along)
                    });
                    let part = match how.part {
                        _ if is_spoilt => 0..0,
                        Part::All => tile.clone(),
                        part if (part == Part::Upper) == is_by_columns => {
                            tile.start..tile.end.min(line + 1)
                        }
                        _ => tile.start.max(line)..tile.end,
                    };
                    // SAFETY: the tile is within both places, and one thread has each line.
                    unsafe {
                        if part != tile {
                            let filler =
                                T::from_f64_parts([if is_spoilt { f64::NAN } else { 0.0 }; 2]);
                            tile.clone().for_each(|at| to.at(at).write(filler));
                        }
                        if copy_line(how, [from, to], line, part, judges) {
                            has_met.store(true, Relaxed);
                        }
                    }
                }
            }
        };
        let strips = 0..lines.div_ceil(TILE);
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
