// CUDA's arithmetic in a chosen rounding mode, built on the target's round-to-nearest alone: the
// nearest result is moved by one place if the sign of its error says so. AMD has instructions for
// sums and products.
#pragma once

#include <anywarp/portable/rounding.h>

#if defined(ANYWARP_HIP)
#include <anywarp/amd/assembly.h>
#endif

namespace __anywarp {

// Hides where a value came from, so that the compiler can't fuse the operations on either side.
template <class Real> ANYWARP_FN Real unfused(Real x) {
#if defined(ANYWARP_HIP)
    x = amd::opaque(x);
#elif defined(ANYWARP_PTX)
    if constexpr (sizeof x == 4) __asm__("" : "+f"(x));
    if constexpr (sizeof x == 8) __asm__("" : "+d"(x));
#elif defined(__x86_64__)
    __asm__("" : "+x"(x));
#elif defined(__aarch64__)
    __asm__("" : "+w"(x));
#else
    __asm__("" : "+m"(x));
#endif
    return x;
}

// The rounded sum. `part` is one addend, and becomes what the rounding lost.
ANYWARP_FN double split_sum(double other, double& part) {
    double sum = unfused(other + part), taken = unfused(sum - other);
    part = unfused(unfused(other - unfused(sum - taken)) + unfused(part - taken));
    return sum;
}

// A number with the sign of the exact a * b + c - near, for finite arguments.
inline double excess(double a, double b, double c, double near) {
    int a_power, b_power, c_power;
    a = frexp(a, &a_power), b = frexp(b, &b_power), c = frexp(c, &c_power);
    int product_power = a * b == 0 ? -9999 : a_power + b_power;
    if (c == 0) c_power = product_power;
    // Scaled so that nothing overflows or vanishes. Of a term far below the other, only the sign
    // counts.
    int scale = product_power > c_power ? product_power : c_power;
    a = ldexp(a, product_power - scale > -300 ? product_power - scale : -300);
    c = ldexp(c, c_power - scale > -300 ? c_power - scale : -300);
    double high = unfused(a * b);
    // These come to add up exactly, with no two overlapping and the smallest first.
    double parts[] = {fma(a, b, -high), high, c, -ldexp(near, -scale)};
    for (int last = 2; last < 4; last++) {
        for (int i = 0; i < last; i++) parts[last] = split_sum(parts[last], parts[i]);
    }
    int top = 3;
    while (top > 0 && parts[top] == 0) top--;
    return parts[top];
}

// `nearest` in another mode, given the sign of the exact result less it.
template <class Real> ANYWARP_FN Real redirected(Real nearest, double error, rounding mode) {
    bool negative = __builtin_signbit(nearest), overshot = negative ? error > 0 : error < 0;
    if constexpr (sizeof(Real) == 4) {
        return bit_cast<Real>(from_truncated(bit_cast<u32>(nearest) - overshot, negative, error != 0, mode));
    } else {
        return bit_cast<Real>(from_truncated(bit_cast<u64>(nearest) - overshot, negative, error != 0, mode));
    }
}

#if defined(ANYWARP_HIP)
#define ANYWARP_BY_INSTRUCTION(...) if (mode != rounding::rn) return amd::__VA_ARGS__
#else
#define ANYWARP_BY_INSTRUCTION(...)
#endif

template <class Real> ANYWARP_FN Real fused(Real a, Real b, Real c, rounding mode) {
    ANYWARP_BY_INSTRUCTION(fused(a, b, c, mode));
    Real nearest = fma(a, b, c);
    if (mode == rounding::rn || !(isfinite(a) && isfinite(b) && isfinite(c))) return nearest;
    double error = isinf(nearest) ? -nearest : excess(a, b, c, nearest);
    // Terms that cancel give -0 when rounding down.
    if (nearest == 0 && error == 0 && mode == rounding::rd) return -unfused(fma(-a, b, -c));
    return redirected(nearest, error, mode);
}

template <class Real> ANYWARP_FN Real sum(Real a, Real b, rounding mode) {
    ANYWARP_BY_INSTRUCTION(sum(a, b, mode));
    return mode == rounding::rn ? unfused(unfused(a) + unfused(b)) : fused(a, Real(1), b, mode);
}

// Adding a zero of the product's own sign changes nothing in any mode.
template <class Real> ANYWARP_FN Real product(Real a, Real b, rounding mode) {
    ANYWARP_BY_INSTRUCTION(product(a, b, mode));
    Real nearest = unfused(unfused(a) * unfused(b));
    return mode == rounding::rn ? nearest : fused(a, b, copysign(Real(0), nearest), mode);
}
#undef ANYWARP_BY_INSTRUCTION

// Fast math makes a float's quotient and root approximate, and not a double's. That rounds to the
// same float, as the compiler knows: it goes back to floats, and keeps them exact.
#if defined(ANYWARP_HIP)
template <class> using exact_real = double;
#else
template <class Real> using exact_real = Real;
#endif

template <class Real> ANYWARP_FN Real quotient(Real a, Real b, rounding mode) {
    Real nearest = unfused(Real(exact_real<Real>(unfused(a)) / unfused(b)));
    if (mode == rounding::rn || !isfinite(a) || !isfinite(b) || b == 0) return nearest;
    double left = isinf(nearest) ? -a : excess(-nearest, b, a, 0);
    return redirected(nearest, b < 0 ? -left : left, mode);
}

template <class Real> ANYWARP_FN Real square_root(Real a, rounding mode) {
    Real nearest = sqrt(exact_real<Real>(a));
    if (mode == rounding::rn || !isfinite(nearest)) return nearest;
    return redirected(nearest, excess(-nearest, nearest, a, 0), mode);
}

} // namespace __anywarp

#define ANYWARP_ROUNDED(Real, name, mode, params, operation, ...)                   \
    ANYWARP_FN Real name##_##mode params {                                          \
        return __anywarp::operation<Real>(__VA_ARGS__, __anywarp::rounding::mode);  \
    }
#define ANYWARP_ARITHMETIC(mode, Real, prefix, fma_name)                            \
    ANYWARP_ROUNDED(Real, prefix##add, mode, (Real a, Real b), sum, a, b)           \
    ANYWARP_ROUNDED(Real, prefix##sub, mode, (Real a, Real b), sum, a, -b)          \
    ANYWARP_ROUNDED(Real, prefix##mul, mode, (Real a, Real b), product, a, b)       \
    ANYWARP_ROUNDED(Real, prefix##div, mode, (Real a, Real b), quotient, a, b)      \
    ANYWARP_ROUNDED(Real, prefix##rcp, mode, (Real a), quotient, 1, a)              \
    ANYWARP_ROUNDED(Real, prefix##sqrt, mode, (Real a), square_root, a)             \
    ANYWARP_FUSED(mode, Real, fma_name)
#define ANYWARP_FUSED(mode, Real, name) \
    ANYWARP_ROUNDED(Real, name, mode, (Real a, Real b, Real c), fused, a, b, c)
ANYWARP_EACH_ROUNDING(ANYWARP_ARITHMETIC, float, __f, __fmaf)
ANYWARP_EACH_ROUNDING(ANYWARP_ARITHMETIC, double, __d, __fma)
ANYWARP_EACH_ROUNDING(ANYWARP_FUSED, float, __fmaf_ieee)
#undef ANYWARP_ROUNDED
#undef ANYWARP_ARITHMETIC
#undef ANYWARP_FUSED

ANYWARP_FN float __frsqrt_rn(float x) { return float(1 / sqrt(double(x))); }
ANYWARP_FN float __saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }
