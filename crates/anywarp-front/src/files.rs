//! A source together with the files that it has read. Each is read once, so a template that is
//! instantiated later sees the same text, and a bundle can carry them all.

use anywarp_code::{Embedded, File, Key, Origin, Source, text, tuning};
use anywarp_hal::{Cause, Error, Result};
use std::collections::{BTreeMap, HashMap};
use std::io::Read as _;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The largest source file, in bytes.
const MAX_FILE: u64 = 32 << 20;

/// A source, with the files that have been read for it.
#[derive(Debug)]
pub struct Files {
    source: Source,
    vendor_dirs: Vec<PathBuf>,
    read: Mutex<BTreeMap<PathBuf, Read>>,
    /// It came out of a bundle, and the disk is not consulted.
    sealed: bool,
}

#[derive(Debug)]
struct Read {
    file: File,
    /// The text that fingerprints use in place of the file's, if that has bytes that aren't UTF-8.
    keyed: Option<String>,
}

impl Files {
    /// A source whose files are on disk. Nothing is read yet.
    pub fn new(mut source: Source) -> Self {
        // The compiler reads the toolkit's and the system's headers, not the front end.
        const LANDMARKS: &str = "cuda_runtime_api.h hip/hip_runtime_api.h cuda/std/version cub/version.cuh \
            thrust/version.h cccl/cub/version.cuh stdio.h";
        let is_vendors =
            |folder: &mut PathBuf| LANDMARKS.split(' ').any(|it| folder.join(it).exists());
        let vendor_dirs = source.include_dirs.extract_if(.., is_vendors).collect();
        Self { source, vendor_dirs, read: Mutex::default(), sealed: false }
    }

    /// The include folders that hold a vendor's or the system's headers, and so aren't in the source's.
    pub fn vendor_dirs(&self) -> &[PathBuf] {
        &self.vendor_dirs
    }

    /// A source whose files are all in a bundle.
    pub fn from_embedded(Embedded { source, files }: Embedded) -> Self {
        let read = files.into_iter().map(|(path, file)| (path, Read { file, keyed: None }));
        Self { source, vendor_dirs: Vec::new(), read: Mutex::new(read.collect()), sealed: true }
    }

    /// The source and the files that have been read, for a bundle.
    pub fn to_embedded(&self) -> Embedded {
        // A file's first path stands for it, so that the bundle doesn't tell where it was built.
        let mut first_paths = HashMap::new();
        let embed = |(path, Read { file, .. }): (&PathBuf, &Read)| {
            let identity = first_paths.entry(file.identity.clone()).or_insert(path.clone()).clone();
            (path.clone(), File { identity, text: file.text.clone() })
        };
        Embedded { source: self.source.clone(), files: self.files().iter().map(embed).collect() }
    }

    /// Text that changes with the options, and with any file that has been read. Tuning results are
    /// stored under it, so it is the same in every release.
    pub fn fingerprint(&self) -> String {
        let (options, files) = (self.source.to_bytes(), self.files());
        let texts = files.values().map(|read| read.keyed.as_deref().unwrap_or(&read.file.text));
        Key::new(&texts.map(str::as_bytes).chain([&*options]).collect::<Vec<_>>()).file_name()
    }

    /// What was asked for.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The files that have been read from disk.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.files().keys().cloned().collect()
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Read>> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn identity(&self, path: &Path) -> PathBuf {
        self.files().get(path).map_or(path, |read| &read.file.identity).to_owned()
    }

    /// The main file's name and text.
    pub fn main_file(&self) -> Result<(PathBuf, Arc<str>)> {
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
        if let Some(read) = self.files().get(path) {
            return Ok(read.file.text.clone());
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
        let keyed = text.contains(text::INVALID).then(|| text::clean(&tuning::keyed_text(&bytes)));
        let read = Read { file: File { identity, text: text.clone() }, keyed: keyed.flatten() };
        self.files().insert(path.to_owned(), read);
        Ok(text)
    }
}

fn in_memory(name: &str, source: &str) -> Result<Arc<str>> {
    check_size(&name, source.len())?;
    text::clean(source).map(Arc::from).ok_or_else(|| not_text(&name))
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
    Error::new(
        Cause::Invalid,
        format!(
            "{name} is not source text: it holds zero bytes; if it is UTF-16 with no byte order mark, save it as UTF-8"
        ),
    )
}
