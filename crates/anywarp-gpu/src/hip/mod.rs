//! AMD GPUs, through the HIP runtime.

mod absence;
mod contexts;
mod driver;
mod params;
mod status;

pub use absence::why_none;
use anywarp_hal::{Device, Result};
pub use anywarp_rocm_sys::hip::load;
use std::sync::Arc;

/// AMD's devices: none if there is no ROCm or no GPU, and an error if something that the user can
/// mend is in the way.
pub fn devices() -> Result<Vec<Arc<dyn Device>>> {
    if let Some(error) = absence::too_old() {
        // Other packages bring an old ROCm to machines that have no use for it.
        return if absence::has_driver() { Err(error) } else { Ok(Vec::new()) };
    }
    let devices = crate::generic::devices::<driver::Hip>()?;
    if devices.is_empty() && load().is_ok() {
        absence::check_permission()?;
    }
    Ok(devices)
}
