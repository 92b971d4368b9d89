//! Holds that what tests compile for the CPU compiles for AMD's GPUs too, with no list of kernels.
//!
//! anywarp's test hooks do the work, for the targets in an environment variable. That reaches a
//! test's threads and its child processes, the `anywarp` command among them.

use crate::child::is_child;
use crate::harness::HAS_GPU_VARIANT;
use crate::{Outcome, Suite, isolated, need_hiprtc};
use anywarp::test_hooks::ALSO_COMPILE_FOR;
use anywarp::{Context, Device, Source};
use std::env;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

/// The value for [`ALSO_COMPILE_FOR`], unless hiprtc is missing or too old.
fn targets() -> Option<&'static str> {
    // ROCm 5's hiprtc is in its runtime, which once loaded would come before the chosen device's.
    if env::var("ANYWARP_DEVICE").is_ok_and(|id| id.starts_with("hip")) {
        anywarp_rocm_sys::hip::load().ok()?;
    }
    anywarp_rocm_sys::hiprtc::load().ok().filter(|(_, (major, _))| *major >= 6)?;
    let is_slow = env::var_os("ANYWARP_TEST_SLOW").is_some();
    Some(if is_slow { "gfx942 gfx90a gfx1100 gfx1201" } else { "gfx942" })
}

/// Turns the check on for every test of this program, and adds a test that it is on.
///
/// # Safety
/// The process has no other thread.
pub unsafe fn check_every_test(suite: &mut Suite) {
    // A child has what its parent gave it.
    if let Some(targets) = (!is_child()).then(targets).flatten() {
        // SAFETY: the caller promises that no other thread can be reading the environment.
        unsafe { env::set_var(ALSO_COMPILE_FOR, targets) };
    }
    suite.test("kernels_are_compiled_for_amd_too", kernels_are_compiled_for_amd_too);
}

/// Turns the check on for an `anywarp` command that is ready to run, unless it would stay on the CPU
/// on a machine with a GPU, and no variant of the calling test takes it there.
pub fn check_command(command: &mut Command) -> &mut Command {
    let words = Vec::from_iter(command.get_args().map(|word| word.to_string_lossy())).join(" ");
    let names_the_cpu = ["--device cpu", "--check"].iter().any(|option| words.contains(option))
        || command.get_envs().any(|pair| pair == ("ANYWARP_DEVICE".as_ref(), Some("cpu".as_ref())));
    let targets = (HAS_GPU_VARIANT.get() || !names_the_cpu).then(targets).flatten();
    command.envs(targets.map(|targets| (ALSO_COMPILE_FOR, targets)))
}

/// `k<1>` doesn't compile for AMD, and with `HOPPER` defined `plain` is unavailable there.
const FAULTY: &str = "template <int N> __global__ void k() {
#ifdef __AMDGCN__
    static_assert(N != 1);
#endif
}
__global__ void plain() {
#if defined(__AMDGCN__) && defined(HOPPER)
    asm volatile(\"wgmma.fence.sync.aligned;\");
#endif
}";

fn kernels_are_compiled_for_amd_too() -> Outcome {
    need_hiprtc()?;
    let printed = isolated(|| {
        let (context, source) = (Context::new(&Device::cpu()?)?, || Source::text("k.cu", FAULTY));
        let panics = |work: &dyn Fn()| catch_unwind(AssertUnwindSafe(work)).is_err();
        let module = context.compile(source())?;
        module.function("k<0>")?;
        assert!(panics(&|| _ = module.function("k<1>")));
        assert!(panics(&|| _ = context.compile(source().define("HOPPER", 1))));
        Ok(())
    })?;
    for text in ["compiles for the CPU and not for gfx942", "`plain` is unavailable on gfx942"] {
        assert!(printed.contains(text), "{printed}");
    }
    Ok(())
}
