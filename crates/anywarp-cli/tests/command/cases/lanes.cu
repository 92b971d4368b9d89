//// aggregate_in_loop
// run: --grid 1 --block 32 -- 4 zeros:4
// gives: [8,8,8,8]
__device__ void count_once(int* counter) {
    unsigned peers = __activemask();
    if (threadIdx.x % 32 == __ffs(peers) - 1) atomicAdd(counter, __popc(peers));
}
__global__ void histogram(int bins, int* counts) {
    for (int bin = 0; bin < bins; ++bin) {
        if (threadIdx.x % bins == bin) count_once(&counts[bin]);
    }
}

//// aggregate_noinline
// run: --warp 64 --grid 1 --block 64 -- zeros:1 zeros:1
// gives: [16] [96]
#include <hip/hip_runtime.h>
__device__ __noinline__ void count_once(int* counter) {
    unsigned long long peers = __ballot(1);
    if (threadIdx.x == __ffsll(peers) - 1) atomicAdd(counter, __popcll(peers));
}
__global__ void split(int* few, int* many) {
    if (threadIdx.x % 4 == 0) { count_once(few); }
    else { count_once(many); count_once(many); }
}

//// ballot_in_loop
// run: --warp 64 --grid 1 --block 4 -- 2 zeros:4
// gives: [5,10,5,10]
#include <hip/hip_runtime.h>
__global__ void rounds(int n, unsigned long long* out) {
    for (int round = 0; round < n; ++round) {
        if (threadIdx.x % n == round) out[threadIdx.x] = __ballot(1);
    }
}

//// barrier_in_two_calls
// run: --check --grid 1 --block 64 -- zeros:64
// reports: barrier
__device__ void w() { __syncthreads(); }
__global__ void k(int* o) {
    if (threadIdx.x < 32) { o[threadIdx.x] = 1; w(); o[threadIdx.x] += 2; }
    else { o[threadIdx.x] = 5; w(); o[threadIdx.x] *= 7; }
}

//// cg_shfl_uninit
// run: --grid 1 --block 32 -- zeros:1 zeros:32
// gives: [32]
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(int* count, int* slot) {
    auto g = cg::coalesced_threads();
    int base;
    if (g.thread_rank() == 0) base = atomicAdd(count, g.size());
    slot[threadIdx.x] = g.shfl(base, 0) + g.thread_rank();
}

//// contract_off
// run: --grid 1 --block 1 -- 4097 -16785408 zeros:1
// gives: [0]
#include <hip/hip_runtime.h>
__global__ void unfused(float a, float c, float* out) {
#pragma clang fp contract(off)
    *out = a * a + c;
}

//// div_zero_unused
// run: --grid 1 --block 4 -- '[2,0,1,3]' zeros:4
// cpu refuses: division by zero
// gives: [3,0,6,2]
__global__ void k(const int* c, int* out) { int t = threadIdx.x; int q = 6 / c[t]; out[t] = c[t] ? q : 0; }

//// fast_math_flush
// run: --fast-math --grid 1 --block 1 -- 1e-30 1e-10 zeros:1
// gives: [0]
__global__ void tiny(float a, float b, int* out) { *out = __float_as_int(a * b); }

//// float_to_int
// run: --grid 1 --block 1 -- -1.5 3e9 33 zeros:5
// cpu refuses: cast of a float
// gives: [0,2147483647,0,0,0]
__global__ void k(float neg, float big, int s, unsigned* out) {
    out[0] = (unsigned)neg; out[1] = (int)big; out[2] = (int)(big * 0.f / 0.f); out[3] = 1u << s; out[4] = 0xffffffffu >> (s - 1);
}

//// hip_wavefront_macro
// run: --warp 64 --grid 1 --block 64 -- zeros:1
// gives: [32]
#include <hip/hip_runtime.h>
#if __AMDGCN_WAVEFRONT_SIZE == 64
using Mask = unsigned long long;
#else
using Mask = unsigned;
#endif
__global__ void odd(int* out) {
    Mask m = __ballot(threadIdx.x & 1);
    if (threadIdx.x == 0) *out = __popcll(m);
}

//// lane_outside_mask
// run: --check --grid 1 --block 32 -- zeros:1
// reports: mask
__global__ void spread(int* out) {
    int v = __shfl_sync(0x0000ffffu, (int)threadIdx.x + 1, 3, 16);
    if (threadIdx.x == 20) *out = v;
}

//// missing_return
// run: --grid 1 --block 1 -- 1 zeros:2
// cpu refuses: missing `return`
// gives: [0,5]
__device__ int mark(int* p, int bad) { if (bad == 0) { *p = 1; return 1; } }
__global__ void k(int bad, int* out) { mark(out, bad); out[1] = 5; }

