// The arithmetic and math functions of a 16-bit family (see family.h), on scalars and pairs.

namespace __anywarp {

// Clamps to [0, 1]. A NaN gives 0.
ANYWARP_FN ANYWARP_H saturated(ANYWARP_H h) {
    bool below = h.__x > ANYWARP_H_FORMAT::infinity, above = h.__x > ANYWARP_H_FORMAT::one;
    return ANYWARP_H_RAW{u16(below ? 0 : above ? +ANYWARP_H_FORMAT::one : h.__x)};
}

// Clamps to [0, infinity]. A NaN stays one.
ANYWARP_FN ANYWARP_H rectified(ANYWARP_H h) {
    bool negative = h.__x >= 0x8000 && h.__x <= (0x8000 | ANYWARP_H_FORMAT::infinity);
    return ANYWARP_H_RAW{u16(negative ? 0 : h.__x)};
}

} // namespace __anywarp

#define ANYWARP_BASIC(name, suffix)                                                       \
    ANYWARP_FN ANYWARP_H __h##name##suffix(ANYWARP_H a, ANYWARP_H b) {                    \
        return ANYWARP_H_RAW{ANYWARP_H_FORMAT::name##suffix(a.__x, b.__x)};               \
    }                                                                                     \
    ANYWARP_FN ANYWARP_H2 __h##name##2##suffix(ANYWARP_H2 a, ANYWARP_H2 b) {              \
        using namespace __anywarp;                                                        \
        return bit_cast<ANYWARP_H2>(ANYWARP_H_FORMAT::name##suffix##2(word(a), word(b))); \
    }
#define ANYWARP_BINARY(name)                                             \
    ANYWARP_BASIC(name, )                                                \
    ANYWARP_BASIC(name, _rn)                                             \
    ANYWARP_FN ANYWARP_H __h##name##_sat(ANYWARP_H a, ANYWARP_H b) {     \
        return __anywarp::saturated(__h##name(a, b));                    \
    }                                                                    \
    ANYWARP_FN ANYWARP_H2 __h##name##2_sat(ANYWARP_H2 a, ANYWARP_H2 b) { \
        return {__h##name##_sat(a.x, b.x), __h##name##_sat(a.y, b.y)};   \
    }
ANYWARP_BINARY(add)
ANYWARP_BINARY(sub)
ANYWARP_BINARY(mul)
#undef ANYWARP_BASIC
#undef ANYWARP_BINARY

ANYWARP_FN ANYWARP_H __hdiv(ANYWARP_H a, ANYWARP_H b) {
    return ANYWARP_H_RAW{ANYWARP_H_FORMAT::div(a.__x, b.__x)};
}
ANYWARP_FN ANYWARP_H2 __h2div(ANYWARP_H2 a, ANYWARP_H2 b) {
    return {__hdiv(a.x, b.x), __hdiv(a.y, b.y)};
}

ANYWARP_FN ANYWARP_H __hneg(ANYWARP_H h) { return ANYWARP_H_RAW{__anywarp::u16(h.__x ^ 0x8000)}; }
ANYWARP_FN ANYWARP_H __habs(ANYWARP_H h) { return ANYWARP_H_RAW{__anywarp::u16(h.__x & 0x7fff)}; }
ANYWARP_FN ANYWARP_H2 __hneg2(ANYWARP_H2 pair) {
    return __anywarp::bit_cast<ANYWARP_H2>(__anywarp::word(pair) ^ 0x80008000);
}
ANYWARP_FN ANYWARP_H2 __habs2(ANYWARP_H2 pair) {
    return __anywarp::bit_cast<ANYWARP_H2>(__anywarp::word(pair) & 0x7fff7fff);
}

ANYWARP_FN ANYWARP_H __hfma(ANYWARP_H a, ANYWARP_H b, ANYWARP_H c) {
    return ANYWARP_H_RAW{ANYWARP_H_FORMAT::fma(a.__x, b.__x, c.__x)};
}
ANYWARP_FN ANYWARP_H2 __hfma2(ANYWARP_H2 a, ANYWARP_H2 b, ANYWARP_H2 c) {
    using namespace __anywarp;
    return bit_cast<ANYWARP_H2>(ANYWARP_H_FORMAT::fma2(word(a), word(b), word(c)));
}

#define ANYWARP_CLAMPED_FMA(suffix, clamp)                                            \
    ANYWARP_FN ANYWARP_H __hfma##suffix(ANYWARP_H a, ANYWARP_H b, ANYWARP_H c) {      \
        return __anywarp::clamp(__hfma(a, b, c));                                     \
    }                                                                                 \
    ANYWARP_FN ANYWARP_H2 __hfma2##suffix(ANYWARP_H2 a, ANYWARP_H2 b, ANYWARP_H2 c) { \
        ANYWARP_H2 pair = __hfma2(a, b, c);                                           \
        return {__anywarp::clamp(pair.x), __anywarp::clamp(pair.y)};                  \
    }
ANYWARP_CLAMPED_FMA(_sat, saturated)
ANYWARP_CLAMPED_FMA(_relu, rectified)
#undef ANYWARP_CLAMPED_FMA

// a * b + c, with each pair taken as a complex number.
ANYWARP_FN ANYWARP_H2 __hcmadd(ANYWARP_H2 a, ANYWARP_H2 b, ANYWARP_H2 c) {
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
            __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define ANYWARP_FUNCTION(name)                                                                   \
    ANYWARP_FN ANYWARP_H h##name(ANYWARP_H h) { return ANYWARP_H_RAW{ANYWARP_H_FORMAT::name(h.__x)}; } \
    ANYWARP_FN ANYWARP_H2 h2##name(ANYWARP_H2 pair) { return {h##name(pair.x), h##name(pair.y)}; }
ANYWARP_FUNCTION(trunc) ANYWARP_FUNCTION(ceil) ANYWARP_FUNCTION(floor) ANYWARP_FUNCTION(rint)
ANYWARP_FUNCTION(sqrt) ANYWARP_FUNCTION(rsqrt) ANYWARP_FUNCTION(rcp) ANYWARP_FUNCTION(exp)
ANYWARP_FUNCTION(exp2) ANYWARP_FUNCTION(exp10) ANYWARP_FUNCTION(log) ANYWARP_FUNCTION(log2)
ANYWARP_FUNCTION(log10) ANYWARP_FUNCTION(sin) ANYWARP_FUNCTION(cos)
#undef ANYWARP_FUNCTION

// Older toolkits lack these. As templates they yield to a file's own versions.
template <class = void> ANYWARP_FN ANYWARP_H htanh(ANYWARP_H h) {
    return ANYWARP_H_NAME(__float2, )(tanhf(__anywarp::widen(h)));
}
template <class = void> ANYWARP_FN ANYWARP_H2 h2tanh(ANYWARP_H2 pair) {
    return {htanh<>(pair.x), htanh<>(pair.y)};
}
template <class = void> ANYWARP_FN ANYWARP_H htanh_approx(ANYWARP_H h) { return htanh<>(h); }
template <class = void> ANYWARP_FN ANYWARP_H2 h2tanh_approx(ANYWARP_H2 h) { return h2tanh<>(h); }
