//! The device headers, which are embedded so that a program needs no files beside it.

use anywarp_front::Headers;

include!(concat!(env!("OUT_DIR"), "/headers.rs"));

/// Every header, by its path below `include/`.
pub const HEADERS: Headers = Headers(FILES);

/// The CUDA version whose device library they follow.
pub(crate) const CUDA_VERSION: (u32, u32) = (13, 0);

/// A folder of `include/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Root {
    /// For every target.
    Core,
    /// Stand-ins for the CUDA toolkit's headers.
    Toolkit,
    /// Stand-ins for the standard headers, which run-time compilers lack.
    Std,
}

impl Root {
    pub(crate) fn folder(self) -> &'static str {
        match self {
            Self::Core => "core",
            Self::Toolkit => "toolkit",
            Self::Std => "std",
        }
    }
}
