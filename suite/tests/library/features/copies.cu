#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

// Each kernel has one block of 128 threads, and `in` has 4,096 words. The first three leave in `out` the sum
// of the words whose places are the thread's mirror image, modulo 128.

__global__ void staged(const unsigned* in, unsigned* out) {
    __shared__ unsigned stages[3][128];
    unsigned t = threadIdx.x, sum = 0;
    for (int round = 0; round < 32 + 2; round++) {
        if (round < 32) __pipeline_memcpy_async(&stages[round % 3][t], in + 128 * round + t, 4);
        __pipeline_commit();
        __pipeline_wait_prior(2);
        __syncthreads();
        if (round >= 2) sum += stages[(round - 2) % 3][127 - t];
        __syncthreads();
    }
    out[t] = sum;
}

__global__ void grouped(const unsigned* in, unsigned* out) {
    __shared__ unsigned all[4096];
    auto block = cooperative_groups::this_thread_block();
    cooperative_groups::memcpy_async(block, all, in, sizeof all);
    cooperative_groups::wait(block);
    for (int round = 0; round < 32; round++) out[threadIdx.x] += all[128 * round + 127 - threadIdx.x];
}

__device__ unsigned offset(const void* shared) { return __cvta_generic_to_shared(shared); }

__device__ void await(unsigned long long* barrier, unsigned parity) {
    asm volatile("{ .reg .pred p; again: mbarrier.test_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }"
                 :: "r"(offset(barrier)), "r"(parity) : "memory");
}

// The first 64 threads copy, and the others add.
__global__ void specialised(const unsigned* in, unsigned* out) {
    __shared__ __align__(8) unsigned stage[128];
    __shared__ unsigned long long full, empty;
    unsigned t = threadIdx.x;
    if (t < 2) asm volatile("mbarrier.init.shared.b64 [%0], 64;" :: "r"(offset(t ? &full : &empty)) : "memory");
    __syncthreads();
    for (int round = 0; round < 32; round++) {
        if (t < 64) {
            if (round) await(&empty, (round - 1) % 2);
            asm volatile("cp.async.ca.shared.global [%0], [%1], 8;"
                         :: "r"(offset(stage + 2 * t)), "l"(in + 128 * round + 2 * t) : "memory");
            asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" :: "r"(offset(&full)) : "memory");
        } else {
            await(&full, round % 2);
            out[t] += stage[127 - t], out[t - 64] += stage[191 - t];
            asm volatile("mbarrier.arrive.shared.b64 _, [%0];" :: "r"(offset(&empty)) : "memory");
        }
    }
}

// Thread t copies t % 17 of 16 bytes, or in mode 1 none if t is odd. `out` has four words for each.
__global__ void padded(const unsigned* in, uint4* out, int mode) {
    __shared__ uint4 all[128];
    unsigned t = threadIdx.x;
    all[t] = {9, 9, 9, 9};
    if (mode == 0) {
        asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
                     :: "r"(offset(all + t)), "l"(in + 4 * t), "r"(t % 17) : "memory");
    } else {
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, p; }"
                     :: "r"(offset(all + t)), "l"(in + 4 * t), "r"(t % 2) : "memory");
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
    out[t] = all[t];
}

// One thread. `out` gets the counts that were pending, and whether each phase had ended.
__global__ void phases(unsigned* out) {
    __shared__ unsigned long long barrier;
    unsigned long long first, second;
    auto hasEnded = [&](unsigned long long state) {
        unsigned answer;
        asm volatile("{ .reg .pred p; mbarrier.test_wait.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                     : "=r"(answer) : "l"(&barrier), "l"(state) : "memory");
        return answer;
    };
    asm volatile("mbarrier.init.b64 [%0], 9;" :: "l"(&barrier) : "memory");
    asm volatile("mbarrier.arrive_drop.noComplete.b64 %0, [%1], 3;" : "=l"(first) : "l"(&barrier) : "memory");
    asm volatile("mbarrier.arrive.noComplete.b64 %0, [%1], 5;" : "=l"(second) : "l"(&barrier) : "memory");
    asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(out[0]) : "l"(first));
    asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(out[1]) : "l"(second));
    out[2] = hasEnded(first);
    asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(second) : "l"(&barrier) : "memory");
    asm volatile("mbarrier.arrive.noComplete.b64 %0, [%1], 1;" : "=l"(second) : "l"(&barrier) : "memory");
    asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(out[3]) : "l"(second));
    out[4] = hasEnded(first), out[5] = hasEnded(second);
    asm volatile("mbarrier.inval.b64 [%0];" :: "l"(&barrier) : "memory");
}
