// The exchanges that `builtin/warp.h` is made of, as PTX. Each waits for `lanes`.
#pragma once

namespace __anywarp::warp {

ANYWARP_FN void meet(lane_mask lanes) {
    asm volatile("bar.warp.sync" ANYWARP_WIDE " %0;" ::ANYWARP_MASK(lanes) : "memory");
}

ANYWARP_FN u32 read_word(lane_mask lanes, u32 word, unsigned source) {
    asm volatile("shfl.sync" ANYWARP_WIDE ".idx.b32 %0, %0, %1, %2, %3;"
                 : "+r"(word)
                 : "r"(source), "n"(ANYWARP_LANES - 1), ANYWARP_MASK(lanes)
                 : "memory");
    return word;
}

// `Bytes` is how much of the word is in use.
template <unsigned Bytes> ANYWARP_FN u64 read_lane(lane_mask lanes, u64 word, unsigned source) {
    u64 low = read_word(lanes, u32(word), source);
    return Bytes > 4 ? u64(read_word(lanes, u32(word >> 32), source)) << 32 | low : low;
}

ANYWARP_FN lane_mask ballot(lane_mask lanes, bool vote) {
    lane_mask votes;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync" ANYWARP_WIDE
                 ".ballot.b32 %0, p, %2; }"
                 : "=" ANYWARP_MASK(votes)
                 : "r"(u32(vote)), ANYWARP_MASK(lanes)
                 : "memory");
    return votes;
}

ANYWARP_FN tally voters(lane_mask lanes, bool vote) {
    return {ballot(lanes, vote), ballot(lanes, true)};
}

ANYWARP_FN tally peers(lane_mask lanes, u64 word) {
    lane_mask matching;
    asm volatile("match.any.sync" ANYWARP_WIDE ".b64 %0, %1, %2;"
                 : "=" ANYWARP_MASK(matching)
                 : "l"(word), ANYWARP_MASK(lanes)
                 : "memory");
    return {matching, ballot(lanes, true)};
}

} // namespace __anywarp::warp

// `type` is how the instruction spells `T`.
#define ANYWARP_REDUCE(name, T, type, combined)                                                    \
    ANYWARP_FN T __reduce_##name##_sync(__anywarp::warp::mask members, T value) {                  \
        asm volatile("redux.sync" ANYWARP_WIDE "." #name "." #type " %0, %0, %1;"                  \
                     : "+r"(value)                                                                 \
                     : ANYWARP_MASK(members.lanes())                                               \
                     : "memory");                                                                  \
        return value;                                                                              \
    }
