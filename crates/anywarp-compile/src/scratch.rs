//! The temporary folder of one compilation.
//!
//! A process that is killed can't remove its folder, and a library must not take over signals. So
//! the owner holds a lock on a file in the folder, which the system releases however the process
//! ends, and each compilation first removes this user's folders whose lock is free.

use crate::headers::{HEADERS, Root};
use anywarp_code::private;
use anywarp_hal::{Cause, Error, Result};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

const PREFIX: &str = "anywarp-";
/// How many random characters follow the prefix in a folder's name.
const RANDOM: usize = 16;
const LOCK: &str = "anywarp.lock";
/// The lock file's name until it is locked, so that a sweep never finds it free in a folder in use.
const NEW_LOCK: &str = "anywarp.lock.new";
/// A folder with no lock file is taken for abandoned at this age, which no compilation reaches.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// A private folder that holds the headers and a compiler's files, and goes when it is dropped.
pub(crate) struct Scratch {
    folder: PathBuf,
    /// `None` on a file system that has no locks.
    lock: Option<fs::File>,
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = remove_contents(&self.folder);
        // Windows and NFS can't remove a folder while a file in it is open.
        self.lock = None;
        let _ = fs::remove_dir_all(&self.folder);
    }
}

impl Scratch {
    /// One without the headers.
    pub(crate) fn empty() -> Result<Self> {
        let parent = std::path::absolute(std::env::temp_dir()).map_err(unwritable)?;
        sweep(&parent);
        Self::empty_in(&parent).map_err(unwritable)
    }

    pub(crate) fn new() -> Result<Self> {
        let scratch = Self::empty()?;
        for (name, text) in HEADERS.0 {
            scratch.write(name, text.as_bytes())?;
        }
        Ok(scratch)
    }

    fn empty_in(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(PREFIX).rand_bytes(RANDOM).tempdir_in(parent)?.keep();
        let mut scratch = Self { folder, lock: None };
        let lock = fs::File::create_new(scratch.path(NEW_LOCK))?;
        if lock.try_lock().is_ok() {
            fs::rename(scratch.path(NEW_LOCK), scratch.path(LOCK))?;
            scratch.lock = Some(lock);
        }
        Ok(scratch)
    }

    /// The folder to give the compiler for `root`.
    pub(crate) fn include(&self, root: Root) -> PathBuf {
        self.path(root.folder())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.path(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritable)?;
        fs::write(&path, bytes).map_err(unwritable).map(|()| path)
    }

    /// Makes `name` lead to another folder, unless it does already.
    pub(crate) fn link(&self, name: &Path, to: &Path) -> Result<()> {
        #[cfg(unix)]
        use std::os::unix::fs::symlink;
        #[cfg(windows)]
        use std::os::windows::fs::symlink_dir as symlink;
        let path = self.folder.join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritable)?;
        if path.is_symlink() { Ok(()) } else { symlink(to, path).map_err(unwritable) }
    }

    pub(crate) fn read(&self, name: &str) -> Result<Vec<u8>> {
        fs::read(self.path(name)).map_err(|error| {
            Error::new(
                Cause::Compile,
                format!("the compiler succeeded but left no output: {error}"),
            )
        })
    }

    /// A compiler's messages, without this folder's name in them.
    pub(crate) fn tidy_log(&self, log: &str) -> String {
        log.replace(&*self.folder.to_string_lossy(), "<anywarp>").trim().to_owned()
    }
}

fn unwritable(error: io::Error) -> Error {
    let folder = std::env::temp_dir();
    let message =
        format!("can't write in {}: {error}; set TMPDIR to a folder with room", folder.display());
    Error::new(Cause::Io, message)
}

/// Removes the folders in `parent` that this user's dead processes left. One that can't be removed
/// now is met again by the next sweep.
fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        // `DirEntry::metadata` doesn't follow a link, so nobody can lead the sweep elsewhere.
        if let Some(random) = entry.file_name().as_encoded_bytes().strip_prefix(PREFIX.as_bytes())
            && random.len() == RANDOM
            && random.iter().all(u8::is_ascii_alphanumeric)
            && let Ok(found) = entry.metadata()
            && found.is_dir()
            && private::is_ours(&found)
            && is_abandoned(&entry.path(), &found)
        {
            let folder = entry.path();
            let _ = remove_contents(&folder).and_then(|()| fs::remove_dir_all(&folder));
        }
    }
}

fn is_abandoned(folder: &Path, found: &fs::Metadata) -> bool {
    // NFS locks only a file that is open for writing.
    if let Ok(lock) = fs::File::options().write(true).open(folder.join(LOCK)) {
        return lock.try_lock().is_ok();
    }
    // There is no lock file: the owner couldn't lock, died first, or was a release that took no
    // lock. A name is too little to delete by, so the folder must also be old and hold what one of
    // ours would.
    let age = found.modified().ok().and_then(|time| time.elapsed().ok());
    let looks_ours = || {
        folder.join(NEW_LOCK).exists()
            || folder.join("core/anywarp").is_dir()
            || fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
    };
    age.is_some_and(|age| age > ABANDONED_AFTER) && looks_ours()
}

/// Removes all but the lock file, by which a sweep knows the folder if this is cut short.
fn remove_contents(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            fs::remove_dir_all(entry.path())?;
        } else if entry.file_name() != LOCK {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::time::SystemTime;

    #[test]
    fn sweep_removes_only_abandoned_folders() -> io::Result<()> {
        let root = tempfile::tempdir()?;
        let make = |name: &str, file: &str, age: Duration| {
            let (folder, path) = (root.path().join(name), root.path().join(name).join(file));
            private::create_folder(path.parent().unwrap())?;
            fs::write(path, "")?;
            fs::File::open(&folder)?.set_modified(SystemTime::now() - age).map(|()| folder)
        };
        let (new, old) = (Duration::ZERO, 2 * ABANDONED_AFTER);
        let gone = [
            make("anywarp-0000000000000001", LOCK, new)?,
            make("anywarp-0000000000000002", NEW_LOCK, old)?,
            make("anywarp-0000000000000003", "core/anywarp/a.h", old)?,
        ];
        let in_use = Scratch::empty_in(root.path())?;
        fs::File::open(&in_use.folder)?.set_modified(SystemTime::now() - old)?;
        let linked = make("anywarp-main", LOCK, old)?;
        std::os::unix::fs::symlink(&linked, root.path().join("anywarp-0000000000000004"))?;
        let kept = [
            in_use.path(LOCK),
            linked.join(LOCK),
            make("anywarp-0000000000000005", NEW_LOCK, new)?,
            make("anywarp-0000000000000006", "core/anywarp/a.h", new)?,
            make("anywarp-0000000000000007", "notes.txt", old)?,
        ];
        sweep(root.path());
        gone.iter().for_each(|path| assert!(!path.exists(), "{path:?}"));
        kept.iter().for_each(|path| assert!(path.exists(), "{path:?}"));

        let folder = in_use.folder.clone();
        drop(in_use);
        assert!(!folder.exists());
        Ok(())
    }
}
