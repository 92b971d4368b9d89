// The operations behind CUDA's atomic functions, as PTX. Every scope is the whole device.
#pragma once

namespace __anywarp::atomic {

// clang's built-in functions take signed integers, and unlike assembly they let it see which state
// space an address is in.
#define ANYWARP_OPERATION(name, T, builtin, Theirs)                                                \
    ANYWARP_FN T name(T* p, T x) {                                                                 \
        return bit_cast<T>(__nvvm_atom_##builtin((Theirs*)p, bit_cast<Theirs>(x)));                \
    }
#define ANYWARP_INTEGER(T, size, Signed, order, Ordered)                                           \
    ANYWARP_OPERATION(Add, T, add_gen_##size, Signed)                                              \
    ANYWARP_OPERATION(And, T, and_gen_##size, Signed)                                              \
    ANYWARP_OPERATION(Or, T, or_gen_##size, Signed)                                                \
    ANYWARP_OPERATION(Xor, T, xor_gen_##size, Signed)                                              \
    ANYWARP_OPERATION(Exch, T, xchg_gen_##size, Signed)                                            \
    ANYWARP_OPERATION(Min, T, min_gen_##order, Ordered)                                            \
    ANYWARP_OPERATION(Max, T, max_gen_##order, Ordered)                                            \
    ANYWARP_FN T Sub(T* p, T x) { return Add(p, -x); }                                             \
    ANYWARP_FN T CAS(T* p, T expected, T x) {                                                      \
        return __nvvm_atom_cas_gen_##size((Signed*)p, expected, x);                                \
    }
ANYWARP_INTEGER(int, i, int, i, int)
ANYWARP_INTEGER(u32, i, int, ui, u32)
ANYWARP_INTEGER(long long, ll, long long, ll, long long)
ANYWARP_INTEGER(u64, ll, long long, ull, u64)
ANYWARP_OPERATION(Inc, u32, inc_gen_ui, u32)
ANYWARP_OPERATION(Dec, u32, dec_gen_ui, u32)
ANYWARP_OPERATION(Exch, float, xchg_gen_i, int)
ANYWARP_OPERATION(Add, float, add_gen_f, float)
ANYWARP_OPERATION(Add, double, add_gen_d, double)
#undef ANYWARP_INTEGER
#undef ANYWARP_OPERATION

ANYWARP_FN u16 CAS(u16* p, u16 expected, u16 x) {
    u16 old;
    asm volatile("atom.cas.b16 %0, [%1], %2, %3;"
                 : "=h"(old)
                 : "l"(p), "h"(expected), "h"(x)
                 : "memory");
    return old;
}

} // namespace __anywarp::atomic

namespace __anywarp {
namespace atomic_block = atomic;
namespace atomic_system = atomic;
} // namespace __anywarp
