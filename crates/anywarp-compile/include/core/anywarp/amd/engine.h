// What CUDA C++ needs from the machine under it, on AMD: qualifiers, indices, barriers and the
// lane primitives. hiprtc's own header is left out, since it differs from one ROCm to the next;
// `__ockl_…` is ROCm's kernel library, which hiprtc links.
#pragma once

#include <anywarp/clang/qualifiers.h>

#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))

extern "C" {
__attribute__((const)) unsigned long __ockl_get_local_size(unsigned);
__attribute__((const)) unsigned long __ockl_get_num_groups(unsigned);
__attribute__((convergent)) void __ockl_grid_sync();
int __ockl_grid_is_valid();
}

ANYWARP_INDEX(threadIdx, __builtin_amdgcn_workitem_id_x(), __builtin_amdgcn_workitem_id_y(),
              __builtin_amdgcn_workitem_id_z())
ANYWARP_INDEX(blockIdx, __builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(),
              __builtin_amdgcn_workgroup_id_z())
ANYWARP_INDEX(blockDim, __ockl_get_local_size(0), __ockl_get_local_size(1),
              __ockl_get_local_size(2))
ANYWARP_INDEX(gridDim, __ockl_get_num_groups(0), __ockl_get_num_groups(1),
              __ockl_get_num_groups(2))
#undef ANYWARP_INDEX

__forceinline__ void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
__forceinline__ void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
__forceinline__ void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }

__forceinline__ void __syncthreads() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// Any thread may have exited, so each of the others clears the count. ROCm's own sum leaves that to
// thread 0.
__forceinline__ int __syncthreads_count(int predicate) {
    __shared__ int __anywarp_count;
    __syncthreads();
    __anywarp_count = 0;
    __syncthreads();
    if (predicate) {
        __hip_atomic_fetch_add(&__anywarp_count, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    }
    __syncthreads();
    return __anywarp_count;
}
__forceinline__ int __syncthreads_and(int predicate) { return !__syncthreads_count(!predicate); }
__forceinline__ int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }

// A GPU may sleep for any time from zero to twice what was asked.
__forceinline__ void __nanosleep(unsigned) { __builtin_amdgcn_s_sleep(1); }

namespace __anywarp {

using lane_mask = unsigned long long;

__forceinline__ unsigned lane_id() {
    unsigned low = __builtin_amdgcn_mbcnt_lo(~0u, 0);
    return ANYWARP_WARP_SIZE == 64 ? __builtin_amdgcn_mbcnt_hi(~0u, low) : low;
}

// The lanes that are running this instruction and vote for it.
__forceinline__ lane_mask ballot(bool vote) {
#if ANYWARP_WARP_SIZE == 64
    return __builtin_amdgcn_ballot_w64(vote);
#else
    return __builtin_amdgcn_ballot_w32(vote);
#endif
}

// What another lane offers to this instruction, or 0 if it isn't running it.
__forceinline__ unsigned permute(unsigned offered, unsigned source) {
    return __builtin_amdgcn_ds_bpermute(source * 4, offered);
}

// A wave's lanes run in step, so only the compiler has to be held back.
__forceinline__ void order_wave() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// Adds a field of a hardware register to the end of a number.
template <unsigned Register, unsigned First, unsigned Bits> __forceinline__ unsigned with_field(unsigned number) {
    return number << Bits | __builtin_amdgcn_s_getreg((Bits - 1) << 11 | First << 6 | Register);
}

// The shader engine comes first, after the die where there are several.
template <class = void> __forceinline__ unsigned compute_unit() {
#if !defined(__GFX9__) && !defined(__GFX8__)
    return with_field<23, 10, 4>(with_field<23, 16, 1>(with_field<23, 18, 3>(0)));
#elif defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
    return with_field<4, 8, 4>(with_field<4, 13, 2>(with_field<20, 0, 4>(0)));
#elif defined(__gfx908__) || defined(__gfx90a__)
    return with_field<4, 8, 4>(with_field<4, 13, 3>(0));
#else
    return with_field<4, 8, 4>(with_field<4, 13, 2>(0));
#endif
}

__forceinline__ void grid_sync() {
    if (!__ockl_grid_is_valid()) __builtin_trap();
    __ockl_grid_sync();
}

} // namespace __anywarp
