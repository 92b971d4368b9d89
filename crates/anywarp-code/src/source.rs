//! What a user asks to have compiled.

use crate::Options;
use std::path::PathBuf;
use std::sync::Arc;

/// Where the main file's text is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// On disk.
    File(PathBuf),
    /// In memory.
    Text {
        /// What diagnostics call it.
        name: String,
        /// The source.
        text: String,
    },
}

/// A source file and its options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The main file.
    pub origin: Origin,
    /// Other files, whose device code is linked with its own.
    pub linked: Vec<PathBuf>,
    /// Macros, as name and value.
    pub defines: Vec<(String, String)>,
    /// Folders to look for headers in.
    pub include_dirs: Vec<PathBuf>,
    /// Headers in memory, as name and text.
    pub headers: Vec<(String, String)>,
    /// Template instances to compile, such as `saxpy<float>`.
    pub instances: Vec<String>,
    /// `__CUDA_ARCH__` on targets other than NVIDIA's.
    pub cuda_arch: Option<u32>,
    /// Whether to trade accuracy for speed.
    pub fast_math: bool,
    /// Whether to prefer the CUDA toolkit's headers, where they are installed, to ours.
    pub toolkit_headers: bool,
    /// The other choices.
    pub options: Options,
}

impl Source {
    /// A source with the default options.
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            linked: Vec::new(),
            defines: Vec::new(),
            include_dirs: Vec::new(),
            headers: Vec::new(),
            instances: Vec::new(),
            cuda_arch: None,
            fast_math: false,
            toolkit_headers: true,
            options: Options::default(),
        }
    }

    /// What diagnostics call the main file.
    pub fn name(&self) -> String {
        match &self.origin {
            Origin::File(path) => path.display().to_string(),
            Origin::Text { name, .. } => name.clone(),
        }
    }
}

/// A source file that has been read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its canonical path, by which `#pragma once` knows it under any name.
    pub identity: PathBuf,
    /// Its contents.
    pub text: Arc<str>,
}
