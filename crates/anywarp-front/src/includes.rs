//! Decides what an `#include` means: a file of the user's, a header for the compiler to read, or
//! one that only host code needs.

use crate::Files;
use crate::macros::Macros;
use crate::token::Token;
use crate::{Dialect, left_out};
use anywarp_hal::Result;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) enum Found {
    User(PathBuf, Arc<str>),
    Other,
}

pub(crate) struct Includes<'a> {
    files: &'a Files,
    pub(crate) dialect: Dialect<'a>,
    /// The headers whose macros `definitions` has already returned.
    defined: HashSet<String>,
    /// The macros that configure supplied headers, and were defined when one of those was included.
    pub(crate) switches: BTreeSet<Rc<str>>,
    /// Supplied headers that the source names, in order.
    pub(crate) supplied: Vec<String>,
    /// Headers that the source names and only the vendor has.
    pub(crate) vendor: Vec<String>,
    /// Headers that the source names and nobody has.
    pub(crate) missing: Vec<String>,
}

impl<'a> Includes<'a> {
    pub(crate) fn new(files: &'a Files, dialect: Dialect<'a>) -> Self {
        let (defined, switches, supplied, vendor, missing) = Default::default();
        Self { files, dialect, defined, switches, supplied, vendor, missing }
    }

    /// `from` is the including file, for a name in quotes.
    pub(crate) fn resolve(&mut self, at: &Token, name: &str, from: Option<&Path>) -> Result<Found> {
        let found = self.user_file(name, from).map_err(|error| error.during(at.place()))?;
        if let Some((path, text)) = found {
            return Ok(Found::User(path, text));
        }
        let list = if self.dialect.headers.find(name).is_some() {
            &mut self.supplied
        } else if self.vendor_has(name) {
            &mut self.vendor
        } else if left_out::is_standard(name) {
            &mut self.missing
        } else if from.is_none() {
            if !left_out::is_well_known(name) && !self.missing.iter().any(|seen| seen == name) {
                log::warn!("{}: <{name}> was not found, and is taken for host code's", at.place());
            }
            &mut self.missing
        } else {
            return Err(at.error(format_args!("\"{name}\" was not found; name its folder with -I")));
        };
        add(list, name);
        // Ours has only some of the generators, so it counts as the vendor's too where that has one.
        if name == "curand_kernel.h" && self.vendor_has(name) {
            add(&mut self.vendor, name);
        }
        left_out::brings(name).for_each(|brought| add(&mut self.supplied, brought));
        Ok(Found::Other)
    }

    /// What follows each `#define` in a header that isn't the user's. A second call gives nothing.
    pub(crate) fn definitions(&mut self, header: &str) -> Vec<String> {
        if !self.defined.insert(header.into()) {
            return Vec::new();
        }
        let read = |name: &str| self.dialect.headers.with_includes(name);
        let ours = left_out::brings(header).flat_map(read).chain(read(header));
        let mut texts: Vec<_> = ours.map(String::from).collect();
        texts.extend(left_out::macros(header, &self.dialect));
        let mut definitions = Vec::new();
        for text in texts {
            let text = text.replace("\\\n", " ");
            let lines = text.lines().filter_map(|line| line.strip_prefix("#define "));
            let is_internal = |line: &str| line.starts_with("ANYWARP_");
            definitions.extend(lines.filter(|line| !is_internal(line)).map(String::from));
        }
        definitions
    }

    /// Notes the macros that configure a header, as they stand where it is included.
    pub(crate) fn note_switches(&mut self, macros: &Macros) {
        let names = macros.table.keys().filter(|name| name.starts_with("__CUDA_NO_"));
        self.switches.extend(names.cloned());
    }

    /// The header that isn't read here, and whose macros start as `name` does.
    pub(crate) fn hidden_by(&self, name: &str) -> Option<String> {
        let mut unread = self.missing.iter().chain(&self.vendor);
        unread.find(|header| left_out::may_define(header, name)).cloned()
    }

    /// Adds the headers that another file names.
    pub(crate) fn absorb(&mut self, other: Self) {
        self.switches.extend(other.switches);
        let lists = [
            (&mut self.supplied, other.supplied),
            (&mut self.vendor, other.vendor),
            (&mut self.missing, other.missing),
        ];
        for (own, mut others) in lists {
            others.retain(|name| !own.contains(name));
            own.extend(others);
        }
    }

    pub(crate) fn exists(&self, name: &str, from: Option<&Path>) -> Result<bool> {
        Ok(self.user_file(name, from)?.is_some()
            || self.dialect.headers.find(name).is_some()
            || left_out::is_present(name)
            || self.vendor_has(name))
    }

    /// A file's canonical path, which is the same however it was reached.
    pub(crate) fn identity(&self, path: &Path) -> PathBuf {
        self.files.identity(path)
    }

    pub(crate) fn vendor_has(&self, name: &str) -> bool {
        self.dialect.vendors(name).is_some()
    }

    fn user_file(&self, name: &str, from: Option<&Path>) -> Result<Option<(PathBuf, Arc<str>)>> {
        self.files.find_header(name, from)
    }
}

fn add(list: &mut Vec<String>, name: &str) {
    if !list.iter().any(|seen| seen == name) {
        list.push(name.to_owned());
    }
}
