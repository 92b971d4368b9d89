// AMD's arithmetic on halves and on pairs of them, which are passed as their bits.
#pragma once

#include <anywarp/amd/assembly.h>

namespace __anywarp::amd {

struct halves {
    using pair = _Float16 __attribute__((ext_vector_type(2)));

    static ANYWARP_FN _Float16 value(u16 bits) { return bit_cast<_Float16>(bits); }
    static ANYWARP_FN pair value(u32 bits) { return bit_cast<pair>(bits); }
    static ANYWARP_FN u16 bits(_Float16 x) { return bit_cast<u16>(x); }
    static ANYWARP_FN u32 bits(pair x) { return bit_cast<u32>(x); }

    // The compiler would join a product and its conversion by adding +0, which loses a zero's sign.
    static ANYWARP_FN u16 encode(float x) { return bits(_Float16(__builtin_constant_p(x) ? x : opaque(x))); }
    static ANYWARP_FN float decode(u16 x) { return value(x); }

// A product and a sum may be fused, unless either is a form with `_rn`.
#define ANYWARP_BINARY(name, op, Bits, count)                                                      \
    static ANYWARP_FN Bits name##count(Bits a, Bits b) { return bits(value(a) op value(b)); }      \
    static ANYWARP_FN Bits name##_rn##count(Bits a, Bits b) {                                      \
        _Pragma("clang fp contract(off)") return bits(value(a) op value(b));                       \
    }
#define ANYWARP_BOTH(name, op) ANYWARP_BINARY(name, op, u16, ) ANYWARP_BINARY(name, op, u32, 2)
    ANYWARP_BOTH(add, +)
    ANYWARP_BOTH(sub, -)
    ANYWARP_BOTH(mul, *)
#undef ANYWARP_BOTH
#undef ANYWARP_BINARY

    // The compiler joins the two of a pair into one instruction.
    static ANYWARP_FN u16 fma(u16 a, u16 b, u16 c) {
        return bits(__builtin_fmaf16(value(a), value(b), value(c)));
    }
    static ANYWARP_FN u32 fma2(u32 a, u32 b, u32 c) {
        pair x = value(a), y = value(b), z = value(c);
        return bits(pair{__builtin_fmaf16(x.x, y.x, z.x), __builtin_fmaf16(x.y, y.y, z.y)});
    }
#define ANYWARP_PICK(name)                                                                         \
    static ANYWARP_FN u16 name(u16 a, u16 b) {                                                     \
        return bits(__builtin_f##name##f16(value(a), value(b)));                                   \
    }                                                                                              \
    static ANYWARP_FN u32 name##2(u32 a, u32 b) {                                                  \
        pair x = value(a), y = value(b);                                                           \
        return bits(pair{__builtin_f##name##f16(x.x, y.x), __builtin_f##name##f16(x.y, y.y)});     \
    }
    ANYWARP_PICK(min)
    ANYWARP_PICK(max)
#undef ANYWARP_PICK

// Logarithms to other bases would be scaled by a half, and be up to two units out.
#define ANYWARP_FUNCTION(name) \
    static ANYWARP_FN u16 name(u16 x) { return bits(__builtin_##name##f16(value(x))); }
    ANYWARP_FUNCTION(sqrt)
    ANYWARP_FUNCTION(exp)
    ANYWARP_FUNCTION(exp2)
    ANYWARP_FUNCTION(log2)
#undef ANYWARP_FUNCTION
};

} // namespace __anywarp::amd
