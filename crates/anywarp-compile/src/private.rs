//! Creates files and folders that only their owner can use.

use std::hash::{BuildHasher as _, RandomState};
use std::path::Path;
use std::{fs, io};

/// A name that nobody can guess.
pub(crate) fn random_name(prefix: &str) -> String {
    format!("{prefix}{:016x}", RandomState::new().hash_one(std::process::id()))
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
