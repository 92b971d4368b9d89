// Random numbers of type T, from Philox 4x32-10 (Salmon and others, 2011).
//
// The results are the same on every device, because every step is one that IEEE 754 defines to the
// bit: no library's logarithm or sine is used, and no product is left for a compiler to fuse.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

using u32 = unsigned;
using u64 = unsigned long long;

// What is stored, and what it is computed in.
template <class X> struct parts { using Stored = X; using Real = float; };
template <> struct parts<double> { using Stored = double; using Real = double; };
template <> struct parts<float2> : parts<float> {};
template <> struct parts<double2> : parts<double> {};
using Stored = parts<T>::Stored;
using Real = parts<T>::Real;

constexpr bool WIDE = sizeof(Real) == 8;
constexpr int PER_COUNTER = WIDE ? 2 : 4;
constexpr Real LAST_PLACE = WIDE ? 0x1p-53 : 0x1p-24;

// Multiples of LAST_PLACE in [0, 1).
__device__ inline void draw(u64 seed, u64 counter, Real* to) {
    u32 a = u32(counter), b = u32(counter >> 32), c = 0, d = 0;
    u32 key0 = u32(seed), key1 = u32(seed >> 32);
    for (int round = 0; round < 10; round++) {
        u64 first = u64(a) * 0xD2511F53, second = u64(c) * 0xCD9E8D57;
        a = u32(second >> 32) ^ b ^ key0, b = u32(second);
        c = u32(first >> 32) ^ d ^ key1, d = u32(first);
        key0 += 0x9E3779B9, key1 += 0xBB67AE85;
    }
    const u32 words[] = {a, b, c, d};
    for (int i = 0; i < PER_COUNTER; i++) {
        u64 pair = u64(words[(2 * i + 1) % 4]) << 32 | words[2 * i % 4];
        to[i] = (WIDE ? Real(pair >> 11) : Real(words[i] >> 8)) * LAST_PLACE;
    }
}

__device__ inline Real product(Real a, Real b) { return fma(a, b, Real(0)); }

// For 0 < x <= 1, by the series of 2 atanh((m - 1) / (m + 1)) on a fraction m near 1.
__device__ inline Real logarithm(Real x) {
    int power;
    Real m = frexp(x, &power);
    if (m < Real(0.7071067811865476)) m += m, power--;
    Real z = (m - 1) / (m + 1), square = product(z, z), sum = 0;
#pragma unroll
    for (int k = WIDE ? 21 : 9; k > 0; k -= 2) sum = fma(sum, square, Real(2.0 / k));
    return fma(Real(power), Real(0.6931471805599453), product(z, sum));
}

// Of an angle in whole turns, by Taylor's series within an eighth of a turn of an axis.
__device__ inline void cosine_and_sine(Real turns, Real* to) {
    Real quarters = rint(4 * turns);
    Real x = product(fma(quarters, Real(-0.25), turns), Real(6.283185307179586));
    Real square = product(x, x), cosine = 1, sine = 1;
#pragma unroll
    for (int k = WIDE ? 16 : 10; k > 0; k -= 2) {
        cosine = fma(product(square, Real(-1.0 / (k * (k - 1)))), cosine, Real(1));
        sine = fma(product(square, Real(-1.0 / (k * (k + 1)))), sine, Real(1));
    }
    sine = product(sine, x);
    int axis = int(quarters);
    to[0] = axis & 1 ? -sine : cosine, to[1] = axis & 1 ? cosine : sine;
    if (axis & 2) to[0] = -to[0], to[1] = -to[1];
}

template <class Shape>
__device__ inline void fill(u64 seed, u64 first, u64 len, T* output, Shape shape) {
    u64 step = u64(gridDim.x) * blockDim.x;
    for (u64 at = u64(blockIdx.x) * blockDim.x + threadIdx.x; at * PER_COUNTER < len; at += step) {
        Real drawn[PER_COUNTER];
        draw(seed, first + at, drawn);
        for (int i = 0; i < PER_COUNTER; i += 2) shape(drawn + i);
        for (int i = 0; i < PER_COUNTER; i++) {
            u64 place = at * PER_COUNTER + i;
            if (place < len) reinterpret_cast<Stored*>(output)[place] = Stored(drawn[i]);
        }
    }
}

__global__ void uniform(u64 seed, u64 first, double low, double high, u64 len, T* output) {
    fill(seed, first, len, output, [=](Real* pair) {
        for (int i = 0; i < 2; i++) {
            Real x = Real(Stored(fma(pair[i], Real(high - low), Real(low))));
            // Rounding may have reached the end, which is not in the range.
            pair[i] = x < Real(high) ? x : Real(low);
        }
    });
}

// Box and Muller's method.
__global__ void normal(u64 seed, u64 first, double mean, double deviation, u64 len, T* output) {
    fill(seed, first, len, output, [=](Real* pair) {
        Real radius = product(sqrt(-2 * logarithm(1 - pair[0])), Real(deviation));
        cosine_and_sine(pair[1], pair);
        for (int i = 0; i < 2; i++) pair[i] = fma(radius, pair[i], Real(mean));
    });
}
