//! The rules that tell a build system which headers a file includes.

use anywarp_hal::{Cause, Error, Result};
use std::ffi::OsString;
use std::fs;
use std::path::Path;

/// The flags that were given, with the target and the file that `-MD` has by default.
pub(crate) fn flags(given: &[OsString], target: &Path, file: &Path) -> Vec<OsString> {
    let (mut flags, has) = (given.to_vec(), |name| given.iter().any(|it| it == name));
    if has("-MD") || has("-MMD") {
        if !has("-MF") {
            flags.extend(["-MF".into(), file.into()]);
        }
        if !has("-MT") && !has("-MQ") {
            flags.extend(["-MQ".into(), target.into()]);
        }
    }
    flags
}

/// The rules that the device's pass has written to a file, which the host's is about to replace. Each side may
/// include headers that the other doesn't.
pub(crate) struct Written<'a>(Option<(&'a Path, Vec<u8>)>);

impl<'a> Written<'a> {
    pub(crate) fn by(flags: &'a [OsString]) -> Self {
        let file = flags.windows(2).rfind(|it| it[0] == "-MF").map(|it| Path::new(&it[1]));
        Self(file.filter(|it| it.is_file()).and_then(|it| Some((it, fs::read(it).ok()?))))
    }

    /// Puts them after the host's. A target may have several rules, and then needs the files of all.
    pub(crate) fn add_back(self) -> Result<()> {
        let Some((file, devices)) = self.0 else { return Ok(()) };
        let add = |hosts| {
            if hosts == devices { Ok(()) } else { fs::write(file, [hosts, devices].concat()) }
        };
        fs::read(file).and_then(add).map_err(|error| {
            Error::new(Cause::Io, format!("can't write {}: {error}", file.display()))
        })
    }
}
