//! Sources of several files.

use crate::Source;
use std::path::PathBuf;

impl Source {
    /// Links another file's device code in, so that the two can use each other's device functions
    /// and variables. It is compiled with the same options, and its kernels are the module's too.
    pub fn link(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.linked.push(path.into());
        self
    }
}
