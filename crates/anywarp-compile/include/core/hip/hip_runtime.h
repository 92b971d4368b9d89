// HIP's device-side spellings, on every target. What HIP adds to CUDA is written as
// templates, so that a file's own definition of the same function wins.
#ifndef ANYWARP_HIP_RUNTIME_H
#define ANYWARP_HIP_RUNTIME_H

#include <anywarp/prelude.h>

#include <anywarp/hip/atomics.h>
#include <anywarp/hip/bit_fields.h>
#include <anywarp/hip/vector_operators.h>

using uchar = unsigned char;

#if defined(ANYWARP_CUDA)
using hipTextureObject_t = cudaTextureObject_t;
using hipSurfaceObject_t = cudaSurfaceObject_t;
#endif

#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)

// In HIP this has a bit for every lane, where CUDA's has 32.
#if ANYWARP_LANES == 64
#define __activemask() (__anywarp::arrived_lanes())
#endif

// A clock whose rate doesn't change with the device's.
template <class = void> ANYWARP_FN long long wall_clock64() {
#if defined(ANYWARP_HIP)
    return __ockl_steadyctr_u64();
#elif defined(ANYWARP_CUDA)
    long long time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
#elif defined(ANYWARP_PTX_FOR_AMD)
    return clock64() / 10;
#else
    return clock64();
#endif
}

// A number for the compute unit that is running the thread. Not every number need be in use.
template <class = void> ANYWARP_FN unsigned __smid() {
#if defined(ANYWARP_HIP)
    return __anywarp::compute_unit();
#elif defined(ANYWARP_CUDA) || defined(ANYWARP_PTX)
    unsigned number;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(number));
    return number;
#else
    return 0;
#endif
}

// Only hints, which clang has built in.
#if !defined(__clang_major__)
template <class T> ANYWARP_FN T __builtin_nontemporal_load(const T* from) { return *from; }
template <class T> ANYWARP_FN void __builtin_nontemporal_store(__anywarp::exactly<T> value, T* to) {
    *to = value;
}
#endif

template <class = void> ANYWARP_FN unsigned __lane_id() {
    return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % ANYWARP_LANES;
}
template <class = void> ANYWARP_FN unsigned long long __lanemask_eq() {
    return 1ull << __lane_id<>();
}
template <class = void> ANYWARP_FN unsigned long long __lanemask_lt() {
    return __lanemask_eq<>() - 1;
}
template <class = void> ANYWARP_FN unsigned long long __lanemask_gt() {
    return __anywarp::warp_mask(~(__lanemask_eq<>() | __lanemask_lt<>()));
}
template <class = void> ANYWARP_FN unsigned long long __ballot64(int vote) {
    return __ballot_sync(__anywarp::arrived_lanes(), vote);
}
template <class T> ANYWARP_FN unsigned long long __match_any(T value) {
    return __match_any_sync(__anywarp::arrived_lanes(), value);
}
template <class T> ANYWARP_FN unsigned long long __match_all(T value, int* all) {
    return __match_all_sync(__anywarp::arrived_lanes(), value, all);
}

#endif
