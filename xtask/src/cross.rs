//! Checks the crates for the platforms that the tests don't run on.

use crate::{root, run, target, tools};
use anyhow::Result;
use std::process::Command;

const RUST: &str = "1.94";
const TARGETS: [&str; 3] =
    ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "aarch64-unknown-linux-gnu"];

pub fn check() -> Result<()> {
    let libraries = TARGETS.iter().map(|name| format!("rust-std-{name}={RUST}"));
    let packages: Vec<_> = libraries.chain([format!("rust={RUST}")]).collect();
    let packages: Vec<_> = packages.iter().map(String::as_str).collect();
    let rust =
        tools::once("rust", &packages.join(" "), |folder| tools::from_conda(folder, &packages))?;
    run(Command::new(rust.join("bin/cargo"))
        .args(["check", "--locked", "--all-features"])
        .args(TARGETS.iter().flat_map(|name| ["--target", name]))
        .current_dir(root())
        .env("RUSTC", rust.join("bin/rustc"))
        .env("CARGO_TARGET_DIR", target().join("cross")))
}
