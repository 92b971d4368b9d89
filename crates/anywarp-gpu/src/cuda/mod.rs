//! NVIDIA GPUs, through the CUDA driver.

mod driver;
#[path = "../shared/mod.rs"]
mod shared;
mod status;

pub use shared::devices;
