// The operations on 128-bit integers that PTX lacks. The compiler calls each by the name of LLVM's
// instruction and of the type that isn't an integer.
#pragma once

namespace __anywarp::wide {

using Signed = __int128;
using Unsigned = unsigned __int128;
using Half = unsigned long long;

constexpr Unsigned SIGN = Unsigned(1) << 127;

inline Unsigned size_of(Signed x) { return x < 0 ? -Unsigned(x) : x; }

inline int bits_in(Unsigned x) {
    return x >> 64 ? 128 - __builtin_clzll(x >> 64) : x ? 64 - __builtin_clzll(x) : 0;
}

// Long division, which leaves the remainder in `x`. As with narrower types, dividing by zero gives all ones.
inline Unsigned divide(Unsigned& x, Unsigned by) {
    if (!by) return x = -1;
    Unsigned quotient = 0;
    for (int place = bits_in(x) - bits_in(by); place >= 0; --place) {
        const bool fits = x >= by << place;
        x -= fits ? by << place : 0;
        quotient = quotient << 1 | fits;
    }
    return quotient;
}

// The top 64 bits are rounded, with the lowest of them set if any below it is.
template <class Real> Real to_real(Unsigned x) {
    const int cut = bits_in(x >> 64);
    const Half top = x >> cut | (x >> cut << cut != x);
    return Real(top) * (cut == 64 ? Real(0x1p64) : Real(Half(1) << cut));
}

inline Unsigned from_real(double x, Unsigned most) {
    if (!(x >= 1)) return 0;
    if (x >= 0x1p128) return most;
    const Half high = x * 0x1p-64;
    const Unsigned whole = Unsigned(high) << 64 | Half(x - high * 0x1p64);
    return whole < most ? whole : most;
}

#define ANYWARP_SUPPLIED extern "C" __attribute__((weak))

ANYWARP_SUPPLIED Unsigned __anywarp_udiv(Unsigned x, Unsigned by) { return divide(x, by); }
ANYWARP_SUPPLIED Unsigned __anywarp_urem(Unsigned x, Unsigned by) { return divide(x, by), x; }
ANYWARP_SUPPLIED Signed __anywarp_sdiv(Signed x, Signed by) {
    const Unsigned size = __anywarp_udiv(size_of(x), size_of(by));
    return by && (x < 0) != (by < 0) ? -size : size;
}
ANYWARP_SUPPLIED Signed __anywarp_srem(Signed x, Signed by) {
    const Unsigned size = __anywarp_urem(size_of(x), size_of(by));
    return by && x < 0 ? -size : size;
}

#define ANYWARP_CASTS(Real)                                                                        \
    ANYWARP_SUPPLIED Real __anywarp_uitofp_##Real(Unsigned x) { return to_real<Real>(x); }         \
    ANYWARP_SUPPLIED Real __anywarp_sitofp_##Real(Signed x) {                                      \
        return x < 0 ? -to_real<Real>(size_of(x)) : to_real<Real>(x);                              \
    }                                                                                              \
    ANYWARP_SUPPLIED Unsigned __anywarp_fptoui_##Real(Real x) { return from_real(x, -1); }         \
    ANYWARP_SUPPLIED Signed __anywarp_fptosi_##Real(Real x) {                                      \
        return x < 0 ? -from_real(-x, SIGN) : from_real(x, SIGN - 1);                              \
    }
ANYWARP_CASTS(float)
ANYWARP_CASTS(double)
#undef ANYWARP_CASTS
#undef ANYWARP_SUPPLIED

} // namespace __anywarp::wide
