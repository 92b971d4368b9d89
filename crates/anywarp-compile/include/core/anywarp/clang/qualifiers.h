// CUDA's qualifiers and index variables, for clang's GPU modes: hiprtc, and compiling to PTX.
#pragma once

#if defined(ANYWARP_PROGRAM)
#define __host__ __attribute__((host))
#else
// As under NVRTC, a function with no qualifier is device code. The list of symbols ends this.
#pragma clang force_cuda_host_device begin
#define __host__
#endif

#if defined(ANYWARP_MAX_REGISTERS)
#define __global__ __attribute__((global, amdgpu_num_vgpr(ANYWARP_MAX_REGISTERS)))
#else
#define __global__ __attribute__((global))
#endif
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))
#define __shared__ __attribute__((shared))
#define __grid_constant__
#define __maxnreg__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __forceinline__ inline __attribute__((always_inline))
#define __assume(condition) __builtin_assume(condition)

#include <anywarp/builtin/indices.h>

// A variable whose members are read from registers when they are named.
#define ANYWARP_INDEX(name, read_x, read_y, read_z)                                          \
    struct __anywarp_##name {                                                                \
        static __forceinline__ unsigned get_x() { return read_x; }                           \
        static __forceinline__ unsigned get_y() { return read_y; }                           \
        static __forceinline__ unsigned get_z() { return read_z; }                           \
        __declspec(property(get = get_x)) unsigned x;                                        \
        __declspec(property(get = get_y)) unsigned y;                                        \
        __declspec(property(get = get_z)) unsigned z;                                        \
        __forceinline__ operator uint3() const { return {get_x(), get_y(), get_z()}; }       \
        __forceinline__ operator dim3() const { return dim3(get_x(), get_y(), get_z()); }    \
    };                                                                                       \
    constexpr __anywarp_##name name{};
