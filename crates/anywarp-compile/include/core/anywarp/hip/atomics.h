// The atomic functions that HIP has and CUDA lacks.
#ifndef ANYWARP_HIP_ATOMICS_H
#define ANYWARP_HIP_ATOMICS_H

#include <anywarp/base.h>

#define ANYWARP_BY_UPDATE(name, T, Bits, result)                                            \
    template <class = void> ANYWARP_FN T name(T* address, T x) {                            \
        using namespace __anywarp;                                                          \
        return bit_cast<T>(atomic_update(reinterpret_cast<Bits*>(address), [x](Bits bits) { \
            [[maybe_unused]] T old = bit_cast<T>(bits);                                     \
            return bit_cast<Bits>(T(result));                                               \
        }));                                                                                \
    }
#define ANYWARP_COMPARE_AND_SWAP(T, Bits)                                                 \
    template <class = void> ANYWARP_FN T atomicCAS(T* address, T expected, T x) {         \
        using namespace __anywarp;                                                        \
        Bits* bits = reinterpret_cast<Bits*>(address);                                    \
        return bit_cast<T>(atomicCAS(bits, bit_cast<Bits>(expected), bit_cast<Bits>(x))); \
    }
#define ANYWARP_REAL_ATOMICS(Real, Bits)                                             \
    ANYWARP_BY_UPDATE(atomicMin, Real, Bits, x < old ? x : old)                      \
    ANYWARP_BY_UPDATE(atomicMax, Real, Bits, x > old ? x : old)                      \
    ANYWARP_COMPARE_AND_SWAP(Real, Bits)                                             \
    template <class = void> ANYWARP_FN Real atomicSub(Real* address, Real x) {       \
        return atomicAdd(address, -x);                                               \
    }
#define ANYWARP_AS_LONG_LONG(name)                                                             \
    template <class = void> ANYWARP_FN unsigned long name(unsigned long* p, unsigned long x) { \
        return name(reinterpret_cast<unsigned long long*>(p), x);                              \
    }

ANYWARP_REAL_ATOMICS(float, __anywarp::u32)
ANYWARP_REAL_ATOMICS(double, __anywarp::u64)
ANYWARP_BY_UPDATE(atomicExch, double, __anywarp::u64, x)

template <class = void>
ANYWARP_FN unsigned long long atomicSub(unsigned long long* address, unsigned long long x) {
    return atomicAdd(address, 0 - x);
}

ANYWARP_AS_LONG_LONG(atomicAdd)
ANYWARP_AS_LONG_LONG(atomicSub)
ANYWARP_AS_LONG_LONG(atomicExch)
ANYWARP_AS_LONG_LONG(atomicMin)
ANYWARP_AS_LONG_LONG(atomicMax)
ANYWARP_AS_LONG_LONG(atomicAnd)
ANYWARP_AS_LONG_LONG(atomicOr)
ANYWARP_AS_LONG_LONG(atomicXor)
ANYWARP_COMPARE_AND_SWAP(unsigned long, __anywarp::u64)

// AMD's choice between a fast instruction and a loop. These take the half types too.
#define ANYWARP_SAFE_OR_NOT(operation)                                                           \
    template <class T> ANYWARP_FN T unsafeAtomic##operation(T* address, __anywarp::exactly<T> x) { \
        return atomic##operation(address, x);                                                    \
    }                                                                                            \
    template <class T> ANYWARP_FN T safeAtomic##operation(T* address, __anywarp::exactly<T> x) { \
        return atomic##operation(address, x);                                                    \
    }
ANYWARP_SAFE_OR_NOT(Add)
ANYWARP_SAFE_OR_NOT(Min)
ANYWARP_SAFE_OR_NOT(Max)

template <class = void> ANYWARP_FN void atomicAddNoRet(float* address, float x) {
    atomicAdd(address, x);
}

#undef ANYWARP_SAFE_OR_NOT
#undef ANYWARP_BY_UPDATE
#undef ANYWARP_COMPARE_AND_SWAP
#undef ANYWARP_REAL_ATOMICS
#undef ANYWARP_AS_LONG_LONG

#endif
