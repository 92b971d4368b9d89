// E8M0, the scale of a block of small floats: a float's exponent alone. It has no sign and no zero, and
// 255 is its NaN.
#ifndef ANYWARP_NARROW_E8M0_H
#define ANYWARP_NARROW_E8M0_H

#include <anywarp/narrow/fp8_convert.h>

// Rounds the magnitude up, or with any other mode towards zero.
ANYWARP_FN __nv_fp8_storage_t __nv_cvt_float_to_e8m0(float x, __nv_saturation_t saturate, cudaRoundMode mode) {
    unsigned size = __anywarp::bit_cast<unsigned>(x) & 0x7fffffff, exponent = size >> 23;
    if (size > 0x7f800000) return 255;
    // The least scale, 2^-127, is a subnormal float.
    exponent += mode == cudaRoundPosInf && exponent < 255 && (size & 0x7fffff) != 0 && size > 0x400000;
    return exponent == 255 && saturate == __NV_SATFINITE ? 254 : exponent;
}

ANYWARP_FN __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t bits) {
    return {__anywarp::u16(bits == 255 ? 0x7fff : bits == 0 ? 0x40 : bits << 7)};
}
ANYWARP_FN __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t bits) {
    return {__nv_cvt_e8m0_to_bf16raw(bits).x, __nv_cvt_e8m0_to_bf16raw(bits >> 8).x};
}

#define ANYWARP_TO_E8M0(name, Storage, T, low, high)                                               \
    ANYWARP_FN Storage name(T v, __nv_saturation_t saturate, cudaRoundMode mode) {                 \
        using namespace __anywarp;                                                                 \
        return __nv_cvt_float_to_e8m0(low, saturate, mode) |                                       \
               __nv_cvt_float_to_e8m0(high, saturate, mode) << 8;                                  \
    }
ANYWARP_TO_E8M0(__nv_cvt_double_to_e8m0, __nv_fp8_storage_t, double, double_to_float(v, rounding::odd), 0)
ANYWARP_TO_E8M0(__nv_cvt_bfloat16raw_to_e8m0, __nv_fp8_storage_t, __nv_bfloat16_raw, __bfloat162float(v), 0)
ANYWARP_TO_E8M0(__nv_cvt_float2_to_e8m0x2, __nv_fp8x2_storage_t, float2, v.x, v.y)
ANYWARP_TO_E8M0(__nv_cvt_double2_to_e8m0x2, __nv_fp8x2_storage_t, double2,
                double_to_float(v.x, rounding::odd), double_to_float(v.y, rounding::odd))
ANYWARP_TO_E8M0(__nv_cvt_bfloat162raw_to_e8m0x2, __nv_fp8x2_storage_t, __nv_bfloat162_raw,
                __low2float(v), __high2float(v))
#undef ANYWARP_TO_E8M0

namespace __anywarp {

struct e8m0_format {
    using Pair = u16;
    using Quad = u32;
    static constexpr int stride = 8;

    static ANYWARP_FN Pair encode(float low, float high) {
        return __nv_cvt_float2_to_e8m0x2(make_float2(low, high), __NV_SATFINITE, cudaRoundPosInf);
    }
    static ANYWARP_FN float2 decode(Pair bits) { return __bfloat1622float2(__nv_cvt_e8m0x2_to_bf162raw(bits)); }
};

} // namespace __anywarp

#endif
