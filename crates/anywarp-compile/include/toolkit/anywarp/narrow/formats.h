// The half and bfloat16 formats: the software forms, replaced by instructions where there are any.
#ifndef ANYWARP_NARROW_FORMATS_H
#define ANYWARP_NARROW_FORMATS_H

#include <anywarp/narrow/software.h>

#if defined(ANYWARP_HIP)
#include <anywarp/amd/halves.h>
#endif

namespace __anywarp {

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
#define ANYWARP_PTX_PICK(name, type)                                \
    ANYWARP_PTX_BINARY_ON(name, u16, "h", #name "." type)           \
    ANYWARP_PTX_BINARY_ON(name##2, u32, "r", #name "." type "x2")   \
    ANYWARP_PTX_BINARY_ON(name##_nan, u16, "h", #name ".NaN." type) \
    ANYWARP_PTX_BINARY_ON(name##_nan2, u32, "r", #name ".NaN." type "x2")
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

#if defined(ANYWARP_HIP)

struct half_format : sixteen_bits<half_format>, amd::halves {
    static constexpr u16 one = 0x3c00, infinity = 0x7c00;

    using halves::encode, halves::decode, halves::fma, halves::fma2;
    using halves::add, halves::add2, halves::add_rn, halves::add_rn2;
    using halves::sub, halves::sub2, halves::sub_rn, halves::sub_rn2;
    using halves::mul, halves::mul2, halves::mul_rn, halves::mul_rn2;
    using halves::min, halves::min2, halves::max, halves::max2;
    using halves::sqrt, halves::exp, halves::exp2, halves::log2;
};

#else

struct half_format : sixteen_bits<half_format> {
    static constexpr u16 one = 0x3c00, infinity = 0x7c00;

#if ANYWARP_SM
    ANYWARP_PTX_ENCODE("f16")
    static ANYWARP_FN float decode(u16 bits) {
        float x;
        asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
        return x;
    }
    // The fast quotient's error is far below half's last place, and its range far wider.
    static ANYWARP_FN u16 div(u16 a, u16 b) { return encode(__fdividef(decode(a), decode(b))); }
// Where the processor has arithmetic on halves, its own conversions aren't used: a compiler would see
// through them, and fuse a product and a sum that must each be rounded.
#elif defined(__aarch64__) && !defined(__ARM_FEATURE_FP16_SCALAR_ARITHMETIC)
    static ANYWARP_FN u16 encode(float x) {
        const __fp16 near = x;
        return __builtin_bit_cast(u16, near);
    }
    static ANYWARP_FN float decode(u16 bits) { return __builtin_bit_cast(__fp16, bits); }
#elif defined(__FLT16_MAX__) && defined(__F16C__) && !defined(__AVX512FP16__)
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
    ANYWARP_PTX_PICK(min, "f16")
    ANYWARP_PTX_PICK(max, "f16")
#endif
};

#endif

struct bfloat16_format : sixteen_bits<bfloat16_format> {
    static constexpr u16 one = 0x3f80, infinity = 0x7f80;

    static ANYWARP_FN float decode(u16 bits) { return bit_cast<float>(u32(bits) << 16); }
#if ANYWARP_SM >= 800
    ANYWARP_PTX_ENCODE("bf16")
    ANYWARP_PTX_ENCODE2("bf16")
    ANYWARP_PTX_PICK(min, "bf16")
    ANYWARP_PTX_PICK(max, "bf16")
    ANYWARP_PTX_FMA(fma, u16, "h", "bf16")
    ANYWARP_PTX_FMA(fma2, u32, "r", "bf16x2")
#elif defined(__gfx950__)
    static ANYWARP_FN u16 encode(float x) { return bit_cast<u16>(__bf16(x)); }
#else
    static ANYWARP_FN u16 encode(float x) {
        u32 bits = bit_cast<u32>(x), rounded = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
        return u16((bits & 0x7fffffff) > 0x7f800000 ? +nan : rounded);
    }
#endif
#if defined(ANYWARP_HIP)
    static ANYWARP_FN u16 min(u16 a, u16 b) { return bit_cast<u32>(fminf(decode(a), decode(b))) >> 16; }
    static ANYWARP_FN u16 max(u16 a, u16 b) { return bit_cast<u32>(fmaxf(decode(a), decode(b))) >> 16; }
    // Of the floats on either side, the odd one rounds as the exact result does.
    static ANYWARP_FN u16 fma(u16 a, u16 b, u16 c) {
        float below = __fmaf_rd(decode(a), decode(b), decode(c));
        float above = __fmaf_ru(decode(a), decode(b), decode(c));
        return encode(bit_cast<u32>(below) & 1 ? below : above);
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
#undef ANYWARP_PTX_PICK
#undef ANYWARP_PTX_FMA
#undef ANYWARP_PTX_ATOMIC
#undef ANYWARP_PTX_ENCODE
#undef ANYWARP_PTX_ENCODE2

} // namespace __anywarp

#endif
