//! PTX: that each instruction, and whole programs, give on the CPU what they give on an NVIDIA GPU.
//! So must the code that they become for AMD.

mod approximate;
mod exact;
mod form;
mod machine;
mod matrices;
mod operands;
mod programs;
mod refusals;
mod shapes;
mod triton;

use anywarp::Device;
use anywarp_suite::{Outcome, Suite, need_clang, nvidia_gpu, skip};

fn main() {
    let mut suite = Suite::default();
    exact::add(&mut suite);
    approximate::add(&mut suite);
    matrices::add(&mut suite);
    programs::add(&mut suite);
    refusals::add(&mut suite);
    shapes::add(&mut suite);
    triton::add(&mut suite);
    suite.run()
}

/// A GPU that has every instruction that is tested.
fn hopper() -> Outcome<Device> {
    let device = nvidia_gpu()?;
    if device.arch() == "sm_90" { Ok(device) } else { skip("it takes an sm_90 GPU") }
}

/// The CPU, if it can run PTX.
fn vector_cpu() -> Outcome<Device> {
    need_clang()?;
    Ok(Device::cpu()?)
}
