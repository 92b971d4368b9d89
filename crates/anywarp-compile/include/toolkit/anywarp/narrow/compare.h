// The comparisons, minima and maxima of a 16-bit family (see family.h).

ANYWARP_FN bool __hisnan(ANYWARP_H h) { return ANYWARP_H_FORMAT::is_nan(h.__x); }

// -1 for negative infinity.
ANYWARP_FN int __hisinf(ANYWARP_H h) {
    return (h.__x & 0x7fff) != ANYWARP_H_FORMAT::infinity ? 0 : h.__x & 0x8000 ? -1 : 1;
}

#define ANYWARP_TRUTH(holds) ANYWARP_H_RAW{__anywarp::u16((holds) ? +ANYWARP_H_FORMAT::one : 0)}

ANYWARP_FN ANYWARP_H2 __hisnan2(ANYWARP_H2 pair) {
    return {ANYWARP_TRUTH(__hisnan(pair.x)), ANYWARP_TRUTH(__hisnan(pair.y))};
}

#define ANYWARP_COMPARE(name, holds)                                                          \
    ANYWARP_FN bool __h##name(ANYWARP_H a, ANYWARP_H b) {                                     \
        float x = __anywarp::widen(a), y = __anywarp::widen(b);                               \
        return holds;                                                                         \
    }                                                                                         \
    ANYWARP_FN bool __hb##name##2(ANYWARP_H2 a, ANYWARP_H2 b) {                               \
        return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                    \
    }                                                                                         \
    ANYWARP_FN ANYWARP_H2 __h##name##2(ANYWARP_H2 a, ANYWARP_H2 b) {                          \
        return {ANYWARP_TRUTH(__h##name(a.x, b.x)), ANYWARP_TRUTH(__h##name(a.y, b.y))};      \
    }                                                                                         \
    ANYWARP_FN unsigned __h##name##2_mask(ANYWARP_H2 a, ANYWARP_H2 b) {                       \
        return (__h##name(a.x, b.x) ? 0xffffu : 0) | (__h##name(a.y, b.y) ? 0xffff0000u : 0); \
    }
// With a NaN the plain forms are all false, even `ne`, and the forms ending in `u` are all true.
ANYWARP_COMPARE(eq, x == y)
ANYWARP_COMPARE(ne, x < y || x > y)
ANYWARP_COMPARE(lt, x < y)
ANYWARP_COMPARE(le, x <= y)
ANYWARP_COMPARE(gt, x > y)
ANYWARP_COMPARE(ge, x >= y)
ANYWARP_COMPARE(equ, !(x < y || x > y))
ANYWARP_COMPARE(neu, x != y)
ANYWARP_COMPARE(ltu, !(x >= y))
ANYWARP_COMPARE(leu, !(x > y))
ANYWARP_COMPARE(gtu, !(x <= y))
ANYWARP_COMPARE(geu, !(x < y))
#undef ANYWARP_COMPARE
#undef ANYWARP_TRUTH

// The scalar forms are templates, so that they yield to a file's own for GPUs before sm_80.
#define ANYWARP_PICK(name, suffix)                                                             \
    template <class = void> ANYWARP_FN ANYWARP_H __h##name##suffix(ANYWARP_H a, ANYWARP_H b) { \
        return ANYWARP_H_RAW{ANYWARP_H_FORMAT::name##suffix(a.__x, b.__x)};                    \
    }                                                                                          \
    ANYWARP_FN ANYWARP_H2 __h##name##2##suffix(ANYWARP_H2 a, ANYWARP_H2 b) {                   \
        using namespace __anywarp;                                                             \
        return bit_cast<ANYWARP_H2>(ANYWARP_H_FORMAT::name##suffix##2(word(a), word(b)));      \
    }
ANYWARP_PICK(min, )
ANYWARP_PICK(max, )
ANYWARP_PICK(min, _nan)
ANYWARP_PICK(max, _nan)
#undef ANYWARP_PICK
