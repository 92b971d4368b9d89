//! A kernel file and its options.

use anywarp_code::{self as code, Origin};
use std::fmt::Display;
use std::path::PathBuf;

/// CUDA or HIP C++ source, for [`Context::compile`](crate::Context::compile).
///
/// Host code beside the kernels is set aside, and the usual standard and CUDA headers are supplied.
#[derive(Clone, Debug)]
#[must_use]
pub struct Source(pub(crate) code::Source);

impl Source {
    /// A file, which is read when it is compiled.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self(code::Source::new(Origin::File(path.into())))
    }

    /// Text, with the name that diagnostics call it by.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self(code::Source::new(Origin::Text { name: name.into(), text: text.into() }))
    }

    /// Defines a macro, as `-D` does. It reaches this source and its own headers only.
    pub fn define(mut self, name: impl Into<String>, value: impl Display) -> Self {
        self.0.defines.push((name.into(), value.to_string()));
        self
    }

    /// Looks for headers in this folder too, as `-I` does.
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.include_dirs.push(folder.into());
        self
    }

    /// Supplies the text of a header that the source includes by this name.
    pub fn header(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.0.headers.push((name.into(), text.into()));
        self
    }

    /// Links another file's device code in, so that the two can use each other's device functions
    /// and variables. It is compiled with the same options, and its kernels are the module's too.
    pub fn link(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.linked.push(path.into());
        self
    }

    /// Compiles a template instance, such as `saxpy<float>`, along with the file.
    ///
    /// [`Module::function`](crate::Module::function) compiles others on demand, unless the file has
    /// device globals, of which each compilation would get its own.
    pub fn instantiate(mut self, instance: impl Into<String>) -> Self {
        self.0.instances.push(instance.into());
        self
    }

    /// Sets `__CUDA_ARCH__` for devices other than NVIDIA's. The default is 800.
    pub fn cuda_arch(mut self, arch: u32) -> Self {
        self.0.cuda_arch = Some(arch);
        self
    }

    /// Trades accuracy for speed, as nvcc's `--use_fast_math` does.
    pub fn fast_math(mut self, on: bool) -> Self {
        self.0.fast_math = on;
        self
    }

    /// Compiles as C++20, in place of C++17. For the CPU that takes g++ or clang 19.
    pub fn cpp20(mut self, on: bool) -> Self {
        self.0.options.is_cpp20 = on;
        self
    }

    /// Whether a product and a sum may be rounded as one, as they are by default. It is nvcc's `--fmad`.
    pub fn fusing(mut self, on: bool) -> Self {
        self.0.options.forbids_fusing = !on;
        self
    }

    /// Has arithmetic take subnormal floats for zero, as nvcc's `--ftz` does. Doubles keep theirs.
    pub fn flush_to_zero(mut self, on: bool) -> Self {
        self.0.options.flushes_to_zero = on;
        self
    }

    /// Gives a GPU's thread at most this many registers, from 24 to 255.
    pub fn max_registers(mut self, limit: u32) -> Self {
        self.0.options.max_registers = Some(limit);
        self
    }

    /// Has a GPU's code say which line each instruction is from, for a profiler. The CPU's always does.
    pub fn line_info(mut self, on: bool) -> Self {
        self.0.options.has_lines = on;
        self
    }

    /// Whether, for NVIDIA, the CUDA toolkit's headers are used where they are installed. They are
    /// by default; otherwise anywarp's own stand in.
    pub fn toolkit_headers(mut self, on: bool) -> Self {
        self.0.toolkit_headers = on;
        self
    }
}
