//! The CPU's attributes. Its limits are an H100's, so that what launches here launches there.

use super::abi::{MAX_SHARED, MAX_THREADS};
use super::context::Context;
use super::machine::{field, memory_field};
use crate::Options;
use anywarp_hal::{self as hal, Cause, ContextKind, DeviceInfo, Error, Result};
use anywarp_pool::Pool;
use std::sync::Arc;

const MOST_WORKERS: usize = 1024;

struct Device {
    info: DeviceInfo,
    pool: Arc<Pool>,
}

pub(crate) fn device(options: Options) -> Result<Arc<dyn hal::Device>> {
    let processors = || std::thread::available_parallelism().map_or(1, |n| n.get());
    let threads = options.threads.unwrap_or_else(|| processors().min(MOST_WORKERS));
    if !(1..=MOST_WORKERS).contains(&threads) {
        let message = format!("the CPU device takes 1 to {MOST_WORKERS} threads, not {threads}");
        return Err(Error::new(Cause::Invalid, message));
    }
    let warp_size = options.warp_size.unwrap_or(32);
    if !matches!(warp_size, 32 | 64) {
        let message = format!("a warp has 32 or 64 lanes, not {warp_size}");
        return Err(Error::new(Cause::Invalid, message));
    }
    let info = DeviceInfo {
        id: "cpu".into(),
        name: field("/proc/cpuinfo", "model name").unwrap_or_else(|| "CPU".into()),
        arch: "cpu".into(),
        total_memory: memory_field("MemTotal").unwrap_or(u64::MAX),
        multiprocessors: threads as u32,
        warp_size,
        max_threads_per_block: MAX_THREADS as u32,
        max_block: [1024, 1024, 64],
        max_grid: [i32::MAX as u32, 65_535, 65_535],
        max_shared_per_block: MAX_SHARED as u32,
        cooperative_launch: true,
        cluster_launch: false,
        managed_memory: true,
        max_grid_threads: None,
        has_one_context: false,
        is_host: true,
        has_texture_units: false,
        checks_accesses: options.check,
    };
    Ok(Arc::new(Device { info, pool: Arc::new(Pool::new(threads)) }))
}

impl hal::Device for Device {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    unsafe fn open(&self, kind: ContextKind) -> Result<Box<dyn hal::Context>> {
        if let ContextKind::Borrowed(_) = kind {
            let message = "the CPU has no native contexts to borrow; clone the `Context` instead";
            return Err(Error::new(Cause::Unsupported, message));
        }
        Ok(Box::new(Context::new(self.info.clone(), self.pool.clone())))
    }
}
