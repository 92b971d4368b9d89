//! Reads PTX, NVIDIA's virtual instruction set.
//!
//! It reads no file and starts no program. This crate is internal and has no stable interface.

#![allow(missing_docs, reason = "the syntax tree's parts have the names of NVIDIA's manual")]

pub mod syntax;

use anywarp_hal::{Cause, Error};

/// The error for text that isn't PTX.
fn invalid(line: u32, message: impl std::fmt::Display) -> Error {
    Error::new(Cause::Invalid, format!("line {line} of the PTX: {message}"))
}
