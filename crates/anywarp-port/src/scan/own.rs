//! Keeps track of the names and headers that a tree supplies itself.
//!
//! A tree may hold many programs, so a declaration hides a vendor's name only in the files that
//! include it. A function's definition hides it everywhere, since it is linked.

use super::Scan;
use crate::declared::Declared;
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

pub(super) struct Own<'a> {
    files: &'a [PathBuf],
    by_file_name: HashMap<&'a OsStr, Vec<usize>>,
    /// For each file, those that may include it.
    includers: Vec<Vec<usize>>,
    declarers: HashMap<String, HashSet<usize>>,
    functions: HashSet<String>,
}

impl<'a> Own<'a> {
    pub(super) fn new(files: &'a [PathBuf]) -> Self {
        let mut by_file_name = HashMap::<_, Vec<_>>::new();
        for (at, path) in files.iter().enumerate() {
            by_file_name.entry(path.file_name().unwrap_or_default()).or_default().push(at);
        }
        let includers = vec![Vec::new(); files.len()];
        Self {
            files,
            by_file_name,
            includers,
            declarers: HashMap::new(),
            functions: HashSet::new(),
        }
    }

    /// Notes an include, and says whether the tree has that header.
    pub(super) fn include(&mut self, from: usize, name: &str) -> bool {
        let name: PathBuf = Path::new(name)
            .components()
            .filter(|part| matches!(part, Component::Normal(_)))
            .collect();
        let namesakes = name.file_name().and_then(|name| self.by_file_name.get(name));
        let beside = self.files[from].with_file_name(&name);
        let mut matches: Vec<_> = match self.files.binary_search(&beside) {
            Ok(at) => vec![at],
            Err(_) => namesakes
                .into_iter()
                .flatten()
                .copied()
                .filter(|&at| self.files[at].ends_with(&name))
                .collect(),
        };
        // A wrapper may have the name of the vendor's header that it includes, and isn't that
        // header.
        matches.retain(|&at| at != from);
        matches.iter().for_each(|&at| self.includers[at].push(from));
        !matches.is_empty()
    }

    pub(super) fn declare(&mut self, name: &str, file: usize, how: Declared) {
        self.declarers.entry(name.into()).or_default().insert(file);
        if how == Declared::Function {
            self.functions.insert(name.into());
        }
    }

    pub(super) fn remove_from(self, scan: &mut Scan) {
        let mut reaches = HashMap::<Vec<usize>, HashSet<usize>>::new();
        scan.names.retain(|name, uses| {
            let namespace = name.find("::").map(|at| &name[..at + 2]);
            if let Some(declarers) = self.declarers.get(namespace.unwrap_or(name)) {
                let mut declarers: Vec<_> = declarers.iter().copied().collect();
                declarers.sort_unstable();
                let sees = reaches.entry(declarers).or_insert_with_key(|files| self.seeing(files));
                uses.places.retain(|(file, _)| !sees.contains(file));
            }
            // An overload of a built-in function leaves the other overloads to the vendor.
            let is_linked = self.functions.contains(name)
                && !name.starts_with("__")
                && !name.starts_with("atomic");
            !uses.places.is_empty() && !is_linked
        });
        scan.declared = self.declarers.into_keys().collect();
    }

    /// These files, and all that include one of them.
    fn seeing(&self, files: &[usize]) -> HashSet<usize> {
        let (mut seen, mut work) = (HashSet::new(), files.to_vec());
        while let Some(file) = work.pop() {
            if seen.insert(file) {
                work.extend(&self.includers[file]);
            }
        }
        seen
    }
}
