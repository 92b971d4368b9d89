// Loads and stores with a cache hint, for targets that have no such hints.
#ifndef ANYWARP_PORTABLE_CACHE_HINTS_H
#define ANYWARP_PORTABLE_CACHE_HINTS_H

#include <anywarp/base.h>

template <class T> ANYWARP_FN T __ldg(const T* address) { return *address; }
template <class T> ANYWARP_FN T __ldca(const T* address) { return *address; }
template <class T> ANYWARP_FN T __ldcs(const T* address) { return *address; }
template <class T> ANYWARP_FN T __ldlu(const T* address) { return *address; }

// These two bypass the nearest cache, so kernels use them to see other blocks' writes. The
// compiler must not reuse an earlier load.
template <class T> ANYWARP_FN T __ldcg(const T* address) {
#if defined(ANYWARP_HIP)
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
#elif defined(ANYWARP_PTX)
    __threadfence_block();
#else
#ifndef ANYWARP_STANDALONE
    __anywarp::give_way();
#endif
    __asm__ volatile("" ::: "memory");
#endif
    return *address;
}
template <class T> ANYWARP_FN T __ldcv(const T* address) { return __ldcg(address); }

template <class T> ANYWARP_FN void __stwb(T* address, __anywarp::exactly<T> x) { *address = x; }
template <class T> ANYWARP_FN void __stcg(T* address, __anywarp::exactly<T> x) { *address = x; }
template <class T> ANYWARP_FN void __stcs(T* address, __anywarp::exactly<T> x) { *address = x; }
template <class T> ANYWARP_FN void __stwt(T* address, __anywarp::exactly<T> x) { *address = x; }

#endif
