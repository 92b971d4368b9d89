// Kernels that fail. The line that a report must name ends in a mark.
#include <cassert>
#include <cstdio>
#include <cooperative_groups.h>

#define ARGS const int* in, int* out, int n

__global__ void traps(ARGS) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (in[i] == 70) __trap(); // here
}

__global__ void aborts(ARGS) {
    if (in[blockIdx.x * blockDim.x + threadIdx.x] == 70) abort();
}

__global__ void asserts(ARGS) {
    __syncthreads();
    assert(in[blockIdx.x * blockDim.x + threadIdx.x] != 70); // here
}

__global__ void divides(ARGS) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = n / (in[i] - 70); // here
}

__global__ void divides_after_barrier(ARGS) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    __syncthreads();
    out[i] = n % (in[i] - 70); // here
}

__global__ void deadlocks(ARGS) {
    if (blockIdx.x == 1 && threadIdx.x == 5) {
        out[0] = __shfl_sync(0xffffffff, n, 0); // here
    }
    __syncthreads(); // other
}

__global__ void syncs_the_grid(ARGS) {
    if (blockIdx.x != 1 || threadIdx.x != 5) return;
    cooperative_groups::this_grid().sync(); // here
}

__device__ int descend(const int* in, int depth) {
    if (in[0] == 0) return depth;
    int below = descend(in, depth + 1);
    return below * below + in[below & 1];
}

__global__ void recurses(ARGS) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 69) out[i] = descend(in, 0);
}

template <bool Prints> __device__ __noinline__ int descend_through_library(int* out, int depth) {
    int* own = static_cast<int*>(malloc(5000));
    *own = Prints ? printf("%.0s", "") : depth;
    out[1] = *own + int(size_t(own));
    free(own);
    int below = out[0] == 0 ? descend_through_library<Prints>(out, depth + 1) : 0;
    return out[2] = below ^ depth;
}

__global__ void recurses_in_malloc(ARGS) {
    if (blockIdx.x == 0 && threadIdx.x == 0) descend_through_library<false>(out, 0);
}

__global__ void recurses_in_printf(ARGS) {
    if (blockIdx.x == 0 && threadIdx.x == 0) descend_through_library<true>(out, 0);
}

__global__ void leaks(ARGS) {
    char* own = static_cast<char*>(malloc(1 << 20));
    memset(own, 1, 1 << 20);
    out[threadIdx.x] = own[in[threadIdx.x]] && size_t(own) % 4096 != 1;
}

__global__ void huge_frame(ARGS) {
    int scratch[1 << 20];
    for (int i = 0; i < n; i++) scratch[in[i] * 999] = i;
    out[0] = scratch[in[5] * 999];
}

// One block fails while the others wait for it.
__global__ void strands_the_grid(ARGS) {
    if (blockIdx.x == 1 && threadIdx.x == 5) __trap();
    while (atomicAdd(out, 0) == 0) {
    }
}

__global__ void wild(ARGS) { *reinterpret_cast<int*>(size_t(n)) = 1; }
