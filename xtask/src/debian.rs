//! Unpacks packages of any Debian suite into a folder, through the machine's own mirror and without
//! touching what it has installed.

use crate::{capture, fresh_folder, run, target};
use anyhow::{Context as _, Result};
use std::path::{Path, PathBuf};
use std::process::Command;

/// What to take from Debian.
#[derive(Debug)]
pub struct Packages {
    /// The suite that they come from, and then those that their dependencies may come from.
    pub suites: &'static [&'static str],
    /// Taken alone: for their headers, or to read their symbols.
    pub alone: &'static [&'static str],
    /// Taken with all that they depend on, down to the C library, so that they can run.
    pub runnable: &'static [&'static str],
}

pub fn unpack(folder: &Path, packages: &Packages) -> Result<()> {
    let (mut apt, mirror) = (Apt::new()?, mirror()?);
    let sources = packages.suites.iter().map(|suite| format!("deb {mirror} {suite} main\n"));
    std::fs::write(apt.state.join("sources.list"), sources.collect::<String>())?;
    std::fs::write(apt.state.join("status"), "")?;
    apt.own.extend([
        ("State::status", "status"),
        ("Etc::sourcelist", "sources.list"),
        ("Etc::sourceparts", "lists/partial"),
    ]);
    run(&mut apt.command("update"))?;
    let suite = ["-t", packages.suites[0]];
    run(apt.command("download").args(suite).args(packages.alone))?;
    if !packages.runnable.is_empty() {
        run(apt.command("install").args(suite).args(DOWNLOAD).args(packages.runnable))?;
    }
    apt.extract(folder)
}

/// Unpacks what installing these packages would add to this machine.
pub fn unpack_uninstalled(folder: &Path, packages: &[&str]) -> Result<()> {
    let apt = Apt::new()?;
    run(&mut apt.command("update"))?;
    run(apt.command("install").args(DOWNLOAD).args(packages))?;
    apt.extract(folder)
}

const DOWNLOAD: [&str; 3] = ["--download-only", "--no-install-recommends", "-oDebug::NoLocking=1"];

/// apt with files of its own, so that it needs no privileges.
struct Apt {
    state: PathBuf,
    /// The options that name those files.
    own: Vec<(&'static str, &'static str)>,
}

impl Apt {
    fn new() -> Result<Self> {
        let state = fresh_folder(target().join("apt"))?;
        std::fs::create_dir_all(state.join("lists/partial"))?;
        std::fs::create_dir_all(state.join("cache/archives/partial"))?;
        Ok(Self { state, own: vec![("State::lists", "lists"), ("Cache", "cache")] })
    }

    fn command(&self, verb: &str) -> Command {
        let mut command = Command::new("apt-get");
        for (option, name) in &self.own {
            command.arg(format!("-oDir::{option}={}", self.state.join(name).display()));
        }
        command.args(["-oAPT::Sandbox::User=root", "-oAcquire::Languages=none", "-qq", verb]);
        command.current_dir(self.state.join("cache/archives"));
        command
    }

    fn extract(self, folder: &Path) -> Result<()> {
        std::fs::create_dir_all(folder)?;
        for entry in std::fs::read_dir(self.state.join("cache/archives"))? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "deb") {
                run(Command::new("dpkg-deb").arg("-x").arg(path).arg(folder))?;
            }
        }
        Ok(std::fs::remove_dir_all(self.state)?)
    }
}

fn mirror() -> Result<String> {
    let addresses = capture(Command::new("apt-get").args(["update", "--print-uris"]))?;
    let found = addresses.lines().find_map(|line| line.split_once("/debian/dists/"));
    let (start, _) = found.context("it takes a machine whose apt has a Debian mirror")?;
    Ok(format!("{}/debian", start.trim_start_matches('\'')))
}
