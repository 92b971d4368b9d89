//! The CUDA driver and NVRTC C APIs, for CUDA 12 and 13 from one build.
//!
//! Building needs only Rust. Each library is found and opened at its first call. If it is missing,
//! or too old for a function, that call returns an error status; nothing panics.
//!
//! Functions have the names that the library exports, such as `cuMemAlloc_v2`, because the plain
//! name means different functions in different toolkits.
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

pub mod driver;
mod find;
pub mod nvrtc;
