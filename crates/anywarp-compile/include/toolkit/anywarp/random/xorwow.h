// Marsaglia's XORWOW generator, with cuRAND's seeding. Its subsequences are 2^67 numbers apart.
#pragma once

#include <anywarp/base.h>

struct curandStateXORWOW {
    unsigned d, v[5];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};
typedef curandStateXORWOW curandStateXORWOW_t, curandState, curandState_t;

// A step of the five words is a linear map over bits. So n steps are the polynomial x^n of that map, which
// can be reduced by its characteristic polynomial. Skipping then needs two constants and no tables.
namespace __anywarp::xorwow {

constexpr u32 counter_step = 362437;

// A state, or a polynomial with the lowest power first.
struct bits {
    u32 word[5];
};

ANYWARP_FN bits step(bits s) {
    u32 oldest = s.word[0] ^ s.word[0] >> 2, newest = s.word[4];
    return {{s.word[1], s.word[2], s.word[3], newest, newest ^ newest << 4 ^ oldest ^ oldest << 1}};
}

ANYWARP_FN bits plus_if(u32 bit, bits a, bits b) {
    for (int i = 0; i < 5; ++i) a.word[i] ^= b.word[i] & -bit;
    return a;
}

ANYWARP_FN bits doubled(bits p) {
    for (int i = 4; i > 0; --i) p.word[i] = p.word[i] << 1 | p.word[i - 1] >> 31;
    p.word[0] <<= 1;
    return p;
}

ANYWARP_FN bits times_x(bits p) {
    return plus_if(p.word[4] >> 31, doubled(p), {{0x60001, 0x8610030, 0x62121, 0xf3c0035, 0xf0e}});
}

// The polynomial of a map, applied to a value by Horner's rule.
template <class Map> ANYWARP_FN bits apply(bits polynomial, bits value, Map map) {
    bits sum = {};
#pragma unroll 1
    for (int i = 0; i < 160; ++i, polynomial = doubled(polynomial)) {
        sum = plus_if(polynomial.word[4] >> 31, map(sum), value);
    }
    return sum;
}

ANYWARP_FN bits read(const curandState* s) { return {{s->v[0], s->v[1], s->v[2], s->v[3], s->v[4]}}; }

ANYWARP_FN void write(curandState* state, bits to) {
    for (int i = 0; i < 5; ++i) state->v[i] = to.word[i];
}

// Makes the jump that a polynomial stands for, so many times.
ANYWARP_FN void jump(curandState* state, bits polynomial, u64 times) {
    for (; times; times >>= 1) {
        if (times & 1) write(state, apply(polynomial, read(state), [](bits s) { return step(s); }));
        polynomial = apply(polynomial, polynomial, [](bits p) { return times_x(p); });
    }
}

} // namespace __anywarp::xorwow

ANYWARP_FN unsigned curand(curandState* state) {
    using namespace __anywarp::xorwow;
    write(state, step(read(state)));
    return state->v[4] + (state->d += counter_step);
}

ANYWARP_FN void skipahead(unsigned long long count, curandState* state) {
    __anywarp::xorwow::jump(state, {{2}}, count);
    state->d += __anywarp::xorwow::counter_step * unsigned(count);
}

ANYWARP_FN void skipahead_sequence(unsigned long long count, curandState* state) {
    __anywarp::xorwow::jump(state, {{0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}}, count);
}

ANYWARP_FN void curand_init(unsigned long long seed, unsigned long long subsequence,
                            unsigned long long offset, curandState* state) {
    unsigned low = (unsigned(seed) ^ 0xaad26b49) * 1099087573;
    unsigned high = (unsigned(seed >> 32) ^ 0xf7dcefdd) * 2591861531u;
    *state = {6615241 + low + high,
              {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
    skipahead_sequence(subsequence, state);
    skipahead(offset, state);
}
