/* `cuComplex.h` for plain C. The device library's is C++. */
#pragma once

#include <cuda_runtime.h>
#include <math.h>

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define ANYWARP_COMPLEX(C, Real, f)                                                                  \
    static inline C make_##C(Real re, Real im) { C z = {re, im}; return z; }                         \
    static inline Real cuCreal##f(C z) { return z.x; }                                               \
    static inline Real cuCimag##f(C z) { return z.y; }                                               \
    static inline Real cuCabs##f(C z) { return hypot##f(z.x, z.y); }                                 \
    static inline C cuConj##f(C z) { return make_##C(z.x, -z.y); }                                   \
    static inline C cuCadd##f(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); }                   \
    static inline C cuCsub##f(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); }                   \
    static inline C cuCmul##f(C a, C b) { return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); } \
    static inline C cuCfma##f(C a, C b, C c) { return cuCadd##f(cuCmul##f(a, b), c); }               \
    /* Scaling the divisor to about 1 keeps its square in range. */                                  \
    static inline C cuCdiv##f(C a, C b) {                                                            \
        Real scale = fmax##f(fabs##f(b.x), fabs##f(b.y));                                            \
        C unit = make_##C(b.x / scale, -b.y / scale);                                                \
        C top = cuCmul##f(make_##C(a.x / scale, a.y / scale), unit);                                 \
        Real bottom = unit.x * unit.x + unit.y * unit.y;                                             \
        return make_##C(top.x / bottom, top.y / bottom);                                             \
    }
ANYWARP_COMPLEX(cuFloatComplex, float, f)
ANYWARP_COMPLEX(cuDoubleComplex, double, )
#undef ANYWARP_COMPLEX

static inline cuComplex make_cuComplex(float re, float im) { return make_cuFloatComplex(re, im); }
static inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return make_cuDoubleComplex(z.x, z.y); }
static inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return make_cuComplex((float)z.x, (float)z.y); }
