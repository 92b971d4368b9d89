// The operations behind CUDA's atomic functions, on AMD. As on NVIDIA, they order nothing else.
#pragma once

namespace __anywarp {

template <int Scope> struct atomic_in {
#define ANYWARP_OPERATION(name, builtin)                                  \
    template <class T> static ANYWARP_FN T name(T* p, T x) {              \
        return __hip_atomic_##builtin(p, x, __ATOMIC_RELAXED, Scope);     \
    }
    ANYWARP_OPERATION(Add, fetch_add)
    ANYWARP_OPERATION(And, fetch_and)
    ANYWARP_OPERATION(Or, fetch_or)
    ANYWARP_OPERATION(Xor, fetch_xor)
    ANYWARP_OPERATION(Min, fetch_min)
    ANYWARP_OPERATION(Max, fetch_max)
    ANYWARP_OPERATION(Exch, exchange)
#undef ANYWARP_OPERATION

    template <class T> static ANYWARP_FN T Sub(T* p, T x) { return Add(p, T(0u - x)); }

    template <class T> static ANYWARP_FN T CAS(T* p, T expected, T x) {
        __hip_atomic_compare_exchange_strong(p, &expected, x, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                             Scope);
        return expected;
    }

    static constexpr bool is_system = Scope == __HIP_MEMORY_SCOPE_SYSTEM;

    static ANYWARP_FN u32 Inc(u32* p, u32 last) {
        return is_system ? __builtin_amdgcn_atomic_inc32(p, last, __ATOMIC_RELAXED, "")
                         : __builtin_amdgcn_atomic_inc32(p, last, __ATOMIC_RELAXED, "agent");
    }
    static ANYWARP_FN u32 Dec(u32* p, u32 last) {
        return is_system ? __builtin_amdgcn_atomic_dec32(p, last, __ATOMIC_RELAXED, "")
                         : __builtin_amdgcn_atomic_dec32(p, last, __ATOMIC_RELAXED, "agent");
    }
};

using atomic = atomic_in<__HIP_MEMORY_SCOPE_AGENT>;
using atomic_block = atomic_in<__HIP_MEMORY_SCOPE_WORKGROUP>;
using atomic_system = atomic_in<__HIP_MEMORY_SCOPE_SYSTEM>;

} // namespace __anywarp
