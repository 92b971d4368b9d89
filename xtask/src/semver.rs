//! Holds the offered crates to the API of the last release, but for the breaks that the changelog
//! lists.

use crate::workspace::{self, OFFERED};
use crate::{breaks, cargo, export, has_mpi, root, run, target, tools};
use anyhow::{Context as _, Result, ensure};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const CHECKER: &str = "cargo-semver-checks@0.51.0";
/// The checker's exit status when it has run to its end and found breaks.
const FOUND_BREAKS: i32 = 100;

pub fn check() -> Result<()> {
    let metadata = workspace::metadata()?;
    let commit = metadata["metadata"]["release"]["commit"].as_str();
    let commit = commit.context("Cargo.toml names no released commit")?;
    let checker = tools::once("semver", CHECKER, install)?;
    let crates: Vec<_> =
        OFFERED.iter().filter(|name| **name != "anywarp-mpi" || has_mpi()).collect();

    let released = target().join("released");
    export(commit, &released).context("in a shallow clone, run `git fetch --unshallow` first")?;
    let old = describe(&released, &crates, "old")?;
    let new = describe(root(), &crates, "new")?;
    let listed = breaks::listed(&std::fs::read_to_string(root().join("CHANGELOG.md"))?);
    let mut unlisted = Vec::new();
    for (old, new) in old.iter().zip(&new) {
        let broken = broken_items(&checker, old, new)?;
        unlisted.extend(broken.into_iter().filter(|item| !listed.contains(item)));
    }
    ensure!(
        unlisted.is_empty(),
        "CHANGELOG.md doesn't list these breaks; undo them, or add under `{}`, `{}`:\n{}",
        breaks::SECTION,
        breaks::SUBSECTION,
        String::from_iter(unlisted.iter().map(|item| format!("- `{item}`: how to upgrade\n")))
    );
    println!("the API has no break that CHANGELOG.md doesn't list");
    Ok(())
}

/// The items of one crate that a program written against `old` can't use in `new`.
fn broken_items(checker: &Path, old: &Path, new: &Path) -> Result<Vec<String>> {
    // As a minor release, whatever the versions say, so that every break is reported.
    let output = Command::new(checker.join("bin/cargo-semver-checks"))
        .args(["semver-checks", "--color=never", "--release-type=minor", "--baseline-rustdoc"])
        .arg(old)
        .arg("--current-rustdoc")
        .arg(new)
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("can't run {CHECKER}"))?;
    let report = String::from_utf8(output.stdout)?;
    print!("{report}");
    let items = Vec::from_iter(breaks::reported(&report).into_iter().map(breaks::item));
    let expected = if items.is_empty() { 0 } else { FOUND_BREAKS };
    ensure!(output.status.code() == Some(expected), "{CHECKER} ended with {}", output.status);
    Ok(items)
}

/// Installs the checker unoptimised, since optimising it would take four times as long.
fn install(folder: &Path) -> Result<()> {
    run(cargo()
        .args(["install", "-q", "--debug", "--locked", CHECKER])
        .args(["--config=profile.dev.package.'*'.opt-level=0", "--root"])
        .arg(folder))
}

/// Has rustdoc write each crate's API as JSON. The checker would build every crate's dependencies
/// anew for that.
fn describe(tree: &Path, crates: &[&&str], label: &str) -> Result<Vec<PathBuf>> {
    let flags = "-Zunstable-options --output-format=json --document-private-items \
                 --document-hidden-items --cap-lints=allow";
    // Each tree gets its own folder, or cargo would take one tree's build of a crate for the
    // other's.
    let folder = target().join("api").join(label);
    run(cargo()
        .current_dir(tree)
        .args(["doc", "-q", "--locked", "--no-deps", "--all-features"])
        .args(crates.iter().flat_map(|name| ["-p", name]))
        .envs([("RUSTC_BOOTSTRAP", "1"), ("RUSTDOCFLAGS", flags)])
        .env("CARGO_TARGET_DIR", &folder))?;
    let keep = |name: &&&str| {
        let written = folder.join(format!("doc/{}.json", name.replace('-', "_")));
        let kept = written.with_extension("kept.json");
        let mut api: Value = serde_json::from_slice(&std::fs::read(&written)?)?;
        tell_namesakes_apart(&mut api["index"]);
        std::fs::write(&kept, api.to_string())?;
        Ok(kept)
    };
    crates.iter().map(keep).collect()
}

/// The checker takes a tensor's `slice` and a view's for one method, since they are instances of
/// one struct, and sees a change in it. So methods of one instance get that instance in their name.
fn tell_namesakes_apart(items: &mut Value) {
    let mut renames = Vec::new();
    for item in items.as_object().into_iter().flat_map(|items| items.values()) {
        let block = &item["inner"]["impl"];
        let argument = "/for/resolved_path/args/angle_bracketed/args/0/type/resolved_path/path";
        if let (true, Some(Value::String(path))) =
            (block["trait"].is_null(), block.pointer(argument))
        {
            let instance = path.rsplit("::").next().unwrap_or_default();
            let methods = block["items"].as_array().into_iter().flatten();
            renames.extend(methods.map(|id| (id.to_string(), format!("_of_{instance}"))));
        }
    }
    for (id, suffix) in renames {
        if let Value::String(name) = &mut items[id]["name"] {
            *name += &suffix;
        }
    }
}
