//! For a build script: links the build machine's copy of a library, and tells `declare!` its
//! version.

use crate::search::{ENVIRONMENTS, ThisHost};
use crate::{Files, Platform, Version};
use std::env;
use std::path::{Path, PathBuf};

/// Whether the crate being built has this feature turned on.
pub fn has_feature(name: &str) -> bool {
    env::var_os(format!("CARGO_FEATURE_{}", name.to_uppercase().replace('-', "_"))).is_some()
}

/// The file to link for a library, if the build machine has one. Only Unix has a linked mode.
fn locate(files: &Files) -> Option<PathBuf> {
    for variable in files.vendor.variables.iter().chain(&ENVIRONMENTS) {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    env::var_os("CARGO_CFG_UNIX")?;
    let platform = Platform::Unix(env::var("CARGO_CFG_TARGET_ARCH").ok()?.leak());
    let paths = files.candidates(platform, &ThisHost);
    paths.into_iter().find(|path| path.is_absolute() && path.is_file())
}

/// Links the library that `declare!` knows as `id`, and returns its version. With none to link it
/// warns, so that the crate can still be packaged and documented.
pub fn link(
    id: &str,
    files: &Files,
    version: impl FnOnce(&Path) -> Option<Version>,
) -> Option<Version> {
    let found = locate(files).and_then(|path| Some((version(&path)?, path)));
    let Some((version, path)) = found else {
        println!(
            "cargo::warning=no {} was found, so none is linked; set {}, or turn on the \
             `dynamic-loading` feature",
            files.name, files.vendor.variables[0]
        );
        return None;
    };
    println!("cargo::rerun-if-changed={}", path.display());
    println!("cargo::rustc-link-search=native={}", path.parent()?.display());
    println!("cargo::rustc-link-lib=dylib:+verbatim={}", path.file_name()?.display());
    println!("cargo::rustc-env=ANYWARP_LINKED_{id}={version}");
    Some(version)
}
