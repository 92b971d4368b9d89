//! The generated Rust, compiled by rustc and run.

use crate::Package;
use anywarp_suite::{Outcome, Suite, need_hiprtc, need_nvrtc, skip, tests};
use std::process::Command;

pub fn add(suite: &mut Suite) {
    tests!(suite; every_sort_of_signature_can_be_called, bindings_do_not_depend_on_the_compiler);
}

const UNIT: &str = "a.cu+add<unsigned,-7>";

fn package() -> Outcome<Package> {
    let second = "struct plain_t { float z; }; __device__ int launches;
        __global__ void same_name(plain_t p, float* x) { *x = p.z; ++launches; }";
    Package::new(&[("a.cu", include_str!("bindings.cu")), ("b.cu", second)])
}

fn every_sort_of_signature_can_be_called() -> Outcome {
    let Some(cargo) = std::env::var_os("CARGO") else { return skip("it needs cargo") };
    let package = package()?;
    let said = package.build(&format!("cpu {UNIT}"))?;
    assert!(
        said.lines().all(|line| !line.contains("warning") || line.contains("only_nvidia")),
        "{said}"
    );
    // With anywarp's default features, so `__half` has its stand-in.
    let built = Command::new(cargo)
        .args(["build", "-q", "-p", "anywarp", "--message-format=json"])
        .output()?;
    let messages = String::from_utf8(built.stdout)?;
    let library =
        messages.split('"').find(|word| word.ends_with("/libanywarp.rlib")).expect(&messages);
    std::fs::write(package.path("main.rs"), include_str!("bindings_program.rs"))?;
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args([
        "--edition=2021",
        "-Dwarnings",
        "-Dmissing_docs",
        "--extern",
        &format!("anywarp={library}"),
    ]);
    rustc.args(["-L", &library.replace("libanywarp.rlib", "deps")]).arg(package.path("main.rs"));
    let compiled = rustc
        .arg("--out-dir")
        .arg(package.path("out"))
        .env("OUT_DIR", package.path("out"))
        .output()?;
    assert!(compiled.status.success(), "{}", String::from_utf8(compiled.stderr)?);
    let ran = Command::new(package.path("out/main")).output()?;
    assert_eq!(
        String::from_utf8(ran.stdout)?,
        "all called\n",
        "{}",
        String::from_utf8(ran.stderr)?
    );
    Ok(())
}

fn bindings_do_not_depend_on_the_compiler() -> Outcome {
    need_nvrtc()?;
    let mut package = package()?;
    let lines = |package: &Package, target: &str| -> Outcome<Vec<String>> {
        package.build(&format!("{target} {UNIT}"))?;
        let text = std::fs::read_to_string(package.path("out/kernels.rs"))?;
        // A kernel that a target lacks comes last, and docs spell types as the compiler does.
        let is_fixed =
            |line: &&str| !["#[doc", "function(", "NAMES"].iter().any(|part| line.contains(part));
        let mut lines: Vec<_> = text.lines().filter(is_fixed).map(String::from).collect();
        lines.sort();
        Ok(lines)
    };
    let expected = lines(&package, "!sm_80")?;
    assert!(expected.iter().any(|line| line.contains("fn only_nvidia(")));
    package.variables.push(("CXX", anywarp_suite::need_program("clang++")?));
    assert_eq!(lines(&package, "cpu")?, expected);
    need_hiprtc()?;
    assert_eq!(lines(&package, "!gfx90a")?, expected);
    Ok(())
}
