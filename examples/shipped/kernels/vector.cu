template <class T> __global__ void saxpy(int n, T a, const T* x, T* y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}

// For one block of 256 threads.
__global__ void sum(int n, const float* x, float* total) {
    __shared__ float parts[256];
    float own = 0;
    for (int i = threadIdx.x; i < n; i += 256) own += x[i];
    parts[threadIdx.x] = own;
    for (int half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) parts[threadIdx.x] += parts[threadIdx.x + half];
    }
    if (threadIdx.x == 0) *total = parts[0];
}
