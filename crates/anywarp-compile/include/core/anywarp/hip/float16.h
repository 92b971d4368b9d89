// `_Float16`, as a class for the compilers that lack it. It comes after the headers that use the real one.
#pragma once

#if !defined(ANYWARP_HIP) && !(defined(ANYWARP_PTX) && __clang_major__ >= 19)

#include <anywarp/narrow/formats.h>

namespace __anywarp {

struct float16;

// The type in which C++ works out an operation on a `_Float16` and a `T`.
template <class T> struct beside_float16 {};
#define ANYWARP_BESIDE(T, Common)                                                                  \
    template <> struct beside_float16<T> {                                                         \
        using type = Common;                                                                       \
    };
#define ANYWARP_INTEGER(T) ANYWARP_BESIDE(signed T, float16) ANYWARP_BESIDE(unsigned T, float16)
ANYWARP_INTEGER(char) ANYWARP_INTEGER(short) ANYWARP_INTEGER(int) ANYWARP_INTEGER(long)
ANYWARP_INTEGER(long long) ANYWARP_BESIDE(char, float16) ANYWARP_BESIDE(bool, float16)
ANYWARP_BESIDE(float, float) ANYWARP_BESIDE(double, double)
#undef ANYWARP_INTEGER
#undef ANYWARP_BESIDE
template <class T> using with_float16 = typename beside_float16<T>::type;

struct float16 {
    u16 bits;

    float16() = default;
    template <class T, class = with_float16<T>> ANYWARP_FN float16(T x) : bits(rounded(x)) {}
    ANYWARP_FN operator float() const { return half_format::decode(bits); }

    ANYWARP_FN float16 operator+() const { return *this; }
    ANYWARP_FN float16 operator-() const { return bit_cast<float16>(u16(bits ^ 0x8000)); }
#define ANYWARP_ASSIGN(op)                                                                         \
    template <class T> ANYWARP_FN float16& operator op##=(T x) { return *this = *this op x; }
    ANYWARP_ASSIGN(+) ANYWARP_ASSIGN(-) ANYWARP_ASSIGN(*) ANYWARP_ASSIGN(/)
#undef ANYWARP_ASSIGN
    ANYWARP_FN float16& operator++() { return *this = float(*this) + 1; }
    ANYWARP_FN float16& operator--() { return *this = float(*this) - 1; }
    ANYWARP_FN float16 operator++(int) {
        float16 old = *this;
        return ++*this, old;
    }
    ANYWARP_FN float16 operator--(int) {
        float16 old = *this;
        return --*this, old;
    }

private:
    static ANYWARP_FN u16 rounded(double x) { return half_format::round(x, rounding::rn); }
    template <class T> static ANYWARP_FN u16 rounded(T x) { return half_format::encode(float(x)); }
};

// A float has more than twice the digits, so its result rounds as the exact one does.
ANYWARP_FN float widened(float16 x) { return x; }
template <class Real> ANYWARP_FN Real widened(Real x) { return x; }

#define ANYWARP_OPERATOR(op, Result)                                                               \
    ANYWARP_FN Result(float16) operator op(float16 a, float16 b) { return float(a) op float(b); }  \
    template <class T, class Common = with_float16<T>>                                             \
    ANYWARP_FN Result(Common) operator op(float16 a, T b) {                                        \
        return float(a) op widened(Common(b));                                                     \
    }                                                                                              \
    template <class T, class Common = with_float16<T>>                                             \
    ANYWARP_FN Result(Common) operator op(T a, float16 b) {                                        \
        return widened(Common(a)) op float(b);                                                     \
    }
#define ANYWARP_NUMBER(Common) Common
#define ANYWARP_TRUTH(Common) bool
ANYWARP_OPERATOR(+, ANYWARP_NUMBER) ANYWARP_OPERATOR(-, ANYWARP_NUMBER)
ANYWARP_OPERATOR(*, ANYWARP_NUMBER) ANYWARP_OPERATOR(/, ANYWARP_NUMBER)
ANYWARP_OPERATOR(==, ANYWARP_TRUTH) ANYWARP_OPERATOR(!=, ANYWARP_TRUTH)
ANYWARP_OPERATOR(<, ANYWARP_TRUTH) ANYWARP_OPERATOR(<=, ANYWARP_TRUTH)
ANYWARP_OPERATOR(>, ANYWARP_TRUTH) ANYWARP_OPERATOR(>=, ANYWARP_TRUTH)
#undef ANYWARP_OPERATOR
#undef ANYWARP_NUMBER
#undef ANYWARP_TRUTH

} // namespace __anywarp

#define _Float16 __anywarp::float16
#define ANYWARP_FLOAT16_IS_A_CLASS

#endif
