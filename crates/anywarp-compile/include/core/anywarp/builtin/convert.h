// CUDA's conversion intrinsics, in every rounding mode, and its reinterpreting casts.
#ifndef ANYWARP_BUILTIN_CONVERT_H
#define ANYWARP_BUILTIN_CONVERT_H

#include <anywarp/portable/rounding.h>

#if !defined(ANYWARP_PROGRAM)
enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };
#endif

#define ANYWARP_CONVERT(mode, Real, name, Int)                                 \
    ANYWARP_FN Int __##Real##2##name##_##mode(Real x) {                        \
        return __anywarp::real_to_integer<Int>(x, __anywarp::rounding::mode);  \
    }                                                                          \
    ANYWARP_FN Real __##name##2##Real##_##mode(Int x) {                        \
        return __anywarp::integer_to_real<Real>(x, __anywarp::rounding::mode); \
    }
#define ANYWARP_CONVERT_ALL(mode, Real)         \
    ANYWARP_CONVERT(mode, Real, int, int)       \
    ANYWARP_CONVERT(mode, Real, uint, unsigned) \
    ANYWARP_CONVERT(mode, Real, ll, long long)  \
    ANYWARP_CONVERT(mode, Real, ull, unsigned long long)
#define ANYWARP_NARROW(mode, name)                                       \
    ANYWARP_FN float name##_##mode(double x) {                           \
        return __anywarp::double_to_float(x, __anywarp::rounding::mode); \
    }
ANYWARP_EACH_ROUNDING(ANYWARP_CONVERT_ALL, float)
ANYWARP_EACH_ROUNDING(ANYWARP_CONVERT_ALL, double)
ANYWARP_EACH_ROUNDING(ANYWARP_NARROW, __double2float)
#undef ANYWARP_CONVERT
#undef ANYWARP_CONVERT_ALL
#undef ANYWARP_NARROW

ANYWARP_FN int __float_as_int(float x) { return __anywarp::bit_cast<int>(x); }
ANYWARP_FN unsigned __float_as_uint(float x) { return __anywarp::bit_cast<unsigned>(x); }
ANYWARP_FN float __int_as_float(int x) { return __anywarp::bit_cast<float>(x); }
ANYWARP_FN float __uint_as_float(unsigned x) { return __anywarp::bit_cast<float>(x); }
ANYWARP_FN long long __double_as_longlong(double x) { return __anywarp::bit_cast<long long>(x); }
ANYWARP_FN double __longlong_as_double(long long x) { return __anywarp::bit_cast<double>(x); }
ANYWARP_FN int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
ANYWARP_FN int __double2loint(double x) { return int(__double_as_longlong(x)); }
ANYWARP_FN double __hiloint2double(int high, int low) {
    return __anywarp::bit_cast<double>(__anywarp::u64(unsigned(high)) << 32 | unsigned(low));
}

#endif
