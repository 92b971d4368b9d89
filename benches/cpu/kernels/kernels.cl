// The kernels of `kernels.cu` that are compared with OpenCL, statement for statement.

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
