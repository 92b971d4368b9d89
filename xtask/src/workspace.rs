//! What the workspace holds, as cargo sees it.

use crate::{capture, cargo};
use anyhow::Result;
use serde_json::Value;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The libraries whose API is promised.
pub const OFFERED: &[&str] = &[
    "anywarp",
    "anywarp-build",
    "anywarp-comm",
    "anywarp-cuda-sys",
    "anywarp-linalg",
    "anywarp-mpi",
    "anywarp-rocm-sys",
];

pub fn metadata() -> Result<Value> {
    let text = capture(cargo().args(["metadata", "--format-version=1", "--no-deps"]))?;
    Ok(serde_json::from_str(&text)?)
}

/// The manifests of the crates that go to a registry.
fn published_packages() -> Result<Vec<Value>> {
    let mut packages: Vec<Value> = serde_json::from_value(metadata()?["packages"].take())?;
    packages.retain(|package| package["publish"].is_null());
    Ok(packages)
}

pub fn published() -> Result<Vec<String>> {
    let name = |package: &Value| package["name"].as_str().map(String::from);
    Ok(published_packages()?.iter().filter_map(name).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crates_use_only_lower_rows_of_the_architecture_and_pin_them() -> Result<()> {
        let rows = include_str!("../../ARCHITECTURE.md")
            .lines()
            .filter_map(|line| line.strip_prefix("| ").and_then(|line| line.split(" | ").next()));
        let row = |name: &Value| {
            let name = format!("`{}`", name.as_str().unwrap());
            rows.clone().position(|row| row.contains(&name)).expect(&name)
        };
        let mut seen = 0;
        for package in published_packages()? {
            let all = package["dependencies"].as_array().unwrap().iter();
            for used in all.filter(|used| used["path"].is_string() && used["kind"] != "dev") {
                let (user, name) = (&package["name"], &used["name"]);
                assert!(row(user) < row(name), "{user} reaches up to {name}");
                assert_eq!(used["req"], format!("={VERSION}"), "{user} uses {name}");
                seen += 1;
            }
        }
        assert!(seen > 20);
        Ok(())
    }

    #[test]
    fn packages_have_the_crates_version() {
        let cmake = include_str!("../../crates/anywarp-compile/include/CMakeLists.txt");
        assert!(cmake.contains(&format!("project(anywarp VERSION {VERSION} ")));
        assert!(
            include_str!("../../debian/changelog").starts_with(&format!("anywarp ({VERSION})"))
        );
    }
}
