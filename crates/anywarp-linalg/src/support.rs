//! Which routine exists on which back end, as installed here.

use crate::element::Kind;
use crate::gpu::{self, Vendor};
use crate::routine::Routine;
use anywarp::{Device, ElementType};
use std::fmt;

/// A kind of device, and the libraries that go with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BackEnd {
    /// The CPU, in Rust.
    Cpu,
    /// NVIDIA's GPUs, with cuBLAS and its kin.
    Cuda,
    /// AMD's GPUs, with hipBLAS and its kin.
    Hip,
}

impl BackEnd {
    /// Every one.
    pub const ALL: &[Self] = &[Self::Cpu, Self::Cuda, Self::Hip];

    /// The one that serves a device.
    pub fn of(device: &Device) -> Self {
        let serves = |back_end: &&Self| device.id().starts_with(back_end.name());
        *Self::ALL.iter().find(serves).expect("the runtime is pinned, so it has no other back end")
    }

    fn name(self) -> &'static str {
        ["cpu", "cuda", "hip"][self as usize]
    }

    pub(crate) fn vendor(self) -> Option<&'static dyn Vendor> {
        match self {
            Self::Cpu => None,
            Self::Cuda => Some(gpu::CUDA),
            Self::Hip => Some(gpu::HIP),
        }
    }
}

impl fmt::Display for BackEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Who would carry out a routine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Support {
    /// The vendor's library exports it, or it is Rust on the CPU. For a case that the library then
    /// refuses, a sparse or fused product still falls back on our kernel.
    Native,
    /// A kernel of ours.
    Portable,
    /// Nobody, for this reason.
    Missing(String),
}

/// Who would carry out a routine, going by what the installed libraries export. It needs no GPU.
pub fn support(back_end: BackEnd, routine: Routine, element: ElementType) -> Support {
    let kind = Kind::ALL.into_iter().find(|kind| kind.element() == element);
    let Some(kind) = kind.filter(|&kind| routine.takes(kind)) else {
        return Support::Missing(format!("{routine} doesn't take {element}"));
    };
    if matches!(routine, Routine::FillUniform | Routine::FillNormal) {
        return Support::Portable;
    }
    match back_end.vendor().and_then(|vendor| gpu::lack(vendor, routine, kind)) {
        None => Support::Native,
        Some(_) if routine.is_sparse_product() => Support::Portable,
        Some(_) if routine == Routine::GemmFused => {
            match support(back_end, Routine::Gemm, ElementType::F32) {
                Support::Native => Support::Portable,
                missing => missing,
            }
        }
        Some(why) => Support::Missing(why),
    }
}
