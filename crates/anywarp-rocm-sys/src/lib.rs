//! The HIP runtime and hiprtc C APIs, under their C names, for ROCm 5.7, 6 and 7 from one build.
//!
//! With the `dynamic-loading` feature, which is the default, building needs only Rust. Each library
//! is found and opened at its first call. If it is missing, or too old for a function, that call
//! returns an error status; nothing panics.
//!
//! Without the feature, on Unix, the build machine's ROCm is linked, and to use a function that it
//! lacks is a compile error. Types and signatures are the same in both modes, but only the first
//! has `load`. If any crate of a build turns the feature on, as `anywarp` does, it is on for all.
//!
//! The types are those of ROCm 7.2. A function's "since" is the first version in which its symbol,
//! its signature and the layout of its types are all as declared here, so an older library never
//! sees a struct that it would misread. Graphics interop and deprecated functions are left out.
//!
//! The features `blas`, `sparse`, `solver`, `fft` and `collectives` add parts of hipBLAS with hipBLASLt,
//! hipSPARSE, hipSOLVER, hipFFT and RCCL.
//! With `dynamic-loading`, `blas` also adds the functions of rocBLAS that manage a workspace.
//!
//! ```
//! use anywarp_rocm_sys::hip::{hipGetDeviceCount, hipSuccess};
//!
//! let mut count = 0;
//! // SAFETY: the pointer is to a local.
//! match unsafe { hipGetDeviceCount(&mut count) } {
//!     hipSuccess => println!("{count} AMD GPUs"),
//!     status => println!("no AMD GPU can be used: {status:?}"),
//! }
//! ```
#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]

#[cfg(any(feature = "blas", feature = "fft", feature = "sparse"))]
pub mod complex;
#[cfg(feature = "dynamic-loading")]
mod files;
#[cfg(feature = "dynamic-loading")]
mod find;
pub mod hip;
#[cfg(feature = "blas")]
pub mod hipblas;
#[cfg(feature = "blas")]
pub mod hipblaslt;
#[cfg(feature = "fft")]
pub mod hipfft;
pub mod hiprtc;
#[cfg(feature = "solver")]
pub mod hipsolver;
#[cfg(feature = "sparse")]
pub mod hipsparse;
#[cfg(feature = "collectives")]
pub mod rccl;
#[cfg(all(feature = "blas", feature = "dynamic-loading"))]
pub mod rocblas;

// The bindings write `usize` for `size_t`.
const _: fn(libc::size_t) -> usize = |size| size;
