//! A kernel that fails is an error that says where, and the process goes on.

use crate::compiler_tests;
use crate::rig::{File, Rig, assert_faults, is_reference};
use anywarp::{CpuOptions, ErrorKind, Grid};
use anywarp_suite::{Outcome, Stop, Suite, assert_fails, eventually, isolated, tests};

const FAULTS: File = File("faults.cu", include_str!("faults.cu"));

/// The thread that fails in every kernel.
const CULPRIT: &str = "block (1, 0, 0), thread (5, 0, 0)";

pub fn register(suite: &mut Suite) {
    compiler_tests!(suite;
        a_fault_names_its_kernel_line_and_thread,
        dividing_by_zero_gives_a_gpus_result_or_is_refused,
        a_stack_overflow_is_an_error,
        abort_ends_the_kernel_alone,
        a_fault_is_sticky_and_ends_the_blocks_that_wait,
    );
    tests!(suite; a_wild_pointer_names_its_kernel, a_closed_context_gives_back_its_threads_and_memory);
}

fn run(kernel: &str, check: bool) -> anywarp::Result<Vec<i32>> {
    Rig::with(FAULTS, CpuOptions::new().check(check))?.run(kernel, Grid::new(4, 64), 256)
}

/// With and without the checker, which is the vector engine's.
fn modes() -> impl Iterator<Item = bool> {
    [false].into_iter().chain((!is_reference()).then_some(true))
}

fn dividing_by_zero_gives_a_gpus_result_or_is_refused() -> Outcome {
    for kernel in ["divides", "divides_after_barrier"] {
        let result = run(kernel, false);
        if is_reference() {
            assert_faults(result, &["division by zero", &FAULTS.place(kernel, "here"), CULPRIT]);
        } else {
            assert_eq!(result?[69], -1);
        }
    }
    Ok(())
}

fn a_fault_names_its_kernel_line_and_thread() -> Outcome {
    for (kernel, texts) in [
        ("traps", ["trap", CULPRIT]),
        ("asserts", ["assertion failed", "!= 70"]),
        ("deadlocks", ["deadlock", &FAULTS.place("deadlocks", "other")]),
        ("syncs_the_grid", ["cooperative launch", CULPRIT]),
    ] {
        let place = format!("in kernel `{kernel}` at {}", FAULTS.place(kernel, "here"));
        for check in modes() {
            assert_faults(run(kernel, check), &[texts[0], texts[1], &place, CULPRIT]);
        }
    }
    Ok(())
}

fn abort_ends_the_kernel_alone() -> Outcome {
    for check in modes() {
        assert_faults(run("aborts", check), &["trap", "in kernel `aborts`", CULPRIT]);
    }
    Ok(())
}

fn a_stack_overflow_is_an_error() -> Outcome {
    for check in modes() {
        assert_faults(run("recurses", check), &["stack overflow in kernel `recurses`", CULPRIT]);
        for kernel in ["recurses_in_malloc", "recurses_in_printf"] {
            assert_faults(run(kernel, check), &["stack overflow", kernel]);
        }
        assert_faults(run("huge_frame", check), &["stack overflow in kernel `huge_frame`"]);
    }
    Ok(())
}

fn a_fault_is_sticky_and_ends_the_blocks_that_wait() -> Outcome {
    let rig = Rig::new(FAULTS)?;
    assert_faults(rig.run("strands_the_grid", Grid::new(4, 64), 1), &["trap", CULPRIT]);
    let later = rig.run("traps", Grid::new(1, 1), 1);
    assert_fails(later, ErrorKind::DeviceFault, &["strands_the_grid"]);
    assert_eq!(Rig::new(FAULTS)?.run("divides", Grid::new(1, 1), 69)?[0], -1);
    Ok(())
}

/// A line of `/proc/self/status`.
fn status(field: &str) -> u64 {
    let all = std::fs::read_to_string("/proc/self/status").expect("Linux has it");
    let line = all.lines().find_map(|line| line.strip_prefix(field)).expect("it has the field");
    line.split_whitespace().next().and_then(|number| number.parse().ok()).expect("it is a number")
}

fn a_closed_context_gives_back_its_threads_and_memory() -> Outcome {
    isolated(|| {
        // The first large upload starts threads that serve the whole process.
        let first = Rig::new(FAULTS)?;
        first.stream.upload(&vec![1u8; 16 << 20])?;
        let (threads, kibibytes) = (status("Threads:"), status("VmRSS:"));
        for round in 0..40 {
            let rig = Rig::new(FAULTS)?;
            let kept = rig.stream.upload(&vec![1u8; 16 << 20])?;
            assert_eq!(rig.run("leaks", Grid::new(1, 16), 16)?, [1; 16]);
            if round % 4 != 0 {
                assert_faults(rig.run("traps", Grid::new(4, 64), 256), &["trap"]);
            }
            drop(kept);
        }
        // Each round held 32 MiB.
        let now = || (status("Threads:"), status("VmRSS:").saturating_sub(kibibytes) >> 10);
        assert!(eventually(|| now().0 <= threads && now().1 < 150), "threads and MiB: {:?}", now());
        Ok(())
    })
    .map(drop)
}

fn a_wild_pointer_names_its_kernel() -> Outcome {
    let ending = isolated(|| {
        anywarp_cpu::report_crashes();
        Ok(run("wild", false).map(drop)?)
    });
    let Err(Stop::Fail(text)) = ending else { panic!("the child survived: {ending:?}") };
    for part in ["exit status: 1", "kernel `wild`", "--check"] {
        assert!(text.contains(part), "{part:?} is not in: {text}");
    }
    Ok(())
}
