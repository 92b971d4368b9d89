//! Unpacks packages of any Debian suite into a folder, through the machine's own mirror and without
//! touching what it has installed.

use crate::{capture, run, target};
use anyhow::{Context as _, Result};
use std::path::Path;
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
    let state = target().join("apt");
    let _ = std::fs::remove_dir_all(&state);
    let archives = state.join("cache/archives");
    for path in [state.join("lists/partial"), archives.join("partial"), folder.into()] {
        std::fs::create_dir_all(path)?;
    }
    let mirror = mirror()?;
    let sources = packages.suites.iter().map(|suite| format!("deb {mirror} {suite} main\n"));
    std::fs::write(state.join("sources.list"), sources.collect::<String>())?;
    std::fs::write(state.join("status"), "")?;
    let apt = |verb: &str| {
        let mut command = Command::new("apt-get");
        for (option, name) in [
            ("State::lists", "lists"),
            ("State::status", "status"),
            ("Cache", "cache"),
            ("Etc::sourcelist", "sources.list"),
            ("Etc::sourceparts", "lists/partial"),
        ] {
            command.arg(format!("-oDir::{option}={}", state.join(name).display()));
        }
        command.args(["-oAPT::Sandbox::User=root", "-oAcquire::Languages=none", "-qq", verb]);
        command.current_dir(&archives);
        command
    };
    run(&mut apt("update"))?;
    let suite = ["-t", packages.suites[0]];
    run(apt("download").args(suite).args(packages.alone))?;
    if !packages.runnable.is_empty() {
        let flags = ["--download-only", "--no-install-recommends"];
        run(apt("install").args(suite).args(flags).args(packages.runnable))?;
    }
    for entry in std::fs::read_dir(&archives)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "deb") {
            run(Command::new("dpkg-deb").arg("-x").arg(path).arg(folder))?;
        }
    }
    Ok(std::fs::remove_dir_all(state)?)
}

fn mirror() -> Result<String> {
    let addresses = capture(Command::new("apt-get").args(["update", "--print-uris"]))?;
    let found = addresses.lines().find_map(|line| line.split_once("/debian/dists/"));
    let (start, _) = found.context("it takes a machine whose apt has a Debian mirror")?;
    Ok(format!("{}/debian", start.trim_start_matches('\'')))
}
