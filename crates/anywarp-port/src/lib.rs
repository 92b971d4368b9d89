//! Finds what a source tree uses that a target lacks, and writes stubs for it.
//!
//! `scan` reads the tree's tokens for vendors' names. `target` reads the target's own headers and
//! libraries the same way, and says which of those names it has. No compiler runs. This crate is
//! internal and has no stable interface.

mod conditions;
mod declared;
mod equivalents;
mod libraries;
mod reader;
mod report;
mod scan;
mod stubs;
mod target;
mod tree;

pub use report::{Basis, Finding, Kind, Place, Report};
pub use tree::Tree;

/// What a tree is ported to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// NVIDIA's toolkit.
    Cuda,
    /// AMD's.
    Hip,
    /// anywarp's CPU device.
    Cpu,
}

/// How a tree is judged.
#[derive(Clone, Debug)]
pub struct Options {
    /// The target.
    pub to: Platform,
    /// The only installations to look in, or none for the usual search.
    pub toolkits: Vec<std::path::PathBuf>,
    /// Macros that `#if` may rely on, with a value or as undefined.
    pub macros: Vec<(String, Option<String>)>,
}
