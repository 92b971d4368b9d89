//! The memory that Rust shares with the reference engine's kernels.
//!
//! The ABI is stated, and its fields are described, in `anywarp/cpu/abi.h`. `tests` has the C++ compiler assert every
//! size, offset and value here against it. A change raises
//! [`CPU_ABI_VERSIONS`](anywarp_hal::CPU_ABI_VERSIONS).

pub(crate) mod engine;
#[cfg(test)]
mod tests;

/// The most threads in a block.
pub(crate) const MAX_THREADS: usize = 1024;

/// The most shared memory of a block.
pub(crate) const MAX_SHARED: usize = 227 * 1024;

/// The size of a worker's arena, and its alignment.
pub(crate) const ARENA_BYTES: usize = 1 << if cfg!(target_arch = "aarch64") { 29 } else { 28 };
