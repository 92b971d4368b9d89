//! Compiles CUDA and HIP source to code objects with signatures. It needs no device, and runs none
//! of the code that it compiles.
//!
//! `front` reduces a file to its device code; a `Toolchain` for the target compiles that; the
//! signatures are read back from the code object; and the result goes into the disk cache. This
//! crate is internal and has no stable interface.

pub mod amd;
mod bundle;
pub mod cache;
mod code;
mod cpu;
mod elf;
mod front;
mod headers;
pub mod layout;
mod mangled;
pub mod names;
mod nvrtc;
mod private;
mod process;
mod program;
mod resources;
mod scratch;
mod signature;
mod source;
mod target;
mod toolchain;
pub mod tuning;
pub mod vendor;
mod wire;

/// The parts of the front end that a tool needs to read source without compiling it.
pub mod lex {
    pub use crate::front::macros::{Macro, Macros};
    pub use crate::front::text::decode;
    pub use crate::front::token::{Kind, Token, tokenize};
    pub use crate::headers::device_header;
}

pub use bundle::{Bundle, BundledUnit};
pub use code::{Code, Global, Template, Unavailable};
pub use program::{Extras, Program};
pub use resources::Resources;
pub use source::{Origin, Source};
pub use target::{CpuTarget, CudaArch, HipArch, Target};
pub use toolchain::{Listing, Tool, tools};
