//! Fourier transforms of contiguous batches, in any number of dimensions, one axis at a time.

use num_complex::Complex;
use rayon::prelude::*;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::num_traits::{Float, Zero};
use rustfft::{Fft, FftDirection, FftNum, FftPlanner};
use std::sync::{Arc, Mutex};

/// A thread takes about this many elements at a time, which stay in its cache.
const TASK: usize = 1 << 14;
/// Along an axis that isn't contiguous, this many neighbouring lines are transformed together.
const LINES: usize = 16;

/// `f32` or `f64`.
pub trait Real: FftNum + Float {
    /// Plans the transform of this shape. For a real one it is the shape of the real side.
    fn plan(shape: &[usize], is_real: bool, is_inverse: bool) -> Box<dyn Fourier<Self>>;
}

/// A planned transform. Each result is multiplied by `scale`.
pub trait Fourier<R>: Send + Sync {
    /// From complex numbers to as many.
    fn complex(&self, scale: R, x: &[Complex<R>], y: &mut [Complex<R>]);
    /// From real numbers to the first half of their spectrum.
    fn real_to_complex(&self, scale: R, x: &[R], y: &mut [Complex<R>]);
    /// Its inverse. Imaginary parts that no real numbers could give are ignored.
    fn complex_to_real(&self, scale: R, x: &[Complex<R>], y: &mut [R]);
}

macro_rules! reals {
    ($($ty:ty),*) => {$(
        impl Real for $ty {
            #[inline(never)]
            fn plan(shape: &[usize], is_real: bool, is_inverse: bool) -> Box<dyn Fourier<Self>> {
                Box::new(Plan::new(shape, is_real, is_inverse))
            }
        }
    )*};
}

reals!(f32, f64);

enum Rows<R> {
    Complex(Arc<dyn Fft<R>>),
    FromReal(Arc<dyn RealToComplex<R>>),
    ToReal(Arc<dyn ComplexToReal<R>>),
}

struct Plan<R> {
    /// For the last axis.
    rows: Rows<R>,
    /// For the others, from the last but one to the first.
    others: Vec<Arc<dyn Fft<R>>>,
    /// Room for one complex row to be transformed in. For a long one, fresh pages would take as long again.
    spare: Mutex<Vec<Complex<R>>>,
}

fn zeros<T: Zero + Clone>(len: usize) -> Vec<T> {
    vec![T::zero(); len]
}

/// Calls `work` on groups of whole rows of `x` and `y`, with a thread's own state.
fn by_rows<X: Sync, Y: Send, S>(
    (x, x_row): (&[X], usize),
    (y, y_row): (&mut [Y], usize),
    state: impl Fn() -> S + Sync + Send,
    work: impl Fn(&mut S, &[X], &mut [Y]) + Sync + Send,
) {
    let rows = TASK.div_ceil(x_row);
    if x.len() <= (2 * TASK).max(x_row) {
        return work(&mut state(), x, y);
    }
    let groups = x.par_chunks(rows * x_row).zip(y.par_chunks_mut(rows * y_row));
    groups.for_each_init(state, |state, (x, y)| work(state, x, y));
}

fn multiply<T: std::ops::Mul<R, Output = T> + Copy, R: Real>(values: &mut [T], scale: R) {
    if scale != R::one() {
        values.iter_mut().for_each(|value| *value = *value * scale);
    }
}

impl<R: Real> Plan<R> {
    fn new(shape: &[usize], is_real: bool, is_inverse: bool) -> Self {
        let direction = if is_inverse { FftDirection::Inverse } else { FftDirection::Forward };
        let (mut planner, (&last, others)) =
            (FftPlanner::new(), shape.split_last().expect("an axis"));
        let rows = match (is_real, is_inverse) {
            (false, _) => Rows::Complex(planner.plan_fft(last, direction)),
            (true, false) => Rows::FromReal(RealFftPlanner::new().plan_fft_forward(last)),
            (true, true) => Rows::ToReal(RealFftPlanner::new().plan_fft_inverse(last)),
        };
        Self {
            rows,
            spare: Mutex::default(),
            others: others.iter().rev().map(|&len| planner.plan_fft(len, direction)).collect(),
        }
    }

