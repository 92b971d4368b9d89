// What nvcc takes in a whole file, where host and device code meet.
#include "show.h"

#include <cooperative_groups.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

__managed__ int visits = 5;
__managed__ struct { short first; double rest[2]; } record = {1, {2, 3}};
static __device__ const char* words[] = {"zero", "one"};

template <class T, class F> __global__ void each(T* x, F f) { x[threadIdx.x] = f(x[threadIdx.x]); }
template <class F> __global__ void once(F f) { f(); }

namespace {
__global__ void visit(int* same) {
    atomicAdd(&visits, 1), atomicAdd(same, 10);
    if (threadIdx.x == 0) record.rest[1] += record.first + record.rest[0];
}
} // namespace

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
    return __CUDA_ARCH__;
#else
    return -1;
#endif
}

struct Counted {
    int value;
    __device__ Counted() : value(1) {}
};
struct Shape {
    __device__ virtual int sides() const = 0;
};
struct Square : Shape {
    __device__ int sides() const override { return 4; }
};

// Each of these is something that clang alone refuses.
__global__ void lenient(int* out) {
    __shared__ Counted counted;
    __shared__ alignas(16) int pair[2];
    extern __shared__ int dynamic;
    unsigned lane;
    asm("mov.u32 %0, %laneid;" : "=r"(lane));
    if (lane == 1) counted.value = 7, pair[1] = 20, dynamic = 300;
    __syncthreads();
    out[lane] = counted.value + pair[1] + dynamic + 3000 * lane;
}

__global__ void together(int* x) {
    x[blockIdx.x] = blockIdx.x + 1;
    for (int round = 0; round < 3; round++) {
        cooperative_groups::this_grid().sync();
        int other = x[1 - blockIdx.x];
        cooperative_groups::this_grid().sync();
        x[blockIdx.x] = 10 * other + round;
    }
}

__global__ void sample(cudaTextureObject_t image, cudaTextureObject_t line, cudaSurfaceObject_t surface, float* out) {
    out[0] = tex2D<float>(image, 0.5f, 0.5f), out[1] = tex2D<float>(image, 1.25f, 0.75f), out[2] = tex1Dfetch<float>(line, 5);
    surf2Dwrite(9.0f, surface, 4, 1);
}

void textures() {
    float texels[] = {1, 2, 3, 4}, *out = uploaded<float>({0, 0, 0, 0, 0, 6});
    cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
    cudaArray_t array, written;
    cudaTextureObject_t image, line;
    cudaSurfaceObject_t surface;
    cudaResourceDesc resource = {};
    cudaTextureDesc sampling = {}, plain = {};
    MUST(cudaMallocArray(&array, &channels, 2, 2) || cudaMemcpy2DToArray(array, 0, 0, texels, 8, 8, 2, cudaMemcpyHostToDevice));
    MUST(cudaMallocArray(&written, &channels, 2, 2, cudaArraySurfaceLoadStore));
    SHOW(cudaMemcpy2DToArray(array, 4, 0, texels, 8, 8, 2, cudaMemcpyHostToDevice));
    sampling.filterMode = cudaFilterModeLinear, sampling.normalizedCoords = 1, resource.res.array.array = array;
    MUST(cudaCreateTextureObject(&image, &resource, &sampling, nullptr));
    resource.res.array.array = written;
    MUST(cudaCreateSurfaceObject(&surface, &resource));
    resource.resType = cudaResourceTypeLinear, resource.res.linear = {out, channels, 24};
    MUST(cudaCreateTextureObject(&line, &resource, &plain, nullptr));
    sample<<<1, 1>>>(image, line, surface, out);
    MUST(cudaMemcpy2DFromArray(out + 3, 4, written, 4, 1, 4, 1, cudaMemcpyDeviceToDevice));
    list_device("sampled", out, 4);
    MUST(cudaDestroyTextureObject(image) || cudaDestroySurfaceObject(surface) || cudaFreeArray(array));
}

// It frees its memory after `main`.
struct Owner {
    int* memory = uploaded<int>({1, 2});
    ~Owner() { cudaFree(memory); }
} owner;

int main() {
    SHOW(visits);
    visits *= 2;
    visit<<<1, 3>>>(&visits);
    MUST(cudaDeviceSynchronize());
    SHOW(visits + record.rest[1] * 100);

    int *x = owner.memory, by = std::string("abc").size();
    each<<<1, 2>>>(x, [=] __device__(int it) { return it * by + side(); });
    list_device("lambda", x, 2);
    SHOW(side());
    __half* halves = uploaded<__half>({__float2half(1.5f), __half(2)});
    each<<<1, 2>>>(halves, [] __host__ __device__(__half it) { return it * it; });
    for (__half it : fetched(halves, 2)) SHOW(100 * __half2float(it));

    once<<<1, 1>>>([=] __device__ {
        constexpr std::array<int, 2> known = {3, 4};
        Shape* shape = new Square;
        unsigned __int128 wide = (unsigned __int128)x[0] << 100;
        printf("%s %d %d %.3f %.3f %d\n", words[by % 2], shape->sides(), std::max(known[0], by + 2), std::pow(float(by), 1.5f),
               std::round(std::sin(by) * std::exp(double(by)) * 10), int(wide / (by + 4) >> 96));
    });
    MUST(cudaDeviceSynchronize());

    lenient<<<1, 2, 4>>>(x);
    list_device("lenient", x, 2);
    void* params[] = {&x};
    MUST(cudaLaunchCooperativeKernel((void*)together, 2, 1, params));
    list_device("together", x, 2);
    textures();
    // The program ends with this under way.
    each<<<1, 2>>>(x, [] __device__(int it) {
        for (long long start = clock64(); clock64() - start < 50000000;) {}
        return it;
    });
}
