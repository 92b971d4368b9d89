//! What `anywarp cc` shares with the route for single kernels: the same clang, and the same meaning for
//! device code.

use super::clang::Clang;
use super::percents;
use super::source::{CHECKED, READING, fusing, optimise, settings, with_gpus_meaning};
use crate::alignment::with_alignment_first;
use crate::cccl::Cccl;
use crate::clang_text::with_dynamic_arrays;
use crate::scratch::Scratch;
use anywarp_hal::{Cause, Error, Result};
use std::path::PathBuf;
use std::process::Command;

const OLDEST: u32 = 19;

/// How a file's device code is compiled.
#[derive(Clone, Copy, Debug)]
pub struct Device {
    /// The GPU that the PTX is for, such as 80.
    pub arch: u32,
    /// Whether it has the tests that the checker can make only with the source's types.
    pub is_checked: bool,
    /// Whether a product and a sum are always rounded apart.
    pub forbids_fusing: bool,
}

impl Device {
    /// PTX 8.0 loads on every driver of CUDA 12. The conversions of fp8 need the next.
    fn features(self) -> [&'static str; 4] {
        ["-Xclang", "-target-feature", "-Xclang", if self.arch < 89 { "+ptx80" } else { "+ptx81" }]
    }
}

/// A clang that can compile whole programs, with a temporary folder for its files.
#[allow(missing_debug_implementations)]
pub struct Compiler {
    clang: Clang,
    scratch: Scratch,
}

impl Compiler {
    /// It fails, with the remedy, if there is none.
    pub fn find() -> Result<Self> {
        let found = Clang::newest().filter(|it| it.version >= OLDEST);
        let clang = Clang::find().ok().filter(|it| it.version >= OLDEST).or(found).ok_or_else(|| {
            let other = Clang::newest().map_or("none".into(), |it| format!("only version {}", it.version));
            let message = format!("`anywarp cc` needs clang {OLDEST} or later, and {other} was found; install clang-{OLDEST}");
            Error::new(Cause::Unavailable, message)
        })?;
        Ok(Self { clang, scratch: Scratch::empty()? })
    }

    /// clang, with no options.
    pub fn command(&self) -> Command {
        self.clang.command()
    }

    /// Text that changes when it or its options do.
    pub fn identity(&self) -> String {
        settings(&self.clang)
    }

    /// The path of a temporary file.
    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path(name)
    }

    /// Writes one.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        self.scratch.write(name, bytes)
    }

    /// The first run over device code, which writes LLVM's text form. It has no input or output yet.
    pub fn reading(&self, device: Device) -> Command {
        let mut command = self.command();
        command
            .args(READING)
            .args(device.features())
            .arg(format!("--cuda-gpu-arch=sm_{}", device.arch));
        command.args([
            "-O3",
            "-S",
            fusing(device.forbids_fusing),
            "-Xclang",
            "-no-enable-noundef-analysis",
            // By default, complex products and quotients call a library that devices lack.
            "-fcomplex-arithmetic=improved",
        ]);
        // Any program may be run under the checker, so none has a load moved out of its `if`.
        command.args(if device.is_checked { CHECKED } else { &["-Xclang", "-fsanitize=thread"] });
        command
    }

    /// The second run.
    pub fn ptx(&self, text: &str, device: Device) -> Result<String> {
        let arch = format!("sm_{}", device.arch);
        let more = [["-Xclang", "-target-cpu", "-Xclang", &arch], device.features()].concat();
        optimise(
            &self.clang,
            &with_gpus_meaning(text, device.is_checked),
            device.forbids_fusing,
            &more,
            &self.scratch,
        )
    }
}

/// A preprocessed file as clang will take it, as far as respelling goes. `log` is what clang said of it.
pub fn respelled(text: &str, log: &str) -> Result<String> {
    anywarp_front::preprocessed::respell(text, log, |unit| {
        percents::doubled(with_dynamic_arrays(with_alignment_first(unit)))
    })
}

/// The real paths of the folders of the CCCL that is installed, if one is.
pub fn installed_cccl() -> Vec<PathBuf> {
    Cccl::installed()
        .into_iter()
        .flat_map(|it| it.folders)
        .map(|it| it.canonicalize().unwrap_or(it))
        .collect()
}
