#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>

// As in copies.cu, each kernel leaves in `out` the sum of the words at the thread's mirror image.

__global__ void with_barrier(const unsigned* in, unsigned* out) {
    __shared__ __align__(16) unsigned stage[128];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    auto block = cooperative_groups::this_thread_block();
    if (threadIdx.x == 0) init(&barrier, block.size());
    block.sync();
    for (int round = 0; round < 32; round++) {
        cuda::memcpy_async(block, stage, in + 128 * round, sizeof stage, barrier);
        barrier.arrive_and_wait();
        out[threadIdx.x] += stage[127 - threadIdx.x];
        barrier.wait(barrier.arrive());
    }
}

__global__ void with_own_pipeline(const unsigned* in, unsigned* out) {
    __shared__ unsigned stages[2][128];
    auto pipeline = cuda::make_pipeline();
    for (int round = 0, t = threadIdx.x; round <= 32; round++) {
        pipeline.producer_acquire();
        if (round < 32) cuda::memcpy_async(&stages[round % 2][t], in + 128 * round + t, sizeof *in, pipeline);
        pipeline.producer_commit();
        cuda::pipeline_consumer_wait_prior<1>(pipeline);
        __syncthreads();
        if (round) out[t] += stages[(round - 1) % 2][127 - t];
        __syncthreads();
    }
}

__global__ void with_shared_pipeline(const unsigned* in, unsigned* out) {
    __shared__ __align__(16) unsigned stages[2][128];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto block = cooperative_groups::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int round = 0, fetched = 0; round < 32; round++) {
        for (; fetched < 32 && fetched < round + 2; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, stages[fetched % 2], in + 128 * fetched, cuda::aligned_size_t<16>(512), pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        out[threadIdx.x] += stages[round % 2][127 - threadIdx.x];
        pipeline.consumer_release();
    }
}
