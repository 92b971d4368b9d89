//! The corpus under the CPU's checker. This shows that the checker raises no false alarm, and that
//! the cases are in bounds, and so safe to run on a GPU.

use crate::files::{Package, each};
use crate::launch;
use anywarp::{Context, CpuOptions, Device, ErrorKind};
use anywarp_suite::{Outcome, Stop};

/// The kernels with a real race. These two start a compare-and-swap loop with a plain load of a
/// half that another block may be swapping. The loop repairs a stale value, but it is a race.
const RACY: &[&str] = &["max_to_fwd_f16", "min_to_fwd_f16"];

pub fn reports_only_real_races(package: Package) -> Outcome {
    let device = Device::cpu_with(CpuOptions::new().check(true))?;
    each(&package.files()?, |file| {
        let compile = || Context::separate(&device)?.compile(file.source().cuda_arch(900));
        let mut module = compile()?;
        let mut problems = Vec::new();
        for name in Vec::from_iter(module.kernel_names().map(String::from)) {
            let kernel = module.function(&name)?;
            let cases = file.cases(&kernel);
            let report = cases.iter().find_map(|case| launch::run(&kernel, case).err());
            let is_race = |error: &anywarp::Error| {
                error.kind() == ErrorKind::DeviceFault && error.to_string().contains("race")
            };
            match (&report, RACY.contains(&name.as_str())) {
                (None, true) => problems.push(format!("{name}: its race was not found")),
                (Some(error), racy) if !(racy && is_race(error)) => {
                    problems.push(format!("{name}: {error}"));
                }
                _ => {}
            }
            // A report is a fault, which ends its context.
            if report.is_some() {
                module = compile()?;
            }
        }
        if problems.is_empty() { Ok(()) } else { Err(Stop::Fail(problems.join("\n"))) }
    })?;
    Ok(())
}
