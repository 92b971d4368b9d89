//! Products of `f32`, `f16` and `bf16`, which are summed in `f32` and rounded once.
//!
//! A product with one row or column, as in decoding a token, reads each element of its matrix once. Packing
//! that matrix, as `matrixmultiply` does, would take several times as long as the product.

use super::{View, dense};
use anywarp_pool::Pool;
use half::{bf16, f16};
use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Up to this many rows or columns, each is a product of the matrix and a vector.
const THIN: usize = 4;
/// Sums are kept apart for this many neighbours, which fills four vectors of AVX2.
const LANES: usize = 32;
/// A running total takes this many terms before it is added to the whole, which bounds its error.
const TERMS: usize = 256;
/// A thread's share of a matrix is at least this many elements.
const SHARE: usize = 1 << 16;

pub(super) trait Float: Copy {
    fn widen(self) -> f32;
    fn narrow(value: f32) -> Self;
}

impl Float for f32 {
    #[inline(always)]
    fn widen(self) -> f32 {
        self
    }

    fn narrow(value: f32) -> Self {
        value
    }
}

impl Float for bf16 {
    #[inline(always)]
    fn widen(self) -> f32 {
        f32::from_bits(u32::from(self.to_bits()) << 16)
    }

    fn narrow(value: f32) -> Self {
        Self::from_f32(value)
    }
}

impl Float for f16 {
    /// It has no branches or calls, so that loops over it become vector code.
    #[inline(always)]
    fn widen(self) -> f32 {
        const LEAST_NORMAL: u32 = 113 << 23;
        let (sign, size) =
            (u32::from(self.to_bits() & 0x8000) << 16, u32::from(self.to_bits() & 0x7fff) << 13);
        let subnormal =
            (f32::from_bits(size + LEAST_NORMAL) - f32::from_bits(LEAST_NORMAL)).to_bits();
        let normal = size + if size >= 31 << 23 { 224 << 23 } else { 112 << 23 };
        f32::from_bits(sign | if size < 1 << 23 { subnormal } else { normal })
    }

    fn narrow(value: f32) -> Self {
        Self::from_f32(value)
    }
}

impl<T: Float> View<T> {
    fn transposed(self) -> Self {
        Self {
            rows: self.columns,
            columns: self.rows,
            steps: [self.steps[1], self.steps[0]],
            ..self
        }
    }

    /// These rows of a column, which is contiguous.
    #[inline(always)]
    fn run(&self, rows: Range<usize>, column: usize) -> &[T] {
        assert!(self.steps[0] == 1 && rows.end <= self.rows && column < self.columns);
        // SAFETY: those elements follow each other within the matrix, which nothing writes meanwhile.
        unsafe { std::slice::from_raw_parts(self.address(rows.start, column), rows.len()) }
    }

    /// A copy in `memory`, whose contiguous axis is the same.
    fn widened(self, memory: &mut Vec<f32>) -> View<f32> {
        if self.steps[0] != 1 && self.steps[1] == 1 {
            return self.transposed().widened(memory).transposed();
        }
        memory.reserve_exact(self.rows * self.columns);
        for column in 0..self.columns {
            match self.steps[0] {
                1 => memory.extend(self.run(0..self.rows, column).iter().map(|it| it.widen())),
                _ => memory.extend((0..self.rows).map(|row| self.get(row, column).widen())),
            }
        }
        View {
            first: memory.as_mut_ptr(),
            rows: self.rows,
            columns: self.columns,
            steps: [1, self.rows as isize],
        }
    }

    fn finish(self, row: usize, column: usize, value: f32, beta: f32) {
        // With a `beta` of zero, the matrix may never have been written.
        self.set(
            row,
            column,
            T::narrow(if beta == 0.0 {
                value
            } else {
                value + beta * self.get(row, column).widen()
            }),
        );
    }
}

#[inline(always)]
fn dot<T: Float>(row: &[T], x: &[f32]) -> f32 {
    let (mut totals, (runs, rest), (factors, last)) =
        ([0.0; LANES], row.as_chunks::<LANES>(), x.as_chunks::<LANES>());
    for (run, factors) in runs.iter().zip(factors) {
        (0..LANES).for_each(|at| totals[at] += run[at].widen() * factors[at]);
    }
    for half in [16, 8, 4, 2, 1] {
        (0..half).for_each(|at| totals[at] += totals[at + half]);
    }
    rest.iter().zip(last).fold(totals[0], |total, (a, x)| total + a.widen() * x)
}

