//! One stored value: a file that is named for its key, and starts with a checksum.

use super::private::{self, UNFINISHED, is_ours};
use crate::wire;
use anywarp_hal::{Cause, Error, Result};
use etcetera::BaseStrategy;
use hmac_sha256::Hash as Sha256;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io};

const EXTENSION: &str = "code";
pub(super) const CHECKSUM_BYTES: usize = 32;

/// A digest of all that decides a value.
#[derive(Debug)]
pub struct Key([u8; 32]);

impl Key {
    /// Hashes each part with its length, so that moving a boundary changes the key.
    pub fn new(parts: &[&[u8]]) -> Self {
        let mut hash = Sha256::new();
        for part in parts {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        Self(hash.finalize())
    }

    /// The name of the file that holds its value.
    pub fn file_name(&self) -> String {
        self.0.iter().map(|byte| format!("{byte:02x}")).collect::<String>() + "." + EXTENSION
    }

    /// Covers the key too, so that an entry is good only under its own name.
    fn checksum(&self, payload: &[u8]) -> [u8; CHECKSUM_BYTES] {
        Sha256::hash(&[self.0, Sha256::hash(payload)].concat())
    }
}

/// `ANYWARP_CACHE_DIR`, or else ours in one of the user's standard folders.
pub(super) fn root(standard: fn(&dyn BaseStrategy) -> PathBuf) -> Result<PathBuf> {
    if let Some(root) = env::var_os("ANYWARP_CACHE_DIR").filter(|root| !root.is_empty()) {
        return Ok(root.into());
    }
    let home = etcetera::choose_base_strategy();
    let home = home.map_err(|_| Error::new(Cause::Io, "there is no home folder"))?;
    Ok(standard(&home).join("anywarp"))
}

pub(super) fn cache_folder() -> Result<PathBuf> {
    Ok(root(|home| home.cache_dir())?.join("kernels"))
}

/// Creates the folder, and refuses one in which somebody else could plant code.
pub(super) fn make_private(folder: PathBuf) -> Result<PathBuf> {
    let found = private::create_folder(&folder).and_then(|()| folder.metadata());
    let name = folder.display();
    match found {
        Ok(found) if is_ours(&found) => Ok(folder),
        Ok(_) => Err(Error::new(Cause::Io, format!("other users can write in {name}"))),
        Err(error) => Err(Error::new(Cause::Io, format!("can't create {name}: {error}"))),
    }
}

pub(super) fn read<T: wire::Wire>(key: &Key, path: &Path) -> Option<T> {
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

pub(super) fn write(key: &Key, folder: &Path, code: &impl wire::Wire) -> io::Result<()> {
    let payload = wire::encode(code);
    let bytes = [&key.checksum(&payload)[..], &payload].concat();
    private::replace_file(folder, key.file_name(), &bytes)
}

/// A file that `write` has made, or was interrupted in making.
pub(super) struct Entry {
    pub(super) used: SystemTime,
    pub(super) bytes: u64,
    pub(super) path: PathBuf,
}

pub(super) fn list(folder: &Path) -> impl Iterator<Item = Entry> + use<> {
    let describe = |entry: fs::DirEntry| {
        let (path, found) = (entry.path(), entry.metadata().ok()?);
        let name = path.file_name()?.to_str()?;
        let ours = name.starts_with(UNFINISHED)
            || name.len() == 65 + EXTENSION.len() && name.ends_with(EXTENSION);
        ours.then_some(Entry { used: found.modified().ok()?, bytes: found.len(), path })
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe)
}

#[cfg(test)]
mod tests {
    use super::*;
    use sha2::{Digest as _, Sha256};

    #[test]
    fn finding_of_the_first_release_is_read() {
        let name = Sha256::digest(b"\x03\0\0\0\0\0\0\0key");
        let payload = b"\x02\0\0\0\x07\x09";
        let checksum = Sha256::digest([name, Sha256::digest(payload)].concat());
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, [&checksum[..], payload].concat()).unwrap();

        let key = Key::new(&[b"key"]);
        let found = read::<Vec<u8>>(&key, file.path());
        assert_eq!((key.file_name(), found), (format!("{name:x}.code"), Some(vec![7, 9])));
    }
}