    /// Transforms every axis but the last, whose length is `row`.
    fn other_axes(&self, data: &mut [Complex<R>], row: usize) {
        let mut step = row;
        for fft in &self.others {
            let (len, is_small) = (fft.len(), data.len() <= 2 * TASK);
            // Each task has one run of columns, in every line of one slab.
            let width = (TASK / len).next_multiple_of(LINES).clamp(LINES, 16 * LINES);
            let mut tasks = Vec::new();
            for slab in data.chunks_mut(len * step) {
                let first = tasks.len();
                tasks.resize_with(first + step.div_ceil(width), || Vec::with_capacity(len));
                for line in slab.chunks_mut(step) {
                    tasks[first..]
                        .iter_mut()
                        .zip(line.chunks_mut(width))
                        .for_each(|(task, run)| task.push(run));
                }
            }
            let state = || (zeros(len * LINES.min(step)), zeros(fft.get_inplace_scratch_len()));
            let work = |state: &mut _, runs: Vec<_>| columns(&**fft, runs, state);
            if is_small {
                let mut state = state();
                tasks.into_iter().for_each(|runs| work(&mut state, runs));
            } else {
                tasks.into_par_iter().for_each_init(state, work);
            }
            step *= len;
        }
    }
}

/// Transforms the columns of a matrix that is given by its rows.
fn columns<R: Real>(
    fft: &dyn Fft<R>,
    mut rows: Vec<&mut [Complex<R>]>,
    (lines, scratch): &mut (Vec<Complex<R>>, Vec<Complex<R>>),
) {
    let (len, width) = (rows.len(), rows[0].len());
    for first in (0..width).step_by(LINES) {
        let count = LINES.min(width - first);
        let lines = &mut lines[..count * len];
        // A few rows at a time, so that both sides use whole lines of the cache.
        for (block, rows) in rows.chunks(8).enumerate() {
            for (column, line) in lines.chunks_exact_mut(len).enumerate() {
                line[8 * block..]
                    .iter_mut()
                    .zip(rows)
                    .for_each(|(to, row)| *to = row[first + column]);
            }
        }
        fft.process_with_scratch(lines, scratch);
        for (block, rows) in rows.chunks_mut(8).enumerate() {
            for (column, line) in lines.chunks_exact(len).enumerate() {
                line[8 * block..]
                    .iter()
                    .zip(&mut *rows)
                    .for_each(|(from, row)| row[first + column] = *from);
            }
        }
    }
}

impl<R: Real> Fourier<R> for Plan<R> {
    fn complex(&self, scale: R, x: &[Complex<R>], y: &mut [Complex<R>]) {
        let Rows::Complex(fft) = &self.rows else { unreachable!("it is another kind of plan") };
        by_rows((x, fft.len()), (y, fft.len()), Vec::new, |own, x, y| {
            let mut spare = self.spare.try_lock();
            let scratch = spare.as_deref_mut().unwrap_or(own);
            scratch.resize(fft.get_immutable_scratch_len(), Complex::zero());
            fft.process_immutable_with_scratch(x, y, scratch);
            multiply(y, scale);
        });
        self.other_axes(y, fft.len());
    }

    fn real_to_complex(&self, scale: R, x: &[R], y: &mut [Complex<R>]) {
        let Rows::FromReal(fft) = &self.rows else { unreachable!("it is another kind of plan") };
        let (len, half) = (fft.len(), fft.complex_len());
        let state = || (zeros(len), fft.make_scratch_vec());
        by_rows((x, len), (y, half), state, |(row, scratch), x, y| {
            for (x, y) in x.chunks(len).zip(y.chunks_mut(half)) {
                row.copy_from_slice(x);
                fft.process_with_scratch(row, y, scratch).expect("the lengths are the plan's");
                multiply(y, scale);
            }
        });
        self.other_axes(y, half);
    }

    fn complex_to_real(&self, scale: R, x: &[Complex<R>], y: &mut [R]) {
        let Rows::ToReal(fft) = &self.rows else { unreachable!("it is another kind of plan") };
        let (len, half, mut x) = (fft.len(), fft.complex_len(), std::borrow::Cow::Borrowed(x));
        if !self.others.is_empty() {
            self.other_axes(x.to_mut(), half);
        }
        let state = || (zeros(half), fft.make_scratch_vec());
        by_rows((&x, half), (y, len), state, |(row, scratch): &mut (Vec<Complex<R>>, _), x, y| {
            for (x, y) in x.chunks(half).zip(y.chunks_mut(len)) {
                row.copy_from_slice(x);
                row[0].im = R::zero();
                if len % 2 == 0 {
                    row[half - 1].im = R::zero();
                }
                fft.process_with_scratch(row, y, scratch).expect("the lengths are the plan's");
                multiply(y, scale);
            }
        });
    }
}
