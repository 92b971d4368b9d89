//// atomic_ref_spin
// run: --grid 1 --block 64 -- zeros:1 zeros:1
// gives: [1]
#include <cuda/atomic>
__global__ void k(int* flag, int* out) {
    cuda::atomic_ref<int, cuda::thread_scope_block> f(*flag);
    if (threadIdx.x == 0) { while (f.load() == 0) {} *out = 1; }
    if (threadIdx.x == 32) f.store(1);
}

//// attribute_list_shared
// run: --grid 2 --block 2 -- zeros:4
// gives: [0,0,1,1]
#include <hip/hip_runtime.h>
static __attribute__((device, shared)) int owner;
__global__ void tag(int* out) {
    if (threadIdx.x == 0) owner = blockIdx.x;
    __syncthreads();
    out[blockIdx.x * 2 + threadIdx.x] = owner;
}

//// cublas_brings_types
// loads: k
#include <cublas_v2.h>
__global__ void k(cuDoubleComplex* z, __nv_bfloat16* b) { z->x = __bfloat162float(*b); }

//// cuda_barrier_fails_file
// loads: plain
#include <cuda/barrier>
__global__ void waits() { __shared__ cuda::barrier<cuda::thread_scope_block> b; }
__global__ void plain(float* c) { *c = 1; }

//// extension_keyword
// loads: k
struct S { __extension__ union { int i; float f; }; };
__global__ void k(S* s) { s->i = 1; }

//// extern_shared_struct
// run: --shared 16 --grid 1 --block 2 -- zeros:2
// gives: [11,10]
struct Scratch { int slot[4]; };
extern __shared__ Scratch scratch;
__global__ void swap_pair(int* out) {
    scratch.slot[threadIdx.x] = 10 + threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = scratch.slot[1 - threadIdx.x];
}

//// extern_variable_template
// loads: k
template <class T> extern T probe;
template <class T> using probed = decltype(probe<T>);
__global__ void k(probed<int>* x) { *x = 1; }

//// flat_hip_index
// run: --grid 1 --block 8 -- 8 zeros:8
// gives: [1,0,1,0,1,0,1,0]
#include <hip/hip_runtime.h>
__global__ void k(int n, int* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && hipThreadIdx_x % 2 == 0) out[i] = 1;
}

//// flat_template_fn
// run: 'k<draw>' --grid 1 --block 4 -- 4 zeros:4 zeros:4
// gives: [1,1,1,1] [1,1,1,1]
__device__ unsigned draw(unsigned* s) { return ++*s; }
template <auto Next> __global__ void k(int n, unsigned* state, unsigned* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned r = Next(state + i);
    if (i < n) out[i] = r;
}

//// global_named_all
// run: --grid 1 --block 1 -- zeros:1
// gives: [21]
#include <hip/hip_runtime.h>
__device__ int all = 1, any = 2, wait = 3, link = 4, read = 5, uchar_count = 6;
__global__ void total(int* out) { *out = all + any + wait + link + read + uchar_count; }

//// host_device_pair
// run: --grid 1 --block 1 -- zeros:1
// gives: [2]
#include <hip/hip_runtime.h>
struct Tag {
    int side;
    __host__ Tag() { side = 1; }
    __device__ Tag() { side = 2; }
};
__global__ void where(int* out) { Tag t; *out = t.side; }

//// if_byte_order
// run: --grid 1 --block 1 -- zeros:1
// gives: [1]
#include <sys/types.h>
__global__ void k(unsigned* out) {
#if BYTE_ORDER == BIG_ENDIAN
    *out = __byte_perm(1, 0, 0x0123);
#else
    *out = 1;
#endif
}

//// if_float_limits
// run: --grid 1 --block 1 -- zeros:7
// gives: [1,1,1,1,1,1,1]
#include <limits.h>
#include <stdint.h>
#include <float.h>
__global__ void k(int* out) {
#if INT_MAX > 32767
 out[0] = 1;
#endif
#if UINTPTR_MAX > 0xffffffff
 out[1] = 1;
#endif
#if FLT_MANT_DIG == 24
 out[2] = 1;
#endif
#if CHAR_BIT == 8
 out[3] = 1;
#endif
#if __SIZEOF_LONG__ == 8
 out[4] = 1;
#endif
#if defined(__x86_64__) || defined(_WIN64) || defined(__aarch64__)
 out[5] = 1;
#endif
#ifdef __SIZEOF_INT128__
 out[6] = 1;
#endif
}

