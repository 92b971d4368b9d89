//! Fetches what the tests use but the project doesn't hold. What can't be fetched makes the tests
//! that need it show as skipped, or in CI, fail.

use crate::debian::{self, Packages};
use crate::{capture, cargo, copy_kernels, run, scratch_package, target};
use anyhow::{Context as _, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Folders, and the conda-forge packages in each.
const TOOLKITS: &[(&str, &[&str])] = &[
    (
        "cuda13",
        &[
            "cuda-version=13.0",
            "cuda-nvrtc",
            "cuda-nvrtc-dev",
            "cuda-cudart-dev",
            "cuda-cccl",
            "cuda-crt-dev_linux-64",
            "cuda-driver-dev",
            "cuda-nvdisasm",
            "libcurand-dev",
        ],
    ),
    (
        "cuda12",
        &[
            "cuda-version=12.4",
            "cuda-cccl",
            "cuda-crt-dev_linux-64",
            "cuda-nvrtc",
            "cuda-nvrtc-dev",
            "cuda-cudart-dev",
            "cuda-driver-dev",
        ],
    ),
    (
        "cuda-math",
        &[
            "--no-deps",
            "libcublas-dev=13.1.0.3",
            "libcusparse-dev=12.6.3.3",
            "libcusolver-dev=12.0.4.66",
            "libcufft-dev=12.0.0.61",
        ],
    ),
    ("cccl", &["--no-deps", "cccl=3.2.0"]),
    ("rocm6", &["hip-runtime-amd=6.3.3"]),
];

/// ROCm 5.7, from a released suite.
const OLD_ROCM: Packages = Packages {
    suites: &["trixie"],
    alone: &[
        "libamdhip64-dev",
        "libamdhip64-5",
        "libhipblas-dev",
        "libhipblas0",
        "libhipsparse-dev",
        "libhipsparse0",
        "libhipsolver-dev",
        "libhipsolver0",
        "libhipfft-dev",
        "libhipfft0",
        "librccl-dev",
        "librccl1",
    ],
    runnable: &[],
};

/// ROCm 6.4 and 7.2. These suites keep changing, so CI does without them.
const NEW_ROCM: &[(&str, Packages)] = &[
    (
        "debian-rocm6",
        Packages {
            suites: &["sid"],
            alone: &[
                "libamdhip64-dev",
                "libamdhip64-6",
                "libhiprtc6",
                "libhipblas-dev",
                "libhipblas-common-dev",
                "libhipblas2",
                "libhipsparse-dev",
                "libhipsparse1",
                "libhipsolver-dev",
                "libhipsolver0",
                "libhipfft-dev",
                "libhipfft0",
            ],
            runnable: &[],
        },
    ),
    (
        "debian-rocm7",
        Packages {
            suites: &["experimental", "sid"],
            alone: &[
                "libamdhip64-dev",
                "libhipblas-dev",
                "libhipblas-common-dev",
                "libhipblas3",
                "libhipsparse-dev",
                "libhipsparse4",
                "libhipsolver-dev",
                "libhipsolver1",
                "libhipfft-dev",
                "libhipfft0",
                "libhipblaslt-dev",
                "libhipblaslt1",
                "librccl-dev",
                "librccl1",
            ],
            runnable: &["libamdhip64-7", "libhiprtc7"],
        },
    ),
];

/// Crates that hold real kernels, each with its version and the folders that have them.
const CORPUS: &[(&str, &str, &[&str])] = &[
    ("candle-kernels", "0.11.1", &["src"]),
    ("dfdx", "0.13.0", &["src"]),
    ("llama-cpp-sys-2", "0.1.161", &["llama.cpp/ggml/include", "llama.cpp/ggml/src"]),
];

fn folder() -> PathBuf {
    target().join("tools")
}

/// Returns the folder that holds them.
pub fn fetch() -> PathBuf {
    for (name, packages) in TOOLKITS {
        if_possible(name, &format!("{packages:?}"), |folder| from_conda(folder, packages));
    }
    if_possible("debian-rocm5", &format!("{OLD_ROCM:?}"), |folder| {
        debian::unpack(folder, &OLD_ROCM)
    });
    if_possible("corpus", &format!("{CORPUS:?}"), corpus);
    folder()
}

/// Like [`fetch`], and also every version of ROCm, none of which may be missing.
pub fn fetch_with_rocm() -> Result<PathBuf> {
    let tools = fetch();
    for name in ["rocm6", "debian-rocm5"] {
        ensure!(tools.join(name).is_dir(), "{name} could not be fetched");
    }
    for (name, packages) in NEW_ROCM {
        once(name, &format!("{packages:?}"), |folder| debian::unpack(folder, packages))?;
    }
    Ok(tools)
}

/// Fills a tool's folder unless it was filled from the same recipe. A failure leaves none.
pub fn once(name: &str, recipe: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    std::fs::create_dir_all(folder())?;
    let folder = folder().join(name);
    let stamp = folder.join("recipe");
    if !std::fs::read_to_string(&stamp).is_ok_and(|old| old == recipe) {
        eprintln!("fetching {name}");
        let _ = std::fs::remove_dir_all(&folder);
        fill(&folder).inspect_err(|_| _ = std::fs::remove_dir_all(&folder))?;
        std::fs::write(stamp, recipe)?;
    }
    Ok(folder)
}

/// Like [`once`], and a failure is only a warning.
pub fn if_possible(
    name: &str,
    recipe: &str,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Option<PathBuf> {
    let warn = |error: &_| eprintln!("warning: the tests that need {name} can't run: {error:#}");
    once(name, recipe, fill).inspect_err(warn).ok()
}

pub fn from_conda(folder: &Path, packages: &[&str]) -> Result<()> {
    let works = |name: &&str| Command::new(name).arg("--version").output().is_ok();
    let conda = ["micromamba", "mamba", "conda"]
        .into_iter()
        .find(works)
        .context("it takes micromamba, mamba or conda")?;
    let mut command = Command::new(conda);
    run(command
        .args(["create", "-y", "-q", "--override-channels", "-c", "conda-forge", "-p"])
        .arg(folder)
        .args(packages))
}

/// Has cargo download the crates, without building them, and copies out their kernels.
fn corpus(folder: &Path) -> Result<()> {
    let dependencies: Vec<_> =
        CORPUS.iter().map(|(name, version, _)| format!("{name} = \"={version}\"")).collect();
    let manifest =
        scratch_package(&folder.join("download"), &dependencies.join("\n"), "fn main() {}")?;
    let metadata = capture(
        cargo().args(["metadata", "-q", "--format-version=1", "--manifest-path"]).arg(manifest),
    )?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    for (name, _, parts) in CORPUS {
        let package = metadata["packages"]
            .as_array()
            .into_iter()
            .flatten()
            .find(|package| package["name"] == *name);
        let manifest = package
            .and_then(|package| package["manifest_path"].as_str())
            .context("cargo didn't download it")?;
        for part in *parts {
            copy_kernels(&Path::new(manifest).with_file_name(part), &folder.join(name).join(part))?;
        }
    }
    Ok(())
}
