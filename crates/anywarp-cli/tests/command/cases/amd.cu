//// hip_vector_constructors
// run: --grid 1 --block 1 -- '[1,2,3,4]' zeros:4
// gives: [4,6,8,10,7,7,7,7,5,0,0,0,1,2,2,1]
#include <hip/hip_runtime.h>
template <class T> __device__ T filled(float x) { return T(x); }
struct Ray { float3 from; __device__ Ray() : from(1, 2, 2) {} };
constexpr float2 unit(1, 0);
__global__ void k(const float4* x, float4* o) {
    __shared__ float4 kept;
    float4 v(1, 2, 3, 4);
    kept = make_float4(1, 1, 1, 1) + v + __ldg(x);
    o[0] = ++kept;
    o[1] = filled<float4>(7);
    o[2] = float4{5};
    uint3 place = threadIdx;
    int2 both(float2(1.5f, 2.5f));
    o[3] = float4(both.x + place.x, both.y, Ray().from.z, unit.x);
}
//// hip_vectors_stay_aggregates
// run: --grid 1 --block 1 -- zeros:3
// gives: [2,3,1,2,2,3]
#include <hip/hip_runtime.h>
__global__ void k(int2* o) {
    int2 all[2] = {1, 2, 3, 4};
    o[1] = all[0]++;
    o[0] = all[0];
    o[2] = --all[1];
}
//// hip_float16
// run: --grid 1 --block 1 -- '[2048,1,0.1]' zeros:3 zeros:4
// gives: [2048,-0.5,4] [2049,2,4,1]
__global__ void k(const _Float16* x, _Float16* o, float* wide) {
    _Float16 sum = x[0] + x[1], step = 1.5f16;
    o[0] = sum;
    o[1] = -x[1] / 2;
    step += 1.5f;
    o[2] = ++step;
    wide[0] = x[0] + 1.0f;
    wide[1] = sizeof(x[0] * 3);
    wide[2] = sizeof(x[0] * 3.0f);
    wide[3] = x[2] == _Float16(0.1) && x[2] != 0.1f && int(x[1]) == 0x1f16 - 7957;
}
//// hip_ext_vectors
// run: --grid 1 --block 1 -- '[1,2,3,4]' zeros:2 zeros:1
// gives: [3,6,9,9,5,0,0,0] [-1,0,16,32]
typedef float f4 __attribute__((ext_vector_type(4)));
using i4 = __attribute__((__ext_vector_type__(4))) int;
template <class T, int N> using many = T __attribute__((ext_vector_type(N)));
__global__ void k(const f4* x, f4* o, i4* flags) {
    f4 v = *x * 2 + x[0], one = 1;
    v.w = v[2] * one.z;
    o[0] = v;
    o[1] = f4{5};
    i4 is_less = __builtin_convertvector(*x, i4) < 2;
    is_less.z = sizeof(many<int, 3>), is_less[3] = alignof(many<float, 8>);
    *flags = is_less;
}
//// hip_vectors_of_float16
// run: --grid 1 --block 1 -- '[1,2048]' zeros:1
// gives: [2,2048]
typedef _Float16 __attribute__((ext_vector_type(2))) h2;
__global__ void k(const h2* x, h2* o) { *o = *x + h2{1, 1}; }
//// hip_scoped_atomics
// run: --grid 2 --block 64 -- zeros:4 zeros:1 '[3]'
// gives: [128,63,1,3] [64]
#include <hip/hip_runtime.h>
__global__ void k(int* o, float* sum, const int* given) {
    __hip_atomic_fetch_add(o, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    __hip_atomic_fetch_max(o + 1, threadIdx.x, __ATOMIC_ACQ_REL, __HIP_MEMORY_SCOPE_SYSTEM);
    __hip_atomic_fetch_add(sum, 0.5f, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    int expected = 0;
    if (__hip_atomic_compare_exchange_strong(o + 2, &expected, __smid() < 4096, __ATOMIC_ACQUIRE,
                                             __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)) {
        int value = __hip_atomic_load(given, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT);
        __hip_atomic_store(o + 3, value, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
    }
}
//// hip_contract_off
// run: --grid 1 --block 1 -- '[1.000244140625,1.000244140625,-1.00048828125]' '[7]'
// gives: [0]
__global__ void k(const float* x, float* o) {
#pragma clang fp contract(off)
    *o = x[0] * x[1] + x[2];
}
//// hip_contract_on
// run: --grid 1 --block 1 -- '[1.000244140625,1.000244140625,-1.00048828125]' '[7]'
// gives: [0]
#pragma clang fp contract(on)
__global__ void k(const float* x, float* o) {
    float product = x[0] * x[1];
    *o = product + x[2];
}
//// const_device_table
// loads: k
const __device__ int table[2] = {1, 2};
__global__ void k(int* x) { *x = table[*x]; }
//// count_after_exit
// run: --grid 1 --block 128 -- zeros:4
// gives: [127,127,127,127]
__global__ void k(int* o) {
    if (threadIdx.x == 0) return;
    int count = __syncthreads_count(1);
    if (threadIdx.x % 32 == 1) o[threadIdx.x / 32] = count;
}
//// hmul_rn_fuses
// run: --grid 1 --block 1 -- '[1.0009765625,1.0009765625,-1.001953125]' '[7]'
// gives: [0]
#include <cuda_fp16.h>
__global__ void k(const __half* x, __half* o) { o[0] = __hadd_rn(__hmul_rn(x[0], x[1]), x[2]); }
//// sync_from_two_branches
// run: --grid 1 --block 32 -- zeros:32 zeros:32
// gives: [-101,100,-103,102,-105,104,-107,106,-109,108,-111,110,-113,112,-115,114,-117,116,-119,118,-121,120,-123,122,-125,124,-127,126,-129,128,-131,130]
__global__ void k(int* o, int* side) {
    int t = threadIdx.x;
    if (t & 1) { side[t] = 1; o[t] = __shfl_xor_sync(0xffffffff, 100 + t, 1); }
    else o[t] = -__shfl_xor_sync(0xffffffff, 100 + t, 1);
}
//// vsad_loses_abs
// run: --grid 1 --block 1 -- '[327685,65537]' zeros:2
// gives: [8,262148]
__global__ void k(const unsigned* x, unsigned* o) {
    int t = threadIdx.x;
    o[t] = __vsadu2(x[t], x[t + 1]);
    o[t + 1] = __vabsdiffu4(x[t], x[t + 1]);
}
//// restricted_global
// run: --grid 1 --block 1 -- '[1]'
// gives: [2]
const __device__ int table[2] = {1, 2};
__device__ const int* __restrict__ next = table;
__global__ void k(int* x) { *x = next[*x]; }
//// made_vectors_are_the_files_own_type
// run: --grid 1 --block 1 -- zeros:4
// gives: [4,8,4,2]
#include <hip/hip_runtime.h>
template <class T> constexpr int width = 1;
template <> constexpr int width<float4> = 4;
template <class T> __device__ float total(T v) { return v.x; }
__device__ float total(float4 v) { return v.x + v.y + v.z + v.w; }
template <class T> __device__ T plus(T a, T b) { return a + b; }
__global__ void k(float* o) {
    float4 ones(1, 1, 1, 1);
    o[0] = total(make_float4(1, 1, 1, 1));
    o[1] = total(2.f * make_float4(1, 1, 1, 1));
    o[2] = width<decltype(__ldg(&ones))>;
    o[3] = plus(ones, make_float4(1, 1, 1, 1)).x;
}
//// extended_types_are_constants
// run: --grid 1 --block 2 -- zeros:6
// gives: [1.5,2.5,2,3,2,2]
#include <hip/hip_runtime.h>
typedef float four __attribute__((ext_vector_type(4)));
__constant__ _Float16 weights[2] = {1.5f, 2.5f};
__constant__ four table = {1, 2, 3, 4};
__device__ _Float16 scale = 2.0f;
__global__ void k(float* o) {
    constexpr _Float16 one = 1;
    o[threadIdx.x] = weights[threadIdx.x] * one;
    o[2 + threadIdx.x] = table[threadIdx.x + 1];
    o[4 + threadIdx.x] = scale;
}
//// extended_vector_has_a_variable_index
// run: --grid 1 --block 4 -- zeros:4
// gives: [1,10,23,32]
typedef float four __attribute__((ext_vector_type(4)));
__global__ void k(float* o) {
    __shared__ four rows[4];
    float t = threadIdx.x;
    rows[threadIdx.x] = four{t, t + 10, t + 20, t + 30};
    __syncthreads();
    four row = rows[threadIdx.x ^ 1];
    o[threadIdx.x] = row[threadIdx.x];
}

//// broadcast_by_warp_size
// run: --grid 1 --block 64 -- zeros:2
// gives: [5,37]
__global__ void fifths(int* out) {
#if ANYWARP_HIP
    static_assert(warpSize == 32, "each half of a wave is a warp");
#endif
    out[threadIdx.x / warpSize] = __shfl_sync(0xffffffff, threadIdx.x, 5);
}

//// wide_mask_beside_warp_size
// run: --grid 1 --block 32 -- zeros:1
// gives: [5]
__global__ void fifth(int* out) { out[threadIdx.x / warpSize] = __shfl_sync(~0ull, threadIdx.x, 5); }
