//! The device headers, which are embedded so that a program needs no files beside it.

use crate::private;
use anywarp_hal::{Cause, Error, Result};
use std::path::PathBuf;

include!(concat!(env!("OUT_DIR"), "/headers.rs"));

/// A folder of `include/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Root {
    /// For every target.
    Core,
    /// Stand-ins for the CUDA toolkit's headers.
    Toolkit,
    /// Stand-ins for the standard headers, which run-time compilers lack.
    Std,
}

impl Root {
    fn folder(self) -> &'static str {
        match self {
            Self::Core => "core",
            Self::Toolkit => "toolkit",
            Self::Std => "std",
        }
    }
}

/// The text of the header of ours that `#include <name>` finds, other than a standard one.
pub fn device_header(name: &str) -> Option<&'static str> {
    let is_it = |path: &str| {
        [Root::Core, Root::Toolkit]
            .iter()
            .any(|root| path.split_once('/') == Some((root.folder(), name)))
    };
    FILES.iter().find(|(path, _)| is_it(path)).map(|(_, text)| *text)
}

/// Whether `#include <name>` finds one of ours.
pub(crate) fn is_supplied(name: &str) -> bool {
    FILES.iter().any(|(path, _)| path.split_once('/').is_some_and(|(_, below)| below == name))
}

/// The text of a header of ours, and of those that it includes other than our internal ones.
pub(crate) fn with_includes(header: &str) -> Vec<&'static str> {
    let (mut texts, mut seen, mut work) = (Vec::new(), Vec::new(), vec![header]);
    while let Some(header) = work.pop() {
        let is_it = |path: &str| path.split_once('/').is_some_and(|(_, below)| below == header);
        let found = FILES.iter().find(|(path, _)| is_it(path));
        let Some((_, text)) = found.filter(|_| !seen.contains(&header)) else { continue };
        seen.push(header);
        texts.push(*text);
        let named =
            text.lines().filter_map(|line| line.strip_prefix("#include <")?.split('>').next());
        work.extend(named.filter(|name| !name.starts_with("anywarp/")));
    }
    texts
}

/// The version of the interface between compiled CPU code and the engine that runs it.
pub(crate) fn engine_version() -> &'static str {
    let abi = FILES.iter().find(|(path, _)| *path == "core/anywarp/cpu/abi.h");
    let line = abi.and_then(|(_, text)| text.lines().find(|line| line.contains("abi_version =")));
    line.and_then(|line| line.split(['=', ';']).nth(1)).unwrap_or(DIGEST).trim()
}

/// A private folder that holds the headers and a compiler's files, and goes when it is dropped.
pub(crate) struct Scratch(PathBuf);

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

impl Scratch {
    pub(crate) fn new() -> Result<Self> {
        let folder =
            std::path::absolute(std::env::temp_dir().join(private::random_name("anywarp-")))
                .map_err(unwritable)?;
        private::create_folder(&folder, false).map_err(unwritable)?;
        let scratch = Self(folder);
        for (name, text) in FILES {
            scratch.write(name, text.as_bytes())?;
        }
        Ok(scratch)
    }

    /// The folder to give the compiler for `root`.
    pub(crate) fn include(&self, root: Root) -> PathBuf {
        self.path(root.folder())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.path(name);
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(unwritable)?;
        std::fs::write(&path, bytes).map_err(unwritable).map(|()| path)
    }

    pub(crate) fn read(&self, name: &str) -> Result<Vec<u8>> {
        std::fs::read(self.path(name)).map_err(|error| {
            Error::new(
                Cause::Compile,
                format!("the compiler succeeded but left no output: {error}"),
            )
        })
    }

    /// A compiler's messages, without this folder's name in them.
    pub(crate) fn tidy_log(&self, log: &str) -> String {
        log.replace(&*self.0.to_string_lossy(), "<anywarp>").trim().to_owned()
    }
}

fn unwritable(error: std::io::Error) -> Error {
    let folder = std::env::temp_dir();
    let message =
        format!("can't write in {}: {error}; set TMPDIR to a folder with room", folder.display());
    Error::new(Cause::Io, message)
}
