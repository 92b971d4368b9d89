//! Ways in for this project's own tests. Not part of the API.

use crate::Device;
use crate::order::Claim;
use anywarp_code::{Code, Target};
use anywarp_hal::Launch;
use anywarp_hal::overlap::BITS;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

static UNTRACKED: AtomicBool = AtomicBool::new(false);

/// A device on any back end.
pub fn device(backend: Arc<dyn anywarp_hal::Device>) -> Device {
    Device::new(backend)
}

/// Stops taking leases in this process, to show that a test depends on them.
///
/// # Safety
/// Nothing is ordered or kept alive from here on, so the caller must keep all memory allocated.
pub unsafe fn switch_off_leases() {
    UNTRACKED.store(true, Ordering::Relaxed);
}

pub(crate) fn tracked(claims: &[Claim]) -> &[Claim] {
    if UNTRACKED.load(Ordering::Relaxed) { &[] } else { claims }
}

static UNWAITED: AtomicBool = AtomicBool::new(false);

/// Takes the wait out of every launch in this process that may start early, to show that a test
/// depends on it.
///
/// # Safety
/// Kernels race from here on, so none may use what it reads as an address or a bound.
pub unsafe fn switch_off_waits() {
    UNWAITED.store(true, Ordering::Relaxed);
}

pub(crate) fn spoil_prologue(can_start_early: bool, launch: &mut Launch<'_>) {
    if UNWAITED.load(Ordering::Relaxed) && can_start_early {
        launch.shared |= BITS;
    }
}

/// The environment variable that lists, between spaces, the targets of [`also_compile`].
pub const ALSO_COMPILE_FOR: &str = "ANYWARP_TEST_ALSO_COMPILE_FOR";

/// If `code` is for the CPU, has `compile` make it again for each target that the environment lists.
///
/// # Panics
/// If that fails, or a kernel is unavailable there that the CPU has. An error wouldn't do, since a test
/// may expect one.
pub fn also_compile(
    target: &Target,
    code: &Code,
    compile: impl Fn(&Target) -> anywarp_hal::Result<Code>,
) {
    let (Target::Cpu(_), Ok(others)) = (target, std::env::var(ALSO_COMPILE_FOR)) else { return };
    for other in others.split_whitespace() {
        let theirs = other.parse().and_then(|other| compile(&other));
        let theirs = theirs
            .unwrap_or_else(|error| panic!("it compiles for the CPU and not for {other}: {error}"));
        for kernel in theirs.unavailable {
            let (name, reason) = (kernel.name, kernel.reason);
            let cpu_lacks_it = code.unavailable.iter().any(|ours| ours.name == name);
            assert!(
                cpu_lacks_it,
                "`{name}` is unavailable on {other} and not on the CPU: {reason}"
            );
        }
    }
}
