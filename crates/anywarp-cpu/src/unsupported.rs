//! The back end on a platform whose stacks, signals and object files the engine doesn't know.

use crate::Options;
use anywarp_hal::{Cause, Device, Error, Result};
use std::env::consts::{ARCH, OS};
use std::sync::Arc;

pub(crate) fn device(_: Options) -> Result<Arc<dyn Device>> {
    let message =
        format!("the CPU device needs Linux on x86-64 or 64-bit Arm, and this is {OS} on {ARCH}");
    Err(Error::new(Cause::Unsupported, message).note("use a GPU, or a Linux container"))
}

pub(crate) fn report_crashes() {}
