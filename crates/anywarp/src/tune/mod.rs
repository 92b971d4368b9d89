//! Finds the block size and the macros' values with which a kernel runs fastest. It needs the cargo
//! feature `tune`.
//!
//! ```
//! use anywarp::tune::{self, Tuner};
//! use anywarp::{Context, Device, Grid, Source};
//!
//! const SCALE: &str = "__global__ void scale(int n, float* x) {
//!     int first = (blockIdx.x * blockDim.x + threadIdx.x) * ITEMS;
//!     for (int i = first; i < first + ITEMS && i < n; ++i) x[i] *= 2;
//! }";
//!
//! tune::serve(); // the first thing in `main`
//! let stream = Context::new(&Device::best()?)?.default_stream();
//! let (n, mut x) = (1usize << 16, stream.alloc_filled(1.0f32, 1 << 16)?);
//! let tuner = Tuner::new(Source::text("scale.cu", SCALE), "scale").blocks([64, 256]).define("ITEMS", [1, 4]);
//! let grid = |variant: &tune::Variant| Ok(Grid::cover(n.div_ceil(variant.value("ITEMS")?), variant.block()));
//! // SAFETY: every variant touches x[..n] only.
//! unsafe {
//!     let best = tuner.run(&stream, grid, (n as i32, &mut x))?;
//!     stream.launch(&best.function, best.grid, (n as i32, &mut x))?;
//! }
//! assert_eq!(stream.download(&x)?[0], 2.0);
//! # Ok::<(), anywarp::Error>(())
//! ```

mod child;
mod compare;
mod inputs;
mod key;
mod report;
mod runner;
mod search;

use crate::{Args, Extent, Grid, Result, Source, Stream};
pub use child::serve;
pub use report::{Outcome, Trial, Tuned, Variant};
use std::fmt::{self, Display};
use std::time::Duration;

/// A search over the variants of one kernel.
#[must_use]
pub struct Tuner<'a> {
    source: Source,
    kernel: String,
    blocks: Vec<[u64; 3]>,
    defines: Vec<(String, Vec<String>)>,
    /// The name and the bytes of each global that is given a value.
    globals: Vec<[Vec<u8>; 2]>,
    tolerance: Option<f64>,
    timeout: Duration,
    recall: bool,
    progress: Progress<'a>,
}

type Progress<'a> = Box<dyn FnMut(&[Trial], usize) + 'a>;

impl<'a> Tuner<'a> {
    /// Tries blocks of 32, 64 and so on to 1024 threads.
    pub fn new(source: Source, kernel: impl Into<String>) -> Self {
        Self {
            source,
            kernel: kernel.into(),
            blocks: (5..=10).map(|power| [1 << power, 1, 1]).collect(),
            defines: Vec::new(),
            globals: Vec::new(),
            tolerance: None,
            timeout: Duration::from_secs(30),
            recall: true,
            progress: Box::new(|_, _| ()),
        }
    }

    /// Tries these block sizes instead.
    pub fn blocks(self, sizes: impl IntoIterator<Item = impl Extent>) -> Self {
        Self {
            blocks: sizes.into_iter().map(|size| Grid::new(1, size).parts().1).collect(),
            ..self
        }
    }

    /// Also tries each of these values of a macro, with every combination of the rest.
    pub fn define(
        mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item = impl Display>,
    ) -> Self {
        let name = name.into();
        self.defines.retain(|(other, _)| *other != name);
        self.defines.push((name, values.into_iter().map(|value| value.to_string()).collect()));
        self
    }

    /// Gives a `__device__` or `__constant__` variable these values in each trial, in place of the
    /// source's. The best variant's own module doesn't get them.
    pub fn global<T: crate::NoUninit>(mut self, name: &str, values: &[T]) -> Self {
        self.globals.push([name.into(), bytemuck::cast_slice(values).into()]);
        self
    }

    /// How far a floating-point output may be from the first variant's, relative to that plus the
    /// buffer's mean magnitude. By default it is 10⁻⁹ for `f64`, 10⁻⁴ for `f32`, and four units in
    /// the last place for narrower types. Everything else must be equal.
    pub fn tolerance(self, relative: f64) -> Self {
        Self { tolerance: Some(relative), ..self }
    }

    /// Gives up on a variant after this long, if there is a child process to end. The default is 30
    /// seconds, and compiling doesn't count.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Whether the result of an earlier search may stand in for this one, as it does by default.
    pub fn recall(self, recall: bool) -> Self {
        Self { recall, ..self }
    }

    /// Calls `report` after each variant, with the trials so far and the number of all variants.
    pub fn on_progress(self, report: impl FnMut(&[Trial], usize) + 'a) -> Self {
        Self { progress: Box::new(report), ..self }
    }

    /// Tries each variant on copies of `args`, with the grid that `grid` gives it, and returns the
    /// fastest whose output matches that of the first to run. The buffers themselves don't change.
    /// The output is the buffers that the kernel may write or, with none, its module's variables.
    ///
    /// A variant that fails is reported and skipped. On a GPU, getting past a fault takes
    /// [`serve`]. The result is kept in the user's data folder for this device, source and search, these
    /// grids and lengths, and these integer arguments, except any
    /// [`variable`](crate::arg::variable).
    ///
    /// # Safety
    /// Each variant meets the duties of [`Stream::launch`]. After [`serve`] they run in another
    /// process, where one that doesn't can do no harm to this one, but may still be chosen.
    pub unsafe fn run(
        self,
        stream: &Stream,
        grid: impl Fn(&Variant) -> Result<Grid>,
        args: impl Args,
    ) -> Result<Tuned> {
        // SAFETY: the caller promises that each variant is sound to launch with these arguments.
        args.with_each(|args| unsafe { search::run(self, stream, &grid, args) })
    }
}

impl fmt::Debug for Tuner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Tuner");
        fields.field("kernel", &self.kernel).field("blocks", &self.blocks);
        fields.field("defines", &self.defines).finish_non_exhaustive()
    }
}
