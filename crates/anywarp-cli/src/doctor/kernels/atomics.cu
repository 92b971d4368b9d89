#include "rows.h"

KERNEL {
    unsigned v = in[THREAD], place = v % 8;
    atomicAdd(out + place, v);
    atomicMax(out + THREADS + place, v);
    atomicAdd((float*)(out + 2 * THREADS) + place, (float)(v % 1000));
    atomicAdd((unsigned long long*)(out + 3 * THREADS) + place, (unsigned long long)v);
    unsigned* word = out + 4 * THREADS + place;
    for (unsigned old = 0, seen; (seen = atomicCAS(word, old, old ^ v)) != old;) old = seen;

    __shared__ unsigned total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, v);
    __syncthreads();
    ROW(5) = total;
}
