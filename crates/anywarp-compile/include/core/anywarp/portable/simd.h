// Integer intrinsics that treat a word as four bytes or two halfwords, and the dot products and
// three-way minima and maxima that belong with them.
#ifndef ANYWARP_PORTABLE_SIMD_H
#define ANYWARP_PORTABLE_SIMD_H

#include <anywarp/base.h>

#if defined(ANYWARP_HIP)
#include <anywarp/amd/dot.h>
#endif

namespace __anywarp::simd {

template <class Part> ANYWARP_FN int part(u32 word, int index) {
    return Part(word >> (8 * sizeof(Part) * index));
}

template <class Part> ANYWARP_FN int saturate(int x) {
    constexpr int count = 1 << (8 * sizeof(Part)), lowest = Part(-1) < 0 ? -count / 2 : 0;
    return x < lowest ? lowest : x >= lowest + count ? lowest + count - 1 : x;
}

enum class op {
    add, add_sat, sub, sub_sat, distance, distance_sat, average, half_add, min, max,
    eq, ne, lt, le, gt, ge
};

// A comparison gives 0 or -1.
template <class Part> ANYWARP_FN int apply(op which, int a, int b) {
    switch (which) {
    case op::add: return a + b;
    case op::add_sat: return saturate<Part>(a + b);
    case op::sub: return a - b;
    case op::sub_sat: return saturate<Part>(a - b);
    case op::distance: return a < b ? b - a : a - b;
    case op::distance_sat: return saturate<Part>(a < b ? b - a : a - b);
    // A half rounds away from zero.
    case op::average: return (a + b + (a + b >= 0)) >> 1;
    case op::half_add: return (a + b) >> 1;
    case op::min: return a < b ? a : b;
    case op::max: return a < b ? b : a;
    case op::eq: return -(a == b);
    case op::ne: return -(a != b);
    case op::lt: return -(a < b);
    case op::le: return -(a <= b);
    case op::gt: return -(a > b);
    default: return -(a >= b);
    }
}

// Keeps the bits `keep` of each part's result.
template <class Part> ANYWARP_FN u32 each(op which, u32 a, u32 b, u32 keep = ~0u) {
    constexpr int bits = 8 * sizeof(Part);
    u32 word = 0;
    for (int i = 0; i < 32 / bits; i++) {
        u32 result = u32(apply<Part>(which, part<Part>(a, i), part<Part>(b, i)));
        word |= (result & keep & ((1u << bits) - 1)) << (bits * i);
    }
    return word;
}

template <class Part> ANYWARP_FN u32 total_distance(u32 a, u32 b) {
    u32 total = 0;
    for (int i = 0; i < int(4 / sizeof(Part)); i++) {
        total += apply<Part>(op::distance, part<Part>(a, i), part<Part>(b, i));
    }
    return total;
}

// The parts of `a` times as many bytes of `b`, starting at byte `first`.
template <class Part, class Byte> ANYWARP_FN u32 dot(u32 a, u32 b, int first, u32 total) {
#if defined(ANYWARP_HIP)
    if constexpr (sizeof(Part) == 1) return amd::dot4<(Part(-1) < 0), (Byte(-1) < 0)>(a, b, total);
#elif defined(ANYWARP_PTX_FOR_AMD)
    if constexpr (sizeof(Part) == 1) {
        if (Part(-1) < 0) asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(total) : "r"(a), "r"(b));
        if (Part(-1) > 0) asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(total) : "r"(a), "r"(b));
        return total;
    }
#endif
    for (int i = 0; i < int(4 / sizeof(Part)); i++) {
        total += u32(part<Part>(a, i) * part<Byte>(b, first + i));
    }
    return total;
}

} // namespace __anywarp::simd

#define ANYWARP_SIMD(name, Part, which, keep)                                       \
    ANYWARP_FN unsigned name(unsigned a, unsigned b) {                              \
        return __anywarp::simd::each<Part>(__anywarp::simd::op::which, a, b, keep); \
    }
#define ANYWARP_SIMD_UNARY(name, Part, which)                                 \
    ANYWARP_FN unsigned name(unsigned a) {                                    \
        return __anywarp::simd::each<Part>(__anywarp::simd::op::which, 0, a); \
    }
