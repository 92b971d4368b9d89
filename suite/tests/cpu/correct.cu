// Correct kernels that synchronise in every way. Each must give its result, and the checker must
// find nothing in it.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

#define ARGS const int* in, int* out, int n
#define GLOBAL_ID (blockIdx.x * blockDim.x + threadIdx.x)

// With IN_STEP, the file has kernels that need a warp's lanes in step, and all are compiled for that.
#ifdef IN_STEP
#define SHUFFLE_DOWN __shfl_down
#define POLL(at) (*(volatile int*)&(at))
#else
#define SHUFFLE_DOWN(...) __shfl_down_sync(0xffffffff, __VA_ARGS__)
#define POLL(at) atomicAdd(&(at), n < 0)
#endif

__global__ void indices(ARGS) {
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    out[block * blockDim.x * blockDim.y * blockDim.z + thread] += 1000 * block + thread;
}

__device__ __noinline__ int thread_number() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__global__ void indices_after_barrier(ARGS) {
    __syncthreads();
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    out[block * blockDim.x * blockDim.y * blockDim.z + thread_number()] +=
        1000 * block + thread_number();
}

__global__ void __launch_bounds__(128) tree_sum(ARGS) {
    __shared__ int sums[128];
    int t = threadIdx.x, i = GLOBAL_ID;
    sums[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (t < step) sums[t] += sums[t + step];
        __syncthreads();
    }
    if (t == 0) atomicAdd(out, sums[0]);
}

extern __shared__ int everywhere[];
extern __shared__ int everywhere[];

__global__ void reverse_dynamic(ARGS) {
    extern __shared__ __align__(16) int here[];
    here[threadIdx.x] = in[GLOBAL_ID];
    __syncthreads();
    out[GLOBAL_ID] = everywhere[blockDim.x - 1 - threadIdx.x];
}

__global__ void return_before_barrier(ARGS) {
    __shared__ alignas(16) int values[128];
    if (threadIdx.x % 3 == 0) return;
    values[threadIdx.x] = in[GLOBAL_ID];
    int present = __syncthreads_count(1);
    out[GLOBAL_ID] = 1000 * present + values[1] + __syncthreads_and(threadIdx.x > 0) +
                     __syncthreads_or(threadIdx.x == 3);
}

__global__ void shuffle_sum(ARGS) {
    int value = GLOBAL_ID < n ? in[GLOBAL_ID] : 0;
    for (int step = warpSize / 2; step > 0; step /= 2) value += SHUFFLE_DOWN(value, step);
    if (threadIdx.x % warpSize == 0) atomicAdd(out, value);
}

__global__ void syncwarp_halves(ARGS) {
    __shared__ int values[128];
    values[threadIdx.x] = in[GLOBAL_ID];
    __syncwarp(threadIdx.x % 32 < 16 ? 0x0000ffff : 0xffff0000);
    out[GLOBAL_ID] = values[threadIdx.x ^ 15];
}

#ifdef IN_STEP
__device__ void warp_sum(volatile int* s, int t) {
    s[t] += s[t + 32];
    s[t] += s[t + 16];
    s[t] += s[t + 8];
    s[t] += s[t + 4];
    s[t] += s[t + 2];
    s[t] += s[t + 1];
}

__global__ void volatile_sum(ARGS) {
    __shared__ int sums[128];
    int t = threadIdx.x;
    sums[t] = GLOBAL_ID < n ? in[GLOBAL_ID] : 0;
    __syncthreads();
    if (t < 64) sums[t] += sums[t + 64];
    __syncthreads();
    if (t < 32) warp_sum(sums, t);
    if (t == 0) atomicAdd(out, sums[0]);
}

__global__ void volatile_scan(ARGS) {
    __shared__ volatile int s[128];
    int t = threadIdx.x, lane = t % 32;
    s[t] = in[GLOBAL_ID];
    for (int step = 1; step < 32; step *= 2)
        if (lane >= step) s[t] = s[t] + s[t - step];
    out[GLOBAL_ID] = s[t] + s[t | 31];
}
#endif

__global__ void group_sum(ARGS) {
    __shared__ int total;
    cg::thread_block block = cg::this_thread_block();
    auto tile = cg::tiled_partition<16>(block);
    if (block.thread_rank() == 0) total = 0;
    block.sync();
    int sum = cg::reduce(tile, GLOBAL_ID < n ? in[GLOBAL_ID] : 0, cg::plus<int>());
    if (tile.thread_rank() == 0) atomicAdd(&total, sum);
    block.sync();
    if (block.thread_rank() == 0) atomicAdd(out, total);
}

__global__ void grid_rotate(ARGS) {
    cg::grid_group grid = cg::this_grid();
    int value = in[GLOBAL_ID];
    for (int round = 0; round < 3; round++) {
        out[GLOBAL_ID] = value;
        grid.sync();
        value = out[(GLOBAL_ID + blockDim.x) % n];
        grid.sync();
    }
    out[GLOBAL_ID] = value;
}

