//! A back end that completes work only when it is told to or waited for, and fails on demand.
//!
//! It also keeps a list of every breach of the HAL's rules: a race between streams, a double
//! free, or the release of something that pending work still uses.

mod context;
mod graph;
mod machine;

use anywarp_hal::{Cause, Context, ContextKind, Device, DeviceInfo, Result};
use machine::Machine;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The kernels that it can run. It takes their signatures from the CPU's compiler.
pub const KERNELS: &str = include_str!("kernels.cu");

/// The device, and the controls of its contexts.
#[derive(Clone)]
pub struct Scripted {
    info: DeviceInfo,
    machine: Arc<Mutex<Machine>>,
}

impl Default for Scripted {
    fn default() -> Self {
        let info = DeviceInfo {
            id: "scripted".into(),
            name: "Scripted".into(),
            arch: "cpu".into(),
            total_memory: 1 << 30,
            multiprocessors: 1,
            warp_size: 32,
            max_threads_per_block: 1024,
            max_block: [1024, 1024, 64],
            max_grid: [u32::MAX / 2, 65535, 65535],
            max_shared_per_block: 1 << 17,
            cooperative_launch: true,
            managed_memory: true,
            ..DeviceInfo::default()
        };
        Self { info, machine: Arc::default() }
    }
}

impl Scripted {
    fn machine(&self) -> MutexGuard<'_, Machine> {
        self.machine.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A new context of the runtime's on it.
    pub fn context(&self) -> anywarp::Result<anywarp::Context> {
        anywarp::Context::separate(&anywarp::test_hooks::device(Arc::new(self.clone())))
    }

    /// Completes the stream's work, and only as much of other streams' as that waits for.
    pub fn finish(&self, stream: &anywarp::Stream) {
        self.machine().finish(stream.as_raw() as usize, usize::MAX);
    }

    /// Completes the next `count` commands of the stream.
    pub fn step(&self, stream: &anywarp::Stream, count: usize) {
        self.machine().step(stream.as_raw() as usize, count);
    }

    /// How many commands the stream has not completed.
    pub fn pending(&self, stream: &anywarp::Stream) -> usize {
        self.machine().pending(stream.as_raw() as usize)
    }

    /// From now on, lets some stream make some progress at each call, as this seed decides.
    pub fn wander(&self, seed: u64) {
        self.machine().random = Some(fastrand::Rng::with_seed(seed));
    }

    /// Makes the call that is `after` others from now fail. After a fault, so does every later one.
    pub fn fail(&self, after: usize, cause: Cause) {
        self.machine().failure = Some((after, cause));
    }

    /// Has the next synchronous free call this before it returns.
    pub fn during_next_free(&self, job: impl FnOnce() + Send + 'static) {
        self.machine().during_free = Some(Box::new(job));
    }

    /// Whether the failure that was asked for has happened.
    pub fn has_failed(&self) -> bool {
        self.machine().failure.is_none()
    }

    /// Makes allocations fail past this many bytes in all.
    pub fn set_capacity(&self, bytes: usize) {
        self.machine().capacity = Some(bytes);
    }

    /// How often a method of the HAL has been called.
    pub fn calls(&self, method: &str) -> usize {
        self.machine().calls.get(method).copied().unwrap_or(0)
    }

    /// How many contexts, allocations, streams, events, pools and modules exist.
    pub fn live(&self) -> usize {
        self.machine().live()
    }

    /// How many bytes are allocated.
    pub fn allocated(&self) -> usize {
        self.machine().allocated()
    }

    /// Every breach of the HAL's rules so far.
    pub fn breaches(&self) -> Vec<String> {
        self.machine().breaches.clone()
    }
}

impl Device for Scripted {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    unsafe fn open(&self, _: ContextKind) -> Result<Box<dyn Context>> {
        let handle = self.call("open")?.create("context");
        Ok(Box::new(context::Open { device: self.clone(), handle }))
    }
}

impl std::fmt::Debug for Scripted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Scripted")
    }
}
