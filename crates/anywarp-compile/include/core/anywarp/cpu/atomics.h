// The operations behind CUDA's atomic functions, on the CPU. Every scope is the whole process.
#pragma once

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

} // namespace __anywarp::atomic

namespace __anywarp {
namespace atomic_block = atomic;
namespace atomic_system = atomic;
} // namespace __anywarp
