// The 6-bit floating-point types, E2M3 and E3M2, alone and in twos and fours. Each takes a byte.
#ifndef ANYWARP_CUDA_FP6_H
#define ANYWARP_CUDA_FP6_H

#include <anywarp/narrow/finite.h>
#include <cuda_fp8.h>

using __nv_fp6_storage_t = unsigned char;
using __nv_fp6x2_storage_t = unsigned short;
using __nv_fp6x4_storage_t = unsigned int;

enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 };

namespace __anywarp {
using e2m3_format = finite_format<2, 3, __nv_fp6x2_storage_t, __nv_fp6x4_storage_t>;
using e3m2_format = finite_format<3, 2, __nv_fp6x2_storage_t, __nv_fp6x4_storage_t>;
} // namespace __anywarp

ANYWARP_FN __nv_fp6x2_storage_t __nv_cvt_float2_to_fp6x2(float2 v, __nv_fp6_interpretation_t format,
                                                         cudaRoundMode mode) {
    using namespace __anywarp;
    return format == __NV_E2M3 ? e2m3_format::encode(v.x, v.y, mode) : e3m2_format::encode(v.x, v.y, mode);
}
ANYWARP_FN __half2_raw __nv_cvt_fp6x2_to_halfraw2(__nv_fp6x2_storage_t bits, __nv_fp6_interpretation_t format) {
    using namespace __anywarp;
    return __float22half2_rn(format == __NV_E2M3 ? e2m3_format::decode(bits) : e3m2_format::decode(bits));
}
ANYWARP_FINITE_CONVERSIONS(fp6)

#define ANYWARP_SMALL(count) __nv_fp6##count##_e2m3
#define ANYWARP_SMALL_FORMAT __anywarp::e2m3_format
#include <anywarp/narrow/small_types.h>

#define ANYWARP_SMALL(count) __nv_fp6##count##_e3m2
#define ANYWARP_SMALL_FORMAT __anywarp::e3m2_format
#include <anywarp/narrow/small_types.h>

#define __CUDA_FP6_TYPES_EXIST__

#endif
