//! A source that can be compiled for any target: this crate's way in.

use crate::compilation::Compilation;
use crate::headers::{CUDA_VERSION, HEADERS};
use crate::layout::{Layouts, Prober};
use crate::resources::Resources;
use crate::toolchain::Listing;
use anywarp_code::{BundledUnit, Code, Source, Target};
use anywarp_front::{Dialect, Files, Request};
use anywarp_hal::{Kernel, Result};
use std::path::{Path, PathBuf};

/// What a build script or a listing needs of a compilation, and a running program doesn't.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// The folder that holds compiled code, in place of the user's cache.
    pub cache: Option<PathBuf>,
    /// A kernel whose body needs what the target lacks is compiled to fault, for its signature.
    pub keeps_lacking: bool,
    /// Only the signatures will be read, so no code need be generated.
    pub describes_only: bool,
}

/// A source that can be compiled for any target. Each of its files is read once.
#[derive(Debug)]
pub struct Program {
    files: Files,
    extras: Extras,
}

impl Program {
    /// A program whose files are on disk. Nothing is read yet.
    pub fn new(source: Source) -> Self {
        Self { files: Files::new(source), extras: Extras::default() }
    }

    /// The source that a bundle's unit carries, if it does.
    pub fn of_unit(unit: &BundledUnit) -> Option<Self> {
        let files = Files::from_embedded(unit.source()?.clone());
        Some(Self { files, extras: Extras::default() })
    }

    /// This program, to be compiled as `extras` say.
    #[must_use]
    pub fn with(self, extras: Extras) -> Self {
        Self { extras, ..self }
    }

    /// What was asked for.
    pub fn source(&self) -> &Source {
        self.files.source()
    }

    /// The files that have been read from disk.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.files.paths()
    }

    /// Whether `path` is an ordinary file that has been read, under any name or link.
    pub fn has_read(&self, path: &Path) -> bool {
        // Comparing opens both, which for a pipe would block.
        let is_it = |read: &PathBuf| {
            read.is_file() && same_file::is_same_file(read, path).is_ok_and(|is_same| is_same)
        };
        path.is_file() && self.paths().iter().any(is_it)
    }

    /// Reads the files that the source includes for `target`, with no compiler.
    pub fn read_files(&self, target: &Target) -> Result<()> {
        let dialect = Dialect {
            refusal: None,
            target,
            cuda: CUDA_VERSION,
            toolkit: &[],
            cccl: Err(""),
            headers: HEADERS,
            is_through_ptx: false,
        };
        anywarp_front::read_files(&self.files, &dialect)
    }

    /// Text that changes with the options, and with any file that can be read for `target`. Tuning
    /// results are stored under it, so it is the same in every release.
    pub fn fingerprint(&self, target: &Target) -> String {
        let _ = self.read_files(target);
        self.files.fingerprint()
    }

    /// Compiles the source and its listed instances, or takes the result from the cache.
    pub fn compile(&self, target: &Target) -> Result<Code> {
        self.compile_only(target, &[])
    }

    /// Like [`compile`](Self::compile), for only these kernels and instances if any are named.
    pub fn compile_only(&self, target: &Target, only: &[String]) -> Result<Code> {
        let with_fields = |code, tokens: &[_]| self.prober(target).add_fields(code, tokens);
        self.compilation(target, only)?.code(self.extras.cache.as_deref(), &with_fields)
    }

    /// What [`compile_only`](Self::compile_only) compiles, in a readable form.
    pub fn list(&self, target: &Target, only: &[String], listing: Listing) -> Result<String> {
        self.compilation(target, only)?.listing(listing)
    }

    /// What each kernel that `only` selects takes of a GPU. The CPU has no such limits, and gives
    /// none.
    pub fn resources(&self, target: &Target, only: &[String]) -> Result<Vec<Resources>> {
        match target {
            Target::Cpu(_) => Ok(Vec::new()),
            _ => self.compilation(target, only)?.resources(),
        }
    }

    /// Adds the structs that these kernels take, and those that they hold or point to.
    pub fn add_layouts(&self, kernels: &[Kernel], target: &Target, known: &mut Layouts) {
        self.prober(target).add_layouts(kernels, known);
    }

    /// Bundles code that was compiled from it, and its source if `embed_source` is set.
    pub fn bundle(&self, codes: Vec<(Target, Code)>, embed_source: bool) -> BundledUnit {
        let embed = || {
            // The embedded source must hold the files that other targets include too. An error is
            // ignored, since compiling for that target later would report it.
            for target in ["cpu", "sm_75", "sm_90", "sm_120", "gfx90a", "gfx1100"] {
                let _ = target.parse().and_then(|target| self.read_files(&target));
            }
            self.files.to_embedded()
        };
        BundledUnit::new(codes, embed_source.then(embed))
    }

    fn compilation<'a>(
        &'a self,
        target: &'a Target,
        only: &'a [String],
    ) -> Result<Compilation<'a>> {
        let Extras { keeps_lacking, describes_only, .. } = self.extras;
        let request = Request { only, epilogue: "", keeps_lacking, describes_only };
        Compilation::new(&self.files, target, request)
    }

    fn prober<'a>(&'a self, target: &'a Target) -> Prober<'a> {
        Prober { files: &self.files, target, cache: self.extras.cache.as_deref() }
    }
}
