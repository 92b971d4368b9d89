//! Compiles for the CPU's vector engine, with clang at both ends: `source` turns a unit into PTX, and
//! `machine` turns what `anywarp-ptx` makes of that into a shared object.

mod barrier_calls;
mod clang;
mod deferred;
mod defined;
mod machine;
mod old_clang;
mod percents;
mod pointer_tables;
mod source;
mod split;
pub mod whole;
mod wide_copies;

use anywarp_hal::Result;
pub(crate) use clang::Clang;
pub use deferred::Deferred;
pub use machine::compile_kernel;
pub(crate) use machine::{list, precompile};
pub(crate) use source::{PtxCompiler, only_tables, read};
pub(crate) use split::Pieces;
use std::path::PathBuf;

/// Fails, with the remedy, unless PTX can be compiled here.
pub fn require_clang() -> Result<()> {
    Clang::find().map(drop)
}

/// The path and the version of the clang that compiles PTX.
pub(crate) fn describe() -> Result<(PathBuf, String)> {
    Clang::find().map(|clang| (clang.program, clang.version.to_string()))
}

/// Why source doesn't go to the vector engine, with the remedy, if it doesn't.
pub fn why_not_for_source() -> Option<String> {
    Clang::for_source().err().map(|error| error.to_string())
}