//// param_copy_ctor
// run: --grid 1 --block 2 -- bytes:05000000 zeros:2
// gives: [5,5]
struct P { int depth; P() = default; __host__ __device__ P(const P& o) : depth(o.depth + 1) {} };
__global__ void k(P p, int* out) { out[threadIdx.x] = p.depth; }

//// printf_result
// run: --grid 1 --block 1 -- zeros:2
// gives: [2,0]
#include <cstdio>
__global__ void say(int* out) {
    out[0] = printf("pair %d and %d\n", 10, 20);
    out[1] = printf("plain\n");
}

//// ptx_saturate
// run: --grid 1 --block 1 -- 1e20 zeros:1
// cpu refuses: inline PTX
// gives: [2147483647]
__global__ void pin(float x, int* out) {
    int n;
    asm("cvt.rni.sat.s32.f32 %0, %1;" : "=r"(n) : "f"(x));
    *out = n;
}

//// race_after_shuffle
// run: --check --grid 1 --block 64 -- zeros:64
// reports: race
__global__ void k(int* out) {
    __shared__ int s[1];
    if (threadIdx.x == 0) s[0] = 1;
    __syncthreads();
    int v = s[0];
    v += __shfl_down_sync(0xffffffff, v, 1);
    if (threadIdx.x == 0) s[0] = v;
    __syncthreads();
    out[threadIdx.x] = v + s[0];
}

//// shared_constructor
// run: --check --grid 2 --block 4 -- zeros:8
// gives: [3,2,1,0,3,2,1,0]
struct Sum {
    float v;
    __device__ Sum() : v(0) {}
};
__global__ void flip(float* out) {
    __shared__ Sum part[4];
    part[threadIdx.x].v = threadIdx.x;
    __syncthreads();
    out[blockIdx.x * 4 + threadIdx.x] = part[3 - threadIdx.x].v;
}

//// shared_constructors_everywhere
// run: --check --grid 1 --block 2 -- zeros:2
// gives: [31,20]
struct Pair {
    int a = 7, b = 8;
};
namespace space {
__shared__ Pair outer[2][2];
}
template <class T, int N> __device__ int other(int value) {
    static volatile __shared__ __align__(32) T first[N], *pointer,
        second;
    __shared__ alignas(16) int plain[N];
    first[threadIdx.x].a = plain[threadIdx.x] = value;
    if (threadIdx.x == 0) second.b = (unsigned long long)&second % 32, pointer = first;
    __syncthreads();
    return [=] { return pointer[1 - threadIdx.x].a + second.b + 0 * plain[0]; }();
}
__global__ void both(int* out) {
    space::outer[threadIdx.x][1].b = threadIdx.x;
    int got = other<Pair, 2>(20 + 10 * threadIdx.x);
    out[threadIdx.x] = got + space::outer[1 - threadIdx.x][1].b;
}

//// shared_constructor_sets_nothing
// run: --check --grid 1 --block 1 -- zeros:1
// reports: `part`
struct Sum {
    float v = 0;
};
__global__ void unset(float* out) {
    __shared__ Sum part[4];
    out[0] = part[threadIdx.x].v;
}

//// local_tables_of_addresses
// run: --check --grid 1 --block 4 -- zeros:4
// gives: [981,1002,1021,1042]
struct Both {
    int* first;
    int count;
};
__global__ void k(int* out) {
    __shared__ int a[4], b[4];
    const char* names[] = {"ab", "cd", "ef", "gh"};
    int *buffers[2] = {a, b}, t = threadIdx.x;
    Both both = {a, 3};
    both.first[t] = 1, b[t] = 2;
    __syncthreads();
    out[t] = 10 * names[t][1] + buffers[t & 1][both.count - t];
}

//// shared_offset
// run: --grid 1 --block 1 -- zeros:2
// cpu refuses: address spaces
// gives: [12,1]
__global__ void offsets(int* out) {
    __shared__ int tile[8];
    out[0] = (int)(__cvta_generic_to_shared(tile + 3) - __cvta_generic_to_shared(tile));
    out[1] = __isShared(tile) && __isGlobal(out);
}

//// vol_aligned
// run: --grid 1 --block 32 -- zeros:1
// gives: [32]
__global__ void k(int* out) {
    volatile __shared__ __align__(16) int v[32];
    int t = threadIdx.x;
    v[t] = 1;
    __syncthreads();
    for (int d = 16; d > 0; d /= 2) if (t < d) v[t] += v[t + d];
    if (t == 0) *out = v[0];
}

