// The C++ operators of a 16-bit family (see family.h).

#define ANYWARP_ARITHMETIC(T, op, function)                                     \
    ANYWARP_FN T operator op(const T& a, const T& b) { return function(a, b); } \
    ANYWARP_FN T& operator op##=(T & a, const T& b) { return a = function(a, b); }
#define ANYWARP_STEP(T, op, function, one)                            \
    ANYWARP_FN T& operator op(T & a) { return a = function(a, one); } \
    ANYWARP_FN T operator op(T& a, int) {                             \
        T old = a;                                                    \
        op a;                                                         \
        return old;                                                   \
    }
#define ANYWARP_RELATION(T, op, function) \
    ANYWARP_FN bool operator op(const T& a, const T& b) { return function(a, b); }
// For pairs, `two` is 2 and `both` is the b of the comparisons that must hold for both halves.
#define ANYWARP_OPERATORS(T, two, both, one)                      \
    ANYWARP_ARITHMETIC(T, +, __hadd##two)                         \
    ANYWARP_ARITHMETIC(T, -, __hsub##two)                         \
    ANYWARP_ARITHMETIC(T, *, __hmul##two)                         \
    ANYWARP_ARITHMETIC(T, /, __h##two##div)                       \
    ANYWARP_STEP(T, ++, __hadd##two, one)                         \
    ANYWARP_STEP(T, --, __hsub##two, one)                         \
    ANYWARP_FN T operator+(const T& a) { return a; }              \
    ANYWARP_FN T operator-(const T& a) { return __hneg##two(a); } \
    ANYWARP_RELATION(T, ==, __h##both##eq##two)                   \
    ANYWARP_RELATION(T, !=, __h##both##neu##two)                  \
    ANYWARP_RELATION(T, <, __h##both##lt##two)                    \
    ANYWARP_RELATION(T, <=, __h##both##le##two)                   \
    ANYWARP_RELATION(T, >, __h##both##gt##two)                    \
    ANYWARP_RELATION(T, >=, __h##both##ge##two)

#if defined(ANYWARP_H_OPERATORS)
ANYWARP_OPERATORS(ANYWARP_H, , , ANYWARP_H_NAME(__ushort_as_, )(ANYWARP_H_FORMAT::one))
#endif
#if defined(ANYWARP_H2_OPERATORS)
ANYWARP_OPERATORS(ANYWARP_H2, 2, b, ANYWARP_H_NAME(__float2, 2_rn)(1.0f))
#endif

#undef ANYWARP_ARITHMETIC
#undef ANYWARP_STEP
#undef ANYWARP_RELATION
#undef ANYWARP_OPERATORS
