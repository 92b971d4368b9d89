//! A source together with the files that it has read. Each is read once, so a template that is
//! instantiated later sees the same text, and a bundle can carry them all.

use crate::front::text;
use crate::{Origin, Source};
use anywarp_hal::{Cause, Error, Result};
use std::collections::BTreeMap;
use std::io::Read as _;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The largest source file, in bytes.
const MAX_FILE: u64 = 32 << 20;

/// A file that has been read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct File {
    /// The same for every path to it.
    pub(crate) identity: PathBuf,
    pub(crate) text: Arc<str>,
}

/// What a build script needs of a compilation, and a running program doesn't.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// The folder that holds compiled code, in place of the user's cache.
    pub cache: Option<PathBuf>,
    /// Code that follows the source, and that its macros don't reach.
    pub epilogue: String,
    /// A kernel whose body needs what the target lacks is compiled to fault, for its signature.
    pub keeps_lacking: bool,
}

/// A source that can be compiled for any target.
#[derive(Debug)]
pub struct Program {
    source: Source,
    files: Mutex<BTreeMap<PathBuf, File>>,
    /// It came out of a bundle, and the disk is not consulted.
    sealed: bool,
    pub(crate) extras: Extras,
}

impl Program {
    /// A program whose files are on disk. Nothing is read yet.
    pub fn new(mut source: Source) -> Self {
        // The compiler reads the toolkit's and the system's headers, not the front end.
        source.include_dirs.retain(|folder| {
            !["cuda_runtime_api.h", "hip/hip_runtime_api.h", "cuda/std/version", "stdio.h"]
                .iter()
                .any(|landmark| folder.join(landmark).exists())
        });
        Self { source, files: Mutex::default(), sealed: false, extras: Extras::default() }
    }

    /// The same, compiled as `extras` say.
    #[must_use]
    pub fn with(self, extras: Extras) -> Self {
        Self { extras, ..self }
    }

    /// The same source with the files that have been read so far, compiled as `extras` say.
    pub(crate) fn variant(&self, extras: Extras) -> Self {
        let files = Mutex::new(self.files().clone());
        Self { source: self.source.clone(), files, sealed: self.sealed, extras }
    }

    pub(crate) fn sealed(source: Source, files: BTreeMap<PathBuf, File>) -> Self {
        Self { source, files: Mutex::new(files), sealed: true, extras: Extras::default() }
    }

    /// What was asked for.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The files that have been read from disk.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.files().keys().cloned().collect()
    }

    /// Whether an ordinary file is one of those, by any path or link.
    pub fn has_read(&self, path: &Path) -> bool {
        // Comparing opens both, which for a pipe would block.
        let is_it = |read: &PathBuf| {
            read.is_file() && same_file::is_same_file(read, path).is_ok_and(|is_same| is_same)
        };
        path.is_file() && self.paths().iter().any(is_it)
    }

    pub(crate) fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, File>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn identity(&self, path: &Path) -> PathBuf {
        self.files().get(path).map_or(path, |file| &file.identity).to_owned()
    }

    pub(crate) fn main_file(&self) -> Result<(PathBuf, Arc<str>)> {
        match &self.source.origin {
            Origin::File(path) => Ok((path.clone(), self.read(path)?)),
            Origin::Text { name, text } => Ok((name.into(), in_memory(name, text)?)),
        }
    }

    /// Looks for a header beside the file `from`, then in memory, then in the include folders.
    pub(crate) fn find_header(
        &self,
        name: &str,
        from: Option<&Path>,
    ) -> Result<Option<(PathBuf, Arc<str>)>> {
        let beside = from.and_then(Path::parent).map(|folder| folder.join(name));
        let memory =
            |path: &Path| self.source.headers.iter().find(|(name, _)| Path::new(name) == path);
        if let Some((name, text)) =
            beside.as_deref().and_then(memory).or_else(|| memory(name.as_ref()))
        {
            return Ok(Some((name.into(), in_memory(name, text)?)));
        }
        // Text in memory has no folder to look beside.
        let beside = beside.filter(|_| from.is_some_and(|from| self.files().contains_key(from)));
        let folders = self.source.include_dirs.iter().map(|folder| folder.join(name));
        let exists =
            |path: &PathBuf| self.files().contains_key(path) || !self.sealed && path.is_file();
        let found = beside.into_iter().chain(folders).find(exists);
        found.map(|path| Ok((path.clone(), self.read(&path)?))).transpose()
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Arc<str>> {
        if let Some(file) = self.files().get(path) {
            return Ok(file.text.clone());
        }
        let name = path.display();
        if self.sealed {
            return Err(Error::new(
                Cause::Invalid,
                format!("the bundle lacks {name}; build it again"),
            ));
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_FILE + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::new(Cause::Io, format!("can't read {name}: {error}")))?;
        check_size(&name, bytes.len())?;
        let text: Arc<str> = text::decode(&bytes).ok_or_else(|| not_text(&name))?.into();
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        self.files().insert(path.to_owned(), File { identity, text: text.clone() });
        Ok(text)
    }
}

fn in_memory(name: &str, source: &str) -> Result<Arc<str>> {
    check_size(&name, source.len())?;
    let text = text::clean(source);
    if text.contains('\0') { Err(not_text(&name)) } else { Ok(text.into()) }
}

fn check_size(name: &dyn std::fmt::Display, len: usize) -> Result<()> {
    if len as u64 > MAX_FILE {
        let message =
            format!("{name} is larger than the limit of {} MiB for a source file", MAX_FILE >> 20);
        return Err(Error::new(Cause::Invalid, message));
    }
    Ok(())
}

fn not_text(name: &dyn std::fmt::Display) -> Error {
    Error::new(Cause::Invalid, format!("{name} is not source text: it holds zero bytes"))
}