//// vol_auto
// run: --grid 1 --block 32 -- zeros:1
// gives: [64]
__global__ void k(int* out) {
    __shared__ int s[64];
    int t = threadIdx.x;
    s[t] = s[t + 32] = 1;
    __syncthreads();
    auto* v = reinterpret_cast<volatile int*>(s);
    v[t] += v[t + 32]; v[t] += v[t + 16]; v[t] += v[t + 8]; v[t] += v[t + 4]; v[t] += v[t + 2]; v[t] += v[t + 1];
    if (t == 0) *out = v[0];
}

//// vol_long_else_if
// run: --grid 1 --block 32 -- zeros:1
// gives: [32]
#define ARM(n) if (x == n) y = 0; else
#define TEN(n) ARM(n##0) ARM(n##1) ARM(n##2) ARM(n##3) ARM(n##4) ARM(n##5) ARM(n##6) ARM(n##7) ARM(n##8) ARM(n##9)
__global__ void k(int* o) {
    __shared__ volatile int v[32];
    int t = threadIdx.x, x = *o, y;
    TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11) TEN(12) y = 1;
    v[t] = y;
    __syncthreads();
    for (int d = 16; d > 0; d /= 2) if (t < d) v[t] += v[t + d];
    if (t == 0) *o = v[0];
}

//// vol_scan_temp
// run: --grid 1 --block 32 -- zeros:32
// gives: [1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,32]
template <class A, class B> __device__ A add(A a, B b) { return a + b; }
__global__ void k(int* out) {
    __shared__ volatile int v[32];
    int t = threadIdx.x;
    v[t] = 1;
    for (int d = 1; d < 32; d *= 2) if (t >= d) v[t] = add<int, int>(v[t], v[t - d]);
    out[t] = v[t];
}

//// vol_spmv_csr_vector
// run: --grid 1 --block 32 -- 3 '[0,32,96,192]' zeros:3
// gives: [32,64,96]
__global__ void k(int rows, const int* ptr, float* y) {
    __shared__ volatile float sdata[32];
    int t = threadIdx.x, lane = t & 31;
    for (int row = blockIdx.x; row < rows; row += gridDim.x) {
        float sum = 0;
        for (int j = ptr[row] + lane; j < ptr[row + 1]; j += 32) sum += 1.f;
        sdata[t] = sum;
        if (lane < 16) sdata[t] += sdata[t + 16];
        if (lane < 8) sdata[t] += sdata[t + 8];
        if (lane < 4) sdata[t] += sdata[t + 4];
        if (lane < 2) sdata[t] += sdata[t + 2];
        if (lane < 1) sdata[t] += sdata[t + 1];
        if (lane == 0) y[row] = sdata[t];
    }
}

//// vol_typedef
// run: --grid 1 --block 32 -- zeros:1
// gives: [32]
typedef volatile int vint;
__global__ void k(int* out) {
    __shared__ vint v[32];
    int t = threadIdx.x;
    v[t] = 1;
    __syncthreads();
    for (int d = 16; d > 0; d /= 2) if (t < d) v[t] += v[t + d];
    if (t == 0) *out = v[0];
}

//// shift_by_the_width
// run: --grid 1 --block 1 -- 32 zeros:1
// cpu refuses: shift by
// gives: [-1]
__global__ void k(int lanes, int* out) { *out = (1u << lanes) - 1; }

//// signed_overflow_wraps
// run: --grid 1 --block 1 -- 2147483647 zeros:1
// gives: [-1073741824]
__global__ void k(int x, int* out) { *out = (x + 1) >> 1; }

//// continue_in_endless_loop
// run: --grid 1 --block 4 -- zeros:8
// gives: [15,15,15,15,5,10,5,10]
__global__ void k(unsigned* out) {
    int round = 0;
    for (;;) {
        if (round == 2) break;
        out[threadIdx.x] = __activemask();
        if (threadIdx.x % 2 != round++) continue;
        out[4 + threadIdx.x] = __activemask();
    }
}

//// vol_after_long_loop
// run: --grid 1 --block 32 -- zeros:1 zeros:1
// gives: [5031]
__global__ void k(volatile int* zero, int* out) {
    __shared__ volatile int v[32];
    int t = threadIdx.x, sum = 0;
    for (int j = 0; j < (t == 31 ? 5000 : 1); j++) sum += *zero + 1;
    __syncwarp();
    v[t] = sum;
    for (int d = 16; d > 0; d /= 2) if (t < d) v[t] += v[t + d];
    if (t == 0) *out = v[0];
}

//// lock_within_a_warp
// run: --grid 2 --block 64 -- zeros:1 zeros:1
// gives: [0] [128]
__global__ void k(int* lock, volatile int* total) {
    for (unsigned wait = 8; atomicCAS(lock, 0, 1) != 0; wait = min(2 * wait, 256u)) __nanosleep(wait);
    __threadfence();
    *total = *total + 1;
    __threadfence();
    atomicExch(lock, 0);
}

