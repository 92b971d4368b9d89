//! A physical device.

use crate::{Context, Result};

/// The versions of the interface between compiled CPU kernels and the engine that runs them. Code
/// is compiled for the last. The earlier ones still run, since users have stored them in bundles.
pub const CPU_ABI_VERSIONS: std::ops::RangeInclusive<u32> = 4..=5;

/// A device's fixed attributes.
#[derive(Clone, Debug, Default)]
pub struct DeviceInfo {
    /// How users name it: `cpu`, `cuda:0`.
    pub id: String,
    /// The product name.
    pub name: String,
    /// The target that kernels are compiled for: `cpu`, `sm_90`.
    pub arch: String,
    /// Its memory, in bytes.
    pub total_memory: u64,
    /// Multiprocessors, or worker threads on the CPU.
    pub multiprocessors: u32,
    /// Lanes per warp.
    pub warp_size: u32,
    /// The most threads in a block.
    pub max_threads_per_block: u32,
    /// The largest block in each dimension.
    pub max_block: [u32; 3],
    /// The largest grid in each dimension.
    pub max_grid: [u32; 3],
    /// The most threads that a grid can have in each dimension, if that has a limit of its own.
    pub max_grid_threads: Option<u32>,
    /// The most shared memory, static plus dynamic, that a block can be granted.
    pub max_shared_per_block: u32,
    /// Whether it takes cooperative launches.
    pub cooperative_launch: bool,
    /// Whether it takes launches in clusters.
    pub cluster_launch: bool,
    /// Whether the host may touch one managed allocation while the device works on another.
    pub managed_memory: bool,
    /// Whether its contexts make an [`Image`](crate::Image).
    pub has_texture_units: bool,
    /// Whether every context has the same native handle.
    pub has_one_context: bool,
    /// Whether streams run on the host, so that host code can reach every address.
    pub is_host: bool,
    /// Whether kernels are instrumented, and launches need [`Launch::regions`](crate::Launch).
    pub checks_accesses: bool,
}

/// Which execution context to open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContextKind {
    /// The one that other libraries in the process share.
    Primary,
    /// A new one.
    Separate,
    /// Somebody else's, by its native handle. It is not destroyed.
    Borrowed(usize),
}

/// A physical device.
pub trait Device: Send + Sync + 'static {
    /// Its attributes.
    fn info(&self) -> &DeviceInfo;

    /// Opens an execution context on it.
    ///
    /// # Safety
    /// A borrowed handle is a native context that outlives the result.
    unsafe fn open(&self, kind: ContextKind) -> Result<Box<dyn Context>>;
}
