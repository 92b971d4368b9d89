//! What code is compiled for.

use anywarp_hal::{Cause, DeviceInfo, Error, Result};
use std::fmt;
use std::str::FromStr;

/// A kind of device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// An NVIDIA GPU.
    Cuda(CudaArch),
    /// The host's processor.
    Cpu(CpuTarget),
}

/// An NVIDIA architecture, such as `sm_90a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CudaArch {
    /// Ten times the major version, plus the minor.
    pub number: u32,
    /// `a` or `f`, for code that uses what only this architecture or family has.
    pub suffix: Option<char>,
}

/// How kernels are compiled for the host's processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CpuTarget {
    /// Lanes per warp: 32 or 64.
    pub warp_size: u32,
    /// Whether to instrument the code for the checker.
    pub check: bool,
    /// Whether the code may use all that this machine's processor has, and so must stay here.
    pub native: bool,
}

impl Target {
    /// The best target for a device.
    pub fn of(device: &DeviceInfo) -> Result<Self> {
        Ok(match device.arch.parse()? {
            Self::Cpu(_) => Self::Cpu(CpuTarget {
                warp_size: device.warp_size,
                check: device.checks_accesses,
                native: true,
            }),
            other => other,
        })
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        if name == "cpu" {
            return Ok(Self::Cpu(CpuTarget { warp_size: 32, check: false, native: false }));
        }
        let cuda = name.strip_prefix("sm_").and_then(|rest| {
            let suffix = rest.chars().last().filter(|last| matches!(last, 'a' | 'f'));
            let digits = &rest[..rest.len() - usize::from(suffix.is_some())];
            let number = digits.parse().ok().filter(|number| (10..1000).contains(number))?;
            Some(Self::Cuda(CudaArch { number, suffix }))
        });
        cuda.ok_or_else(|| {
            Error::new(
                Cause::Invalid,
                format!("{name:?} is not a target; use cpu, or one such as sm_90"),
            )
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cuda(arch) => arch.fmt(f),
            Self::Cpu(_) => f.write_str("cpu"),
        }
    }
}

impl fmt::Display for CudaArch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sm_{}{}", self.number, self.suffix.map(String::from).unwrap_or_default())
    }
}
