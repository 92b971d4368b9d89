//! Passes an id through a file that only its owner can read.

use crate::Id;
use anywarp::{Error, ErrorKind, Result};
use std::fs::{File, Metadata};
use std::io::{self, Read as _, Write as _};
use std::path::Path;
use std::time::{Duration, Instant};
use tempfile::{NamedTempFile, TempPath};

/// Far more than an id takes.
const MAX_BYTES: u64 = 4096;

fn failure(path: &Path, why: impl std::fmt::Display) -> Error {
    Error::custom(ErrorKind::Io, format!("can't pass the id through {}: {why}", path.display()))
}

/// Makes the file appear whole, and removes it when the result is dropped.
pub(crate) fn leave(path: &Path, id: &Id) -> Result<TempPath> {
    let write = || -> io::Result<TempPath> {
        let path = std::path::absolute(path)?;
        let mut file = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        writeln!(file, "{id}")?;
        file.persist_noclobber(&path)?;
        TempPath::try_from_path(path)
    };
    write().map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            failure(path, "it exists; remove it if an earlier job left it, or choose another name")
        }
        _ => failure(path, error),
    })
}

/// Waits for the file, and reads it.
pub(crate) fn collect(path: &Path, deadline: Duration) -> Result<Id> {
    let start = Instant::now();
    loop {
        // The file is checked before it is opened too, since opening a named pipe would block.
        match path.metadata() {
            Ok(metadata) => break check_private(path, &metadata)?,
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(failure(path, error));
            }
            Err(_) if start.elapsed() > deadline => {
                let message = format!(
                    "rank 0 has not left an id at {} within {deadline:?}; check that it was \
                     started, and sees the same folder",
                    path.display()
                );
                return Err(Error::custom(ErrorKind::Peer, message));
            }
            Err(_) => std::thread::sleep(Duration::from_millis(10)),
        }
    }
    let file = File::open(path).map_err(|error| failure(path, error))?;
    check_private(path, &file.metadata().map_err(|error| failure(path, error))?)?;
    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes).map_err(|error| failure(path, error))?;
    String::from_utf8_lossy(&bytes).parse().map_err(|error| failure(path, error))
}

/// Another user's id would have this rank send its data to them.
fn check_private(path: &Path, metadata: &Metadata) -> Result<()> {
    if !metadata.is_file() {
        return Err(failure(path, "it is not a file"));
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt as _;
        // SAFETY: it has no precondition.
        if metadata.uid() != unsafe { libc::geteuid() } || metadata.mode() & 0o077 != 0 {
            return Err(failure(
                path,
                "it is not private to this user; remove it, or `chmod 600` it",
            ));
        }
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::os::unix::fs::PermissionsExt;

    fn id() -> Id {
        Id { engine: "NCCL", bytes: std::array::from_fn(|at| (at * 37) as u8) }
    }

    #[track_caller]
    fn assert_refused<T>(result: Result<T>, text: &str) {
        let message = result.err().expect("an error").to_string();
        assert!(message.contains(text), "{message}");
    }

    #[test]
    fn id_reaches_a_rank_that_was_there_first_and_is_then_removed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a job's é.id");
        let file = std::thread::scope(|scope| {
            let early = scope.spawn(|| collect(&path, Duration::MAX));
            let file = leave(&path, &id()).unwrap();
            assert_eq!(early.join().unwrap().unwrap(), id());
            file
        });
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        drop(file);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn existing_file_is_neither_replaced_nor_removed() {
        let file = NamedTempFile::new().unwrap();
        std::fs::write(&file, "results").unwrap();
        assert_refused(leave(file.path(), &id()), "it exists");
        assert_eq!(std::fs::read(&file).unwrap(), b"results");
    }

    #[test]
    fn only_a_private_file_with_an_id_is_believed() {
        let (file, wait) = (NamedTempFile::new().unwrap(), Duration::ZERO);
        std::fs::write(&file, format!("\u{feff}{}\r\n", id())).unwrap();
        assert_eq!(collect(file.path(), wait).unwrap(), id());
        let text = id().to_string();
        for bad in ["", &text[..200], &text.replace("00", "é"), &text.replace("00", "+0")] {
            std::fs::write(&file, bad).unwrap();
            assert_refused(collect(file.path(), wait), "not a communicator's id");
        }
        file.as_file().set_permissions(PermissionsExt::from_mode(0o644)).unwrap();
        assert_refused(collect(file.path(), wait), "not private");
        assert_refused(collect(Path::new("/"), wait), "not a file");
        assert_refused(collect(&file.path().with_extension("none"), wait), "has not left an id");
    }
}