/// Those rows of the product of `a` and `x`.
#[inline(always)]
fn sums<T: Float>(a: View<T>, rows: Range<usize>, x: &[f32]) -> Vec<f32> {
    let mut totals = vec![0.0; rows.len()];
    if a.steps[1] == 1 && (a.steps[0] != 1 || a.rows == 1) {
        for (total, row) in totals.iter_mut().zip(rows) {
            *total = dot(a.transposed().run(0..x.len(), row), x);
        }
        return totals;
    }
    let mut part = totals.clone();
    for (first, x) in (0..).step_by(TERMS).zip(x.chunks(TERMS)) {
        let (fours, rest) = x.as_chunks::<4>();
        for (at, x) in (first..).step_by(4).zip(fours) {
            let [p, q, r, s] = [0, 1, 2, 3].map(|it| a.run(rows.clone(), at + it));
            for ((((total, p), q), r), s) in part.iter_mut().zip(p).zip(q).zip(r).zip(s) {
                *total +=
                    (p.widen() * x[0] + q.widen() * x[1]) + (r.widen() * x[2] + s.widen() * x[3]);
            }
        }
        for (at, x) in (first + 4 * fours.len()..).zip(rest) {
            part.iter_mut()
                .zip(a.run(rows.clone(), at))
                .for_each(|(total, a)| *total += a.widen() * x);
        }
        totals.iter_mut().zip(&mut part).for_each(|(total, part)| *total += std::mem::take(part));
    }
    totals
}

/// The same with the widest vectors that the processor has. The results are the same on all.
fn quick_sums<T: Float>(a: View<T>, rows: Range<usize>, x: &[f32]) -> Vec<f32> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn wide<T: Float>(a: View<T>, rows: Range<usize>, x: &[f32]) -> Vec<f32> {
            sums(a, rows, x)
        }
        // SAFETY: the processor has AVX2.
        return unsafe { wide(a, rows, x) };
    }
    sums(a, rows, x)
}

struct Operands<T>([View<T>; 2]);

// SAFETY: threads only read the first matrix, and each writes rows of the second that no other touches.
unsafe impl<T> Sync for Operands<T> {}

/// `c` has few columns.
fn thin<T: Float>(alpha: f32, beta: f32, [a, b, c]: [View<T>; 3]) {
    static POOL: LazyLock<Pool> =
        LazyLock::new(|| Pool::new(std::thread::available_parallelism().map_or(1, Into::into)));
    let vectors = Vec::from_iter(
        (0..b.columns)
            .map(|column| Vec::from_iter((0..b.rows).map(|row| b.get(row, column).widen()))),
    );
    // Long runs suit the prefetcher, and a share that stays in the cache serves every vector.
    let shares = (a.rows * a.columns / SHARE).clamp(1, POOL.threads());
    let step = a.rows.div_ceil(shares).next_multiple_of(LANES).min(2048);
    let (next, operands) = (AtomicUsize::new(0), &Operands([a, c]));
    POOL.share(shares - 1, &|| {
        let Operands([a, c]) = operands;
        for first in
            std::iter::repeat_with(|| next.fetch_add(step, Relaxed)).take_while(|&it| it < a.rows)
        {
            for (column, x) in vectors.iter().enumerate() {
                let totals = quick_sums(*a, first..a.rows.min(first + step), x);
                (first..)
                    .zip(totals)
                    .for_each(|(row, total)| c.finish(row, column, alpha * total, beta));
            }
        }
    });
}

/// Returns false, having done nothing, unless the product has few rows or few columns.
pub(super) fn thin_gemm<T: Float>(alpha: f32, beta: f32, [a, b, c]: [View<T>; 3]) -> bool {
    let [a, b, c] = if c.rows < c.columns { [b, a, c].map(View::transposed) } else { [a, b, c] };
    let is_thin = c.columns <= THIN && a.columns <= dense::LONG && a.steps.contains(&1);
    if is_thin {
        thin(alpha, beta, [a, b, c]);
    }
    is_thin
}

/// For the narrow types.
pub(super) fn gemm<T: Float>(alpha: f32, beta: f32, [a, b, c]: [View<T>; 3]) {
    if thin_gemm(alpha, beta, [a, b, c]) {
        return;
    }
    let (mut left, mut right, mut product) =
        (Vec::new(), Vec::new(), vec![0.0; c.rows * c.columns]);
    let wide = View {
        first: product.as_mut_ptr(),
        rows: c.rows,
        columns: c.columns,
        steps: [1, c.rows as isize],
    };
    dense::gemm(alpha, 0.0, [a.widened(&mut left), b.widened(&mut right), wide]);
    for (column, values) in product.chunks(c.rows).enumerate() {
        values.iter().enumerate().for_each(|(row, &value)| c.finish(row, column, value, beta));
    }
}

#[cfg(test)]
mod tests {
    use super::{Float, f16};

    #[test]
    fn every_half_widens_as_the_half_crate_has_it() {
        for half in (0..=u16::MAX).map(f16::from_bits) {
            assert!(
                half.widen().to_bits() == half.to_f32().to_bits()
                    || half.is_nan() && half.widen().is_nan(),
                "{half}"
            );
        }
    }
}
