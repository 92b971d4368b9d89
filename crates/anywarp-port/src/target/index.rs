//! The words of a set of headers, with all that they include and all that their macros generate.

use crate::conditions::Known;
use crate::declared::declared;
use crate::reader::{self, Piece, text};
use crate::tree;
use anywarp_compile::HEADERS;
use anywarp_front::macros::Macros;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

const MAX_DEPTH: usize = 100;
/// How often a header with no guard is read. Some are included once for each type.
const MAX_READS: usize = 4;

/// Where headers are.
pub(super) enum Headers {
    Folders(Vec<PathBuf>),
    /// anywarp's own device headers.
    BuiltIn,
}

/// The text of a header of anywarp's, other than its stand-ins for the standard ones.
fn device_header(name: &str) -> Option<&'static str> {
    HEADERS.find(name).filter(|(folder, _)| *folder != "std").map(|(_, text)| text)
}

impl Headers {
    pub(super) fn find(&self, name: &str, from: Option<&Path>) -> Option<PathBuf> {
        let Self::Folders(folders) = self else { return device_header(name).map(|_| name.into()) };
        let beside = from.map(|from| from.with_file_name(name));
        let path = beside
            .into_iter()
            .chain(folders.iter().map(|folder| folder.join(name)))
            .find(|path| path.is_file())?;
        // A path with `..` in it is made canonical, or one header would be read under several
        // names.
        if name.contains("..") { path.canonicalize().ok() } else { Some(path) }
    }

    fn read(&self, path: &Path) -> Result<String, String> {
        match self {
            Self::Folders(_) => tree::read(path),
            Self::BuiltIn => Ok(path.to_str().and_then(device_header).unwrap_or_default().into()),
        }
    }
}

#[derive(Default)]
pub(super) struct Index {
    pub(super) words: HashSet<Rc<str>>,
    /// The words that have a prototype, so that a library must supply them unless they are
    /// `defined`.
    prototypes: HashSet<Rc<str>>,
    defined: HashSet<Rc<str>>,
    macros: Macros,
    /// How often more each file may be read.
    reads: HashMap<PathBuf, usize>,
}

impl Index {
    pub(super) fn needs_library(&self, name: &str) -> bool {
        self.prototypes.contains(name) && !self.defined.contains(name)
    }

    pub(super) fn add(&mut self, headers: &Headers, known: &Known, path: &Path, depth: usize) {
        let left = self.reads.entry(path.into()).or_insert(MAX_READS);
        if *left == 0 || depth > MAX_DEPTH {
            return;
        }
        let tokens =
            headers.read(path).and_then(|text| tree::tokens(path, &text)).unwrap_or_else(|why| {
                log::warn!(
                    "can't read {}, so what it declares counts as missing: {why}",
                    path.display()
                );
                Vec::new()
            });
        let is_guarded =
            text(&tokens, 0) == "#" && matches!(text(&tokens, 1), "pragma" | "ifndef" | "if");
        *left = if is_guarded { 0 } else { *left - 1 };
        let mut code = Vec::new();
        for piece in reader::pieces(&tokens, known) {
            match piece {
                Piece::Include { name, .. } => {
                    if let Some(path) = headers.find(&name, Some(path)) {
                        self.add(headers, known, &path, depth + 1);
                    }
                }
                Piece::Define(definition) => {
                    let _ = self.macros.define(&definition[0], definition);
                    self.words.insert(definition[0].text.clone());
                    self.defined.insert(definition[0].text.clone());
                }
                Piece::Code(run) => {
                    reader::budget(&mut self.macros, run);
                    reader::expand(&mut self.macros, run, &mut code);
                }
            }
        }
        for (at, token) in code.iter().enumerate().filter(|(_, token)| token.is_word()) {
            self.words.insert(token.text.clone());
            if crate::libraries::family_of(&token.text, false).is_none() {
                continue;
            }
            if declared(&code, at).is_some() {
                self.defined.insert(token.text.clone());
            } else if text(&code, at + 1) == "(" {
                self.prototypes.insert(token.text.clone());
            }
        }
    }
}
