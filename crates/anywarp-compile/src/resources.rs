//! What each kernel takes of a GPU, as its compiler reports it.

use crate::toolchain::Object;
use anywarp_code::Target;
use anywarp_code::vendor::Metadata;
use anywarp_hal::{Cause, Error, Kernel, Result};
use std::collections::HashMap;

/// One kernel's figures.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    /// Its name, or its symbol until that has been looked up.
    pub kernel: String,
    /// Registers for each thread.
    pub registers: u32,
    /// Static shared memory for each block, in bytes.
    pub shared: u32,
    /// Local memory for each thread, in bytes.
    pub local: u32,
    /// The bytes that are stored because registers ran out.
    pub spilled: u32,
}

/// The figures of these kernels of an object.
pub(crate) fn of(target: &Target, object: &Object, kernels: &[Kernel]) -> Result<Vec<Resources>> {
    let reported = match target {
        Target::Hip(_) => of_amd(&object.image)?,
        _ => of_ptxas(&object.log),
    };
    let named = |kernel: &Kernel| {
        let found =
            reported.iter().find(|found| found.kernel == kernel.symbol).ok_or_else(|| {
                let message =
                    format!("the compiler for {target} gave no figures for `{}`", kernel.name);
                Error::new(Cause::Unsupported, message)
            })?;
        Ok(Resources { kernel: kernel.name.clone(), ..*found })
    };
    kernels.iter().map(named).collect()
}

/// From a code object of AMD's, whose registers have 4 bytes.
fn of_amd(image: &[u8]) -> Result<Vec<Resources>> {
    let kernels = Metadata::read(image)?.kernels.into_iter().map(|kernel| Resources {
        kernel: kernel.symbol,
        registers: kernel.vector_registers,
        shared: kernel.shared,
        local: kernel.local,
        spilled: kernel.spills.saturating_mul(4),
    });
    Ok(kernels.collect())
}

/// From what `ptxas -v` writes, since a cubin doesn't record spills.
fn of_ptxas(log: &str) -> Vec<Resources> {
    let (mut functions, mut symbol) = (HashMap::<_, Resources>::new(), "");
    for line in log.lines() {
        if let Some((_, name)) = line.split_once("Function properties for ") {
            symbol = name.trim();
        }
        let found = functions.entry(symbol).or_default();
        for (ending, figure) in [
            (" registers", &mut found.registers),
            (" bytes smem", &mut found.shared),
            (" bytes stack frame", &mut found.local),
            (" bytes spill stores", &mut found.spilled),
        ] {
            let number = line
                .split_once(ending)
                .and_then(|(start, _)| start.rsplit(' ').next()?.parse().ok());
            *figure = number.unwrap_or(*figure);
        }
    }
    functions
        .into_iter()
        .map(|(symbol, found)| Resources { kernel: symbol.into(), ..found })
        .collect()
}
