//! Correct kernels give their results, with the checker and without.

use crate::compiler_tests;
use crate::rig::{File, Rig, under, with_each_clang, with_each_compiler};
use anywarp::{CpuOptions, DevicePtr, ErrorKind, Grid, Source};
use anywarp_suite::{Outcome, Suite, assert_fails};

pub const CORRECT: File = File("correct.cu", include_str!("correct.cu"));
const IN_STEP: File = File("correct.cu", concat!("#define IN_STEP\n", include_str!("correct.cu")));

macro_rules! checked_and_not {
    ($suite:expr, $file:ident; $($test:ident),* $(,)?) => {$(
        for (check, mode) in [(false, "fast"), (true, "checked")] {
            let (test, file) = (anywarp_suite::test_name!($test), stringify!($file).to_lowercase());
            let options = CpuOptions::new().threads(3).check(check);
            let name = format!("{test}::{file}::{mode}");
            let test = move || $test(&Rig::with($file, options.clone())?);
            if check { with_each_clang($suite, &name, test) } else { with_each_compiler($suite, &name, test) }
        }
    )*};
}

pub fn register(suite: &mut Suite) {
    checked_and_not!(suite, IN_STEP;
        every_kind_of_sum_is_right,
        half_warps_synchronise_apart,
        volatile_code_runs_in_lockstep,
        a_block_can_wait_for_a_later_one,
        objects_outlive_the_kernel_that_made_them,
    );
    checked_and_not!(suite, CORRECT;
        every_thread_of_a_3d_grid_runs_once,
        every_row_of_every_block_runs_once,
        bytes_stay_in_their_rows,
        every_kind_of_sum_is_right,
        dynamic_shared_memory_is_one_array_under_any_name,
        threads_that_returned_are_not_waited_for,
        half_warps_synchronise_apart,
        a_cooperative_grid_synchronises,
        a_block_can_wait_for_a_later_one,
        harmless_sharing_is_allowed,
        a_read_that_is_not_reached_is_not_made,
        pointers_in_memory_reach_other_allocations,
        objects_outlive_the_kernel_that_made_them,
    );
    compiler_tests!(suite;
        a_warp_can_have_64_lanes,
        a_kernel_reports_its_own_limits,
        each_load_has_its_own_globals,
        loading_runs_no_constructor,
        a_lambda_sees_dynamic_shared_memory_without_capturing_it,
    );
    compiler_tests!(suite, with_each_clang; wide_integers_divide_and_convert);
    for compiler in anywarp_suite::CPU_COMPILERS {
        suite.for_compiler("engine::printf_reaches_stdout", compiler, || printing(compiler));
    }
}

fn every_thread_of_a_3d_grid_runs_once(rig: &Rig) -> Outcome {
    let expected: Vec<_> = (0..24).flat_map(|b| (0..105).map(move |t| 1000 * b + t)).collect();
    for kernel in ["indices", "indices_after_barrier"] {
        assert_eq!(rig.run(kernel, Grid::new((4, 3, 2), (7, 5, 3)), 24 * 105)?, expected);
    }
    Ok(())
}

fn every_row_of_every_block_runs_once(rig: &Rig) -> Outcome {
    for block @ (x, y, z) in [(16, 16, 1), (8, 5, 1), (24, 3, 2), (64, 3, 1), (80, 3, 1)] {
        let (width, n) = (40 * x, 80 * x * y * z);
        let expected = Vec::from_iter((0..n).map(|at| at + 1 + 1000 * (at / width % y)));
        assert_eq!(rig.run("along_rows", Grid::new((40, 2), block), n)?, expected, "{block:?}");
    }
    Ok(())
}

fn bytes_stay_in_their_rows(Rig { stream, module }: &Rig) -> Outcome {
    const ALL: usize = 24 * 16;
    let input =
        stream.upload(&Vec::from_iter((0..1u32 << 16).map(|it| it.wrapping_mul(0x9e37_79b9))))?;
    let (kernel, mut output) =
        (module.function("short_rows")?, stream.alloc_zeros::<u32>(21 * ALL)?);
    // SAFETY: both buffers cover what this grid reaches.
    unsafe { stream.launch(&kernel, Grid::new((3, 2), (8, 8)), (&input, &mut output, 21))? };
    let words = stream.download(&output)?;
    let bytes = Vec::from_iter(words[20 * ALL..].iter().flat_map(|word| word.to_le_bytes()));
    let expected = words[..ALL].iter().map(|&word| word as u8).chain([0; 3 * ALL]);
    assert!(bytes.iter().any(|&byte| byte != 0));
    assert_eq!(bytes, Vec::from_iter(expected));
    Ok(())
}

