// Atomic built-ins, complex numbers and `__bf16` in device code, against plain arithmetic. It prints what is wrong.
#include "show.h"

#include <complex>
#include <hip/hip_runtime.h>

constexpr int THREADS = 64;

struct Totals {
    int sum, least, most, swapped, winners, stored, loaded;
    unsigned bits;
    unsigned long long wide;
    float real;
};

__global__ void scoped(Totals* all) {
    constexpr int order = __ATOMIC_RELAXED, scope = __HIP_MEMORY_SCOPE_AGENT;
    int at = threadIdx.x, expected = 0;
    __hip_atomic_fetch_add(&all->sum, at, order, scope);
    __hip_atomic_fetch_min(&all->least, -at, order, scope);
    __hip_atomic_fetch_max(&all->most, at, order, scope);
    __hip_atomic_fetch_or(&all->bits, 1u << at % 16, order, scope);
    __hip_atomic_fetch_add(&all->wide, 1ull << 32, order, scope);
    __hip_atomic_fetch_add(&all->real, 0.5f, order, scope);
    if (!__hip_atomic_compare_exchange_strong(&all->swapped, &expected, 7, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE, scope)) return;
    __hip_atomic_fetch_add(&all->winners, 1, order, scope);
    __hip_atomic_store(&all->stored, 2, __ATOMIC_RELEASE, scope);
    all->loaded = __hip_atomic_load(&all->stored, __ATOMIC_ACQUIRE, scope);
    all->loaded += 10 * __hip_atomic_exchange(&all->stored, 3, __ATOMIC_SEQ_CST, scope);
}

template <class T> __global__ void ordered(T* x) {
    __atomic_store_n(x + 1, __atomic_load_n(x, __ATOMIC_RELAXED) + 1, __ATOMIC_RELAXED);
    __atomic_store_n(x + 2, __atomic_load_n(x + 1, __ATOMIC_ACQUIRE) + 1, __ATOMIC_RELEASE);
    __atomic_store_n(x + 3, __atomic_load_n(x + 2, __ATOMIC_SEQ_CST) + 1, __ATOMIC_SEQ_CST);
}

template <class T> void check_ordered(T first) {
    T* x = uploaded<T>({first, 0, 0, 0});
    ordered<<<1, 1>>>(x);
    EXPECT(fetched(x, 4) == std::vector<T>{first, T(first + 1), T(first + 2), T(first + 3)});
}

template <class T> __global__ void combine(T* x) {
    std::complex<T> a(x[0], x[1]), b(x[2], x[3]), product = a * b, quotient = a / b;
    x[0] = product.real(), x[1] = product.imag(), x[2] = quotient.real(), x[3] = quotient.imag();
}

// (7 + i)(2 + i) is 13 + 9i, and their quotient is 3 - i, also where the divisor's square would overflow.
template <class T> void check_complex(T huge) {
    T *x = uploaded<T>({7, 1, 2, 1}), *y = uploaded<T>({7 * huge, huge, 2 * huge, huge});
    combine<<<1, 1>>>(x);
    combine<<<1, 1>>>(y);
    EXPECT(fetched(x, 4) == std::vector<T>{13, 9, 3, -1});
    EXPECT(fetched(y + 2, 2) == std::vector<T>{3, -1});
}

__constant__ __bf16 two = 2.0;
__device__ __bf16 halves[] = {0.5, -1.5};

__global__ void widen(float* out) { out[threadIdx.x] = float(two) * float(halves[threadIdx.x]); }

int main() {
    Totals* totals = uploaded<Totals>({{}});
    scoped<<<1, THREADS>>>(totals);
    Totals all = fetched(totals, 1)[0];
    EXPECT(all.sum == THREADS * (THREADS - 1) / 2 && all.least == 1 - THREADS && all.most == THREADS - 1);
    EXPECT(all.bits == 0xffff && all.wide == (1ull << 32) * THREADS && all.real == THREADS / 2);
    EXPECT(all.swapped == 7 && all.winners == 1 && all.stored == 3 && all.loaded == 22);

    check_ordered<signed char>(-2);
    check_ordered<short>(-300);
    check_ordered<int>(70000);
    check_ordered<long long>(1ll << 40);
    check_complex(0x1p80f);
    check_complex(0x1p600);

    float* out = uploaded<float>({0, 0});
    widen<<<1, 2>>>(out);
    EXPECT(fetched(out, 2) == std::vector<float>{1, -3});
}
