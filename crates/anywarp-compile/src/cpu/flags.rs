//! What the host's compiler and linker are told, and why.

use crate::CpuTarget;
use std::io::{BufRead, BufReader};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Gcc,
    Clang,
}

const ALWAYS: &[&str] = &[
    "-std=c++17",
    "-fPIC",
    "-w",
    // A note that `-w` leaves, for a parameter that is aligned past 16 bytes.
    "-Wno-psabi",
    "-fvisibility=hidden",
    // Kernels read buffers through vector types, and floats as integers.
    "-fno-strict-aliasing",
    // A GPU has neither, and both keep loops from being vectorised.
    "-fno-math-errno",
    "-fno-trapping-math",
    // A large frame must not step over its stack's guard page.
    "-fstack-clash-protection",
    // Fibers jump between stacks, and some systems turn these on by default.
    "-fcf-protection=none",
    "-fno-stack-protector",
    "-U_FORTIFY_SOURCE",
    // Calls then leave relocations, from which a kernel's shared memory is added up.
    "-ffunction-sections",
    // Line tables, in a form that every addr2line reads.
    "-gdwarf-4",
    "-g1",
    // `overrides.h` defines the handlers.
    "-fsanitize=integer-divide-by-zero",
    "-fno-sanitize-recover=all",
];

const GCC: &[&str] = &[
    "-fwhole-program",
    // Or two modules would share a template's `__shared__` arrays.
    "-fno-gnu-unique",
    "-mtls-dialect=gnu2",
    // As nvcc does.
    "-ffp-contract=fast",
];

/// The parts of -O3 that kernels gain from. The rest only lengthens compiling.
const GCC_FAST: &[&str] =
    &["-O2", "-ftree-vectorize", "-fvect-cost-model=dynamic", "-fpeel-loops", "-funswitch-loops"];

/// Under the checker each access and barrier stays where the source has it.
const CHECKED: &[&str] = &[
    "-DANYWARP_CHECK=1",
    "-fsanitize=thread,alignment",
    "-fno-builtin-memcpy",
    "-fno-builtin-memmove",
    "-fno-builtin-memset",
    "-fno-delete-null-pointer-checks",
];

const GCC_CHECKED: &[&str] = &[
    "-O2",
    "-fsanitize=bounds",
    "--param=tsan-distinguish-volatile=1",
    "--param=tsan-instrument-func-entry-exit=0",
    "-fno-tree-vectorize",
    "-fno-tree-loop-distribute-patterns",
    "-fno-tree-loop-im",
    "-fno-tree-sink",
    "-fno-tree-cselim",
    "-fno-tree-tail-merge",
    "-fno-code-hoisting",
    "-fno-hoist-adjacent-loads",
    "-fno-crossjumping",
    "-fno-ipa-icf",
];

const CLANG_CHECKED: &[&str] = &[
    "-O2",
    "-fsanitize=array-bounds",
    "-fno-vectorize",
    "-fno-slp-vectorize",
    "-fno-unroll-loops",
    "-mllvm",
    "-tsan-distinguish-volatile=1",
    "-mllvm",
    "-tsan-instrument-func-entry-exit=0",
    "-mllvm",
    "-tsan-instrument-read-before-write=1",
    "-mllvm",
    "-simplifycfg-sink-common=0",
    "-mllvm",
    "-simplifycfg-hoist-common=0",
    "-mllvm",
    "-enable-tail-merge=0",
];

pub(super) fn compiling(family: Family, target: CpuTarget, fast_math: bool) -> Vec<&'static str> {
    let level: &[&[&str]] = match (family, target.check) {
        (Family::Gcc, false) => &[GCC, GCC_FAST],
        (Family::Gcc, true) => &[GCC, CHECKED, GCC_CHECKED],
        (Family::Clang, false) => &[&["-O2"]],
        (Family::Clang, true) => &[CHECKED, CLANG_CHECKED],
    };
    let mut flags = [&[ALWAYS], level].concat().concat();
    flags.extend(target.native.then_some("-march=native"));
    // Not -ffast-math: CUDA's keeps infinities, NaNs and the order of sums.
    flags.extend(fast_math.then_some("-freciprocal-math"));
    flags
}

/// Linking is a step of its own, or the compiler would add the sanitizers' run-times.
pub(super) fn linking(target: CpuTarget) -> impl Iterator<Item = &'static str> {
    let wrappers = "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=malloc,--wrap=free,\
                    --wrap=_Znwm,--wrap=_Znam,--wrap=_ZdlPv,--wrap=_ZdaPv,--wrap=_ZdlPvm,\
                    --wrap=_ZdaPvm";
    let always = ["-shared", "-Wl,--emit-relocs,--gc-sections,--as-needed,--no-undefined"];
    always.into_iter().chain(target.check.then_some(wrappers))
}

/// What `-march=native` depends on: the first processor's model and features.
pub(super) fn processor() -> String {
    const FIELDS: &[&str] = &["vendor_id", "cpu family", "model", "flags"];
    let Ok(file) = std::fs::File::open("/proc/cpuinfo") else { return String::new() };
    let lines = BufReader::new(file).lines().map_while(Result::ok).take_while(|l| !l.is_empty());
    lines.filter(|line| FIELDS.iter().any(|field| line.starts_with(field))).collect()
}