//// spin_that_counts
// run: --grid 1 --block 2 -- zeros:1 zeros:1
// gives: [1] [1]
__global__ void k(volatile int* flag, int* out) {
    long long spins = 0;
    if (threadIdx.x == 0) { while (*flag == 0) spins++; *out = spins >= 0; }
    else *flag = 1;
}

//// param_with_destructor
// run: --grid 1 --block 2 -- bytes:05000000 zeros:2
// gives: [6,6]
struct Owner { int n; Owner() {} Owner(const Owner& o) : n(o.n * 2) {} ~Owner() { n = 0; } };
__global__ void k(Owner owner, int* out) { out[threadIdx.x] = ++owner.n; }

//// loop_that_starts_with_a_while
// run: --grid 1 --block 32 -- zeros:3
// gives: [80,80,80]
__global__ void k(int*o){ __shared__ volatile int s[48]; int t=threadIdx.x,r=0,j=0; if(t<16)s[32+t]=0; s[t]=0;
 while(true){
  while(j<=t%4){ s[t]+=1; j++; }
  s[t]+=s[t+16];s[t]+=s[t+8];s[t]+=s[t+4];s[t]+=s[t+2];s[t]+=s[t+1];
  if(t==0)o[r]=s[0];
  s[t]=0; j=0;
  if(++r==3)break; } }

//// loop_that_starts_with_a_do
// run: --grid 1 --block 32 -- zeros:2
// gives: [80,80]
__device__ int cnt;
__global__ void k(int*o){ __shared__ volatile int s[48]; int t=threadIdx.x,r=0,j=0; if(t<16)s[32+t]=0; s[t]=0;
 do{ do{ s[t]+=1; }while(++j<=t%4);
  s[t]+=s[t+16];s[t]+=s[t+8];s[t]+=s[t+4];s[t]+=s[t+2];s[t]+=s[t+1]; if(t==0)o[r]=s[0]; s[t]=0; j=0; }while(++r<2); }

//// lanes_in_different_callees
// run: --grid 1 --block 32 -- zeros:2
// gives: [16,16]
#include <cooperative_groups.h>
namespace cg=cooperative_groups;
__device__ void a(int*o){auto g=cg::coalesced_threads(); if(g.thread_rank()==0) atomicAdd(o,g.size());}
__device__ void b(int*o){auto g=cg::coalesced_threads(); if(g.thread_rank()==0) atomicAdd(o+1,g.size());}
typedef void(*F)(int*); __device__ F t[2]={a,b};
__global__ void k(int*o){ t[threadIdx.x&1](o);}

//// plain_read_after_a_branch
// run: --grid 1 --block 32 -- zeros:1
// gives: [1024]
__global__ void k(int*o){ __shared__ int s[32]; int t=threadIdx.x; s[t]=1; __syncthreads(); volatile int*v=s;
 if(t<16){v[t]+=v[t+16];v[t]+=v[t+8];v[t]+=v[t+4];v[t]+=v[t+2];v[t]+=v[t+1];} int tot=s[0]; atomicAdd(o,tot); }

//// plain_read_after_a_call
// run: --grid 1 --block 32 -- zeros:1
// gives: [32]
__device__ void scan(volatile int*s,int t){ if(t>=1)s[t]+=s[t-1]; if(t>=2)s[t]+=s[t-2]; if(t>=4)s[t]+=s[t-4]; if(t>=8)s[t]+=s[t-8]; if(t>=16)s[t]+=s[t-16]; }
__global__ void k(int*o){ __shared__ int s[32]; int t=threadIdx.x; s[t]=1; scan(s,t); if(t==0) o[0]=s[31]; }

//// plain_read_after_a_store
// run: --grid 1 --block 32 -- zeros:1
// gives: [496]
__global__ void k(int*o){ __shared__ int s[32]; int t=threadIdx.x; s[t]=0; __syncthreads(); volatile int*v=s; v[t]=t; int y=s[31-t]; atomicAdd(o,y);}

//// loop_whose_state_is_in_memory
// run: --grid 1 --block 32 -- zeros:1
// gives: [32]
__global__ void k(int*o){ __shared__ int left[32]; __shared__ volatile int w[32]; __shared__ int acc[32]; int t=threadIdx.x; left[t]=t==5?100:1; w[t]=1; acc[t]=0;
 while(left[t]>0){ acc[t]+=w[t]; left[t]--; }
 unsigned m=__activemask(); if(t==0)o[0]=__popc(m);}

