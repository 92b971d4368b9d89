// A whole program, as people write them: its kernels must load without its host code.
#include <cuda_runtime.h>
#include <helper_cuda.h>
#include <thrust/device_vector.h>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <limits>
#include <string>
#include <vector>

using namespace std;
using namespace std::chrono;
using std::cout;

#define CHECK(call) do { if ((call) != cudaSuccess) { fprintf(stderr, #call); exit(1); } } while (0)
#define HOST_DEVICE __host__ __device__
#define MAKE_KERNEL(name, op) __global__ void name##_kernel(int* x) { *x = *x op 2; }

std::vector<int> data;
const std::string title = "demo";
static_assert(sizeof(int) == 4, "");

struct Point {
    int x, y;
    Point(const std::string& text) : x{std::stoi(text)}, y(0) {}
    HOST_DEVICE Point(int x, int y) : x(x), y{y} {}
    HOST_DEVICE int sum() const;
    void print(std::ostream& out) const;
    friend std::ostream& operator<<(std::ostream& out, const Point& p) { return out << p.x; }
};

HOST_DEVICE int Point::sum() const { return x + y; }
void Point::print(std::ostream& out) const { out << *this; }
HOST_DEVICE inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }

class Timer {
public:
    Timer() { cudaEventCreate(&start); }
private:
    cudaEvent_t start;
};

enum { TILE = 4 };
constexpr int twice(int n) { return 2 * n; }
int reduce(std::vector<int>& values);

namespace outer { namespace inner {
static __global__ void __launch_bounds__(32) nested(int* data) { *data = (Point(1, 2) + Point(TILE, twice(5))).sum(); }
}}

namespace {
__global__ void hidden(int* x) { *x = std::numeric_limits<short>::max(); }
}

extern "C" {
__global__ void declared_first(int* x);
__global__ void declared_first(int* x) { *x = 5; }
}

MAKE_KERNEL(times, *)
MAKE_KERNEL(shift, <<)

__global__ void overloaded(int* x) { *x = 1; }
__global__ void overloaded(int* x, int value) { *x = value; }

template <int N, class T = int> __global__ void reduce(T* x) { *x = N; }
template <> __global__ void reduce<0, int>(int* x) { *x = -1; }
template __global__ void reduce<7>(int*);

__device__ int lane() {
    int id;
    asm volatile("mov.u32 %0, %%laneid;" : "=r"(id));
    return id;
}

__global__ void with_ptx(int* x) { *x = lane() + 50; }
__global__ void with_texture(cudaTextureObject_t texture, float* x) { *x = tex2D<float>(texture, 0, 0); }
__global__ void with_child(int* x) { hidden<<<1, 1>>>(x); }

int reduce(std::vector<int>& values) {
    thrust::device_vector<int> on_device(values);
    reduce<3><<<1, TILE>>>(thrust::raw_pointer_cast(on_device.data()));
    return on_device[0];
}

int main(int argc, char** argv) {
    Timer timer;
    CHECK(cudaDeviceSynchronize());
    checkCudaErrors(cudaGetLastError());
    cout << title << reduce(data) << std::endl;
}
