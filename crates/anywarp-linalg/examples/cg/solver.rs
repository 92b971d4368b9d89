//! Conjugate gradients with the diagonal as preconditioner. The iteration is recorded once, and
//! its scalars stay on the device.

use anywarp::{DeviceBuffer, Graph, Grid, Result, Source, Stream};
use anywarp_linalg::{Linalg, Scalar, SparseMatrix};

/// Indices into `numbers`, as `steps.cu` defines them.
const BEFORE: usize = 0;
const AFTER: usize = 1;
const CURVATURE: usize = 2;
const RESIDUAL: usize = 3;

/// Iterations in the graph, and so between two looks at the residual.
pub const BATCH: usize = 16;

pub struct Progress {
    pub iterations: usize,
    /// The residual as the recurrence gives it, which drifts from the true one.
    pub residual: f64,
    /// Whether p·Ap is positive. If not, the matrix is not positive definite.
    pub is_descending: bool,
}

/// `T` is `f64` or `Complex<f64>`. Vectors are kept as their real numbers.
pub struct Solver<'a, T> {
    linalg: &'a Linalg,
    a: &'a SparseMatrix<T>,
    inverse: Vec<f64>,
    graph: Graph,
    numbers: DeviceBuffer<f64>,
    pub x: DeviceBuffer<f64>,
    r: DeviceBuffer<f64>,
    p: DeviceBuffer<f64>,
}

impl<'a, T: Scalar> Solver<'a, T> {
    /// It will stop at a residual of `goal`.
    pub fn new(
        linalg: &'a Linalg,
        stream: &Stream,
        a: &'a SparseMatrix<T>,
        diagonal: &[f64],
        goal: f64,
    ) -> Result<Self> {
        let parts = size_of::<T>() / size_of::<f64>();
        let diagonal = Vec::from_iter(diagonal.iter().flat_map(|&entry| vec![entry; parts]));
        let (n, inverse) = (diagonal.len(), diagonal.iter().map(|entry| entry.recip()).collect());
        let module =
            stream.context().compile(Source::text("steps.cu", include_str!("steps.cu")))?;
        let [advance, turn, tally] =
            [module.function("advance")?, module.function("turn")?, module.function("tally")?];
        let (diagonal, grid, zeros) =
            (stream.upload(&diagonal)?, Grid::cover(n, 256), || stream.alloc_zeros::<f64>(n));
        let [mut x, mut r, mut z, mut p, mut ap] =
            [zeros()?, zeros()?, zeros()?, zeros()?, zeros()?];
        let mut numbers = stream.alloc_zeros::<f64>(5)?;
        let (graph, ()) = stream.record(|s| {
            for _ in 0..BATCH {
                linalg.spmv(s, T::one(), a, &p.cast()?, T::zero(), &mut ap.cast_mut()?)?;
                linalg.dot_into(s, &p, &ap, &mut numbers.slice_mut(CURVATURE..=CURVATURE)?)?;
                // SAFETY: every vector has `n` numbers, of which each thread takes its own.
                unsafe {
                    s.launch(
                        &advance,
                        grid,
                        (n, goal, &numbers, &diagonal, &p, &ap, &mut x, &mut r, &mut z),
                    )?
                };
                linalg.dot_into(s, &r, &z, &mut numbers.slice_mut(AFTER..=AFTER)?)?;
                linalg.nrm2_into(s, &r, &mut numbers.slice_mut(RESIDUAL..=RESIDUAL)?)?;
                // SAFETY: `turn` has a thread for each of the vectors' `n` numbers, and `tally` has
                // one thread, which touches only the five of `numbers`.
                unsafe {
                    s.launch(&turn, grid, (n, goal, &numbers, &z, &mut p))?;
                    s.launch(&tally, Grid::new(1, 1), (&mut numbers,))?;
                }
            }
            Ok(())
        })?;
        Ok(Self { linalg, a, inverse, graph, numbers, x, r, p })
    }

    /// Starts afresh from the present `x`, and returns its true residual.
    pub fn restart(&mut self, stream: &Stream, b: &DeviceBuffer<T>) -> Result<f64> {
        stream.copy(&b.cast()?, &mut self.r)?;
        let (one, minus_one) = (T::one(), T::zero() - T::one());
        self.linalg.spmv(
            stream,
            minus_one,
            self.a,
            &self.x.cast()?,
            one,
            &mut self.r.cast_mut()?,
        )?;
        let r = stream.download(&self.r)?;
        stream.upload_into(
            &Vec::from_iter(r.iter().zip(&self.inverse).map(|(r, inverse)| r * inverse)),
            &mut self.p,
        )?;
        self.linalg.dot_into(
            stream,
            &self.r,
            &self.p,
            &mut self.numbers.slice_mut(BEFORE..=BEFORE)?,
        )?;
        self.linalg.nrm2_into(
            stream,
            &self.r,
            &mut self.numbers.slice_mut(RESIDUAL..=RESIDUAL)?,
        )?;
        Ok(stream.download(&self.numbers)?[RESIDUAL])
    }

    /// Makes up to [`BATCH`] iterations.
    pub fn iterate(&self, stream: &Stream) -> Result<Progress> {
        // SAFETY: the kernels stay within their vectors, whatever those hold.
        unsafe { stream.replay(&self.graph)? };
        let numbers = stream.download(&self.numbers)?;
        Ok(Progress {
            iterations: numbers[4] as usize,
            residual: numbers[RESIDUAL],
            is_descending: numbers[CURVATURE] > 0.0,
        })
    }
}
