// The scalar, pair and quad types of one format of 8 bits or fewer. It is included once for each, and
// forgets these:
//
//   ANYWARP_SMALL(count)   a type's name, for a count that is nothing, x2 or x4
//   ANYWARP_SMALL_FORMAT   has `Pair`, `Quad`, the `stride` of their elements in bits, `encode` from two
//                          floats, which saturates, and `decode` to two
//
// Every conversion is explicit. Rounding to an odd float first keeps each one exact.

#define ANYWARP_ONE ANYWARP_SMALL()
#define ANYWARP_TWO ANYWARP_SMALL(x2)
#define ANYWARP_FOUR ANYWARP_SMALL(x4)
#define ANYWARP_ODD(x) __anywarp::double_to_float(x, __anywarp::rounding::odd)

struct ANYWARP_ONE {
    unsigned char __x;

    ANYWARP_ONE() = default;

#if !defined(ANYWARP_SMALL_NO_CONVERSIONS)
#define ANYWARP_FROM(T, value) ANYWARP_FN explicit ANYWARP_ONE(T x) : ANYWARP_ONE(value) {}
#define ANYWARP_FROM_INTEGER(Int) \
    ANYWARP_FROM(Int, __anywarp::integer_to_real<float>(x, __anywarp::rounding::odd))
#define ANYWARP_FROM_INTEGERS(Int) ANYWARP_FROM_INTEGER(Int) ANYWARP_FROM_INTEGER(unsigned Int)
    ANYWARP_FN explicit ANYWARP_ONE(float x) : __x(ANYWARP_SMALL_FORMAT::encode(x, 0)) {}
    ANYWARP_FROM(double, ANYWARP_ODD(x))
    ANYWARP_FROM(__half, __half2float(x))
    ANYWARP_FROM(__nv_bfloat16, __bfloat162float(x))
    ANYWARP_FROM_INTEGERS(short)
    ANYWARP_FROM_INTEGERS(int)
    ANYWARP_FROM_INTEGERS(long)
    ANYWARP_FROM_INTEGERS(long long)
#undef ANYWARP_FROM
#undef ANYWARP_FROM_INTEGER
#undef ANYWARP_FROM_INTEGERS

#if !defined(ANYWARP_SMALL_NO_OPERATORS)
    ANYWARP_FN explicit operator float() const { return ANYWARP_SMALL_FORMAT::decode(__x).x; }
    ANYWARP_FN explicit operator double() const { return operator float(); }
    ANYWARP_FN explicit operator __half() const { return __float2half(operator float()); }
    ANYWARP_FN explicit operator __nv_bfloat16() const { return __float2bfloat16(operator float()); }
    ANYWARP_FN explicit operator bool() const { return operator float() != 0; }

#define ANYWARP_TO(Int)                                                                    \
    ANYWARP_FN explicit operator Int() const {                                             \
        return __anywarp::real_to_integer<Int>(operator float(), __anywarp::rounding::rz); \
    }
#define ANYWARP_TO_INTEGERS(Int) ANYWARP_TO(signed Int) ANYWARP_TO(unsigned Int)
    ANYWARP_TO(char)
    ANYWARP_TO_INTEGERS(char)
    ANYWARP_TO_INTEGERS(short)
    ANYWARP_TO_INTEGERS(int)
    ANYWARP_TO_INTEGERS(long)
    ANYWARP_TO_INTEGERS(long long)
#undef ANYWARP_TO
#undef ANYWARP_TO_INTEGERS
#endif
#endif
};

struct ANYWARP_TWO {
    ANYWARP_SMALL_FORMAT::Pair __x;

    ANYWARP_TWO() = default;

#if !defined(ANYWARP_SMALL_NO_CONVERSIONS)
#define ANYWARP_FROM(T, low, high) \
    ANYWARP_FN explicit ANYWARP_TWO(T v) : __x(ANYWARP_SMALL_FORMAT::encode(low, high)) {}
    ANYWARP_FROM(float2, v.x, v.y)
    ANYWARP_FROM(double2, ANYWARP_ODD(v.x), ANYWARP_ODD(v.y))
    ANYWARP_FROM(__half2, __low2float(v), __high2float(v))
    ANYWARP_FROM(__nv_bfloat162, __low2float(v), __high2float(v))
#undef ANYWARP_FROM

#if !defined(ANYWARP_SMALL_NO_OPERATORS)
    ANYWARP_FN explicit operator float2() const { return ANYWARP_SMALL_FORMAT::decode(__x); }
    ANYWARP_FN explicit operator __half2() const { return __float22half2_rn(operator float2()); }
    ANYWARP_FN explicit operator __nv_bfloat162() const { return __float22bfloat162_rn(operator float2()); }
#endif
#endif
};

struct ANYWARP_FOUR {
    ANYWARP_SMALL_FORMAT::Quad __x;

    ANYWARP_FOUR() = default;

#if !defined(ANYWARP_SMALL_NO_CONVERSIONS)
#define ANYWARP_JOIN(low, high) \
    __x(ANYWARP_TWO(low).__x | unsigned(ANYWARP_TWO(high).__x) << 2 * ANYWARP_SMALL_FORMAT::stride)
    ANYWARP_FN explicit ANYWARP_FOUR(__half2 low, __half2 high) : ANYWARP_JOIN(low, high) {}
    ANYWARP_FN explicit ANYWARP_FOUR(__nv_bfloat162 low, __nv_bfloat162 high) : ANYWARP_JOIN(low, high) {}
    ANYWARP_FN explicit ANYWARP_FOUR(float4 v)
        : ANYWARP_JOIN(make_float2(v.x, v.y), make_float2(v.z, v.w)) {}
    // A template, because CUDA 13 has three types of four doubles and deprecates the first.
    template <class Doubles, class = __anywarp::when<sizeof(Doubles::w) == 8>>
    ANYWARP_FN explicit ANYWARP_FOUR(const Doubles& v)
        : ANYWARP_JOIN(make_double2(v.x, v.y), make_double2(v.z, v.w)) {}
#undef ANYWARP_JOIN

#if !defined(ANYWARP_SMALL_NO_OPERATORS)
    ANYWARP_FN explicit operator float4() const {
        float2 low = ANYWARP_SMALL_FORMAT::decode(__x);
        float2 high = ANYWARP_SMALL_FORMAT::decode(__x >> 2 * ANYWARP_SMALL_FORMAT::stride);
        return make_float4(low.x, low.y, high.x, high.y);
    }
#endif
#endif
};

#undef ANYWARP_ONE
#undef ANYWARP_TWO
#undef ANYWARP_FOUR
#undef ANYWARP_ODD
#undef ANYWARP_SMALL
#undef ANYWARP_SMALL_FORMAT