#define ANYWARP_SIMD_COMPARE(which, suffix, Part)         \
    ANYWARP_SIMD(__vcmp##which##suffix, Part, which, ~0u) \
    ANYWARP_SIMD(__vset##which##suffix, Part, which, 1u)
#define ANYWARP_SIMD_BY_SIGN(suffix, saturating, Part)           \
    ANYWARP_SIMD(__vadd##saturating, Part, add_sat, ~0u)         \
    ANYWARP_SIMD(__vsub##saturating, Part, sub_sat, ~0u)         \
    ANYWARP_SIMD(__vabsdiff##suffix, Part, distance, ~0u)        \
    ANYWARP_SIMD(__vavg##suffix, Part, average, ~0u)             \
    ANYWARP_SIMD(__vmin##suffix, Part, min, ~0u)                 \
    ANYWARP_SIMD(__vmax##suffix, Part, max, ~0u)                 \
    ANYWARP_SIMD_COMPARE(lt, suffix, Part)                       \
    ANYWARP_SIMD_COMPARE(le, suffix, Part)                       \
    ANYWARP_SIMD_COMPARE(gt, suffix, Part)                       \
    ANYWARP_SIMD_COMPARE(ge, suffix, Part)                       \
    ANYWARP_FN unsigned __vsad##suffix(unsigned a, unsigned b) { \
        return __anywarp::simd::total_distance<Part>(a, b);      \
    }
#define ANYWARP_SIMD_BY_COUNT(n, Signed, Unsigned)        \
    ANYWARP_SIMD_BY_SIGN(s##n, ss##n, Signed)             \
    ANYWARP_SIMD_BY_SIGN(u##n, us##n, Unsigned)           \
    ANYWARP_SIMD(__vadd##n, Unsigned, add, ~0u)           \
    ANYWARP_SIMD(__vsub##n, Unsigned, sub, ~0u)           \
    ANYWARP_SIMD(__vhaddu##n, Unsigned, half_add, ~0u)    \
    ANYWARP_SIMD_COMPARE(eq, n, Unsigned)                 \
    ANYWARP_SIMD_COMPARE(ne, n, Unsigned)                 \
    ANYWARP_SIMD_UNARY(__vabs##n, Signed, distance)       \
    ANYWARP_SIMD_UNARY(__vabsss##n, Signed, distance_sat) \
    ANYWARP_SIMD_UNARY(__vneg##n, Signed, sub)            \
    ANYWARP_SIMD_UNARY(__vnegss##n, Signed, sub_sat)
ANYWARP_SIMD_BY_COUNT(2, short, unsigned short)
ANYWARP_SIMD_BY_COUNT(4, signed char, unsigned char)
#undef ANYWARP_SIMD
#undef ANYWARP_SIMD_UNARY
#undef ANYWARP_SIMD_COMPARE
#undef ANYWARP_SIMD_BY_SIGN
#undef ANYWARP_SIMD_BY_COUNT

#define ANYWARP_DOT(name, Int, Part, Parts, Byte, Bytes, first)                   \
    ANYWARP_FN Int name(Int a, Int b, Int c) {                                    \
        return Int(__anywarp::simd::dot<Part, Byte>(a, b, first, c));             \
    }                                                                             \
    ANYWARP_FN Int name(Parts a, Bytes b, Int c) {                                \
        return name(__anywarp::bit_cast<Int>(a), __anywarp::bit_cast<Int>(b), c); \
    }
ANYWARP_DOT(__dp4a, int, signed char, char4, signed char, char4, 0)
ANYWARP_DOT(__dp4a, unsigned, unsigned char, uchar4, unsigned char, uchar4, 0)
ANYWARP_DOT(__dp2a_lo, int, short, short2, signed char, char4, 0)
ANYWARP_DOT(__dp2a_lo, unsigned, unsigned short, ushort2, unsigned char, uchar4, 0)
ANYWARP_DOT(__dp2a_hi, int, short, short2, signed char, char4, 2)
ANYWARP_DOT(__dp2a_hi, unsigned, unsigned short, ushort2, unsigned char, uchar4, 2)
#undef ANYWARP_DOT

// The dynamic-programming intrinsics. `pick` is the minimum or maximum of two words.
#define ANYWARP_DPX(m, type, Word, pick, add)                                                 \
    ANYWARP_FN Word __vi##m##3_##type(Word a, Word b, Word c) { return pick(pick(a, b), c); } \
    ANYWARP_FN Word __viadd##m##_##type(Word a, Word b, Word c) { return pick(add, c); }
#define ANYWARP_DPX_RELU(m, type, Word, pick, larger)                                         \
    ANYWARP_FN Word __vi##m##_##type##_relu(Word a, Word b) { return larger(pick(a, b), 0); } \
    ANYWARP_FN Word __vi##m##3_##type##_relu(Word a, Word b, Word c) {                        \
        return larger(__vi##m##3_##type(a, b, c), 0);                                         \
    }                                                                                         \
    ANYWARP_FN Word __viadd##m##_##type##_relu(Word a, Word b, Word c) {                      \
        return larger(__viadd##m##_##type(a, b, c), 0);                                       \
    }
#define ANYWARP_DPX_WHICH(m, type, Word, pick)                       \
    ANYWARP_FN Word __vib##m##_##type(Word a, Word b, bool* first) { \
        *first = pick(a, b) == a;                                    \
        return pick(a, b);                                           \
    }
#define ANYWARP_DPX_WHICH_PAIR(m, type, pick)                                              \
    ANYWARP_FN unsigned __vib##m##_##type(unsigned a, unsigned b, bool* high, bool* low) { \
        unsigned picked = pick(a, b);                                                      \
        *high = (picked ^ a) >> 16 == 0;                                                   \
        *low = (picked ^ a) << 16 == 0;                                                    \
        return picked;                                                                     \
    }
#define ANYWARP_DPX_ALL(m)                                      \
    ANYWARP_DPX(m, s32, int, m, int(unsigned(a) + unsigned(b))) \
    ANYWARP_DPX(m, u32, unsigned, m, a + b)                     \
    ANYWARP_DPX(m, s16x2, unsigned, __v##m##s2, __vadd2(a, b))  \
    ANYWARP_DPX(m, u16x2, unsigned, __v##m##u2, __vadd2(a, b))  \
    ANYWARP_DPX_RELU(m, s32, int, m, max)                       \
    ANYWARP_DPX_RELU(m, s16x2, unsigned, __v##m##s2, __vmaxs2)  \
    ANYWARP_DPX_WHICH(m, s32, int, m)                           \
    ANYWARP_DPX_WHICH(m, u32, unsigned, m)                      \
    ANYWARP_DPX_WHICH_PAIR(m, s16x2, __v##m##s2)                \
    ANYWARP_DPX_WHICH_PAIR(m, u16x2, __v##m##u2)
ANYWARP_DPX_ALL(min)
ANYWARP_DPX_ALL(max)
#undef ANYWARP_DPX
#undef ANYWARP_DPX_RELU
#undef ANYWARP_DPX_WHICH
#undef ANYWARP_DPX_WHICH_PAIR
#undef ANYWARP_DPX_ALL

#endif
