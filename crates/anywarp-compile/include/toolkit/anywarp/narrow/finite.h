// The formats of 4 and 6 bits. They have no infinity and no NaN: what is too large saturates, and a NaN
// becomes the largest number.
#ifndef ANYWARP_NARROW_FINITE_H
#define ANYWARP_NARROW_FINITE_H

#include <anywarp/narrow/software.h>
#include <cuda_fp8.h>

namespace __anywarp {

template <int Exponent, int Mantissa, class P, class Q> struct finite_format {
    using Pair = P;
    using Quad = Q;
    static constexpr int stride = 4 * sizeof(Pair);

    // To the nearest, or with any other mode towards zero.
    static ANYWARP_FN Pair encode(float low, float high, cudaRoundMode mode = cudaRoundNearest) {
        return encode_one(low, mode) | encode_one(high, mode) << stride;
    }
    static ANYWARP_FN float2 decode(Pair bits) { return make_float2(decode_one(bits), decode_one(bits >> stride)); }

private:
    using magnitude = small_magnitude<Mantissa, (1 << (Exponent - 1)) - 1>;
    static constexpr u32 sign = 1 << (Exponent + Mantissa), largest = sign - 1;

    static ANYWARP_FN u32 encode_one(float x, cudaRoundMode mode) {
        u32 bits = bit_cast<u32>(x), size = bits & 0x7fffffff, rounded = magnitude::encode(size);
        rounded = rounded < largest ? rounded : +largest;
        rounded -= mode != cudaRoundNearest && magnitude::decode(rounded) > size;
        return size > 0x7f800000 ? +largest : rounded | (bits >> 31) * sign;
    }
    static ANYWARP_FN float decode_one(u32 bits) {
        return bit_cast<float>(magnitude::decode(bits & largest) | u32((bits & sign) != 0) << 31);
    }
};

} // namespace __anywarp

// The conversions of `fp4` or `fp6`, given those between a pair of it and two floats.
#define ANYWARP_FINITE_FROM(fp, name, count, T, low, high)                                         \
    ANYWARP_FN __nv_##fp##count##_storage_t __nv_cvt_##name##_to_##fp##count(                      \
        T v, __nv_##fp##_interpretation_t format, cudaRoundMode mode) {                            \
        using namespace __anywarp;                                                                 \
        return __nv_cvt_float2_to_##fp##x2(make_float2(low, high), format, mode);                  \
    }
#define ANYWARP_FINITE_CONVERSIONS(fp)                                                             \
    ANYWARP_FINITE_FROM(fp, float, , float, v, 0)                                                  \
    ANYWARP_FINITE_FROM(fp, double, , double, double_to_float(v, rounding::odd), 0)                \
    ANYWARP_FINITE_FROM(fp, halfraw, , __half_raw, __half2float(v), 0)                             \
    ANYWARP_FINITE_FROM(fp, bfloat16raw, , __nv_bfloat16_raw, __bfloat162float(v), 0)              \
    ANYWARP_FINITE_FROM(fp, double2, x2, double2, double_to_float(v.x, rounding::odd),             \
                        double_to_float(v.y, rounding::odd))                                       \
    ANYWARP_FINITE_FROM(fp, halfraw2, x2, __half2_raw, __low2float(v), __high2float(v))            \
    ANYWARP_FINITE_FROM(fp, bfloat16raw2, x2, __nv_bfloat162_raw, __low2float(v), __high2float(v)) \
    ANYWARP_FN __half_raw __nv_cvt_##fp##_to_halfraw(__nv_##fp##_storage_t bits,                   \
                                                     __nv_##fp##_interpretation_t format) {        \
        return {__nv_cvt_##fp##x2_to_halfraw2(bits, format).x};                                    \
    }

#endif
