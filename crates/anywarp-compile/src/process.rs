//! Finds and runs the programs that a toolchain needs.

use crate::scratch::Scratch;
use anywarp_hal::{Cause, Error, Result};
use std::ffi::{CString, c_char};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The program at `name` if that is a path, or else in `first` or on `PATH`. The current folder is
/// never searched.
pub(crate) fn find_program(
    name: &Path,
    first: impl IntoIterator<Item = PathBuf>,
) -> Option<PathBuf> {
    if name.components().count() > 1 {
        return std::path::absolute(name).ok().filter(|path| path.is_file());
    }
    let mut file = name.as_os_str().to_owned();
    if name.extension().is_none() {
        file.push(std::env::consts::EXE_SUFFIX);
    }
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = first.into_iter().chain(std::env::split_paths(&path));
    folders
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(&file))
        .find(|path| path.is_file())
}

/// Text that changes when the file does.
pub(crate) fn file_stamp(path: &Path) -> String {
    let found = path.metadata().ok().map(|found| (found.len(), found.modified().ok()));
    format!("{:?} {found:?}", path.canonicalize().as_deref().unwrap_or(path))
}

pub(crate) struct Output {
    pub(crate) stdout: String,
    pub(crate) log: String,
}

/// Runs a command to its end. If it fails, the error's message is what it wrote to stderr.
pub(crate) fn run(command: &mut Command, scratch: &Scratch) -> Result<Output> {
    let name = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output();
    let output = output
        .map_err(|error| Error::new(Cause::Unavailable, format!("can't run {name}: {error}")))?;
    let log = scratch.tidy_log(&String::from_utf8_lossy(&output.stderr));
    match output.status.success() {
        true => Ok(Output { stdout: String::from_utf8_lossy(&output.stdout).into_owned(), log }),
        false if log.is_empty() => {
            Err(Error::new(Cause::Compile, format!("{name} failed with {}", output.status)))
        }
        false => Err(Error::new(Cause::Compile, log)),
    }
}

/// Texts as a compiler library takes them.
pub(crate) fn c_strings(texts: impl IntoIterator<Item = String>) -> Result<Vec<CString>> {
    let convert = |text| {
        CString::new(text).map_err(|_| Error::new(Cause::Invalid, "source can't hold a zero byte"))
    };
    texts.into_iter().map(convert).collect()
}

/// Output that a compiler library hands over in two calls: `size` tells how many bytes `get` then
/// writes, perhaps with a final zero after them.
pub(crate) fn sized_output(
    size: impl FnOnce(&mut usize) -> Result<()>,
    get: impl FnOnce(*mut c_char) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut len = 0;
    size(&mut len)?;
    let mut bytes = vec![0u8; len + 1];
    get(bytes.as_mut_ptr().cast())?;
    bytes.truncate(len);
    Ok(bytes)
}

pub(crate) fn c_text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned()
}
