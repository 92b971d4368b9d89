// The encodings of the floating-point formats narrower than float, and their basic arithmetic.
// The software paths have no branches, so that loops over threads vectorise.
#ifndef ANYWARP_NARROW_FORMATS_H
#define ANYWARP_NARROW_FORMATS_H

#include <anywarp/portable/rounding.h>

namespace __anywarp {

// The magnitudes of a format with an exponent range narrower than float's.
template <int Mantissa, int Bias> struct small_magnitude {
    static constexpr int shift = 23 - Mantissa;
    static constexpr u32 rebias = u32(127 - Bias) << 23;
    static constexpr u32 least_normal = rebias + (1u << 23);

    // Rounds to nearest even, with no upper limit: the caller deals with overflow.
    static ANYWARP_FN u32 encode(u32 float_bits) {
        u32 even = float_bits >> shift & 1;
        u32 normal = (float_bits - rebias + (1u << (shift - 1)) - 1 + even) >> shift;
        // Adding a float whose last place is the subnormals' spacing makes the adder round.
        constexpr u32 anchor = least_normal + (u32(shift) << 23);
        u32 subnormal =
            bit_cast<u32>(bit_cast<float>(float_bits) + bit_cast<float>(anchor)) - anchor;
        return float_bits < least_normal ? subnormal : normal;
    }

    // Takes every encoding for a finite one.
    static ANYWARP_FN u32 decode(u32 bits) {
        u32 aligned = bits << shift;
        float subnormal = bit_cast<float>(aligned + least_normal) - bit_cast<float>(+least_normal);
        return bits >> Mantissa ? aligned + rebias : bit_cast<u32>(subnormal);
    }
};

// What the two 16-bit formats share. float has more than twice their precision, so computing in
// float and rounding again gives the correctly rounded result.
template <class Format> struct sixteen_bits {
    static constexpr u16 nan = 0x7fff;

    static ANYWARP_FN u16 round(float x, rounding mode) {
        u16 nearest = Format::encode(x);
        if (mode == rounding::rn) return nearest;
        return from_nearest(nearest, Format::decode(nearest), x, mode);
    }
    static ANYWARP_FN u16 round(double x, rounding mode) {
        return round(double_to_float(x, rounding::odd), mode);
    }
    template <class Int> static ANYWARP_FN u16 round(Int x, rounding mode) {
        bool exact = sizeof(Int) <= 2;
        return round(integer_to_real<float>(x, exact ? rounding::rn : rounding::odd), mode);
    }

    static ANYWARP_FN u16 add(u16 a, u16 b) {
        return Format::encode(Format::decode(a) + Format::decode(b));
    }
    static ANYWARP_FN u16 sub(u16 a, u16 b) {
        return Format::encode(Format::decode(a) - Format::decode(b));
    }
    static ANYWARP_FN u16 mul(u16 a, u16 b) {
        return Format::encode(Format::decode(a) * Format::decode(b));
    }
    static ANYWARP_FN u16 add_rn(u16 a, u16 b) { return add(a, b); }
    static ANYWARP_FN u16 sub_rn(u16 a, u16 b) { return sub(a, b); }
    static ANYWARP_FN u16 mul_rn(u16 a, u16 b) { return mul(a, b); }

    // The product is exact in double. The sum may not be, so its error decides the last bit.
    static ANYWARP_FN u16 fma(u16 a, u16 b, u16 c) {
        double product = double(Format::decode(a)) * Format::decode(b), addend = Format::decode(c);
        double sum = product + addend, part = sum - product;
        double error = (product - (sum - part)) + (addend - part);
        bool overshot = sum < 0 ? error > 0 : error < 0;
        u64 odd = (bit_cast<u64>(sum) - overshot) | u64((error < 0) | (error > 0));
        return round(bit_cast<double>(odd), rounding::rn);
    }

#define ANYWARP_ON_PAIRS(name)                                                           \
    static ANYWARP_FN u32 name##2(u32 a, u32 b) {                                        \
        return Format::name(u16(a), u16(b)) | u32(Format::name(a >> 16, b >> 16)) << 16; \
    }
    ANYWARP_ON_PAIRS(add)
    ANYWARP_ON_PAIRS(sub)
    ANYWARP_ON_PAIRS(mul)
    ANYWARP_ON_PAIRS(add_rn)
    ANYWARP_ON_PAIRS(sub_rn)
    ANYWARP_ON_PAIRS(mul_rn)
#undef ANYWARP_ON_PAIRS

    static ANYWARP_FN u32 fma2(u32 a, u32 b, u32 c) {
        return Format::fma(a, b, c) | u32(Format::fma(a >> 16, b >> 16, c >> 16)) << 16;
    }
    static ANYWARP_FN u32 encode2(float low, float high) {
        return Format::encode(low) | u32(Format::encode(high)) << 16;
    }

    static ANYWARP_FN u16 atomic_add(u16* address, u16 x) {
        return atomic_update(address, [x](u16 old) { return Format::add(old, x); });
    }
    static ANYWARP_FN u32 atomic_add2(u32* address, u32 x) {
        return atomic_update(address, [x](u32 old) { return Format::add2(old, x); });
    }
};

// Members of a format that replace the software ones with NVIDIA's instructions. Without `.rn`
// the assembler may fuse a product and a sum, as it does with the toolkit's headers.
#define ANYWARP_PTX_BINARY_ON(name, Bits, reg, instruction)                 \
    static ANYWARP_FN Bits name(Bits a, Bits b) {                           \
        Bits result;                                                        \
        asm(instruction " %0, %1, %2;" : "=" reg(result) : reg(a), reg(b)); \
        return result;                                                      \
    }
