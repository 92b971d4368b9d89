// `_Float16`, as a class for the compilers that lack it. It comes after the headers that use the real one.
#pragma once

#if !defined(ANYWARP_HAS_FLOAT16)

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

template <class Common> struct is_wider {
    using type = Common;
};
template <> struct is_wider<float16> {};
template <class Common> struct is_integer {};
template <> struct is_integer<float16> {
    using type = void;
};

struct float16 {
    u16 bits;

    float16() = default;
    template <class T, class = with_float16<T>> 
    ANYWARP_FN constexpr float16(T x) : bits(__builtin_is_constant_evaluated() ? constant(x) : rounded(x)) {}
    // From `__half`, or bfloat16.
    template <class T, class = decltype(T::__x), class = void> ANYWARP_FN float16(T x) : float16(float(x)) {}
    // It becomes an integer only by a cast, so that `x > 0 ? x : 0` has one meaning.
    template <class T, typename is_wider<with_float16<T>>::type* = nullptr> ANYWARP_FN operator T() const {
        return half_format::decode(bits);
    }
    template <class T, class = typename is_integer<with_float16<T>>::type> ANYWARP_FN explicit operator T() const {
        return T(half_format::decode(bits));
    }

    ANYWARP_FN float16 operator+() const { return *this; }
    ANYWARP_FN constexpr float16 operator-() const {
        float16 negated = *this;
        return negated.bits ^= 0x8000, negated;
    }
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
    // With no look at the bits. `units` counts last places, which double until there are at most 2,048.
    static ANYWARP_FN constexpr u16 constant(double x) {
        double units = (x < 0 ? -x : x) * 0x1p24;
        if (!(units < 0x1p40)) return x != x ? 0x7fff : x < 0 ? 0xfc00 : 0x7c00;
        int exponent = 0;
        for (; units >= 2048; exponent++) units /= 2;
        int whole = int(units);
        whole += units - whole > 0.5 || (units - whole == 0.5 && whole % 2);
        return u16((exponent * 1024 + whole) | (x < 0 ? 0x8000 : 0));
    }
    static ANYWARP_FN u16 rounded(double x) { return half_format::round(x, rounding::rn); }
    template <class T> static ANYWARP_FN u16 rounded(T x) { return half_format::encode(float(x)); }
};

// A float has more than twice the digits, so its result rounds as the exact one does.
ANYWARP_FN float widened(float16 x) { return float(x); }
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
