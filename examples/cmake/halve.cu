#include <cuda_fp16.h>

// Rounds each number to half precision, and adds up the results.
__global__ void halve(int n, const float* x, float* y, float* sum) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(sum, y[i] = __half2float(__float2half(x[i])));
}
