// The 8-bit floating-point types, E4M3, E5M2 and E8M0, alone and in twos and fours.
#ifndef ANYWARP_CUDA_FP8_H
#define ANYWARP_CUDA_FP8_H

#include <anywarp/narrow/e8m0.h>
#include <anywarp/narrow/fp8_convert.h>

#if defined(__CUDA_NO_FP8_CONVERSIONS__)
#define ANYWARP_SMALL_NO_CONVERSIONS
#endif
#if defined(__CUDA_NO_FP8_CONVERSION_OPERATORS__)
#define ANYWARP_SMALL_NO_OPERATORS
#endif

#define ANYWARP_SMALL(count) __nv_fp8##count##_e4m3
#define ANYWARP_SMALL_FORMAT __anywarp::fp8_format<__NV_E4M3>
#include <anywarp/narrow/small_types.h>

#define ANYWARP_SMALL(count) __nv_fp8##count##_e5m2
#define ANYWARP_SMALL_FORMAT __anywarp::fp8_format<__NV_E5M2>
#include <anywarp/narrow/small_types.h>

#define ANYWARP_SMALL(count) __nv_fp8##count##_e8m0
#define ANYWARP_SMALL_FORMAT __anywarp::e8m0_format
#include <anywarp/narrow/small_types.h>

#undef ANYWARP_SMALL_NO_CONVERSIONS
#undef ANYWARP_SMALL_NO_OPERATORS

#define __CUDA_FP8_TYPES_EXIST__

#endif
