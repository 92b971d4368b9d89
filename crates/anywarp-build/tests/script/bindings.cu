// Signatures of every sort. `bindings_program.rs` calls them.
#include <cuda_fp16.h>

enum class Mode : unsigned char { off, on };

namespace ops {
struct inner_part { short a, b[3]; };

template <class T, int N> struct Small { T items[N]; };

struct Params {
    char tag;
    alignas(16) int type;
    inner_part parts[2];
    const float* __restrict__ from;
    Mode mode = Mode::on;
    Small<double, 2> small;
    struct Params* next;
    static constexpr int limit = 3;
    __device__ int last() const { return parts[1].b[2]; }
};

__global__ void fields(Params p, double* out) {
    double all[] = {double(p.tag), double(p.type), double(p.last()), *p.from, double(p.mode), p.small.items[1]};
    for (int i = 0; i < 6; ++i) out[i] = all[i];
}
} // namespace ops

typedef struct { int x; bool y; } plain_t;
struct Bits { unsigned low : 4, high : 28; };
struct __attribute__((packed)) Packed { char a; int b; };
struct Empty {};

__global__ void shapes(plain_t self, Bits, Packed stream, Empty, unsigned* match) {
    *match = self.x + self.y + stream.b;
}

template <class T, int N> __global__ void add(T* x) { *x += N; }
__global__ void sample(cudaTextureObject_t line, float* x) { *x = tex1D<float>(line, 1.5f); }
__global__ void scale(float* x, float by) { *x *= by; }
__global__ void scale(float4* x, int by) { x->w *= by; }
__global__ void module(const void* from, void* to, float** table) { *(int*)to = *(const int*)from + **table; }
__global__ void halves(__half* x, __half2) {}
__global__ void same_name(int* x) { *x = 1; }
__global__ void only_nvidia(unsigned* x) { asm("txq.width.b32 %0, [%1];" : "=r"(*x) : "l"(1ull * *x)); }

// Names that the Rust program has too.
struct Grid { int cells; };
struct alignas(64) Wide { int x; };
__global__ void namesakes(int N, int Kernels, dim3 size, Wide wide, int* out) { *out = N + Kernels + size.y + wide.x; }
__global__ void own_grid(Grid) {}

#define EIGHT(p) int p##0, int p##1, int p##2, int p##3, int p##4, int p##5, int p##6, int p##7
__global__ void many(EIGHT(a), EIGHT(b), EIGHT(c), EIGHT(d), int* out) { *out = a0 + d7; }
