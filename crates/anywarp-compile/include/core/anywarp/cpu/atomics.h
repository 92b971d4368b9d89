// The operations behind CUDA's atomic functions, on the CPU. Every scope is the whole process.
#pragma once

namespace __anywarp::atomic {

// `change` is what the operation makes of the old value.
#define ANYWARP_FETCH(name, operation, change)                                                     \
    template <class T> ANYWARP_FN T name(T* p, T x) {                                              \
        T old = __atomic_##operation(p, x, __ATOMIC_SEQ_CST);                                      \
        after_atomic(T(change) != old);                                                            \
        return old;                                                                                \
    }
ANYWARP_FETCH(Add, fetch_add, old + x)
ANYWARP_FETCH(Sub, fetch_sub, old - x)
ANYWARP_FETCH(And, fetch_and, old & x)
ANYWARP_FETCH(Or, fetch_or, old | x)
ANYWARP_FETCH(Xor, fetch_xor, old ^ x)
ANYWARP_FETCH(Exch, exchange_n, x)
#undef ANYWARP_FETCH

template <class T> ANYWARP_FN T Min(T* p, T x) {
    return atomic_update(p, [x](T old) { return x < old ? x : old; });
}
template <class T> ANYWARP_FN T Max(T* p, T x) {
    return atomic_update(p, [x](T old) { return x > old ? x : old; });
}
template <class T> ANYWARP_FN T Inc(T* p, T last) {
    return atomic_update(p, [last](T old) { return old >= last ? 0 : old + 1; });
}
template <class T> ANYWARP_FN T Dec(T* p, T last) {
    return atomic_update(p, [last](T old) { return old == 0 || old > last ? last : old - 1; });
}

template <class T> ANYWARP_FN T CAS(T* p, T expected, T x) {
    T old = expected;
    bool swapped =
        __atomic_compare_exchange_n(p, &old, x, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    after_atomic(swapped && old != x);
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
