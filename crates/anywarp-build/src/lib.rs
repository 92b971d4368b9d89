//! Compiles CUDA and HIP kernels when a crate is built, with no GPU, into one embedded bundle with
//! typed bindings.
//!
//! In `build.rs`:
//!
//! ```no_run
//! anywarp_build::Build::new().folder("kernels").targets(["sm_80", "gfx942", "cpu"]).run();
//! ```
//!
//! The crate, which depends on `anywarp` of the same version, then has a method for each kernel:
//!
//! ```text
//! include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
//!
//! let kernels = Kernels::new(&ctx);
//! unsafe { kernels.saxpy(&stream, Grid::cover(n, 256), n, 2.0, &x, &mut y)? };
//! ```
//!
//! [`Unit::emit`] writes a file's assembly, and works outside a build script too.

mod bindings;
mod build;
mod cargo;
mod compile;
mod emit;
mod error;
mod jobs;
mod unit;

pub use build::Build;
pub use emit::{Listing, Resources};
pub use error::{Error, Result};
pub use unit::Unit;
