// CUDA's atomic functions. The overloads are exactly NVIDIA's, because files define the missing
// ones (atomicMax on float, for one) themselves.
#ifndef ANYWARP_BUILTIN_ATOMICS_H
#define ANYWARP_BUILTIN_ATOMICS_H

#include <anywarp/base.h>
#include <anywarp/builtin/vector_types.h>

#if defined(ANYWARP_CPU)
#include <anywarp/cpu/atomics.h>
#elif defined(ANYWARP_PTX)
#include <anywarp/ptx/atomics.h>
#else
#include <anywarp/amd/atomics.h>
#endif

#define ANYWARP_ATOMIC_IN(scope, name, T) \
    ANYWARP_FN T atomic##name##scope(T* p, T x) { return __anywarp::atomic##scope::name(p, x); }
#define ANYWARP_ATOMIC(name, T)        \
    ANYWARP_ATOMIC_IN(, name, T)       \
    ANYWARP_ATOMIC_IN(_block, name, T) \
    ANYWARP_ATOMIC_IN(_system, name, T)
#define ANYWARP_ATOMIC_CAS_IN(scope, T)                    \
    ANYWARP_FN T atomicCAS##scope(T* p, T expected, T x) { \
        return __anywarp::atomic##scope::CAS(p, expected, x); \
    }
#define ANYWARP_ATOMIC_ORDER_AND_BITS(T) \
    ANYWARP_ATOMIC(Min, T)               \
    ANYWARP_ATOMIC(Max, T)               \
    ANYWARP_ATOMIC(And, T)               \
    ANYWARP_ATOMIC(Or, T)                \
    ANYWARP_ATOMIC(Xor, T)
#define ANYWARP_ATOMIC_INTEGER(T)    \
    ANYWARP_ATOMIC_ORDER_AND_BITS(T) \
    ANYWARP_ATOMIC(Add, T)           \
    ANYWARP_ATOMIC(Exch, T)          \
    ANYWARP_ATOMIC_CAS_IN(, T)       \
    ANYWARP_ATOMIC_CAS_IN(_block, T) \
    ANYWARP_ATOMIC_CAS_IN(_system, T)

ANYWARP_ATOMIC_INTEGER(int)
ANYWARP_ATOMIC_INTEGER(unsigned)
ANYWARP_ATOMIC_INTEGER(unsigned long long)
ANYWARP_ATOMIC_ORDER_AND_BITS(long long)
ANYWARP_ATOMIC(Sub, int)
ANYWARP_ATOMIC(Sub, unsigned)
ANYWARP_ATOMIC(Inc, unsigned)
ANYWARP_ATOMIC(Dec, unsigned)
ANYWARP_ATOMIC(Exch, float)
ANYWARP_ATOMIC(Add, float)
ANYWARP_ATOMIC_IN(_block, Add, double)
ANYWARP_ATOMIC_IN(_system, Add, double)
ANYWARP_ATOMIC_CAS_IN(, unsigned short)

// Older GPUs lack these. As templates they yield to a file's own versions.
template <class = void> ANYWARP_ATOMIC_IN(, Add, double)

// As on NVIDIA, a vector is atomic only element by element.
template <class = void> ANYWARP_FN float2 atomicAdd(float2* p, float2 v) {
    return {atomicAdd(&p->x, v.x), atomicAdd(&p->y, v.y)};
}
template <class = void> ANYWARP_FN float4 atomicAdd(float4* p, float4 v) {
    return {atomicAdd(&p->x, v.x), atomicAdd(&p->y, v.y), atomicAdd(&p->z, v.z),
            atomicAdd(&p->w, v.w)};
}

#undef ANYWARP_ATOMIC_IN
#undef ANYWARP_ATOMIC
#undef ANYWARP_ATOMIC_CAS_IN
#undef ANYWARP_ATOMIC_ORDER_AND_BITS
#undef ANYWARP_ATOMIC_INTEGER

#endif
