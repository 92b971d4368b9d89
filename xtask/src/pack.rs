//! Packs the device tests and the benchmarks for a machine that has a GPU and no cargo.

use crate::{capture, cargo, copy_kernels, has_mpi, root, run, tools};
use anyhow::Result;
use std::path::Path;
use std::process::Command;

pub fn pack() -> Result<()> {
    let (pack, tools) = (root().join("pack"), tools::fetch());
    let _ = std::fs::remove_dir_all(&pack);
    build(
        cargo().args([
            "test",
            "--no-run",
            "-p",
            "anywarp-suite",
            "-p",
            "anywarp-cli",
            "--test",
            "*",
        ]),
        &pack,
    )?;
    // The benchmarks are built on their own, so that the tests' features are not in what is timed.
    build(cargo().args(["build", "-p", "anywarp-bench-*"]), &pack)?;
    let beside_others = ["build", "-p", "anywarp-example-cudarc", "-p", "anywarp-example-python"];
    build(cargo().args(beside_others), &pack)?;
    if has_mpi() {
        build(cargo().args(["build", "-p", "anywarp-mpi", "--example", "heat"]), &pack)?;
    }
    // This example's build script needs the vendors' compilers.
    let mut example = cargo();
    example.env("CUDA_PATH", tools.join("cuda13")).env("ROCM_PATH", tools.join("rocm6"));
    build(example.args(["build", "-p", "anywarp-example-shipped"]), &pack)?;
    copy_kernels(&tools.join("corpus"), &pack.join("tools/corpus"))?;
    if tools.join("debian-rocm7").is_dir() {
        hip_on_cuda(&tools, &pack.join("hip-on-cuda/lib"))?;
    }
    // That machine may have no clang, so the tests build their whole programs here, and leave them.
    std::fs::create_dir(pack.join("programs"))?;
    run(Command::new(pack.join("tests/programs"))
        .arg("::cpu")
        .env("ANYWARP_TEST_LONG", "1")
        .env("ANYWARP_TEST_TOOLS", &tools)
        .env("ANYWARP_TEST_COMMAND", pack.join("bin/anywarp"))
        .env("ANYWARP_TEST_PROGRAMS", pack.join("programs")))?;
    std::fs::write(pack.join("run"), include_str!("run.sh"))?;
    eprintln!(
        "copy {} to the machine, and there run: sh pack/run [doctor | tests | example | benchmarks | hip-on-cuda]",
        pack.display()
    );
    Ok(())
}

/// Builds the library that forwards HIP to CUDA. A wrong prototype in it is a compile error.
fn hip_on_cuda(tools: &Path, folder: &Path) -> Result<()> {
    let cuda = tools.join("cuda12/targets/x86_64-linux");
    std::fs::create_dir_all(folder)?;
    let (library, header) = (folder.join("libamdhip64.so.7"), folder.join("next.h"));
    let mut compile = Command::new("cc");
    run(compile
        .args(["-shared", "-fPIC", "-O1", "-Wall", "-Werror", "-Wl,--no-as-needed", "-o"])
        .args([&library, &root().join("suite/hip_on_cuda.c")])
        .arg("-isystem")
        .arg(tools.join("debian-rocm7/usr/include"))
        .arg("-isystem")
        .args([cuda.join("include"), cuda.join("lib/stubs/libcuda.so")]))?;
    // The `anywarp` command has the driver's functions too, and the loader would find those first. So the
    // library is built again, to look for each among the libraries that it needs itself.
    let called = capture(Command::new("nm").args(["-Duj"]).arg(&library))?;
    let next = |it| format!("#define {it} (*(__typeof__({it})*)dlsym(RTLD_NEXT, \"{it}\"))\n");
    let macros = String::from_iter(called.lines().filter(|it| it.starts_with("cu")).map(next));
    std::fs::write(&header, format!("#include <cuda.h>\n#include <dlfcn.h>\n{macros}"))?;
    run(compile.args(["-D_GNU_SOURCE", "-include"]).arg(header))
}

fn build(cargo: &mut Command, pack: &Path) -> Result<()> {
    let messages =
        capture(cargo.args(["--profile=pack", "--message-format=json-render-diagnostics"]))?;
    for line in messages.lines() {
        let message: serde_json::Value = serde_json::from_str(line)?;
        let (path, name) =
            match (message["executable"].as_str(), message["target"]["name"].as_str()) {
                (Some(path), Some(name)) => (path, name),
                (None, Some("scale")) => {
                    (message["filenames"][0].as_str().unwrap_or_default(), "libscale.so")
                }
                _ => continue,
            };
        let folder = pack.join(match name {
            "anywarp" | "shipped" => "bin",
            "heat" | "libscale.so" | "with-cudarc" => "examples",
            _ if message["profile"]["test"] == true => "tests",
            _ => "benchmarks",
        });
        std::fs::create_dir_all(&folder)?;
        std::fs::copy(path, folder.join(name))?;
    }
    Ok(())
}
