// The exchanges that `builtin/warp.h` is made of, on AMD. A wave's lanes run in step, so `lanes`
// only says which of those that are running count.
#pragma once

#include <anywarp/amd/together.h>

namespace __anywarp::warp {

ANYWARP_FN void meet(lane_mask lanes) {
    running_with(lanes);
    order_wave();
}

// `Bytes` is how much of the word is in use.
template <unsigned Bytes> ANYWARP_FN u64 read_lane(lane_mask lanes, u64 word, unsigned source) {
    running_with(lanes);
    u64 low = permute(u32(word), source);
    return Bytes > 4 ? u64(permute(u32(word >> 32), source)) << 32 | low : low;
}

ANYWARP_FN tally voters(lane_mask lanes, bool vote) {
    lane_mask running = running_with(lanes);
    return {ballot(vote) & lanes, running & lanes};
}

// Each round takes the value of the first lane that is left, and settles all that have it.
ANYWARP_FN tally peers(lane_mask lanes, u64 word) {
    lane_mask running = running_with(lanes), matching = 0;
    for (lane_mask left = running; left;) {
        bool same = read_lane<8>(0, word, __builtin_ctzll(left)) == word;
        lane_mask settled = ballot(same);
        matching = same ? settled : matching;
        left &= ~settled;
    }
    return {matching & lanes, running & lanes};
}

template <class T, class Combine> ANYWARP_FN T reduced(lane_mask lanes, T value, Combine combine) {
    lane_mask running = running_with(lanes), present = running & lanes;
    unsigned self = lane_id();
    bool whole = present == ~0ull, half = present == 0xffffffffull << (self & 32);
    // Every lane takes the same way, since each reads from the others.
    if (ballot(!whole && !half) == 0) {
        for (unsigned distance = 1; distance < ANYWARP_LANES; distance *= 2) {
            T other = T(permute(u32(value), self ^ distance));
            value = distance < 32 || whole ? combine(value, other) : value;
        }
        return value;
    }
    T total = value;
    for (lane_mask left = running; left; left &= left - 1) {
        unsigned lane = __builtin_ctzll(left);
        T other = T(permute(u32(value), lane));
        total = lane != self && (present >> lane & 1) ? combine(total, other) : total;
    }
    return total;
}

} // namespace __anywarp::warp
