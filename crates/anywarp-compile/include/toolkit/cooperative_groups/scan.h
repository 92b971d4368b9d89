// Prefix scans over a tile or a coalesced group.
#ifndef ANYWARP_COOPERATIVE_GROUPS_SCAN_H
#define ANYWARP_COOPERATIVE_GROUPS_SCAN_H

#include <anywarp/groups/operators.h>
#include <cooperative_groups.h>

namespace __anywarp::groups {

template <bool Exclusive, class Group, class T, class Combine>
ANYWARP_FN T scan_lanes(const Group& group, T value, Combine& combine) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        T earlier = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance) value = combine(earlier, value);
    }
    if (!Exclusive) return value;
    T earlier = group.shfl_up(value, 1);
    return group.thread_rank() == 0 ? T() : earlier;
}

template <bool Exclusive, class T, class Combine>
ANYWARP_FN T scan(const cooperative_groups::coalesced_group& group, T value, Combine& combine) {
    return scan_lanes<Exclusive>(group, value, combine);
}

template <bool Exclusive, unsigned Size, class T, class Combine>
ANYWARP_FN T scan(const tile<Size, true>& group, T value, Combine& combine) {
    return scan_lanes<Exclusive>(group, value, combine);
}

template <bool Exclusive, unsigned Size, class T, class Combine>
ANYWARP_FN T scan(const tile<Size, false>& group, T value, Combine& combine) {
    tile<ANYWARP_LANES> own;
    T inclusive = scan_lanes<false>(own, value, combine);
    T total = own.shfl(inclusive, ANYWARP_LANES - 1);
    bool empty = Exclusive && lane() == 0;
    T result = Exclusive ? own.shfl_up(inclusive, 1) : inclusive;
    for (unsigned warp = group.__warps - 1; warp-- > 0;) {
        T earlier = group.__from_warp(total, warp);
        if (warp >= group.thread_rank() / ANYWARP_LANES) continue;
        result = empty ? earlier : T(combine(earlier, result));
        empty = false;
    }
    return empty ? T() : result;
}

} // namespace __anywarp::groups

namespace cooperative_groups {

template <class Group, class T, class Combine = plus<T>>
ANYWARP_FN T inclusive_scan(const Group& group, T value, Combine combine = {}) {
    return __anywarp::groups::scan<false>(group, value, combine);
}

// The first thread gets `T()`.
template <class Group, class T, class Combine = plus<T>>
ANYWARP_FN T exclusive_scan(const Group& group, T value, Combine combine = {}) {
    return __anywarp::groups::scan<true>(group, value, combine);
}

} // namespace cooperative_groups

#endif
