// The scalar, pair and quad types of one 8-bit format. cuda_fp8.h includes this once for each, with
// ANYWARP_F8, ANYWARP_F8X2, ANYWARP_F8X4 and ANYWARP_F8_FORMAT defined. Every conversion is
// explicit, and those to fp8 saturate.

#define ANYWARP_ENCODE(function, value) function(value, __NV_SATFINITE, ANYWARP_F8_FORMAT)

struct ANYWARP_F8 {
    __nv_fp8_storage_t __x;

    ANYWARP_F8() = default;

#if !defined(__CUDA_NO_FP8_CONVERSIONS__)
#define ANYWARP_FROM(T, function) \
    ANYWARP_FN explicit ANYWARP_F8(T x) : __x(ANYWARP_ENCODE(function, x)) {}
// An integer too large for float to hold exactly saturates anyway.
#define ANYWARP_FROM_INTEGERS(Int)                                  \
    ANYWARP_FN explicit ANYWARP_F8(Int x) : ANYWARP_F8(float(x)) {} \
    ANYWARP_FN explicit ANYWARP_F8(unsigned Int x) : ANYWARP_F8(float(x)) {}
    ANYWARP_FROM(float, __nv_cvt_float_to_fp8)
    ANYWARP_FROM(double, __nv_cvt_double_to_fp8)
    ANYWARP_FROM(__half, __nv_cvt_halfraw_to_fp8)
    ANYWARP_FROM(__nv_bfloat16, __nv_cvt_bfloat16raw_to_fp8)
    ANYWARP_FROM_INTEGERS(short)
    ANYWARP_FROM_INTEGERS(int)
    ANYWARP_FROM_INTEGERS(long)
    ANYWARP_FROM_INTEGERS(long long)
#undef ANYWARP_FROM
#undef ANYWARP_FROM_INTEGERS

#if !defined(__CUDA_NO_FP8_CONVERSION_OPERATORS__)
    ANYWARP_FN explicit operator __half() const {
        return __nv_cvt_fp8_to_halfraw(__x, ANYWARP_F8_FORMAT);
    }
    ANYWARP_FN explicit operator float() const { return __half2float(operator __half()); }
    ANYWARP_FN explicit operator double() const { return operator float(); }
    ANYWARP_FN explicit operator __nv_bfloat16() const {
        return __float2bfloat16(operator float());
    }
    ANYWARP_FN explicit operator bool() const { return (__x & 0x7f) != 0; }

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

struct alignas(2) ANYWARP_F8X2 {
    __nv_fp8x2_storage_t __x;

    ANYWARP_F8X2() = default;

#if !defined(__CUDA_NO_FP8_CONVERSIONS__)
#define ANYWARP_FROM(T, function) \
    ANYWARP_FN explicit ANYWARP_F8X2(T x) : __x(ANYWARP_ENCODE(function, x)) {}
    ANYWARP_FROM(float2, __nv_cvt_float2_to_fp8x2)
    ANYWARP_FROM(double2, __nv_cvt_double2_to_fp8x2)
    ANYWARP_FROM(__half2, __nv_cvt_halfraw2_to_fp8x2)
    ANYWARP_FROM(__nv_bfloat162, __nv_cvt_bfloat16raw2_to_fp8x2)
#undef ANYWARP_FROM

#if !defined(__CUDA_NO_FP8_CONVERSION_OPERATORS__)
    ANYWARP_FN explicit operator __half2() const {
        return __nv_cvt_fp8x2_to_halfraw2(__x, ANYWARP_F8_FORMAT);
    }
    ANYWARP_FN explicit operator float2() const { return __half22float2(operator __half2()); }
#endif
#endif
};

struct alignas(4) ANYWARP_F8X4 {
    __nv_fp8x4_storage_t __x;

    ANYWARP_F8X4() = default;

#if !defined(__CUDA_NO_FP8_CONVERSIONS__)
#define ANYWARP_JOIN(low, high) __x(ANYWARP_F8X2(low).__x | unsigned(ANYWARP_F8X2(high).__x) << 16)
    ANYWARP_FN explicit ANYWARP_F8X4(__half2 low, __half2 high) : ANYWARP_JOIN(low, high) {}
    ANYWARP_FN explicit ANYWARP_F8X4(__nv_bfloat162 low, __nv_bfloat162 high)
        : ANYWARP_JOIN(low, high) {}
    ANYWARP_FN explicit ANYWARP_F8X4(float4 v)
        : ANYWARP_JOIN(make_float2(v.x, v.y), make_float2(v.z, v.w)) {}
    // A template, because CUDA 13 has three types of four doubles and deprecates the first.
    template <class Doubles, class = __anywarp::when<sizeof(Doubles::w) == 8>>
    ANYWARP_FN explicit ANYWARP_F8X4(const Doubles& v)
        : ANYWARP_JOIN(make_double2(v.x, v.y), make_double2(v.z, v.w)) {}
#undef ANYWARP_JOIN

#if !defined(__CUDA_NO_FP8_CONVERSION_OPERATORS__)
    ANYWARP_FN explicit operator float4() const {
        float2 low = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x & 0xffff, ANYWARP_F8_FORMAT));
        float2 high = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x >> 16, ANYWARP_F8_FORMAT));
        return make_float4(low.x, low.y, high.x, high.y);
    }
#endif
#endif
};

#undef ANYWARP_ENCODE
#undef ANYWARP_F8
#undef ANYWARP_F8X2
#undef ANYWARP_F8X4
#undef ANYWARP_F8_FORMAT
