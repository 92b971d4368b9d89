// The few definitions that every part of the device library uses, on every target.
#ifndef ANYWARP_BASE_H
#define ANYWARP_BASE_H

// On the CPU a call that is left out of line would stop the loop over threads from vectorising. The
// survey only follows calls, and is quicker for leaving them.
#if defined(ANYWARP_SURVEY)
#define ANYWARP_FN inline
#elif defined(ANYWARP_CPU)
#define ANYWARP_FN inline __attribute__((always_inline))
#elif defined(ANYWARP_HOST)
#define ANYWARP_FN inline
#elif defined(ANYWARP_PTX)
// With no lines of its own, a function's code is put down to the user's line that calls it.
#define ANYWARP_FN __device__ __forceinline__ __attribute__((nodebug))
#else
#define ANYWARP_FN __device__ __forceinline__
#endif

#if defined(ANYWARP_CUDA)
#define ANYWARP_LANES 32
#define ANYWARP_SM __CUDA_ARCH__
#elif defined(ANYWARP_PROGRAM) && defined(__CUDA_ARCH__)
// A whole program's PTX must suit NVIDIA's driver too.
#define ANYWARP_LANES 32
#define ANYWARP_SM __CUDA_ARCH__
#elif defined(ANYWARP_PTX) && !defined(ANYWARP_PROGRAM)
#define ANYWARP_LANES ANYWARP_WARP_SIZE
// The instructions that our compiler of PTX knows, whatever `__CUDA_ARCH__` says.
#define ANYWARP_SM 900
#else
#define ANYWARP_LANES ANYWARP_WARP_SIZE
// No PTX instruction is available.
#define ANYWARP_SM 0
#endif

#if defined(ANYWARP_HIP) || defined(ANYWARP_PTX) && __clang_major__ >= 19 || \
    defined(ANYWARP_CPU) && defined(__FLT16_MAX__) && (defined(__x86_64__) || __GNUC__ >= 13)
#define ANYWARP_HAS_FLOAT16
#endif

// Calls X(mode, ...) for each of CUDA's rounding suffixes.
#define ANYWARP_EACH_ROUNDING(X, ...) \
    X(rn, __VA_ARGS__) X(rz, __VA_ARGS__) X(ru, __VA_ARGS__) X(rd, __VA_ARGS__)

#if defined(ANYWARP_PROGRAM)
ANYWARP_BEGIN_SHARED
#endif

namespace __anywarp {

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;

// A mask with one bit for each lane of this target's warp.
#if ANYWARP_LANES == 64
using warp_mask = u64;
#else
using warp_mask = u32;
#endif

template <bool Condition, class T> struct when_true {};
template <class T> struct when_true<true, T> {
    using type = T;
};
template <bool Condition, class T = void> using when = typename when_true<Condition, T>::type;

// Keeps a parameter out of template argument deduction, so that its argument may convert.
template <class T> using exactly = typename when_true<true, T>::type;

template <class To, class From> ANYWARP_FN To bit_cast(const From& from) {
    static_assert(sizeof(To) == sizeof(From), "bit_cast needs types of one size");
    To to;
#if defined(ANYWARP_CUDA)
    memcpy(&to, &from, sizeof to);
#else
    __builtin_memcpy(static_cast<void*>(&to), &from, sizeof to);
#endif
    return to;
}

#if !defined(ANYWARP_HOST)

// The lanes of the whole warp that are making this call together. On the CPU they first wait for any
// that are polling memory, unless `regroups` is false.
template <bool regroups = true> ANYWARP_FN warp_mask arrived_lanes() {
#if defined(ANYWARP_CPU) || defined(ANYWARP_PTX)
    return warp_mask(active_lanes<regroups>());
#elif defined(ANYWARP_HIP)
    return warp_mask(ballot(true));
#else
    return __activemask();
#endif
}

// Replaces `*address` with `change(*address)` in one indivisible step and returns the old value.
template <class Word, class Change> ANYWARP_FN Word atomic_update(Word* address, Change change) {
#if defined(ANYWARP_CPU)
    Word old = __atomic_load_n(address, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(address, &old, change(old), false, __ATOMIC_SEQ_CST,
                                        __ATOMIC_RELAXED)) {
    }
    after_atomic(change(old) != old);
#elif defined(ANYWARP_HIP)
    Word old = __hip_atomic_load(address, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
    while (!__hip_atomic_compare_exchange_strong(address, &old, change(old), __ATOMIC_RELAXED,
                                                 __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)) {
    }
#elif defined(ANYWARP_PTX)
    Word old = *address;
    for (Word seen; (seen = __sync_val_compare_and_swap(address, old, change(old))) != old;) old = seen;
#else
    Word old = *address;
    for (Word seen; (seen = atomicCAS(address, old, change(old))) != old;) old = seen;
#endif
    return old;
}

#endif

} // namespace __anywarp

#if defined(ANYWARP_PROGRAM)
ANYWARP_END_SHARED
#endif

#endif
