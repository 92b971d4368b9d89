//! Programs that a few tests use. On Debian, one that is not installed is unpacked beside the other
//! tools, so that the whole suite runs with only Rust and one C++ compiler.

use crate::{debian, tools};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A program, arguments with which it succeeds if it will do, and the package that brings it.
const WANTED: &[(&str, &[&str], &str)] = &[
    ("clang++", &["--version"], "clang"),
    ("cmake", &["--version"], "cmake"),
    ("make", &["--version"], "make"),
    ("pkgconf", &["--version"], "pkgconf"),
    ("python3", &["-c", "import numpy"], "python3-numpy"),
];

/// `@` stands for the program's name. Debian reaches BLAS and LAPACK through links that only
/// installing makes.
const WRAPPER: &str = r#"#!/bin/sh
usr=$(dirname "$0")/../usr
for lib in "$usr/lib" "$usr"/lib/*-linux-gnu "$usr"/lib/*-linux-gnu/blas "$usr"/lib/*-linux-gnu/lapack; do
    export LD_LIBRARY_PATH="$lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
done
export PYTHONPATH="$usr/lib/python3/dist-packages"
[ -e "$usr/bin/@" ] || usr=/usr
exec "$usr/bin/@" "$@"
"#;

/// Returns a folder for the front of `PATH`, if any was missing and could be fetched.
pub fn fetch() -> Option<PathBuf> {
    let works = |name, arguments| {
        Command::new(name).args(arguments).output().is_ok_and(|output| output.status.success())
    };
    let missing = WANTED.iter().filter(|&&(name, arguments, _)| !works(name, arguments));
    let (names, packages): (Vec<_>, Vec<_>) = missing.map(|wanted| (wanted.0, wanted.2)).unzip();
    if names.is_empty() {
        return None;
    }
    let folder = tools::if_possible("programs", &packages.join(" "), |folder| {
        debian::unpack_uninstalled(folder, &packages)?;
        names.iter().try_for_each(|name| wrap(&folder.join("wrappers"), name))
    });
    folder.map(|folder| folder.join("wrappers"))
}

fn wrap(folder: &Path, name: &str) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join(name), WRAPPER.replace("/@", &format!("/{name}")))?;
    crate::run(Command::new("chmod").arg("+x").arg(folder.join(name)))
}
