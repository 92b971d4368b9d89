//! What a build script asks for, and the files that come of it.

use crate::compile::{self, Plan, Wanted};
use crate::error::{invalid, write};
use crate::{Error, Result, Unit, bindings, cargo};
use anywarp_code::Bundle;
use anywarp_hal::{self as hal, Cause};
use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Kernel files and their targets. [`run`](Self::run) writes `kernels.bundle` and `kernels.rs` in
/// `OUT_DIR`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Build {
    units: Vec<Unit>,
    folders: Vec<PathBuf>,
    /// Each with whether it is required.
    targets: Vec<(String, bool)>,
    defines: Vec<(String, String)>,
    include_dirs: Vec<PathBuf>,
    embeds_source: bool,
    name: String,
    out_dir: Option<PathBuf>,
}

impl Default for Build {
    fn default() -> Self {
        Self::new()
    }
}

impl Build {
    /// No files, and no targets.
    pub fn new() -> Self {
        Self {
            units: Vec::new(),
            folders: Vec::new(),
            targets: Vec::new(),
            defines: Vec::new(),
            include_dirs: Vec::new(),
            embeds_source: true,
            name: "kernels".into(),
            out_dir: None,
        }
    }

    /// Adds a file, by its path from the package's root.
    pub fn file(self, path: impl Into<PathBuf>) -> Self {
        self.unit(Unit::file(path))
    }

    /// Adds a file that has template instances, linked files or options of its own.
    pub fn unit(mut self, unit: Unit) -> Self {
        self.units.push(unit);
        self
    }

    /// Adds each `.cu` and `.hip` file directly in a folder, except those that a [`Unit`] names.
    pub fn folder(mut self, path: impl Into<PathBuf>) -> Self {
        self.folders.push(path.into());
        self
    }

    /// Compiles for these targets: `cpu`, NVIDIA's such as `sm_90`, or `compute_90` for PTX, and
    /// AMD's such as `gfx942`. One whose compiler is missing gives a warning, and is compiled at
    /// run time.
    pub fn targets(mut self, targets: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.targets.extend(targets.into_iter().map(|target| (target.into(), false)));
        self
    }

    /// Like [`targets`](Self::targets), but a missing compiler fails the build.
    pub fn require(mut self, targets: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.targets.extend(targets.into_iter().map(|target| (target.into(), true)));
        self
    }

    /// Defines a macro for every file.
    pub fn define(mut self, name: impl Into<String>, value: impl Display) -> Self {
        self.defines.push((name.into(), value.to_string()));
        self
    }

    /// Looks for every file's headers in this folder too.
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.include_dirs.push(folder.into());
        self
    }

    /// Whether the bundle holds the source, for devices that it has no code for. It does by
    /// default; without it, every target is required.
    pub fn embed_source(mut self, on: bool) -> Self {
        self.embeds_source = on;
        self
    }

    /// Names the two files something other than `kernels`, for a crate with several bundles.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Writes in this folder instead of `OUT_DIR`.
    pub fn out_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.out_dir = Some(folder.into());
        self
    }

    /// Compiles what has changed, and writes the bundle and its bindings. On failure it has cargo
    /// show the error, and ends the process.
    pub fn run(self) {
        if let Err(error) = self.try_run() {
            cargo::error(&error);
            std::process::exit(1);
        }
    }

    /// Like [`run`](Self::run), but returns the error.
    pub fn try_run(self) -> Result<()> {
        self.produce().map_err(Error)
    }

    fn produce(&self) -> hal::Result<()> {
        let started = SystemTime::now();
        let out = self.out_dir.clone().or_else(|| std::env::var_os("OUT_DIR").map(PathBuf::from));
        let out = out.ok_or_else(|| {
            invalid("OUT_DIR is not set; call this from build.rs, or give `out_dir`")
        })?;
        if self.name.is_empty()
            || !self.name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        {
            return Err(invalid(format!(
                "{:?} can't name a bundle; use letters, digits, `_` and `-`",
                self.name
            )));
        }
        cargo::start();
        let file = |extension: &str| out.join(format!("{}.{extension}", self.name));
        let plan = Plan {
            targets: self.wanted()?,
            embeds_source: self.embeds_source,
            store: file("cache"),
        };
        let built = compile::all(&self.all_units()?, &plan)?;
        let units: Vec<_> = built.iter().map(|unit| (&*unit.name, &unit.bundled)).collect();
        write(&file("bundle"), Bundle::write(&units)?)?;
        write(&file("rs"), bindings::write(&self.name, &built))?;
        prune(&plan.store, started);
        Ok(())
    }

    fn wanted(&self) -> hal::Result<Vec<Wanted>> {
        let mut wanted: Vec<Wanted> = Vec::new();
        for (name, is_required) in &self.targets {
            let (target, is_required) = (name.parse()?, *is_required || !self.embeds_source);
            match wanted.iter_mut().find(|seen| seen.target == target) {
                Some(seen) => seen.is_required |= is_required,
                None => wanted.push(Wanted { target, is_required }),
            }
        }
        if wanted.is_empty() && !self.embeds_source {
            return Err(invalid("the bundle would hold neither code nor source; give it targets"));
        }
        Ok(wanted)
    }

    fn all_units(&self) -> hal::Result<Vec<Unit>> {
        let mut units = self.units.clone();
        let named =
            self.units.iter().flat_map(|unit| unit.source.linked.iter().chain([&unit.path]));
        let named: Vec<_> = named.filter_map(|path| path.canonicalize().ok()).collect();
        for folder in &self.folders {
            cargo::watch(folder);
            let is_new =
                |path: &PathBuf| !path.canonicalize().is_ok_and(|path| named.contains(&path));
            units.extend(kernel_files(folder)?.into_iter().filter(is_new).map(Unit::file));
        }
        let mut paths = HashMap::new();
        for Unit { name, path, source } in &mut units {
            if let Some(other) = paths.insert(name.clone(), path.clone()) {
                let (one, other) = (path.display(), other.display());
                return Err(invalid(format!(
                    "{other} and {one} are both called `{name}`; rename one with `Unit::name`"
                )));
            }
            source.defines.splice(..0, self.defines.iter().cloned());
            source.include_dirs.extend(self.include_dirs.iter().cloned());
        }
        if units.is_empty() {
            return Err(invalid(
                "there is nothing to compile; add a file, or a folder with .cu or .hip files",
            ));
        }
        Ok(units)
    }
}

fn kernel_files(folder: &Path) -> hal::Result<Vec<PathBuf>> {
    let entries =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|error| {
        hal::Error::new(Cause::Io, format!("can't list {}: {error}", folder.display()))
    })?;
    // Editors and macOS leave hidden files with the same extension.
    let is_hidden = |path: &Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    files.retain(|path| {
        path.extension().is_some_and(|extension| extension == "cu" || extension == "hip")
            && !is_hidden(path)
    });
    files.sort();
    Ok(files)
}

/// Deletes the code that this build neither made nor used.
fn prune(store: &Path, started: SystemTime) {
    // Some file systems round a time down by up to two seconds.
    let limit = started - Duration::from_secs(2);
    for entry in store.read_dir().into_iter().flatten().flatten() {
        if entry.metadata().and_then(|found| found.modified()).is_ok_and(|used| used < limit) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}
