// What a decoder like GPT-2 needs besides products. All take the same parameters, so that one function
// launches them. A head has 64 or 48 elements.
#define KERNEL(name) extern "C" __global__ void name(const float* a, const float* b, float* out, int n, int m)

// The sum, or the greatest, of a value from each thread of the block.
template <bool IS_SUM> __device__ float across_block(float value) {
    __shared__ float parts[32];
    auto join = [](float x, float y) { return IS_SUM ? x + y : fmaxf(x, y); };
    for (int step = 16; step > 0; step /= 2) value = join(value, __shfl_xor_sync(~0u, value, step));
    __syncthreads();
    if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = value;
    __syncthreads();
    value = parts[0];
    for (int warp = 1; warp < blockDim.x / 32; ++warp) value = join(value, parts[warp]);
    return value;
}

// Row `n` of the tokens' table, plus row `m` of the positions'. One block, of the model's width.
KERNEL(embed) { out[threadIdx.x] = a[n * blockDim.x + threadIdx.x] + b[m * blockDim.x + threadIdx.x]; }

// `b` is the gain. One block, of the model's width.
KERNEL(layer_norm) {
    float gain = b[threadIdx.x], value = a[threadIdx.x];
    value -= across_block<true>(value) / blockDim.x;
    out[threadIdx.x] = gain * value * rsqrtf(across_block<true>(value * value) / blockDim.x + 1e-5f);
}

// Writes row `n` of a cache. One block, of the model's width.
KERNEL(remember) { out[n * blockDim.x + threadIdx.x] = a[threadIdx.x]; }

// A query with `n` keys, for heads of `m`. A warp for each position along x, and a head along y.
KERNEL(scores) {
    int position = (blockIdx.x * blockDim.x + threadIdx.x) / 32, head = blockIdx.y * m;
    if (position >= n) return;
    float sum = 0;
    for (int at = threadIdx.x % 32; at < m; at += 32) sum += a[head + at] * b[position * gridDim.y * m + head + at];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    if (threadIdx.x % 32 == 0) out[blockIdx.y * n + position] = sum * rsqrtf(m);
}

// A block for each head, with at least `n` threads.
KERNEL(softmax) {
    float score = threadIdx.x < n ? a[blockIdx.x * n + threadIdx.x] : -1e30f;
    float weight = __expf(score - across_block<false>(score)), total = across_block<true>(weight);
    if (threadIdx.x < n) out[blockIdx.x * n + threadIdx.x] = weight / total;
}

// The weighted sum of `n` values, for heads of `m`. A warp for each element of the result.
KERNEL(mix) {
    int at = (blockIdx.x * blockDim.x + threadIdx.x) / 32, width = gridDim.x * blockDim.x / 32;
    float sum = 0;
#pragma unroll 8
    for (int position = threadIdx.x % 32; position < n; position += 32) sum += a[at / m * n + position] * b[position * width + at];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
    if (threadIdx.x % 32 == 0) out[at] = sum;
}

// These two take a thread for each element.
KERNEL(gelu) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    float x = a[at];
    out[at] = 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
}

KERNEL(add) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    out[at] = a[at] + b[at];
}
