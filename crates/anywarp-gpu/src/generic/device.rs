//! Lists a driver's devices and opens contexts on them.

use super::captures::Captures;
use super::context::Gpu;
use super::current::Current;
use crate::driver::{DeviceAttribute::*, Driver, NativeContext};
use anywarp_hal::{Cause, Context, ContextKind, Device, DeviceInfo, Error, Result};
use std::ffi::c_int;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError};

/// The driver's devices: none if there is no driver or no GPU, and an error if there is a driver
/// that fails.
pub(crate) fn devices<D: Driver>() -> Result<Vec<Arc<dyn Device>>> {
    // SAFETY: the driver has started, and has counted that many.
    let device = |ordinal| Ok(Arc::new(unsafe { GpuDevice::<D>::new(ordinal)? }) as _);
    (0..D::start()?).map(device).collect()
}

struct GpuDevice<D> {
    device: c_int,
    info: DeviceInfo,
    has_pools: bool,
    stages_uploads: bool,
    /// Retained once and never released, as the vendor's runtime does: it may be left current on
    /// threads, and creating it again would take a third of a second.
    primary: Mutex<Option<NativeContext>>,
    driver: PhantomData<D>,
}

impl<D: Driver> GpuDevice<D> {
    /// # Safety
    /// The driver has started, and has a device of this ordinal.
    unsafe fn new(ordinal: c_int) -> Result<Self> {
        let mut name = [0; 256];
        // SAFETY: the driver has started, and the device is its own answer.
        let (device, arch, total_memory) = unsafe {
            let device = D::device(ordinal)?;
            D::device_name(device, &mut name)?;
            (device, D::device_arch(device)?, D::device_memory(device)?)
        };
        // SAFETY: the device is the driver's own answer.
        let get = |which| unsafe { D::device_attribute(device, which) };
        let name = name.split(|&byte| byte == 0).next().unwrap_or_default();
        let info = DeviceInfo {
            id: format!("{}:{ordinal}", D::ID_PREFIX),
            name: String::from_utf8_lossy(name).into_owned(),
            arch,
            total_memory,
            multiprocessors: get(Multiprocessors)?,
            warp_size: get(WarpSize)?,
            max_threads_per_block: get(MaxThreadsPerBlock)?,
            max_block: [get(MaxBlock(0))?, get(MaxBlock(1))?, get(MaxBlock(2))?],
            max_grid: [get(MaxGrid(0))?, get(MaxGrid(1))?, get(MaxGrid(2))?],
            max_shared_per_block: get(MaxSharedPerBlock)?,
            cooperative_launch: get(CooperativeLaunch)? != 0,
            cluster_launch: get(ClusterLaunch)? != 0,
            managed_memory: get(ConcurrentManagedAccess)? != 0,
            max_grid_threads: D::MAX_GRID_THREADS,
            has_one_context: D::HAS_ONE_CONTEXT,
            is_host: false,
            checks_accesses: false,
            has_texture_units: D::HAS_TEXTURE_UNITS,
        };
        Ok(Self {
            device,
            info,
            has_pools: get(Pools)? != 0,
            stages_uploads: get(StagesUploads)? != 0,
            primary: Mutex::new(None),
            driver: PhantomData,
        })
    }

    fn primary(&self) -> Result<NativeContext> {
        let mut primary = self.primary.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(native) = *primary {
            return Ok(native);
        }
        // SAFETY: the device is the driver's own answer.
        Ok(*primary.insert(unsafe { D::retain_primary_context(self.device)? }))
    }

    /// # Safety
    /// The context is alive.
    unsafe fn check_borrowed(&self, native: NativeContext) -> Result<()> {
        // SAFETY: the context is alive, and is current for the call.
        let device = unsafe {
            let _current = Current::<D>::enter(native, false)?;
            D::current_device()?
        };
        if device != self.device {
            let (prefix, id) = (D::ID_PREFIX, &self.info.id);
            let message = format!("the context is on {prefix}:{device}, not on {id}");
            return Err(Error::new(Cause::Invalid, message));
        }
        Ok(())
    }
}

impl<D: Driver> Device for GpuDevice<D> {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    unsafe fn open(&self, kind: ContextKind) -> Result<Box<dyn Context>> {
        let native = match kind {
            ContextKind::Primary => self.primary()?,
            // SAFETY: the device is the driver's own answer.
            ContextKind::Separate => unsafe { D::create_context(self.device)? },
            ContextKind::Borrowed(native) => {
                // SAFETY: the HAL asks that a borrowed context be alive.
                unsafe { self.check_borrowed(NativeContext(native))? };
                NativeContext(native)
            }
        };
        Ok(Box::new(Gpu::<D> {
            native,
            device: self.device,
            has_pools: self.has_pools,
            stages_uploads: self.stages_uploads,
            owned: kind == ContextKind::Separate,
            // A thread with no context would get this one from the vendor's runtime anyway.
            stays_current: kind == ContextKind::Primary && self.device == 0,
            captures: Captures::of_context::<D>(),
            peers: Default::default(),
            driver: PhantomData,
        }))
    }
}
