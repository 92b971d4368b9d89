#include <cuda_bf16.h>
#include <mma.h>
#include <type_traits>
using namespace nvcuda;

// Each of a block's two warps has a case of its own: three matrices of up to 32 by 32 numbers in `in`, and
// room for a fourth and for its fragments' words.
constexpr int SIDE = 32, AREA = SIDE * SIDE;

struct Case {
    const float* in;
    float* out;
    unsigned* words;
    double* room;

    __device__ Case(const float* in, float* out, unsigned* words, int number) {
        __shared__ __align__(32) double rooms[2][AREA];
        int warp = threadIdx.x / 32, own = 2 * number + warp;
        this->in = in + 3 * AREA * own, this->out = out + AREA * own, room = rooms[warp];
        this->words = words + 24 * (32 * own + threadIdx.x % 32);
    }

    __device__ void meet() const { __syncthreads(); }

    template <class T> __device__ __noinline__ T* stage(int which, bool byRows) const {
        meet();
        for (int at = threadIdx.x % 32; at < AREA; at += 32) {
            ((T*)room)[byRows ? at : at % SIDE * SIDE + at / SIDE] = T(in[which * AREA + at]);
        }
        meet();
        return (T*)room;
    }

    template <class T> __device__ __noinline__ void unstage(int rows, int columns, bool byRows) const {
        meet();
        for (int at = threadIdx.x % 32; at < rows * columns; at += 32) {
            int row = at / columns, column = at % columns;
            out[row * SIDE + column] = ((T*)room)[byRows ? row * SIDE + column : column * SIDE + row];
        }
    }

    // Each line of `depth` numbers is packed into the first words of 16 bytes.
    __device__ __noinline__ const void* pack(int which, int depth) const {
        meet();
        int lane = threadIdx.x % 32, count = depth / 4, bits = 32 / count;
        unsigned word = 0;
        for (int i = 0; i < count; i++) {
            word |= (int(in[which * AREA + lane * count + i]) & ((1 << bits) - 1)) << bits * i;
        }
        ((unsigned*)room)[lane] = word;
        meet();
        return room;
    }

    template <class F> __device__ void show(int which, const F& fragment) const {
        memcpy(words + 8 * which, fragment.x, sizeof fragment.x);
    }
};

template <int M, int N, int K, class T, class Stored, class D, class C, class OfA, class OfB>
__device__ void multiply(Case it) {
    constexpr bool aByRows = std::is_same_v<OfA, wmma::row_major>, bByRows = std::is_same_v<OfB, wmma::row_major>;
    wmma::fragment<wmma::matrix_a, M, N, K, T, OfA> a;
    wmma::fragment<wmma::matrix_b, M, N, K, T, OfB> b;
    wmma::fragment<wmma::accumulator, M, N, K, C> c;
    wmma::fragment<wmma::accumulator, M, N, K, D> d;
    load_matrix_sync(a, it.stage<Stored>(0, aByRows), SIDE);
    load_matrix_sync(b, it.stage<Stored>(1, bByRows), SIDE);
    load_matrix_sync(c, it.stage<C>(2, aByRows), SIDE, aByRows ? wmma::mem_row_major : wmma::mem_col_major);
    it.show(0, a), it.show(1, b), it.show(2, c);
    if constexpr (std::is_same_v<T, wmma::precision::tf32>) {
        for (int i = 0; i < a.num_elements; i++) a.x[i] = wmma::__float_to_tf32(a.x[i] * 1.0001f);
    }
    if constexpr (std::is_same_v<T, unsigned char>) {
        wmma::mma_sync(d, a, b, c, true);
    } else {
        wmma::mma_sync(d, a, b, c);
    }
    it.meet();
    store_matrix_sync((D*)it.room, d, SIDE, bByRows ? wmma::mem_row_major : wmma::mem_col_major);
    it.unstage<D>(M, N, bByRows);
}

