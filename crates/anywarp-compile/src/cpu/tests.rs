//! Which loop each form of kernel is given. `suite/tests/cpu` runs the results.

use super::{CUDA_VERSION, text};
use crate::front::{self, Dialect};
use crate::{Origin, Program, Source};

const INDEX: &str = "blockIdx.x * blockDim.x + threadIdx.x";

/// How a kernel with this body is run. `I` stands for the usual index.
fn runner(before: &str, body: &str) -> &'static str {
    let text = format!(
        "#define I {INDEX}\n#define STEP blockDim.x * gridDim.x\n{before}\n\
         __global__ void k(int n, float* p, int m) {{ {body} }}"
    );
    let program = Program::new(Source::new(Origin::Text { name: "k.cu".into(), text }));
    let target = "cpu".parse().unwrap();
    let dialect = Dialect { target: &target, cuda: CUDA_VERSION, toolkit: &[] };
    let text = text::body(&front::read(&program, &[], &dialect).unwrap(), false);
    let all = ["::strided", "::tested", "::untested", "run_as_fiber", "run_as_loop"];
    all.into_iter().find(|runner| text.contains(runner)).unwrap().trim_start_matches(':')
}

#[track_caller]
fn assert_run_as(expected: &str, bodies: &[&str]) {
    for body in bodies {
        assert_eq!(runner("__device__ int f(int);", body), expected, "{body}");
    }
}

#[test]
fn a_bounds_test_is_taken_out_of_the_loop() {
    let bodies = [
        "int i = I; if (i < n) p[i] = 1;",
        "const unsigned i = (I); if (i >= n || m == 0) { return; } p[i] = f(i);",
        "size_t i = threadIdx.x + static_cast<size_t>(blockIdx.x) * blockDim.x; if (n > i) p[i]++;",
        "int x = I, y = blockIdx.y + threadIdx.y; if (x > 0 && x < n - 1 && y < m) p[x] = y;",
    ];
    assert_run_as("tested", &bodies);
}

#[test]
fn any_other_test_stays_in_the_loop() {
    let bodies = [
        "int i = I; if (i != n) p[i] = 1;",
        "int i = I; if (i < n || i > m) p[i] = 1;",
        "int i = I; if (i < n && i > m) return; p[i] = 1;",
        "int i = I; if (i < n) p[i] = 1; else p[0] = 2;",
        "int i = I; if (i < n) p[i] = 1; p[0] = 2;",
        "int i = I; if (i < p[i]) p[i] = 1;",
        "int i = I; if (i % 7 < n) p[i] = 1;",
        "int i = I; if (i < n && threadIdx.x < 5) p[i] = 1;",
        "int i = I; if (i < f(n)) p[i] = 1;",
        "int i = I; if (i < n++) p[i] = 1;",
        "int i = I; int j = atomicAdd(&m, 1); if (i < n) p[i] = j;",
        "int i = I; i *= 2; if (i < n) p[i] = 1;",
        "short i = I; if (i < n) p[i] = 1;",
    ];
    assert_run_as("untested", &bodies);
}

#[test]
fn a_stateless_grid_stride_loop_is_run_in_rounds() {
    let bodies = [
        "for (int i = I; i < n; i += STEP) p[i] *= 2;",
        "int t = I, step = STEP; for (int i = t; i < n; i += step) { *p = t; }",
        "size_t i = I; while (i < n) { p[i] = m; i += STEP; }",
    ];
    assert_run_as("strided", &bodies);
}

#[test]
fn any_other_loop_is_left_to_each_thread() {
    let bodies = [
        "for (int i = I; i < n; i += STEP) p[i] = m++;",
        "for (int i = I; i < n; i += STEP) if (p[i] > 0) break;",
        "for (int i = I; i < n; i += STEP) p[i] = 1; p[0] = 2;",
        "for (int i = I; i < n; i += threadIdx.x + 1) p[i] = 1;",
        "for (int i = I; i < *p; i += STEP) p[i] = 1;",
        "float first = p[0]; for (int i = I; i < n; i += STEP) p[i] = first;",
        "int i = blockIdx.x * (blockDim.x + threadIdx.x); p[i] = 1;",
        "size_t i = blockIdx.x * blockDim.x + (size_t)threadIdx.x; p[i] = 1;",
    ];
    assert_run_as("run_as_loop", &bodies);
    assert_run_as("untested", &["int i = I, j = i; while (i < n) { p[i] = j; i += STEP; }"]);
}

#[test]
fn polling_and_recursion_get_fibers() {
    assert_run_as("run_as_fiber", &["while (atomicAdd((int*)p, 0) == 0) {}"]);
    let recursive = "__device__ int f(int n) { return n ? f(n - 1) : 0; }";
    assert_eq!(runner(recursive, "p[0] = f(n);"), "run_as_fiber");
}
