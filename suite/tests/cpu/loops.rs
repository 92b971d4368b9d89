//! Kernels that run as plain loops do exactly what their threads would.

use crate::compiler_tests;
use crate::rig::{File, Rig};
use anywarp::Grid;
use anywarp_suite::{Outcome, Suite};

const LOOPS: File = File("loops.cu", include_str!("loops.cu"));

pub fn register(suite: &mut Suite) {
    compiler_tests!(suite;
        bounds_tests_admit_the_same_threads,
        grid_stride_loops_visit_each_item_once,
        state_that_a_call_carries_between_iterations_survives,
        indices_are_right_around_two_to_the_32,
    );
}

fn bounds_tests_admit_the_same_threads() -> Outcome {
    let rig = Rig::new(LOOPS)?;
    assert_eq!(rig.module.function("guarded")?.max_threads_per_block(), 1000);
    for (n, grid) in [(5, (1, 1000)), (1000, (143, 7)), (1000, (900, 32)), (70_001, (274, 256))] {
        let grid = Grid::new(grid.0, grid.1);
        let kept = |keep: &dyn Fn(i32) -> bool| -> Vec<_> {
            (0..n).map(|i| if keep(i) { i + 1 } else { 0 }).collect()
        };
        for kernel in ["guarded", "early_exits", "with_else"] {
            assert_eq!(rig.run(kernel, grid, n)?, kept(&|i| i >= 3 && i < n - 2), "{kernel}");
        }
        assert_eq!(rig.run("holes", grid, n)?, kept(&|i| i % 2 == 1));
    }
    let cell = |i: i32| if i % 300 > 0 { 1000 * (i / 300) + i % 300 } else { 0 };
    let plane: Vec<_> = (0..300 * 41).map(cell).collect();
    assert_eq!(rig.run("plane", Grid::cover((300, 41), (24, 5)), 300 * 41)?, plane);
    Ok(())
}

fn running_sums(n: i32, threads: i32) -> Vec<i32> {
    (0..n).map(|i| (i % threads + 1..=i + 1).step_by(threads as usize).sum()).collect()
}

fn grid_stride_loops_visit_each_item_once() -> Outcome {
    let rig = Rig::new(LOOPS)?;
    for (blocks, threads) in [(1, 1), (7, 33), (100, 64)] {
        let (grid, all) = (Grid::new(blocks, threads), blocks * threads);
        let item = |i: i32| if i % 5 == 0 { 0 } else { 1000 * (i % all) + i + 1 };
        for kernel in ["strided", "strided_while"] {
            assert_eq!(rig.run(kernel, grid, 1001)?, (0..1001).map(item).collect::<Vec<_>>());
        }
        assert_eq!(rig.run("strided_running_sum", grid, 1001)?, running_sums(1001, all));
    }
    Ok(())
}

fn state_that_a_call_carries_between_iterations_survives() -> Outcome {
    let text = "__device__ int add(int& sum, int value) { return sum += value; }
        __global__ void hidden(const int* in, int* out, int n) {
            int sum = 0;
            for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
                out[i] = add(sum, in[i]);
        }";
    let rig = Rig::new(File("hidden.cu", text))?;
    assert_eq!(rig.run("hidden", Grid::new(2, 8), 100)?, running_sums(100, 16));
    Ok(())
}

fn indices_are_right_around_two_to_the_32() -> Outcome {
    let rig = Rig::new(LOOPS)?;
    let grid = Grid::cover((1u64 << 32) + 5000, 1000);
    assert_eq!(rig.run("wide_indices", grid, 5)?, [1, 1, 1, 1, 0]);
    Ok(())
}
