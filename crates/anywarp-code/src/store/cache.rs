//! The disk cache of compiled code.
//!
//! It holds executable code, so it is private to the user, written atomically and verified on
//! reading. It is bounded in size, and no trouble with it ever fails a compilation.

use super::entry::{self, Entry, Key, cache_folder as folder, make_private, read, write};
use super::tuning;
use crate::Code;
use anywarp_hal::{Cause, Error, Result};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::{env, fs, io};

const DEFAULT_LIMIT: u64 = 1 << 30;

/// What the cache holds.
#[derive(Clone, Debug)]
pub struct Info {
    /// Its folder.
    pub path: PathBuf,
    /// How many compiled units.
    pub entries: usize,
    /// Their size together.
    pub bytes: u64,
    /// The size past which the least recently used go.
    pub limit: u64,
}

/// Looks at the cache.
pub fn info() -> Result<Info> {
    let path = folder()?;
    if path.exists() {
        let _ = make_private(path.clone()).map_err(warn_once);
    }
    let entries: Vec<_> = entry::list(&path).filter(|entry| !tuning::is_result(entry)).collect();
    Ok(Info {
        entries: entries.len(),
        bytes: entries.iter().map(|entry| entry.bytes).sum(),
        limit: limit(),
        path,
    })
}

/// The private folder for toolkits that have been laid out, which it creates.
pub fn toolkits() -> Result<PathBuf> {
    let folder = make_private(folder()?.with_file_name("toolkits"));
    folder.map_err(|error| error.note("set ANYWARP_CACHE_DIR to a folder of your own"))
}

/// Deletes every entry, and nothing else.
pub fn clear() -> Result<()> {
    code_entries(&folder()?).iter().try_for_each(|entry| match fs::remove_file(&entry.path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::new(Cause::Io, format!("can't delete {}: {error}", entry.path.display())))
        }
        _ => Ok(()),
    })
}

/// The code that is stored under `key`, or else what `compile` makes, which is then stored.
///
/// `own` is a folder to use in place of the user's cache. Whoever gives it bounds its size.
pub fn get_or_insert(
    key: &Key,
    own: Option<&Path>,
    compile: impl FnOnce() -> Result<Code>,
) -> Result<Code> {
    let folder = match own.map_or_else(folder, |own| Ok(own.into())).and_then(make_private) {
        Ok(folder) => folder,
        Err(error) => {
            warn_once(error);
            return compile();
        }
    };
    let path = folder.join(key.file_name());
    if let Some(code) = read(key, &path) {
        return Ok(code);
    }
    let code = compile()?;
    if insert(key, &folder, &code) && own.is_none() {
        evict(&folder);
    }
    Ok(code)
}

/// Returns whether it was written.
fn insert(key: &Key, folder: &Path, value: &Code) -> bool {
    let warn =
        |error: &io::Error| warn_once(format_args!("can't write in {}: {error}", folder.display()));
    write(key, folder, value).inspect_err(warn).is_ok()
}

fn warn_once(why: impl std::fmt::Display) {
    static WARNED: Once = Once::new();
    WARNED.call_once(|| {
        log::warn!(
            "compiled kernels are not cached: {why}; set ANYWARP_CACHE_DIR to another folder"
        )
    });
}

fn limit() -> u64 {
    env::var("ANYWARP_CACHE_LIMIT")
        .ok()
        .and_then(|bytes| bytes.trim().parse().ok())
        .unwrap_or(DEFAULT_LIMIT)
}

/// The entries that may be deleted. Tuning results are never among them.
fn code_entries(folder: &Path) -> Vec<Entry> {
    entry::list(folder).filter(|entry| !tuning::rescue(entry)).collect()
}

fn evict(folder: &Path) {
    let mut entries = code_entries(folder);
    entries.sort_unstable_by_key(|entry| std::cmp::Reverse(entry.used));
    let (mut total, limit) = (0, limit());
    for entry in entries {
        total += entry.bytes;
        if total > limit {
            let _ = fs::remove_file(entry.path);
        }
    }
}
