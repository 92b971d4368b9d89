// The exchanges that `builtin/warp.h` is made of, on the CPU. Each waits for `lanes`.
#pragma once

namespace __anywarp::warp {

ANYWARP_FN void meet(lane_mask lanes) { warp_exchange(lanes, 0); }

// What an absent lane gives is undefined on a GPU. Zero keeps sums over a partial warp right.
template <unsigned Bytes> ANYWARP_FN u64 read_lane(lane_mask lanes, u64 word, unsigned source) {
    exchanged all = warp_exchange(lanes, word);
    return all.present >> source & 1 ? all.values[source] : 0;
}

inline tally count(lane_mask lanes, u64 offered, u64 wanted) {
    exchanged all = warp_exchange(lanes, offered);
    lane_mask present = all.present & lanes, matching = 0;
    for (lane_mask left = present; left; left &= left - 1) {
        int lane = __builtin_ctzll(left);
        matching |= lane_mask(all.values[lane] == wanted) << lane;
    }
    return {matching, present};
}

ANYWARP_FN tally voters(lane_mask lanes, bool vote) { return count(lanes, vote, 1); }
ANYWARP_FN tally peers(lane_mask lanes, u64 word) { return count(lanes, word, word); }

template <class T, class Combine> inline T reduced(lane_mask lanes, T value, Combine combine) {
    exchanged all = warp_exchange(lanes, u32(value));
    lane_mask others = all.present & lanes & ~(lane_mask(1) << lane_id());
    for (; others; others &= others - 1) {
        value = combine(value, T(all.values[__builtin_ctzll(others)]));
    }
    return value;
}

} // namespace __anywarp::warp
