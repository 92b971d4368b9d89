// <math.h> for run-time compilers. They have the functions for float and double built in; this
// adds the constants, the overloads for integer and mixed arguments, and the names in `std`.
#ifndef ANYWARP_STD_MATH_H
#define ANYWARP_STD_MATH_H

#include <anywarp/base.h>

#define M_E 2.718281828459045235
#define M_LOG2E 1.442695040888963407
#define M_LOG10E 0.434294481903251828
#define M_LN2 0.693147180559945309
#define M_LN10 2.302585092994045684
#define M_PI 3.141592653589793238
#define M_PI_2 1.570796326794896619
#define M_PI_4 0.785398163397448310
#define M_1_PI 0.318309886183790672
#define M_2_PI 0.636619772367581343
#define M_2_SQRTPI 1.128379167095512574
#define M_SQRT2 1.414213562373095049
#define M_SQRT1_2 0.707106781186547524

#define INFINITY (__builtin_bit_cast(float, 0x7f800000))
#define NAN (__builtin_bit_cast(float, 0x7fc00000))
#define HUGE_VALF INFINITY
#define HUGE_VAL (__builtin_bit_cast(double, 0x7ff0000000000000))
#define MAXFLOAT 0x1.fffffep127f

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

using float_t = float;
using double_t = double;

namespace __anywarp {

template <class T> struct is_number {
    static constexpr bool value = false;
};
#define ANYWARP_NUMBER(T)                   \
    template <> struct is_number<T> {       \
        static constexpr bool value = true; \
    };
#define ANYWARP_NUMBERS(Int) ANYWARP_NUMBER(signed Int) ANYWARP_NUMBER(unsigned Int)
ANYWARP_NUMBER(bool)
ANYWARP_NUMBER(char)
ANYWARP_NUMBER(float)
ANYWARP_NUMBER(double)
ANYWARP_NUMBERS(char)
ANYWARP_NUMBERS(short)
ANYWARP_NUMBERS(int)
ANYWARP_NUMBERS(long)
ANYWARP_NUMBERS(long long)
#undef ANYWARP_NUMBER
#undef ANYWARP_NUMBERS

// `Result`, if every argument is a built-in number. The overloads for float and double are not
// templates, so they win wherever they match exactly.
template <class Result, class... Arguments>
using for_numbers = when<(is_number<Arguments>::value && ...), Result>;

} // namespace __anywarp

#define ANYWARP_BOTH_IN_STD(name) \
    namespace std {               \
    using ::name;                 \
    using ::name##f;              \
    }
#define ANYWARP_PROMOTING(Result, name)                                         \
    template <class T> ANYWARP_FN __anywarp::for_numbers<Result, T> name(T x) { \
        return name(double(x));                                                 \
    }
#define ANYWARP_UNARY(name) ANYWARP_PROMOTING(double, name) ANYWARP_BOTH_IN_STD(name)
#define ANYWARP_BINARY(name)                                                                     \
    template <class A, class B> ANYWARP_FN __anywarp::for_numbers<double, A, B> name(A a, B b) { \
        return name(double(a), double(b));                                                       \
    }                                                                                            \
    ANYWARP_BOTH_IN_STD(name)
#define ANYWARP_TO_INTEGER(Int, name) ANYWARP_PROMOTING(Int, name) ANYWARP_BOTH_IN_STD(name)

ANYWARP_UNARY(sin) ANYWARP_UNARY(cos) ANYWARP_UNARY(tan) ANYWARP_UNARY(asin) ANYWARP_UNARY(acos)
ANYWARP_UNARY(atan) ANYWARP_UNARY(sinh) ANYWARP_UNARY(cosh) ANYWARP_UNARY(tanh) ANYWARP_UNARY(asinh)
ANYWARP_UNARY(acosh) ANYWARP_UNARY(atanh) ANYWARP_UNARY(exp) ANYWARP_UNARY(exp2)
ANYWARP_UNARY(expm1) ANYWARP_UNARY(log) ANYWARP_UNARY(log2) ANYWARP_UNARY(log10)
ANYWARP_UNARY(log1p) ANYWARP_UNARY(logb) ANYWARP_UNARY(sqrt) ANYWARP_UNARY(cbrt) ANYWARP_UNARY(erf)
ANYWARP_UNARY(erfc) ANYWARP_UNARY(lgamma) ANYWARP_UNARY(tgamma) ANYWARP_UNARY(fabs)
ANYWARP_UNARY(ceil) ANYWARP_UNARY(floor) ANYWARP_UNARY(trunc) ANYWARP_UNARY(round)
ANYWARP_UNARY(rint) ANYWARP_UNARY(nearbyint)
ANYWARP_BINARY(pow) ANYWARP_BINARY(atan2) ANYWARP_BINARY(hypot) ANYWARP_BINARY(fmod)
ANYWARP_BINARY(remainder) ANYWARP_BINARY(fmin) ANYWARP_BINARY(fmax) ANYWARP_BINARY(fdim)
ANYWARP_BINARY(copysign) ANYWARP_BINARY(nextafter)
ANYWARP_TO_INTEGER(long, lround) ANYWARP_TO_INTEGER(long, lrint)
ANYWARP_TO_INTEGER(long long, llround) ANYWARP_TO_INTEGER(long long, llrint)
ANYWARP_TO_INTEGER(int, ilogb)
ANYWARP_PROMOTING(bool, isnan) ANYWARP_PROMOTING(bool, isinf) ANYWARP_PROMOTING(bool, isfinite)
ANYWARP_PROMOTING(bool, signbit)
ANYWARP_PROMOTING(double, rsqrt) ANYWARP_PROMOTING(double, exp10)

template <class A, class B, class C>
ANYWARP_FN __anywarp::for_numbers<double, A, B, C> fma(A a, B b, C c) {
    return fma(double(a), double(b), double(c));
}
template <class T> ANYWARP_FN __anywarp::for_numbers<double, T> ldexp(T x, int exponent) {
    return ldexp(double(x), exponent);
}
template <class T> ANYWARP_FN __anywarp::for_numbers<double, T> scalbn(T x, int exponent) {
    return scalbn(double(x), exponent);
}

ANYWARP_BOTH_IN_STD(fma) ANYWARP_BOTH_IN_STD(ldexp) ANYWARP_BOTH_IN_STD(scalbn)
ANYWARP_BOTH_IN_STD(scalbln) ANYWARP_BOTH_IN_STD(frexp) ANYWARP_BOTH_IN_STD(modf)
ANYWARP_BOTH_IN_STD(remquo) ANYWARP_BOTH_IN_STD(nan)

#undef ANYWARP_BOTH_IN_STD
#undef ANYWARP_PROMOTING
#undef ANYWARP_UNARY
#undef ANYWARP_BINARY
#undef ANYWARP_TO_INTEGER

template <class T> ANYWARP_FN __anywarp::for_numbers<int, T> fpclassify(T x) {
    double size = fabs(double(x)), least = sizeof(T) == 4 ? 0x1p-126 : 0x1p-1022;
    if (size != size) return FP_NAN;
    if (size == HUGE_VAL) return FP_INFINITE;
    return size == 0 ? FP_ZERO : size < least ? FP_SUBNORMAL : FP_NORMAL;
}
template <class T> ANYWARP_FN __anywarp::for_numbers<bool, T> isnormal(T x) {
    return fpclassify(x) == FP_NORMAL;
}

namespace std {
using ::abs;
using ::double_t;
using ::float_t;
using ::fpclassify;
using ::isfinite;
using ::isinf;
using ::isnan;
using ::isnormal;
using ::signbit;
} // namespace std

#endif
