//! A machine with the mock driver of `mock.c`, in a child process.

use crate::headers::shared_library;
use anywarp::{Context, Device};
use anywarp_suite::{Outcome, isolated_with, tool};
use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

/// Runs `body` with a driver that is built with `flags`, if there are any, and up to two fetched
/// `toolkits` in that order. `install` may put libraries in two folders that are searched before
/// those; the second has the driver.
pub fn with_machine(
    flags: Option<&[&str]>,
    toolkits: &[&str],
    install: impl FnOnce(&Path, &Path) -> Outcome,
    body: impl FnOnce() -> Outcome,
) -> Outcome<String> {
    let root = tempfile::tempdir()?;
    let prepare = |child: &mut Command| {
        let [path, home] = ["path", "home"].map(|name| root.path().join(name));
        let [first, second] = [&path, &home].map(|root| root.join("lib"));
        [&first, &second].into_iter().try_for_each(std::fs::create_dir_all)?;
        if let Some(flags) = flags {
            let headers = crate::headers("cuda12")?;
            let mut all = vec!["-I".as_ref(), headers.as_os_str()];
            all.extend(flags.iter().map(OsStr::new));
            shared_library(include_str!("mock.c"), &second.join("libcuda.so.1"), &all)?;
        }
        install(&first, &second)?;
        child.env("CUDA_PATH", path).env("CUDA_HOME", home).env_remove("ANYWARP_DEVICE");
        for (at, variable) in ["CONDA_PREFIX", "VIRTUAL_ENV"].into_iter().enumerate() {
            match toolkits.get(at) {
                Some(toolkit) => child.env(variable, tool(toolkit)?),
                None => child.env_remove(variable),
            };
        }
        Ok(())
    };
    isolated_with(prepare, body)
}

/// Runs `body` on the primary context of a mock driver, with these toolkits.
pub fn on_mock(
    flags: &[&str],
    toolkits: &[&str],
    body: impl FnOnce(Context) -> Outcome,
) -> Outcome<String> {
    with_machine(
        Some(flags),
        toolkits,
        |_, _| Ok(()),
        || body(Context::new(&Device::get("cuda:0")?)?),
    )
}

/// What the driver logged.
pub fn calls(log: &str) -> Vec<&str> {
    log.lines().filter_map(|line| line.split_once("mock: ")).map(|(_, call)| call).collect()
}
