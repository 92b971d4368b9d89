//! Decides what an `#include` means: a file of the user's, a header for the compiler to read, or
//! one that only host code needs.

use super::token::Token;
use crate::Program;
use crate::headers;
use anywarp_hal::Result;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Starts of the names of system and vendor headers, which a machine may lack.
const KNOWN_PREFIXES: &[&str] = &[
    "sys/",
    "linux/",
    "bits/",
    "cuda",
    "cub/",
    "thrust/",
    "cublas",
    "cusparse",
    "cusolver",
    "cufft",
    "curand",
    "cudnn",
    "nvrtc",
    "nvml",
    "nvToolsExt",
    "nvtx3/",
    "nccl",
    "helper_",
    "cooperative_groups",
    "device_",
    "driver_",
    "vector_",
    "texture_",
    "surface_",
    "sm_",
    "crt/",
    "hip",
    "roc",
    "torch/",
    "ATen/",
    "c10/",
    "pybind11/",
    "GL/",
    "mma.h",
    "std",
];

const KNOWN_NAMES: &[&str] = &[
    "ctype.h",
    "dirent.h",
    "dlfcn.h",
    "errno.h",
    "fcntl.h",
    "fenv.h",
    "getopt.h",
    "immintrin.h",
    "inttypes.h",
    "malloc.h",
    "memory.h",
    "mpi.h",
    "omp.h",
    "pthread.h",
    "signal.h",
    "strings.h",
    "time.h",
    "unistd.h",
    "windows.h",
    "Python.h",
];

pub(super) enum Found {
    User(PathBuf, Arc<str>),
    Other,
}

pub(super) struct Includes<'a> {
    program: &'a Program,
    /// The folders of the vendor's own headers, if the compiler is given them.
    toolkit: &'a [PathBuf],
    /// Supplied headers that the source names, in order.
    pub(super) supplied: Vec<String>,
    /// Headers that the source names and only the vendor has.
    pub(super) vendor: Vec<String>,
    /// Headers that the source names and nobody has.
    pub(super) missing: Vec<String>,
}

impl<'a> Includes<'a> {
    pub(super) fn new(program: &'a Program, toolkit: &'a [PathBuf]) -> Self {
        Self { program, toolkit, supplied: Vec::new(), vendor: Vec::new(), missing: Vec::new() }
    }

    /// `from` is the including file, for a name in quotes.
    pub(super) fn resolve(&mut self, at: &Token, name: &str, from: Option<&Path>) -> Result<Found> {
        let found = self.user_file(name, from).map_err(|error| error.during(at.place()))?;
        if let Some((path, text)) = found {
            return Ok(Found::User(path, text));
        }
        let known = KNOWN_NAMES.contains(&name)
            || KNOWN_PREFIXES
                .iter()
                .any(|prefix| name.starts_with(prefix) && !name.ends_with(".cuh"))
            || name.starts_with("cub/")
            || !name.contains('.');
        let list = if headers::is_supplied(name) {
            &mut self.supplied
        } else if self.vendor_has(name) {
            &mut self.vendor
        } else if known || from.is_none() {
            if !known && !self.missing.iter().any(|seen| seen == name) {
                log::warn!("{}: <{name}> was not found, and is taken for host code's", at.place());
            }
            &mut self.missing
        } else {
            return Err(at.error(format_args!("\"{name}\" was not found; name its folder with -I")));
        };
        if !list.iter().any(|seen| seen == name) {
            list.push(name.to_owned());
        }
        Ok(Found::Other)
    }

    /// Adds the headers that another file names.
    pub(super) fn absorb(&mut self, other: Self) {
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

    pub(super) fn exists(&self, name: &str, from: Option<&Path>) -> Result<bool> {
        Ok(self.user_file(name, from)?.is_some()
            || headers::is_supplied(name)
            || self.vendor_has(name))
    }

    /// The same for every path to one file.
    pub(super) fn identity(&self, path: &Path) -> PathBuf {
        self.program.identity(path)
    }

    pub(super) fn vendor_has(&self, name: &str) -> bool {
        self.toolkit.iter().any(|folder| folder.join(name).is_file())
    }

    fn user_file(&self, name: &str, from: Option<&Path>) -> Result<Option<(PathBuf, Arc<str>)>> {
        self.program.find_header(name, from)
    }
}
