//! Finds each target's compiler.

use crate::toolchain::Toolchain;
use crate::{amd, cpu, nvrtc, vector};
use anywarp_code::{Source, Target};
use anywarp_hal::Result;
use std::path::PathBuf;

/// A compiler that was looked for.
#[derive(Clone, Debug)]
pub struct Tool {
    /// What users call it.
    pub name: &'static str,
    /// Its path and version, or why none was found.
    pub found: Result<(PathBuf, String)>,
}

/// Every compiler that a target may need.
pub fn tools() -> Vec<Tool> {
    vec![
        Tool { name: "NVRTC", found: nvrtc::describe() },
        Tool { name: "hiprtc", found: amd::describe() },
        Tool { name: "clang", found: vector::describe() },
        Tool { name: "C++ compiler", found: cpu::describe() },
    ]
}

pub(crate) fn toolchain(target: &Target, source: &Source) -> Result<Box<dyn Toolchain>> {
    Ok(match target {
        Target::Cuda(arch) => Box::new(nvrtc::Nvrtc::find(*arch, source.toolkit_headers)?),
        Target::Hip(arch) => Box::new(amd::Hiprtc::find(*arch)?),
        Target::Cpu(options) => match vector::PtxCompiler::find(*options) {
            Ok(compiler) => Box::new(compiler),
            Err(error) if options.check => return Err(error.during("the checker can't run")),
            Err(_) => Box::new(cpu::HostCompiler::find(*options)?),
        },
    })
}

/// What to try when this toolchain refuses a source: after the vector engine's, the reference engine's.
pub(crate) fn second_choice(target: &Target, first: &dyn Toolchain) -> Option<Box<dyn Toolchain>> {
    match target {
        Target::Cpu(options) if first.is_through_ptx() && !options.check => {
            Some(Box::new(cpu::HostCompiler::find(*options).ok()?))
        }
        _ => None,
    }
}

/// Why this machine's driver would refuse what is compiled here for `target`, with the remedy.
pub fn driver_mismatch(target: &Target) -> Option<String> {
    match target {
        Target::Cuda(arch) => nvrtc::driver_mismatch(*arch),
        Target::Hip(_) | Target::Cpu(_) => None,
    }
}
