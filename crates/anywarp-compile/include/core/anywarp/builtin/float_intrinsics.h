// CUDA's floating-point intrinsics: arithmetic in a chosen rounding mode, and the fast
// approximations, which here are at least as accurate as on a GPU.
#ifndef ANYWARP_BUILTIN_FLOAT_INTRINSICS_H
#define ANYWARP_BUILTIN_FLOAT_INTRINSICS_H

#include <anywarp/builtin/elementary.h>
#include <anywarp/portable/rounding.h>
#include <fenv.h>

namespace __anywarp {

// Hides where a value came from, so that the compiler can't fuse the operations on either side.
template <class Real> ANYWARP_FN Real unfused(Real x) {
#if defined(__x86_64__)
    __asm__("" : "+x"(x));
#elif defined(__aarch64__)
    __asm__("" : "+w"(x));
#else
    __asm__("" : "+m"(x));
#endif
    return x;
}

// The volatile copies hold the operation between the two changes of mode.
template <class Real, class Operation>
ANYWARP_FN Real rounded(rounding mode, Real a, Real b, Real c, Operation operation) {
    if (mode == rounding::rn) return unfused(operation(unfused(a), unfused(b), c));
    volatile Real x = a, y = b, z = c;
    fesetround(mode == rounding::rz   ? FE_TOWARDZERO
               : mode == rounding::ru ? FE_UPWARD
                                      : FE_DOWNWARD);
    volatile Real result = operation(x, y, z);
    fesetround(FE_TONEAREST);
    return result;
}

#define ANYWARP_OPERATION(name, result)                                                  \
    struct name {                                                                        \
        template <class Real> ANYWARP_FN Real operator()(Real a, Real b, Real c) const { \
            return (void)b, (void)c, result;                                             \
        }                                                                                \
    };
ANYWARP_OPERATION(sum, a + b)
ANYWARP_OPERATION(difference, a - b)
ANYWARP_OPERATION(product, a * b)
ANYWARP_OPERATION(quotient, a / b)
ANYWARP_OPERATION(square_root, sqrt(a))
ANYWARP_OPERATION(fused, fma(a, b, c))
#undef ANYWARP_OPERATION

} // namespace __anywarp

#define ANYWARP_ROUNDED(mode, Real, operation, a, b, c) \
    return __anywarp::rounded<Real>(__anywarp::rounding::mode, a, b, c, __anywarp::operation())
#define ANYWARP_ARITHMETIC(mode, Real, prefix, fma_name)                                           \
    ANYWARP_FN Real prefix##add_##mode(Real a, Real b) {                                           \
        ANYWARP_ROUNDED(mode, Real, sum, a, b, 0);                                                 \
    }                                                                                              \
    ANYWARP_FN Real prefix##sub_##mode(Real a, Real b) {                                           \
        ANYWARP_ROUNDED(mode, Real, difference, a, b, 0);                                          \
    }                                                                                              \
    ANYWARP_FN Real prefix##mul_##mode(Real a, Real b) {                                           \
        ANYWARP_ROUNDED(mode, Real, product, a, b, 0);                                             \
    }                                                                                              \
    ANYWARP_FN Real prefix##div_##mode(Real a, Real b) {                                           \
        ANYWARP_ROUNDED(mode, Real, quotient, a, b, 0);                                            \
    }                                                                                              \
    ANYWARP_FN Real prefix##rcp_##mode(Real a) { ANYWARP_ROUNDED(mode, Real, quotient, 1, a, 0); } \
    ANYWARP_FN Real prefix##sqrt_##mode(Real a) {                                                  \
        ANYWARP_ROUNDED(mode, Real, square_root, a, 0, 0);                                         \
    }                                                                                              \
    ANYWARP_FN Real fma_name##_##mode(Real a, Real b, Real c) {                                    \
        if (__anywarp::rounding::mode == __anywarp::rounding::rn) return fma(a, b, c);             \
        ANYWARP_ROUNDED(mode, Real, fused, a, b, c);                                               \
    }
#define ANYWARP_IEEE_FMA(mode, name) \
    ANYWARP_FN float name##_##mode(float a, float b, float c) { return __fmaf_##mode(a, b, c); }
ANYWARP_EACH_ROUNDING(ANYWARP_ARITHMETIC, float, __f, __fmaf)
ANYWARP_EACH_ROUNDING(ANYWARP_ARITHMETIC, double, __d, __fma)
ANYWARP_EACH_ROUNDING(ANYWARP_IEEE_FMA, __fmaf_ieee)
#undef ANYWARP_ROUNDED
#undef ANYWARP_ARITHMETIC
#undef ANYWARP_IEEE_FMA

ANYWARP_FN float __frsqrt_rn(float x) { return float(1 / sqrt(double(x))); }
ANYWARP_FN float __saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }
ANYWARP_FN float __fdividef(float a, float b) { return a / b; }

// glibc declares these names, with C linkage, but doesn't export them.
extern "C" {
ANYWARP_FN float __expf(float x) noexcept { return expf(x); }
ANYWARP_FN float __exp10f(float x) noexcept { return exp10f(x); }
ANYWARP_FN float __logf(float x) noexcept { return logf(x); }
ANYWARP_FN float __log2f(float x) noexcept { return log2f(x); }
ANYWARP_FN float __log10f(float x) noexcept { return log10f(x); }
ANYWARP_FN float __powf(float x, float y) noexcept { return powf(x, y); }
ANYWARP_FN float __sinf(float x) noexcept {
    return __anywarp::elementary::sine_of_turns(x * (M_1_PI / 2));
}
ANYWARP_FN float __cosf(float x) noexcept {
    return __anywarp::elementary::sine_of_turns(x * (M_1_PI / 2) + 0.25);
}
ANYWARP_FN float __tanf(float x) noexcept { return tanf(x); }
ANYWARP_FN float __tanhf(float x) noexcept { return tanhf(x); }
ANYWARP_FN void __sincosf(float x, float* sine, float* cosine) noexcept {
    *sine = __sinf(x);
    *cosine = __cosf(x);
}
}

#endif
