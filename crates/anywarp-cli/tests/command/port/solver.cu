// cudaInComment() and "cudaInString()" don't count, and neither does what the tree declares.
#include <cuda_runtime.h>
#include <cusparse.h>
#include <vector>
#include "common.h"

__global__ void sum(float* x, unsigned* out) {
    int lane = threadIdx.x % 32;
    for (int d = 16; d > 0; d >>= 1) x[lane] += __shfl_down_sync(FULL, x[lane], d);
    unsigned votes = __ballot_sync(~0ull, x[0] > 0);
    asm volatile(READ("laneid") : "=r"(*out));
#ifndef __HIP_PLATFORM_AMD__
    asm("bar.sync 1, 64;");
#endif
    __syncthreads();
    *out = __reduce_add_sync(~0ull, votes) + x[64 / 32];
}

int main() {
    const char* text = "cudaInString()"; /* cublasInComment(); */
    float *cudaBuffer, *other;
    cudaError_t cudaStatus = ALLOCATE(&cudaBuffer, 4);
    cudaCheck(cudaMalloc(&other, 4));
    cudaDeviceProp properties;
    cusparseHandle_t handle;
    cusparseScsrmv(handle);
    SPARSE(Z, bsrmv)(handle);
    cusparseZbsrmv(handle);
    JOIN(cusparseD, gone)(handle);
    cudaGraphConditionalHandleCreate(properties.cudaField);
    asm volatile("pause");
#if 0
    cudaNeverCompiled();
#endif
    return cudaStatus != cudaSuccess;
}
