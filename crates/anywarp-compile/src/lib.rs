//! Drives the compilers that turn a source into code with signatures. It needs no device, and runs
//! none of the code that it compiles.
//!
//! A [`Program`] has the front end reduce a source to its device code, and a `Toolchain` for the
//! target compile that against the device headers in `include/`. The signatures are read back from
//! the code object, and the result goes into the disk cache. This crate is internal and has no
//! stable interface.

mod alignment;
mod amd;
mod cccl;
mod clang_text;
mod compilation;
mod cpu;
mod edits;
mod headers;
pub mod layout;
mod nvrtc;
mod process;
mod program;
mod ptx_module;
mod resources;
mod scratch;
mod signature;
mod toolchain;
mod tools;
pub mod vector;

pub use headers::HEADERS;
pub use program::{Extras, Program};
pub use ptx_module::PtxModule;
pub use resources::Resources;
pub use toolchain::Listing;
pub use tools::{Tool, driver_mismatch, tools};
pub use vector::whole;
