//! NVIDIA GPUs, through the CUDA driver.

mod driver;
mod params;
mod status;
mod textures;

pub use anywarp_cuda_sys::driver::load;
use anywarp_hal::{Device, Result};
use std::sync::Arc;

/// NVIDIA's devices: none if there is no driver or no GPU, and an error if the driver fails.
pub fn devices() -> Result<Vec<Arc<dyn Device>>> {
    crate::generic::devices::<driver::Cuda>()
}
