//! Writes a unit's compiled code in a readable form.

use crate::error::{invalid, write};
use crate::{Error, Result, Unit};
use anywarp_compile::{self as compile, Program};
use std::path::Path;

/// A readable form of compiled code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Listing {
    /// NVIDIA's virtual assembly.
    Ptx,
    /// The target's own assembly: GCN or RDNA, SASS, which needs `nvdisasm`, or the CPU's.
    Isa,
    /// LLVM's intermediate form: for AMD, and for the CPU under clang.
    LlvmIr,
}

/// What a kernel takes of a GPU.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resources {
    /// The kernel's name.
    pub kernel: String,
    /// Registers for each thread; on AMD, the vector registers.
    pub registers: u32,
    /// Static shared memory for each block, in bytes.
    pub shared_memory: u32,
    /// Local memory for each thread, in bytes.
    pub local_memory: u32,
    /// The bytes that are stored because registers ran out.
    pub spilled_bytes: u32,
}

impl Unit {
    /// Writes its code for a target, such as `sm_90`, `gfx942` or `cpu`, to `path` and to no other
    /// file. Returns what each kernel takes of a GPU, which for the CPU is nothing.
    ///
    /// ```no_run
    /// use anywarp_build::{Listing, Unit};
    ///
    /// let unit = Unit::file("saxpy.cu").instantiate("saxpy<float>");
    /// for used in unit.emit("gfx942", Listing::Isa, "saxpy.s")? {
    ///     println!("{}: {} registers", used.kernel, used.registers);
    /// }
    /// # Ok::<(), anywarp_build::Error>(())
    /// ```
    pub fn emit(
        &self,
        target: &str,
        listing: Listing,
        path: impl AsRef<Path>,
    ) -> Result<Vec<Resources>> {
        self.write_listing(target, listing, path.as_ref()).map_err(Error)
    }

    fn write_listing(
        &self,
        target: &str,
        listing: Listing,
        path: &Path,
    ) -> anywarp_hal::Result<Vec<Resources>> {
        let (target, program) = (target.parse()?, Program::new(self.source.clone()));
        let listing = match listing {
            Listing::Ptx => compile::Listing::Ptx,
            Listing::Isa => compile::Listing::Isa,
            Listing::LlvmIr => compile::Listing::LlvmIr,
        };
        let (text, used) = (program.list(&target, &[], listing)?, program.resources(&target, &[])?);
        if program.has_read(path) {
            return Err(invalid(format!(
                "{} is one of the source files; choose another output",
                path.display()
            )));
        }
        write(path, text)?;
        let used = used.into_iter().map(|used| Resources {
            kernel: used.kernel,
            registers: used.registers,
            shared_memory: used.shared,
            local_memory: used.local,
            spilled_bytes: used.spilled,
        });
        Ok(used.collect())
    }
}
