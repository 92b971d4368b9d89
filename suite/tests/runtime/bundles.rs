//! Bundles of format 1, as the first release wrote them.
//!
//! Their stored code lists no struct's fields. So a launch with swapped fields is refused only if the
//! source has been compiled again, which is how these tests tell. The kernel touches one `float`.
#![allow(clippy::undocumented_unsafe_blocks)]

use crate::one_thread;
use anywarp::{Context, Device, DeviceRepr};
use anywarp_suite::{Outcome, Suite, device_tests, isolated_with, need_nvrtc, skip, tests};
use std::process::Command;

/// Both have code for `sm_80`, `compute_80` and `cpu`, from this:
///
/// ```text
/// struct Affine { float scale; int shift; };
/// __global__ void apply(Affine f, float* y) { *y = *y * f.scale + f.shift; }
/// ```
const WITH_SOURCE: &[u8] =
    include_bytes!("../../../crates/anywarp-compile/tests/version-1-source.bundle");
const NO_SOURCE: &[u8] =
    include_bytes!("../../../crates/anywarp-compile/tests/version-1-no-source.bundle");

pub fn add(suite: &mut Suite) {
    device_tests!(suite; source_is_compiled_again, with_no_source_the_stored_code_runs);
    tests!(suite; with_no_compiler_the_stored_code_runs, after_a_failed_compile_the_stored_code_runs);
}

#[derive(DeviceRepr)]
#[repr(C)]
struct Affine(f32, i32);

#[derive(DeviceRepr)]
#[repr(C)]
struct Swapped(i32, f32);

/// Runs the bundle's kernel, and returns whether its source was compiled.
fn run(device: &Device, bundle: &[u8]) -> Outcome<bool> {
    let is_x86_linux = cfg!(all(target_arch = "x86_64", target_os = "linux"));
    if device.arch().starts_with("gfx") || device.is_cpu() && !is_x86_linux {
        return skip("the bundle has no code for it");
    }
    let stream = Context::new(device)?.new_stream()?;
    let apply = unsafe { stream.context().load(bundle)? }.function("apply")?;
    let mut y = stream.upload(&[4.0f32])?;
    unsafe { stream.launch(&apply, one_thread(), (Affine(2.5, 3), &mut y))? };
    assert_eq!(stream.download(&y)?, [13.0]);
    Ok(unsafe { stream.launch(&apply, one_thread(), (Swapped(3, 2.5), &mut y)) }.is_err())
}

fn source_is_compiled_again(device: &Device) -> Outcome {
    if !device.is_cpu() {
        need_nvrtc()?;
    }
    assert!(run(device, WITH_SOURCE)?);
    Ok(())
}

fn with_no_source_the_stored_code_runs(device: &Device) -> Outcome {
    assert!(!run(device, NO_SOURCE)?);
    Ok(())
}

fn stored_code_runs_with(compiler: &str) -> Outcome {
    let prepare = |child: &mut Command| Ok(_ = child.env("CXX", compiler));
    let body = || {
        assert!(!run(&Device::cpu()?, WITH_SOURCE)?);
        Ok(())
    };
    isolated_with(prepare, body).map(drop)
}

fn with_no_compiler_the_stored_code_runs() -> Outcome {
    stored_code_runs_with("no-such-compiler")
}

fn after_a_failed_compile_the_stored_code_runs() -> Outcome {
    stored_code_runs_with("c++ -Dshift=+")
}