//// if_limits
// run: --grid 1 --block 1 -- zeros:6
// gives: [1,1,1,1,1,1]
#include <limits.h>
#include <stdint.h>
__global__ void k(int* out) {
#if UCHAR_MAX == 255
    out[0] = 1;
#endif
#if 1000 <= UINT16_MAX
    out[1] = 1;
#endif
#if INT_MIN < 0
    out[2] = 1;
#endif
#if CHAR_MIN < 0
    out[3] = 1;
#endif
#if INT16_MAX > 100
    out[4] = 1;
#endif
#if UINT64_C(1) << 40
    out[5] = 1;
#endif
}

//// line_directive
// run: --grid 1 --block 1 -- zeros:1
// gives: [100]
__global__ void k(int* out) {
#line 100
    *out = __LINE__;
}

//// ndebug_late
// run: --grid 1 --block 1 -- zeros:1
// reports: assert
#include <assert.h>
__global__ void k(int* out) { assert(*out == 1); *out = 5; }
#define NDEBUG

//// overflow_in_malloc
// run: --grid 2 --block 1 -- zeros:8
// reports: stack
__device__ __noinline__ int f(int n, int* out) { int* p = (int*)malloc(5000); *p = n; out[4 + blockIdx.x] = (int)(size_t)p; free(p); int r = n < 100000 ? f(n + 1, out) : 0; out[blockIdx.x] = r; return r ^ n; }
__global__ void k(int* out) { out[blockIdx.x] = f(0, out); }

//// own_warp_size
// run: --grid 1 --block 2 -- zeros:2
// gives: [32,33]
constexpr int warpSize = 32;
__global__ void lanes(int* out) { out[threadIdx.x] = warpSize + threadIdx.x; }

//// quoted_missing_header
// run: --grid 1 --block 1 -- zeros:1
// reports: device_config.h
#include "device_config.h"
#ifndef TILE
#define TILE 16
#endif
__global__ void k(int* out) { out[0] = TILE; }

//// range_for_barrier
// run: --grid 1 --block 4 -- zeros:4
// gives: [6,6,6,6]
struct Tiles { int n; };
struct TileIt { int at;
    __device__ int operator*() const { __syncthreads(); return at; }
    __device__ void operator++() { __syncthreads(); ++at; }
    __device__ bool operator!=(TileIt o) const { return at != o.at; } };
__device__ TileIt begin(Tiles) { return {0}; }
__device__ TileIt end(Tiles t) { return {t.n}; }
__global__ void k(int* out) {
    __shared__ int s[4];
    s[threadIdx.x] = threadIdx.x;
    int sum = 0;
    for (int j : Tiles{4}) sum += s[j];
    out[threadIdx.x] = sum;
}

//// spec_tuple_size
// run: --grid 1 --block 1 -- zeros:2
// gives: [2,1]
#include <utility>
struct Pixel { int b, r; template <size_t I> __device__ int get() const { return I == 0 ? r : b; } };
namespace std {
template <> struct tuple_size<Pixel> { static constexpr size_t value = 2; };
template <size_t I> struct tuple_element<I, Pixel> { using type = int; };
}
__global__ void k(int* out) { auto [r, b] = Pixel{1, 2}; out[0] = r; out[1] = b; }

//// spin_on_variable_zero
// run: --grid 1 --block 64 -- zeros:1 0
// gives: [1]
__global__ void k(int* flag, int zero) {
    if (threadIdx.x == 0) { while (atomicAdd(flag, zero) == 0) {} }
    else if (threadIdx.x == 32) atomicAdd(flag, 1);
}

//// stride_const_view
// run: 'k<View>' --grid 1 --block 2 -- 4 zeros:4
// gives: [1,1,2,2,3,3,4,4]
struct View {
    float2* p;
    __device__ View(float2* p) : p(p) {}
    __device__ float2& operator[](int i) { return p[i]; }
    __device__ float2 operator[](int i) const { return p[i]; }
};
template <class V> __global__ void k(int n, float2* out) {
    V v = out;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        v[i] = make_float2(i + 1, i + 1);
}

