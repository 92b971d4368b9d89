//! NVIDIA GPUs, through the CUDA driver.

mod driver;
mod nodes;
#[path = "../shared/mod.rs"]
mod shared;
mod status;

pub use anywarp_cuda_sys::driver::load;
pub use shared::devices;
