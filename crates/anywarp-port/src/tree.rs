//! Finds a tree's source files, and reads them.

use anywarp_code::text::decode;
use anywarp_front::token::{Token, tokenize};
use std::io::{self, Read as _};
use std::path::{Path, PathBuf};

/// The largest file, in bytes.
const MAX_FILE: u64 = 32 << 20;

const SOURCES: &[&str] = &["cu", "hip", "c", "cc", "cpp", "cxx", "c++"];
const HEADERS: &[&str] =
    &["cuh", "h", "hh", "hpp", "hxx", "h++", "inl", "inc", "ipp", "tpp", "tcc", "cuinl"];

/// The C, C++, CUDA and HIP files under a folder, or one file.
#[derive(Debug, Default)]
pub struct Tree {
    /// In the order of their paths.
    pub files: Vec<PathBuf>,
    /// Folders that couldn't be listed, and why.
    pub(crate) unread: Vec<(PathBuf, String)>,
}

impl Tree {
    /// Lists the files. Hidden folders and links to folders are not entered.
    pub fn find(path: &Path) -> io::Result<Self> {
        let mut tree = Self::default();
        if !path.metadata()?.is_dir() {
            tree.files.push(path.into());
            return Ok(tree);
        }
        let mut folders = vec![path.to_owned()];
        while let Some(folder) = folders.pop() {
            if let Err(error) = tree.list(&folder, &mut folders) {
                tree.unread.push((folder, error.to_string()));
            }
        }
        tree.files.sort();
        Ok(tree)
    }

    fn list(&mut self, folder: &Path, folders: &mut Vec<PathBuf>) -> io::Result<()> {
        for entry in folder.read_dir()? {
            let entry = entry?;
            let path = entry.path();
            // Skipping hidden names also skips the `._x.cu` files that macOS leaves in archives.
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if entry.file_type()?.is_dir() {
                folders.push(path);
            } else if (has_extension(&path, SOURCES) || is_header(&path))
                && path.metadata().ok().is_none_or(|found| found.is_file())
            {
                self.files.push(path);
            }
        }
        Ok(())
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

pub(crate) fn is_header(path: &Path) -> bool {
    has_extension(path, HEADERS)
}

pub(crate) fn read(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    if bytes.len() as u64 > MAX_FILE {
        return Err(format!("it is larger than the limit of {} MiB", MAX_FILE >> 20));
    }
    decode(&bytes).ok_or_else(|| "it is not text".into())
}

pub(crate) fn tokens(path: &Path, text: &str) -> Result<Vec<Token>, String> {
    tokenize(&path.to_string_lossy().into(), text).map_err(|error| error.to_string())
}
