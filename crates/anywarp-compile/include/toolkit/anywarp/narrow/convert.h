// The named conversions of a 16-bit family (see family.h), and the functions that pack, unpack
// and reinterpret its values.

#define ANYWARP_FROM(name, T, mode)                                                  \
    ANYWARP_FN ANYWARP_H name(T x) {                                                 \
        return ANYWARP_H_RAW{ANYWARP_H_FORMAT::round(x, __anywarp::rounding::mode)}; \
    }
#define ANYWARP_TO(mode, name, Int)                                                             \
    ANYWARP_FN Int ANYWARP_H_NAME(__, 2##name##_##mode)(ANYWARP_H h) {                          \
        return __anywarp::real_to_integer<Int>(__anywarp::widen(h), __anywarp::rounding::mode); \
    }
#define ANYWARP_FROM_ROUNDED(mode, name, T) \
    ANYWARP_FROM(ANYWARP_H_NAME(__##name##2, _##mode), T, mode)
#define ANYWARP_INTEGER(name, Int)                         \
    ANYWARP_EACH_ROUNDING(ANYWARP_FROM_ROUNDED, name, Int) \
    ANYWARP_EACH_ROUNDING(ANYWARP_TO, name, Int)
ANYWARP_FROM(ANYWARP_H_NAME(__float2, ), float, rn)
ANYWARP_FROM(ANYWARP_H_NAME(__double2, ), double, rn)
ANYWARP_EACH_ROUNDING(ANYWARP_FROM_ROUNDED, float, float)
ANYWARP_TO(rz, char, signed char)
ANYWARP_TO(rz, uchar, unsigned char)
ANYWARP_INTEGER(short, short)
ANYWARP_INTEGER(ushort, unsigned short)
ANYWARP_INTEGER(int, int)
ANYWARP_INTEGER(uint, unsigned)
ANYWARP_INTEGER(ll, long long)
ANYWARP_INTEGER(ull, unsigned long long)
#undef ANYWARP_FROM
#undef ANYWARP_TO
#undef ANYWARP_FROM_ROUNDED
#undef ANYWARP_INTEGER

ANYWARP_FN float ANYWARP_H_NAME(__, 2float)(ANYWARP_H h) { return __anywarp::widen(h); }
ANYWARP_FN float __low2float(ANYWARP_H2 pair) { return __anywarp::widen(pair.x); }
ANYWARP_FN float __high2float(ANYWARP_H2 pair) { return __anywarp::widen(pair.y); }
ANYWARP_FN float2 ANYWARP_H_NAME(__, 22float2)(ANYWARP_H2 pair) {
    return make_float2(__low2float(pair), __high2float(pair));
}

ANYWARP_FN ANYWARP_H2 ANYWARP_H_NAME(__floats2, 2_rn)(float low, float high) {
    return __anywarp::bit_cast<ANYWARP_H2>(ANYWARP_H_FORMAT::encode2(low, high));
}
ANYWARP_FN ANYWARP_H2 ANYWARP_H_NAME(__float2, 2_rn)(float x) {
    return ANYWARP_H_NAME(__floats2, 2_rn)(x, x);
}
ANYWARP_FN ANYWARP_H2 ANYWARP_H_NAME(__float22, 2_rn)(float2 v) {
    return ANYWARP_H_NAME(__floats2, 2_rn)(v.x, v.y);
}

ANYWARP_FN short ANYWARP_H_NAME(__, _as_short)(ANYWARP_H h) { return short(h.__x); }
ANYWARP_FN unsigned short ANYWARP_H_NAME(__, _as_ushort)(ANYWARP_H h) { return h.__x; }
ANYWARP_FN ANYWARP_H ANYWARP_H_NAME(__ushort_as_, )(unsigned short bits) {
    return ANYWARP_H_RAW{bits};
}
ANYWARP_FN ANYWARP_H ANYWARP_H_NAME(__short_as_, )(short bits) {
    return ANYWARP_H_RAW{__anywarp::u16(bits)};
}

ANYWARP_FN ANYWARP_H ANYWARP_H_NAME(__low2, )(ANYWARP_H2 pair) { return pair.x; }
ANYWARP_FN ANYWARP_H ANYWARP_H_NAME(__high2, )(ANYWARP_H2 pair) { return pair.y; }
ANYWARP_FN ANYWARP_H2 ANYWARP_H_NAME(make_, 2)(ANYWARP_H x, ANYWARP_H y) { return {x, y}; }
ANYWARP_FN ANYWARP_H2 ANYWARP_H_NAME(__halves2, 2)(ANYWARP_H x, ANYWARP_H y) { return {x, y}; }
ANYWARP_FN ANYWARP_H2 ANYWARP_H_NAME(__low2, 2)(ANYWARP_H2 pair) { return {pair.x, pair.x}; }
ANYWARP_FN ANYWARP_H2 ANYWARP_H_NAME(__high2, 2)(ANYWARP_H2 pair) { return {pair.y, pair.y}; }
ANYWARP_FN ANYWARP_H2 ANYWARP_H_NAME(__lows2, 2)(ANYWARP_H2 a, ANYWARP_H2 b) { return {a.x, b.x}; }
ANYWARP_FN ANYWARP_H2 ANYWARP_H_NAME(__highs2, 2)(ANYWARP_H2 a, ANYWARP_H2 b) { return {a.y, b.y}; }
ANYWARP_FN ANYWARP_H2 __lowhigh2highlow(ANYWARP_H2 pair) { return {pair.y, pair.x}; }
