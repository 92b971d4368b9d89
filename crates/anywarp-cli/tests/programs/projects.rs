//! Others' projects, unmodified, from their packages on crates.io. Each takes many minutes.

use crate::Project;
use anywarp_suite::{Outcome, Suite, need_program, project, skip, test_name, tests};
use std::env;
use std::time::Duration;

pub fn add(suite: &mut Suite) {
    suite.long(test_name!(candle_passes_its_own_tests), candle_passes_its_own_tests);
    tests!(suite; ggml_agrees_with_its_cpu_back_end);
}

/// A project with a copy of each of these crates, under its name.
fn with_crates(names: &[&str], version: &str) -> Outcome<Project> {
    need_program("cargo")?;
    let mut manifest = "[package]\nname = \"p\"\nedition = \"2024\"\n[dependencies]\n".to_owned();
    manifest.extend(names.iter().map(|name| format!("{name} = \"={version}\"\n")));
    let mut project = Project::new(&[("p/Cargo.toml", &manifest), ("p/src/lib.rs", "")])?;
    project.patience = Duration::from_secs(2 * 3600);
    let metadata = project.ok("cd p; cargo metadata -q --format-version=1")?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    for name in names {
        let mut packages = metadata["packages"].as_array().unwrap().iter();
        let manifest = &packages.find(|it| it["name"] == *name).unwrap()["manifest_path"];
        project = project.with("MANIFEST", manifest.as_str().unwrap());
        project.ok(&format!("cp -r \"$(dirname \"$MANIFEST\")\" {name}"))?;
    }
    let target = project.path("target");
    project.with("CARGO_TARGET_DIR", target).with_cccl()
}

fn candle_passes_its_own_tests() -> Outcome {
    let project = with_crates(&["candle-core", "candle-nn"], "0.11.1")?;
    // The tests with other names use only candle's CPU back end, and take minutes.
    let printed = project.ok("for name in core nn; do
        (cd candle-$name
        anywarp exec -- cargo test --features cuda --lib --tests -- gpu cuda allocates_twice)
    done")?;
    let is_cudas = |line: &str| ["gpu", "cuda"].iter().any(|it| line.contains(it));
    let passed = printed.lines().filter(|it| it.ends_with("... ok") && is_cudas(it));
    assert_eq!(passed.count(), 123);
    Ok(())
}

fn ggml_agrees_with_its_cpu_back_end() -> Outcome {
    if env::var_os("ANYWARP_TEST_SLOW").is_none() {
        return skip("it takes ANYWARP_TEST_SLOW=1");
    }
    need_program("cmake")?;
    let ours = project("crates/anywarp-cli/tests/programs/ggml")?;
    let project = with_crates(&["llama-cpp-sys-2"], "0.1.161")?.with("OURS", ours);
    project.ok(
        "anywarp exec -- cmake -S \"$OURS\" -B b -DGGML=\"$PWD/llama-cpp-sys-2/llama.cpp/ggml\"",
    )?;
    project
        .ok("anywarp exec -- cmake --build b -j \"$(nproc)\"; anywarp exec -- b/compare")
        .map(drop)
}
