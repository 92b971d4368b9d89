//! `anywarp cc`: compiles whole CUDA and HIP programs with clang, from the flags of nvcc or hipcc.
//!
//! | Step | Module |
//! |---|---|
//! | Read the flags | `flags`, to `options` |
//! | Compile a file's device code to PTX, and then its host code with that inside | `passes` |
//! | Finish the PTX: managed variables, and what NVIDIA's driver lacks | [`managed`], `support` |
//! | Pack it for an object file | `image` |
//! | Make what was asked for, with the host's compiler and linker | `driver` |
//! | As the program runs, join the PTX of files that were compiled to be linked | [`link`] |
//!
//! This crate is internal and has no stable interface.

mod coverage;
mod dependencies;
mod driver;
mod flags;
mod image;
mod items;
pub mod link;
pub mod managed;
mod mend;
mod options;
mod passes;
mod snippet;
mod support;

use anywarp_hal::{Cause, Error};
pub use driver::{Request, run};
pub use image::{Image, arch_of};
pub use snippet::{Compiled, Snippet};
use std::path::PathBuf;

/// The architectures that `-arch` is said to take.
pub const ARCHITECTURES: &[u32] = &[75, 80, 86, 87, 89, 90];

/// The names after `-l` that the toolkit answers to. All are one library.
pub const LIBRARIES: &[&str] = &[
    "cuda",
    "cudart",
    "cudart_static",
    "cudadevrt",
    "culibos",
    "cublas",
    "cublas_static",
    "cublasLt",
    "cublasLt_static",
    "cufft",
    "cufft_static",
    "cusolver",
    "cusolver_static",
    "curand",
    "curand_static",
    "nvrtc",
    "nvToolsExt",
    "amdhip64",
];

/// The folder, among a toolkit's headers, that is searched before the user's own.
pub const FIRST_HEADERS: &str = "anywarp/first";

/// A folder that has been laid out as a toolkit.
#[derive(Clone, Debug)]
pub struct Toolkit {
    /// Its full path.
    pub root: PathBuf,
    /// The real path of the `anywarp` command, which is also the library.
    pub command: PathBuf,
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(Cause::Invalid, message)
}
