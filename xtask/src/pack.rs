//! Packs the device tests and the benchmarks for a machine that has a GPU and no cargo.

use crate::{capture, cargo, copy_kernels, root, tools};
use anyhow::Result;
use std::path::Path;

pub fn pack() -> Result<()> {
    let (pack, tools) = (root().join("pack"), tools::fetch()?);
    let _ = std::fs::remove_dir_all(&pack);
    build(&["test", "--no-run", "-p", "anywarp-suite", "-p", "anywarp-cli", "--test", "*"], &pack)?;
    // On their own, so that the tests' features are not in what is timed.
    build(&["build", "-p", "anywarp-bench-*"], &pack)?;
    copy_kernels(&tools.join("corpus"), &pack.join("tools/corpus"))?;
    std::fs::write(pack.join("run"), include_str!("run.sh"))?;
    eprintln!(
        "copy {} to the machine, and there run: sh pack/run [tests | benchmarks]",
        pack.display()
    );
    Ok(())
}

fn build(arguments: &[&str], pack: &Path) -> Result<()> {
    let messages = capture(
        cargo()
            .args(arguments)
            .args(["--profile=pack", "--message-format=json-render-diagnostics"]),
    )?;
    for line in messages.lines() {
        let message: serde_json::Value = serde_json::from_str(line)?;
        let (Some(path), Some(name)) =
            (message["executable"].as_str(), message["target"]["name"].as_str())
        else {
            continue;
        };
        let folder = pack.join(match name {
            "anywarp" => "bin",
            _ if message["profile"]["test"] == true => "tests",
            _ => "benchmarks",
        });
        std::fs::create_dir_all(&folder)?;
        std::fs::copy(path, folder.join(name))?;
    }
    Ok(())
}
