//! A unit with many kernels, each of which is compiled by itself, means what a small one does.

use crate::compiler_tests;
use crate::rig::{File, Rig, assert_faults};
use anywarp::{CpuOptions, ErrorKind, Grid};
use anywarp_suite::{Outcome, Suite, assert_fails};

pub fn register(suite: &mut Suite) {
    compiler_tests!(suite, with_each_clang;
        a_kernel_keeps_all_that_it_uses,
        the_checker_keeps_its_lines,
        kernels_share_state_and_functions,
        what_clang_cannot_finish_is_known_at_once,
        only_a_unit_without_state_is_split,
    );
}

/// The text, and then 20 more kernels.
fn large(text: &str) -> File {
    let more =
        (0..20).map(|at| format!("__global__ void add_{at}(ARGS) {{ out[0] = in[0] + {at}; }}\n"));
    let text =
        format!("#define ARGS const int* in, int* out, int n\n{text}\n{}", String::from_iter(more));
    File("large.cu", text.leak())
}

const USES_MUCH: &str = r#"__device__ __noinline__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
    __global__ void __launch_bounds__(128) much(ARGS) {
        const int table[] = {5, 6, 7, 8, 9};
        __shared__ int tile[128];
        tile[threadIdx.x] = table[in[threadIdx.x] % 5] + "@0 \"!1"[threadIdx.x % 6];
        __syncthreads();
        out[threadIdx.x] = tile[127 - threadIdx.x] + factorial(threadIdx.x % 4) + 1000 * __popcll(__ballot(1));
    }
    __global__ void beyond(ARGS) {
        int few[4] = {};
        few[n] = 1; // here
        out[0] = few[in[0]];
    }"#;

fn a_kernel_keeps_all_that_it_uses() -> Outcome {
    for (lanes, check) in [(32, false), (64, false), (32, true)] {
        let rig = Rig::with(large(USES_MUCH), CpuOptions::new().warp_size(lanes).check(check))?;
        let tile = |at: usize| 5 + (at as i32 + 1) % 5 + i32::from(b"@0 \"!1"[at % 6]);
        let expected =
            (0..128).map(|at| tile(127 - at) + [1, 1, 2, 6][at % 4] + 1000 * lanes as i32);
        assert_eq!(rig.run("much", Grid::new(1, 128), 128)?, Vec::from_iter(expected));
        assert_eq!(rig.module.function("much")?.max_threads_per_block(), 128);
        assert_eq!(rig.run("add_13", Grid::new(1, 1), 1)?, [14]);
    }
    Ok(())
}

fn the_checker_keeps_its_lines() -> Outcome {
    let file = large(USES_MUCH);
    let rig = Rig::with(file, CpuOptions::new().check(true))?;
    assert_faults(rig.run("beyond", Grid::new(1, 1), 4), &[&file.place("beyond", "here")]);
    Ok(())
}

const HIDDEN_STATE: &str =
    "template <class T> __device__ T& kept() { static T value; return value; }
    __global__ void put(ARGS) { kept<int>() = n; }
    __global__ void get(ARGS) { out[0] = kept<int>(); }";

fn kernels_share_state_and_functions() -> Outcome {
    let (rig, one) = (Rig::new(large(HIDDEN_STATE))?, Grid::new(1, 1));
    rig.run("put", one, 7)?;
    assert_eq!(rig.run("get", one, 1)?, [7]);

    let Rig { stream, module } = Rig::new(large(
        "__device__ int twice(int x) { return 2 * x; }
        __device__ int thrice(int x) { return 3 * x; }
        __global__ void choose(long* to) { to[0] = (long)twice; to[1] = (long)thrice; }
        __global__ void call(long* at) { at[0] = ((int (*)(int))at[1])(7); }",
    ))?;
    let mut cells = stream.alloc_zeros::<i64>(2)?;
    for name in ["choose", "call"] {
        // SAFETY: each kernel touches the two cells alone.
        unsafe { stream.launch(&module.function(name)?, one, (&mut cells,))? };
    }
    assert_eq!(stream.download(&cells)?[0], 21);
    Ok(())
}

fn what_clang_cannot_finish_is_known_at_once() -> Outcome {
    for (body, value) in [
        ("out[0] = (double)((__int128)n << 70) / 0x1p69;", 2),
        ("out[0] = __builtin_expf(n);", 2),
        ("int* p = (int*)__builtin_alloca(4 * n); p[in[0] - 1] = 3; out[0] = p[0];", 3),
        ("out[0] = __atomic_load_n(in, __ATOMIC_ACQUIRE);", 1),
    ] {
        let rig = Rig::new(large(&format!("__global__ void odd(ARGS) {{ {body} }}")))?;
        assert_eq!(rig.run("odd", Grid::new(1, 1), 1)?, [value], "{body}");
    }
    let missing =
        large("__device__ int nowhere(); __global__ void k(ARGS) { out[0] = nowhere(); }");
    assert_fails(Rig::new(missing).map(drop), ErrorKind::Compile, &["nowhere"]);
    Ok(())
}

fn only_a_unit_without_state_is_split() -> Outcome {
    use anywarp_code::{CpuTarget, Origin, Source, Target};
    for (text, is_split) in [(USES_MUCH, true), (HIDDEN_STATE, false)] {
        for check in [false, true] {
            let File(name, text) = large(text);
            let source = Source::new(Origin::Text { name: name.into(), text: text.into() });
            let target = Target::Cpu(CpuTarget { warp_size: 32, check, native: true });
            let image = anywarp_compile::Program::new(source).compile(&target)?.image;
            assert_eq!(anywarp_compile::vector::Deferred::read(&image).is_some(), is_split);
        }
    }
    Ok(())
}
