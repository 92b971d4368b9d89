//! Creates files and folders that only their owner can use.

use std::ffi::OsStr;
use std::hash::{BuildHasher as _, RandomState};
use std::io::Write as _;
use std::path::Path;
use std::{fs, io};

/// How the names of files that are still being written start.
pub(crate) const UNFINISHED: &str = ".unfinished-";

/// A name that nobody can guess.
pub(crate) fn random_name(prefix: &str) -> String {
    format!("{prefix}{:016x}", RandomState::new().hash_one(std::process::id()))
}

/// Whether [`random_name`] could have given this one.
pub(crate) fn is_random_name(name: &OsStr, prefix: &str) -> bool {
    let digits = name.as_encoded_bytes().strip_prefix(prefix.as_bytes());
    digits.is_some_and(|digits| digits.len() == 16 && digits.iter().all(u8::is_ascii_hexdigit))
}

/// Unless `with_parents` is set, it fails if the folder exists.
pub(crate) fn create_folder(path: &Path, with_parents: bool) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(with_parents).create(path)
}

/// It fails if the file exists.
pub(crate) fn create_file(path: &Path) -> io::Result<fs::File> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

/// Writes a file so that a reader sees all of the old one or all of the new.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let unfinished = path.with_file_name(random_name(UNFINISHED));
    let written = create_file(&unfinished)?.write_all(bytes);
    written
        .and_then(|()| fs::rename(&unfinished, path))
        .inspect_err(|_| drop(fs::remove_file(&unfinished)))
}

/// Whether it is this user's, and nobody else can write it.
#[cfg(unix)]
pub(crate) fn is_ours(found: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt as _;
    // SAFETY: `geteuid` has no preconditions.
    found.uid() == unsafe { libc::geteuid() } && found.mode() & 0o022 == 0
}

#[cfg(not(unix))]
pub(crate) fn is_ours(_: &fs::Metadata) -> bool {
    true
}
