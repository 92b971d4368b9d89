//! What a compilation needs of a target's compiler.

use crate::cccl::Cccl;
use crate::scratch::Scratch;
use anywarp_code::Options;
use anywarp_front::Unit;
use anywarp_hal::Result;
use anywarp_hal::overlap::Start;
use std::path::PathBuf;

/// A readable form of compiled code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// NVIDIA's virtual assembly.
    Ptx,
    /// The target's own assembly.
    Isa,
    /// LLVM's intermediate form.
    LlvmIr,
}

/// One run of a compiler.
pub(crate) struct Job<'a> {
    pub(crate) unit: &'a Unit,
    /// All that the compiler is given.
    pub(crate) text: &'a str,
    pub(crate) fast_math: bool,
    /// Whether products are fused is for the unit to say, since its source can forbid that too.
    pub(crate) options: Options,
    /// Whether clang is to read a template's body only once it is instantiated, as nvcc does.
    pub(crate) parses_late: bool,
    /// Whether the log must tell what each kernel takes, where the code object doesn't.
    pub(crate) reports_resources: bool,
    /// Whether only the signatures will be read, so that the image needn't run.
    pub(crate) describes_only: bool,
    /// What the unit includes of a CCCL that isn't among the toolchain's own folders.
    pub(crate) cccl: Option<&'a Cccl>,
    pub(crate) scratch: &'a Scratch,
}

/// Where a unit's signature tables are.
pub(crate) enum Tables {
    /// In the image, which is an ELF file.
    InImage,
    Elf(Vec<u8>),
    Ptx(Box<anywarp_ptx::Module>),
}

/// What a compiler made.
pub(crate) struct Object {
    /// What the back end loads.
    pub(crate) image: Vec<u8>,
    pub(crate) tables: Tables,
    /// The symbol of each of the unit's kernels, and then of each of its globals.
    pub(crate) symbols: Vec<String>,
    /// How soon each kernel may start. It is empty if all start in turn.
    pub(crate) starts: Vec<Start>,
    pub(crate) log: String,
}

/// A compiler, set up for one target.
pub(crate) trait Toolchain {
    /// The CUDA version that source is told of, and the folders of the vendor's headers in use.
    fn dialect(&self) -> ((u32, u32), &[PathBuf]);
    /// The CCCL that it is to be given, or the remedy for a kernel that needs one. `named` is the user's.
    fn cccl(&self, named: Option<Cccl>) -> std::result::Result<Cccl, &'static str>;
    /// Whether it compiles to PTX, for the CPU or for AMD.
    fn is_through_ptx(&self) -> bool {
        false
    }
    /// Everything besides the job that decides the output. It must start no compiler.
    fn identity(&self) -> String;
    /// The unit's code as this compiler takes it, to follow the preamble.
    fn body(&self, unit: &Unit) -> String;
    fn build(&self, job: &Job<'_>) -> Result<Object>;
    /// `None` if this compiler has no such listing.
    fn list(&self, job: &Job<'_>, listing: Listing) -> Result<Option<String>>;
}
