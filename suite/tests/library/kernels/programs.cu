// Kernels whose threads or launches work together, which no table of expressions can test.
#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// Every thread of the grid changes the same few cells.
__global__ void contend(unsigned* whole, double* real) {
    unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(whole, id);
    atomicMax(whole + 1, id * 7919 % 10007);
    atomicXor(whole + 2, id * id * id);
    atomicInc(whole + 3, 999);
    atomicAdd(real, 0.5);

    __shared__ float block_sum;
    __shared__ __half2 block_pair;
    __shared__ __nv_bfloat16 block_counts[2];
    if (threadIdx.x == 0) {
        block_sum = 0;
        block_pair = __floats2half2_rn(0, 0);
        block_counts[0] = block_counts[1] = 0;
    }
    __syncthreads();
    atomicAdd(&block_sum, 1.0f);
    atomicAdd(&block_pair, __floats2half2_rn(1, 2));
    atomicAdd(&block_counts[id % 2], __nv_bfloat16(1));
    __syncthreads();
    if (threadIdx.x == 0) {
        atomicAdd(real + 1, double(block_sum));
        atomicAdd(real + 2, double(block_pair.x) + double(block_pair.y));
        atomicAdd(real + 3, double(block_counts[0]) + double(block_counts[1]));
    }
}

// The warps of each block take turns, last first. Each must wait for one that starts after it.
__global__ void take_turns(unsigned* order) {
    __shared__ unsigned turn;
    unsigned warp = threadIdx.x / warpSize, warps = blockDim.x / warpSize;
    if (threadIdx.x == 0) turn = 0;
    __syncthreads();
    if (threadIdx.x % warpSize != 0) return;
    while (atomicAdd(&turn, 0) != warps - 1 - warp) {
    }
    order[warp] = atomicAdd(&turn, 1);
}

// The lanes that have returned are not waited for.
__global__ void vote_after_returns(unsigned* votes) {
    if (threadIdx.x % 32 >= 20) return;
    votes[threadIdx.x] = __ballot_sync(0xffffffff, threadIdx.x % 2);
}

// In each round, a thread takes the value that a thread of another block wrote in the last.
__global__ void rotate_across_blocks(unsigned* values, int rounds) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    unsigned self = grid.thread_rank(), source = (self + blockDim.x + 1) % grid.size();
    for (int round = 0; round < rounds; round++) {
        unsigned taken = values[source];
        grid.sync();
        values[self] = taken + 1;
        grid.sync();
    }
}

__device__ unsigned tickets[3] = {10, 20, 30};
__constant__ unsigned steps[3] = {1, 2, 3};

__global__ void take_ticket(unsigned* taken) {
    taken[threadIdx.x] = tickets[threadIdx.x];
    tickets[threadIdx.x] += steps[threadIdx.x];
}
