//! Keeps a command's outputs off its inputs, by whatever path or link the two are named.

use crate::run::argument;
use anyhow::{Result, bail, ensure};
use anywarp_code::{Origin, Target, text};
use anywarp_compile::Program;
use std::path::{Path, PathBuf};

/// Fails if `output` is one of `inputs`, which `what` describes.
pub fn check(output: &Path, inputs: &[impl AsRef<Path>], what: &str) -> Result<()> {
    // Only an ordinary file has contents to lose, and opening a pipe to compare it would block.
    let is_output = |input: &&Path| {
        input.is_file() && same_file::is_same_file(input, output).is_ok_and(|is_same| is_same)
    };
    let mut inputs = inputs.iter().map(AsRef::as_ref).filter(|_| is_file(output));
    match inputs.find(is_output) {
        None => Ok(()),
        Some(input) => {
            let alias = if input == output { "" } else { &format!(" {},", input.display()) };
            bail!("{} is{alias} one of {what}; choose another output", output.display())
        }
    }
}

/// Whether an output would replace a file. `-` is stdout, even beside a file of that name.
pub fn is_file(output: &Path) -> bool {
    output.as_os_str() != "-" && output.is_file()
}

/// What a command that launches a kernel reads.
pub struct Inputs<'a> {
    /// Its main file may hold compiled code.
    pub program: Program,
    /// The device's architecture, which may decide the headers that are included.
    pub arch: &'a str,
    /// The kernel's arguments, any of which may name a file.
    pub arguments: &'a [String],
}

impl Inputs<'_> {
    /// Fails if one of `saves`, or the trace that `ANYWARP_TRACE` names, is an input. Call it
    /// before making a context, which starts the trace.
    pub fn check(&self, saves: &[&Path]) -> Result<()> {
        let trace = std::env::var_os("ANYWARP_TRACE").map(PathBuf::from);
        let outputs = saves.iter().copied().chain(trace.as_deref());
        let existing = Vec::from_iter(outputs.filter(|output| is_file(output)));
        if existing.is_empty() {
            return Ok(());
        }
        let mut sources = self.named();
        let is_piped = sources.iter().any(|path| is_pipe(path));
        if !is_piped {
            sources.extend(self.included());
        }
        let arrays = Vec::from_iter(self.arguments.iter().map(|text| argument::as_path(text)));
        for output in existing {
            check(output, &sources, "the source files")?;
            check(output, &arrays, "the kernel's arguments")?;
        }
        // A pipe can be read only once, so a piped source's headers aren't known. Any output that
        // holds text could be one, unlike an array or a picture from an earlier run. The trace
        // needs no such check, since it replaces only a trace.
        for output in saves.iter().filter(|output| is_piped && is_file(output)) {
            ensure!(
                !std::fs::read(output).is_ok_and(|bytes| text::decode(&bytes).is_some()),
                "{} could be a header of the piped source; delete it, or choose another output",
                output.display()
            );
        }
        Ok(())
    }

    /// The files that the command line names.
    fn named(&self) -> Vec<PathBuf> {
        let source = self.program.source();
        let main = match &source.origin {
            Origin::File(path) => Some(path),
            Origin::Text { .. } => None,
        };
        main.into_iter().chain(&source.linked).cloned().collect()
    }

    /// The files that are read for the device, and for the CPU, which `run` may fall back on.
    fn included(&self) -> Vec<PathBuf> {
        // The compilation that follows gives the same warnings and errors, so these are dropped.
        let level = log::max_level();
        log::set_max_level(log::LevelFilter::Off);
        for target in [self.arch, "cpu"].into_iter().flat_map(str::parse::<Target>) {
            let _ = self.program.read_files(&target);
        }
        log::set_max_level(level);
        self.program.paths()
    }
}

fn is_pipe(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}
