//! `doctor`, on real devices and on a mock whose kernels do nothing, hang or crash.

use crate::{Folder, program};
use anywarp::Device;
use anywarp_suite::{Outcome, Suite, device_tests, need_clang, need_program, run_within, tests};
use anywarp_suite::{for_amd, use_mock_rocm};
use std::process::Command;
use std::time::Duration;

pub fn add(suite: &mut Suite) {
    device_tests!(suite; sound_device_passes);
    tests!(suite;
        missing_clang_is_a_skip_with_its_remedy, wrong_values_fail_their_checks, crash_is_reported_with_its_signal,
        hang_is_reported_at_the_deadline, absent_device_fails_and_a_wrong_name_is_misuse,
    );
}

const KERNELS: [&str; 9] = [
    "arithmetic",
    "warps",
    "barriers",
    "atomics",
    "half",
    "tables",
    "printf",
    "inline-ptx",
    "ptx-module",
];

/// The exit status, the report and stderr.
fn doctor(
    line: &str,
    prepare: impl FnOnce(&mut Command) -> Outcome,
) -> Outcome<(i32, String, String)> {
    let mut command = Command::new(program());
    prepare(command.arg("doctor").args(line.split(' ')))?;
    let output = run_within(for_amd::check_command(&mut command), Duration::from_secs(900))?;
    let [report, stderr] = [output.stdout, output.stderr].map(String::from_utf8);
    Ok((output.status.code().unwrap_or(-1), report?, stderr?))
}

fn on_mock(line: &str, kernels: &str) -> Outcome<(i32, String, String)> {
    let root = tempfile::tempdir()?;
    doctor(&format!("--device hip:1 {line}"), |command| {
        use_mock_rocm(command.env("HOST_KERNELS", kernels), root.path())
    })
}

/// Asserts that a check's line has this word and this text.
#[track_caller]
fn says(report: &str, check: &str, word: &str, text: &str) {
    let (_, checks) = report.split_once("\nChecks\n").unwrap_or_else(|| panic!("{report}"));
    let is_it =
        |line: &str| line.split_whitespace().take(2).eq([check, word]) && line.contains(text);
    assert!(checks.lines().any(is_it), "no `{check} {word} … {text}` in:\n{report}");
}

fn sound_device_passes(device: &Device) -> Outcome {
    device.is_cpu().then(need_clang).transpose()?;
    let (status, report, _) =
        doctor(&format!("--device {} --deadline 120", device.id()), |command| {
            Ok(_ = command.env_remove("CXX"))
        })?;
    assert_eq!(status, 0, "{report}");
    says(&report, "device", "ok", device.id());
    for check in ["copies", "streams", "graph"].iter().chain(&KERNELS) {
        says(&report, check, "ok", "");
    }
    assert!(!device.is_cpu() || report.ends_with("14 passed, 0 failed, 0 skipped\n"), "{report}");
    let version = concat!("anywarp ", env!("CARGO_PKG_VERSION"));
    assert!(report.starts_with(version) && report.contains("Libraries and compilers"), "{report}");
    Ok(())
}

fn missing_clang_is_a_skip_with_its_remedy() -> Outcome {
    // The only programs that it can find are those that g++ needs.
    let folder = tempfile::tempdir()?;
    for name in ["g++", "as", "ld"] {
        std::os::unix::fs::symlink(need_program(name)?, folder.path().join(name))?;
    }
    let (status, report, _) =
        doctor("--device cpu --deadline 120 warps inline-ptx ptx-module", |command| {
            Ok(_ = command.env("PATH", folder.path()).env_remove("CXX").env_remove("CONDA_PREFIX"))
        })?;
    assert_eq!(status, 0, "{report}");
    says(&report, "warps", "ok", "");
    says(&report, "inline-ptx", "skipped", "clang");
    says(&report, "ptx-module", "skipped", "clang");
    Ok(())
}

fn wrong_values_fail_their_checks() -> Outcome {
    let (status, report, stderr) = on_mock("--deadline 120", "nothing")?;
    says(&report, "copies", "ok", "");
    for check in ["streams", "graph"].iter().chain(&KERNELS) {
        says(&report, check, "FAILED", "and should be");
        assert!(stderr.contains(check), "{stderr}");
    }
    says(&report, "warps", "FAILED", "__shfl_sync: value 0 is 0, and should be");
    says(&report, "blas", "skipped", "has no hipblasGemmEx");
    assert!(status == 1 && report.ends_with("2 passed, 11 failed, 1 skipped\n"), "{report}");
    Ok(())
}

fn crash_is_reported_with_its_signal() -> Outcome {
    let (status, report, _) = on_mock("--deadline 120 warps ptx-module", "crash")?;
    says(&report, "warps", "FAILED", "SIGABRT");
    says(&report, "ptx-module", "FAILED", "SIGABRT");
    assert_eq!(status, 1);
    Ok(())
}

fn hang_is_reported_at_the_deadline() -> Outcome {
    let (status, report, _) = on_mock("--deadline 5 warps barriers half", "hang")?;
    says(&report, "warps", "FAILED", "deadline of 5 s");
    says(&report, "half", "skipped", "2 checks have hung");
    assert_eq!(status, 1);
    Ok(())
}

fn absent_device_fails_and_a_wrong_name_is_misuse() -> Outcome {
    let (status, report, _) = doctor("--device hip:99", |_| Ok(()))?;
    says(&report, "device", "FAILED", "no device hip:99");
    says(&report, "copies", "skipped", "can't be opened");
    assert_eq!(status, 1);
    let folder = Folder::new()?;
    folder.fails("doctor --device abacus", 2, &["abacus"])?;
    folder.fails("doctor pulse", 2, &["pulse", "barriers"])
}
