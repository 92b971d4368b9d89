// Complex numbers as pairs of floats or doubles, with C-style functions.
#ifndef ANYWARP_CUCOMPLEX_H
#define ANYWARP_CUCOMPLEX_H

#include <anywarp/base.h>

using cuFloatComplex = float2;
using cuDoubleComplex = double2;
using cuComplex = cuFloatComplex;

#define ANYWARP_COMPLEX(C, Real, f)                                                             \
    ANYWARP_FN C make_##C(Real re, Real im) { return {re, im}; }                                \
    ANYWARP_FN Real cuCreal##f(C z) { return z.x; }                                             \
    ANYWARP_FN Real cuCimag##f(C z) { return z.y; }                                             \
    ANYWARP_FN Real cuCabs##f(C z) { return hypot##f(z.x, z.y); }                               \
    ANYWARP_FN C cuConj##f(C z) { return {z.x, -z.y}; }                                         \
    ANYWARP_FN C cuCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; }                         \
    ANYWARP_FN C cuCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; }                         \
    ANYWARP_FN C cuCmul##f(C a, C b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
    ANYWARP_FN C cuCfma##f(C a, C b, C c) {                                                     \
        return {a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x};                      \
    }                                                                                           \
    /* Scaling the divisor to about 1 keeps its square in range. */                             \
    ANYWARP_FN C cuCdiv##f(C a, C b) {                                                          \
        Real scale = fmax##f(fabs##f(b.x), fabs##f(b.y));                                       \
        C unit = {b.x / scale, -b.y / scale};                                                   \
        C top = cuCmul##f({a.x / scale, a.y / scale}, unit);                                    \
        Real bottom = unit.x * unit.x + unit.y * unit.y;                                        \
        return {top.x / bottom, top.y / bottom};                                                \
    }
ANYWARP_COMPLEX(cuFloatComplex, float, f)
ANYWARP_COMPLEX(cuDoubleComplex, double, )
#undef ANYWARP_COMPLEX

ANYWARP_FN cuComplex make_cuComplex(float re, float im) { return {re, im}; }
ANYWARP_FN cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return {z.x, z.y}; }
ANYWARP_FN cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
    return {float(z.x), float(z.y)};
}

#endif