fn every_kind_of_sum_is_right(rig: &Rig) -> Outcome {
    let kinds = "tree shuffle group last_block locked compare_and_swap";
    for kernel in kinds.split(' ').map(|kind| format!("{kind}_sum")) {
        // Twice, because the second launch meets what the first left behind.
        for n in [3000, 1001] {
            let sum = rig.run(&kernel, Grid::cover(n, 128), n)?[0];
            assert_eq!(sum, n * (n + 1) / 2, "{kernel}");
        }
    }
    Ok(())
}

fn dynamic_shared_memory_is_one_array_under_any_name(rig: &Rig) -> Outcome {
    let expected: Vec<_> =
        (0..3).flat_map(|b| (1..=1024).rev().map(move |t| 1024 * b + t)).collect();
    for bytes in [4096, 200 * 1024] {
        assert_eq!(
            rig.run("reverse_dynamic", Grid::new(3, 1024).shared_memory(bytes), 3072)?,
            expected
        );
    }
    Ok(())
}

fn threads_that_returned_are_not_waited_for(rig: &Rig) -> Outcome {
    // Of 99 threads 66 stay. All of those are above 0, and none is 3.
    let value = |i: i32| if i % 3 == 0 { 0 } else { 66_000 + (i / 99 * 99 + 2) + 1 };
    let expected: Vec<_> = (0..495).map(value).collect();
    assert_eq!(rig.run("return_before_barrier", Grid::new(5, 99), 495)?, expected);
    Ok(())
}

fn half_warps_synchronise_apart(rig: &Rig) -> Outcome {
    let expected: Vec<_> = (0..512).map(|i| (i ^ 15) + 1).collect();
    assert_eq!(rig.run("syncwarp_halves", Grid::new(4, 128), 512)?, expected);
    Ok(())
}

fn volatile_code_runs_in_lockstep(rig: &Rig) -> Outcome {
    let scan = |i: i32| (i / 32 * 32 + 1..=i + 1).sum::<i32>();
    let expected: Vec<_> = (0..256).map(|i| scan(i) + scan(i | 31)).collect();
    assert_eq!(rig.run("volatile_scan", Grid::new(2, 128), 256)?, expected);
    assert_eq!(rig.run("volatile_sum", Grid::cover(3000, 128), 3000)?[0], 3000 * 3001 / 2);
    Ok(())
}

fn a_cooperative_grid_synchronises(rig: &Rig) -> Outcome {
    let blocks = 3 * rig.module.function("grid_rotate")?.occupancy(64, 0)? as i32;
    assert!(blocks > 3, "more blocks are resident than there are threads");
    let n = 64 * blocks;
    let expected: Vec<_> = (0..n).map(|i| (i + 3 * 64) % n + 1).collect();
    assert_eq!(rig.run("grid_rotate", Grid::new(blocks, 64).cooperative(), n)?, expected);
    assert!(rig.run("grid_rotate", Grid::new(blocks + 1, 64).cooperative(), n + 64).is_err());
    Ok(())
}

fn a_block_can_wait_for_a_later_one(rig: &Rig) -> Outcome {
    assert_eq!(rig.run("wait_for_last", Grid::new(1, 64), 64)?[0], 64);
    assert_eq!(rig.run("wait_for_last", Grid::new(9, 64), 576)?[0], 576);
    let alone = Rig::with(CORRECT, CpuOptions::new().threads(1))?;
    assert_eq!(alone.run("wait_for_last", Grid::new(9, 64), 576)?[0], 576);
    Ok(())
}

