//! Finds and opens vendor libraries at run time, and declares their functions by version.
//!
//! Nothing is linked, so a program starts on a machine that has none of them. This crate is
//! internal and has no stable interface.

mod declare;
mod library;
mod search;

pub use declare::{Declaration, Slot, Status};
pub use library::{Candidate, Library, Loaded, Spec, Version};
pub use search::{Host, Platform, Vendor, candidates};