//// rounds_between_device_fences
// run: --grid 1 --block 32 -- zeros:1
// gives: [32]
__global__ void k(int*o){ __shared__ int s[64]; int t=threadIdx.x; s[t]=1; s[t+32]=0; __syncthreads(); for(int d=16;d;d/=2){ int x=s[t+d]; __threadfence(); s[t]+=x; __threadfence(); } if(!t)o[0]=s[0];}

//// poll_round_a_fence
// run: --grid 1 --block 64 -- zeros:1
// gives: [7]
__device__ int flag;
__global__ void k(int*o){ if(threadIdx.x==0){ while(flag==0) __threadfence(); o[0]=flag;} if(threadIdx.x==32){ flag=7; __threadfence();}}

//// poll_with_an_uncached_load
// run: --grid 1 --block 64 -- zeros:1
// gives: [7]
// not on a GPU: NVIDIA's compiler drops the loop
__device__ int flag;
__global__ void k(int*o){ if(threadIdx.x==0){ int v; while((v=__ldcv(&flag))==0); o[0]=v;} if(threadIdx.x==32){ atomicExch(&flag,7);}}

//// lock_that_a_leader_takes
// run: --grid 1 --block 128 -- zeros:1
// gives: [128]
// not on a GPU: since Volta, the other lanes don't wait for the leader
__device__ int l; __device__ volatile int v[32];
__global__ void k(int*o){ int lane=threadIdx.x&31; if(lane==0) while(atomicCAS(&l,0,1)!=0); 
 v[lane]+=1; __threadfence(); if(lane==0) atomicExch(&l,0); __syncthreads(); if(threadIdx.x<32) atomicAdd(o,v[lane]); }

//// neighbour_in_a_large_grid
// run: --grid 1100 --block 32 -- zeros:1
// gives: [1100]
__device__ int f[2048];
__global__ void k(int*o){ if(!threadIdx.x){ atomicExch(&f[blockIdx.x],1); while(atomicAdd(&f[blockIdx.x^1],0)==0); atomicAdd(o,1);} }

//// param_with_forwarding_constructor
// run: --grid 1 --block 1 -- zeros:1 bytes:07000000
// gives: [7]
struct P{int a; P(const P&)=default; template<class T> __device__ P(T&&o):a(o.a+100){} __device__ P& operator=(const P&o){a=o.a;return *this;} };
__global__ void k(int*o,P p){ o[0]=p.a; }

//// aligned_new
// run: --check --grid 1 --block 1 -- zeros:1
// gives: [1]
struct alignas(32) W{ float v[8]; };
__global__ void k(int*o){ W*w=new W; w->v[0]=size_t(w)%32==0; o[0]=w->v[0]; delete w; }

//// builtin_math_is_checked
// run: --check --grid 1 --block 1 -- 2 zeros:4
// gives: [7,32,3,3]
__global__ void k(float x, int* out) {
    out = static_cast<int*>(__builtin_assume_aligned(out, 16));
    out[0] = __builtin_expf(x), out[1] = __builtin_pow(x, 5) + 0.5;
    out[2] = __builtin_log2(5 * x), out[3] = __builtin_lroundf(x + 0.5f);
}

//// false_assumption_of_alignment
// run: --check --grid 1 --block 1 -- zeros:4
// reports: misaligned
__global__ void k(int* out) { *static_cast<int*>(__builtin_assume_aligned(out + 1, 16)) = 1; }

//// fast_math_divides_doubles
// run: --fast-math --grid 1 --block 1 -- 49 zeros:1
// gives: [1]
__global__ void k(double v, int* out) { *out = floor(v / 49.0); }

//// scan_by_warp_size
// run: --warp 64 --grid 1 --block 128 -- zeros:2
// gives: [2112,4096]
constexpr unsigned all = 0xffffffff;
__global__ void scan(int* out) {
    int lane = threadIdx.x % warpSize, sum = 1;
    for (int d = 1; d < warpSize; d *= 2) {
        int before = __shfl_up_sync(all, sum, d);
        if (lane >= d) sum += before;
    }
    atomicAdd(&out[0], sum);
    atomicAdd(&out[1], __shfl_sync(all, sum, warpSize - 1));
}

//// vote_by_warp_size
// run: --warp 64 --grid 1 --block 128 -- zeros:1
// gives: [43]
__global__ void count(int* out) {
    unsigned votes = __ballot_sync(__activemask(), threadIdx.x % 3 == 0);
    if (threadIdx.x % warpSize == 0) atomicAdd(out, __popc(votes));
}

