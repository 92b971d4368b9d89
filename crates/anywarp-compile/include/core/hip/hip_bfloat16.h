// HIP's older bfloat16. It becomes a float unasked, and is made from one only on request.
#ifndef ANYWARP_HIP_BFLOAT16_H
#define ANYWARP_HIP_BFLOAT16_H

#include <hip/hip_runtime.h>

struct hip_bfloat16 {
    enum truncate_t { truncate };

    unsigned short data;

    hip_bfloat16() = default;
    explicit ANYWARP_FN hip_bfloat16(float x, truncate_t) : data(__float_as_uint(x) >> 16) {
        // A NaN may have its payload in the lower half alone.
        if (x != x) data |= 0x40;
    }
    explicit ANYWARP_FN hip_bfloat16(float x) : hip_bfloat16(x, truncate) {
        unsigned lost = __float_as_uint(x) & 0xffff;
        data += x == x && lost + (data & 1) > 0x8000;
    }
    ANYWARP_FN hip_bfloat16& operator=(float x) { return *this = hip_bfloat16(x); }
    ANYWARP_FN operator float() const { return __uint_as_float(unsigned(data) << 16); }

    static ANYWARP_FN hip_bfloat16 round_to_bfloat16(float x) { return hip_bfloat16(x); }
    static ANYWARP_FN hip_bfloat16 round_to_bfloat16(float x, truncate_t) {
        return hip_bfloat16(x, truncate);
    }

#define ANYWARP_OPERATOR(op, assign)                                                   \
    friend ANYWARP_FN hip_bfloat16 operator op(hip_bfloat16 a, hip_bfloat16 b) {       \
        return hip_bfloat16(float(a) op float(b));                                     \
    }                                                                                  \
    friend ANYWARP_FN hip_bfloat16& operator assign(hip_bfloat16& a, hip_bfloat16 b) { \
        return a = a op b;                                                             \
    }
    ANYWARP_OPERATOR(+, +=)
    ANYWARP_OPERATOR(-, -=)
    ANYWARP_OPERATOR(*, *=)
    ANYWARP_OPERATOR(/, /=)
#undef ANYWARP_OPERATOR

    ANYWARP_FN hip_bfloat16 operator+() const { return *this; }
    ANYWARP_FN hip_bfloat16 operator-() const { return hip_bfloat16(-float(*this)); }
    ANYWARP_FN hip_bfloat16& operator++() { return *this = float(*this) + 1; }
    ANYWARP_FN hip_bfloat16& operator--() { return *this = float(*this) - 1; }
    ANYWARP_FN hip_bfloat16 operator++(int) {
        hip_bfloat16 old = *this;
        return ++*this, old;
    }
    ANYWARP_FN hip_bfloat16 operator--(int) {
        hip_bfloat16 old = *this;
        return --*this, old;
    }
};

#endif