//// stride_global_snapshot
// run: --grid 1 --block 1 -- zeros:8
// gives: [1,1,0,0,0,0,0,0]
__device__ int tail = 2;
__global__ void k(int* seen) {
    int end = tail;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < end; i += blockDim.x * gridDim.x) {
        seen[i] = 1;
        if (tail < 8) tail++;
    }
}

//// stride_negative_step
// run: --grid 1 --block 4 -- 4 -1 zeros:4
// gives: [4,3,2,1]
__global__ void k(unsigned n, int step, int* out) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step) atomicAdd(&out[i], 1);
}

//// stride_shared_sum
// run: --grid 2 --block 4 -- '[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50,51,52,53,54,55,56,57,58,59,60,61,62,63]' zeros:8 64
// gives: [224,232,240,248,256,264,272,280]
__shared__ int acc[4];
__global__ void k(const int* x, int* out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
        if (i < blockDim.x * gridDim.x) acc[threadIdx.x] = 0;
        acc[threadIdx.x] += x[i];
        out[blockIdx.x * blockDim.x + threadIdx.x] = acc[threadIdx.x];
    }
}

//// unroll_constant
// run: --grid 1 --block 1 -- 8 zeros:1
// gives: [28]
const int unroll_by = 4;
__global__ void total(int n, int* out) {
    int s = 0;
#pragma unroll unroll_by
    for (int i = 0; i < n; ++i) s += i;
    *out = s;
}

//// unused_mma
// run: --grid 1 --block 1 -- zeros:1
// gives: [1.5]
#include <mma.h>
using namespace nvcuda;
__global__ void half_only(float* out) { *out = __half2float(__float2half(1.5f)); }

//// using_namespace_chrono
// loads: k
#include <chrono>
using namespace std;
using namespace chrono;
__global__ void k(float* c) { *c = 1; }

//// using_namespace_nvcuda
// loads: plain
#include <mma.h>
using namespace nvcuda;
__global__ void tile(float* c) { wmma::fragment<wmma::accumulator, 16, 16, 16, float> f; wmma::fill_fragment(f, 0.f); }
__global__ void plain(float* c) { *c = 1; }

//// using_operator
// run: --grid 1 --block 1 -- zeros:1
// gives: [0]
enum Dir { North, East, South, West };
namespace ops { __device__ Dir operator+(Dir d, int n) { return Dir((int(d) + n) % 4); } }
using ops::operator+;
__global__ void k(int* out) { out[0] = West + 1; }

//// vol_constexpr_name
// run: --grid 1 --block 1 -- zeros:1
// gives: [8]
struct Queue { volatile int size; };
__host__ __device__ constexpr int pad(int size) { return (size + 3) / 4 * 4; }
__global__ void k(int* out) { __shared__ Queue q; __shared__ int a[pad(5)]; *out = sizeof a / 4; }

//// vol_ref_copy
// run: --grid 1 --block 1 -- zeros:1
// gives: [7]
struct State { volatile int done; };
__global__ void k(int* out) {
    __shared__ State s;
    s.done = 0;
    const auto& done = s.done;
    s.done = 7;
    *out = done;
}

//// host_code_that_does_not_compile
// run: --grid 1 --block 1 -- zeros:4
// gives: [3,16,2,7]
#include <cuda_runtime.h>
#include <sys/time.h>
#include <vector>
typedef struct timeval Stamp;
typedef cudaDeviceProp Properties;
struct Device { Properties properties; static const int lanes = 3; enum { rows = 16 }; };
struct Both { Device first; int second; };
struct Timer { Timer() { gettimeofday(&start, 0); } Stamp start; } timer;
const int seed = time(0);
const Properties none = {};
__device__ int unused() { return undeclared(); }
int twice(cudaDeviceProp p) { return 2 * p.major; }
__device__ int twice(int x) { return 2 * x; }
template <class T> auto widened(T x) { return x * 1LL; }
__global__ void k(int* out) {
    int timer = 7;
    out[0] = Device::lanes; out[1] = Device::rows; out[2] = twice(1);
    out[3] = timer * (sizeof(decltype(widened(1))) == 8);
}

//// host_constructor_shapes_a_layout
// run: --grid 1 --block 1 -- zeros:1
// gives: [8]
#include <string>
struct Base { int a; char b; Base(const std::string& text) : a(text.size()) {} };
struct Derived : Base { char c; };
__global__ void k(int* out) { *out = sizeof(Derived); }

