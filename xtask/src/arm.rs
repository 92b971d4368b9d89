//! Runs tests for 64-bit Arm Linux on another processor, with Debian's qemu-user and cross compiler.

use crate::{cargo, run, target, tools};
use anyhow::{Context as _, Result};
use std::path::Path;
use std::process::Command;

const TARGET: &str = "aarch64-unknown-linux-gnu";
const EMULATOR: &str = "qemu-aarch64";
/// The test programs that are run unless the arguments name others.
const PROGRAMS: [&str; 4] = ["--test=cpu", "--test=ptx", "--test=generated", "--test=library"];
/// Graviton 2's and Ampere's processor.
const PROCESSOR: &str = "neoverse-n1";

/// The names under which the tests look for compilers, and what each is to run.
const COMPILERS: &[(&[&str], &str)] = &[
    (&["c++", "g++"], "/usr/bin/aarch64-linux-gnu-g++"),
    (&["clang++"], "/usr/bin/clang++ --target=aarch64-linux-gnu"),
    (&["clang-19", "clang++-19"], "/usr/bin/clang++-19 --target=aarch64-linux-gnu"),
];

pub fn test(arguments: &[String]) -> Result<()> {
    run(Command::new(EMULATOR).arg("--version"))
        .context("install qemu-user, g++-aarch64-linux-gnu, clang and clang-19")?;
    run(Command::new("rustup").args(["target", "add", TARGET]))?;
    let compilers =
        tools::once("arm-compilers", &format!("{COMPILERS:?} {PROCESSOR}"), write_compilers)?;
    let path = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([compilers].into_iter().chain(std::env::split_paths(&path)))?;
    let names_programs = arguments.iter().any(|argument| argument.starts_with("--test="));
    let setting = |name: &str| format!("--config=target.{TARGET}.{name}");
    run(cargo()
        .args(["test", "--no-fail-fast", "-p", "anywarp-suite", "--target", TARGET])
        .args([setting("linker='aarch64-linux-gnu-gcc'"), setting(&format!("runner='{EMULATOR}'"))])
        .args(if names_programs { &[][..] } else { &PROGRAMS })
        .args(arguments)
        .env("PATH", path)
        .env("QEMU_LD_PREFIX", "/usr/aarch64-linux-gnu")
        .env("QEMU_CPU", PROCESSOR)
        .env("ANYWARP_TEST_EMULATOR", Path::new("/usr/bin").join(EMULATOR))
        .env("ANYWARP_CACHE_DIR", target().join("kernel-cache")))
}

/// Writes scripts that compile for Arm. They run outside the emulator, so `native` would be wrong there.
fn write_compilers(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    for (names, command) in COMPILERS {
        let script =
            format!("#!/bin/bash\nexec {command} \"${{@/#-mcpu=native/-mcpu={PROCESSOR}}}\"\n");
        for name in *names {
            std::fs::write(folder.join(name), &script)?;
            run(Command::new("chmod").arg("+x").arg(folder.join(name)))?;
        }
    }
    Ok(())
}
