// CUDA's vector types, with NVIDIA's sizes and alignments, and their `make_` functions.
#ifndef ANYWARP_BUILTIN_VECTOR_TYPES_H
#define ANYWARP_BUILTIN_VECTOR_TYPES_H

#include <anywarp/base.h>

#define ANYWARP_VECTOR4(name, T, alignment) \
    struct alignas(alignment) name {        \
        T x, y, z, w;                       \
    };                                      \
    ANYWARP_FN constexpr name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }

#define ANYWARP_VECTORS_BUT_3(name, T)                                       \
    struct name##1 {                                                         \
        T x;                                                                 \
    };                                                                       \
    struct alignas(2 * sizeof(T)) name##2 {                                  \
        T x, y;                                                              \
    };                                                                       \
    ANYWARP_FN constexpr name##1 make_##name##1(T x) { return {x}; }         \
    ANYWARP_FN constexpr name##2 make_##name##2(T x, T y) { return {x, y}; } \
    ANYWARP_VECTOR4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

#define ANYWARP_VECTORS(name, T)   \
    ANYWARP_VECTORS_BUT_3(name, T) \
    struct name##3 {               \
        T x, y, z;                 \
    };                             \
    ANYWARP_FN constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }

// CUDA 13 names the alignment of the vectors of 32 bytes.
#define ANYWARP_WIDE_VECTORS(name, T)   \
    ANYWARP_VECTORS(name, T)            \
    ANYWARP_VECTOR4(name##4_16a, T, 16) \
    ANYWARP_VECTOR4(name##4_32a, T, 32)

ANYWARP_VECTORS(char, signed char)
ANYWARP_VECTORS(uchar, unsigned char)
ANYWARP_VECTORS(short, short)
ANYWARP_VECTORS(ushort, unsigned short)
ANYWARP_VECTORS(int, int)
ANYWARP_VECTORS(float, float)
ANYWARP_WIDE_VECTORS(long, long)
ANYWARP_WIDE_VECTORS(ulong, unsigned long)
ANYWARP_WIDE_VECTORS(longlong, long long)
ANYWARP_WIDE_VECTORS(ulonglong, unsigned long long)
ANYWARP_WIDE_VECTORS(double, double)

// uint3 is the engine's, since it is the type of threadIdx.
ANYWARP_VECTORS_BUT_3(uint, unsigned)
ANYWARP_FN constexpr uint3 make_uint3(unsigned x, unsigned y, unsigned z) { return {x, y, z}; }

#undef ANYWARP_VECTOR4
#undef ANYWARP_VECTORS_BUT_3
#undef ANYWARP_VECTORS
#undef ANYWARP_WIDE_VECTORS

#endif
