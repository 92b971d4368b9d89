//! The CPU back end of anywarp.
//!
//! It loads the shared objects that `anywarp-compile` makes, runs each stream on a thread of its
//! own, and spreads a kernel's blocks over a pool. This crate is internal and has no stable
//! interface.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod host;
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
#[path = "unsupported.rs"]
mod host;

use std::sync::Arc;

/// How the CPU plays a GPU.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// How many threads run a kernel's blocks. By default, one for each processor.
    pub threads: Option<usize>,
    /// Lanes per warp: 32, the default, or 64.
    pub warp_size: Option<u32>,
    /// Whether kernels are instrumented to find their bugs.
    pub check: bool,
}

/// The CPU as a device. No thread starts until a stream is created.
pub fn device(options: Options) -> anywarp_hal::Result<Arc<dyn anywarp_hal::Device>> {
    host::device(options)
}

/// Makes a wild pointer in a kernel end the process with status 1 instead of by its signal.
///
/// Either way a message names the kernel. The process can't go on, because the kernel may
/// already have overwritten any of its memory.
pub fn report_crashes() {
    host::report_crashes();
}
