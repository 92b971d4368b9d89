//! Makes every kind of package, and runs a kernel and a whole program from each, outside the checkout.

use crate::workspace::{self, VERSION};
use crate::{capture, cargo, dist, fresh_folder, root, run, scratch_package};
use anyhow::{Context as _, Result, ensure};
use std::path::Path;
use std::process::Command;

/// What `examples/histogram.cu` prints.
const COUNTS: &str = "a: 5\nw: 3\nr: 3\np: 2";

pub fn check() -> Result<()> {
    let outside =
        fresh_folder(std::env::temp_dir().join(format!("anywarp-{}", std::process::id())))?;
    from_git(&outside)?;
    from_crates(&outside)?;
    from_debian(&outside)?;
    println!(
        "a kernel and a program ran from git, from the packaged crates and from the Debian package"
    );
    Ok(std::fs::remove_dir_all(outside)?)
}

fn cargo_in(outside: &Path) -> Command {
    let mut command = cargo();
    command.current_dir(outside).env("CARGO_TARGET_DIR", outside.join("target"));
    command
}

/// Runs a kernel and a whole program with the command that is installed under `prefix`, and an empty cache.
fn try_out(prefix: &Path) -> Result<()> {
    std::fs::write(prefix.join("saxpy.cu"), include_str!("../../examples/saxpy.cu"))?;
    std::fs::write(prefix.join("histogram.cu"), include_str!("../../examples/histogram.cu"))?;
    for (line, expected) in [
        ("run saxpy.cu saxpy<float> --grid 1 --block 3 -- 3 2 [1,2,3] [10,20,30]", "[12, 24, 36]"),
        ("cc histogram.cu -o histogram", ""),
        ("exec -- nvcc -run histogram.cu", COUNTS),
    ] {
        prints(prefix, Command::new(prefix.join("bin/anywarp")).args(line.split(' ')), expected)?;
    }
    prints(prefix, &mut Command::new(prefix.join("histogram")), COUNTS)
}

fn prints(prefix: &Path, program: &mut Command, expected: &str) -> Result<()> {
    // Cargo has put the checkout's own build on this path.
    program.current_dir(prefix).env_remove("LD_LIBRARY_PATH");
    let printed = capture(program.env("ANYWARP_CACHE_DIR", prefix.join("cache")))?;
    ensure!(printed.contains(expected), "{program:?} printed {printed}");
    Ok(())
}

fn from_git(outside: &Path) -> Result<()> {
    let (url, prefix) = (format!("file://{}", root().display()), outside.join("git"));
    let install = ["install", "-q", "--debug", "--git", &url, "anywarp-cli", "--root"];
    run(cargo_in(outside).args(install).arg(&prefix))?;
    try_out(&prefix)?;

    let example = include_str!("../../README.md").split("```rust\n").nth(1);
    let (main, _) = example.and_then(|rest| rest.split_once("```")).context("no example")?;
    let dependency = format!("anywarp = {{ git = {url:?} }}");
    let manifest = scratch_package(&outside.join("program"), &dependency, main)?;
    run(cargo_in(outside).args(["run", "-q", "--manifest-path"]).arg(manifest))
}

fn from_crates(outside: &Path) -> Result<()> {
    let names = workspace::published()?;
    // Cargo takes a version that it has checked from one target folder never to change, so this is a new one.
    let mut package = cargo_in(outside);
    package.current_dir(root()).args(["package", "--locked"]);
    run(package.args(names.iter().flat_map(|name| ["-p", name])))?;
    let mut install = cargo_in(outside);
    for name in &names {
        let packed = outside.join(format!("target/package/{name}-{VERSION}.crate"));
        run(Command::new("tar").arg("-xf").arg(packed).current_dir(outside))?;
        install.arg(format!("--config=patch.crates-io.{name}.path='{name}-{VERSION}'"));
    }
    let (command, prefix) = (format!("anywarp-cli-{VERSION}"), outside.join("crates"));
    run(install.args(["install", "-q", "--debug", "--path", &command, "--root"]).arg(&prefix))?;
    try_out(&prefix)
}

fn from_debian(outside: &Path) -> Result<()> {
    dist::debian_packages()?;
    let package = dist::folder().join(format!("anywarp_{VERSION}_amd64.deb"));
    run(Command::new("dpkg-deb").arg("-x").arg(package).arg(outside.join("debian")))?;
    let prefix = outside.join("debian/usr");
    try_out(&prefix)?;
    let mut nvcc = Command::new(prefix.join("lib/anywarp/bin/nvcc"));
    prints(&prefix, nvcc.args(["-Ilib/anywarp/include", "-run", "histogram.cu"]), COUNTS)
}
