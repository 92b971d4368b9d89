//! Learns what each kernel needs of the engine, from a first compilation.
//!
//! That one isn't optimised, and the thread sanitizer marks its volatile and atomic accesses. So
//! the answers come from the calls that the compiler made, however the source spelled them.

use super::assembly::Assembly;

/// How the symbols of the device library's atomic operations start. They give way to other threads.
const OWN_ATOMICS: [&str; 2] = ["_ZN9__anywarp6atomic", "_ZN9__anywarp13atomic_update"];

/// What `ANYWARP_BOUND` calls, up to the bound's digits.
const BOUND: &str = "_ZN9__anywarp5boundILx";

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Survey {
    /// Whether any kernel counts on its lanes being in step.
    pub(super) needs_lockstep: bool,
    /// For each kernel, whether its threads need stacks of their own, and its launch bound or 0.
    pub(super) kernels: Vec<(bool, u32)>,
}

impl Survey {
    /// `entries` are the symbols of the functions that call the kernels.
    pub(super) fn of(text: &str, entries: &[String]) -> Self {
        let mut assembly = Assembly::read(text);
        let is_own_atomic = |name: &str| OWN_ATOMICS.iter().any(|start| name.starts_with(start));
        assembly.ignore_calls_from(is_own_atomic);
        // The device library's atomics yield by themselves. Any other, such as `std::atomic`'s, can
        // yield only through its sanitizer hook, and so needs lockstep.
        let in_step = assembly.reaching(|name| {
            let hook = name.strip_prefix("__tsan_").filter(|hook| !hook.ends_with("_fence"));
            name == "__anywarp_steps"
                || hook.is_some_and(|hook| hook.contains("volatile") || hook.starts_with("atomic"))
        });
        let waiting = assembly.reaching(|name| name == "__anywarp_waits" || is_own_atomic(name));
        // A recursive kernel runs as fibers too, so that an overflow can be traced to its thread.
        let recursive = assembly.recursive();
        let needs_lockstep = entries.iter().any(|entry| in_step.contains(&**entry));
        let describe = |entry: &String| {
            let in_kernel = assembly.callees(entry).flat_map(|kernel| assembly.callees(kernel));
            let mut bounds =
                in_kernel.filter_map(|name| name.strip_prefix(BOUND)?.split('E').next());
            let bound = bounds.next().and_then(|digits| digits.parse().ok());
            let waits = [&waiting, &recursive].iter().any(|set| set.contains(&**entry));
            (needs_lockstep || waits, bound.unwrap_or(0))
        };
        Self { needs_lockstep, kernels: entries.iter().map(describe).collect() }
    }

    /// The macros that pass these findings to the second compilation.
    pub(super) fn macros(&self) -> String {
        let line = |(at, (fibers, bound)): (usize, &(bool, u32))| {
            let runner = if *fibers { "run_as_fiber" } else { "run_as_loop" };
            format!("#define ANYWARP_PLAN_{at} {runner}, {fibers}, {bound}\n")
        };
        self.kernels.iter().enumerate().map(line).collect()
    }
}
