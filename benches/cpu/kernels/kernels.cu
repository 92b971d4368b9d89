// The benchmark's kernels, written as they are in tutorials. `kernels.cl` has the same in OpenCL.

__global__ void saxpy_int(int n, float a, const float* x, float* y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

__global__ void saxpy_unsigned(int n, float a, const float* x, float* y) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    y[i] = a * x[i] + y[i];
}

__global__ void saxpy_size_t(int n, float a, const float* x, float* y) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

__global__ void saxpy_grid_stride(int n, float a, const float* x, float* y) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
        y[i] = a * x[i] + y[i];
    }
}

__global__ void stencil(int n, float a, const float* in, float* out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
        int i = y * n + x;
        out[i] = a * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    }
}

#define TILE 16

// Squares a matrix whose side is a multiple of the tile's.
__global__ void matrix_product(int n, float a, const float* in, float* out) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int column = blockIdx.x * TILE + tx, row = blockIdx.y * TILE + ty;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[ty][tx] = in[row * n + start + tx];
        right[ty][tx] = in[(start + ty) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    out[row * n + column] = a * sum;
}

#define BLOCK 256

__global__ void reduction(int n, float a, const float* in, float* out) {
    __shared__ float sums[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    sums[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (t < step) sums[t] += sums[t + step];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = a * sums[0];
}

// Iterates the logistic map, which converges for these rates, so rounding doesn't add up.
__global__ void logistic(int n, float a, const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float rate = 1.5f + in[i], x = a;
    for (int step = 0; step < 500; step++) x = rate * x * (1 - x);
    out[i] = x;
}

#define ROW 1024

// A warp for each row.
__global__ void softmax(int n, float a, const float* in, float* out) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= n / ROW) return;
    in += row * ROW, out += row * ROW;
    float most = -INFINITY, sum = 0;
    for (int i = lane; i < ROW; i += 32) most = fmaxf(most, in[i]);
    for (int by = 16; by > 0; by /= 2) most = fmaxf(most, __shfl_xor_sync(~0u, most, by));
    for (int i = lane; i < ROW; i += 32) sum += out[i] = expf(in[i] - most);
    for (int by = 16; by > 0; by /= 2) sum += __shfl_xor_sync(~0u, sum, by);
    for (int i = lane; i < ROW; i += 32) out[i] *= a / sum;
}

#define SHARE 16384

// Each block counts its share of the input in bins of its own.
__global__ void histogram(int n, float a, const float* in, float* out) {
    __shared__ int bins[BLOCK];
    int t = threadIdx.x;
    bins[t] = 0;
    __syncthreads();
    for (int i = t; i < SHARE; i += BLOCK) atomicAdd(&bins[int(in[blockIdx.x * SHARE + i] * BLOCK)], 1);
    __syncthreads();
    out[blockIdx.x * BLOCK + t] = a * bins[t];
}

// Each block's inclusive sums, by Hillis and Steele's method.
__global__ void scan(int n, float a, const float* in, float* out) {
    __shared__ float sums[BLOCK];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    sums[t] = in[i];
    __syncthreads();
    for (int by = 1; by < BLOCK; by *= 2) {
        float before = t >= by ? sums[t - by] : 0;
        __syncthreads();
        sums[t] += before;
        __syncthreads();
    }
    out[i] = a * sums[t];
}

// Takes the input's bytes for a matrix of 8-bit integers, and multiplies it by its own first row.
__global__ void quantised_dot(int n, float a, const float* in, float* out) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    const int* words = reinterpret_cast<const int*>(in);
    int sum = 0;
    for (int i = lane; i < ROW; i += 32) sum = __dp4a(words[row * ROW + i], words[i], sum);
    for (int by = 16; by > 0; by /= 2) sum += __shfl_down_sync(~0u, sum, by);
    if (lane == 0) out[row] = a * sum;
}
