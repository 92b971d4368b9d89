// The steps of a Llama-style decoder for one token, a kernel for each operation. At this size they
// wait on memory, so each issues all of its loads before it uses any.

constexpr int WIDTH = 288, HEAD = 48, POSITIONS = 256;

__device__ float warp_sum(float value) {
    for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(~0u, value, step);
    return value;
}

__device__ float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

// One block of WIDTH threads.
extern "C" __global__ void embed(const float* table, int token, float* x) {
    x[threadIdx.x] = table[token * WIDTH + threadIdx.x];
}

// One block of WIDTH threads.
extern "C" __global__ void rms_norm(const float* x, const float* gain, float* out) {
    __shared__ float sums[WIDTH / 32];
    float value = x[threadIdx.x], scale = gain[threadIdx.x], sum = warp_sum(value * value);
    if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
    __syncthreads();
    float total = 0;
    for (float part : sums) total += part;
    out[threadIdx.x] = value * scale * rsqrtf(total / WIDTH + 1e-5f);
}

// A warp for each row, which has a multiple of 4 columns and at most 768.
extern "C" __global__ void project(const float* matrix, const float* x, int columns, float* out) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    const float4 *weights = (const float4*)(matrix + row * columns), *inputs = (const float4*)x;
    float4 a[6] = {}, b[6] = {};
#pragma unroll
    for (int i = 0; i < 6; ++i) {
        int at = 32 * i + lane;
        if (4 * at < columns) a[i] = weights[at], b[i] = inputs[at];
    }
    float sum = 0;
#pragma unroll
    for (int i = 0; i < 6; ++i) sum += dot(a[i], b[i]);
    sum = warp_sum(sum);
    if (lane == 0) out[row] = sum;
}

// The rotary position embedding, in place. One block of WIDTH / 2 threads.
extern "C" __global__ void rotate(float* x, int position) {
    int at = 2 * threadIdx.x;
    float a = x[at], b = x[at + 1], sine, cosine;
    sincosf(position * exp2f(-13.287712379549449f * (at % HEAD) / HEAD), &sine, &cosine);
    x[at] = a * cosine - b * sine;
    x[at + 1] = a * sine + b * cosine;
}

// One block of WIDTH threads.
extern "C" __global__ void remember(const float* x, int position, float* cache) {
    cache[position * WIDTH + threadIdx.x] = x[threadIdx.x];
}

// A block of 4 × POSITIONS threads for each head: four to a position, with a quarter of it each.
extern "C" __global__ void attend(const float* query, const float* keys, const float* values,
                                  int position, float* out) {
    __shared__ float peaks[32], parts[32][HEAD + 1];
    int own = threadIdx.x / 4, quarter = threadIdx.x % 4, warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    int head = blockIdx.x * HEAD, row = min(own, position) * WIDTH + head;
    float score = 0;
    float4 value[3];
#pragma unroll
    for (int i = 0; i < 3; ++i) {
        int at = 4 * i + quarter;
        value[i] = ((const float4*)(values + row))[at];
        score += dot(((const float4*)(query + head))[at], ((const float4*)(keys + row))[at]);
    }
    for (int step = 1; step < 4; step *= 2) score += __shfl_xor_sync(~0u, score, step);
    float peak = score *= rsqrtf(HEAD);
    for (int step = 4; step < 32; step *= 2) peak = fmaxf(peak, __shfl_xor_sync(~0u, peak, step));
    float weight = own <= position ? expf(score - peak) : 0, mixed[13] = {};
#pragma unroll
    for (int i = 0; i < 3; ++i) {
        float4 v = value[i];
        mixed[4 * i] = v.x, mixed[4 * i + 1] = v.y, mixed[4 * i + 2] = v.z, mixed[4 * i + 3] = v.w;
    }
    mixed[12] = 1;
#pragma unroll
    for (int i = 0; i < 13; ++i) {
        float sum = weight * mixed[i];
        for (int step = 4; step < 32; step *= 2) sum += __shfl_xor_sync(~0u, sum, step);
        if (lane < (i < 12 ? 4 : 1)) parts[warp][16 * (i / 4) + 4 * lane + i % 4] = sum;
    }
    if (lane == 0) peaks[warp] = peak;
    __syncthreads();

    // Each warp's sums are relative to its own peak.
    if (threadIdx.x >= HEAD) return;
    float sum = 0, total = 0;
    for (float other : peaks) peak = fmaxf(peak, other);
#pragma unroll
    for (int other = 0; other < 32; ++other) {
        float scale = __expf(peaks[other] - peak);
        sum += scale * parts[other][threadIdx.x], total += scale * parts[other][HEAD];
    }
    out[head + threadIdx.x] = sum / total;
}

// One thread for each element, in `gate` and in `add`.
extern "C" __global__ void gate(const float* up, float* x) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    x[at] = x[at] / (1 + expf(-x[at])) * up[at];
}

extern "C" __global__ void add(const float* change, float* x) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    x[at] += change[at];
}
