// Inline versions of the C library's most used float functions. A call into the library would stop
// the loop over threads from vectorising; these have no calls, tables or branches, and are as
// accurate as CUDA's. The polynomials are minimax fits on the ranges that their comments give.
#ifndef ANYWARP_BUILTIN_ELEMENTARY_H
#define ANYWARP_BUILTIN_ELEMENTARY_H

#include <anywarp/base.h>

namespace __anywarp::elementary {

// The coefficients start from the constant term.
template <class... Higher> ANYWARP_FN float polynomial(float x, float constant, Higher... higher) {
    if constexpr (sizeof...(higher) == 0) {
        return (void)x, constant;
    } else {
        return constant + x * polynomial(x, higher...);
    }
}

// Picks by bits. Given `?:`, a compiler may move the work of one side under a branch.
ANYWARP_FN float choose(bool condition, float yes, float no) {
    u32 mask = 0 - u32(condition);
    return bit_cast<float>((bit_cast<u32>(yes) & mask) | (bit_cast<u32>(no) & ~mask));
}

// Adding 1.5 * 2^23 to a small float rounds it, and leaves the integer in the sum's low bits.
ANYWARP_FN int nearest_integer(float x) {
    return int(bit_cast<u32>(x + 0x1.8p23f) - bit_cast<u32>(0x1.8p23f));
}

// `fraction` times two to the `power`. With two factors, the result can be subnormal or infinite.
ANYWARP_FN float scaled(float fraction, int power) {
    int half = power >> 1;
    float first = bit_cast<float>(u32(half + 127) << 23);
    return fraction * first * bit_cast<float>(u32(power - half + 127) << 23);
}

// log(x) = power * log(2) + offset + tail, with |offset| <= 1/3.
struct logarithm {
    float power, offset, tail;
};

ANYWARP_FN logarithm split_logarithm(float x) {
    bool subnormal = x < 0x1p-126f;
    u32 bits = bit_cast<u32>(x * choose(subnormal, 0x1p23f, 1));
    int power = int(bits - bit_cast<u32>(2.0f / 3)) >> 23;
    float f = bit_cast<float>(bits - (u32(power) << 23)) - 1;
    float series = polynomial(f, -0.5f, 0.33333215f, -0.249998f, 0.20010446f, -0.16680376f,
                              0.14005306f, -0.12185714f, 0.13986897f, -0.12885657f);
    return {float(power - 23 * subnormal), f, f * series * f};
}

// The logarithm of `x`, given its value were `x` positive and finite.
ANYWARP_FN float logarithm_or_special(float x, float ordinary) {
    float special = choose(x == 0, -INFINITY, choose(x > 0, x, NAN));
    return choose((x > 0) & (x < INFINITY), ordinary, special);
}

// The sine of an angle given in whole turns.
ANYWARP_FN float sine_of_turns(double turns) {
    double nearest = rint(2 * turns), half = nearest / 2;
    float x = float((turns - half) * (2 * M_PI)), square = x * x;
    // |x| <= pi / 2.
    float series = polynomial(square, -0.1666666f, 8.3330665e-3f, -1.9809374e-4f, 2.604806e-6f);
    float value = x + x * square * series;
    return choose(float(half - rint(half)) == 0, value, -value);
}

} // namespace __anywarp::elementary

#if !defined(ANYWARP_PTX_FOR_AMD)

#if defined(ANYWARP_PTX)
// With C's linkage, clang would take a call for one of its built-in functions.
#define ANYWARP_LIBRARY ANYWARP_FN
#else
// Gives a library function a body for calls alone. Its address is still the library's.
#define ANYWARP_LIBRARY extern "C" inline __attribute__((gnu_inline, always_inline))
#endif

