// What a whole program's files see of the device library. It takes the place of the prelude for single
// kernels, and lives beside the host's real C and C++ libraries.
//
// Under the host's compiler that is only CUDA's qualifiers and vector types.
#pragma once

#define ANYWARP_PROGRAM 1
#define ANYWARP_WARP_SIZE 32
// CCCL would mark its calls for NVIDIA's profilers, with more of NVTX than we have.
#define CCCL_DISABLE_NVTX
#define NVTX_DISABLE

#include <anywarp/generated/runtime_enums.h>

#if defined(__CUDA__)

#define ANYWARP_PTX 1
// Between these, a function is for both the host and the device.
#define ANYWARP_BEGIN_SHARED _Pragma("clang force_cuda_host_device begin")
#define ANYWARP_END_SHARED _Pragma("clang force_cuda_host_device end")

#include <stddef.h>
#include <stdint.h>

#include <anywarp/ptx/engine.h>

#include <anywarp/program/c_library.h>

#include <anywarp/ptx/runtime.h>

#include <anywarp/ptx/math.h>

#include <anywarp/clang/classes.h>

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <initializer_list>
#include <new>
#include <type_traits>
#include <utility>

#include <anywarp/builtin/atomics.h>
#include <anywarp/builtin/convert.h>
#include <anywarp/builtin/integer.h>
#include <anywarp/builtin/min_max.h>
#include <anywarp/builtin/vector_types.h>
#include <anywarp/builtin/warp.h>
#include <anywarp/portable/cache_hints.h>
#include <anywarp/portable/directed.h>
#include <anywarp/portable/grid_dependency.h>
#include <anywarp/portable/maskless.h>
#include <anywarp/portable/norms.h>
#include <anywarp/portable/nv_atomics.h>
#include <anywarp/portable/simd.h>

#include <anywarp/hip/scoped_atomics.h>

#else

#define ANYWARP_HOST 1
#define ANYWARP_BEGIN_SHARED
#define ANYWARP_END_SHARED
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

#if defined(__cplusplus)
extern "C++" {
#include <math.h>

#include <anywarp/builtin/indices.h>
#include <anywarp/builtin/vector_types.h>
}
#else
typedef struct dim3 { unsigned x, y, z; } dim3;
#define ANYWARP_VECTORS(name, T)                                                                   \
    typedef struct name##1 { T x; } name##1;                                                       \
    typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; } name##2;                           \
    typedef struct name##3 { T x, y, z; } name##3;                                                 \
    typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; } name##4;
ANYWARP_VECTORS(char, signed char) ANYWARP_VECTORS(uchar, unsigned char)
ANYWARP_VECTORS(short, short) ANYWARP_VECTORS(ushort, unsigned short)
ANYWARP_VECTORS(int, int) ANYWARP_VECTORS(uint, unsigned)
ANYWARP_VECTORS(long, long) ANYWARP_VECTORS(ulong, unsigned long)
ANYWARP_VECTORS(float, float) ANYWARP_VECTORS(double, double)
#undef ANYWARP_VECTORS
#endif

#endif
