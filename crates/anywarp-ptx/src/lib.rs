//! A compiler from PTX, NVIDIA's virtual instruction set, to code for the CPU, which runs a warp as
//! one vector, and for AMD's GPUs.
//!
//! | Step | Module |
//! |---|---|
//! | Read the text, and place the variables | [`syntax`], [`Module`] |
//! | Say what each instruction means, for one kernel and what it calls | `lower`, to the [`ir`] |
//! | Inline, tidy, and put the blocks in the order that lanes take them | `passes` |
//! | Find where lanes part, and which values they share | `analysis` |
//! | Write LLVM's text form | [`cpu`] |
//! | Or, after only the inlining and tidying, write HIP C++ | [`amd`] |
//!
//! It reads no file and starts no program. This crate is internal and has no stable interface.

#![allow(missing_docs, reason = "most parts have the names of NVIDIA's manual")]

pub mod amd;
mod analysis;
pub mod cpu;
pub mod ir;
mod lower;
mod module;
mod passes;
pub mod syntax;

use anywarp_hal::{Cause, Error};
pub use lower::is_supplied;
pub use module::{Kernel, Module};
use std::fmt::Display;

/// The offset of a block's first shared variable. As on an sm_90 GPU, none is at 0.
pub const SHARED_START: u64 = 1024;
/// The most shared memory of a block, in bytes.
pub const MAX_SHARED: u64 = 227 * 1024;
/// The size of the window of shared memory, which has room for the checker's gaps.
pub const SHARED_WINDOW: u64 = 4 << 20;
/// The most local memory of a thread, in bytes, which is a GPU's limit too.
pub const MAX_LOCAL: u64 = 512 * 1024;

/// The most bytes of a kernel's parameters, or of one of a device function's.
pub const MAX_PARAMS: u64 = 32 * 1024;

/// In PTX that `anywarp cc` makes, this line is followed by the functions that NVIDIA's driver lacks. Our own
/// compilers have better forms of those, and read no further.
pub const FOR_NVIDIA: &str = "\n// anywarp: the rest is for NVIDIA's driver.\n";

/// The error for text that isn't PTX.
fn invalid(line: u32, message: impl Display) -> Error {
    Error::new(Cause::Invalid, format!("line {line} of the PTX: {message}"))
}

/// The error for PTX that may be valid.
fn lacking(line: u32, what: impl Display) -> Error {
    Error::new(Cause::Unsupported, format!("line {line} of the PTX: this device lacks {what}"))
}

/// The error for a kernel that is past a limit.
fn too_large(kernel: &str, what: impl Display) -> Error {
    Error::new(Cause::Unsupported, format!("`{kernel}` is too large to compile: {what}"))
}