//// host_virtual_function
// run: --grid 1 --block 1 -- zeros:2
// gives: [4,16]
#include <iostream>
struct Shape {
    virtual void print() const { std::cout << side; }
    virtual void save() const;
    __device__ virtual int area() const { return side * side; }
    int side;
};
void Shape::save() const { std::cout << "saved"; }
__global__ void k(int* out) { Shape s; s.side = 2; const Shape* p = &s; out[0] = p->area(); out[1] = sizeof s; }

//// unnamed_declarations
// run: --grid 1 --block 1 -- zeros:3
// gives: [8,9,5]
template <class T> struct Box { T value; __device__ Box(T value) : value(value) {} };
Box(int) -> Box<long long>;
__device__ constexpr int operator""_squared(unsigned long long n) { return n * n; }
#pragma pack(push, 1)
struct Packed { char a; int b; };
#pragma pack(pop)
__global__ void k(int* out) { Box box(1); out[0] = sizeof box; out[1] = 3_squared; out[2] = sizeof(Packed); }

//// header_macros
// run: --grid 1 --block 1 -- zeros:1
// gives: [5]
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cuda_fp16.h>
__global__ void k(int* out) {
#ifdef __CUDA_FP16_TYPES_EXIST__
    ++*out;
#endif
#if CUBLAS_VER_MAJOR >= 12 && CUBLAS_VERSION >= 120000
    ++*out;
#endif
#if __has_attribute(packed) && !__has_attribute(no_such_thing) && '\n' == 10 && '\377' < 0
    ++*out;
#endif
#if __cpp_fold_expressions >= 201603 && __INT_MAX__ == INT_MAX && RAND_MAX > 32767
    ++*out;
#endif
#if defined(CUB_VERSION) || !defined(NO_SUCH_THING)
    ++*out;
#endif
}

//// value_of_a_header_that_is_left_out
// run: --grid 1 --block 1 -- zeros:1
// reports: CUDNN_MAJOR
#include <cudnn.h>
__global__ void k(int* out) {
#if CUDNN_MAJOR >= 8
    *out = 1;
#endif
}

//// ndebug_for_a_part
// run: --grid 1 --block 1 -- zeros:1
// gives: [1]
#define NDEBUG
#include <assert.h>
__device__ void quiet(int* out) { assert(++*out == 5); }
#undef NDEBUG
#include <assert.h>
__global__ void k(int* out) { quiet(out); assert(++*out == 1); }

//// using_namespace_cub
// loads: plain
#include <cub/cub.cuh>
using namespace cub;
typedef BlockReduce<int, 32> Reduce;
__device__ int total(int x) { __shared__ Reduce::TempStorage storage; return Reduce(storage).Sum(x); }
__global__ void sums(int* x) { *x = total(*x); }
__global__ void scans(int* x) { __shared__ WarpScan<int>::TempStorage storage; WarpScan<int>(storage).InclusiveSum(*x, *x); }
__global__ void plain(float* c) { *c = 1; }

//// own_type_of_a_headers_name
// run: --grid 1 --block 1 -- zeros:1
// gives: [12]
#include <hip/hip_runtime.h>
struct uchar { int r, g, b; };
__global__ void k(int* out) { *out = sizeof(uchar); }

//// grid_dependency
// run: --grid 1 --block 1 -- zeros:1
// gives: [1]
__global__ void k(int* out) { cudaGridDependencySynchronize(); *out = 1; cudaTriggerProgrammaticLaunchCompletion(); }

//// base_of_a_class_with_host_data
// run: --grid 1 --block 1 -- zeros:1
// gives: [1]
#include <type_traits>
#include <vector>
struct Base{};
struct Model:Base{std::vector<float> w; static constexpr int dim=4;};
template<class T> __device__ int kind(){return std::is_base_of<Base,T>::value?1:2;}
__global__ void k(int*o){*o=kind<Model>()*Model::dim/4;}

//// system_limit_macro
// run: --grid 1 --block 1 -- zeros:1
// gives: [4096]
#include <limits.h>
#ifndef PATH_MAX
#define PATH_MAX 256
#endif
struct Cfg{char path[PATH_MAX];};
__global__ void k(int*o){*o=sizeof(Cfg);}

