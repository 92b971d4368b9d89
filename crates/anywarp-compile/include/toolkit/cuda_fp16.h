// IEEE half precision: `__half`, `__half2` and their functions.
#ifndef ANYWARP_CUDA_FP16_H
#define ANYWARP_CUDA_FP16_H

#include <anywarp/narrow/formats.h>

#define ANYWARP_H __half
#define ANYWARP_H2 __half2
#define ANYWARP_H_RAW __half_raw
#define ANYWARP_H2_RAW __half2_raw
#define ANYWARP_H_OTHER __nv_bfloat16
#define ANYWARP_H_FORMAT __anywarp::half_format
#define ANYWARP_H_NAME(before, after) before##half##after
#if !defined(__CUDA_NO_HALF_CONVERSIONS__)
#define ANYWARP_H_CONVERSIONS
#endif
#if !defined(__CUDA_NO_HALF_OPERATORS__)
#define ANYWARP_H_OPERATORS
#endif
#if !defined(__CUDA_NO_HALF2_OPERATORS__)
#define ANYWARP_H2_OPERATORS
#endif
#include <anywarp/narrow/family.h>

ANYWARP_FN __half2 __half2half2(__half h) { return {h, h}; }

using half = __half;
using half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using __nv_half_raw = __half_raw;
using __nv_half2_raw = __half2_raw;

#define __CUDA_FP16_TYPES_EXIST__
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)

#endif