#define ANYWARP_PTX_BINARY(name, type)                            \
    ANYWARP_PTX_BINARY_ON(name, u16, "h", #name "." type)         \
    ANYWARP_PTX_BINARY_ON(name##2, u32, "r", #name "." type "x2") \
    ANYWARP_PTX_BINARY_ON(name##_rn, u16, "h", #name ".rn." type) \
    ANYWARP_PTX_BINARY_ON(name##_rn2, u32, "r", #name ".rn." type "x2")
#define ANYWARP_PTX_FMA(name, Bits, reg, type)                                             \
    static ANYWARP_FN Bits name(Bits a, Bits b, Bits c) {                                  \
        Bits result;                                                                       \
        asm("fma.rn." type " %0, %1, %2, %3;" : "=" reg(result) : reg(a), reg(b), reg(c)); \
        return result;                                                                     \
    }
#define ANYWARP_PTX_ATOMIC(name, Bits, reg, type)            \
    static ANYWARP_FN Bits name(Bits* address, Bits x) {     \
        Bits old;                                            \
        asm volatile("atom.add.noftz." type " %0, [%1], %2;" \
                     : "=" reg(old)                          \
                     : "l"(address), reg(x)                  \
                     : "memory");                            \
        return old;                                          \
    }
#define ANYWARP_PTX_ENCODE(type)                                  \
    static ANYWARP_FN u16 encode(float x) {                       \
        u16 bits;                                                 \
        asm("cvt.rn." type ".f32 %0, %1;" : "=h"(bits) : "f"(x)); \
        return bits;                                              \
    }
#define ANYWARP_PTX_ENCODE2(type)                                                    \
    static ANYWARP_FN u32 encode2(float low, float high) {                           \
        u32 bits;                                                                    \
        asm("cvt.rn." type "x2.f32 %0, %1, %2;" : "=r"(bits) : "f"(high), "f"(low)); \
        return bits;                                                                 \
    }

struct half_format : sixteen_bits<half_format> {
    static constexpr u16 one = 0x3c00, infinity = 0x7c00;

#if ANYWARP_SM
    ANYWARP_PTX_ENCODE("f16")
    static ANYWARP_FN float decode(u16 bits) {
        float x;
        asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
        return x;
    }
#elif defined(ANYWARP_CPU) && defined(__FLT16_MAX__) && (defined(__F16C__) || defined(__aarch64__))
    static ANYWARP_FN u16 encode(float x) { return bit_cast<u16>(_Float16(x)); }
    static ANYWARP_FN float decode(u16 bits) { return bit_cast<_Float16>(bits); }
#else
    static ANYWARP_FN u16 encode(float x) {
        u32 bits = bit_cast<u32>(x), magnitude = bits & 0x7fffffff;
        u32 rounded = small_magnitude<10, 15>::encode(magnitude);
        u32 number = (rounded < infinity ? rounded : +infinity) | (bits >> 16 & 0x8000);
        return u16(magnitude > 0x7f800000 ? +nan : number);
    }
    static ANYWARP_FN float decode(u16 bits) {
        u32 magnitude = bits & 0x7fffu, special = magnitude >= infinity ? 0x7f800000 : 0;
        u32 sign = u32(bits & 0x8000) << 16;
        return bit_cast<float>(small_magnitude<10, 15>::decode(magnitude) | special | sign);
    }
#endif
#if ANYWARP_SM >= 530
    ANYWARP_PTX_BINARY(add, "f16")
    ANYWARP_PTX_BINARY(sub, "f16")
    ANYWARP_PTX_BINARY(mul, "f16")
    ANYWARP_PTX_FMA(fma, u16, "h", "f16")
    ANYWARP_PTX_FMA(fma2, u32, "r", "f16x2")
#endif
#if ANYWARP_SM >= 700
    ANYWARP_PTX_ATOMIC(atomic_add, u16, "h", "f16")
    ANYWARP_PTX_ATOMIC(atomic_add2, u32, "r", "f16x2")
#endif
#if ANYWARP_SM >= 800
    ANYWARP_PTX_ENCODE2("f16")
#endif
};

struct bfloat16_format : sixteen_bits<bfloat16_format> {
    static constexpr u16 one = 0x3f80, infinity = 0x7f80;

    static ANYWARP_FN float decode(u16 bits) { return bit_cast<float>(u32(bits) << 16); }
#if ANYWARP_SM >= 800
    ANYWARP_PTX_ENCODE("bf16")
    ANYWARP_PTX_ENCODE2("bf16")
    ANYWARP_PTX_FMA(fma, u16, "h", "bf16")
    ANYWARP_PTX_FMA(fma2, u32, "r", "bf16x2")
#else
    static ANYWARP_FN u16 encode(float x) {
        u32 bits = bit_cast<u32>(x), rounded = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
        return u16((bits & 0x7fffffff) > 0x7f800000 ? +nan : rounded);
    }
#endif
#if ANYWARP_SM >= 900
    ANYWARP_PTX_BINARY(add, "bf16")
    ANYWARP_PTX_BINARY(sub, "bf16")
    ANYWARP_PTX_BINARY(mul, "bf16")
    ANYWARP_PTX_ATOMIC(atomic_add, u16, "h", "bf16")
    ANYWARP_PTX_ATOMIC(atomic_add2, u32, "r", "bf16x2")
#endif
};

#undef ANYWARP_PTX_BINARY_ON
#undef ANYWARP_PTX_BINARY
#undef ANYWARP_PTX_FMA
#undef ANYWARP_PTX_ATOMIC
#undef ANYWARP_PTX_ENCODE
#undef ANYWARP_PTX_ENCODE2

} // namespace __anywarp

#endif
