//! The kernel file that a command is given, and the options for compiling it.

use crate::output::Usage;
use anyhow::{Context as _, Result, bail};
use anywarp::{Device, ErrorKind};
use anywarp_code::{Bundle, Options, Origin, Source, vendor};
use anywarp_compile::Program;
use std::io::Read as _;
use std::path::{Path, PathBuf};

/// How much of a file is read to tell what it is.
const SNIFF: u64 = 1 << 16;

#[derive(clap::Args)]
#[command(next_help_heading = "Compiling")]
pub struct Compiling {
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Look for headers in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Link this file's device code in; repeatable
    #[arg(long = "link", value_name = "FILE")]
    linked: Vec<PathBuf>,
    /// The __CUDA_ARCH__ that code sees on devices other than NVIDIA's [default: 800]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(100..10_000))]
    cuda_arch: Option<u32>,
    /// Trade accuracy for speed
    #[arg(long)]
    fast_math: bool,
    /// The language [default: c++17]
    #[arg(long = "std", value_name = "c++17|c++20", value_parser = ["c++17", "c++20"], hide_possible_values = true)]
    standard: Option<String>,
    /// Round each product and each sum apart
    #[arg(long)]
    no_fusing: bool,
    /// Take subnormal floats for zero
    #[arg(long)]
    flush_to_zero: bool,
    /// Give a GPU's thread at most so many registers
    #[arg(long, value_name = "N")]
    max_registers: Option<u32>,
    /// Put line numbers in a GPU's code, for a profiler
    #[arg(long)]
    line_info: bool,
}

impl Compiling {
    pub fn defines(&self) -> impl Iterator<Item = (&str, &str)> {
        self.defines.iter().map(|define| define.split_once('=').unwrap_or((define, "1")))
    }

    /// Like [`precompiled`], and refuses to link anything to such code.
    pub fn precompiled(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        let code = precompiled(path)?;
        if code.is_some() && !self.linked.is_empty() {
            bail!(Usage(format!(
                "{} is compiled already, so --link can't add to it; give its source",
                path.display()
            )));
        }
        Ok(code)
    }

    fn options(&self) -> Options {
        Options {
            is_cpp20: self.standard.as_deref() == Some("c++20"),
            forbids_fusing: self.no_fusing,
            flushes_to_zero: self.flush_to_zero,
            max_registers: self.max_registers,
            has_lines: self.line_info,
        }
    }

    /// For a context to compile.
    pub fn source(&self, path: &Path) -> anywarp::Source {
        let source = self.source_without_defines(path);
        self.defines().fold(source, |source, (name, value)| source.define(name, value))
    }

    pub fn source_without_defines(&self, path: &Path) -> anywarp::Source {
        let source = anywarp::Source::file(path)
            .fast_math(self.fast_math)
            .cpp20(self.options().is_cpp20)
            .fusing(!self.no_fusing)
            .flush_to_zero(self.flush_to_zero)
            .line_info(self.line_info);
        let source = self.max_registers.into_iter().fold(source, anywarp::Source::max_registers);
        let source = self.include_dirs.iter().fold(source, anywarp::Source::include_dir);
        let source = self.linked.iter().fold(source, anywarp::Source::link);
        self.cuda_arch.into_iter().fold(source, anywarp::Source::cuda_arch)
    }

    /// For compiling with no device.
    pub fn program(&self, path: &Path, instances: Vec<String>) -> Program {
        Program::new(Source {
            defines: self.defines().map(|(name, value)| (name.into(), value.into())).collect(),
            include_dirs: self.include_dirs.clone(),
            linked: self.linked.clone(),
            cuda_arch: self.cuda_arch,
            fast_math: self.fast_math,
            options: self.options(),
            instances,
            ..Source::new(Origin::File(path.into()))
        })
    }
}

/// The device that `--device` names, or else the best.
pub fn device(id: Option<&str>) -> Result<Device> {
    match id.map_or_else(Device::best, Device::get) {
        Err(error) if id.is_some() && error.kind() == ErrorKind::InvalidArgument => {
            bail!(Usage(error.to_string()))
        }
        device => Ok(device?),
    }
}

/// The bytes of a bundle or of vendor code, or `None` for source.
pub fn precompiled(path: &Path) -> Result<Option<Vec<u8>>> {
    let unreadable = || format!("can't read {}", path.display());
    let found = path.metadata().with_context(unreadable)?;
    if found.is_dir() {
        bail!("{} is a folder; name a kernel file in it", path.display());
    }
    // A pipe can be read only once, so it is left to the compiler.
    if !found.is_file() {
        return Ok(None);
    }
    let (mut file, mut bytes) = (std::fs::File::open(path).with_context(unreadable)?, Vec::new());
    file.by_ref().take(SNIFF).read_to_end(&mut bytes).with_context(unreadable)?;
    if !Bundle::is_bundle(&bytes) && !vendor::is_code(&bytes) {
        return Ok(None);
    }
    file.read_to_end(&mut bytes).with_context(unreadable)?;
    Ok(Some(bytes))
}
