// The functions that CUDA composes of others: lengths of vectors, and `sincospi`.
#pragma once

#include <anywarp/base.h>

namespace __anywarp {

// The length of a vector, scaled by a power of two so that no square overflows or vanishes.
template <class Real> inline double length(int count, const Real* parts, bool reciprocal) {
    double largest = 0, squares = 0;
    for (int i = 0; i < count; i++) largest = fmax(largest, fabs(double(parts[i])));
    if (isinf(largest)) return reciprocal ? 0 : largest;
    int exponent = largest > 0 ? ilogb(largest) : 0;
    for (int i = 0; i < count; i++) {
        double scaled = scalbn(double(parts[i]), -exponent);
        squares = fma(scaled, scaled, squares);
    }
    return reciprocal ? scalbn(1 / sqrt(squares), -exponent) : scalbn(sqrt(squares), exponent);
}

} // namespace __anywarp

ANYWARP_FN float fdividef(float a, float b) { return a / b; }
ANYWARP_FN double fdivide(double a, double b) { return a / b; }

#define ANYWARP_MATH(Real, f)                                                                  \
    inline void sincospi##f(Real x, Real* sine, Real* cosine) {                                \
        *sine = sinpi##f(x);                                                                   \
        *cosine = cospi##f(x);                                                                 \
    }                                                                                          \
    inline Real norm##f(int n, const Real* x) { return Real(__anywarp::length(n, x, false)); } \
    inline Real rnorm##f(int n, const Real* x) { return Real(__anywarp::length(n, x, true)); } \
    inline Real rhypot##f(Real a, Real b) {                                                    \
        Real parts[] = {a, b};                                                                 \
        return rnorm##f(2, parts);                                                             \
    }                                                                                          \
    ANYWARP_NORMS(Real, norm, f)                                                               \
    ANYWARP_NORMS(Real, rnorm, f)
#define ANYWARP_NORMS(Real, name, f)                          \
    inline Real name##3d##f(Real a, Real b, Real c) {         \
        Real parts[] = {a, b, c};                             \
        return name##f(3, parts);                             \
    }                                                         \
    inline Real name##4d##f(Real a, Real b, Real c, Real d) { \
        Real parts[] = {a, b, c, d};                          \
        return name##f(4, parts);                             \
    }
ANYWARP_MATH(double, )
ANYWARP_MATH(float, f)
#undef ANYWARP_MATH
#undef ANYWARP_NORMS

ANYWARP_FN void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
