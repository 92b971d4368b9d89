//! How soon NVRTC's kernels may start, as their PTX decides.

use anywarp_code::{Origin, Source};
use anywarp_compile::{Listing, Program};
use anywarp_hal::overlap::Start;
use anywarp_suite::{Outcome, Suite, isolated_with, tool};
use std::process::Command;

/// Each kernel's name starts with what is expected of it.
const KERNELS: &str = r#"
#include <cstdio>
#include <cassert>
#include <type_traits>
#include <cuda_fp16.h>
__constant__ float table[4];
struct Large { float values[100]; };
typedef const float* __restrict__ Input;
#define KERNEL extern "C" __global__ void
__device__ __noinline__ float cached(const float* x) { return __ldg(x); }
__device__ __noinline__ float outer(const float* x) { return cached(x) + x[1]; }
__device__ __noinline__ float plain(const float* x) { return x[0] * x[1]; }
__device__ __noinline__ float deep(const float* x, int n) { return n < 2 ? x[n] : deep(x, n - 1) * deep(x, n - 2); }
__device__ float (*chosen)(const float*) = plain;

KERNEL beside_plain(const float* x, float* y) { y[threadIdx.x] = x[threadIdx.x]; }
KERNEL beside_empty() {}
KERNEL beside_calls(const float* x, float* y, int n) { *y = plain(x) + deep(x, n); }
KERNEL beside_asserts(const float* x, float* y) { assert(*x > 0); *y = *x; }
KERNEL beside_indexes_a_parameter(Large x, int at, float* y) { x.values[at] = 1; *y = x.values[at / 2]; }
KERNEL __launch_bounds__(64) beside_returns_early(float* y, int n) {
    if (threadIdx.x >= n) return;
    __syncthreads();
    y[threadIdx.x] = [&] { return __shfl_xor_sync(~0u, y[0], 1); }();
}
namespace inner { template <class T> __global__ void beside_template(T* y) { *y = T{}; } }
template __global__ void inner::beside_template<float>(float*);
template <class T> __global__ auto beside_trailing(T* y) -> typename std::enable_if<std::is_floating_point<T>{}>::type { *y = 1; }
template __global__ void beside_trailing<float>(float*);
template <class T> __global__ void beside_requires(T* y) requires requires(T a) { a + a; } && requires { T(); } { *y += *y; }
template __global__ void beside_requires<float>(float*);
KERNEL early_prints(const float* x) { printf("%f\n", *x); }
KERNEL early_asks_its_size(unsigned* y) { asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(*y)); }
KERNEL turn_restricted(const float* __restrict__ x, float* __restrict__ y) { y[threadIdx.x] = x[threadIdx.x]; }
KERNEL turn_restricted_by_typedef(Input x, float* __restrict__ y) { y[threadIdx.x] = x[threadIdx.x]; }
KERNEL turn_ldg(const __half* x, __half* y) { *y = __ldg(x); }
KERNEL turn_ldg_in_a_callee(const float* x, float* y) { *y = outer(x); }
KERNEL turn_assembly(const float* x, float* y) { asm("ld.global.nc.L1::no_allocate.f32 %0, [%1];" : "=f"(*y) : "l"(x)); }
KERNEL turn_texture(cudaTextureObject_t x, float* y) { *y = tex1Dfetch<float>(x, 0); }
KERNEL turn_constant(float* y) { *y = table[threadIdx.x]; }
KERNEL turn_pointer_call(const float* x, float* y) { *y = chosen(x); }
KERNEL turn_own_wait(float* y) { cudaGridDependencySynchronize(); *y = 1; }
KERNEL turn_own_release(float* y) { *y = 1; cudaTriggerProgrammaticLaunchCompletion(); }
"#;

pub fn add(suite: &mut Suite) {
    for toolkit in ["cuda12", "cuda13"] {
        suite.test(
            &format!("starts::kernels_start_as_soon_as_their_ptx_allows::{toolkit}"),
            move || {
                let prepare = |child: &mut Command| Ok(_ = child.env("CUDA_PATH", tool(toolkit)?));
                isolated_with(prepare, check).map(drop)
            },
        );
    }
}

fn check() -> Outcome {
    let mut source = Source::new(Origin::Text { name: "starts.cu".into(), text: KERNELS.into() });
    source.options.is_cpp20 = true;
    let program = Program::new(source);
    for target in ["sm_90", "compute_90", "sm_80"] {
        let (code, mut checked) = (program.compile(&target.parse()?)?, 0);
        for kernel in code.kernels {
            let expected = match kernel.name.trim_start_matches("inner::").split('_').next() {
                _ if target == "sm_80" => Start::InTurn,
                Some("beside") => Start::Beside,
                Some("early") => Start::Early,
                _ => Start::InTurn,
            };
            assert_eq!(kernel.start, expected, "{} for {target}", kernel.name);
            checked += 1;
        }
        assert_eq!(checked, 21);
    }
    // The prologue doesn't cost such a kernel its quicker loads.
    let ptx = program.list(&"sm_90".parse()?, &["turn_restricted".into()], Listing::Ptx)?;
    assert!(ptx.contains("ld.global.nc"), "{ptx}");
    Ok(())
}