fn harmless_sharing_is_allowed(rig: &Rig) -> Outcome {
    assert_eq!(rig.run("same_value_from_all", Grid::new(50, 64), 9)?[0], 9);
    assert_eq!(rig.run("neighbouring_bytes", Grid::new(4, 128), 128)?, [0x0101_0101; 128]);
    assert_eq!(rig.run("heap_and_constants", Grid::new(2, 2), 4)?, [15, 35, 15, 35]);
    Ok(())
}

fn a_read_that_is_not_reached_is_not_made(rig: &Rig) -> Outcome {
    assert_eq!(rig.run("guarded_reads", Grid::new(1, 64), 64)?, [3; 64]);
    Ok(())
}

fn pointers_in_memory_reach_other_allocations(rig: &Rig) -> Outcome {
    let rows = [rig.stream.alloc_unpooled::<i32>(8)?, rig.stream.alloc_unpooled(8)?];
    let table = rig.stream.upload(&rows.each_ref().map(|row| row.device_ptr()))?;
    // SAFETY: the rows are only used on this stream, and outlive the downloads.
    unsafe {
        rig.stream.launch(&rig.module.function("through_table")?, Grid::new(2, 8), (&table,))?
    };
    for row in &rows {
        assert_eq!(rig.stream.download(row)?, [7; 8]);
    }
    Ok(())
}

fn objects_outlive_the_kernel_that_made_them(rig: &Rig) -> Outcome {
    let Rig { stream, module } = rig;
    let mut shapes = stream.upload(&[DevicePtr::<u8>::new(0); 100])?;
    let mut areas = stream.alloc_zeros::<i32>(100)?;
    // SAFETY: each thread touches its own item of each buffer.
    unsafe {
        stream.launch(&module.function("make_shapes")?, Grid::new(10, 10), (&mut shapes,))?;
        let measure = module.function("measure_shapes")?;
        stream.launch(&measure, Grid::new(4, 25), (&mut shapes, &mut areas))?;
    }
    assert_eq!(stream.download(&areas)?, (0..100).map(|side| side * side).collect::<Vec<_>>());
    Ok(())
}

fn a_warp_can_have_64_lanes() -> Outcome {
    let text = "__global__ void lanes(const int* in, int* out, int n) {
        out[threadIdx.x] = __shfl_xor(in[threadIdx.x], warpSize - 1) + 1000 * __popcll(__ballot(1));
    }";
    let rig = Rig::with(File("lanes.cu", text), CpuOptions::new().warp_size(64))?;
    let expected: Vec<_> = (0..128).map(|i| (i ^ 63) + 1 + 64_000).collect();
    assert_eq!(rig.run("lanes", Grid::new(1, 128), 128)?, expected);
    Ok(())
}

/// The checker never falls back on the reference engine.
fn wide_integers_divide_and_convert() -> Outcome {
    let text = "__global__ void wide(const unsigned long* in, unsigned long* words) {
        using U = unsigned __int128;
        const U* pair = (const U*)in + 2 * threadIdx.x;
        U a = pair[0], b = pair[1], *out = (U*)words + 10 * threadIdx.x;
        __int128 x = a, y = b;
        *out++ = a / b, *out++ = a % b, *out++ = x / y, *out++ = x % y;
        *out++ = __double_as_longlong(a), *out++ = __float_as_uint(x);
        *out++ = U(0.75 * a), *out++ = __int128(1.5 * x), *out++ = U(1.5f * x), *out++ = __int128(0.5f * x);
    }";
    let Rig { stream, module } = Rig::with(File("wide.cu", text), CpuOptions::new().check(true))?;
    let mixed =
        |at: u32| u128::from(at + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
    let mut all = Vec::from_iter((0..508).map(|at| mixed(at) >> (at * at % 131 % 120) | 1));
    // These lie just past half way between two doubles, and two floats.
    all.extend([(1 << 120) + (1 << 67) + 1, u128::MAX, (1 << 120) + (1 << 96) + 1, 1 << 127]);
    let words =
        |all: &[u128]| Vec::from_iter(all.iter().flat_map(|&it| [it as u64, (it >> 64) as u64]));
    let (input, mut output) = (stream.upload(&words(&all))?, stream.alloc_zeros::<u64>(256 * 20)?);
    // SAFETY: the checker holds the kernel to its arguments.
    unsafe { stream.launch(&module.function("wide")?, Grid::new(1, 256), (&input, &mut output))? };
    for (pair, found) in all.chunks(2).zip(stream.download(&output)?.chunks(20)) {
        let (a, b, x, y) = (pair[0], pair[1], pair[0] as i128, pair[1] as i128);
        let divided = [a / b, a % b, (x / y) as u128, (x % y) as u128];
        let reals = [(a as f64).to_bits().into(), (x as f32).to_bits().into()];
        let doubles = [(0.75 * a as f64) as u128, (1.5 * x as f64) as i128 as u128];
        let floats = [(1.5 * x as f32) as u128, (0.5 * x as f32) as i128 as u128];
        assert_eq!(found, words(&[&divided[..], &reals, &doubles, &floats].concat()), "{a} {b}");
    }
    Ok(())
}

