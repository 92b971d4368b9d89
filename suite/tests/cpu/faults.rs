//! A kernel that fails is an error that says where, and the process goes on.

use crate::compiler_tests;
use crate::rig::{File, Rig, assert_faults};
use anywarp::{CpuOptions, ErrorKind, Grid};
use anywarp_suite::{Outcome, Stop, Suite, assert_fails, isolated, tests};

const FAULTS: File = File("faults.cu", include_str!("faults.cu"));

/// The thread that fails in every kernel.
const CULPRIT: &str = "block (1, 0, 0), thread (5, 0, 0)";

pub fn register(suite: &mut Suite) {
    compiler_tests!(suite;
        a_fault_names_its_kernel_line_and_thread,
        a_stack_overflow_is_an_error,
        abort_ends_the_kernel_alone,
        a_fault_is_sticky_and_ends_the_blocks_that_wait,
    );
    tests!(suite; a_wild_pointer_names_its_kernel);
}

fn run(kernel: &str, check: bool) -> anywarp::Result<Vec<i32>> {
    Rig::with(FAULTS, CpuOptions::new().check(check))?.run(kernel, Grid::new(4, 64), 256)
}

fn a_fault_names_its_kernel_line_and_thread() -> Outcome {
    for (kernel, texts) in [
        ("traps", ["trap", CULPRIT]),
        ("asserts", ["assertion failed", "!= 70"]),
        ("divides", ["division by zero", CULPRIT]),
        ("divides_after_barrier", ["division by zero", CULPRIT]),
        ("deadlocks", ["deadlock", &FAULTS.place("deadlocks", "other")]),
        ("syncs_the_grid", ["cooperative launch", CULPRIT]),
    ] {
        let place = format!("in kernel `{kernel}` at {}", FAULTS.place(kernel, "here"));
        for check in [false, true] {
            assert_faults(run(kernel, check), &[texts[0], texts[1], &place, CULPRIT]);
        }
    }
    Ok(())
}

fn abort_ends_the_kernel_alone() -> Outcome {
    for check in [false, true] {
        assert_faults(run("aborts", check), &["trap", "in kernel `aborts`", CULPRIT]);
    }
    Ok(())
}

fn a_stack_overflow_is_an_error() -> Outcome {
    for check in [false, true] {
        assert_faults(run("recurses", check), &["stack overflow in kernel `recurses`", CULPRIT]);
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
