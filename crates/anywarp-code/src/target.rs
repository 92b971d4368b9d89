//! What code is compiled for.

use anywarp_hal::{Cause, DeviceInfo, Error, Result};
use std::fmt;
use std::str::FromStr;

/// A kind of device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// An NVIDIA GPU.
    Cuda(CudaArch),
    /// An AMD GPU.
    Hip(HipArch),
    /// The host's processor.
    Cpu(CpuTarget),
}

/// An AMD architecture, such as `gfx90a`. Its code runs whether `xnack` and `sramecc` are on or
/// off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HipArch {
    /// The digits after `gfx`, which are hexadecimal.
    pub number: u32,
    /// Lanes per wave: 32 or 64.
    pub warp_size: u32,
}

impl HipArch {
    /// From a name with or without features, as in `gfx90a:xnack-`.
    pub fn parse(name: &str) -> Option<Self> {
        let mut parts = name.strip_prefix("gfx")?.split(':');
        let digits =
            parts.next().filter(|digits| digits.starts_with(|c: char| c.is_ascii_digit()))?;
        let number =
            u32::from_str_radix(digits, 16).ok().filter(|n| (0x600..0x10000).contains(n))?;
        let is_feature =
            |part: &str| matches!(part.strip_suffix(['+', '-']), Some("xnack" | "sramecc"));
        parts
            .all(is_feature)
            .then_some(Self { number, warp_size: if number < 0x1000 { 64 } else { 32 } })
    }
}

/// An NVIDIA architecture, such as `sm_90a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CudaArch {
    /// Ten times the major version, plus the minor.
    pub number: u32,
    /// `a` or `f`, for code that uses what only this architecture or family has.
    pub suffix: Option<char>,
    /// PTX is wanted, which later architectures run too. It is spelled `compute_90`.
    pub is_ptx: bool,
}

impl CudaArch {
    /// Whether its code runs on a device of this architecture.
    pub fn runs_on(self, device: u32) -> bool {
        /// Tegra's GPUs, as in Jetson. They take no other architecture's cubin, nor the reverse.
        const TEGRA: [u32; 6] = [53, 62, 72, 87, 101, 110];
        let is_sibling = self.number / 10 == device / 10
            && !TEGRA.contains(&self.number)
            && !TEGRA.contains(&device);
        match self.suffix {
            _ if self.number >= device => self.number == device,
            Some('a') => false,
            None if self.is_ptx => true,
            _ => is_sibling,
        }
    }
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
            Self::Hip(arch) => Self::Hip(HipArch { warp_size: device.warp_size, ..arch }),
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
        let is_ptx = name.starts_with("compute_");
        let cuda = name.strip_prefix(if is_ptx { "compute_" } else { "sm_" }).and_then(|rest| {
            let suffix = rest.chars().last().filter(|last| matches!(last, 'a' | 'f'));
            let digits = &rest[..rest.len() - usize::from(suffix.is_some())];
            let number = digits.parse().ok().filter(|number| (10..1000).contains(number))?;
            Some(Self::Cuda(CudaArch { number, suffix, is_ptx }))
        });
        cuda.or_else(|| HipArch::parse(name).map(Self::Hip)).ok_or_else(|| {
            Error::new(
                Cause::Invalid,
                format!("{name:?} is not a target; use cpu, or one such as sm_90 or gfx942"),
            )
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cuda(arch) => arch.fmt(f),
            Self::Hip(arch) => arch.fmt(f),
            Self::Cpu(_) => f.write_str("cpu"),
        }
    }
}

impl fmt::Display for CudaArch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.is_ptx { "compute" } else { "sm" };
        write!(f, "{kind}_{}{}", self.number, self.suffix.map(String::from).unwrap_or_default())
    }
}

impl fmt::Display for HipArch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "gfx{:x}", self.number)
    }
}