fn a_kernel_reports_its_own_limits() -> Outcome {
    let rig = Rig::new(CORRECT)?;
    let (bounded, free) = (rig.module.function("tree_sum")?, rig.module.function("indices")?);
    assert_eq!((bounded.max_threads_per_block(), bounded.static_shared_memory()), (128, 512));
    assert_eq!((free.max_threads_per_block(), free.static_shared_memory()), (1024, 0));
    assert_fails(rig.run("tree_sum", Grid::new(1, 256), 1), ErrorKind::InvalidArgument, &["128"]);

    let text =
        "namespace ns { template <int N> __global__ void __launch_bounds__(2 * N, 1) k() {} }";
    let module = rig.stream.context().compile(Source::text("bound.cu", text))?;
    assert_eq!(module.function("ns::k<48>")?.max_threads_per_block(), 96);
    Ok(())
}

fn each_load_has_its_own_globals() -> Outcome {
    let text = "__device__ int launches = 10;
        template <class T> __device__ T& total() { static T value; return value; }
        __global__ void count(const int* in, int* out, int n) {
            out[0] = ++launches;
            out[1] = ++total<int>();
        }";
    let file = File("count.cu", text);
    let kept = Rig::new(file)?;
    for round in 1..=3 {
        assert_eq!(kept.run("count", Grid::new(1, 1), 2)?, [10 + round, round]);
        assert_eq!(Rig::new(file)?.run("count", Grid::new(1, 1), 2)?, [11, 1]);
    }
    Ok(())
}

fn loading_runs_no_constructor() -> Outcome {
    let text = "__device__ volatile int ran;
        struct Eager { __device__ Eager() { ran = 1; } };
        __device__ Eager eager;
        __global__ void look(const int* in, int* out, int n) { out[0] = 5 + ran; }";
    assert_eq!(Rig::new(File("eager.cu", text))?.run("look", Grid::new(1, 1), 1)?, [5]);
    Ok(())
}

fn a_lambda_sees_dynamic_shared_memory_without_capturing_it() -> Outcome {
    let text = "__global__ void swap(const int* in, int* out, int n) {
        extern __shared__ int values[];
        values[threadIdx.x] = in[2 * blockIdx.x + threadIdx.x];
        __syncthreads();
        out[2 * blockIdx.x + threadIdx.x] = [](int at) { return values[at]; }(1 - threadIdx.x);
    }";
    for check in [false, true] {
        let rig = Rig::with(File("swap.cu", text), CpuOptions::new().threads(1).check(check))?;
        assert_eq!(rig.run("swap", Grid::new(2, 2).shared_memory(8), 4)?, [2, 1, 4, 3]);
    }
    Ok(())
}

fn printing(compiler: &str) -> Outcome {
    let text = r#"__global__ void say(const int* in, int* out, int n) {
        printf("<%d of %u: %.1f>", in[threadIdx.x], blockDim.x, 0.5f);
    }"#;
    let output = under(compiler, || {
        for check in [false, true] {
            let rig = Rig::with(File("say.cu", text), CpuOptions::new().check(check))?;
            rig.run("say", Grid::new(1, 2), 2)?;
        }
        // SAFETY: it ends the child, without the flush at exit that would hide a missing one.
        unsafe { libc::_exit(0) }
    })?;
    assert!(output.contains(&"<1 of 2: 0.5><2 of 2: 0.5>".repeat(2)), "{output}");
    Ok(())
}
