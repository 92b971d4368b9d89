// Conversions to and from the two 8-bit formats. E4M3 has no infinity and one NaN of each sign;
// E5M2 is the top byte of a half.
#ifndef ANYWARP_NARROW_FP8_CONVERT_H
#define ANYWARP_NARROW_FP8_CONVERT_H

#include <cuda_bf16.h>
#include <cuda_fp16.h>

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned int;

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

namespace __anywarp {

ANYWARP_FN u32 encode_fp8(float x, __nv_saturation_t saturate, __nv_fp8_interpretation_t format) {
    u32 bits = bit_cast<u32>(x), magnitude = bits & 0x7fffffff;
    u32 rounded = format == __NV_E4M3 ? small_magnitude<3, 7>::encode(magnitude)
                                      : small_magnitude<2, 15>::encode(magnitude);
    // The encoding after the largest finite one is NaN in E4M3 and infinity in E5M2.
    u32 limit = (format == __NV_E4M3 ? 0x7e : 0x7b) + (saturate == __NV_NOSAT);
    u32 number = (rounded < limit ? rounded : limit) | (bits >> 24 & 0x80);
    return magnitude > 0x7f800000 ? 0x7f : number;
}

ANYWARP_FN u16 fp8_to_half(u32 bits, __nv_fp8_interpretation_t format) {
    u32 magnitude = bits & 0x7f, sign = (bits & 0x80) << 8;
    if (format == __NV_E5M2) return u16(magnitude > 0x7c ? 0x7fff : sign | magnitude << 8);
    // Every E4M3 number but zero is a normal half, so the float's bits need only a new bias.
    u32 wide = small_magnitude<3, 7>::decode(magnitude);
    u32 number = magnitude ? (wide - small_magnitude<10, 15>::rebias) >> 13 : 0;
    return u16(magnitude == 0x7f ? 0x7fff : sign | number);
}

} // namespace __anywarp

ANYWARP_FN __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 v, __nv_saturation_t saturate,
                                                         __nv_fp8_interpretation_t format) {
#if ANYWARP_SM >= 890
    if (saturate == __NV_SATFINITE) {
        __nv_fp8x2_storage_t bits;
        if (format == __NV_E4M3) {
            asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;" : "=h"(bits) : "f"(v.y), "f"(v.x));
        } else {
            asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %2;" : "=h"(bits) : "f"(v.y), "f"(v.x));
        }
        return bits;
    }
#endif
    return __nv_fp8x2_storage_t(__anywarp::encode_fp8(v.x, saturate, format) |
                                __anywarp::encode_fp8(v.y, saturate, format) << 8);
}

ANYWARP_FN __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t bits,
                                                  __nv_fp8_interpretation_t format) {
#if ANYWARP_SM >= 890
    unsigned pair;
    if (format == __NV_E4M3) {
        asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(pair) : "h"(bits));
    } else {
        asm("cvt.rn.f16x2.e5m2x2 %0, %1;" : "=r"(pair) : "h"(bits));
    }
    return __anywarp::bit_cast<__half2_raw>(pair);
#else
    return {__anywarp::fp8_to_half(bits, format), __anywarp::fp8_to_half(bits >> 8, format)};
#endif
}

ANYWARP_FN __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t bits,
                                              __nv_fp8_interpretation_t format) {
    return {__nv_cvt_fp8x2_to_halfraw2(bits, format).x};
}

#define ANYWARP_TO_FP8(name, Storage, T, low, high)                                              \
    ANYWARP_FN Storage name(T v, __nv_saturation_t saturate, __nv_fp8_interpretation_t format) { \
        using namespace __anywarp;                                                               \
        return Storage(__nv_cvt_float2_to_fp8x2(make_float2(low, high), saturate, format));      \
    }
ANYWARP_TO_FP8(__nv_cvt_float_to_fp8, __nv_fp8_storage_t, float, v, 0)
ANYWARP_TO_FP8(__nv_cvt_double_to_fp8, __nv_fp8_storage_t, double,
               double_to_float(v, rounding::odd), 0)
ANYWARP_TO_FP8(__nv_cvt_halfraw_to_fp8, __nv_fp8_storage_t, __half_raw, __half2float(v), 0)
ANYWARP_TO_FP8(__nv_cvt_bfloat16raw_to_fp8, __nv_fp8_storage_t, __nv_bfloat16_raw,
               __bfloat162float(v), 0)
ANYWARP_TO_FP8(__nv_cvt_double2_to_fp8x2, __nv_fp8x2_storage_t, double2,
               double_to_float(v.x, rounding::odd), double_to_float(v.y, rounding::odd))
ANYWARP_TO_FP8(__nv_cvt_halfraw2_to_fp8x2, __nv_fp8x2_storage_t, __half2_raw, __low2float(v),
               __high2float(v))
ANYWARP_TO_FP8(__nv_cvt_bfloat16raw2_to_fp8x2, __nv_fp8x2_storage_t, __nv_bfloat162_raw,
               __low2float(v), __high2float(v))
#undef ANYWARP_TO_FP8

namespace __anywarp {

template <__nv_fp8_interpretation_t Format> struct fp8_format {
    using Pair = u16;
    using Quad = u32;
    static constexpr int stride = 8;

    static ANYWARP_FN Pair encode(float low, float high) {
        return __nv_cvt_float2_to_fp8x2(make_float2(low, high), __NV_SATFINITE, Format);
    }
    static ANYWARP_FN float2 decode(Pair bits) { return __half22float2(__nv_cvt_fp8x2_to_halfraw2(bits, Format)); }
};

} // namespace __anywarp

#endif
