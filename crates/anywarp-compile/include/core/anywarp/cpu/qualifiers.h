// CUDA's qualifiers, in terms of the host compiler's.
#pragma once

// The C library spells some attributes as CUDA spells its qualifiers, so it goes first.
#include <assert.h>
#include <stddef.h>
#include <time.h>

#if !defined(ANYWARP_STANDALONE) && (defined(__clang__) ? __clang_major__ < 14 : __GNUC__ < 11)
#error "kernels need g++ 11 or clang++ 14, or a later version, to run on the CPU"
#endif

#ifndef ANYWARP_WARP_SIZE
#define ANYWARP_WARP_SIZE 32
#endif

// Only its entry point calls a kernel, so no copy is left out of line. g++ has -fwhole-program.
#if defined(__clang__) && !defined(ANYWARP_STANDALONE)
#define __global__ __attribute__((internal_linkage))
#else
#define __global__
#endif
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

// Kernels are flattened, and `always_inline` would refuse recursion. `__noinline__` must be
// harmless inside a system header's `__attribute__((…))`; the user's own are rewritten.
#define __forceinline__ inline
#define __noinline__

// A system thread runs one block at a time. Kernels cast these arrays to vector types, counting
// on an alignment that a GPU happens to give. The linker places those that are `extern`.
#define __shared__ thread_local __attribute__((aligned(64)))

#ifdef __clang__
#define ANYWARP_ENGINE inline __attribute__((always_inline, no_sanitize("undefined")))
#else
#define ANYWARP_ENGINE inline __attribute__((always_inline, no_sanitize_undefined))
#endif

// For code that the sanitizers must leave alone. With clang, `no_sanitize("thread")` would leave
// atomics instrumented, and their hooks calling themselves.
#ifdef __clang__
#define ANYWARP_UNCHECKED                                                                          \
    __attribute__((disable_sanitizer_instrumentation, no_sanitize("undefined")))
#else
#define ANYWARP_UNCHECKED __attribute__((no_sanitize_thread, no_sanitize_undefined))
#endif

// Defines a function that the compiler or the linker calls by this name.
#define ANYWARP_HOOK(result, name, ...)                                                            \
    __attribute__((used)) ANYWARP_UNCHECKED result hook_##name(__VA_ARGS__) asm(#name);            \
    ANYWARP_UNCHECKED result hook_##name(__VA_ARGS__)

// The same code under a second name.
#define ANYWARP_HOOK_ALIAS(name, of)                                                               \
    asm(".globl " #name "\n.hidden " #name "\n.set " #name ", " #of);

// Lanes in step need each function's own loops kept apart from the engine's.
#ifdef ANYWARP_LOCKSTEP
#define ANYWARP_FLATTEN
#else
#define ANYWARP_FLATTEN __attribute__((flatten))
#endif
