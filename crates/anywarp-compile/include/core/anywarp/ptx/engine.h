// What CUDA C++ needs from the machine under it, as PTX: indices, barriers, fences and address spaces.
//
// Instructions are written as assembly, which clang passes on unread, so that they are the same under
// every version of it. A function whose name starts with `__anywarp_` and that has no body is one that
// anywarp's compiler of PTX knows.
#pragma once

#include <anywarp/clang/qualifiers.h>

#if defined(ANYWARP_PROGRAM)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
// `anywarp cc` knows such variables by their section. The host must have each one, even if only kernels name it.
#define __managed__ __attribute__((device, used, section("anywarp_managed")))
#else
#define __launch_bounds__(threads, ...) __attribute__((launch_bounds(threads)))
#define __managed__ __attribute__((device))
#define __cluster_dims__(...)
#endif
#if __clang_major__ < 15
#define __noinline__ __attribute__((noinline))
#endif

#define ANYWARP_REGISTER(name, ptx)                                                                \
    ANYWARP_INDEX(name, __nvvm_read_ptx_sreg_##ptx##_x(), __nvvm_read_ptx_sreg_##ptx##_y(),        \
                  __nvvm_read_ptx_sreg_##ptx##_z())
ANYWARP_REGISTER(threadIdx, tid)
ANYWARP_REGISTER(blockIdx, ctaid)
ANYWARP_REGISTER(blockDim, ntid)
ANYWARP_REGISTER(gridDim, nctaid)
#undef ANYWARP_REGISTER
#undef ANYWARP_INDEX

#define ANYWARP_PRIMITIVE __forceinline__ __attribute__((nodebug))

// PTX's masks have 32 bits. `.wide` is anywarp's own modifier, for those of 64.
#if ANYWARP_WARP_SIZE == 64
#define ANYWARP_WIDE ".wide"
#define ANYWARP_MASK "l"
#define ANYWARP_LANE "%%anywarp_lane"
extern "C" {
__device__ __attribute__((used)) char __anywarp_wide_warps;
}
#else
#define ANYWARP_WIDE ""
#define ANYWARP_MASK "r"
#define ANYWARP_LANE "%%laneid"
#endif

extern "C" {
__attribute__((convergent)) void __anywarp_grid_sync();
[[noreturn]] void __anywarp_fail(const char* message, const char* file, unsigned line);
}

ANYWARP_PRIMITIVE void __threadfence_block() { asm volatile("membar.cta;" ::: "memory"); }
ANYWARP_PRIMITIVE void __threadfence() { asm volatile("membar.gl;" ::: "memory"); }
ANYWARP_PRIMITIVE void __threadfence_system() { asm volatile("membar.sys;" ::: "memory"); }

// Some versions of clang move loads of shared variables across their own built-in barriers.
#define __syncthreads __anywarp_barrier
ANYWARP_PRIMITIVE void __syncthreads() { asm volatile("bar.sync 0;" ::: "memory"); }

ANYWARP_PRIMITIVE int __syncthreads_count(int predicate) {
    int count;
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }"
                 : "=r"(count)
                 : "r"(predicate)
                 : "memory");
    return count;
}
ANYWARP_PRIMITIVE int __syncthreads_and(int predicate) { return !__syncthreads_count(!predicate); }
ANYWARP_PRIMITIVE int __syncthreads_or(int predicate) { return !!__syncthreads_count(predicate); }

ANYWARP_PRIMITIVE void __nanosleep(unsigned time) {
    asm volatile("nanosleep.u32 %0;" ::"r"(time) : "memory");
}

// The comment is the front end's mark of what AMD has only by way of PTX.
#define ANYWARP_SPACE(Name, name, ptx)                                                             \
    ANYWARP_PRIMITIVE unsigned __is##Name(const void* address) {                                   \
        unsigned is_in;                                                                            \
        asm("/*ptx*/ { .reg .pred p; isspacep." ptx " p, %1; selp.u32 %0, 1, 0, p; }"              \
            : "=r"(is_in)                                                                          \
            : "l"(address));                                                                       \
        return is_in;                                                                              \
    }                                                                                              \
    ANYWARP_PRIMITIVE unsigned long __cvta_generic_to_##name(const void* address) {                \
        unsigned long offset;                                                                      \
        asm("/*ptx*/ cvta.to." ptx ".u64 %0, %1;" : "=l"(offset) : "l"(address));                  \
        return offset;                                                                             \
    }                                                                                              \
    ANYWARP_PRIMITIVE void* __cvta_##name##_to_generic(unsigned long offset) {                     \
        void* address;                                                                             \
        asm("/*ptx*/ cvta." ptx ".u64 %0, %1;" : "=l"(address) : "l"(offset));                     \
        return address;                                                                            \
    }
ANYWARP_SPACE(Global, global, "global")
ANYWARP_SPACE(Shared, shared, "shared")
ANYWARP_SPACE(Constant, constant, "const")
ANYWARP_SPACE(Local, local, "local")
ANYWARP_SPACE(GridConstant, grid_constant, "param::entry")
#undef ANYWARP_SPACE

namespace __anywarp {

#if ANYWARP_WARP_SIZE == 64
using lane_mask = unsigned long long;
#else
using lane_mask = unsigned;
#endif

ANYWARP_PRIMITIVE unsigned lane_id() {
    unsigned lane;
    asm("mov.u32 %0, " ANYWARP_LANE ";" : "=r"(lane));
    return lane % ANYWARP_WARP_SIZE;
}

template <bool regroups> ANYWARP_PRIMITIVE lane_mask active_lanes() {
    lane_mask lanes;
#if ANYWARP_WARP_SIZE == 64
    if (!regroups) {
        asm volatile("activemask.wide.now.b32 %0;" : "=l"(lanes));
        return lanes;
    }
#endif
    asm volatile("activemask" ANYWARP_WIDE ".b32 %0;" : "=" ANYWARP_MASK(lanes));
    return lanes;
}

ANYWARP_PRIMITIVE void grid_sync() { __anywarp_grid_sync(); }

// Ends the launch.
[[noreturn]] ANYWARP_PRIMITIVE void fail(const char* message, const char* file, int line) {
    __anywarp_fail(message, file, line);
}

} // namespace __anywarp