//// type_inherited_by_a_host_class
// run: --grid 1 --block 1 -- zeros:1
// gives: [2]
#include <type_traits>
#include <vector>
struct Base{using scalar=double;};
struct Model:Base{std::vector<float> w;};
template<class T,class=void> struct scalar_of{using type=float;};
template<class T> struct scalar_of<T,std::void_t<typename T::scalar>>{using type=typename T::scalar;};
__global__ void k(int*o){*o=sizeof(scalar_of<Model>::type)/4;}

//// overload_for_a_host_class_base
// run: --grid 1 --block 1 -- zeros:1
// gives: [2]
#include <vector>
struct Shape{int id;};
struct Mesh:Shape{std::vector<float> v;};
__device__ int kind(const void*){return 1;}
__device__ int kind(const Shape*){return 2;}
__global__ void k(int*o){const Mesh*m=nullptr;*o=kind(m);}

//// traits_of_a_host_class
// run: --grid 1 --block 1 -- zeros:1
// gives: [2]
#include <type_traits>
#include <vector>
struct Base{ virtual ~Base(){} };
struct Net{ std::vector<float> w; static constexpr int dim=1; };
__global__ void k(int*o){*o=Net::dim+(std::is_default_constructible<Net>::value&&!std::is_polymorphic<Net>::value);}

//// parameter_named_like_a_host_method
// run: --grid 1 --block 1 -- zeros:1
// gives: [3]
#include <type_traits>
struct Img{ int w; int channels() const {return w;} };
template<int channels> struct Px{ static constexpr int N=channels; };
template<class T,class=void> struct lanes{static constexpr int v=1;};
template<class T> struct lanes<T,std::enable_if_t<(T::N>1)>>{static constexpr int v=T::N;};
__global__ void k(int*o){*o=lanes<Px<3>>::v;}

//// specialisation_that_names_std_string
// run: --grid 1 --block 1 -- zeros:1
// gives: [2]
#include <type_traits>
#include <string>
template<class T,class=void> struct Codec{static constexpr int id=1;};
template<class T> struct Codec<T,std::enable_if_t<!std::is_same_v<T,std::string>>>{static constexpr int id=2;};
__global__ void k(int*o){*o=Codec<float>::id;}

//// typedef_from_a_host_container
// run: --grid 1 --block 1 -- zeros:1
// gives: [64]
#include <vector>
typedef std::vector<float>::size_type index_t;
__device__ int bits(int){return 32;}
__device__ int bits(index_t){return 64;}
__global__ void k(int*o){size_t n=1;*o=bits(n);}

//// detection_of_a_host_method
// run: --grid 1 --block 1 -- zeros:1
// gives: [2]
#include <type_traits>
#include <string>
struct Relu{static std::string name(){return "relu";} };
template<class T,class=void> struct named{static constexpr int v=1;};
template<class T> struct named<T,std::void_t<decltype(T::name())>>{static constexpr int v=2;};
__global__ void k(int*o){*o=named<Relu>::v;}

//// sign_bits_under_a_mask
// run: --grid 1 --block 1 -- zeros:2 -5 1
// gives: [256,16383]
__global__ void field(long long* out, long long x, long long y) {
    out[0] = y + (x >> 63 & 255);
    out[1] = x >> 62 & 0x3fff;
}

//// rotation_past_the_width
// run: --grid 1 --block 1 -- zeros:3 4 65 64
// gives: [8,2,4]
using Word = unsigned long long;
__global__ void rotate(Word* out, Word x, unsigned by, unsigned whole) {
    out[0] = x << (by & 63) | x >> (-by & 63);
    out[1] = x >> (by & 63) | x << (-by & 63);
    out[2] = x << (whole & 63) | x >> (-whole & 63);
}

//// recursion_with_a_full_switch
// run: --grid 1 --block 1 -- [1,8,12] zeros:1
// gives: [5]
__device__ int value(const int* tree, int at) {
    switch (tree[at] & 3) {
    case 0: return tree[at] >> 2;
    case 1: return value(tree, 2 * at + 1) + value(tree, 2 * at + 2);
    case 2: return value(tree, 2 * at + 1) - value(tree, 2 * at + 2);
    case 3: return value(tree, 2 * at + 1) * value(tree, 2 * at + 2);
    }
    return 0;
}
__global__ void root(const int* tree, int* out) { *out = value(tree, 0); }
