// cuRAND's device API, for XORWOW and Philox. Each call takes as many numbers as NVIDIA's does.
#ifndef ANYWARP_CURAND_KERNEL_H
#define ANYWARP_CURAND_KERNEL_H

#include <anywarp/random/philox.h>
#include <anywarp/random/xorwow.h>

#define CURAND_2POW32_INV (2.3283064e-10f)
#define CURAND_2POW32_INV_DOUBLE (2.3283064365386963e-10)
#define CURAND_2POW53_INV_DOUBLE (1.1102230246251565e-16)

// These three are internal to cuRAND, and libraries call them all the same. None gives 0.
ANYWARP_FN float _curand_uniform(unsigned x) { return float(x) * 0x1p-32f + 0x1p-33f; }
ANYWARP_FN double _curand_uniform_double(unsigned x) { return (x + 1.0) * 0x1p-32; }
ANYWARP_FN double _curand_uniform_double_hq(unsigned low, unsigned high) {
    return (double(low ^ (unsigned long long)high << 21) + 0.5) * 0x1p-53;
}

namespace __anywarp::random {

// Box and Muller's transform.
ANYWARP_FN float2 normals(u32 size, u32 turn) {
    float radius = sqrtf(-2 * logf(_curand_uniform(size)));
    float angle = fmaf(float(turn), 6.2831855f * 0x1p-32f, 6.2831855f * 0x1p-33f);
    return {__sinf(angle) * radius, __cosf(angle) * radius};
}

ANYWARP_FN double2 normals(uint4 bits) {
    double radius = sqrt(-2 * log(_curand_uniform_double_hq(bits.x, bits.y))), sine, cosine;
    sincospi(2 * _curand_uniform_double_hq(bits.z, bits.w), &sine, &cosine);
    return {sine * radius, cosine * radius};
}

ANYWARP_FN uint4 four(curandState* s) { return {curand(s), curand(s), curand(s), curand(s)}; }
ANYWARP_FN uint4 four(curandStatePhilox4_32_10* s) { return curand4(s); }

// What a state's spare number is from.
enum distribution { none, normal, log_normal };

// Numbers are made in pairs, and the second is kept for the next call.
template <class Real, class Make> ANYWARP_FN Real one(int& kept, Real& spare, distribution kind, Make make) {
    if (kept == kind) return kept = none, spare;
    auto pair = make();
    return kept = kind, spare = pair.y, pair.x;
}

template <class Pair, class Real> ANYWARP_FN Pair exponential(Pair of, Real mean, Real deviation) {
    return {exp(mean + deviation * of.x), exp(mean + deviation * of.y)};
}

} // namespace __anywarp::random

#define ANYWARP_NORMALS(State, Real, suffix)                                                       \
    ANYWARP_FN Real##2 curand_log_normal2##suffix(State* s, Real mean, Real deviation) {           \
        return __anywarp::random::exponential(curand_normal2##suffix(s), mean, deviation);         \
    }                                                                                              \
    ANYWARP_FN Real curand_normal##suffix(State* s) {                                              \
        return one(s->boxmuller_flag##suffix, s->boxmuller_extra##suffix, __anywarp::random::normal, \
                   [=] { return curand_normal2##suffix(s); });                                     \
    }                                                                                              \
    ANYWARP_FN Real curand_log_normal##suffix(State* s, Real mean, Real deviation) {               \
        return one(s->boxmuller_flag##suffix, s->boxmuller_extra##suffix, __anywarp::random::log_normal, \
                   [=] { return curand_log_normal2##suffix(s, mean, deviation); });                \
    }
#define ANYWARP_DISTRIBUTIONS(State)                                                               \
    ANYWARP_FN float curand_uniform(State* s) { return _curand_uniform(curand(s)); }               \
    ANYWARP_FN float2 curand_normal2(State* s) {                                                   \
        unsigned first = curand(s);                                                                \
        return __anywarp::random::normals(first, curand(s));                                       \
    }                                                                                              \
    ANYWARP_FN double2 curand_normal2_double(State* s) {                                           \
        return __anywarp::random::normals(__anywarp::random::four(s));                             \
    }                                                                                              \
    ANYWARP_FN float2 curand_box_muller(State* s) { return curand_normal2(s); }                    \
    ANYWARP_FN double2 curand_box_muller_double(State* s) { return curand_normal2_double(s); }     \
    ANYWARP_NORMALS(State, float, ) ANYWARP_NORMALS(State, double, _double)
ANYWARP_DISTRIBUTIONS(curandState)
ANYWARP_DISTRIBUTIONS(curandStatePhilox4_32_10)
#undef ANYWARP_DISTRIBUTIONS
#undef ANYWARP_NORMALS

ANYWARP_FN float2 _curand_box_muller(unsigned x, unsigned y) { return __anywarp::random::normals(x, y); }

ANYWARP_FN double curand_uniform_double(curandState* s) {
    unsigned low = curand(s);
    return _curand_uniform_double_hq(low, curand(s));
}
ANYWARP_FN double curand_uniform_double(curandStatePhilox4_32_10* s) {
    return _curand_uniform_double(curand(s));
}

ANYWARP_FN float4 curand_uniform4(curandStatePhilox4_32_10* s) {
    uint4 r = curand4(s);
    return {_curand_uniform(r.x), _curand_uniform(r.y), _curand_uniform(r.z), _curand_uniform(r.w)};
}
ANYWARP_FN double2 curand_uniform2_double(curandStatePhilox4_32_10* s) {
    uint4 r = curand4(s);
    return {_curand_uniform_double_hq(r.x, r.y), _curand_uniform_double_hq(r.z, r.w)};
}
ANYWARP_FN float4 curand_normal4(curandStatePhilox4_32_10* s) {
    uint4 r = curand4(s);
    float2 a = __anywarp::random::normals(r.x, r.y), b = __anywarp::random::normals(r.z, r.w);
    return {a.x, a.y, b.x, b.y};
}
ANYWARP_FN float4 curand_log_normal4(curandStatePhilox4_32_10* s, float mean, float deviation) {
    float4 n = curand_normal4(s);
    return {expf(mean + deviation * n.x), expf(mean + deviation * n.y), expf(mean + deviation * n.z),
            expf(mean + deviation * n.w)};
}

#define ANYWARP_TWO_PAIRS(call)                                                                    \
    {                                                                                              \
        double2 a = call, b = call;                                                                \
        return {a.x, a.y, b.x, b.y};                                                               \
    }
ANYWARP_FN double4 curand_uniform4_double(curandStatePhilox4_32_10* s) ANYWARP_TWO_PAIRS(curand_uniform2_double(s))
ANYWARP_FN double4 curand_normal4_double(curandStatePhilox4_32_10* s) ANYWARP_TWO_PAIRS(curand_normal2_double(s))
ANYWARP_FN double4 curand_log_normal4_double(curandStatePhilox4_32_10* s, double mean, double deviation)
    ANYWARP_TWO_PAIRS(curand_log_normal2_double(s, mean, deviation))
#undef ANYWARP_TWO_PAIRS

#endif
