// HIP's names for the complex numbers of <cuComplex.h>.
#ifndef ANYWARP_HIP_COMPLEX_H
#define ANYWARP_HIP_COMPLEX_H

#include <cuComplex.h>
#include <hip/hip_runtime.h>

using hipFloatComplex = cuFloatComplex;
using hipDoubleComplex = cuDoubleComplex;
using hipComplex = cuComplex;

#define ANYWARP_COMPLEX(C, Real, f)                                     \
    ANYWARP_FN C make_##C(Real re, Real im) { return {re, im}; }        \
    ANYWARP_FN Real hipCreal##f(C z) { return z.x; }                    \
    ANYWARP_FN Real hipCimag##f(C z) { return z.y; }                    \
    ANYWARP_FN Real hipCabs##f(C z) { return cuCabs##f(z); }            \
    ANYWARP_FN Real hipCsqabs##f(C z) { return z.x * z.x + z.y * z.y; } \
    ANYWARP_FN C hipConj##f(C z) { return cuConj##f(z); }               \
    ANYWARP_FN C hipCadd##f(C a, C b) { return cuCadd##f(a, b); }       \
    ANYWARP_FN C hipCsub##f(C a, C b) { return cuCsub##f(a, b); }       \
    ANYWARP_FN C hipCmul##f(C a, C b) { return cuCmul##f(a, b); }       \
    ANYWARP_FN C hipCdiv##f(C a, C b) { return cuCdiv##f(a, b); }       \
    ANYWARP_FN C hipCfma##f(C a, C b, C c) { return cuCfma##f(a, b, c); }
ANYWARP_COMPLEX(hipFloatComplex, float, f)
ANYWARP_COMPLEX(hipDoubleComplex, double, )
#undef ANYWARP_COMPLEX

ANYWARP_FN hipComplex make_hipComplex(float re, float im) { return {re, im}; }
ANYWARP_FN hipDoubleComplex hipComplexFloatToDouble(hipFloatComplex z) { return {z.x, z.y}; }
ANYWARP_FN hipFloatComplex hipComplexDoubleToFloat(hipDoubleComplex z) {
    return {float(z.x), float(z.y)};
}

#endif
