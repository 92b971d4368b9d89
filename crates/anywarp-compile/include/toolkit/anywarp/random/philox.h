// Philox4x32-10, of Salmon, Moraes, Dror and Shaw. The counter's upper half is the subsequence.
#pragma once

#include <anywarp/base.h>

struct curandStatePhilox4_32_10 {
    // `output` is the counter's four numbers, of which `STATE` have been used.
    uint4 ctr, output;
    uint2 key;
    unsigned STATE;
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

ANYWARP_FN uint4 curand_Philox4x32_10(uint4 c, uint2 key) {
    for (int round = 0; round < 10; ++round, key.x += 0x9e3779b9, key.y += 0xbb67ae85) {
        unsigned long long first = 0xd2511f53ull * c.x, second = 0xcd9e8d57ull * c.z;
        c = {unsigned(second >> 32) ^ c.y ^ key.x, unsigned(second), unsigned(first >> 32) ^ c.w ^ key.y,
             unsigned(first)};
    }
    return c;
}

namespace __anywarp::philox {

using state = curandStatePhilox4_32_10;

// Adds the halves of a 128-bit number to the counter.
ANYWARP_FN void advance(state* s, u64 low, u64 high) {
    u64 below = (u64(s->ctr.y) << 32 | s->ctr.x) + low;
    u64 above = (u64(s->ctr.w) << 32 | s->ctr.z) + high + (below < low);
    s->ctr = {u32(below), u32(below >> 32), u32(above), u32(above >> 32)};
    s->output = curand_Philox4x32_10(s->ctr, s->key);
}

ANYWARP_FN u32 word(uint4 of, u32 at) { return at & 2 ? at & 1 ? of.w : of.z : at & 1 ? of.y : of.x; }

} // namespace __anywarp::philox

ANYWARP_FN unsigned curand(curandStatePhilox4_32_10* state) {
    unsigned number = __anywarp::philox::word(state->output, state->STATE);
    state->STATE = (state->STATE + 1) % 4;
    if (state->STATE == 0) __anywarp::philox::advance(state, 1, 0);
    return number;
}

ANYWARP_FN uint4 curand4(curandStatePhilox4_32_10* state) {
    uint4 before = state->output;
    __anywarp::philox::advance(state, 1, 0);
    auto next = [&](unsigned at) {
        at += state->STATE;
        return at < 4 ? __anywarp::philox::word(before, at) : __anywarp::philox::word(state->output, at);
    };
    return {next(0), next(1), next(2), next(3)};
}

ANYWARP_FN void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
    unsigned used = state->STATE + count % 4;
    state->STATE = used % 4;
    __anywarp::philox::advance(state, count / 4 + used / 4, 0);
}

ANYWARP_FN void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10* state) {
    __anywarp::philox::advance(state, 0, count);
}

ANYWARP_FN void curand_init(unsigned long long seed, unsigned long long subsequence,
                            unsigned long long offset, curandStatePhilox4_32_10* state) {
    *state = {};
    state->key = {unsigned(seed), unsigned(seed >> 32)};
    state->STATE = offset % 4;
    __anywarp::philox::advance(state, offset / 4, subsequence);
}
