// A group's copy into shared memory. Whole words go by `cp.async` where there is one. Any other copy is
// done by the time it returns.
#ifndef ANYWARP_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define ANYWARP_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#include <cooperative_groups.h>
#include <cuda_pipeline.h>

namespace cooperative_groups {

template <class Group>
ANYWARP_FN void memcpy_async(const Group& group, void* to, const void* from, size_t bytes) {
    auto target = static_cast<char*>(to);
    auto source = static_cast<const char*>(from);
    auto each = [&](size_t step, auto copy) {
        for (size_t at = step * group.thread_rank(); at < bytes; at += step * group.size()) copy(at);
    };
    size_t low_bits = size_t(to) | size_t(from) | bytes;
#if ANYWARP_SM >= 800
    if (low_bits % 4 == 0 && __isShared(to) && __isGlobal(from)) {
        size_t step = low_bits % 16 ? 4 : 16;
        each(step, [&](size_t at) { __pipeline_memcpy_async(target + at, source + at, step); });
    } else
#endif
    if (low_bits % 4 == 0) {
        each(4, [&](size_t at) { *(int*)(target + at) = *(const int*)(source + at); });
    } else {
        each(1, [&](size_t at) { target[at] = source[at]; });
    }
    __pipeline_commit();
}

// The counts are of elements, and the smaller one is copied.
template <class Group, class T>
ANYWARP_FN void memcpy_async(const Group& group, T* to, size_t to_count, const T* from,
                             size_t from_count) {
    memcpy_async(group, to, from, sizeof(T) * (to_count < from_count ? to_count : from_count));
}

template <unsigned Stages, class Group> ANYWARP_FN void wait_prior(const Group& group) {
    __pipeline_wait_prior(Stages);
    group.sync();
}
template <class Group> ANYWARP_FN void wait(const Group& group) { wait_prior<0>(group); }

} // namespace cooperative_groups

#endif
