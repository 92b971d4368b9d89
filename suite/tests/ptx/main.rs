//! PTX: what each instruction gives on an NVIDIA GPU, and that the reader takes it.

mod exact;
mod form;
mod operands;

use anywarp::Device;
use anywarp_suite::{Outcome, Suite, nvidia_gpu, skip};

fn main() {
    let mut suite = Suite::default();
    exact::add(&mut suite);
    suite.run()
}

/// A GPU that has every instruction that is tested.
fn hopper() -> Outcome<Device> {
    let device = nvidia_gpu()?;
    if device.arch() == "sm_90" { Ok(device) } else { skip("it takes an sm_90 GPU") }
}

/// The CPU, if it can run PTX.
fn vector_cpu() -> Outcome<Device> {
    Ok(Device::cpu()?)
}
