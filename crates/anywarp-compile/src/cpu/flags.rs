//! What the host's compiler and linker are told, and why.

use super::processor;
use anywarp_code::CpuTarget;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Gcc,
    Clang,
}

/// Which compilation of a unit it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// The first, whose assembly tells what the kernels need.
    Survey,
    Optimised,
    /// For a unit whose lanes must be in step.
    Lockstep,
}

/// What decides the meaning of the source, at every stage.
const ALWAYS: &[&str] = &[
    "-fPIC",
    "-w",
    // Without this, an interrupted compiler leaves its temporary files behind.
    "-pipe",
    // Silences a note that `-w` doesn't, about a parameter that is aligned past 16 bytes.
    "-Wno-psabi",
    "-fvisibility=hidden",
    // Kernels read buffers through vector types, and floats as integers.
    "-fno-strict-aliasing",
    // A GPU's integers wrap.
    "-fwrapv",
    // A GPU has neither `errno` nor floating-point traps, and both prevent vectorisation.
    "-fno-math-errno",
    "-fno-trapping-math",
    // The module's own `printf` must be called, so the compiler may not turn it into `puts`.
    "-fno-builtin-printf",
    // Fibers jump between stacks, and some systems turn these on by default.
    "-fno-stack-protector",
    "-U_FORTIFY_SOURCE",
];

const GCC: &[&str] = &[
    "-fwhole-program",
    // Without this, two modules would share a template's `__shared__` arrays.
    "-fno-gnu-unique",
    "-fno-extern-tls-init",
    // Kernels index past the end of an array's first row to reach the others, which g++ would
    // assume can't happen.
    "-fno-aggressive-loop-optimizations",
];

const CLANG: &[&str] = &[
    "-ferror-limit=0",
    // nvcc lets these pass.
    "-Wno-c++11-narrowing",
    "-Wno-register",
];

/// For code that is to run.
const RUNNING: &[&str] = &[
    // A large frame must not step over its stack's guard page.
    "-fstack-clash-protection",
    // Calls then leave relocations, from which a kernel's shared memory is added up.
    "-ffunction-sections",
    // Line tables alone, from which a fault's report takes its source lines.
    "-gdwarf-4",
    "-g1",
    // Catches operations that C++ leaves undefined and a GPU doesn't. `limits.h` has the handlers.
    "-fsanitize=integer-divide-by-zero,float-cast-overflow,shift-exponent,return",
    "-fno-sanitize-recover=all",
];

/// The parts of -O3 that kernels gain from. The rest only lengthens compiling.
const GCC_FAST: &[&str] =
    &["-ftree-vectorize", "-fvect-cost-model=dynamic", "-fpeel-loops", "-funswitch-loops"];

/// A lane may hand a shuffle a variable that only another lane has set, and clang would take the
/// branch that leaves it unset for dead.
const CLANG_OPTIMISED: &[&str] = &["-ftrivial-auto-var-init=pattern"];

/// The thread sanitizer puts a call before each access, which also tells the volatile and atomic
/// ones from the rest.
const GCC_HOOKS: &[&str] = &[
    "-fsanitize=thread",
    "--param=tsan-distinguish-volatile=1",
    "--param=tsan-instrument-func-entry-exit=0",
];

const CLANG_HOOKS: &[&str] = &[
    "-fsanitize=thread",
    "-mllvm",
    "-tsan-distinguish-volatile=1",
    "-mllvm",
    "-tsan-instrument-func-entry-exit=0",
    "-mllvm",
    "-tsan-instrument-read-before-write=1",
];

/// `lockstep` follows jumps to labels, and the engine follows frame pointers.
const LOCKSTEP: &[&str] =
    &["-O0", "-DANYWARP_LOCKSTEP=1", "-fno-jump-tables", "-fno-omit-frame-pointer"];

pub(super) fn compiling(family: Family, target: CpuTarget, stage: Stage) -> Vec<&'static str> {
    let of_family = |gcc, clang| if family == Family::Gcc { gcc } else { clang };
    let mut flags =
        [ALWAYS, processor::FLAGS, of_family(GCC, CLANG), of_family(processor::GCC_FLAGS, &[])]
            .concat();
    flags.extend(target.native.then_some(processor::NATIVE));
    if stage != Stage::Optimised {
        flags.extend(of_family(GCC_HOOKS, CLANG_HOOKS));
    }
    match stage {
        Stage::Survey => return [&flags[..], &["-O0", "-DANYWARP_SURVEY=1"]].concat(),
        Stage::Optimised => {
            flags.extend([&["-O2"], of_family(GCC_FAST, CLANG_OPTIMISED)].concat());
        }
        Stage::Lockstep => {
            let blocks = of_family(
                &["-fsanitize-coverage=trace-pc"],
                &["-fsanitize-coverage=bb,trace-pc,no-prune"],
            );
            flags.extend([LOCKSTEP, blocks].concat());
        }
    }
    flags.extend(RUNNING);
    flags
}

/// What the source's own choices add.
pub(super) fn arithmetic(fast_math: bool, forbids_fusing: bool) -> Vec<&'static str> {
    // nvcc fuses wherever it can.
    let mut flags = vec![if forbids_fusing { "-ffp-contract=off" } else { "-ffp-contract=fast" }];
    // Not -ffast-math: CUDA's keeps infinities, NaNs, the order of sums and the division of
    // doubles.
    flags.extend(fast_math.then_some("-DANYWARP_FAST_MATH=1"));
    flags
}

/// Linking is a step of its own, or the compiler would add the sanitizers' run-times.
pub(super) const LINKING: &[&str] = &[
    "-shared",
    "-Wl,--emit-relocs,--gc-sections,--as-needed,--no-undefined",
    // Reports read the line tables, and some linkers compress them unasked.
    "-Wl,--compress-debug-sections=none",
    // `overrides.h` has the heap's functions, and the forms of `new` and `delete`.
    "-Wl,--wrap=malloc,--wrap=calloc,--wrap=free,--wrap=_Znwm,--wrap=_Znam,--wrap=_ZdlPv,\
         --wrap=_ZdaPv,--wrap=_ZdlPvm,--wrap=_ZdaPvm",
    "-Wl,--wrap=_ZnwmSt11align_val_t,--wrap=_ZnamSt11align_val_t,--wrap=_ZdlPvSt11align_val_t,\
         --wrap=_ZdaPvSt11align_val_t,--wrap=_ZdlPvmSt11align_val_t,--wrap=_ZdaPvmSt11align_val_t",
];
