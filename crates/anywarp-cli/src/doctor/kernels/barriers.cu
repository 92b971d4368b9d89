#include "rows.h"

KERNEL {
    __shared__ unsigned fixed[BLOCK];
    extern __shared__ unsigned flexible[];
    unsigned v = in[THREAD];
    fixed[threadIdx.x] = v;
    flexible[threadIdx.x] = ~v;
    __syncthreads();
    ROW(0) = fixed[BLOCK - 1 - threadIdx.x];
    ROW(1) = flexible[threadIdx.x ^ 77];
    ROW(2) = __syncthreads_count(v & 1);
    if (threadIdx.x < 40) return;
    ROW(3) = __syncthreads_count(v & 1);
}
