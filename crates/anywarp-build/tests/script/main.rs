//! `anywarp-build` as cargo runs it. This program is also the build script: given `script` and a
//! line of options, it runs a `Build` in its current folder.

mod bindings;
mod errors;
mod linking;
mod listings;
mod rebuilds;

use anywarp_build::{Build, Unit};
use anywarp_suite::{Outcome, Suite, run_within};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    if arguments.get(1).is_some_and(|first| first == "script") {
        return script(&arguments[2]);
    }
    let mut suite = Suite::default();
    bindings::add(&mut suite);
    errors::add(&mut suite);
    linking::add(&mut suite);
    listings::add(&mut suite);
    rebuilds::add(&mut suite);
    suite.run()
}

/// The words are targets, `!` before a required one, `no-source`, and units such as
/// `a.cu+linked.cu+instance<int>`. Everything in `kernels/` is compiled too.
fn script(line: &str) {
    let add = |build: Build, word: &str| match word.split_once('+') {
        Some((file, rest)) => {
            build.unit(rest.split('+').fold(Unit::file(format!("kernels/{file}")), |unit, part| {
                if part.contains('<') {
                    unit.instantiate(part)
                } else {
                    unit.link(format!("kernels/{part}"))
                }
            }))
        }
        None if word == "no-source" => build.embed_source(false),
        None if word.starts_with('!') => build.require([&word[1..]]),
        None => build.targets([word]),
    };
    line.split_whitespace().fold(Build::new().folder("kernels"), add).run();
}

/// A package's folder, with `kernels/` and `out/` in it.
struct Package {
    root: tempfile::TempDir,
    variables: Vec<(&'static str, PathBuf)>,
}

impl Package {
    fn new(files: &[(&str, &str)]) -> Outcome<Self> {
        let package = Self {
            root: tempfile::Builder::new().prefix("a \"pâckage\" ").tempdir()?,
            variables: Vec::new(),
        };
        for folder in ["kernels", "out"] {
            std::fs::create_dir(package.path(folder))?;
        }
        files.iter().try_for_each(|(name, text)| package.write(name, text)).map(|()| package)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn write(&self, kernel_file: &str, text: &str) -> Outcome {
        Ok(std::fs::write(self.path("kernels").join(kernel_file), text)?)
    }

    /// Whether the script succeeded, and what it told cargo.
    fn try_build(&self, line: &str) -> Outcome<(bool, String)> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["script", line]).current_dir(&self.root).env("OUT_DIR", self.path("out"));
        command.env("ANYWARP_CACHE_DIR", self.path("cache")).envs(self.variables.iter().cloned());
        let output = run_within(&mut command, Duration::from_secs(300))?;
        let said = String::from_utf8(output.stdout)?;
        assert!(said.lines().all(|line| line.starts_with("cargo::")), "{said}");
        assert_eq!(String::from_utf8(output.stderr)?, "");
        assert!(!self.path("cache").exists(), "a build script writes only in OUT_DIR");
        Ok((output.status.success(), said))
    }

    #[track_caller]
    fn build(&self, line: &str) -> Outcome<String> {
        let (succeeded, said) = self.try_build(line)?;
        assert!(succeeded, "{said}");
        Ok(said)
    }

    #[track_caller]
    fn fails(&self, line: &str, texts: &[&str]) -> Outcome {
        let (succeeded, said) = self.try_build(line)?;
        let is_shown = |text: &&str| {
            said.lines().any(|line| line.starts_with("cargo::error=") && line.contains(text))
        };
        assert!(!succeeded && texts.iter().all(is_shown), "expected {texts:?} in: {said}");
        Ok(())
    }

    fn bundle(&self) -> Outcome<Vec<u8>> {
        Ok(std::fs::read(self.path("out/kernels.bundle"))?)
    }
}