//// wide_mask_keeps_the_warp_whole
// run: --warp 64 --grid 1 --block 64 -- zeros:3
// gives: [64,64,32]
template <class Mask> __device__ int voters(Mask mask) { return __popcll(__ballot_sync(mask, 1)); }
__global__ void count(int* out) {
    out[0] = warpSize;
    out[1] = voters(~0ull);
    out[2] = voters(~0u);
}

//// macro_keeps_the_warp_whole
// run: --warp 64 --grid 1 --block 64 -- zeros:2
// gives: [0,32]
__global__ void count(int* out) {
    out[0] = warpSize - ANYWARP_WARP_SIZE;
    out[1] = __popc(__ballot_sync(~0u, 1));
}

//// tiles_by_warp_size
// run: --warp 64 --grid 1 --block 64 -- zeros:512 zeros:2
// gives: [16,32]
// cpu refuses: WMMA
#include <mma.h>
using namespace nvcuda;
__global__ void products(float* tiles, int* corners) {
    int warp = threadIdx.x / warpSize;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> c;
    wmma::fill_fragment(a, __float2half(warp + 1));
    wmma::fill_fragment(b, __float2half(1));
    wmma::fill_fragment(c, 0.0f);
    wmma::mma_sync(c, a, b, c);
    wmma::store_matrix_sync(tiles + 256 * warp, c, 16, wmma::mem_row_major);
    __syncthreads();
    if (threadIdx.x < 2) corners[threadIdx.x] = tiles[256 * threadIdx.x];
}

//// append_then_maskless_sum
// run: --warp 32 --grid 1 --block 32 -- 3000 zeros:1 zeros:3031 zeros:1
// gives: [3031] [3031]
#include <hip/hip_runtime.h>
__global__ void expand(int big, int* tail, int* queue, int* total) {
    int degree = threadIdx.x == 5 ? big : 1;
    for (int j = 0; j < degree; ++j) {
        int at = atomicAdd(tail, 1);
        if (at < 3031) queue[at] = j;
    }
    for (int d = 16; d > 0; d /= 2) degree += __shfl_down(degree, d);
    if (threadIdx.x == 0) *total = degree;
}

//// spin_then_maskless_vote
// run: --warp 32 --grid 1 --block 64 -- zeros:32 zeros:2
// gives: [32,32]
#include <hip/hip_runtime.h>
// The first warp's lanes each wait for a flag, which the second sets one at a time.
__global__ void look_back(int* flags, int* voters) {
    if (threadIdx.x < 32) {
        while (!atomicAdd(&flags[threadIdx.x], 0)) {}
    } else {
        for (int at = 0, turns = 0; at < 32; at += ++turns % 300 == 0) {
            if (atomicExch(&flags[at], 1) == 2) break;
        }
    }
    atomicMin(&voters[threadIdx.x / 32], __popcll(__ballot(1)) - 64);
    __syncthreads();
    if (threadIdx.x < 2) voters[threadIdx.x] += 64;
}

//// short_loops_add_up_to_no_wait
// run: --warp 32 --grid 1 --block 32 -- 600 zeros:1 zeros:1
// gives: [24000] [600]
__global__ void rows(int count, int* tail, int* right) {
    __shared__ volatile int sums[64];
    sums[32 + threadIdx.x] = 0;
    for (int row = 0; row < count; ++row) {
        int sum = 0;
        for (int j = threadIdx.x; j < 40; j += 32) {
            if (atomicAdd(tail, 1) < 0) break;
            ++sum;
        }
        sums[threadIdx.x] = sum;
        for (int d = 16; d > 0; d /= 2) sums[threadIdx.x] = sum += sums[threadIdx.x + d];
        if (threadIdx.x == 0 && sum == 40) ++*right;
    }
}

//// active_mask_under_a_lock
// run: --warp 32 --grid 1 --block 32 -- zeros:1 zeros:1
// gives: [0] [32]
__global__ void count(int* lock, volatile int* total) {
    while (atomicCAS(lock, 0, 1)) {}
    *total = *total + __popc(__activemask());
    __threadfence();
    atomicExch(lock, 0);
}

//// nested_loops_with_one_start
// run: --warp 32 --grid 1 --block 4 -- 4 zeros:4
// gives: [16,16,16,16]
#include <hip/hip_runtime.h>
__global__ void sample(int rounds, int* out) {
    unsigned x = threadIdx.x * 2654435761u + 1;
    int total = 0;
    for (int round = 0; round < rounds; ++round) {
        do x = x * 1664525u + 1013904223u; while (x >> 31);
        total += __popcll(__ballot(1));
    }
    out[threadIdx.x] = total;
}

