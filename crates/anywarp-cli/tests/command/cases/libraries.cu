//// cub_reduce_and_scan
// run: --grid 1 --block 64 -- zeros:4
// gives: [2016,1953,63,496]
// needs: CCCL
#include <cub/cub.cuh>
__global__ void k(int* o) {
    __shared__ cub::BlockReduce<int, 64>::TempStorage sums;
    __shared__ cub::BlockScan<int, 64>::TempStorage scans;
    __shared__ cub::WarpReduce<int, 32>::TempStorage warps[2];
    int mine = threadIdx.x, before;
    int all = cub::BlockReduce<int, 64>(sums).Sum(mine);
    cub::BlockScan<int, 64>(scans).ExclusiveSum(mine, before);
    int ofWarp = cub::WarpReduce<int, 32>(warps[mine / 32]).Sum(mine);
    if (mine == 0) o[0] = all, o[3] = ofWarp;
    if (mine == 63) o[1] = before, o[2] = mine;
}
//// cub_radix_sort
// run: --grid 1 --block 64 -- zeros:1
// gives: [128]
// needs: CCCL
#include <cub/block/block_radix_sort.cuh>
__global__ void k(int* inPlace) {
    using Sort = cub::BlockRadixSort<float, 64, 2>;
    __shared__ Sort::TempStorage room;
    float keys[2];
    for (int i = 0; i < 2; i++) keys[i] = (int)(2 * threadIdx.x + i) * 37 % 128 - 50;
    Sort(room).Sort(keys);
    for (int i = 0; i < 2; i++) atomicAdd(inPlace, keys[i] == (int)(2 * threadIdx.x + i) - 50);
}
//// libcudacxx_span
// run: --grid 1 --block 1 -- '[5,6,7,8]' zeros:1
// gives: [13]
// needs: CCCL
#include <cuda/std/span>
__global__ void k(const int* x, int* o) {
    for (int value : cuda::std::span<const int>(x, 4).subspan(1, 2)) *o += value;
}
//// thrust_complex
// run: --grid 1 --block 1 -- zeros:3
// gives: [-5,10,5]
// needs: CCCL
#include <thrust/complex.h>
__global__ void k(float* o) {
    thrust::complex<float> a(1, 2), b(3, 4), product = a * b;
    o[0] = product.real(), o[1] = product.imag(), o[2] = thrust::norm(a);
}
//// missing_template_word
// run: --grid 1 --block 1 -- zeros:1
// gives: [15]
template <class T> struct Base { template <int K> __device__ T times(T x) { return K * x; } };
template <class T> struct User : Base<T> {
    __device__ T go(T x) { return this->times<3>(x); }
};
__global__ void call(int* out) { *out = User<int>{}.go(5); }
//// shared_barrier
// run: --grid 1 --block 4 -- zeros:4
// gives: [30,20,10,0]
// needs: CCCL
#include <cuda/barrier>
__global__ void mirror(int* out) {
    __shared__ cuda::barrier<cuda::thread_scope_block> gate;
    __shared__ int slot[4];
    if (threadIdx.x == 0) init(&gate, blockDim.x);
    __syncthreads();
    slot[threadIdx.x] = 10 * threadIdx.x;
    gate.arrive_and_wait();
    out[threadIdx.x] = slot[3 - threadIdx.x];
}
//// grid_dependency
// loads: k
#include <cuda_runtime.h>
__global__ void k(float* c) { cudaGridDependencySynchronize(); *c = 1; cudaTriggerProgrammaticLaunchCompletion(); }
//// missing_template_word_in_a_scope
// run: --grid 1 --block 1 -- zeros:3
// gives: [8,6,1]
struct Maths { template <int K> static __device__ int times(int x) { return K * x; } int times2; };
struct Holder { template <class T> __device__ T as() const { return T(6); } int low = 1; };
template <class M, class H> __device__ void use(H h, int* o) {
    o[0] = M::times<4>(2), o[1] = h.as<int>(), o[2] = h.low < 3;
}
__global__ void k(int* o) { use<Maths>(Holder(), o); }
//// nv_atomics
// run: --grid 2 --block 64 -- zeros:8 zeros:2 zeros:2
// gives: [128,-256,127,3,7,5,128,9] [64,2.5] [128,4]
#define HOW __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE
#define PLAIN __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_SYSTEM
__global__ void k(int* x, float* real, unsigned short* narrow) {
    int t = blockIdx.x * 64 + threadIdx.x;
    __nv_atomic_fetch_add(x, 1, HOW), __nv_atomic_sub(x + 1, 2, HOW), __nv_atomic_fetch_max(x + 2, t, HOW);
    __nv_atomic_or((unsigned*)x + 3, 1u << t % 2, HOW), __nv_atomic_add(real, 0.5f, HOW);
    int seen = __nv_atomic_load_n(x + 6, PLAIN);
    while (!__nv_atomic_compare_exchange_n(x + 6, &seen, seen + 1, false, __NV_ATOMIC_RELAXED, PLAIN)) {}
    unsigned short old = 0, next = 1;
    while (!__nv_atomic_compare_exchange(narrow, &old, &next, true, __NV_ATOMIC_RELAXED, PLAIN)) next = old + 1;
    if (t) return;
    __nv_atomic_store_n(x + 4, 5, PLAIN), __nv_atomic_store_n(narrow + 1, (unsigned short)4, PLAIN);
    x[5] = __nv_atomic_exchange_n(x + 4, 7, HOW);
    __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_BLOCK);
    float value = 2.5f;
    int nine = 9;
    __nv_atomic_store(real + 1, &value, PLAIN), __nv_atomic_exchange(x + 7, &nine, &seen, HOW);
}
//// texture_from_the_command
// run: --grid 1 --block 1 -- texture,filter,unit,wrap:f32:[[1,2],[3,4]] texture,flat,channels,fraction:u8:[[0,255],[51,0]] f32:[7,8] zeros:3
// gives: [2,0.2,8]
__global__ void k(cudaTextureObject_t plane, cudaTextureObject_t flat, cudaTextureObject_t line, float* o) {
    o[0] = tex2D<float>(plane, 1.25f, 0), o[1] = tex1Dfetch<float2>(flat, 1).x, o[2] = tex1D<float>(line, 9);
}
//// surface_from_the_command
// run: --grid 1 --block 2,2 -- surface,layers:i32:[[1,2],[3,4]]
// gives: [1,4,9,16]
__global__ void k(cudaSurfaceObject_t s) {
    int old = surf1DLayeredread<int>(s, 4 * threadIdx.x, threadIdx.y);
    surf1DLayeredwrite(old * old, s, 4 * threadIdx.x, threadIdx.y);
}
//// texture_that_no_device_takes
// run: --grid 1 --block 1 -- texture:f64:[1,2]
// reports: a texel can't be
__global__ void k(cudaTextureObject_t t) {}
//// surface_overrun
// run: --grid 1 --block 3 -- i32:zeros:2
// reports: out-of-bounds access to a surface in kernel `k` at case.cu:3
__global__ void k(cudaSurfaceObject_t s) { surf1Dwrite(1, s, 4 * threadIdx.x); }
//// surface_race
// run: --check --grid 1 --block 64 -- i32:zeros:2
// reports: race in global memory in kernel `k` at case.cu:3
__global__ void k(cudaSurfaceObject_t s) { surf1Dwrite(threadIdx.x + 1, s, 0); }
//// fragment_overrun
// run: --check --grid 1 --block 32 -- zeros:250 zeros:256
// reports: out-of-bounds read in global memory in kernel `k` at case.cu:7
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void k(const float* in, float* out) {
    fragment<accumulator, 16, 16, 16, float> c;
    load_matrix_sync(c, in, 16, mem_row_major);
    store_matrix_sync(out, c, 16, mem_col_major);
}
//// copy_read_before_its_wait
// run: --check --grid 1 --block 32 -- zeros:64 zeros:32
// reports: read of shared memory that a copy is still writing in kernel `k` at case.cu:9
#include <cuda_pipeline.h>
__global__ void k(const int* in, int* out) {
    __shared__ int s[2][32];
    for (int i = 0; i < 2; i++) __pipeline_memcpy_async(&s[i][threadIdx.x], in + threadIdx.x, 4), __pipeline_commit();
    __pipeline_wait_prior(1);
    int first = s[0][threadIdx.x];
    out[threadIdx.x] = first + s[1][threadIdx.x];
}
//// copy_awaited_after_the_barrier
// run: --check --grid 1 --block 32 -- zeros:32 zeros:32
// reports: race in shared memory in kernel `k` at case.cu:10
#include <cuda_pipeline.h>
__global__ void k(const int* in, int* out) {
    __shared__ int s[32];
    __pipeline_memcpy_async(s + threadIdx.x, in + threadIdx.x, 4);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    out[threadIdx.x] = s[31 - threadIdx.x];
}
//// race_after_an_mbarrier
// run: --check --grid 1 --block 64 -- zeros:64
// reports: race in shared memory in kernel `k` at case.cu:10
#include <cuda_awbarrier_primitives.h>
__global__ void k(int* o) {
    __shared__ int s[64]; __shared__ __mbarrier_t b;
    if (threadIdx.x == 0) __mbarrier_init(&b, 64);
    __syncthreads();
    s[threadIdx.x] = threadIdx.x;
    for (auto token = __mbarrier_arrive(&b); !__mbarrier_test_wait(&b, token);) {}
    o[threadIdx.x] = s[63 - threadIdx.x], s[threadIdx.x] = -1;
}
//// copy_whose_mbarrier_is_never_awaited
// run: --check --grid 1 --block 32 -- zeros:32 zeros:32
// reports: read of shared memory that a copy is still writing in kernel `k` at case.cu:10
#include <cuda_pipeline.h>
__global__ void k(const int* in, int* o) {
    __shared__ int s[32]; __shared__ __mbarrier_t b;
    if (threadIdx.x == 0) __mbarrier_init(&b, 32);
    __syncthreads();
    __pipeline_memcpy_async(s + threadIdx.x, in + threadIdx.x, 4), __pipeline_arrive_on(&b), __mbarrier_arrive(&b);
    __syncthreads();
    o[threadIdx.x] = s[threadIdx.x];
}
//// mbarrier_from_c
// run: --grid 1 --block 64 -- [7] zeros:1
// gives: [448]
// cpu refuses: an mbarrier
#include <cuda_pipeline.h>
__global__ void k(const int* in, int* o) {
    __shared__ int s[64]; __shared__ __mbarrier_t b;
    if (threadIdx.x == 0) __mbarrier_init(&b, 64);
    __syncthreads();
    __pipeline_memcpy_async(s + threadIdx.x, in, 4), __pipeline_arrive_on(&b);
    for (auto token = __mbarrier_arrive(&b); !__mbarrier_test_wait(&b, token);) {}
    atomicAdd(o, s[63 - threadIdx.x]);
}
//// mbarrier_that_never_completes
// run: --check --grid 1 --block 64
// reports: wait for a barrier that never completes in kernel `k` at case.cu:8
#include <cuda_awbarrier_primitives.h>
__global__ void k() {
    __shared__ __mbarrier_t b;
    if (threadIdx.x == 0) __mbarrier_init(&b, 65);
    __syncthreads();
    for (auto token = __mbarrier_arrive(&b); !__mbarrier_test_wait(&b, token);) {}
}
//// group_copy_without_its_wait
// run: --check --grid 1 --block 32 -- zeros:32 zeros:32
// reports: read of shared memory that a copy is still writing in kernel `k` at case.cu:9
#include <cooperative_groups/memcpy_async.h>
__global__ void k(const int* in, int* o) {
    __shared__ int s[32];
    auto block = cooperative_groups::this_thread_block();
    cooperative_groups::memcpy_async(block, s, in, sizeof s);
    block.sync();
    o[threadIdx.x] = s[threadIdx.x];
}
//// fragment_in_half_a_warp
// run: --check --grid 1 --block 16 -- zeros:9000
// reports: matrix instruction in part of a warp in kernel `k` at case.cu:7
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void k(float* o) {
    fragment<accumulator, 16, 16, 16, float> c;
    fill_fragment<float>(c, 1), store_matrix_sync(o, c, 16, mem_row_major);
}
//// fragment_with_a_bad_stride
// run: --check --grid 1 --block 32 -- zeros:9000
// reports: misaligned matrix in kernel `k` at case.cu:7
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void k(float* o) {
    fragment<accumulator, 16, 16, 16, float> c;
    fill_fragment<float>(c, 1), store_matrix_sync(o, c, 18, mem_row_major);
}
//// fragment_at_each_lanes_address
// run: --check --grid 1 --block 32 -- zeros:9000
// reports: lanes that name different matrices in kernel `k` at case.cu:7
#include <mma.h>
using namespace nvcuda::wmma;
__global__ void k(float* o) {
    fragment<accumulator, 16, 16, 16, float> c;
    fill_fragment<float>(c, 1), store_matrix_sync(o + 256 * threadIdx.x, c, 16, mem_row_major);
}
//// typo_beside_fragments
// run: k --grid 1 --block 32 -- zeros:256
// reports: undeclared identifier 'out'
// g++ says: WMMA
#include <mma.h>
__global__ void plain() {}
__global__ void k(float* o) { nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> c; *out = 1; }
//// cpp20_library
// options: --std c++20
// clang++ says: needs clang 19
// run: k --grid 1 --block 1 -- 40 zeros:8
// gives: [1065353216,2,3,64,5,2147483650,9,3]
#include <bit>
#include <concepts>
#include <span>
__global__ void abbreviated(auto* o) { *o = 1; }
__device__ unsigned sum(std::span<const int> all) { int s = 0; for (int x : all) s += x; return s; }
template <std::floating_point T> __device__ unsigned bits(T x) { return std::bit_cast<unsigned>(x); }
static_assert(std::regular<int> && std::bit_width(40u) == 6 && !std::same_as<int, std::type_identity_t<long>>);
__global__ void k(unsigned n, unsigned* o) {
    int some[] = {2, 3, 4};
    o[0] = bits(1.f), o[1] = std::popcount(n), o[2] = std::countr_zero(n), o[3] = std::bit_ceil(n);
    o[4] = sum(std::span(some).first(2)), o[5] = std::rotr(n, 4), o[6] = sum(some), o[7] = std::span(some, 3).size();
}
//// fragments_need_ptx
// run: --grid 1 --block 32 -- zeros:1
// gives: [96]
// cpu refuses: WMMA
#include <mma.h>
using namespace nvcuda;
__global__ void k(float* out) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
    wmma::fill_fragment(a, 2), wmma::fill_fragment(b, 3), wmma::fill_fragment(c, 0);
    wmma::mma_sync(c, a, b, c);
    if (threadIdx.x == 9) *out = c.x[5];
}
//// hoppers_instructions_are_named
// run: --grid 1 --block 128
// reports: Hopper's wgmma, which is not available for cpu
// g++ says: inline PTX
__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); }
//// other_generators_are_named
// run: other --grid 1 --block 1 -- zeros:1
// reports: a part of cuRAND beyond
#include <curand_kernel.h>
__global__ void other(float* o) { curandStateMRG32k3a s; curand_init(1, 0, 0, &s); *o = curand_uniform(&s); }
//// host_types_beside_cub
// run: --grid 1 --block 32 -- zeros:1
// gives: [1792]
// needs: CCCL
#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <iostream>
#include <string>
#include <vector>
struct Settings { std::string name; std::vector<int> sizes; };
__global__ void k(int* o) {
    using Reduce = cub::BlockReduce<int, 32>;
    __shared__ Reduce::TempStorage storage;
    int sum = Reduce(storage).Sum(int(sizeof(Settings)));
    if (threadIdx.x == 0) *o = sum;
}
//// classes_of_floats
// run: --grid 1 --block 1 -- 0 zeros:6
// gives: [1,0,1,0,1,1]
__global__ void k(float zero, int* o) {
    o[0] = !!__isnanf(zero / zero), o[1] = __isnan(double(zero)), o[2] = !!__isinff(1 / zero);
    o[3] = __finitef(1 / zero), o[4] = !!__signbitf(-zero), o[5] = !!__finite(double(zero));
}
//// no_fusing
// options: --no-fusing
// run: --grid 1 --block 1 -- 1.000244140625 -1.00048828125 zeros:1
// gives: [0]
__global__ void k(float a, float c, float* o) { *o = a * a + c; }
//// flush_to_zero
// options: --flush-to-zero
// g++ says: install clang
// run: --grid 1 --block 1 -- 1e-30 1e-10 1e-40 1e-300 zeros:4
// gives: [0,0,1,1]
__global__ void k(float a, float b, float tiny, double d, int* o) {
    o[0] = __float_as_int(a * b), o[1] = tiny > 0, o[2] = d * b > 0, o[3] = b / a == 1e-10f / 1e-30f;
}
//// cpp20
// options: --std c++20
// clang++ says: needs clang 19
// run: twice<int> --grid 1 --block 1 -- zeros:4
// gives: [6,202002,25,1]
#include <type_traits>
template <class T> concept Whole = std::is_integral_v<T> && requires(T a) { a + a; };
template <class T> concept Sized = requires { typename T::size; { T::count } -> Whole; };
struct Point { int x, y; __device__ bool operator==(const Point&) const = default; };
consteval int square(int n) { return n * n; }
__device__ auto add(Whole auto a, Whole auto b) { return a + b; }
template <class T> requires (sizeof(T) == 4) && Whole<T> __device__ T same(T a) { return a; }
template <class T> __device__ T other(T a) requires Whole<T> { return a; }
template <class T> requires Whole<T> int onHost(T) { return puts("host"); }
template <Whole T> requires (!Sized<T>) __global__ void twice(T* o) {
    Point p{.x = 3, .y = 4};
    auto first = []<class U>(U u) { return u; };
    o[0] = add(same(p.x), other(first(3))), o[1] = __cplusplus, o[2] = square(5), o[3] = p == Point{3, 4};
}
//// e8m0
// loads: k
#include <cuda_fp8.h>
#include <cuda_bf16.h>
#include <cuda.h>
__global__ void k(unsigned short* x) {
#if CUDA_VERSION >= 12080
  *x = __nv_cvt_e8m0_to_bf16raw(*x).x;
#endif
}
//// late_complete_type
// run: --grid 1 --block 1 -- zeros:1
// gives: [9]
struct Cell;
template <int Step> __device__ int bump(Cell* c) { return c->count + Step; }
struct Cell { int count; };
__global__ void use(int* out) { Cell c{7}; *out = bump<2>(&c); }
//// register_after_one_percent_sign
// run: --grid 1 --block 3 -- zeros:3
// gives: [3,5,7]
// cpu refuses: inline PTX
__global__ void k(int* o) {
    int sum;
    asm("{ .reg .u32 %a, %%b; mov.u32 %a, %laneid; mov.u32 %b, %%ntid.x;" "mad.lo.u32 %0, %a, %1, %b; }" : "=r"(sum) : "n"(2));
    o[threadIdx.x] = sum;
}
//// thrust_algorithms_in_a_thread
// run: --grid 1 --block 1 -- '[5,3,9,1,7,3]' zeros:7
// gives: [1,3,3,5,7,9] [28,3,9,2,70,12,1]
// needs: CCCL
#include <thrust/binary_search.h>
#include <thrust/count.h>
#include <thrust/device_ptr.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <utility>
struct Tenfold { __host__ __device__ int operator()(int x) const { return 10 * x; } };
__global__ void k(int* x, int* o) {
    thrust::sort(thrust::seq, x, x + 6);
    o[0] = thrust::reduce(thrust::device, x, x + 6), o[1] = thrust::lower_bound(thrust::seq, x, x + 6, 4) - x;
    o[2] = *thrust::max_element(thrust::seq, x, x + 6), o[3] = thrust::count(thrust::seq, x, x + 6, 3);
    thrust::counting_iterator<int> from(3);
    o[4] = thrust::transform_reduce(thrust::seq, from, from + 2, Tenfold(), 0, thrust::plus<int>());
    const auto [a, b] = std::make_pair(x[1], int(thrust::device_ptr<int>(x)[5]));
    o[5] = a + b;
    o[6] = thrust::minstd_rand(1)() == 48271;
}
void host() { thrust::device_vector<int> v(4); thrust::sort(v.begin(), v.end()); }
