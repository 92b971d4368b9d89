//! The corpus under the CPU's checker. This shows that the checker raises no false alarm, and that
//! the cases are in bounds, and so safe to run on a GPU.
//!
//! With these cases, only dfdx's `max_to_fwd_f16` and `min_to_fwd_f16` have a race by C++'s rules:
//! they start a compare-and-swap loop with a plain load of a value that another block may be
//! swapping. The loop repairs a stale value, and CUDA's guide teaches that form, so the checker
//! lets a plain load meet an atomic.

use crate::files::{Package, each};
use crate::run_file;
use anywarp::{Context, CpuOptions, Device};
use anywarp_suite::Outcome;

pub fn reports_nothing(package: Package) -> Outcome {
    let device = Device::cpu_with(CpuOptions::new().check(true))?;
    let counts = each(&package.files()?, |file| {
        // A report is a fault that ends its context, so each file has its own.
        Ok(run_file(&Context::separate(&device)?, file, file.source().cuda_arch(900))?.len())
    })?;
    assert_eq!(counts.into_iter().sum::<usize>(), package.kernels());
    Ok(())
}
