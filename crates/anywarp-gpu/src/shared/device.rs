//! Lists the vendor's devices and opens contexts on them.

use super::context::Gpu;
use super::current::Current;
use super::driver::*;
use super::{call, check, out};
use anywarp_hal::{Cause, Context, ContextKind, Device, DeviceInfo, Error, Result};
use std::ffi::c_int;
use std::sync::{Arc, Mutex, PoisonError};

/// The vendor's devices: none if there is no driver or no GPU, and an error if there is a driver
/// that fails.
pub fn devices() -> Result<Vec<Arc<dyn Device>>> {
    if !is_installed() {
        return Ok(Vec::new());
    }
    load().map_err(|why| Error::new(Cause::Unavailable, why))?;
    // SAFETY: neither call has a precondition.
    let count = unsafe {
        match init(0) {
            NO_DEVICE => return Ok(Vec::new()),
            status => check(status, "init")?,
        }
        out!(device_count())?
    };
    (0..count).map(|ordinal| Ok(Arc::new(Physical::new(ordinal)?) as _)).collect()
}

struct Physical {
    device: c_int,
    info: DeviceInfo,
    has_pools: bool,
    stages_uploads: bool,
    /// Retained once and never released, as the vendor's runtime does: it may be left current on
    /// threads, and creating it again would take a third of a second.
    primary: Mutex<Option<usize>>,
}

impl Physical {
    fn new(ordinal: c_int) -> Result<Self> {
        let mut name = [0u8; 256];
        // SAFETY: the driver is initialised, and the name's length is as stated.
        let (device, total_memory): (c_int, usize) = unsafe {
            let device = out!(device_get(ordinal))?;
            call!(device_name(name.as_mut_ptr().cast(), name.len() as c_int, device))?;
            (device, out!(device_memory(device))?)
        };
        // SAFETY: the device is the driver's own answer.
        let get = |which| unsafe { out!(device_attribute(which, device)) }.map(|n: c_int| n as u32);
        let each = |[x, y, z]: [Attribute; 3]| Ok([get(x)?, get(y)?, get(z)?]);
        let name = name.split(|&byte| byte == 0).next().unwrap_or_default();
        let info = DeviceInfo {
            id: format!("{ID_PREFIX}:{ordinal}"),
            name: String::from_utf8_lossy(name).into_owned(),
            arch: arch(device)?,
            total_memory: total_memory as u64,
            multiprocessors: get(MULTIPROCESSORS)?,
            warp_size: get(WARP_SIZE)?,
            max_threads_per_block: get(MAX_THREADS)?,
            max_block: each(MAX_BLOCK)?,
            max_grid: each(MAX_GRID)?,
            max_shared_per_block: get(MAX_SHARED)?,
            cooperative_launch: get(COOPERATIVE_LAUNCH)? != 0,
            cluster_launch: CLUSTER_LAUNCH.map_or(Ok(0), get)? != 0,
            managed_memory: get(CONCURRENT_MANAGED_ACCESS)? != 0,
            max_grid_threads: MAX_GRID_THREADS,
            has_one_context: HAS_ONE_CONTEXT,
            is_host: false,
            checks_accesses: false,
        };
        Ok(Self {
            device,
            info,
            has_pools: get(POOLS_SUPPORTED)? != 0,
            stages_uploads: stages_uploads(get)?,
            primary: Mutex::new(None),
        })
    }

    fn primary(&self) -> Result<usize> {
        let mut primary = self.primary.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(native) = *primary {
            return Ok(native);
        }
        // SAFETY: the device is the driver's own answer.
        let native: *mut _ = unsafe { out!(primary_retain(self.device))? };
        Ok(*primary.insert(native as usize))
    }
}

impl Device for Physical {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    unsafe fn open(&self, kind: ContextKind) -> Result<Box<dyn Context>> {
        let native = match kind {
            ContextKind::Primary => self.primary()?,
            // SAFETY: creating a context pushes it on this thread's stack, so it can be popped.
            ContextKind::Separate => unsafe {
                let native: *mut _ = out!(context_create(0, self.device))?;
                context_pop(&mut std::ptr::null_mut());
                native as usize
            },
            ContextKind::Borrowed(native) => {
                // SAFETY: the caller says that the context is alive.
                let device: c_int = unsafe {
                    let _current = Current::enter(native, false)?;
                    out!(context_device())?
                };
                if device != self.device {
                    let id = &self.info.id;
                    let message = format!("the context is on {ID_PREFIX}:{device}, not on {id}");
                    return Err(Error::new(Cause::Invalid, message));
                }
                native
            }
        };
        Ok(Box::new(Gpu {
            native,
            device: self.device,
            has_pools: self.has_pools,
            stages_uploads: self.stages_uploads,
            owned: kind == ContextKind::Separate,
            // A thread with no context would get this one from the vendor's runtime anyway.
            stays_current: kind == ContextKind::Primary && self.device == 0,
            captures: Default::default(),
            peers: Default::default(),
        }))
    }
}
