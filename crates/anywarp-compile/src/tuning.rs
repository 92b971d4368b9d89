//! The store of tuning results.
//!
//! A result may have taken hours of a GPU, and is tiny, so unlike compiled code it is never evicted
//! or cleared. It outlives releases too, so its file's name and layout are fixed: they are those of
//! a cache entry that holds a list of bytes.
//!
//! The first release kept results in the cache, among the code. `rescue` moves them here.

use crate::cache::{self, Key};
use crate::private;
use anywarp_hal::Result;
use std::fs;
use std::path::{Path, PathBuf};

/// No result of the first release is larger, so a larger cache entry needn't be opened.
const MAX_OLD_BYTES: u64 = 256;

/// What was last [`remember`]ed under `key`.
pub fn recall(key: &str) -> Option<Vec<u8>> {
    let key = Key::new(&[key.as_bytes()]);
    let read_in = |folder: Result<PathBuf>| {
        let folder = folder.and_then(cache::make_private).ok()?;
        cache::read(&key, &folder.join(key.file_name()))
    };
    cache::rescue_results();
    // An old result stays in the cache while the store can't be written.
    read_in(folder()).or_else(|| read_in(cache::folder()))
}

/// Keeps a result. If that fails it only warns, since the caller still has the result.
pub fn remember(key: &str, result: Vec<u8>) {
    let write = || -> Result<(), Box<dyn std::error::Error>> {
        let folder = cache::make_private(folder()?)?;
        cache::write(&Key::new(&[key.as_bytes()]), &folder, &result)
            .map_err(|error| format!("can't write in {}: {error}", folder.display()).into())
    };
    if let Err(why) = write() {
        log::warn!("the tuning result is not kept: {why}; set ANYWARP_CACHE_DIR to another folder");
    }
}

/// By default it is among the user's data, since a cache folder is anybody's to empty.
fn folder() -> Result<PathBuf> {
    Ok(cache::root(|home| home.data_dir())?.join("tuning"))
}

/// Whether a cache entry of this size is a tuning result. After its checksum, a result is one list of
/// bytes and nothing else. Code starts with such a list, its image, but always has more after it.
pub(crate) fn is_result(entry: &Path, size: u64) -> bool {
    let is_one_list = |bytes: Vec<u8>| {
        bytes.get(cache::CHECKSUM_BYTES..).and_then(crate::wire::decode::<Vec<u8>>).is_some()
    };
    size <= MAX_OLD_BYTES && fs::read(entry).is_ok_and(is_one_list)
}

/// Moves a result out of the cache. If it can't be copied, it stays there.
pub(crate) fn rescue(old: &Path) {
    let (Ok(folder), Some(name)) = (folder().and_then(cache::make_private), old.file_name()) else {
        return;
    };
    // A result that is in the store already is the later one. The two folders may be on different
    // file systems, so a rename won't do.
    let new = folder.join(name);
    if new.exists() || fs::read(old).and_then(|bytes| private::replace_file(&new, &bytes)).is_ok() {
        let _ = fs::remove_file(old);
    }
}
