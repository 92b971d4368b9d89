//! AMD GPUs, through the HIP runtime.

mod absence;
mod adapters;
mod driver;
mod nodes;
#[allow(clippy::duplicate_mod)]
#[path = "../shared/mod.rs"]
mod shared;
mod status;

pub use absence::why_none;
use anywarp_hal::{Device, Result};
pub use anywarp_rocm_sys::hip::load;
use std::sync::Arc;

/// AMD's devices: none if there is no ROCm or no GPU, and an error if something that the user can
/// mend is in the way.
pub fn devices() -> Result<Vec<Arc<dyn Device>>> {
    absence::check_version()?;
    let devices = shared::devices()?;
    if devices.is_empty() && load().is_ok() {
        absence::check_permission()?;
    }
    Ok(devices)
}
