//! The choices of a compilation that mean the same on every target.

use anywarp_hal::{Cause, Error, Result};
use std::ops::RangeInclusive;

/// The limits on a thread's registers that every GPU's compiler keeps to.
const REGISTERS: RangeInclusive<u32> = 24..=255;

/// What a source is compiled with. By default, each is off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// C++20, in place of C++17.
    pub is_cpp20: bool,
    /// Whether a product and a sum are always rounded apart.
    pub forbids_fusing: bool,
    /// Whether arithmetic takes a subnormal `float` for zero, and gives zero in place of one.
    pub flushes_to_zero: bool,
    /// The most registers that a GPU's thread may have.
    pub max_registers: Option<u32>,
    /// Whether a GPU's code says which line each instruction is from. The CPU's always does.
    pub has_lines: bool,
}

impl Options {
    /// Fails if no target could follow them.
    pub fn check(&self) -> Result<()> {
        match self.max_registers.filter(|limit| !REGISTERS.contains(limit)) {
            None => Ok(()),
            Some(limit) => {
                let (least, most) = REGISTERS.into_inner();
                let message =
                    format!("a limit on registers is from {least} to {most}, and can't be {limit}");
                Err(Error::new(Cause::Invalid, message))
            }
        }
    }

    /// The flag that names the language, which every compiler spells alike.
    pub fn standard(&self) -> &'static str {
        if self.is_cpp20 { "-std=c++20" } else { "-std=c++17" }
    }
}
