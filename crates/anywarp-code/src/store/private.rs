//! Files and folders that only their owner can use.

use std::io::Write as _;
use std::path::Path;
use std::{fs, io};

/// How the names of files that are still being written start.
pub(super) const UNFINISHED: &str = ".unfinished-";

/// Creates a folder, and those above it, if they don't exist.
pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Writes a file in `folder`, so that a reader sees all of the old one or all of the new.
pub(super) fn replace_file(folder: &Path, name: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::with_prefix_in(UNFINISHED, folder)?;
    file.write_all(bytes)?;
    Ok(file.persist(folder.join(name)).map(drop)?)
}

/// Whether it is this user's, and nobody else can write it.
pub fn is_ours(found: &fs::Metadata) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt as _;
        // SAFETY: `geteuid` has no preconditions.
        found.uid() == unsafe { libc::geteuid() } && found.mode() & 0o022 == 0
    }
    #[cfg(not(unix))]
    {
        _ = found;
        true
    }
}
