// CUDA's atomic functions. The overloads are exactly NVIDIA's, because files define the missing
// ones (atomicMax on float, for one) themselves. Every scope is the whole process.
#ifndef ANYWARP_BUILTIN_ATOMICS_H
#define ANYWARP_BUILTIN_ATOMICS_H

#include <anywarp/base.h>
#include <anywarp/builtin/vector_types.h>

namespace __anywarp::atomic {

// Adding or setting a literal zero is how kernels poll, so other threads must get a turn.
template <class T> ANYWARP_FN T polled(T old, T operand) {
    if (__builtin_constant_p(operand) && operand == 0) atomic_yield();
    return old;
}

template <class T> ANYWARP_FN T Add(T* p, T x) {
    return polled(__atomic_fetch_add(p, x, __ATOMIC_SEQ_CST), x);
}
template <class T> ANYWARP_FN T Or(T* p, T x) {
    return polled(__atomic_fetch_or(p, x, __ATOMIC_SEQ_CST), x);
}
template <class T> ANYWARP_FN T Sub(T* p, T x) {
    return __atomic_fetch_sub(p, x, __ATOMIC_SEQ_CST);
}
template <class T> ANYWARP_FN T And(T* p, T x) {
    return __atomic_fetch_and(p, x, __ATOMIC_SEQ_CST);
}
template <class T> ANYWARP_FN T Xor(T* p, T x) {
    return __atomic_fetch_xor(p, x, __ATOMIC_SEQ_CST);
}
template <class T> ANYWARP_FN T Min(T* p, T x) {
    return atomic_update(p, [x](T old) { return x < old ? x : old; });
}
template <class T> ANYWARP_FN T Max(T* p, T x) {
    return polled(atomic_update(p, [x](T old) { return x > old ? x : old; }), x);
}
template <class T> ANYWARP_FN T Inc(T* p, T last) {
    return atomic_update(p, [last](T old) { return old >= last ? 0 : old + 1; });
}
template <class T> ANYWARP_FN T Dec(T* p, T last) {
    return atomic_update(p, [last](T old) { return old == 0 || old > last ? last : old - 1; });
}

// An exchange that changes nothing is a lock found taken.
template <class T> ANYWARP_FN T Exch(T* p, T x) {
    T old = __atomic_exchange_n(p, x, __ATOMIC_SEQ_CST);
    if (old == x) atomic_yield();
    return old;
}
template <class T> ANYWARP_FN T CAS(T* p, T expected, T x) {
    T old = expected;
    bool swapped =
        __atomic_compare_exchange_n(p, &old, x, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    if (!swapped || old == x) atomic_yield();
    return old;
}

template <class Bits, class Real> ANYWARP_FN Real add_real(Real* p, Real x) {
    auto add = [x](Bits old) { return bit_cast<Bits>(bit_cast<Real>(old) + x); };
    return bit_cast<Real>(atomic_update(reinterpret_cast<Bits*>(p), add));
}
ANYWARP_FN float Add(float* p, float x) { return add_real<u32>(p, x); }
ANYWARP_FN double Add(double* p, double x) { return add_real<u64>(p, x); }
ANYWARP_FN float Exch(float* p, float x) {
    return bit_cast<float>(Exch(reinterpret_cast<u32*>(p), bit_cast<u32>(x)));
}

// As on a GPU, a vector is atomic only element by element.
ANYWARP_FN float2 Add(float2* p, float2 v) { return {Add(&p->x, v.x), Add(&p->y, v.y)}; }
ANYWARP_FN float4 Add(float4* p, float4 v) {
    return {Add(&p->x, v.x), Add(&p->y, v.y), Add(&p->z, v.z), Add(&p->w, v.w)};
}

} // namespace __anywarp::atomic

#define ANYWARP_ATOMIC_IN(scope, name, T) \
    ANYWARP_FN T atomic##name##scope(T* p, T x) { return __anywarp::atomic::name(p, x); }
#define ANYWARP_ATOMIC(name, T)        \
    ANYWARP_ATOMIC_IN(, name, T)       \
    ANYWARP_ATOMIC_IN(_block, name, T) \
    ANYWARP_ATOMIC_IN(_system, name, T)
#define ANYWARP_ATOMIC_CAS_IN(scope, T)                    \
    ANYWARP_FN T atomicCAS##scope(T* p, T expected, T x) { \
        return __anywarp::atomic::CAS(p, expected, x);     \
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
template <class = void> ANYWARP_ATOMIC_IN(, Add, float2)
template <class = void> ANYWARP_ATOMIC_IN(, Add, float4)

#undef ANYWARP_ATOMIC_IN
#undef ANYWARP_ATOMIC
#undef ANYWARP_ATOMIC_CAS_IN
#undef ANYWARP_ATOMIC_ORDER_AND_BITS
#undef ANYWARP_ATOMIC_INTEGER

#endif
