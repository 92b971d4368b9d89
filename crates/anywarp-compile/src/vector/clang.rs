//! Finds the newest clang.

use crate::process::{file_stamp, find_program};
use anywarp_hal::{Cause, Error, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

const OLDEST: u32 = 14;
/// Debian and others install each version under a name with its number. Those up to this are tried.
const NEWEST: u32 = 40;

#[derive(Clone)]
pub(crate) struct Clang {
    pub(crate) program: PathBuf,
    /// The words of `CXX` after the first.
    arguments: Vec<String>,
    pub(crate) version: u32,
}

/// The major version of the clang at this path, if it is one.
///
/// It is read from the name of the file that links lead to, such as `clang-19`, or of its folder, such
/// as `llvm-19`. Starting clang to ask would take longer than loading a cached kernel does.
fn version_at(path: &Path) -> Option<u32> {
    let real = path.canonicalize().ok()?;
    let named = |part: &Path| {
        let (name, number) = part.file_name()?.to_str()?.rsplit_once('-')?;
        ["clang", "clang++", "llvm"].contains(&name).then(|| number.parse().ok())?
    };
    let asked = || {
        let output = Command::new(path).arg("-dumpversion").output().ok()?;
        String::from_utf8_lossy(&output.stdout).split('.').next()?.trim().parse().ok()
    };
    real.file_name()?
        .to_str()?
        .contains("clang")
        .then(|| real.ancestors().find_map(named).or_else(asked))?
}

impl Clang {
    /// The newest on `PATH`.
    pub(super) fn newest() -> Option<Self> {
        let numbered =
            (OLDEST..=NEWEST).rev().find_map(|it| find_program(format!("clang-{it}").as_ref(), []));
        let plain = ["clang", "clang++"].map(|name| find_program(name.as_ref(), []));
        let all = plain.into_iter().chain([numbered]).flatten();
        let all = all.filter_map(|program| {
            Some(Self { version: version_at(&program)?, program, arguments: Vec::new() })
        });
        all.max_by_key(|clang| clang.version)
    }

    /// The one that `CXX` names, if that is a clang, and otherwise the newest.
    pub(crate) fn find() -> Result<Self> {
        Self::chosen().or_else(Self::newest).filter(|clang| clang.version >= OLDEST).ok_or_else(|| {
            let message = format!("no clang {OLDEST} or later was found, which PTX and the checker need; install clang");
            Error::new(Cause::Unavailable, message)
        })
    }

    /// Like `find`, unless `CXX` names another compiler, which is then the user's choice for source.
    pub(crate) fn for_source() -> Result<Self> {
        match crate::cpu::chosen() {
            Some(other) if Self::chosen().is_none() => Err(Error::new(
                Cause::Unavailable,
                format!("CXX names {other:?}; unset it, or name a clang"),
            )),
            _ => Self::find(),
        }
    }

    /// The one that `CXX` names, perhaps after a program that wraps it.
    fn chosen() -> Option<Self> {
        let (program, arguments) =
            crate::cpu::locate().ok().filter(|_| crate::cpu::chosen().is_some())?;
        let wrapped = || version_at(&find_program(arguments.first()?.as_ref(), [])?);
        Some(Self { version: version_at(&program).or_else(wrapped)?, program, arguments })
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // The front end parses the compiler's messages, so they must be in English.
        command.args(&self.arguments).env("LC_ALL", "C");
        command
    }

    /// Text that changes when it does.
    pub(crate) fn identity(&self) -> String {
        format!("{} {:?}", file_stamp(&self.program), self.arguments)
    }
}
