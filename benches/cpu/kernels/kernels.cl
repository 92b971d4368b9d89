// The kernels of `kernels.cu` that are compared with OpenCL, as nearly alike as it allows.

kernel void saxpy_int(int n, float a, global const float* x, global float* y) {
    int i = get_global_id(0);
    if (i < n) y[i] = a * x[i] + y[i];
}

kernel void stencil(int n, float a, global const float* in, global float* out) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
        int i = y * n + x;
        out[i] = a * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    }
}

#define TILE 16

kernel void matrix_product(int n, float a, global const float* in, global float* out) {
    local float left[TILE][TILE], right[TILE][TILE];
    int tx = get_local_id(0), ty = get_local_id(1);
    int column = get_group_id(0) * TILE + tx, row = get_group_id(1) * TILE + ty;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[ty][tx] = in[row * n + start + tx];
        right[ty][tx] = in[(start + ty) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) sum += left[ty][k] * right[k][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * n + column] = a * sum;
}

#define BLOCK 256

kernel void reduction(int n, float a, global const float* in, global float* out) {
    local float sums[BLOCK];
    int t = get_local_id(0), i = get_global_id(0);
    sums[t] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        if (t < step) sums[t] += sums[t + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0) out[get_group_id(0)] = a * sums[0];
}

#define ROW 1024

// OpenCL 1.2 has no shuffles, so 32 items combine their values through local memory.
#define COMBINE(all, value, with)                                        \
    all[t] = value;                                                      \
    barrier(CLK_LOCAL_MEM_FENCE);                                        \
    for (int by = 16; by > 0; by /= 2) {                                 \
        if (lane < by) all[t] = with(all[t], all[t + by]);               \
        barrier(CLK_LOCAL_MEM_FENCE);                                    \
    }                                                                    \
    value = all[t - lane];
#define SUM(a, b) ((a) + (b))

kernel void softmax(int n, float a, global const float* in, global float* out) {
    local float maxima[BLOCK], sums[BLOCK];
    int t = get_local_id(0), row = get_global_id(0) / 32, lane = t % 32;
    in += row * ROW, out += row * ROW;
    float most = -INFINITY, sum = 0;
    for (int i = lane; i < ROW; i += 32) most = fmax(most, in[i]);
    COMBINE(maxima, most, fmax)
    for (int i = lane; i < ROW; i += 32) sum += out[i] = exp(in[i] - most);
    COMBINE(sums, sum, SUM)
    for (int i = lane; i < ROW; i += 32) out[i] *= a / sum;
}

#define SHARE 16384

kernel void histogram(int n, float a, global const float* in, global float* out) {
    local int bins[BLOCK];
    int t = get_local_id(0), block = get_group_id(0);
    bins[t] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = t; i < SHARE; i += BLOCK) atomic_add(&bins[(int)(in[block * SHARE + i] * BLOCK)], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[block * BLOCK + t] = a * bins[t];
}

kernel void scan(int n, float a, global const float* in, global float* out) {
    local float sums[BLOCK];
    int t = get_local_id(0), i = get_global_id(0);
    sums[t] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int by = 1; by < BLOCK; by *= 2) {
        float before = t >= by ? sums[t - by] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[t] += before;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[i] = a * sums[t];
}

kernel void quantised_dot(int n, float a, global const float* in, global float* out) {
    local int sums[BLOCK];
    int t = get_local_id(0), row = get_global_id(0) / 32, lane = t % 32, sum = 0;
    global const char4* words = (global const char4*)in;
    for (int i = lane; i < ROW; i += 32) {
        int4 products = convert_int4(words[row * ROW + i]) * convert_int4(words[i]);
        sum += products.x + products.y + products.z + products.w;
    }
    COMBINE(sums, sum, SUM)
    if (lane == 0) out[row] = a * sum;
}
