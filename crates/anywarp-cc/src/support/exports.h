// The functions that PTX calls, under their symbols. A float's is the double's, rounded.
namespace __anywarp_support {

#define EXPORT(Result, symbol, params, ...)                                                        \
    __device__ Result exported_##symbol params asm(#symbol);                                       \
    __device__ Result exported_##symbol params { return __VA_ARGS__; }
#define BOTH(name, params, ...)                                                                    \
    EXPORT(double, name, params(double), __VA_ARGS__) EXPORT(float, name##f, params(float), __VA_ARGS__)
#define X(T) (T x)
#define XY(T) (T x, T y)
#define XN(T) (T x, int n)
#define XL(T) (T x, long n)
#define NX(T) (int n, T x)
#define X_TO(T) (T x, int* to)
#define XY_TO(T) (T x, T y, int* to)
#define ONE(name) BOTH(name, X, name(x))

INLINE double left(double x, double y, bool to_nearest) {
    int quotient;
    return divided(x, y, &quotient, to_nearest);
}

INLINE int exponent_of(double x) {
    int exponent;
    return frexp(x, &exponent), exponent - 1;
}

template <class Bits, class T> INLINE T next(T x, T towards) {
    if (x != x || towards != towards || x == towards) return x == towards ? towards : x + towards;
    if (x == 0) return (towards < 0 ? -1 : 1) * __builtin_bit_cast(T, Bits(1));
    return __builtin_bit_cast(T, __builtin_bit_cast(Bits, x) + ((x < towards) == (x > 0) ? 1 : -1));
}

ONE(acos) ONE(acosh) ONE(asin) ONE(asinh) ONE(atan) ONE(atanh) ONE(cbrt) ONE(cos) ONE(cosh) ONE(erf)
ONE(erfc) ONE(exp) ONE(exp10) ONE(exp2) ONE(expm1) ONE(lgamma) ONE(log) ONE(log10) ONE(log1p) ONE(log2)
ONE(sin) ONE(sinh) ONE(tan) ONE(tanh) ONE(tgamma)
BOTH(j0, X, jn(0, x)) BOTH(j1, X, jn(1, x)) BOTH(jn, NX, jn(n, x))
BOTH(y0, X, yn(0, x)) BOTH(y1, X, yn(1, x)) BOTH(yn, NX, yn(n, x))
BOTH(atan2, XY, atan2(x, y)) BOTH(hypot, XY, hypot(x, y)) BOTH(pow, XY, pow(x, y))
BOTH(fmod, XY, left(x, y, false)) BOTH(remainder, XY, left(x, y, true)) BOTH(remquo, XY_TO, divided(x, y, to, true))
BOTH(frexp, X_TO, frexp(x, to)) BOTH(ldexp, XN, ldexp(x, n)) BOTH(scalbn, XN, ldexp(x, n)) BOTH(scalbln, XL, ldexp(x, n))
BOTH(logb, X, is_ordinary(x) ? exponent_of(x) : x == 0 ? -INF : x * x)
#define EXPONENT is_ordinary(x) ? exponent_of(x) : fabs(x) == INF ? 0x7fffffff : -0x7fffffff - 1
EXPORT(int, ilogb, (double x), EXPONENT) EXPORT(int, ilogbf, (float x), EXPONENT)
EXPORT(double, nextafter, XY(double), next<long long>(x, y)) EXPORT(float, nextafterf, XY(float), next<int>(x, y))

} // namespace __anywarp_support

extern "C" {

__device__ int vprintf(const char* format, void* arguments);

__device__ void __anywarp_fail(const char* message, const char* file, unsigned line) {
    struct { const char* file; unsigned line; const char* message; } arguments = {file, line, message};
    vprintf("%s:%u: %s\n", &arguments);
    __builtin_trap();
}

// A failed test of a program that was built for the checker.
__device__ void __ubsan_handle_out_of_bounds_abort(void*, unsigned long) { __builtin_trap(); }
__device__ void __ubsan_handle_type_mismatch_v1_abort(void*, unsigned long) { __builtin_trap(); }

// The driver gives a cooperative launch a word that starts as zero. Each block adds 1, but for the first, which
// adds what makes the total flip the top bit.
__device__ void __anywarp_grid_sync() {
    unsigned high, low;
    asm("mov.u32 %0, %%envreg1; mov.u32 %1, %%envreg2;" : "=r"(high), "=r"(low));
    if (!(high | low)) __builtin_trap();
    unsigned* word = (unsigned*)((unsigned long)high << 32 | low) + 1;
    asm volatile("barrier.sync 0;" ::: "memory");
    if (!(__nvvm_read_ptx_sreg_tid_x() | __nvvm_read_ptx_sreg_tid_y() | __nvvm_read_ptx_sreg_tid_z())) {
        unsigned blocks = __nvvm_read_ptx_sreg_nctaid_x() * __nvvm_read_ptx_sreg_nctaid_y() * __nvvm_read_ptx_sreg_nctaid_z();
        bool is_first = !(__nvvm_read_ptx_sreg_ctaid_x() | __nvvm_read_ptx_sreg_ctaid_y() | __nvvm_read_ptx_sreg_ctaid_z());
        asm volatile("membar.gl;" ::: "memory");
        unsigned before = __sync_fetch_and_add(word, is_first ? 0x80000001 - blocks : 1);
        while (!((*(volatile unsigned*)word ^ before) >> 31)) {}
        asm volatile("membar.gl;" ::: "memory");
    }
    asm volatile("barrier.sync 0;" ::: "memory");
}
}
