//! Finds each vendor's GPUs, once.

use crate::process;
use crate::{Device, Error, Result};
use anywarp_hal::{self as hal, Cause};
use std::sync::{Arc, Once, OnceLock};

/// A maker of GPUs.
pub(crate) struct Vendor {
    /// How its devices' ids start.
    prefix: &'static str,
    driver: &'static str,
    find: fn() -> hal::Result<Vec<Arc<dyn hal::Device>>>,
    why_none: fn() -> Option<String>,
    found: OnceLock<Result<Vec<Device>>>,
    warned: Once,
}

static VENDORS: [Vendor; 2] = [
    Vendor {
        prefix: "cuda",
        driver: "the NVIDIA driver",
        find: anywarp_gpu::cuda::devices,
        why_none: || anywarp_gpu::cuda::load().err().map(String::from),
        found: OnceLock::new(),
        warned: Once::new(),
    },
    Vendor {
        prefix: "hip",
        driver: "ROCm",
        find: anywarp_gpu::hip::devices,
        why_none: || Some(anywarp_gpu::hip::why_none()),
        found: OnceLock::new(),
        warned: Once::new(),
    },
];

impl Vendor {
    pub(crate) fn named(prefix: &str) -> Option<&'static Self> {
        VENDORS.iter().find(|vendor| vendor.prefix == prefix)
    }

    /// Its GPUs, or why a driver that is installed can't be used.
    fn gpus(&self) -> Result<&[Device]> {
        process::check()?;
        let found = self.found.get_or_init(|| {
            let devices = (self.find)()
                .map_err(|error| error.during(format_args!("{} can't be used", self.driver)))?;
            if !devices.is_empty() {
                process::install_handlers();
            }
            Ok(devices.into_iter().map(Device::new).collect())
        });
        found.as_deref().map_err(Error::clone)
    }

    pub(crate) fn get(&self, ordinal: u32) -> Result<Device> {
        let gpus = self.gpus()?;
        gpus.get(ordinal as usize).cloned().ok_or_else(|| {
            let present = VENDORS.iter().flat_map(|vendor| vendor.gpus().unwrap_or_default());
            let present: Vec<_> = present.map(Device::id).chain(["cpu"]).collect();
            let (prefix, present) = (self.prefix, present.join(", "));
            let message =
                format!("there is no device {prefix}:{ordinal}; this machine has {present}");
            let why = gpus.is_empty().then(self.why_none).flatten();
            why.iter().fold(hal::Error::new(Cause::Unavailable, message), hal::Error::note).into()
        })
    }
}

/// Every GPU that can be used. A vendor's driver is not loaded until its turn comes.
pub(crate) fn gpus() -> Result<impl Iterator<Item = Device>> {
    process::check()?;
    Ok(VENDORS.iter().flat_map(|vendor| {
        let gpus = vendor
            .gpus()
            .inspect_err(|error| vendor.warned.call_once(|| crate::error::warn(error)));
        gpus.unwrap_or_default().iter().cloned()
    }))
}
