// The scalar, pair and raw types of a 16-bit family (see family.h). The implicit conversions are
// the same as NVIDIA's, so that overloads resolve alike.

struct ANYWARP_H_OTHER;

struct alignas(2) ANYWARP_H_RAW {
    unsigned short x;
};

struct alignas(4) ANYWARP_H2_RAW {
    unsigned short x, y;
};

struct alignas(2) ANYWARP_H {
    unsigned short __x;

    ANYWARP_H() = default;
    ANYWARP_FN constexpr ANYWARP_H(const ANYWARP_H_RAW& raw) : __x(raw.x) {}
    ANYWARP_FN ANYWARP_H& operator=(const ANYWARP_H_RAW& raw) { return __x = raw.x, *this; }
    // These two let a volatile value be copied, by way of the raw type.
    ANYWARP_FN volatile ANYWARP_H& operator=(const ANYWARP_H_RAW& raw) volatile {
        return __x = raw.x, *this;
    }
    ANYWARP_FN volatile ANYWARP_H& operator=(const volatile ANYWARP_H_RAW& raw) volatile {
        return __x = raw.x, *this;
    }
    ANYWARP_FN operator ANYWARP_H_RAW() const { return {__x}; }
    ANYWARP_FN operator ANYWARP_H_RAW() const volatile { return {__x}; }

#if defined(ANYWARP_H_CONVERSIONS)
#define ANYWARP_ASSIGN(T)                                                                   \
    ANYWARP_FN ANYWARP_H(T x) : __x(ANYWARP_H_FORMAT::round(x, __anywarp::rounding::rn)) {} \
    ANYWARP_FN ANYWARP_H& operator=(T x) { return __x = ANYWARP_H(x).__x, *this; }
#define ANYWARP_TO(Int)                                                       \
    ANYWARP_FN operator Int() const {                                         \
        return __anywarp::real_to_integer<Int>(ANYWARP_H_FORMAT::decode(__x), \
                                               __anywarp::rounding::rz);      \
    }
#define ANYWARP_BOTH_SIGNS(X, Int) X(signed Int) X(unsigned Int)
    ANYWARP_ASSIGN(float)
    ANYWARP_ASSIGN(double)
    ANYWARP_BOTH_SIGNS(ANYWARP_ASSIGN, short)
    ANYWARP_BOTH_SIGNS(ANYWARP_ASSIGN, int)
    ANYWARP_BOTH_SIGNS(ANYWARP_ASSIGN, long)
    ANYWARP_BOTH_SIGNS(ANYWARP_ASSIGN, long long)
    ANYWARP_TO(char)
    ANYWARP_BOTH_SIGNS(ANYWARP_TO, char)
    ANYWARP_BOTH_SIGNS(ANYWARP_TO, short)
    ANYWARP_BOTH_SIGNS(ANYWARP_TO, int)
    ANYWARP_BOTH_SIGNS(ANYWARP_TO, long)
    ANYWARP_BOTH_SIGNS(ANYWARP_TO, long long)
#undef ANYWARP_ASSIGN
#undef ANYWARP_TO
#undef ANYWARP_BOTH_SIGNS

    ANYWARP_FN operator float() const { return ANYWARP_H_FORMAT::decode(__x); }
    ANYWARP_FN constexpr operator bool() const { return (__x & 0x7fff) != 0; }
#if defined(ANYWARP_HAS_FLOAT16)
    // As in HIP. Templates take no part in other conversions.
    template <class T, class = __anywarp::when<__is_same(T, _Float16)>>
    ANYWARP_FN ANYWARP_H(T x) : ANYWARP_H(float(x)) {}
    template <class T, class = __anywarp::when<__is_same(T, _Float16)>> ANYWARP_FN operator T() const {
        return T(operator float());
    }
#endif
    // Defined in cuda_bf16.h, where both types are complete.
    ANYWARP_FN explicit ANYWARP_H(ANYWARP_H_OTHER other);
#endif
};

struct alignas(4) ANYWARP_H2 {
    ANYWARP_H x, y;

    ANYWARP_H2() = default;
    ANYWARP_FN constexpr ANYWARP_H2(const ANYWARP_H& low, const ANYWARP_H& high)
        : x(low), y(high) {}
    ANYWARP_FN constexpr ANYWARP_H2(const ANYWARP_H2_RAW& raw)
        : x(ANYWARP_H_RAW{raw.x}), y(ANYWARP_H_RAW{raw.y}) {}
    ANYWARP_FN operator ANYWARP_H2_RAW() const { return {x.__x, y.__x}; }
};

namespace __anywarp {

// Conversions that the `__CUDA_NO_…` macros don't take away.
ANYWARP_FN float widen(ANYWARP_H h) { return ANYWARP_H_FORMAT::decode(h.__x); }
ANYWARP_FN u32 word(ANYWARP_H2 pair) { return bit_cast<u32>(pair); }

} // namespace __anywarp
