// Atomics, shuffles and hinted loads and stores for a 16-bit family (see family.h).

// A template, so that it yields to a file's own version for GPUs before sm_70.
template <class = void> ANYWARP_FN ANYWARP_H atomicAdd(ANYWARP_H* address, ANYWARP_H value) {
    return ANYWARP_H_RAW{ANYWARP_H_FORMAT::atomic_add(&address->__x, value.__x)};
}

ANYWARP_FN ANYWARP_H2 atomicAdd(ANYWARP_H2* address, ANYWARP_H2 value) {
    using namespace __anywarp;
    u32* bits = reinterpret_cast<u32*>(address);
    return bit_cast<ANYWARP_H2>(ANYWARP_H_FORMAT::atomic_add2(bits, word(value)));
}

#if !defined(ANYWARP_CUDA)

// Our own hinted loads and stores already take any type.
ANYWARP_SHUFFLES(ANYWARP_H)
ANYWARP_SHUFFLES(ANYWARP_H2)

#else

#define ANYWARP_SHUFFLE_BITS(name, T, Bits, Operand)                           \
    ANYWARP_FN T name(__anywarp::warp_mask mask, T value, Operand operand,     \
                      int width = ANYWARP_LANES) {                             \
        unsigned bits = __anywarp::bit_cast<Bits>(value);                      \
        return __anywarp::bit_cast<T>(Bits(name(mask, bits, operand, width))); \
    }
#define ANYWARP_LOAD_BITS(name, T, Bits)                                             \
    ANYWARP_FN T name(const T* address) {                                            \
        return __anywarp::bit_cast<T>(name(reinterpret_cast<const Bits*>(address))); \
    }
#define ANYWARP_STORE_BITS(name, T, Bits)                                         \
    ANYWARP_FN void name(T* address, T value) {                                   \
        name(reinterpret_cast<Bits*>(address), __anywarp::bit_cast<Bits>(value)); \
    }
#define ANYWARP_AS_BITS(T, Bits)                              \
    ANYWARP_SHUFFLE_BITS(__shfl_sync, T, Bits, int)           \
    ANYWARP_SHUFFLE_BITS(__shfl_up_sync, T, Bits, unsigned)   \
    ANYWARP_SHUFFLE_BITS(__shfl_down_sync, T, Bits, unsigned) \
    ANYWARP_SHUFFLE_BITS(__shfl_xor_sync, T, Bits, int)       \
    ANYWARP_LOAD_BITS(__ldg, T, Bits)                         \
    ANYWARP_LOAD_BITS(__ldca, T, Bits)                        \
    ANYWARP_LOAD_BITS(__ldcg, T, Bits)                        \
    ANYWARP_LOAD_BITS(__ldcs, T, Bits)                        \
    ANYWARP_LOAD_BITS(__ldcv, T, Bits)                        \
    ANYWARP_LOAD_BITS(__ldlu, T, Bits)                        \
    ANYWARP_STORE_BITS(__stwb, T, Bits)                       \
    ANYWARP_STORE_BITS(__stcg, T, Bits)                       \
    ANYWARP_STORE_BITS(__stcs, T, Bits)                       \
    ANYWARP_STORE_BITS(__stwt, T, Bits)
ANYWARP_AS_BITS(ANYWARP_H, __anywarp::u16)
ANYWARP_AS_BITS(ANYWARP_H2, __anywarp::u32)
#undef ANYWARP_SHUFFLE_BITS
#undef ANYWARP_LOAD_BITS
#undef ANYWARP_STORE_BITS
#undef ANYWARP_AS_BITS

#endif
