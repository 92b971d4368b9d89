//! Physical devices, and how one is chosen.

mod vendors;

use crate::{Error, Result};
use anywarp_hal as hal;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};
use vendors::{Vendor, gpus};

/// A GPU, or the host's processor.
#[derive(Clone)]
pub struct Device {
    pub(crate) hal: Arc<dyn hal::Device>,
    /// A copy of `hal.info()`, so that a launch reads it with no virtual call.
    pub(crate) info: Arc<hal::DeviceInfo>,
}

/// How the CPU acts as a device.
#[derive(Clone, Debug, Default)]
pub struct CpuOptions(anywarp_cpu::Options);

impl CpuOptions {
    /// All cores, warps of 32, and no checker.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs blocks on this many threads.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.0.threads = Some(threads);
        self
    }

    /// Gives a warp 32 or 64 lanes.
    #[must_use]
    pub fn warp_size(mut self, lanes: u32) -> Self {
        self.0.warp_size = Some(lanes);
        self
    }

    /// Checks kernels for out-of-bounds accesses, races and broken barriers. A finding is an error
    /// of kind [`DeviceFault`](crate::ErrorKind::DeviceFault), whose message is the report.
    #[must_use]
    pub fn check(mut self, check: bool) -> Self {
        self.0.check = check;
        self
    }
}

impl Device {
    pub(crate) fn new(hal: Arc<dyn hal::Device>) -> Self {
        Self { info: Arc::new(hal.info().clone()), hal }
    }

    /// The device that `ANYWARP_DEVICE` names; else the first GPU; else the CPU.
    ///
    /// If a driver is installed but fails, a warning goes to stderr and the CPU is chosen.
    pub fn best() -> Result<Self> {
        match std::env::var_os("ANYWARP_DEVICE").filter(|id| !id.is_empty()) {
            Some(id) => Self::get(&id.to_string_lossy())
                .map_err(|error| error.0.during("ANYWARP_DEVICE").into()),
            None => Self::get("auto"),
        }
    }

    /// The device with this [`id`](Self::id). `cuda` is `cuda:0`, and `auto` is the first GPU or
    /// else the CPU.
    pub fn get(id: &str) -> Result<Self> {
        let id = id.trim().to_ascii_lowercase();
        let (name, ordinal) = id.split_once(':').unwrap_or((&id, "0"));
        match (name, Vendor::named(name), ordinal.parse::<u32>()) {
            ("auto", _, Ok(0)) => gpus()?.next().map_or_else(Self::cpu, Ok),
            ("cpu", _, Ok(0)) => Self::cpu(),
            (_, Some(vendor), Ok(ordinal)) => vendor.get(ordinal),
            _ => Err(Error::invalid(format!(
                "{id:?} is not a device; use auto, cpu, cuda:N or hip:N"
            ))),
        }
    }

    /// Every GPU, and then the CPU.
    ///
    /// If a driver is installed but fails, a warning goes to stderr and its GPUs are left out.
    pub fn all() -> Result<Vec<Self>> {
        Ok(gpus()?.chain([Self::cpu()?]).collect())
    }

    /// The host's processor.
    pub fn cpu() -> Result<Self> {
        static CPU: OnceLock<Result<Device>> = OnceLock::new();
        CPU.get_or_init(|| Self::cpu_with(CpuOptions::new())).clone()
    }

    /// The host's processor, as a device of its own with these options.
    pub fn cpu_with(options: CpuOptions) -> Result<Self> {
        Ok(Self::new(anywarp_cpu::device(options.0)?))
    }

    /// How [`get`](Self::get) and the command line name it: `cpu`, `cuda:0`, `hip:0`.
    pub fn id(&self) -> &str {
        &self.info.id
    }

    /// The product's name.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// The target that kernels are compiled for: `cpu`, `sm_90`, `gfx942`.
    pub fn arch(&self) -> &str {
        &self.info.arch
    }

    /// Whether it is the host's processor.
    pub fn is_cpu(&self) -> bool {
        self.info.is_host
    }

    /// Its memory, in bytes.
    pub fn total_memory(&self) -> u64 {
        self.info.total_memory
    }

    /// Its multiprocessors, or the threads that run blocks on the CPU.
    pub fn multiprocessors(&self) -> u32 {
        self.info.multiprocessors
    }

    /// Lanes per warp.
    pub fn warp_size(&self) -> u32 {
        self.info.warp_size
    }

    /// The most threads in a block.
    pub fn max_threads_per_block(&self) -> u32 {
        self.info.max_threads_per_block
    }

    /// The largest block in each dimension.
    pub fn max_block(&self) -> [u32; 3] {
        self.info.max_block
    }

    /// The largest grid in each dimension.
    pub fn max_grid(&self) -> [u32; 3] {
        self.info.max_grid
    }

    /// The most shared memory, static plus dynamic, that a block can have, in bytes.
    pub fn max_shared_memory(&self) -> u32 {
        self.info.max_shared_per_block
    }

    /// Whether it takes a [`Grid::cooperative`](crate::Grid::cooperative).
    pub fn supports_cooperative_launch(&self) -> bool {
        self.info.cooperative_launch
    }

    /// Whether it takes a [`Grid::cluster`](crate::Grid::cluster).
    pub fn supports_clusters(&self) -> bool {
        self.info.cluster_launch
    }

    /// Whether it can have a [`ManagedBuffer`](crate::ManagedBuffer).
    pub fn supports_managed_memory(&self) -> bool {
        self.info.managed_memory
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.info, &other.info)
    }
}

impl Eq for Device {}

impl Hash for Device {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.info).hash(state);
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.id(), self.name())
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Device({self})")
    }
}

impl Device {
    /// The error for something that a device lacks, which is also reported once on stderr.
    #[cold]
    pub(crate) fn unsupported(&self, what: &'static str) -> Error {
        static REPORTED: std::sync::Mutex<Vec<&str>> = std::sync::Mutex::new(Vec::new());
        let message = format!("{what} is not supported on {self}");
        let mut reported = crate::sync::lock(&REPORTED);
        if !reported.contains(&what) {
            reported.push(what);
            crate::error::warn(&message);
        }
        Error::new(anywarp_hal::Cause::Unsupported, message)
    }
}
