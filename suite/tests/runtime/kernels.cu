#include <cuda_fp16.h>

template <class T> __global__ void saxpy(int n, T a, const T* x, T* y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

extern "C" __global__ void add(const int* a, const int* b, int* sum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) sum[i] = a[i] + (b ? b[i] : 100);
}

__global__ void lazy_copy(int* from, int* to) { *to = *from; }

struct alignas(64) Wide { int first; double last; };
struct Nothing {};
enum class Sign : short { minus = -1, plus = 1 };

__global__ void by_value(char a, Wide wide, Nothing, Sign sign, bool flag, __half half, float3 v, double* out) {
    out[0] = a + wide.first + wide.last;
    out[1] = (int)sign * __half2float(half) + flag;
    out[2] = v.x + v.y * v.z;
}

struct Pair { const int* from; int* to; };

__global__ void through_struct(Pair pair, int* const* table) { *pair.to = *pair.from + *table[0]; }
__global__ void first_byte(const void* any, unsigned char* out) { *out = *(const unsigned char*)any; }
__global__ void sum4(const float4* in, float* out) { *out = in->x + in->y + in->z + in->w; }
__global__ void histogram(const unsigned char* in, unsigned* counts) { atomicAdd(&counts[in[threadIdx.x]], 1); }
__global__ void __launch_bounds__(64) bounded(int* out) { *out = blockDim.x; }

__global__ void last_index(unsigned long long* out) {
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1)
        *out = (unsigned long long)blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void both_shared(int* out, int last) {
    __shared__ int fixed[8192];
    extern __shared__ int flexible[];
    fixed[8191 - threadIdx.x] = threadIdx.x;
    flexible[last - threadIdx.x] = 10 * threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0) *out = fixed[8191 - 31] + flexible[last - 31];
}

__global__ void ucopy_f8_e4m3() {}
__global__ void greet(int n) { printf("hello from thread %d of %d\n", (int)threadIdx.x, n); }
__global__ void trap() { __trap(); }
__global__ void insist(int n) { assert(n == 42); }
