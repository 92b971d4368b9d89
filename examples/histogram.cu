// A whole program, as nvcc would take it: anywarp cc histogram.cu -o histogram
#include <cstdio>

__global__ void count(const char* text, int length, int* bins) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < length) atomicAdd(&bins[(unsigned char)text[at]], 1);
}

int main() {
    const char words[] = "a warp is a warp, anywhere";
    char* text;
    int* bins;
    cudaMalloc(&text, sizeof words);
    cudaMallocManaged(&bins, 256 * sizeof(int));
    cudaMemcpy(text, words, sizeof words, cudaMemcpyHostToDevice);
    cudaMemset(bins, 0, 256 * sizeof(int));
    count<<<1, 32>>>(text, sizeof words, bins);
    if (cudaError_t error = cudaDeviceSynchronize()) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    for (char letter : {'a', 'w', 'r', 'p'}) std::printf("%c: %d\n", letter, bins[int(letter)]);
}
