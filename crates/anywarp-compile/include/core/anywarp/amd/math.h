// C's and CUDA's math functions for float and double, on the compiler's built-in functions and on
// `__ocml_…`, ROCm's math library, which hiprtc links.
#pragma once

#include <anywarp/base.h>

// Defines `name` for double, and both `name` and `namef` for float. `Result` and `params` are
// macros of the type.
#define ANYWARP_MATH(Result, name, params, ...)                          \
    ANYWARP_MATH_AS(Result(double), name, params(double), __VA_ARGS__)   \
    ANYWARP_MATH_AS(Result(float), name, params(float), __VA_ARGS__)     \
    ANYWARP_MATH_AS(Result(float), name##f, params(float), __VA_ARGS__)
#define ANYWARP_MATH_AS(Result, name, params, ...) \
    ANYWARP_FN Result name params { return __VA_ARGS__; }

#define ANYWARP_REAL(T) T
#define ANYWARP_INT(T) int
#define ANYWARP_LONG(T) long
#define ANYWARP_LONG_LONG(T) long long
#define ANYWARP_X(T) (T x)
#define ANYWARP_XY(T) (T x, T y)
#define ANYWARP_XYZ(T) (T x, T y, T z)
#define ANYWARP_XN(T) (T x, int n)

// The same three, from the library or from the compiler.
#define ANYWARP_FROM_OCML(Result, name, theirs, params, ...)                         \
    extern "C" __attribute__((const)) Result(float) __ocml_##theirs##_f32 params(float);   \
    extern "C" __attribute__((const)) Result(double) __ocml_##theirs##_f64 params(double); \
    ANYWARP_MATH_AS(Result(double), name, params(double), __ocml_##theirs##_f64(__VA_ARGS__)) \
    ANYWARP_MATH_AS(Result(float), name, params(float), __ocml_##theirs##_f32(__VA_ARGS__))   \
    ANYWARP_MATH_AS(Result(float), name##f, params(float), name(__VA_ARGS__))
#define ANYWARP_BUILT_IN(name, params, ...)                                      \
    ANYWARP_MATH_AS(double, name, params(double), __builtin_##name(__VA_ARGS__)) \
    ANYWARP_MATH_AS(float, name, params(float), __builtin_##name##f(__VA_ARGS__)) \
    ANYWARP_MATH_AS(float, name##f, params(float), name(__VA_ARGS__))
#define ANYWARP_RENAMED(name, theirs) ANYWARP_FROM_OCML(ANYWARP_REAL, name, theirs, ANYWARP_X, x)
#define ANYWARP_ONE(name) ANYWARP_RENAMED(name, name)
#define ANYWARP_TWO(name) ANYWARP_FROM_OCML(ANYWARP_REAL, name, name, ANYWARP_XY, x, y)
#define ANYWARP_EXACT(name) ANYWARP_BUILT_IN(name, ANYWARP_X, x)

ANYWARP_ONE(sin) ANYWARP_ONE(cos) ANYWARP_ONE(tan) ANYWARP_ONE(asin) ANYWARP_ONE(acos)
ANYWARP_ONE(atan) ANYWARP_ONE(sinh) ANYWARP_ONE(cosh) ANYWARP_ONE(tanh) ANYWARP_ONE(asinh)
ANYWARP_ONE(acosh) ANYWARP_ONE(atanh) ANYWARP_ONE(sinpi) ANYWARP_ONE(cospi) ANYWARP_ONE(exp)
ANYWARP_ONE(exp2) ANYWARP_ONE(exp10) ANYWARP_ONE(expm1) ANYWARP_ONE(log) ANYWARP_ONE(log2)
ANYWARP_ONE(log10) ANYWARP_ONE(log1p) ANYWARP_ONE(logb) ANYWARP_ONE(cbrt) ANYWARP_ONE(rcbrt)
ANYWARP_ONE(rsqrt) ANYWARP_ONE(erf) ANYWARP_ONE(erfc) ANYWARP_ONE(erfcx) ANYWARP_ONE(erfinv)
ANYWARP_ONE(erfcinv) ANYWARP_ONE(lgamma) ANYWARP_ONE(tgamma) ANYWARP_ONE(j0) ANYWARP_ONE(j1)
ANYWARP_ONE(y0) ANYWARP_ONE(y1)
ANYWARP_RENAMED(normcdf, ncdf) ANYWARP_RENAMED(normcdfinv, ncdfinv)
ANYWARP_RENAMED(cyl_bessel_i0, i0) ANYWARP_RENAMED(cyl_bessel_i1, i1)
ANYWARP_TWO(pow) ANYWARP_TWO(atan2) ANYWARP_TWO(hypot) ANYWARP_TWO(fmod) ANYWARP_TWO(remainder)
ANYWARP_TWO(fdim) ANYWARP_TWO(nextafter)
// CUDA gives a NaN the exponent of zero, and the library that of infinity.
ANYWARP_FROM_OCML(ANYWARP_INT, ilogb, ilogb, ANYWARP_X, x == x ? x : 0)

ANYWARP_EXACT(sqrt) ANYWARP_EXACT(fabs) ANYWARP_EXACT(ceil) ANYWARP_EXACT(floor)
ANYWARP_EXACT(trunc) ANYWARP_EXACT(round) ANYWARP_EXACT(rint) ANYWARP_EXACT(nearbyint)
ANYWARP_BUILT_IN(fmin, ANYWARP_XY, x, y)
ANYWARP_BUILT_IN(fmax, ANYWARP_XY, x, y)
ANYWARP_BUILT_IN(copysign, ANYWARP_XY, x, y)
ANYWARP_BUILT_IN(fma, ANYWARP_XYZ, x, y, z)
ANYWARP_BUILT_IN(ldexp, ANYWARP_XN, x, n)

ANYWARP_MATH(ANYWARP_REAL, scalbn, ANYWARP_XN, ldexp(x, n))
ANYWARP_MATH(ANYWARP_LONG, lrint, ANYWARP_X, long(rint(x)))
ANYWARP_MATH(ANYWARP_LONG, lround, ANYWARP_X, long(round(x)))
ANYWARP_MATH(ANYWARP_LONG_LONG, llrint, ANYWARP_X, lrint(x))
ANYWARP_MATH(ANYWARP_LONG_LONG, llround, ANYWARP_X, lround(x))

using __anywarp_private_int = __attribute__((address_space(5))) int;

namespace __anywarp {

// Jn or Yn from orders 0 and 1. For Jn that is stable only as far as the order |x|.
template <class Real> inline Real bessel_upwards(int order, Real x, Real below, Real at) {
    for (int n = 1; n < order && __builtin_isfinite(at); n++) {
        Real above = 2 * n / x * at - below;
        below = at, at = above;
    }
    return order == 0 ? below : at;
}

// Past that, each ratio Jn / Jn-1 comes from a continued fraction that starts well above.
template <class Real> inline Real bessel_j(int order, Real x) {
    if (order < 0) return __builtin_nanf("");
    if (order < 2 || !(fabs(x) < order)) return bessel_upwards(order, x, j0(x), j1(x));
    int last_stable = int(fabs(x));
    Real ratio = 0, product = 1;
    for (int n = order + 20 + int(sqrt(40.0f * order)); n > last_stable; n--) {
        ratio = x / (2 * n - x * ratio);
        if (n <= order) product *= ratio;
    }
    return product * bessel_upwards(last_stable, x, j0(x), j1(x));
}

} // namespace __anywarp

// The rest, under the name with the suffix `f`, or the overloaded name.
#define ANYWARP_OTHERS(T, f, bits)                                                             \
    extern "C" T __ocml_remquo_f##bits(T, T, __anywarp_private_int*);                          \
    ANYWARP_FN T remquo##f(T x, T y, int* quotient) {                                          \
        int low;                                                                               \
        T left = __ocml_remquo_f##bits(x, y, (__anywarp_private_int*)&low);                    \
        return *quotient = low, left;                                                          \
    }                                                                                          \
    ANYWARP_FN T frexp##f(T x, int* exponent) {                                                \
        return bits == 32 ? __builtin_frexpf(x, exponent) : __builtin_frexp(x, exponent);      \
    }                                                                                          \
    ANYWARP_FN T modf##f(T x, T* whole) {                                                      \
        *whole = trunc(x);                                                                     \
        return copysign(__builtin_isinf(x) ? T(0) : x - *whole, x);                            \
    }                                                                                          \
    ANYWARP_FN T scalbln##f(T x, long n) {                                                     \
        return ldexp(x, int(n < -9999 ? -9999 : n > 9999 ? 9999 : n));                         \
    }                                                                                          \
    ANYWARP_FN void sincos##f(T x, T* sine, T* cosine) { *sine = sin(x), *cosine = cos(x); }   \
    ANYWARP_FN T jn##f(int order, T x) { return __anywarp::bessel_j(order, x); }               \
    ANYWARP_FN T yn##f(int order, T x) {                                                       \
        return order < 0 ? __builtin_nanf("") : __anywarp::bessel_upwards(order, x, y0(x), y1(x)); \
    }
ANYWARP_OTHERS(double, , 64)
ANYWARP_OTHERS(float, , 32)
ANYWARP_OTHERS(float, f, 32)

#define ANYWARP_CLASSES(T, bits)                                                   \
    extern "C" __attribute__((const)) T __ocml_pown_f##bits(T, int);               \
    ANYWARP_FN T pow(T x, int n) { return n == 2 ? x * x : __ocml_pown_f##bits(x, n); } \
    ANYWARP_FN T abs(T x) { return fabs(x); }                                      \
    ANYWARP_FN bool isnan(T x) { return __builtin_isnan(x); }                      \
    ANYWARP_FN bool isinf(T x) { return __builtin_isinf(x); }                      \
    ANYWARP_FN bool isfinite(T x) { return __builtin_isfinite(x); }                \
    ANYWARP_FN bool signbit(T x) { return __builtin_signbit(x); }
ANYWARP_CLASSES(double, 64)
ANYWARP_CLASSES(float, 32)

ANYWARP_FN double nan(const char*) { return __builtin_nan(""); }
ANYWARP_FN float nanf(const char*) { return __builtin_nanf(""); }

// CUDA's fast forms, on the instructions that approximate them.
#define ANYWARP_FAST(name)                                                \
    extern "C" __attribute__((const)) float __ocml_native_##name##_f32(float); \
    ANYWARP_FN float __##name##f(float x) { return __ocml_native_##name##_f32(x); }
ANYWARP_FAST(exp) ANYWARP_FAST(exp10) ANYWARP_FAST(log) ANYWARP_FAST(log2) ANYWARP_FAST(log10)
ANYWARP_FAST(sin) ANYWARP_FAST(cos)
ANYWARP_FN float __tanf(float x) { return __sinf(x) / __cosf(x); }
ANYWARP_FN float __tanhf(float x) { return tanh(x); }
ANYWARP_FN float __powf(float x, float y) { return pow(x, y); }
ANYWARP_FN float __fdividef(float a, float b) { return a * __builtin_amdgcn_rcpf(b); }
ANYWARP_FN void __sincosf(float x, float* sine, float* cosine) {
    *sine = __sinf(x), *cosine = __cosf(x);
}

#undef ANYWARP_MATH
#undef ANYWARP_MATH_AS
#undef ANYWARP_REAL
#undef ANYWARP_INT
#undef ANYWARP_LONG
#undef ANYWARP_LONG_LONG
#undef ANYWARP_X
#undef ANYWARP_XY
#undef ANYWARP_XYZ
#undef ANYWARP_XN
#undef ANYWARP_FROM_OCML
#undef ANYWARP_BUILT_IN
#undef ANYWARP_RENAMED
#undef ANYWARP_ONE
#undef ANYWARP_TWO
#undef ANYWARP_EXACT
#undef ANYWARP_OTHERS
#undef ANYWARP_CLASSES
#undef ANYWARP_FAST