//// long_probe_in_an_outer_loop
// run: --warp 32 --grid 1 --block 32 -- zeros:3 zeros:400 zeros:1 300 3
// gives: [32,32,32]
__global__ void insert(int* sums, int* table, int* lanes, int full, int rounds) {
    for (int at = threadIdx.x; at < full; at += 32) table[at] = -1;
    __syncwarp();
    for (int round = 0; round < rounds; ++round) {
        int sum = 1;
        for (int d = 16; d; d /= 2) sum += __shfl_xor(sum, d);
        if (threadIdx.x == 1) sums[round] = sum;
        if (threadIdx.x == 0) {
            for (int at = 0; atomicCAS(table + at, 0, round + 1);) ++at;
            *lanes += __popc(__activemask());
        }
    }
}

//// polled_value_as_an_index
// run: --warp 32 --grid 1 --block 64 -- zeros:1 zeros:2
// gives: [1]
__global__ void mark(volatile int* flag, int* seen) {
    if (threadIdx.x == 32) *flag = 1;
    while (threadIdx.x == 0 && seen[1] == 0) seen[*flag] = 1;
}

//// barrier_outlasts_a_producer
// run: --grid 1 --block 96 -- zeros:2 zeros:320 320
// gives: [1,10]
// cpu refuses: inline PTX
__global__ void gather(int* out, const int* in, int n) {
    __shared__ int parts[2];
    if (threadIdx.x >= 64) {
        asm volatile("bar.sync 1, 96;" ::: "memory");
        if (threadIdx.x == 64) out[0] = parts[0], out[1] = parts[1];
        return;
    }
    int sum = threadIdx.x < 32;
    for (int at = threadIdx.x - 32; at >= 0 && at < n; at += gridDim.x * 32) sum += in[at] + 1;
    if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = sum;
    __threadfence_block();
    asm volatile("bar.arrive 1, 96;" ::: "memory");
}

//// barrier_counts_half_warps
// run: --warp 64 --grid 1 --block 128 -- zeros:1 zeros:320 320
// gives: [10]
// cpu refuses: inline PTX
__global__ void hand_over(int* out, const int* in, int n) {
    __shared__ int part;
    int t = threadIdx.x, sum = 0;
    if (t < 32 || t >= 96) return;
    for (int at = t - 64; at >= 0 && at < n; at += gridDim.x * 32) sum += in[at] + 1;
    if (t == 64) part = sum;
    asm volatile("bar.sync 1, 64;" ::: "memory");
    if (t == 32) *out = part;
}

//// own_overload_keeps_the_warp_whole
// run: --warp 64 --grid 1 --block 64 -- zeros:2
// gives: [64,0]
__device__ float2 __shfl_sync(unsigned long long mask, float2 v, int lane) {
    return {__shfl_sync(mask, v.x, lane), __shfl_sync(mask, v.y, lane)};
}
__global__ void first(int* out) {
    out[0] = warpSize;
    atomicAdd(&out[1], __shfl_sync(~0ull, int(threadIdx.x), 0));
}

//// groups_by_warp_size
// run: --warp 64 --grid 1 --block 64 -- zeros:3
// gives: [0,0,2048]
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
constexpr int lanes = 32;
template <class... All> __device__ double pass_on(All... all) { return __shfl_sync(all...); }
__global__ void ranks(int* out) {
    int lane = threadIdx.x % warpSize;
    atomicAdd(&out[0], cg::tiled_partition<lanes>(cg::this_thread_block()).thread_rank() != lane);
    atomicAdd(&out[1], pass_on(~0u, double(lane), 0) + __shfl_sync({~0u}, lane, 0));
    atomicAdd(&out[2], cg::coalesced_threads().size());
}

//// another_kernels_vote_keeps_the_warp_whole
// run: size --warp 64 --grid 1 --block 1 -- zeros:1
// gives: [64]
__global__ void size(int* out) { *out = warpSize; }
__global__ void vote(int* out) { *out = __ballot_sync(~0u, 1); }

//// warp_size_through_helpers
// run: --warp 64 --grid 1 --block 64 -- zeros:2
// gives: [0,32]
__device__ int warp() { return threadIdx.x / warpSize; }
struct First {
    __device__ int operator()(int value) const { return __shfl_sync(~0u, value, 0); }
};
template <class Pick> __device__ int picked() { return Pick()(threadIdx.x); }
__global__ void firsts(int* out) { out[warp()] = picked<First>(); }

//// reduction_with_a_fixed_lane
// run: --warp 64 --grid 1 --block 128 -- zeros:1
// gives: [8128]
__global__ void total(int* out) {
    int sum = threadIdx.x;
    for (int d = warpSize / 2; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
    if ((threadIdx.x & 0x1f) == 0) atomicAdd(out, sum);
}

//// reduction_with_a_named_width
// run: --warp 64 --grid 1 --block 128 -- zeros:4
// gives: [496,1520,2544,3568]
constexpr unsigned lanes = 32u;
__device__ int reduced(int value) {
    for (int d = warpSize >> 1; d; d >>= 1) value += __shfl_xor_sync(~0u, value, d);
    return value;
}
__global__ void totals(int* out) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = reduced(thread);
    if ((thread & (lanes - 1)) == 0) out[thread / lanes] = sum;
}

