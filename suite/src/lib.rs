//! The harness of the tests that need a device, a compiler or a process of their own.
//!
//! A test returns an [`Outcome`]. One that can't run here is listed as ignored, with the reason.
//!
//! | `-p anywarp-suite --test …` | Checks |
//! |---|---|
//! | `conformance` | Every method of the HAL, on each back end |
//! | `runtime` | The public API on each device, and what must not compile; the examples; collectives between processes, over loopback |
//! | `ordering` | Leases, retirement and failing calls on a scripted back end; random programs against a sequential reference, 1,000 there and on the CPU and 10,000 on a GPU, as many again as steps and overlapped, and a tenth as many recorded as graphs |
//! | `interleavings` | The ordering core under shuttle |
//! | `drivers` | The bindings against the vendors' headers, loaded and linked; mock drivers, and a mock with ROCm's known faults; the choice of libraries; other libraries' captures; NVRTC as conda and pip install it; ROCm with no GPU |
//! | `library` | The device library against plain Rust; tensor cores, textures, cuRAND and CUB against that and a record of an H200's results |
//! | `corpus` | That candle's and dfdx's kernels load, and agree between the CPU and a GPU; that ggml-cuda's files load for sm_90; that its files and candle's become machine code for the CPU and gfx942, of which CI takes a seeded tenth |
//! | `generated` | 5,000 seeded random kernels against a model in plain Rust: on the CPU, as code for AMD, on a GPU, and as programs built by nvcc. With no GPU, 80 of them |
//! | `ptx` | 1,371 forms of PTX instructions, on 2,048 sets of operands each, against a record of an H200's results. The same for the code that they become for AMD. The approximate ones against their bounds; whole programs; bad input; what Triton compiles, if Python has it |
//! | `linalg` | Dense and sparse routines against plain Rust, with factors of zero and long sums; factorisations against LAPACK's bounds, and transforms against NumPy; libraries that lack a routine; Matrix Market files |
//! | `cpu` | The CPU's engines and the checker, under g++, clang 14 and clang 19; the headers' CMake package |
//!
//! `-p anywarp-build` runs build scripts and calls their bindings, `-p anywarp-example-shipped` checks the
//! example, and `-p anywarp-cli` the command, with the small files in its `cases` that are easy to get wrong.
//!
//! Its `--test programs` builds whole programs with `anywarp cc`. Those in `printed` must print what nvcc's builds
//! printed on an H100, and where there is nvcc and a GPU, so must those. `ANYWARP_TEST_LONG=1` adds candle's own
//! tests, and `ANYWARP_TEST_SLOW=1` ggml-cuda against ggml's CPU back end.
//!
//! Whatever `conformance`, `runtime`, `ordering` and `linalg` compile for the CPU is also compiled for gfx942, with
//! the same options and instances, and so is what the command's tests and console sessions would run on a GPU. A
//! test fails if that doesn't compile, or if a kernel that the CPU has is unavailable there. `ANYWARP_TEST_SLOW=1`
//! adds gfx90a, gfx1100 and gfx1201. A kernel that no test compiles for the CPU is not held.

pub mod as_amd;
mod child;
pub mod for_amd;
mod harness;
pub mod manual;
pub mod native;
mod needs;
mod probe;
pub mod ranks;
mod rocm;
pub mod scripted;

pub use child::{isolated, isolated_with, run_within};
pub use harness::{Outcome, Stop, Suite, skip};
pub use needs::{
    CCCLS, CPU_COMPILERS, corpus, example, gpu, missing, need_clang, need_hiprtc, need_long,
    need_nvrtc, need_program, need_reported_faults, need_vector_engine, nvidia_gpu,
    overlapping_gpu, project, tool,
};
pub use probe::{Drops, Token, eventually, gate, linger};
pub use rocm::{
    RUNNABLE_ROCM, debian_rocm, instructions, rocm_beside_cccl, use_mock_rocm, with_rocm,
};

/// Asserts that a result is an error of this kind, whose message holds each of the texts.
#[track_caller]
pub fn assert_fails<T>(result: anywarp::Result<T>, kind: anywarp::ErrorKind, texts: &[&str]) {
    let Err(error) = result else {
        panic!("expected a {kind:?} error with {texts:?}, but it succeeded")
    };
    let message = error.to_string();
    assert_eq!(error.kind(), kind, "{message}");
    for text in texts {
        assert!(message.contains(text), "{text:?} is not in: {message}");
    }
}
