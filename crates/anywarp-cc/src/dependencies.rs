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

/// Both passes' rules for one target, as one, since CMake reads only the first. The empty rules of `-MP` follow.
pub(crate) fn merged(hosts: &[u8], devices: &[u8]) -> Vec<u8> {
    let end = |rules: &[u8]| {
        rules.windows(2).position(|it| it[0] != b'\\' && it[1] == b'\n').map(|it| it + 1)
    };
    let colon = devices.windows(2).position(|it| it == b": ").filter(|_| hosts != devices);
    match (end(hosts), colon) {
        (Some(end), Some(colon)) => {
            [&hosts[..end], b" \\\n ", &devices[colon + 1..], &hosts[end + 1..]].concat()
        }
        _ => hosts.into(),
    }
}

/// The rules that the device's pass has written to a file, which the host's is about to replace. Each side may
/// include headers that the other doesn't.
pub(crate) struct Written<'a>(Option<(&'a Path, Vec<u8>)>);

impl<'a> Written<'a> {
    pub(crate) fn by(flags: &'a [OsString]) -> Self {
        let file = flags.windows(2).rfind(|it| it[0] == "-MF").map(|it| Path::new(&it[1]));
        Self(file.filter(|it| it.is_file()).and_then(|it| Some((it, fs::read(it).ok()?))))
    }

    /// Merges them with the host's.
    pub(crate) fn add_back(self) -> Result<()> {
        let Some((file, devices)) = self.0 else { return Ok(()) };
        let add = |hosts: Vec<u8>| fs::write(file, merged(&hosts, &devices));
        fs::read(file).and_then(add).map_err(|error| {
            Error::new(Cause::Io, format!("can't write {}: {error}", file.display()))
        })
    }
}
