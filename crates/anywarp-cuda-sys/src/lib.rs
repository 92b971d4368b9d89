//! The CUDA driver and NVRTC C APIs, for CUDA 12 and 13 from one build.
//!
//! With the `dynamic-loading` feature, which is the default, building needs only Rust. Each library
//! is found and opened at its first call. If it is missing, or too old for a function, that call
//! returns an error status; nothing panics. A copy that the process has already loaded comes first,
//! and one that is too new for the driver is passed over.
//!
//! Without the feature, on Unix, the build machine's libraries are linked, and to use a function
//! that its toolkit lacks is a compile error. Types and signatures are the same in both modes, but
//! only the first has `load`. If any crate of a build turns the feature on, as `anywarp` does, it
//! is on for all.
//!
//! Functions have the names that the library exports, such as `cuMemAlloc_v2`, because the plain
//! name means different functions in different toolkits.
//!
//! The features `blas`, `sparse`, `solver`, `fft` and `collectives` add parts of cuBLAS with cuBLASLt,
//! cuSPARSE, cuSOLVER, cuFFT and NCCL.
//!
//! ```
//! use anywarp_cuda_sys::driver;
//!
//! match driver::load() {
//!     Ok((path, (major, minor))) => println!("CUDA {major}.{minor} at {}", path.display()),
//!     Err(why) => println!("{why}"),
//! }
//! ```
#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]

#[cfg(feature = "dynamic-loading")]
#[doc(hidden)]
pub mod compilers;
#[cfg(feature = "blas")]
pub mod cublas;
#[cfg(feature = "blas")]
pub mod cublaslt;
#[cfg(feature = "fft")]
pub mod cufft;
#[cfg(feature = "solver")]
pub mod cusolver;
#[cfg(feature = "sparse")]
pub mod cusparse;
pub mod driver;
#[cfg(feature = "dynamic-loading")]
mod files;
#[cfg(feature = "dynamic-loading")]
mod find;
#[cfg(any(feature = "blas", feature = "fft", feature = "sparse"))]
pub mod library_types;
#[cfg(feature = "dynamic-loading")]
mod machine;
#[cfg(feature = "collectives")]
pub mod nccl;
pub mod nvrtc;