__device__ unsigned blocks_done;
__device__ int partial_sums[64];

__global__ void last_block_sum(ARGS) {
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        int sum = 0;
        for (int i = GLOBAL_ID; i < min(n, int(GLOBAL_ID + blockDim.x)); i++) sum += in[i];
        partial_sums[blockIdx.x] = sum;
        __threadfence();
        is_last = atomicAdd(&blocks_done, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last && threadIdx.x < gridDim.x) atomicAdd(out, partial_sums[threadIdx.x]);
    if (is_last && threadIdx.x == 0) blocks_done = 0;
}

__device__ int lock;

__global__ void locked_sum(ARGS) {
    if (GLOBAL_ID >= n) return;
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence();
    out[0] += in[GLOBAL_ID];
    __threadfence();
    atomicExch(&lock, 0);
}

__global__ void compare_and_swap_sum(ARGS) {
    if (GLOBAL_ID >= n) return;
    int seen = *out, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(out, assumed, assumed + in[GLOBAL_ID]);
    } while (seen != assumed);
}

// The first thread waits for the last, which is in a block that may not have started.
__global__ void wait_for_last(ARGS) {
    if (GLOBAL_ID == 0) {
        while (POLL(out[1]) == 0) {
        }
        out[0] = POLL(out[1]);
    }
    if (GLOBAL_ID == n - 1) atomicExch(out + 1, n);
}

__global__ void same_value_from_all(ARGS) { out[0] = n; }

__global__ void neighbouring_bytes(ARGS) {
    __shared__ char bytes[128];
    bytes[threadIdx.x] = 1;
    __syncthreads();
    reinterpret_cast<char*>(out)[GLOBAL_ID] = reinterpret_cast<int*>(bytes)[threadIdx.x / 4] >> 24;
}

__global__ void heap_and_constants(ARGS) {
    static const int table[] = {3, 5, 7};
    int* own = static_cast<int*>(malloc(2 * sizeof(int)));
    memcpy(own, table + GLOBAL_ID % 2, (1 + (n > 0)) * sizeof(int));
    out[GLOBAL_ID] = own[0] * own[1];
    free(own);
}

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {}
};

struct Square : Shape {
    int side;
    __device__ explicit Square(int side) : side(side) {}
    __device__ int area() const override { return side * side; }
};

__global__ void make_shapes(Shape** shapes) { shapes[GLOBAL_ID] = new Square(GLOBAL_ID); }

__global__ void measure_shapes(Shape** shapes, int* out) {
    out[GLOBAL_ID] = shapes[GLOBAL_ID]->area();
    delete shapes[GLOBAL_ID];
}

__global__ void through_table(int* const* rows) { rows[blockIdx.x][threadIdx.x] = 7; }

__device__ int either(bool first, const int& a, const int& b) { return first ? a + 1 : b; }

// With a small `n`, nothing writes `flag` or reads it, and only its writer reads `mine`.
__global__ void guarded_reads(ARGS) {
    __shared__ int flag, mine;
    if (n > 100 && threadIdx.x == 0) flag = 1;
    __syncthreads();
    if (threadIdx.x == 0) mine = 3;
    int value = n > 100 ? flag : 3;
    if (threadIdx.x == 0) value = mine;
    out[threadIdx.x] = either(n > 100, flag, value);
}

// It has no loop and follows rows, so the CPU runs the same row of many blocks together.
__global__ void along_rows(ARGS) {
    int width = gridDim.x * blockDim.x;
    int y = (blockIdx.y * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y;
    int at = y * width + blockIdx.x * blockDim.x + threadIdx.x;
    out[at] += in[at] + 1000 * threadIdx.y;
}

// Stores rows of 8 bytes, with a mask that has had to wait in memory while other accesses were made.
__global__ void short_rows(const unsigned* in, unsigned* out, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z, across = gridDim.x * blockDim.x, down = gridDim.y * blockDim.y;
    int all = across * down * gridDim.z * blockDim.z, at = (z * down + y) * across + x;
    unsigned long long pair = ((const unsigned long long*)(in + 32768))[(size_t)y * width + x];
    unsigned sum = 31 + (unsigned)pair + (unsigned)(pair >> 32);
    ((unsigned long long*)(out + all * 8))[at * 7919u % all] = sum;
    signed char byte = ((const signed char*)(in + 32768))[in[at] & 1023];
    sum = sum * 31 + (unsigned)byte + (unsigned)((unsigned long long)byte >> 32);
    sum += (threadIdx.z + z) ^ max((int)blockIdx.y, (int)threadIdx.y);
    ((signed char*)(out + all * 20))[at] = sum;
    out[at] = sum;
}
