//! Compiled kernels as data: what a code object holds, and how it is stored.
//!
//! [`Code`] is an image with its kernels' signatures. [`vendor`] reads one from the vendors' own
//! formats, a [`Bundle`] holds some for several targets, and the [`cache`] keeps them on disk.
//! Nothing here compiles or runs anything. This crate is internal and has no stable interface.

mod bundle;
mod code;
pub mod elf;
mod mangled;
pub mod names;
mod options;
mod source;
mod store;
mod target;
pub mod text;
mod types;
pub mod vendor;
mod wire;

pub use bundle::{Bundle, BundledUnit, Embedded};
pub use code::{Code, Global, Template, Unavailable};
pub use options::Options;
pub use source::{File, Origin, Source};
pub use store::{Key, cache, private, tuning};
pub use target::{CpuTarget, CudaArch, HipArch, Target};
pub use types::named_type;
