//! The device headers as a package of their own, with no runtime.

use anywarp_suite::{Outcome, Suite, need_program, project, run_within, tests};
use std::process::{Command, Output};
use std::time::Duration;
use tempfile::TempDir;

pub fn register(suite: &mut Suite) {
    tests!(suite; cmake_project_finds_the_headers, pkg_config_gives_flags_and_a_barrier_says_what_it_needs);
}

fn output(command: &mut Command) -> Outcome<Output> {
    run_within(command, Duration::from_secs(120))
}

#[track_caller]
fn succeed(command: &mut Command) -> Outcome<String> {
    let output = output(command)?;
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn cmake(folder: &TempDir, arguments: &[&str]) -> Outcome<Command> {
    let mut command = Command::new(need_program("cmake")?);
    command.current_dir(folder).args(arguments);
    Ok(command)
}

/// A folder whose `prefix` holds the package. It was installed elsewhere and moved.
fn install() -> Outcome<TempDir> {
    if std::env::var_os("ANYWARP_TEST_EMULATOR").is_some() {
        return anywarp_suite::skip("the system can't start the programs that it builds");
    }
    let (folder, headers) = (tempfile::tempdir()?, project("crates/anywarp-compile/include")?);
    succeed(cmake(&folder, &["-B", "headers", "-S"])?.arg(headers))?;
    succeed(cmake(&folder, &["--install", "headers", "--prefix"])?.arg(folder.path().join("old")))?;
    std::fs::rename(folder.path().join("old"), folder.path().join("prefix"))?;
    Ok(folder)
}

fn cmake_project_finds_the_headers() -> Outcome {
    let folder = install()?;
    let mut configure = cmake(&folder, &["-B", "build", "-S"])?;
    succeed(
        configure
            .arg(project("examples/cmake")?)
            .env("CMAKE_PREFIX_PATH", folder.path().join("prefix")),
    )?;
    succeed(&mut cmake(&folder, &["--build", "build"])?)?;
    // Halves have 11 bits, and a tie goes to the even one.
    let printed = succeed(&mut Command::new(folder.path().join("build/halves")))?;
    assert_eq!(printed, "2048 + 2052 + 4096 = 8196\n");
    Ok(())
}

fn pkg_config_gives_flags_and_a_barrier_says_what_it_needs() -> Outcome {
    let folder = install()?;
    let flags = succeed(
        Command::new(need_program("pkgconf")?)
            .args(["--cflags", "anywarp-cpu"])
            .env("PKG_CONFIG_PATH", folder.path().join("prefix/share/pkgconfig")),
    )?;
    let program = "#include <cuda/std/atomic>
        #include <hip/hip_runtime.h>
        static_assert(__cplusplus > 201703);
        __global__ void k(int* x) { atomicCAS(x, 1, 2); fprintf(stderr, \"%d \", __popc(*x)); __syncthreads(); }
        int main() { int x = 7; k(&x); }";
    std::fs::write(folder.path().join("k.cpp"), program)?;
    let mut compile = Command::new(need_program("c++")?);
    succeed(
        compile.arg("-std=c++20").args(flags.split_whitespace()).arg("k.cpp").current_dir(&folder),
    )?;
    let ran = output(&mut Command::new(folder.path().join("a.out")))?;
    let said = String::from_utf8(ran.stderr)?;
    assert!(!ran.status.success() && said.starts_with("3 ") && said.contains("barrier"), "{said}");
    Ok(())
}
