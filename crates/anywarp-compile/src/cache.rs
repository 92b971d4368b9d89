//! The disk cache of compiled code.
//!
//! It holds executable code, so it is private to the user, written atomically and verified on
//! reading. It is bounded in size, and no trouble with it ever fails a compilation.

use crate::private::{self, UNFINISHED, is_ours};
use crate::{Code, tuning, wire};
use anywarp_hal::{Cause, Error, Result};
use etcetera::BaseStrategy;
use hmac_sha256::Hash as Sha256;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::SystemTime;
use std::{env, fs, io};

const DEFAULT_LIMIT: u64 = 1 << 30;
const EXTENSION: &str = "code";
/// Every entry starts with its checksum.
pub(crate) const CHECKSUM_BYTES: usize = 32;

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
    let (entries, _) = entries(&path);
    Ok(Info {
        entries: entries.len(),
        bytes: entries.iter().map(|entry| entry.bytes).sum(),
        limit: limit(),
        path,
    })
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

pub(crate) struct Key([u8; 32]);

impl Key {
    pub(crate) fn new(parts: &[&[u8]]) -> Self {
        let mut hash = Sha256::new();
        for part in parts {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        Self(hash.finalize())
    }

    pub(crate) fn file_name(&self) -> String {
        self.0.iter().map(|byte| format!("{byte:02x}")).collect::<String>() + "." + EXTENSION
    }

    /// Covers the key too, so that an entry is good only under its own name.
    fn checksum(&self, payload: &[u8]) -> [u8; CHECKSUM_BYTES] {
        Sha256::hash(&[self.0, Sha256::hash(payload)].concat())
    }
}

/// `own` is a folder to use in place of the user's cache. Whoever gives it bounds its size.
pub(crate) fn get_or_insert(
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

/// Moves out the tuning results that the first release kept here.
pub(crate) fn rescue_results() {
    if let Ok(folder) = folder() {
        code_entries(&folder);
    }
}

/// Returns whether it was written.
fn insert(key: &Key, folder: &Path, value: &impl wire::Wire) -> bool {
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

/// `ANYWARP_CACHE_DIR`, or else ours in one of the user's standard folders.
pub(crate) fn root(standard: fn(&dyn BaseStrategy) -> PathBuf) -> Result<PathBuf> {
    if let Some(root) = env::var_os("ANYWARP_CACHE_DIR").filter(|root| !root.is_empty()) {
        return Ok(root.into());
    }
    let home = etcetera::choose_base_strategy();
    let home = home.map_err(|_| Error::new(Cause::Io, "there is no home folder"))?;
    Ok(standard(&home).join("anywarp"))
}

pub(crate) fn folder() -> Result<PathBuf> {
    Ok(root(|home| home.cache_dir())?.join("kernels"))
}

fn limit() -> u64 {
    env::var("ANYWARP_CACHE_LIMIT")
        .ok()
        .and_then(|bytes| bytes.trim().parse().ok())
        .unwrap_or(DEFAULT_LIMIT)
}

/// Creates the folder, and refuses one in which somebody else could plant code.
pub(crate) fn make_private(folder: PathBuf) -> Result<PathBuf> {
    let found = private::create_folder(&folder, true).and_then(|()| folder.metadata());
    let name = folder.display();
    match found {
        Ok(found) if is_ours(&found) => Ok(folder),
        Ok(_) => Err(Error::new(Cause::Io, format!("other users can write in {name}"))),
        Err(error) => Err(Error::new(Cause::Io, format!("can't create {name}: {error}"))),
    }
}

pub(crate) fn read<T: wire::Wire>(key: &Key, path: &Path) -> Option<T> {
    let mut file = fs::File::open(path).ok()?;
    let mut bytes = Vec::new();
    file.metadata().ok().filter(is_ours)?;
    io::Read::read_to_end(&mut file, &mut bytes).ok()?;
    let intact =
        bytes.split_first_chunk().filter(|(checksum, payload)| **checksum == key.checksum(payload));
    let code = intact.and_then(|(_, payload)| wire::decode(payload));
    match code {
        Some(_) => drop(file.set_modified(SystemTime::now())),
        None => log::warn!("the cache entry {} is damaged, and will be replaced", path.display()),
    }
    code
}

pub(crate) fn write(key: &Key, folder: &Path, code: &impl wire::Wire) -> io::Result<()> {
    let payload = wire::encode(code);
    let bytes = [&key.checksum(&payload)[..], &payload].concat();
    private::replace_file(&folder.join(key.file_name()), &bytes)
}

struct Entry {
    used: SystemTime,
    bytes: u64,
    path: PathBuf,
}

/// The entries of code, and the tuning results that the first release kept among them.
fn entries(folder: &Path) -> (Vec<Entry>, Vec<Entry>) {
    let describe = |entry: fs::DirEntry| {
        let (path, found) = (entry.path(), entry.metadata().ok()?);
        let name = path.file_name()?.to_str()?;
        let ours = name.starts_with(UNFINISHED)
            || name.len() == 65 + EXTENSION.len() && name.ends_with(EXTENSION);
        ours.then_some(Entry { used: found.modified().ok()?, bytes: found.len(), path })
    };
    let all = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe);
    all.partition(|entry| {
        entry.path.extension().is_none() || !tuning::is_result(&entry.path, entry.bytes)
    })
}

/// The entries that may be deleted. Tuning results are never among them, and are moved out if they
/// can be, unless another user could have planted them.
fn code_entries(folder: &Path) -> Vec<Entry> {
    let (code, results) = entries(folder);
    let is_trusted = |path: &Path| path.metadata().is_ok_and(|found| is_ours(&found));
    for result in results.iter().filter(|result| is_trusted(folder) && is_trusted(&result.path)) {
        tuning::rescue(&result.path);
    }
    code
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

#[cfg(test)]
mod tests {
    use super::*;
    use sha2::{Digest as _, Sha256};
    use std::io::Write as _;

    #[test]
    fn finding_of_the_first_release_is_read() {
        let name = Sha256::digest(b"\x03\0\0\0\0\0\0\0key");
        let payload = b"\x02\0\0\0\x07\x09";
        let checksum = Sha256::digest([name, Sha256::digest(payload)].concat());
        let path = env::temp_dir().join(private::random_name("anywarp-"));
        private::create_file(&path).unwrap().write_all(&[&checksum[..], payload].concat()).unwrap();

        let key = Key::new(&[b"key"]);
        let found = read::<Vec<u8>>(&key, &path);
        fs::remove_file(path).unwrap();
        assert_eq!((key.file_name(), found), (format!("{name:x}.code"), Some(vec![7, 9])));
    }
}
