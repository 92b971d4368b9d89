// Conversions in a chosen rounding direction, built on the target's round-to-nearest alone.
#ifndef ANYWARP_PORTABLE_ROUNDING_H
#define ANYWARP_PORTABLE_ROUNDING_H

#include <anywarp/base.h>

namespace __anywarp {

// `odd` truncates, and sets the last bit if anything was lost. A second rounding to a format at
// least two bits narrower then gives the same result as rounding the exact value once.
enum class rounding { rn, rz, ru, rd, odd };

// Completes a rounding other than `rn`, given the encoding of the value rounded toward zero.
// Adding one to an encoding steps away from zero, through the subnormals and up to infinity.
template <class Bits>
ANYWARP_FN Bits from_truncated(Bits truncated, bool negative, bool inexact, rounding mode) {
    if (mode == rounding::odd) return truncated | Bits(inexact);
    bool away = mode == (negative ? rounding::rd : rounding::ru);
    return truncated + Bits(inexact & away);
}

// The same, given the nearest value and its encoding. A NaN passes through.
template <class Bits, class Real>
ANYWARP_FN Bits from_nearest(Bits bits, Real nearest, Real exact, rounding mode) {
    bool below = nearest < exact, above = nearest > exact, negative = exact < 0;
    bool overshot = negative ? below : above;
    return from_truncated(Bits(bits - overshot), negative, below | above, mode);
}

ANYWARP_FN float double_to_float(double x, rounding mode) {
    float nearest = float(x);
    if (mode == rounding::rn) return nearest;
    return bit_cast<float>(from_nearest(bit_cast<u32>(nearest), double(nearest), x, mode));
}

template <class Real, class Int> ANYWARP_FN Real integer_to_real(Int value, rounding mode) {
    if (mode == rounding::rn) return Real(value);
    bool negative = Int(-1) < Int(1) && (long long)value < 0;
    u64 magnitude = negative ? u64(0) - u64(value) : u64(value);
#if defined(ANYWARP_CUDA)
    int length = 64 - __clzll(magnitude | 1);
#else
    int length = 64 - __builtin_clzll(magnitude | 1);
#endif
    int excess = length - (sizeof(Real) == 4 ? 24 : 53);
    u64 lost = excess > 0 ? magnitude & ((u64(1) << excess) - 1) : 0;
    Real truncated = negative ? -Real(magnitude - lost) : Real(magnitude - lost);
    if constexpr (sizeof(Real) == 4) {
        return bit_cast<Real>(from_truncated(bit_cast<u32>(truncated), negative, lost != 0, mode));
    } else {
        return bit_cast<Real>(from_truncated(bit_cast<u64>(truncated), negative, lost != 0, mode));
    }
}

// Saturates as NVIDIA's hardware does. There a NaN gives 0, unless the source or the result has
// 64 bits: then it gives the top bit alone.
template <class Int, class Real> ANYWARP_FN Int real_to_integer(Real x, rounding mode) {
    constexpr u64 top = u64(1) << (8 * sizeof(Int) - 1);
    constexpr bool is_signed = Int(-1) < Int(1);
    constexpr Int lowest = Int(is_signed ? top : 0), highest = Int(~lowest);
    constexpr Real past_highest = Real(top) * (is_signed ? 1 : 2);
    if (mode == rounding::rn) x = rint(x);
    if (mode == rounding::ru) x = ceil(x);
    if (mode == rounding::rd) x = floor(x);
#if defined(ANYWARP_CUDA)
    if (sizeof(Real) == 4 && sizeof(Int) == 4) {
        return is_signed ? Int(__float2int_rz(x)) : Int(__float2uint_rz(x));
    }
#endif
    if (x != x) return Int(sizeof(Real) == 8 || sizeof(Int) == 8 ? top : 0);
    return x >= past_highest ? highest : x <= Real(lowest) ? lowest : Int(x);
}

} // namespace __anywarp

#endif