ANYWARP_LIBRARY float expf(float x) noexcept {
    using namespace __anywarp::elementary;
    // Arithmetic that underflows is slow on some processors, and masks of -infinity are common.
    bool vanishes = x < -104;
    x = choose(vanishes, 0, choose(x > 89, 89, x));
    int power = nearest_integer(x * float(M_LOG2E));
    // log(2) in two parts, the first short enough for its product to be exact. |r| <= log(2) / 2.
    float r = x - power * 0x1.62e4p-1f - power * 0x1.7f7d1cp-20f;
    float series = polynomial(r, 0.49999994f, 0.16666521f, 4.1668266e-2f, 8.368676e-3f,
                              1.3820743e-3f);
    return choose(vanishes, 0, scaled(1 + (r + r * r * series), power));
}

ANYWARP_LIBRARY float exp2f(float x) noexcept {
    using namespace __anywarp::elementary;
    bool vanishes = x < -151;
    x = choose(vanishes, 0, choose(x > 129, 129, x));
    int power = nearest_integer(x);
    // |x - power| <= 1/2.
    float fraction = polynomial(x - power, 1, 0.6931472f, 0.24022648f, 5.5503596e-2f, 9.618499e-3f,
                                1.339097e-3f, 1.532931e-4f);
    return choose(vanishes, 0, scaled(fraction, power));
}

ANYWARP_LIBRARY float logf(float x) noexcept {
    using namespace __anywarp::elementary;
    auto [power, offset, tail] = split_logarithm(x);
    float small = offset + (tail + power * 0x1.7f7d1cp-20f);
    return logarithm_or_special(x, power * 0x1.62e4p-1f + small);
}

ANYWARP_LIBRARY float log2f(float x) noexcept {
    using namespace __anywarp::elementary;
    auto [power, offset, tail] = split_logarithm(x);
    return logarithm_or_special(x, float(power + (double(offset) + tail) * M_LOG2E));
}

ANYWARP_LIBRARY float tanhf(float x) noexcept {
    using namespace __anywarp::elementary;
    float size = __builtin_fabsf(x), square = x * x;
    // |x| <= 5/8.
    float series = polynomial(square, -0.33333284f, 0.13331486f, -5.3743172e-2f, 2.0649709e-2f,
                              -5.716203e-3f);
    float large = 1 - 2 / (expf(choose(size > 10, 20, 2 * size)) + 1);
    return __builtin_copysignf(choose(size < 0.625f, size + size * square * series, large), x);
}

ANYWARP_LIBRARY float erff(float x) noexcept {
    using namespace __anywarp::elementary;
    float size = __builtin_fabsf(x);
    // erf(x) / x - 1 for |x| <= 1, and log(erfc(x)) for 1 <= x <= 4.
    float series = polynomial(x * x, 0.12837917f, -0.3761263f, 0.11283618f, -2.6855126e-2f,
                              5.190734e-3f, -8.0307614e-4f, 7.920368e-5f);
    float tail = polynomial(choose(size > 4, 3, size - 1), -1.8496056f, -2.638962f, -0.84319556f,
                            -4.1069444e-2f, 8.822193e-3f, -5.49959e-4f, -5.279822e-4f,
                            1.487124e-4f);
    float large = choose(size > 4, 1, 1 - expf(tail));
    return __builtin_copysignf(choose(size < 1, size + size * series, large), x);
}

#if !defined(ANYWARP_PTX)
// As on a GPU, -0 counts as less than +0: equal values have their sign bits combined.
#define ANYWARP_PICK(name, Real, Bits, beats, combine)        \
    ANYWARP_LIBRARY Real name(Real a, Real b) noexcept {      \
        using namespace __anywarp;                            \
        Bits x = bit_cast<Bits>(a), y = bit_cast<Bits>(b);    \
        Bits picked = ((a beats b) | (b != b)) ? x : y;       \
        return bit_cast<Real>(a == b ? x combine y : picked); \
    }
ANYWARP_PICK(fminf, float, u32, <, |)
ANYWARP_PICK(fmaxf, float, u32, >, &)
ANYWARP_PICK(fmin, double, u64, <, |)
ANYWARP_PICK(fmax, double, u64, >, &)
#undef ANYWARP_PICK
#endif

#undef ANYWARP_LIBRARY

#endif

#endif
