// bfloat16: `__nv_bfloat16`, `__nv_bfloat162` and their functions.
#ifndef ANYWARP_CUDA_BF16_H
#define ANYWARP_CUDA_BF16_H

#include <cuda_fp16.h>

#define ANYWARP_H __nv_bfloat16
#define ANYWARP_H2 __nv_bfloat162
#define ANYWARP_H_RAW __nv_bfloat16_raw
#define ANYWARP_H2_RAW __nv_bfloat162_raw
#define ANYWARP_H_OTHER __half
#define ANYWARP_H_FORMAT __anywarp::bfloat16_format
#define ANYWARP_H_NAME(before, after) before##bfloat16##after
#if !defined(__CUDA_NO_BFLOAT16_CONVERSIONS__)
#define ANYWARP_H_CONVERSIONS
#endif
#if !defined(__CUDA_NO_BFLOAT16_OPERATORS__)
#define ANYWARP_H_OPERATORS
#endif
#if !defined(__CUDA_NO_BFLOAT162_OPERATORS__)
#define ANYWARP_H2_OPERATORS
#endif
#include <anywarp/narrow/family.h>

ANYWARP_FN __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 h) { return {h, h}; }

#if !defined(__CUDA_NO_HALF_CONVERSIONS__)
ANYWARP_FN __half::__half(__nv_bfloat16 other) : __half(__bfloat162float(other)) {}
#endif
#if !defined(__CUDA_NO_BFLOAT16_CONVERSIONS__)
ANYWARP_FN __nv_bfloat16::__nv_bfloat16(__half other) : __nv_bfloat16(__half2float(other)) {}
#endif

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#define __CUDA_BF16_TYPES_EXIST__
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)

#endif
