// The names for `isnan` and its kin that CUDA shares with glibc, where the reference engine finds them.
#pragma once

#define ANYWARP_CLASSES(T, suffix)                                    \
    ANYWARP_FN int __isnan##suffix(T x) { return isnan(x); }          \
    ANYWARP_FN int __isinf##suffix(T x) { return isinf(x); }          \
    ANYWARP_FN int __finite##suffix(T x) { return isfinite(x); }      \
    ANYWARP_FN int __signbit##suffix(T x) { return signbit(x); }
ANYWARP_CLASSES(double, )
ANYWARP_CLASSES(float, f)
#undef ANYWARP_CLASSES
