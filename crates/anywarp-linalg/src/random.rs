//! Random fills. `random.cu` has the kernel, which every back end runs.

use crate::element::Kind;
use crate::linalg::Kernels;
use crate::{Element, Linalg, invalid};
use anywarp::{DeviceSlice, Grid, Result, Stream, Submission};
use std::ops::Range;

/// Enough to fill any GPU. Each thread then takes several counters.
const MAX_THREADS: u64 = 1 << 22;

/// A place in a seeded stream of random numbers, which is the same, bit for bit, on every device.
///
/// It is Philox 4×32-10 with the seed for its key. Each counter gives 128 bits, which make two
/// `f64` or four of the shorter real numbers, and each fill starts at a fresh counter. A recorded
/// fill gives the same numbers on every replay. It is not for cryptography.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generator {
    seed: u64,
    counter: u64,
}

impl Generator {
    /// At the start of this seed's stream.
    pub fn new(seed: u64) -> Self {
        Self::at(seed, 0)
    }

    /// At this counter of the seed's stream.
    pub fn at(seed: u64, counter: u64) -> Self {
        Self { seed, counter }
    }

    /// The seed that it was made from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The counter that the next fill starts at.
    pub fn counter(&self) -> u64 {
        self.counter
    }
}

/// Each part of a complex number is drawn on its own.
impl Linalg {
    /// Fills `output` evenly from `range`, whose ends are first rounded to the type.
    pub fn fill_uniform<T: Element>(
        &self,
        stream: &Stream,
        generator: &mut Generator,
        range: Range<f64>,
        output: &mut DeviceSlice<T>,
    ) -> Result<Submission> {
        let [low, high] = [range.start, range.end].map(rounded::<T>);
        if !(low < high && rounded::<T::Factor>(high - low).is_finite()) {
            return Err(invalid(format!(
                "the range {range:?} is empty or not finite in {}",
                T::ELEMENT
            )));
        }
        self.fill(stream, generator, "uniform", [low, high], output)
    }

    /// Fills `output` from a normal distribution.
    pub fn fill_normal<T: Element>(
        &self,
        stream: &Stream,
        generator: &mut Generator,
        mean: f64,
        deviation: f64,
        output: &mut DeviceSlice<T>,
    ) -> Result<Submission> {
        if !(deviation >= 0.0
            && rounded::<T>(deviation).is_finite()
            && rounded::<T>(mean).is_finite())
        {
            return Err(invalid(format!(
                "no normal distribution of {} has the mean {mean} and the deviation {deviation}",
                T::ELEMENT
            )));
        }
        self.fill(stream, generator, "normal", [mean, deviation], output)
    }

    fn fill<T: Element>(
        &self,
        stream: &Stream,
        generator: &mut Generator,
        kernel: &str,
        [a, b]: [f64; 2],
        output: &mut DeviceSlice<T>,
    ) -> Result<Submission> {
        self.check_stream(stream)?;
        let len = output.len() as u64 * if T::KIND.is_complex() { 2 } else { 1 };
        let counters = len.div_ceil(if matches!(T::KIND, Kind::F64 | Kind::C64) { 2 } else { 4 });
        let (kernel, grid) = (
            self.kernel::<T>(Kernels::Random, kernel)?,
            Grid::cover(counters.min(MAX_THREADS), 256),
        );
        // SAFETY: it writes `len` real numbers, each from one thread.
        let filled = unsafe {
            stream.launch(&kernel, grid, (generator.seed, generator.counter, a, b, len, output))?
        };
        generator.counter = generator.counter.wrapping_add(counters);
        Ok(filled)
    }
}

fn rounded<T: Element>(value: f64) -> f64 {
    T::from_f64_parts([value, 0.0]).to_f64_parts()[0]
}
