// The 4-bit floating-point type, E2M1, alone and in twos and fours.
#ifndef ANYWARP_CUDA_FP4_H
#define ANYWARP_CUDA_FP4_H

#include <cuda_fp6.h>

using __nv_fp4_storage_t = unsigned char;
using __nv_fp4x2_storage_t = unsigned char;
using __nv_fp4x4_storage_t = unsigned short;

enum __nv_fp4_interpretation_t { __NV_E2M1 };

namespace __anywarp {
using e2m1_format = finite_format<2, 1, __nv_fp4x2_storage_t, __nv_fp4x4_storage_t>;
}

ANYWARP_FN __nv_fp4x2_storage_t __nv_cvt_float2_to_fp4x2(float2 v, __nv_fp4_interpretation_t, cudaRoundMode mode) {
    return __anywarp::e2m1_format::encode(v.x, v.y, mode);
}
ANYWARP_FN __half2_raw __nv_cvt_fp4x2_to_halfraw2(__nv_fp4x2_storage_t bits, __nv_fp4_interpretation_t) {
    return __float22half2_rn(__anywarp::e2m1_format::decode(bits));
}
ANYWARP_FINITE_CONVERSIONS(fp4)

#define ANYWARP_SMALL(count) __nv_fp4##count##_e2m1
#define ANYWARP_SMALL_FORMAT __anywarp::e2m1_format
#include <anywarp/narrow/small_types.h>

#define __CUDA_FP4_TYPES_EXIST__

#endif
