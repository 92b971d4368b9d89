//! A kernel file and its options.

use anywarp_code::{Origin, Source};
use std::fmt::Display;
use std::path::PathBuf;

/// A CUDA or HIP file with options of its own, for [`Build::unit`](crate::Build::unit). It is
/// compiled on its own, and becomes one module.
#[derive(Clone, Debug)]
#[must_use]
pub struct Unit {
    pub(crate) path: PathBuf,
    pub(crate) name: String,
    pub(crate) source: Source,
}

impl Unit {
    /// The file at this path, which in a build script is relative to the package's root.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Self { name, source: Source::new(Origin::File(path.clone())), path }
    }

    /// Its name in the bundle. The default is the file's, without the extension.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Compiles and binds a template instance, such as `saxpy<float>`.
    pub fn instantiate(mut self, instance: impl Into<String>) -> Self {
        self.source.instances.push(instance.into());
        self
    }

    /// Links another file's device code into this unit, so that each can use the other's
    /// `__device__` functions and variables. A change to either recompiles both.
    pub fn link(mut self, path: impl Into<PathBuf>) -> Self {
        self.source.linked.push(path.into());
        self
    }

    /// Defines a macro, as `-D` does.
    pub fn define(mut self, name: impl Into<String>, value: impl Display) -> Self {
        self.source.defines.push((name.into(), value.to_string()));
        self
    }

    /// Looks for headers in this folder too, as `-I` does.
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.source.include_dirs.push(folder.into());
        self
    }

    /// Sets `__CUDA_ARCH__` for targets other than NVIDIA's. The default is 800.
    pub fn cuda_arch(mut self, arch: u32) -> Self {
        self.source.cuda_arch = Some(arch);
        self
    }

    /// Trades accuracy for speed, as nvcc's `--use_fast_math` does.
    pub fn fast_math(mut self, on: bool) -> Self {
        self.source.fast_math = on;
        self
    }

    /// Compiles as C++20, in place of C++17. For the CPU that takes g++ or clang 19.
    pub fn cpp20(mut self, on: bool) -> Self {
        self.source.options.is_cpp20 = on;
        self
    }

    /// Whether a product and a sum may be rounded as one, as they are by default. It is nvcc's `--fmad`.
    pub fn fusing(mut self, on: bool) -> Self {
        self.source.options.forbids_fusing = !on;
        self
    }

    /// Has arithmetic take subnormal floats for zero, as nvcc's `--ftz` does. Doubles keep theirs.
    pub fn flush_to_zero(mut self, on: bool) -> Self {
        self.source.options.flushes_to_zero = on;
        self
    }

    /// Gives a GPU's thread at most this many registers, from 24 to 255.
    pub fn max_registers(mut self, limit: u32) -> Self {
        self.source.options.max_registers = Some(limit);
        self
    }

    /// Has a GPU's code say which line each instruction is from, for a profiler. The CPU's always does.
    pub fn line_info(mut self, on: bool) -> Self {
        self.source.options.has_lines = on;
        self
    }
}
