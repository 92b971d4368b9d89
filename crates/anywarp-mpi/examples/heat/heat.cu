// One explicit step of the heat equation on `rows` rows. `from` has one more row above and below
// them. Outside the plate it is cold.
__global__ void diffuse(const float* from, float* to, int rows, int width) {
    long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= (long)rows * width) return;
    int x = i % width;
    const float* at = from + width + i;
    float left = x > 0 ? at[-1] : 0, right = x < width - 1 ? at[1] : 0;
    // An eighth is exact, so the result is the same whether or not a device fuses the last step.
    to[i] = 0.125f * ((left + right) + (at[-width] + at[width])) + 0.5f * at[0];
}
