//! The project's developer commands: `cargo xtask <command>`.

mod arm;
mod bindings;
mod breaks;
mod build_time;
mod cross;
mod debian;
mod dist;
mod pack;
mod programs;
mod release;
mod semver;
mod tools;
mod workspace;

use anyhow::{Context as _, Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const USAGE: &str = "usage: cargo xtask <command>
  test [ARG…]  fetch the vendor compilers and the corpus, then run `cargo test` with ARG…
  fetch        only fetch them, into target/tools
  amd          also fetch ROCm 6.4 and 7.2, and run every test that needs ROCm but no GPU
  arm [ARG…]   run the CPU's tests for 64-bit Arm Linux, under qemu
  bindings     write the generated part of anywarp-rocm-sys again
  pack         put the tests and benchmarks in pack/, for a machine with a GPU and no cargo
  build-time   time a clean release build of a program on anywarp, and on cudarc
  semver       check the offered crates against the last release's API
  cross        check the crates for Windows, macOS and Arm Linux
  dist         write a source tarball that builds offline, in target/dist
  deb          also build the Debian packages from it
  release      make every kind of package, and run a kernel and a program from each";

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.first().map(String::as_str) {
        Some("test") => run(&mut test(&arguments[1..])?),
        Some("fetch") => Ok(_ = (tools::fetch(), programs::fetch())),
        Some("amd") => amd(&arguments[1..]),
        Some("arm") => arm::test(&arguments[1..]),
        Some("bindings") => bindings::write(),
        Some("pack") => pack::pack(),
        Some("build-time") => build_time::measure(),
        Some("semver") => semver::check(),
        Some("cross") => cross::check(),
        Some("dist") => dist::tarball().map(drop),
        Some("deb") => dist::debian_packages(),
        Some("release") => release::check(),
        _ => bail!(USAGE),
    }
}

/// Fetches and builds what the tests need, and returns the command that runs them.
fn test(arguments: &[String]) -> Result<Command> {
    let tools = tools::fetch();
    let mut command = cargo();
    command.args(["test", "--no-fail-fast"]);
    if !arguments.iter().any(|argument| argument == "-p") {
        command.arg("--workspace");
        // The suite runs these, and `cargo test` builds only packages' own examples.
        run(cargo().args(["build", "-p", "anywarp-example-python"]))?;
        if Path::new("/dev/nvidiactl").exists() {
            run(cargo().args(["build", "-p", "anywarp-example-cudarc"]))?;
        }
        if !has_mpi() {
            command.args(["--exclude", "anywarp-mpi"]);
        }
    }
    command.args(arguments);
    if let Some(programs) = programs::fetch() {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = [programs].into_iter().chain(std::env::split_paths(&path));
        command.env("PATH", std::env::join_paths(folders)?);
    }
    command
        .env("ANYWARP_TEST_TOOLS", &tools)
        .env("ANYWARP_CACHE_DIR", target().join("kernel-cache"));
    if tools.join("cuda13").is_dir() {
        command.env("CUDA_PATH", tools.join("cuda13"));
    }
    if tools.join("rocm6").is_dir() && !Path::new("/dev/kfd").exists() {
        // With an AMD GPU, the machine's own ROCm is the one that fits its driver.
        command.env("ROCM_PATH", tools.join("rocm6"));
    }
    Ok(command)
}

fn amd(arguments: &[String]) -> Result<()> {
    tools::fetch_with_rocm()?;
    let binaries = ["--test=drivers", "--test=library", "--test=corpus", "--test=linalg"];
    let ours: Vec<_> =
        ["-p", "anywarp-suite", "rocm"].iter().chain(&binaries).map(|a| a.to_string()).collect();
    run(test(&[&ours[..], arguments].concat())?.env("ANYWARP_TEST_SLOW", "1"))
}

/// Whether anywarp-mpi can be built.
fn has_mpi() -> bool {
    Command::new("mpicc").arg("--version").output().is_ok_and(|output| output.status.success())
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root());
    command
}

fn git() -> Command {
    let mut command = Command::new("git");
    command.current_dir(root());
    command
}

fn fresh_folder(folder: PathBuf) -> Result<PathBuf> {
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Makes `folder` hold just the files of a commit.
fn export(commit: &str, folder: &Path) -> Result<()> {
    let archive = fresh_folder(folder.into())?.join("commit.tar");
    run(git().args(["archive", commit, "-o"]).arg(&archive))?;
    // `-m` gives the files the present time, or cargo might take another commit's build for this
    // one's.
    run(Command::new("tar").arg("-xmf").arg(&archive).current_dir(folder))?;
    Ok(std::fs::remove_file(archive)?)
}

fn run(command: &mut Command) -> Result<()> {
    capture(command.stdout(Stdio::inherit())).map(drop)
}

/// Runs a command, and returns what it wrote to stdout.
fn capture(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output =
        command.stderr(Stdio::inherit()).output().with_context(|| format!("can't run {name}"))?;
    ensure!(output.status.success(), "{name} ended with {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// Writes a package outside the workspace, with these dependencies and this `main.rs`.
fn scratch_package(folder: &Path, dependencies: &str, main: &str) -> Result<PathBuf> {
    std::fs::create_dir_all(folder.join("src"))?;
    std::fs::write(folder.join("src/main.rs"), main)?;
    let manifest = folder.join("Cargo.toml");
    let head = "[workspace]\n[package]\nname = \"scratch\"\nedition = \"2024\"\n[dependencies]\n";
    std::fs::write(&manifest, format!("{head}{dependencies}\n"))?;
    Ok(manifest)
}

/// Copies the C++ files under a folder.
fn copy_kernels(from: &Path, to: &Path) -> Result<()> {
    for entry in std::fs::read_dir(from)? {
        let entry = entry?;
        let (from, copy) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy_kernels(&from, &copy)?;
        } else if from.extension().is_some_and(|extension| {
            ["cu", "cuh", "h", "hpp"].iter().any(|known| extension == *known)
        }) {
            std::fs::create_dir_all(to)?;
            std::fs::copy(from, copy)?;
        }
    }
    Ok(())
}
