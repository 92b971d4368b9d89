// The elementary functions that CUDA adds to C's. Most float forms compute in double, which is
// simple and rounds well.
#ifndef ANYWARP_BUILTIN_MATH_H
#define ANYWARP_BUILTIN_MATH_H

#include <anywarp/base.h>

namespace __anywarp {

// sin(pi * (x + quarter_turns / 2)). The reduction is exact, so zeros land on the integers.
inline double sin_of_half_turns(double x, int quarter_turns) {
    double reduced = fmod(x, 2.0);
    if (reduced != reduced) return reduced;
    double quarters = rint(2 * reduced), angle = M_PI * (reduced - quarters / 2);
    int quadrant = int(quarters) + quarter_turns;
    double value = quadrant & 1 ? cos(angle) : sin(angle);
    if (value == 0) return quarter_turns ? 0.0 : copysign(0.0, x);
    return quadrant & 2 ? -value : value;
}

} // namespace __anywarp

// C23 has these too, and glibc supplies them from 2.41 and 2.42.
#if ANYWARP_GLIBC < 241
inline double sinpi(double x) { return __anywarp::sin_of_half_turns(x, 0); }
inline double cospi(double x) { return __anywarp::sin_of_half_turns(x, 1); }
inline float sinpif(float x) { return float(sinpi(x)); }
inline float cospif(float x) { return float(cospi(x)); }
#endif
#if ANYWARP_GLIBC < 242
ANYWARP_FN double rsqrt(double x) { return 1 / sqrt(x); }
ANYWARP_FN float rsqrtf(float x) {
#if defined(ANYWARP_PTX_FOR_AMD)
    asm("rsqrt.approx.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return 1 / sqrtf(x);
#endif
}
#endif

// glibc's cbrt can be several units out, so a step of Newton's method follows it.
inline double rcbrt(double x) {
    double root = 1 / cbrt(x);
    return isnormal(root) ? root + root * fma(-x * root * root, root, 1.0) / 3 : root;
}
inline float rcbrtf(float x) { return float(rcbrt(x)); }

// The float overloads of the functions that <cmath> doesn't overload. As templates they take only
// a float, so an integer argument finds the double form and isn't ambiguous.
namespace __anywarp {
template <class T> struct just_float {};
template <> struct just_float<float> {
    using type = float;
};
} // namespace __anywarp

#define ANYWARP_FLOAT_OVERLOAD(name)                                                  \
    template <class T> ANYWARP_FN typename __anywarp::just_float<T>::type name(T x) { \
        return name##f(x);                                                            \
    }
ANYWARP_FLOAT_OVERLOAD(rsqrt)
ANYWARP_FLOAT_OVERLOAD(rcbrt)
ANYWARP_FLOAT_OVERLOAD(sinpi)
ANYWARP_FLOAT_OVERLOAD(cospi)
ANYWARP_FLOAT_OVERLOAD(exp10)
ANYWARP_FLOAT_OVERLOAD(j0)
ANYWARP_FLOAT_OVERLOAD(j1)
ANYWARP_FLOAT_OVERLOAD(y0)
ANYWARP_FLOAT_OVERLOAD(y1)

ANYWARP_FN float jn(int order, float x) { return jnf(order, x); }
ANYWARP_FN float yn(int order, float x) { return ynf(order, x); }
ANYWARP_FN void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }

// In CUDA a float raised to an int stays a float. Squares and cubes are common enough to spare
// the call.
ANYWARP_FN float pow(float x, int n) {
    return n == 2 ? x * x : n == 3 ? float(double(x) * x * x) : float(pow(double(x), double(n)));
}

#endif
