//! CUDA's runtime, driver, NVRTC and math libraries as C functions over anywarp, and the folder that
//! shows them to a build as a toolkit.
//!
//! The `anywarp` command is linked so that it is also a shared library, which exports these functions.
//!
//! | Module | Holds |
//! |---|---|
//! | [`layout`], `headers` | The toolkit's folder. Its headers are written from the tables of `abi` and `boundary` |
//! | `runtime`, `driver`, `blas`, `solver`, `fourier`, `random`, `nvrtc`, `lacking` | The C functions, with their checks |
//! | `device` | CUDA's semantics, once for all of those: memory, streams, graphs and loaded code |
//! | `boundary`, `status`, `handle`, `abi` | What crosses to C |
//!
//! The program that calls in has the duties that CUDA gives it: its pointers are null or lead to what
//! the function takes, and it orders its own work. This crate is internal and has no stable interface.

#![cfg(target_os = "linux")]
#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals, reason = "CUDA's names")]
#![allow(clippy::too_many_arguments, reason = "CUDA's signatures")]

mod abi;
mod blas;
mod boundary;
mod device;
mod driver;
mod fourier;
mod handle;
mod headers;
mod lacking;
pub mod layout;
mod loader;
mod nvrtc;
mod random;
mod runtime;
mod solver;
mod status;
mod support;

pub use device::{FINDINGS, capability_of};
pub use support::{Coverage, coverage};
