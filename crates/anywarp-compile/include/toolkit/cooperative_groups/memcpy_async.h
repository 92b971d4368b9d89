// A group's copy into shared memory. It is done by the time it returns, so waiting is a barrier. The checker
// reports a thread that reads another's part too early as a race.
#ifndef ANYWARP_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define ANYWARP_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#include <cooperative_groups.h>

namespace cooperative_groups {

// The counts are of elements, and the smaller one is copied.
template <class Group, class T>
ANYWARP_FN void memcpy_async(const Group& group, T* to, size_t to_count, const T* from,
                             size_t from_count) {
    size_t count = to_count < from_count ? to_count : from_count;
    for (size_t i = group.thread_rank(); i < count; i += group.size()) to[i] = from[i];
}

template <class Group>
ANYWARP_FN void memcpy_async(const Group& group, void* to, const void* from, size_t bytes) {
    if ((size_t(to) | size_t(from) | bytes) % 4 == 0) {
        memcpy_async(group, static_cast<int*>(to), bytes / 4, static_cast<const int*>(from),
                     bytes / 4);
    } else {
        memcpy_async(group, static_cast<char*>(to), bytes, static_cast<const char*>(from), bytes);
    }
}

template <class Group> ANYWARP_FN void wait(const Group& group) { group.sync(); }
template <unsigned Stages, class Group> ANYWARP_FN void wait_prior(const Group& group) {
    group.sync();
}

} // namespace cooperative_groups

#endif