template <int K, class T> __device__ void multiplyPacked(Case it) {
    wmma::fragment<wmma::matrix_a, 8, 8, K, T, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 8, 8, K, T, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, 8, 8, K, int> d;
    wmma::fill_fragment(a, 1);
    it.show(2, a);
    load_matrix_sync(a, it.pack(0, K), K);
    load_matrix_sync(b, it.pack(1, K), K);
    it.show(0, a), it.show(1, b);
    wmma::fill_fragment(d, 5);
    if constexpr (K == 128) {
        wmma::bmma_sync(d, a, b, d, wmma::experimental::bmmaBitOpAND);
    } else {
        wmma::mma_sync(d, a, b, d);
    }
    it.meet();
    store_matrix_sync((int*)it.room, d, SIDE, wmma::mem_row_major);
    it.unstage<int>(8, 8, true);
}

using R = wmma::row_major;
using C = wmma::col_major;
#define KERNEL(name) __global__ void name(const float* in, float* out, unsigned* words)
#define CASE(number) Case(in, out, words, number)
#define DEPTH_16(M, N)                                                               \
    KERNEL(m##M##n##N##k16) {                                                        \
        multiply<M, N, 16, half, half, float, float, R, C>(CASE(0));                 \
        multiply<M, N, 16, half, half, half, half, C, R>(CASE(1));                   \
        multiply<M, N, 16, half, half, float, half, R, R>(CASE(2));                  \
        multiply<M, N, 16, nv_bfloat16, nv_bfloat16, float, float, C, C>(CASE(3));   \
        multiply<M, N, 16, signed char, signed char, int, int, R, C>(CASE(4));       \
        multiply<M, N, 16, unsigned char, unsigned char, int, int, C, R>(CASE(5));     \
    }
DEPTH_16(16, 16)
DEPTH_16(32, 8)
DEPTH_16(8, 32)

KERNEL(m16n16k8) {
    multiply<16, 16, 8, wmma::precision::tf32, float, float, float, R, C>(CASE(0));
    multiply<16, 16, 8, wmma::precision::tf32, float, float, float, C, R>(CASE(1));
}

KERNEL(m8n8k4) {
    multiply<8, 8, 4, double, double, double, double, R, C>(CASE(0));
    multiply<8, 8, 4, double, double, double, double, C, R>(CASE(1));
}

KERNEL(m8n8k32) {
    multiplyPacked<32, wmma::experimental::precision::s4>(CASE(0));
    multiplyPacked<32, wmma::experimental::precision::u4>(CASE(1));
}

KERNEL(m8n8k128) { multiplyPacked<128, wmma::experimental::precision::b1>(CASE(0)); }

// Two warps, each with four tiles whose rows lie backwards. `out` has 16 words for each thread.
__global__ void tiles(unsigned* out) {
    __shared__ __align__(16) unsigned short from[64][8], to[64][8];
    int t = threadIdx.x;
    for (int i = 0; i < 8; i++) from[t ^ 31][i] = 8 * t + i;
    __syncthreads();
    unsigned row = __cvta_generic_to_shared(from[t ^ 31]), r[12];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(row) : "memory");
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(r[4]), "=r"(r[5]), "=r"(r[6]), "=r"(r[7]) : "r"(row) : "memory");
    // The lanes that name no row have nonsense for an address.
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.b16 {%0, %1}, [%2];"
                 : "=r"(r[8]), "=r"(r[9]) : "l"(from[t ^ 31]) : "memory");
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
                 : "=r"(r[10]) : "r"(t % 32 < 8 ? row : 1 << 30) : "memory");
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(r[11]) : "r"(r[1]));
    for (int i = 0; i < 12; i++) out[16 * t + i] = r[i];
    asm volatile("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%0], {%1, %2};"
                 :: "r"(unsigned(__cvta_generic_to_shared(to[t]))), "r"(r[0]), "r"(r[1]) : "memory");
    asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1, %2};"
                 :: "r"(unsigned(__cvta_generic_to_shared(to[t ^ 16]))), "r"(r[6]), "r"(r[7]) : "memory");
    __syncthreads();
    memcpy(out + 16 * t + 12, to[t], 16);
}
