// Kernels that never wait, in the forms that people write them.

#define ARGS const int* in, int* out, int n

__global__ void __launch_bounds__(1000) guarded(ARGS) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= 3 && i < n - 2) out[i] += in[i];
}

__global__ void early_exits(ARGS) {
    const size_t i = threadIdx.x + (size_t)blockDim.x * blockIdx.x;
    if (i < 3 || n == 0) return;
    int last = n - 3;
    if (last < i) {
        return;
    }
    out[i] += blockIdx.x * blockDim.x + threadIdx.x + 1;
}

__global__ void with_else(ARGS) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (i < 3 || i >= n - 2) out[i] += 0; else out[i] += in[i];
}

__global__ void holes(ARGS) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, odd = i % 2;
    if (i < n && odd > 0) out[i] += in[i];
}

__global__ void plane(ARGS) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && x < 300 && y < n / 300) out[y * 300 + x] += 1000 * y + x;
}

__global__ void strided(ARGS) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int step = blockDim.x * gridDim.x;
#pragma unroll 2
    for (int i = first; i < n; i += step) {
        if (i % 5 == 0) continue;
        out[i] += 1000 * first + in[i];
    }
}

__global__ void strided_while(ARGS) {
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    while (i < n) {
        if (i % 5 != 0) out[i] += 1000 * (blockIdx.x * blockDim.x + threadIdx.x) + in[i];
        i += blockDim.x * gridDim.x;
    }
}

__global__ void strided_running_sum(ARGS) {
    int sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
        sum += in[i];
        out[i] = sum;
    }
}

__global__ void wide_indices(ARGS) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= 0xfffffffeull && i < 0x100000002ull) out[i - 0xfffffffeull] = 1;
}
