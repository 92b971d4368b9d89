// The 8-bit floating-point types, E4M3 and E5M2, alone and in twos and fours.
#ifndef ANYWARP_CUDA_FP8_H
#define ANYWARP_CUDA_FP8_H

#include <anywarp/narrow/fp8_convert.h>

#define ANYWARP_F8 __nv_fp8_e4m3
#define ANYWARP_F8X2 __nv_fp8x2_e4m3
#define ANYWARP_F8X4 __nv_fp8x4_e4m3
#define ANYWARP_F8_FORMAT __NV_E4M3
#include <anywarp/narrow/fp8_types.h>

#define ANYWARP_F8 __nv_fp8_e5m2
#define ANYWARP_F8X2 __nv_fp8x2_e5m2
#define ANYWARP_F8X4 __nv_fp8x4_e5m2
#define ANYWARP_F8_FORMAT __NV_E5M2
#include <anywarp/narrow/fp8_types.h>

#define __CUDA_FP8_TYPES_EXIST__

#endif
