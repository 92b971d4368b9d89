// What is done before and after a plain product. T is the inputs' type, or the result's.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

using Step = long long;

enum Activation { NONE, RELU, GELU };

extern "C" __global__ void widen(const T* from, float* to, int lines, int len, int lead) {
    Step at = Step(blockIdx.x) * blockDim.x + threadIdx.x;
    if (at >= len) return;
    for (Step line = blockIdx.y; line < lines; line += gridDim.y) to[line * len + at] = float(from[line * lead + at]);
}

extern "C" __global__ void finish(
    const float* sums, bool are_integers, const float* a_scales, int a_count, const float* b_scales,
    int b_count, const T* bias, bool has_bias, int activation, T* c, int rows, int columns, Step row_step,
    Step column_step
) {
    Step column = Step(blockIdx.x) * blockDim.x + threadIdx.x;
    if (column >= columns) return;
    for (Step row = blockIdx.y; row < rows; row += gridDim.y) {
        float x = sums[row * columns + column];
        if (are_integers) x = float(__float_as_int(x));
        if (a_count > 0) x = x * a_scales[a_count > 1 ? row : 0] * b_scales[b_count > 1 ? column : 0];
        if (has_bias) x += float(bias[column]);
        if (activation == RELU && x < 0) x = 0;
        // This is x (1 + tanh(u)) / 2.
        if (activation == GELU) x /= 1 + expf(-1.595769f * x * (1 + 0.044715f * x * x));
        c[row * row_step + column * column_step] = static_cast<T>(x);
    }
}
