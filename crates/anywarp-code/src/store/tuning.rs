//! The store of tuning results.
//!
//! A result may have taken hours of a GPU, and is tiny, so unlike compiled code it is never evicted
//! or cleared. It outlives releases too, so its file's name and layout are fixed: they are those of
//! a cache entry that holds a list of bytes.
//!
//! The first release kept results in the cache, among the code. `rescue` moves them here.

use super::entry::{self, Entry, Key};
use super::private::{self, is_ours};
use anywarp_hal::Result;
use std::fs;
use std::path::{Path, PathBuf};

/// No result of the first release is larger, so a larger cache entry needn't be opened.
const MAX_OLD_BYTES: u64 = 256;

/// What was last [`remember`]ed under `key`.
pub fn recall(key: &str) -> Option<Vec<u8>> {
    let key = Key::new(&[key.as_bytes()]);
    let read_in = |folder: Result<PathBuf>| {
        let folder = folder.and_then(entry::make_private).ok()?;
        entry::read(&key, &folder.join(key.file_name()))
    };
    if let Some(result) = read_in(folder()) {
        return Some(result);
    }
    for old in entry::cache_folder().iter().flat_map(|cache| entry::list(cache)) {
        rescue(&old);
    }
    // An old result stays in the cache while the store can't be written.
    read_in(folder()).or_else(|| read_in(entry::cache_folder()))
}

/// Keeps a result. If that fails it only warns, since the caller still has the result.
pub fn remember(key: &str, result: Vec<u8>) {
    let write = || -> Result<(), Box<dyn std::error::Error>> {
        let folder = entry::make_private(folder()?)?;
        entry::write(&Key::new(&[key.as_bytes()]), &folder, &result)
            .map_err(|error| format!("can't write in {}: {error}", folder.display()).into())
    };
    if let Err(why) = write() {
        log::warn!("the tuning result is not kept: {why}; set ANYWARP_CACHE_DIR to another folder");
    }
}

/// By default it is among the user's data, since a cache folder is anybody's to empty.
fn folder() -> Result<PathBuf> {
    Ok(entry::root(|home| home.data_dir())?.join("tuning"))
}

/// Whether a cache entry is a tuning result. After its checksum, a result is one list of bytes and
/// nothing else. Code starts with such a list, its image, but always has more after it.
pub(super) fn is_result(old: &Entry) -> bool {
    let is_one_list = |bytes: Vec<u8>| {
        bytes.get(entry::CHECKSUM_BYTES..).and_then(crate::wire::decode::<Vec<u8>>).is_some()
    };
    old.path.extension().is_some()
        && old.bytes <= MAX_OLD_BYTES
        && fs::read(&old.path).is_ok_and(is_one_list)
}

/// Returns whether a cache entry is a result, and if so moves it here. It stays where it is if it
/// can't be copied, or if another user could have planted it.
pub(super) fn rescue(old: &Entry) -> bool {
    let is_trusted = |path: &Path| path.metadata().is_ok_and(|found| is_ours(&found));
    let is_result = is_result(old);
    if is_result
        && old.path.ancestors().take(2).all(is_trusted)
        && let Ok(folder) = folder().and_then(entry::make_private)
        && let Some(name) = old.path.file_name()
    {
        // A result that is in the store already is the later one. The two folders may be on
        // different file systems, so a rename won't do.
        let copy = || private::replace_file(&folder, name, &fs::read(&old.path)?);
        if folder.join(name).exists() || copy().is_ok() {
            let _ = fs::remove_file(&old.path);
        }
    }
    is_result
}

/// A file's text as the keys of results have it: a byte that isn't UTF-8 counts as Latin-1.
pub fn keyed_text(bytes: &[u8]) -> String {
    let chunks = bytes.utf8_chunks();
    chunks
        .flat_map(|chunk| {
            chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| byte.into()))
        })
        .collect()
}
