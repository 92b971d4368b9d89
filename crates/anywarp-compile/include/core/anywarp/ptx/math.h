// C's math functions for float and double, as PTX. The exact ones are instructions, and the most used
// of the rest are `builtin/elementary.h`'s, which become vector code. The others stay calls, which
// anywarp's compiler of PTX hands to the C library.
#pragma once

#include <anywarp/base.h>

// No C library is included, so none has any of CUDA's functions.
#define ANYWARP_GLIBC 0

// `params` is a macro of the type.
#define ANYWARP_X(T) (T x)
#define ANYWARP_XY(T) (T x, T y)
#define ANYWARP_XYZ(T) (T x, T y, T z)
#define ANYWARP_XN(T) (T x, int n)
#define ANYWARP_XL(T) (T x, long n)
#define ANYWARP_X_INT(T) (T x, int* to)
#define ANYWARP_X_REAL(T) (T x, T* to)
#define ANYWARP_XY_INT(T) (T x, T y, int* to)

// The library's function under another name, since clang would take its own for a built-in one.
#define ANYWARP_CALL(Result, name, params, ...)                                                    \
    extern "C" __device__ __attribute__((const)) Result __anywarp_##name params asm(#name);        \
    ANYWARP_FN Result name params { return __anywarp_##name(__VA_ARGS__); }
#define ANYWARP_OVERLOAD(Result, name, params, ...)                                                \
    ANYWARP_FN Result name params(float) { return name##f(__VA_ARGS__); }

// Defines `name` for double, and both `name` and `namef` for float.
#define ANYWARP_CALLS(name, params, ...)                                                           \
    ANYWARP_CALL(double, name, params(double), __VA_ARGS__)                                        \
    ANYWARP_CALL(float, name##f, params(float), __VA_ARGS__)                                       \
    ANYWARP_OVERLOAD(float, name, params, __VA_ARGS__)
#define ANYWARP_FORMULA(Double, Float, name, params, of_double, of_float, ...)                     \
    ANYWARP_FN Double name params(double) { return of_double; }                                    \
    ANYWARP_FN Float name##f params(float) { return of_float; }                                    \
    ANYWARP_OVERLOAD(Float, name, params, __VA_ARGS__)
#define ANYWARP_EXACT(name, params, ...)                                                           \
    ANYWARP_FORMULA(double, float, name, params, __builtin_##name(__VA_ARGS__),                    \
                    __builtin_##name##f(__VA_ARGS__), __VA_ARGS__)
#define ANYWARP_ONE(name) ANYWARP_CALLS(name, ANYWARP_X, x)
#define ANYWARP_TWO(name) ANYWARP_CALLS(name, ANYWARP_XY, x, y)
#define ANYWARP_WHOLE(Int, name, rounded)                                                          \
    ANYWARP_FORMULA(Int, Int, name, ANYWARP_X, (Int)rounded(x), (Int)rounded(x), x)
// The float form is in `elementary.h`, except that AMD calls the library which native kernels do.
#if defined(ANYWARP_PTX_FOR_AMD)
#define ANYWARP_ELEMENTARY(name) ANYWARP_ONE(name)
#else
#define ANYWARP_ELEMENTARY(name)                                                                   \
    ANYWARP_CALL(double, name, (double x), x)                                        \
    ANYWARP_FN float name##f(float) noexcept;                                                      \
    ANYWARP_OVERLOAD(float, name, ANYWARP_X, x)
#endif

ANYWARP_ONE(sin) ANYWARP_ONE(cos) ANYWARP_ONE(tan) ANYWARP_ONE(asin) ANYWARP_ONE(acos)
ANYWARP_ONE(atan) ANYWARP_ONE(sinh) ANYWARP_ONE(cosh) ANYWARP_ONE(asinh) ANYWARP_ONE(acosh)
ANYWARP_ONE(atanh) ANYWARP_ONE(exp10) ANYWARP_ONE(expm1) ANYWARP_ONE(log10) ANYWARP_ONE(log1p)
ANYWARP_ONE(logb) ANYWARP_ONE(cbrt) ANYWARP_ONE(erfc) ANYWARP_ONE(lgamma) ANYWARP_ONE(tgamma)
ANYWARP_ONE(j0) ANYWARP_ONE(j1) ANYWARP_ONE(y0) ANYWARP_ONE(y1)
ANYWARP_TWO(pow) ANYWARP_TWO(atan2) ANYWARP_TWO(hypot) ANYWARP_TWO(fmod) ANYWARP_TWO(remainder)
ANYWARP_TWO(nextafter)
ANYWARP_ELEMENTARY(exp) ANYWARP_ELEMENTARY(exp2) ANYWARP_ELEMENTARY(log) ANYWARP_ELEMENTARY(log2)
ANYWARP_ELEMENTARY(tanh) ANYWARP_ELEMENTARY(erf)
ANYWARP_CALLS(ldexp, ANYWARP_XN, x, n)
ANYWARP_CALLS(scalbn, ANYWARP_XN, x, n)
ANYWARP_CALLS(scalbln, ANYWARP_XL, x, n)
ANYWARP_CALL(int, ilogb, (double x), x)
ANYWARP_CALL(int, ilogbf, (float x), x)
ANYWARP_OVERLOAD(int, ilogb, ANYWARP_X, x)

// `builtin/math.h` overloads these.
ANYWARP_CALL(double, jn, (int n, double x), n, x)
ANYWARP_CALL(float, jnf, (int n, float x), n, x)
ANYWARP_CALL(double, yn, (int n, double x), n, x)
ANYWARP_CALL(float, ynf, (int n, float x), n, x)

// The library writes its further results to the thread's own variables, and they are stored from there,
// so that the checker sees those stores.
#define ANYWARP_WITH_OUTPUTS(T, f)                                                                 \
    extern "C" __device__ T __anywarp_frexp##f(T, int*) asm("frexp" #f);                           \
    extern "C" __device__ T __anywarp_remquo##f(T, T, int*) asm("remquo" #f);                      \
    ANYWARP_FN T frexp##f(T x, int* exponent) {                                                    \
        int own = 0;                                                                               \
        T fraction = __anywarp_frexp##f(x, &own);                                                  \
        return *exponent = own, fraction;                                                          \
    }                                                                                              \
    ANYWARP_FN T remquo##f(T x, T y, int* quotient) {                                              \
        int own = 0;                                                                               \
        T left = __anywarp_remquo##f(x, y, &own);                                                  \
        return *quotient = own, left;                                                              \
    }                                                                                              \
    ANYWARP_FN T modf##f(T x, T* whole) {                                                          \
        T own = *whole = __builtin_trunc##f(x);                                                    \
        return __builtin_copysign##f(__builtin_isinf(x) ? T(0) : x - own, x);                      \
    }                                                                                              \
    ANYWARP_FN void sincos##f(T x, T* sine, T* cosine) { *sine = sin(x), *cosine = cos(x); }
ANYWARP_WITH_OUTPUTS(double, )
ANYWARP_WITH_OUTPUTS(float, f)
ANYWARP_OVERLOAD(float, frexp, ANYWARP_X_INT, x, to)
ANYWARP_OVERLOAD(float, modf, ANYWARP_X_REAL, x, to)
ANYWARP_OVERLOAD(float, remquo, ANYWARP_XY_INT, x, y, to)

ANYWARP_EXACT(sqrt, ANYWARP_X, x) ANYWARP_EXACT(fabs, ANYWARP_X, x)
ANYWARP_EXACT(ceil, ANYWARP_X, x) ANYWARP_EXACT(floor, ANYWARP_X, x)
ANYWARP_EXACT(trunc, ANYWARP_X, x) ANYWARP_EXACT(rint, ANYWARP_X, x)
ANYWARP_EXACT(nearbyint, ANYWARP_X, x) ANYWARP_EXACT(copysign, ANYWARP_XY, x, y)
ANYWARP_EXACT(fmin, ANYWARP_XY, x, y) ANYWARP_EXACT(fmax, ANYWARP_XY, x, y)
ANYWARP_EXACT(fma, ANYWARP_XYZ, x, y, z)

// Adding the number just below a half carries over exactly from a half on.
ANYWARP_FORMULA(double, float, round, ANYWARP_X, trunc(x + copysign(0x1.fffffffffffffp-2, x)),
                trunc(x + copysign(0x1.fffffep-2f, x)), x)
ANYWARP_FORMULA(double, float, fdim, ANYWARP_XY, x <= y ? 0 : x - y, x <= y ? 0 : x - y, x, y)
ANYWARP_WHOLE(long, lrint, rint) ANYWARP_WHOLE(long long, llrint, rint)
ANYWARP_WHOLE(long, lround, round) ANYWARP_WHOLE(long long, llround, round)

ANYWARP_FN double abs(double x) { return fabs(x); }
ANYWARP_FN float abs(float x) { return fabs(x); }

// The host's standard library has these as `constexpr`, so a whole program's kernels use those.
#if !defined(ANYWARP_PROGRAM)
#define ANYWARP_CLASSES(T)                                                                         \
    ANYWARP_FN bool isnan(T x) { return __builtin_isnan(x); }                                      \
    ANYWARP_FN bool isinf(T x) { return __builtin_isinf(x); }                                      \
    ANYWARP_FN bool isfinite(T x) { return __builtin_isfinite(x); }                                \
    ANYWARP_FN bool signbit(T x) { return __builtin_signbit(x); }
ANYWARP_CLASSES(double)
ANYWARP_CLASSES(float)
#endif

ANYWARP_FN double nan(const char*) { return __builtin_nan(""); }
ANYWARP_FN float nanf(const char*) { return __builtin_nanf(""); }

// `builtin/math.h` defines these, and <math.h> names them first.
#if !defined(ANYWARP_PROGRAM)
ANYWARP_FN double rsqrt(double);
ANYWARP_FN float rsqrtf(float);
ANYWARP_OVERLOAD(float, rsqrt, ANYWARP_X, x)
#endif

#undef ANYWARP_X
#undef ANYWARP_XY
#undef ANYWARP_XYZ
#undef ANYWARP_XN
#undef ANYWARP_XL
#undef ANYWARP_X_INT
#undef ANYWARP_X_REAL
#undef ANYWARP_XY_INT
#undef ANYWARP_CALL
#undef ANYWARP_OVERLOAD
#undef ANYWARP_CALLS
#undef ANYWARP_FORMULA
#undef ANYWARP_EXACT
#undef ANYWARP_ONE
#undef ANYWARP_TWO
#undef ANYWARP_WHOLE
#undef ANYWARP_ELEMENTARY
#undef ANYWARP_WITH_OUTPUTS
#undef ANYWARP_CLASSES

// clang can make no PTX, or no exact PTX, of its own forms of these.
#if !defined(ANYWARP_PROGRAM) || defined(__CUDA_ARCH__)
#define __builtin_expf(...) (::expf(__VA_ARGS__))
#define __builtin_exp2f(...) (::exp2f(__VA_ARGS__))
#define __builtin_exp10f(...) (::exp10f(__VA_ARGS__))
#define __builtin_logf(...) (::logf(__VA_ARGS__))
#define __builtin_log2f(...) (::log2f(__VA_ARGS__))
#define __builtin_log10f(...) (::log10f(__VA_ARGS__))
#define __builtin_powf(...) (::powf(__VA_ARGS__))
#define __builtin_sinf(...) (::sinf(__VA_ARGS__))
#define __builtin_cosf(...) (::cosf(__VA_ARGS__))
#define __builtin_tanf(...) (::tanf(__VA_ARGS__))
#define __builtin_asinf(...) (::asinf(__VA_ARGS__))
#define __builtin_acosf(...) (::acosf(__VA_ARGS__))
#define __builtin_atanf(...) (::atanf(__VA_ARGS__))
#define __builtin_sinhf(...) (::sinhf(__VA_ARGS__))
#define __builtin_coshf(...) (::coshf(__VA_ARGS__))
#define __builtin_tanhf(...) (::tanhf(__VA_ARGS__))
#define __builtin_fmodf(...) (::fmodf(__VA_ARGS__))
#define __builtin_lroundf(...) (::lroundf(__VA_ARGS__))
#define __builtin_llroundf(...) (::llroundf(__VA_ARGS__))
#define __builtin_lrintf(...) (::lrintf(__VA_ARGS__))
#define __builtin_llrintf(...) (::llrintf(__VA_ARGS__))
#define __builtin_exp(x) (::exp(double(x)))
#define __builtin_exp2(x) (::exp2(double(x)))
#define __builtin_exp10(x) (::exp10(double(x)))
#define __builtin_log(x) (::log(double(x)))
#define __builtin_log2(x) (::log2(double(x)))
#define __builtin_log10(x) (::log10(double(x)))
#define __builtin_pow(x, y) (::pow(double(x), double(y)))
#define __builtin_sin(x) (::sin(double(x)))
#define __builtin_cos(x) (::cos(double(x)))
#define __builtin_tan(x) (::tan(double(x)))
#define __builtin_asin(x) (::asin(double(x)))
#define __builtin_acos(x) (::acos(double(x)))
#define __builtin_atan(x) (::atan(double(x)))
#define __builtin_sinh(x) (::sinh(double(x)))
#define __builtin_cosh(x) (::cosh(double(x)))
#define __builtin_tanh(x) (::tanh(double(x)))
#define __builtin_fmod(x, y) (::fmod(double(x), double(y)))
#define __builtin_lround(x) (::lround(double(x)))
#define __builtin_llround(x) (::llround(double(x)))
#define __builtin_lrint(x) (::lrint(double(x)))
#define __builtin_llrint(x) (::llrint(double(x)))
#define __builtin_round(x) (::round(double(x)))
#define __builtin_ldexp(x, n) (::ldexp(double(x), n))
#define __builtin_frexp(x, to) (::frexp(double(x), to))
#endif

#if defined(ANYWARP_PROGRAM)
#include <anywarp/ptx/hosts_math.h>
#endif
#include <math.h>
#undef sinpi
#undef cospi
#undef rsqrt

#include <anywarp/builtin/elementary.h>

#include <anywarp/builtin/float_intrinsics.h>
#include <anywarp/builtin/math.h>
#include <anywarp/builtin/special.h>
