// CUDA's fast approximations, which on the CPU are at least as accurate as on a GPU.
#ifndef ANYWARP_BUILTIN_FLOAT_INTRINSICS_H
#define ANYWARP_BUILTIN_FLOAT_INTRINSICS_H

#include <anywarp/builtin/elementary.h>

ANYWARP_FN float __fdividef(float a, float b) { return a / b; }

// glibc declares these names, with C linkage, but doesn't export them.
extern "C" {
ANYWARP_FN float __expf(float x) noexcept { return expf(x); }
ANYWARP_FN float __exp10f(float x) noexcept { return exp10f(x); }
ANYWARP_FN float __logf(float x) noexcept { return logf(x); }
ANYWARP_FN float __log2f(float x) noexcept { return log2f(x); }
ANYWARP_FN float __log10f(float x) noexcept { return log10f(x); }
ANYWARP_FN float __powf(float x, float y) noexcept { return powf(x, y); }
ANYWARP_FN float __sinf(float x) noexcept {
    return __anywarp::elementary::sine_of_turns(x * (M_1_PI / 2));
}
ANYWARP_FN float __cosf(float x) noexcept {
    return __anywarp::elementary::sine_of_turns(x * (M_1_PI / 2) + 0.25);
}
ANYWARP_FN float __tanf(float x) noexcept { return tanf(x); }
ANYWARP_FN float __tanhf(float x) noexcept { return tanhf(x); }
ANYWARP_FN void __sincosf(float x, float* sine, float* cosine) noexcept {
    *sine = __sinf(x);
    *cosine = __cosf(x);
}
}

#endif
