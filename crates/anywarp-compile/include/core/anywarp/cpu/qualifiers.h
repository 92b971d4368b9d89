// CUDA's qualifiers, in terms of the host compiler's.
#pragma once

// The C library spells some attributes as CUDA spells its qualifiers, so it goes first.
#include <assert.h>
#include <stddef.h>
#include <time.h>

#ifndef ANYWARP_WARP_SIZE
#define ANYWARP_WARP_SIZE 32
#endif

#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __cluster_dims__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

// Kernels are flattened, so neither hint is needed, and `always_inline` would refuse recursion.
// Being empty, `__noinline__` is also harmless inside a system header's `__attribute__((…))`.
#define __forceinline__ inline
#define __noinline__

// A system thread runs one block at a time.
#define __shared__ thread_local

#define ANYWARP_ENGINE inline __attribute__((always_inline))
