//! What a command line asks for.

use anywarp_compile::whole::Device;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Goal {
    #[default]
    Program,
    Object,
    /// PTX, in a file with this extension.
    DeviceCode(&'static str),
    Archive,
    /// The object that nvcc's device link makes. Ours is empty, since that happens as the program runs.
    DeviceLink,
    Preprocessed,
    Version,
    /// The architectures, each with this before its number.
    Architectures(&'static str),
    Help,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Cuda,
    Hip,
    Cpp,
    C,
}

/// What the linker gets, in the order given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    /// With the language that the last `-x` before it named.
    File(PathBuf, Option<Language>),
    Flag(OsString),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Options {
    pub(crate) goal: Goal,
    pub(crate) inputs: Vec<Input>,
    pub(crate) output: Option<PathBuf>,
    pub(crate) output_folder: Option<PathBuf>,
    /// What the last `-x` named.
    pub(crate) language: Option<Language>,
    /// Whether the flags are hipcc's, to which C++ files are HIP.
    pub(crate) is_hipcc: bool,
    /// Whether a flag's value is whole, where nvcc would cut it at commas.
    pub(crate) has_no_lists: bool,
    /// Flags for the preprocessor, on both sides.
    pub(crate) preprocessing: Vec<OsString>,
    /// Flags that ask for a file of dependencies.
    pub(crate) dependencies: Vec<OsString>,
    /// Flags for the host's compiler.
    pub(crate) host: Vec<OsString>,
    pub(crate) host_compiler: Option<PathBuf>,
    pub(crate) standard: Option<String>,
    /// Each that was named, with 0 for the device's own.
    pub(crate) architectures: Vec<u32>,
    pub(crate) is_relocatable: bool,
    pub(crate) is_checked: bool,
    pub(crate) forbids_fusing: bool,
    /// What `--ftz` says, which outweighs `--use_fast_math`.
    pub(crate) flushes_to_zero: Option<bool>,
    pub(crate) has_fast_math: bool,
    /// NVRTC's option, by which a function with no qualifier is the device's.
    pub(crate) is_all_device: bool,
    pub(crate) is_verbose: bool,
    pub(crate) is_dry_run: bool,
    pub(crate) runs: bool,
    pub(crate) run_arguments: Vec<OsString>,
}

/// Whether a file's name is that of an object or a library.
pub(crate) fn is_linkers(path: &Path) -> bool {
    matches!(path.extension().and_then(|it| it.to_str()), Some("o" | "a" | "so"))
        || path.file_name().is_some_and(|it| it.to_string_lossy().contains(".so."))
}

impl Options {
    /// A file has one copy of its device code, so of several architectures one is chosen: the latest that
    /// every device runs, which is 80, or else the earliest. `native` gives the device's own.
    pub(crate) fn arch(&self, native: impl Fn() -> u32) -> u32 {
        let all = Vec::from_iter(
            self.architectures.iter().map(|&it| if it == 0 { native() } else { it }),
        );
        let chosen = all.iter().filter(|&&it| it <= 80).max().or(all.iter().min());
        chosen.map_or(75, |&it| it.min(90))
    }

    /// The instructions of our headers need at least 70.
    pub(crate) fn device(&self, arch: u32) -> Device {
        Device {
            arch: arch.max(70),
            is_checked: self.is_checked,
            forbids_fusing: self.forbids_fusing,
        }
    }

    /// `None` for a file that only the linker reads. nvcc's `-x` is for all files, and hipcc's for those
    /// that follow it, so `preceding` is what the last one before this file named.
    pub(crate) fn language_of(&self, path: &Path, preceding: Option<Language>) -> Option<Language> {
        let by_name = match path.extension().and_then(|it| it.to_str()) {
            _ if is_linkers(path) => return None,
            Some("cu" | "CU") if !self.is_hipcc => Some(Language::Cuda),
            Some("cu" | "CU" | "hip" | "HIP") => Some(Language::Hip),
            Some("cpp" | "cc" | "cxx" | "C" | "c++") => {
                Some(if self.is_hipcc { Language::Hip } else { Language::Cpp })
            }
            Some("c") => Some(Language::C),
            _ => None,
        };
        if self.is_hipcc { preceding } else { self.language }.or(by_name)
    }
}
