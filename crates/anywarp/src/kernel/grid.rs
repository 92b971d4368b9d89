//! The shape of a launch, and its check against a kernel's limits.

use crate::{Error, Function, Result};
use anywarp_hal::Launch;

mod sealed {
    pub trait Sealed {
        /// A size that is negative comes out as `u64::MAX`, which no limit allows.
        fn sizes(self) -> [u64; 3];
    }
}

/// A size in one, two or three dimensions: an integer, or a tuple or array of them, with x first.
pub trait Extent: sealed::Sealed {}

macro_rules! extents {
    ($($int:ty)*) => {$(
        extents!($int, $int, |x| [x, 1, 1]);
        extents!($int, ($int, $int), |(x, y)| [x, y, 1]);
        extents!($int, ($int, $int, $int), |(x, y, z)| [x, y, z]);
        extents!($int, [$int; 2], |[x, y]| [x, y, 1]);
        extents!($int, [$int; 3], |sizes| sizes);
    )*};
    ($int:ty, $ty:ty, $to_array:expr) => {
        impl Extent for $ty {}

        impl sealed::Sealed for $ty {
            #[inline]
            fn sizes(self) -> [u64; 3] {
                let to_array: fn(Self) -> [$int; 3] = $to_array;
                to_array(self).map(|size| u64::try_from(size).unwrap_or(u64::MAX))
            }
        }
    };
}

extents!(i32 u32 i64 u64 usize);

/// How many blocks a launch has, and how many threads each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Grid {
    blocks: [u64; 3],
    threads: [u64; 3],
    cluster: Option<[u64; 3]>,
    shared: usize,
    cooperative: bool,
}

impl Grid {
    /// What `<<<blocks, threads>>>` is in CUDA.
    #[inline]
    pub fn new(blocks: impl Extent, threads: impl Extent) -> Self {
        Self {
            blocks: blocks.sizes(),
            threads: threads.sizes(),
            cluster: None,
            shared: 0,
            cooperative: false,
        }
    }

    /// Enough blocks of `threads` for one thread per item, rounded up in each dimension.
    #[inline]
    pub fn cover(items: impl Extent, threads: impl Extent) -> Self {
        let (items, threads) = (items.sizes(), threads.sizes());
        Self::new([0, 1, 2].map(|axis| items[axis].div_ceil(threads[axis].max(1))), threads)
    }

    /// Gives each block this many bytes of dynamic shared memory. More than 48 KiB needs nothing
    /// else, up to [`Device::max_shared_memory`](crate::Device::max_shared_memory).
    pub fn shared_memory(self, bytes: usize) -> Self {
        Self { shared: bytes, ..self }
    }

    /// Runs all blocks at once, so that the kernel can synchronise the whole grid. There can be no
    /// more than [`Function::occupancy`] times the device's multiprocessors.
    pub fn cooperative(self) -> Self {
        Self { cooperative: true, ..self }
    }

    /// Groups the blocks in clusters of this size, which must divide the grid's.
    pub fn cluster(self, blocks: impl Extent) -> Self {
        Self { cluster: Some(blocks.sizes()), ..self }
    }

    /// Its blocks, threads, cluster and shared memory, and whether it is cooperative.
    #[cfg(feature = "tune")]
    pub(crate) fn parts(&self) -> ([u64; 3], [u64; 3], Option<[u64; 3]>, usize, bool) {
        (self.blocks, self.threads, self.cluster, self.shared, self.cooperative)
    }

    /// A launch of this grid, which has passed its check, as yet with no arguments.
    #[inline(always)]
    pub(crate) fn launch_of(&self, function: &Function) -> Launch<'static> {
        Launch {
            function: function.native(),
            grid: self.blocks(),
            block: self.threads(),
            cluster: self.cluster.map(|sizes| sizes.map(|size| size as u32)),
            shared: self.shared as u32,
            cooperative: self.cooperative,
            is_early: false,
            params: &[],
            regions: &[],
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.blocks.contains(&0)
    }

    #[inline]
    pub(crate) fn blocks(&self) -> [u32; 3] {
        self.blocks.map(|size| size as u32)
    }

    #[inline]
    pub(crate) fn threads(&self) -> [u32; 3] {
        self.threads.map(|size| size as u32)
    }

    /// Fails unless the kernel can run with this grid, after which each size fits in 32 bits.
    /// Returns false for an empty grid. It is inlined where most of a grid is known at compile
    /// time.
    #[inline(always)]
    pub(crate) fn check(&self, function: &Function) -> Result<bool> {
        let [blocks, threads] = function.limits();
        within(function, &["block", "threads"], self.threads, threads)?;
        within(function, &["grid", "blocks"], self.blocks, blocks)?;
        let ([x, y, z], [columns, rows, layers]) = (self.threads, self.blocks);
        function.check_block(x * y * z, self.shared)?;
        if (x * columns) | (y * rows) | (z * layers) > u32::MAX.into() {
            self.check_span(function)?;
        }
        let is_empty = columns == 0 || rows == 0 || layers == 0;
        if !is_empty && (self.cooperative || self.cluster.is_some()) {
            self.check_grouping(function, (x * y * z) as u32)?;
        }
        Ok(!is_empty)
    }

    #[cold]
    fn check_span(&self, function: &Function) -> Result<()> {
        let Some(limit) = function.context().device().info.max_grid_threads else { return Ok(()) };
        let threads = [0, 1, 2].map(|axis| self.blocks[axis] * self.threads[axis]);
        within(function, &["grid", "threads"], threads, &[limit; 3]).map_err(|error| {
            error.0.note("launch fewer blocks, and let each thread loop over several items").into()
        })
    }

    #[inline(never)]
    fn check_grouping(&self, function: &Function, threads: u32) -> Result<()> {
        let device = function.context().device();
        if let Some(cluster) = self.cluster {
            if !device.supports_clusters() {
                return Err(device.unsupported("a launch in clusters"));
            }
            if !self.blocks.iter().zip(cluster).all(|(blocks, size)| blocks.is_multiple_of(size)) {
                return Err(function.refusal(format_args!(
                    "a cluster of {cluster:?} doesn't divide the grid of {:?}",
                    self.blocks
                )));
            }
        }
        if self.cooperative {
            if !device.supports_cooperative_launch() {
                return Err(device.unsupported("a cooperative launch"));
            }
            let most = u64::from(function.occupancy(threads, self.shared)?)
                * u64::from(device.multiprocessors());
            let blocks: u64 = self.blocks.iter().product();
            if blocks > most {
                return Err(function.refusal(format_args!("a cooperative launch of {blocks} blocks is past the limit of {most} that can run at once")));
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn within(
    function: &Function,
    names: &[&str; 2],
    sizes: [u64; 3],
    limits: &[u32; 3],
) -> Result<()> {
    let [x, y, z] = sizes;
    if x > limits[0].into() || y > limits[1].into() || z > limits[2].into() {
        return Err(past_limit(function, names, sizes, *limits));
    }
    Ok(())
}

#[cold]
fn past_limit(
    function: &Function,
    [what, unit]: &[&str; 2],
    sizes: [u64; 3],
    limits: [u32; 3],
) -> Error {
    let axis = (0..3).find(|&axis| sizes[axis] > limits[axis].into()).unwrap_or(0);
    let (size, name, limit) = (sizes[axis], ["x", "y", "z"][axis], limits[axis]);
    let size =
        if size > 1 << 53 { "a negative or huge number of".into() } else { size.to_string() };
    function.refusal(format_args!(
        "the {what} has {size} {unit} in {name}, and the device's limit is {limit}"
    ))
}
