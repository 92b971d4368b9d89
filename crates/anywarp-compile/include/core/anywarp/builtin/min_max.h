// CUDA's global `min` and `max`. A signed and an unsigned argument compare as unsigned, and a
// floating-point NaN loses to a number.
#ifndef ANYWARP_BUILTIN_MIN_MAX_H
#define ANYWARP_BUILTIN_MIN_MAX_H

#include <anywarp/base.h>

#define ANYWARP_PICK(prefix, T, A, B)                                        \
    ANYWARP_FN T prefix##min(A a, B b) { return (T)b < (T)a ? (T)b : (T)a; } \
    ANYWARP_FN T prefix##max(A a, B b) { return (T)a < (T)b ? (T)b : (T)a; }
#define ANYWARP_PICK_INTEGERS(T)                       \
    ANYWARP_PICK(, T, T, T)                            \
    ANYWARP_PICK(, unsigned T, unsigned T, unsigned T) \
    ANYWARP_PICK(, unsigned T, T, unsigned T)          \
    ANYWARP_PICK(, unsigned T, unsigned T, T)
#define ANYWARP_PICK_REALS(T, A, B, suffix)                         \
    ANYWARP_FN T min(A a, B b) { return fmin##suffix(T(a), T(b)); } \
    ANYWARP_FN T max(A a, B b) { return fmax##suffix(T(a), T(b)); }

ANYWARP_PICK_INTEGERS(int)
ANYWARP_PICK_INTEGERS(long)
ANYWARP_PICK_INTEGERS(long long)
ANYWARP_PICK(u, unsigned, unsigned, unsigned)
ANYWARP_PICK(ll, long long, long long, long long)
ANYWARP_PICK(ull, unsigned long long, unsigned long long, unsigned long long)
ANYWARP_PICK_REALS(float, float, float, f)
ANYWARP_PICK_REALS(double, double, double, )
ANYWARP_PICK_REALS(double, float, double, )
ANYWARP_PICK_REALS(double, double, float, )

#undef ANYWARP_PICK
#undef ANYWARP_PICK_INTEGERS
#undef ANYWARP_PICK_REALS

#endif
