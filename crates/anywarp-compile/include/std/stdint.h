// <stdint.h> for run-time compilers, with the types of 64-bit Linux.
#ifndef ANYWARP_STD_STDINT_H
#define ANYWARP_STD_STDINT_H

#include <anywarp/libcudacxx.h>
#include <limits.h>

// libcu++ defines these types globally too, but from `long long`, and the two definitions must agree.
#if ANYWARP_HAS_LIBCUDACXX
#define ANYWARP_INT64 long long
#define ANYWARP_FAST16 short
#define ANYWARP_FAST32 int
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL

#if defined(ANYWARP_CUDA)
// Code for nvcc takes int64_t for long and uint64_t for size_t, and mixes them freely.
#define ANYWARP_MIXED(T, A, B)                                          \
    template <class = void> T min(A a, B b) { return min((T)a, (T)b); } \
    template <class = void> T max(A a, B b) { return max((T)a, (T)b); }
#define ANYWARP_EITHER_WAY(T, A, B) ANYWARP_MIXED(T, A, B) ANYWARP_MIXED(T, B, A)
ANYWARP_EITHER_WAY(long long, long long, long)
ANYWARP_EITHER_WAY(unsigned long long, long long, unsigned long)
ANYWARP_EITHER_WAY(unsigned long long, unsigned long long, long)
ANYWARP_EITHER_WAY(unsigned long long, unsigned long long, unsigned long)
#undef ANYWARP_MIXED
#undef ANYWARP_EITHER_WAY
#endif
#else
#define ANYWARP_INT64 long
#define ANYWARP_FAST16 long
#define ANYWARP_FAST32 long
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL
#endif

#define ANYWARP_INTEGERS(name, Int) \
    using name = signed Int;        \
    using u##name = unsigned Int;   \
    namespace std {                 \
    using ::name;                   \
    using ::u##name;                \
    }
ANYWARP_INTEGERS(int8_t, char)
ANYWARP_INTEGERS(int16_t, short)
ANYWARP_INTEGERS(int32_t, int)
ANYWARP_INTEGERS(int64_t, ANYWARP_INT64)
ANYWARP_INTEGERS(int_least8_t, char)
ANYWARP_INTEGERS(int_least16_t, short)
ANYWARP_INTEGERS(int_least32_t, int)
ANYWARP_INTEGERS(int_least64_t, ANYWARP_INT64)
ANYWARP_INTEGERS(int_fast8_t, char)
ANYWARP_INTEGERS(int_fast16_t, ANYWARP_FAST16)
ANYWARP_INTEGERS(int_fast32_t, ANYWARP_FAST32)
ANYWARP_INTEGERS(int_fast64_t, ANYWARP_INT64)
ANYWARP_INTEGERS(intptr_t, ANYWARP_INT64)
ANYWARP_INTEGERS(intmax_t, ANYWARP_INT64)
#undef ANYWARP_INTEGERS
#undef ANYWARP_INT64
#undef ANYWARP_FAST16
#undef ANYWARP_FAST32

#define INT8_C(value) value
#define INT16_C(value) value
#define INT32_C(value) value
#define UINT8_C(value) value
#define UINT16_C(value) value
#define UINT32_C(value) value##U
#define INTMAX_C(value) INT64_C(value)
#define UINTMAX_C(value) UINT64_C(value)

#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN (-INT64_MAX - 1)
#define INT64_MAX INT64_C(9223372036854775807)
#define UINT64_MAX UINT64_C(18446744073709551615)
#define INTPTR_MIN INT64_MIN
#define INTPTR_MAX INT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTMAX_MIN INT64_MIN
#define INTMAX_MAX INT64_MAX
#define UINTMAX_MAX UINT64_MAX
#define PTRDIFF_MIN LONG_MIN
#define PTRDIFF_MAX LONG_MAX
#define SIZE_MAX ULONG_MAX

#endif
