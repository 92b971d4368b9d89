//! The source tarball, and the Debian packages that are built from it.

use crate::workspace::VERSION;
use crate::{capture, cargo, export, fresh_folder, git, run, target};
use anyhow::{Context as _, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const USE_VENDOR: &str = "
[source.crates-io]
replace-with = \"vendor\"

[source.vendor]
directory = \"vendor\"
";

pub fn folder() -> PathBuf {
    target().join("dist")
}

/// Packs the last commit with every crate that it depends on. One commit always gives the same
/// bytes.
pub fn tarball() -> Result<PathBuf> {
    if !capture(git().args(["status", "--porcelain"]))?.is_empty() {
        eprintln!("warning: changes that are not committed are left out");
    }
    let name = format!("anywarp-{VERSION}");
    let stage = fresh_folder(folder())?.join(&name);
    export("HEAD", &stage)?;
    capture(cargo().current_dir(&stage).args(["vendor", "-q", "--locked", "--versioned-dirs"]))?;
    let config = stage.join(".cargo/config.toml");
    fs::write(&config, fs::read_to_string(&config)? + USE_VENDOR)?;
    fs::write(stage.join("THIRD-PARTY-LICENSES"), licences(&stage)?)?;

    let time = capture(git().args(["log", "-1", "--format=@%ct"]))?;
    let tarball = folder().join(format!("{name}.tar.gz"));
    run(Command::new("tar")
        .args(["--sort=name", "--owner=0", "--group=0", "--numeric-owner", "--mode=go-w,a+rX"])
        .args(["--mtime", time.trim(), "-I", "gzip -n", "-cf"])
        .args([&tarball, Path::new(&name)])
        .current_dir(folder()))?;
    fs::remove_dir_all(stage)?;
    println!("{}", tarball.display());
    Ok(tarball)
}

/// The notices of all that the command is linked with.
fn licences(stage: &Path) -> Result<String> {
    let tree = capture(cargo().current_dir(stage).args([
        "tree",
        "--frozen",
        "--package=anywarp-cli",
        "--edges=normal",
        "--prefix=none",
        "--format={p}|{l}|",
    ]))?;
    let mut users = BTreeMap::<String, BTreeSet<String>>::new();
    for line in tree.lines().filter(|line| !line.starts_with("anywarp")) {
        let (package, rest) = line.split_once('|').context("cargo tree has changed")?;
        let words: Vec<_> = package.split(' ').take(2).collect();
        let name = words.join(" ").replace(" v", "-");
        let mut texts = Vec::new();
        for entry in fs::read_dir(stage.join("vendor").join(&name))? {
            let path = entry?.path();
            let file = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            let is_notice = ["LICEN", "COPY", "NOTICE"].iter().any(|start| file.starts_with(start));
            if is_notice && path.is_file() {
                texts.push(String::from_utf8_lossy(&fs::read(path)?).into_owned());
            }
        }
        if texts.is_empty() {
            texts.push(format!("Licensed under {}.", rest.split('|').next().unwrap_or_default()));
        }
        texts.into_iter().for_each(|text| _ = users.entry(text).or_default().insert(name.clone()));
    }
    let bindings = fs::read_to_string(stage.join("crates/anywarp-rocm-sys/src/hip/types.rs"))?;
    let notice = bindings.split_once("/*").and_then(|(_, rest)| rest.split_once("*/"));
    let (notice, _) = notice.context("the HIP bindings have lost AMD's notice")?;
    users.insert(notice.into(), ["HIP's headers".to_owned()].into());
    let section = |(text, users): (String, BTreeSet<String>)| {
        format!("==== {}\n\n{}\n\n", Vec::from_iter(users).join(", "), text.trim())
    };
    Ok(users.into_iter().map(section).collect())
}

/// Builds the packages from a new tarball, with no registry in reach of cargo.
pub fn debian_packages() -> Result<()> {
    run(Command::new("tar").arg("-xf").arg(tarball()?).current_dir(folder()))?;
    let source = folder().join(format!("anywarp-{VERSION}"));
    // `-d`, since Rust from rustup is not a package.
    run(Command::new("dpkg-buildpackage").args(["-b", "-d", "--no-sign"]).current_dir(&source))
        .context("it takes Debian's dpkg-dev, debhelper and cmake")?;
    Ok(fs::remove_dir_all(source)?)
}