//// reduction_from_sixteen
// run: --warp 64 --grid 1 --block 128 -- zeros:1
// gives: [8128]
__global__ void total(int* out) {
    int sum = threadIdx.x;
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
    if (threadIdx.x % warpSize == 0) atomicAdd(out, sum);
}

//// unrolled_reduction_from_sixteen
// run: --warp 64 --grid 1 --block 128 -- zeros:1
// gives: [8128]
__global__ void total(int* out) {
    int sum = threadIdx.x;
    sum += __shfl_down_sync(~0u, sum, 16);
    for (int d = 8; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    if (threadIdx.x % warpSize == 0) atomicAdd(out, sum);
}

//// other_uses_of_32_keep_the_warp_whole
// run: --warp 64 --grid 1 --block 64 -- [1,2,3,4] zeros:2
// gives: [320,64]
__global__ void scaled(const int* scales, int* out) {
    __shared__ int sums[32];
    int sum = 0;
    for (int at = threadIdx.x; at < 128; at += warpSize) sum += scales[at / 32];
    for (int d = 0; d < 32; d++) sums[d] = 0;
    for (int d = warpSize / 2; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
    if (threadIdx.x == 0) out[0] = sum + sums[0], out[1] = warpSize;
}

//// difference_from_the_next_lane
// run: --warp 64 --grid 1 --block 64 -- zeros:1
// gives: [0]
__global__ void steps(int* wrong) {
    int next = __shfl_down_sync(0xffffffff, int(threadIdx.x), 1);
    if (threadIdx.x % warpSize < warpSize - 1 && next != threadIdx.x + 1) atomicAdd(wrong, 1);
}

//// scan_from_the_last_lane
// run: --warp 64 --grid 1 --block 64 -- zeros:1
// gives: [0]
__global__ void later(int* wrong) {
    int lane = threadIdx.x % warpSize, sum = lane;
    for (int d = 1; d < warpSize; d *= 2) {
        int other = __shfl_down_sync(0xffffffff, sum, d);
        if (lane + d < warpSize) sum += other;
    }
    if (2 * sum != warpSize * (warpSize - 1) - lane * (lane - 1)) atomicAdd(wrong, 1);
}

//// reduction_with_a_computed_lane
// run: --warp 64 --grid 1 --block 128 -- zeros:1
// gives: [8128]
#define WARP (1 << 5)
__global__ void total(int* out) {
    int sum = static_cast<int>(threadIdx.x), thread = sum;
    for (int d = warpSize / 2; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
    if ((thread + blockIdx.x * blockDim.x) % WARP == 0) atomicAdd(out, sum);
}

//// reduction_from_thirty_two_keeps_the_warp_whole
// run: --warp 64 --grid 1 --block 128 -- zeros:2
// gives: [8128,64]
__device__ int unrelated() { int d = 16; return d; }
__global__ void total(int* out) {
    int sum = threadIdx.x;
    for (int d = 32; d > 0; d /= 2) if (d < warpSize) sum += __shfl_xor_sync(~0u, sum, d);
    if (threadIdx.x % warpSize == 0) atomicAdd(out, sum), out[1] = warpSize;
}

//// rising_reduction_keeps_the_warp_whole
// run: --warp 64 --grid 1 --block 64 -- zeros:1
// gives: [64]
__device__ int unrelated() { const int d = 16; return d; }
__global__ void count(int* out) {
    int sum = 1;
    for (int d = 1; d < warpSize; d *= 2) sum += __shfl_down_sync(~0u, sum, d, warpSize);
    if (threadIdx.x == 0) *out = sum;
}

//// maskless_loop_after_a_lock
// run: --warp 32 --grid 1 --block 64 -- zeros:3
// gives: [0,44,0]
// not on a GPU: lanes need not come together after a branch
__global__ void rounds(int* out) {
    for (int round = 0; round < 2; round++) {
        if (threadIdx.x % 3 == 0) {
            while (atomicCAS(out, 0, 1)) {}
            static_cast<volatile int*>(out)[1] += 1;
            __threadfence();
            atomicExch(out, 0);
        }
        int sum = 1;
        for (int d = warpSize / 2; d; d /= 2) sum += __shfl_xor(sum, d);
        if (sum != warpSize) atomicAdd(out + 2, 1);
    }
}
