// Reductions over a tile or a coalesced group. Every member gets the result.
#ifndef ANYWARP_COOPERATIVE_GROUPS_REDUCE_H
#define ANYWARP_COOPERATIVE_GROUPS_REDUCE_H

#include <cooperative_groups/scan.h>

namespace cooperative_groups {

template <class T, class Combine>
ANYWARP_FN T reduce(const coalesced_group& group, T value, Combine combine) {
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

template <unsigned Size, class T, class Combine>
ANYWARP_FN T reduce(const __anywarp::groups::tile<Size, true>& group, T value, Combine combine) {
    for (unsigned distance = Size / 2; distance > 0; distance /= 2) {
        value = combine(value, group.shfl_xor(value, distance));
    }
    return value;
}

template <unsigned Size, class T, class Combine>
ANYWARP_FN T reduce(const __anywarp::groups::tile<Size, false>& group, T value, Combine combine) {
    T own = reduce(__anywarp::groups::tile<ANYWARP_LANES>(), value, combine);
    T total = group.__from_warp(own, 0);
    for (unsigned warp = 1; warp < group.__warps; warp++) {
        total = combine(total, group.__from_warp(own, warp));
    }
    return total;
}

} // namespace cooperative_groups

#endif
