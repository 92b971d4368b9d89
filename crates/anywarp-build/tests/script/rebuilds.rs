//! What a build compiles again, and how many compilers run at once.

use crate::Package;
use anywarp_suite::{Outcome, Suite, need_hiprtc, need_nvrtc, need_program, tests};
use std::collections::BTreeSet;
use std::os::unix::fs::{MetadataExt as _, PermissionsExt};

pub fn add(suite: &mut Suite) {
    tests!(suite;
        of_50_files_only_the_changed_one_is_compiled, no_change_starts_no_compiler,
        clean_builds_give_the_same_bundle, target_past_nvrtcs_newest_is_a_warning,
        compilers_run_in_parallel_within_the_job_servers_limit,
    );
}

fn kernel(number: usize, value: &str) -> String {
    let header =
        if number.is_multiple_of(25) { "#include \"shared.h\"\n" } else { "#define SHARED 0\n" };
    format!("{header}__global__ void k{number}(int* x) {{ *x = SHARED + {value}; }}")
}

fn package(count: usize) -> Outcome<Package> {
    let package = Package::new(&[("shared.h", "#define SHARED 1")])?;
    (0..count)
        .try_for_each(|at| package.write(&format!("{at}.cu"), &kernel(at, "1")))
        .map(|()| package)
}

fn of_50_files_only_the_changed_one_is_compiled() -> Outcome {
    need_nvrtc()?;
    let package = package(50)?;
    // NVRTC starts no process to count, but each compilation leaves a new file in the cache.
    let mut before = BTreeSet::new();
    let mut compilations = || -> Outcome<usize> {
        let said = package.build("!sm_80 no-source")?;
        assert_eq!(said.matches("cargo::rerun-if-changed=kernels/").count(), 51);
        let entries = package.path("out/kernels.cache").read_dir()?.flatten();
        Ok(entries
            .filter(|entry| before.insert((entry.file_name(), entry.metadata().unwrap().ino())))
            .count())
    };
    assert_eq!(compilations()?, 50);
    assert_eq!(compilations()?, 0);
    package.write("7.cu", &kernel(7, "2"))?;
    assert_eq!(compilations()?, 1);
    package.write("shared.h", "#define SHARED 2")?;
    assert_eq!(compilations()?, 2);
    Ok(())
}

fn clean_builds_give_the_same_bundle() -> Outcome {
    need_nvrtc()?;
    need_hiprtc()?;
    let [one, other] = [package(1)?, package(1)?];
    one.build("cpu !sm_80 !gfx90a")?;
    other.build("cpu !sm_80 !gfx90a")?;
    assert!(one.bundle()? == other.bundle()?);
    Ok(())
}

fn target_past_nvrtcs_newest_is_a_warning() -> Outcome {
    need_nvrtc()?;
    let said = package(1)?.build("sm_80 compute_80 sm_800")?;
    assert!(said.contains("doesn't know sm_800") && said.matches("warning").count() == 1, "{said}");
    Ok(())
}

/// Makes the package's C++ compiler a script that runs `before` and then g++.
fn wrap_compiler(package: &mut Package, before: &str) -> Outcome {
    let path = package.path("c++");
    std::fs::write(
        &path,
        format!("#!/bin/sh\n{before}\nexec {} \"$@\"\n", need_program("g++")?.display()),
    )?;
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755))?;
    package.variables.push(("CXX", path));
    Ok(())
}

fn no_change_starts_no_compiler() -> Outcome {
    let mut package = package(2)?;
    package.write("0.cu", "struct S { int a; }; __global__ void k0(S) {}")?;
    wrap_compiler(&mut package, "echo \"$*\" >> log")?;
    let log = |package: &Package| -> Outcome<String> {
        std::fs::write(package.path("log"), "")?;
        package.build("cpu")?;
        Ok(std::fs::read_to_string(package.path("log"))?)
    };
    assert_eq!(log(&package)?.matches("-shared").count(), 3, "two units, and a struct's layout");
    let first = package.bundle()?;
    assert_eq!((log(&package)?, package.bundle()?), (String::new(), first));
    package.write("1.cu", &kernel(1, "2"))?;
    assert_eq!(log(&package)?.matches("-shared").count(), 1);
    Ok(())
}

fn compilers_run_in_parallel_within_the_job_servers_limit() -> Outcome {
    let mut package = package(3)?;
    // Each compiler waits for a second one to start, leaves time for a third, and logs how many are
    // running.
    let meet = "if [ \"$1\" = --version ]; then touch here.$$; n=0; \
        while [ ! -e met ] && [ $(ls here.* | wc -l) -lt 2 ] && [ $n -lt 600 ]; do sleep 0.1; n=$((n+1)); done; \
        sleep 0.5; ls here.* | wc -l >> log; touch met; sleep 0.2; rm here.$$; fi";
    wrap_compiler(&mut package, meet)?;
    let fifo = package.path("tokens");
    assert!(std::process::Command::new("mkfifo").arg(&fifo).status()?.success());
    let mut tokens = std::fs::File::options().read(true).write(true).open(&fifo)?;
    std::io::Write::write_all(&mut tokens, b"+")?;
    package.variables.extend([
        ("CARGO_MAKEFLAGS", "--jobserver-auth=fifo:tokens".into()),
        ("NUM_JOBS", "8".into()),
    ]);
    package.build("cpu")?;
    assert_eq!(
        std::fs::read_to_string(package.path("log"))?.lines().map(str::trim).max(),
        Some("2")
    );
    // The token is back.
    std::io::Write::write_all(&mut tokens, b"|")?;
    let mut left = [0; 8];
    let len = std::io::Read::read(&mut tokens, &mut left)?;
    assert_eq!(&left[..len], b"+|");
    Ok(())
}
