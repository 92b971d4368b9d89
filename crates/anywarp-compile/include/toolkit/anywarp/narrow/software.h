// Encoding and basic arithmetic for the floating-point formats narrower than float, on any
// target. It is all selects and no branches, so that loops over threads vectorise.
#ifndef ANYWARP_NARROW_SOFTWARE_H
#define ANYWARP_NARROW_SOFTWARE_H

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
        // An integer that float would round is far beyond half's range.
        bool exact = sizeof(Int) <= 2 || Format::infinity == 0x7c00;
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

    static ANYWARP_FN u16 div(u16 a, u16 b) {
        return Format::encode(Format::decode(a) / Format::decode(b));
    }

#define ANYWARP_THROUGH_FLOAT(name, result) \
    static ANYWARP_FN u16 name(u16 bits) {  \
        float x = Format::decode(bits);     \
        return Format::encode(result);      \
    }
    ANYWARP_THROUGH_FLOAT(trunc, truncf(x))
    ANYWARP_THROUGH_FLOAT(ceil, ceilf(x))
    ANYWARP_THROUGH_FLOAT(floor, floorf(x))
    ANYWARP_THROUGH_FLOAT(rint, rintf(x))
    ANYWARP_THROUGH_FLOAT(sqrt, sqrtf(x))
#if defined(ANYWARP_HOST)
    ANYWARP_THROUGH_FLOAT(rsqrt, 1 / sqrtf(x))
#else
    ANYWARP_THROUGH_FLOAT(rsqrt, rsqrtf(x))
#endif
    ANYWARP_THROUGH_FLOAT(rcp, 1.0f / x)
    ANYWARP_THROUGH_FLOAT(exp, expf(x))
    ANYWARP_THROUGH_FLOAT(exp2, exp2f(x))
    ANYWARP_THROUGH_FLOAT(exp10, exp10f(x))
    ANYWARP_THROUGH_FLOAT(log, logf(x))
    ANYWARP_THROUGH_FLOAT(log2, log2f(x))
    ANYWARP_THROUGH_FLOAT(log10, log10f(x))
    ANYWARP_THROUGH_FLOAT(sin, sinf(x))
    ANYWARP_THROUGH_FLOAT(cos, cosf(x))
#undef ANYWARP_THROUGH_FLOAT

    static ANYWARP_FN bool is_nan(u16 bits) { return (bits & 0x7fff) > Format::infinity; }
    // An integer that orders as the value does, with -0 below +0.
    static ANYWARP_FN int rank(u16 bits) { return bits & 0x8000 ? 0x7fff - bits : bits; }

    // The plain form prefers a number to a NaN, and the `_nan` form a NaN.
#define ANYWARP_PICK(name, beats)                                             \
    static ANYWARP_FN u16 name(u16 a, u16 b) {                                \
        return is_nan(b) || (!is_nan(a) && rank(a) beats rank(b)) ? a : b;    \
    }                                                                         \
    static ANYWARP_FN u16 name##_nan(u16 a, u16 b) {                          \
        return is_nan(a) || is_nan(b) ? +nan : rank(a) beats rank(b) ? a : b; \
    }
    ANYWARP_PICK(min, <)
    ANYWARP_PICK(max, >)
#undef ANYWARP_PICK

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
    ANYWARP_ON_PAIRS(min)
    ANYWARP_ON_PAIRS(max)
    ANYWARP_ON_PAIRS(min_nan)
    ANYWARP_ON_PAIRS(max_nan)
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

} // namespace __anywarp

#endif
