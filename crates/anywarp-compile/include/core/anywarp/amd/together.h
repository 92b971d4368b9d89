// Faults a kernel whose lanes come to one exchange by different ways.
//
// On NVIDIA each waits for the others. A wave's lanes run in step, so each group would exchange among
// itself and get wrong values. Nothing tells a lane that is elsewhere from one that has exited, so a
// group that goes on without some lanes leaves a record. If the next such group with that mask has
// none of its lanes, those had not exited.
#pragma once

#include <anywarp/amd/assembly.h>

namespace __anywarp::warp {

// Records are found by a hash. One that another wave has overwritten matches nothing.
struct short_exchange {
    u64 group, key_and_group;
};
constexpr unsigned short_exchange_bits = 10;

ANYWARP_FN u64 mixed(u64 key, u64 part) {
    key = (key + part) * 0x9e3779b97f4a7c15;
    return key ^ key >> 32;
}

inline __attribute__((noinline)) void fault_if_lanes_are_elsewhere(lane_mask lanes, lane_mask group) {
    static __device__ short_exchange records[1 << short_exchange_bits];
    unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    unsigned first = thread - lane_id(), count = blockDim.x * blockDim.y * blockDim.z - first;
    // A block's last wave may lack some lanes from the start.
    if (count < 64 && (lanes & ~group) << (64 - count) == 0) return;

    u64 key = mixed(mixed(lanes, amd::dispatch_id()), u64(__builtin_amdgcn_dispatch_ptr()));
    key = mixed(mixed(key, u64(blockIdx.x) << 32 | first), u64(blockIdx.y) << 32 | blockIdx.z);
    volatile short_exchange& last = records[key >> (64 - short_exchange_bits)];
    u64 earlier = last.group;
    if ((last.key_and_group ^ earlier) == key && (earlier & group) == 0) __builtin_trap();
    last.group = group;
    last.key_and_group = key ^ group;
}

// The lanes that are running, after that test.
ANYWARP_FN lane_mask running_with(lane_mask lanes) {
    lane_mask running = ballot(true);
    if (__builtin_expect((lanes & ~running) != 0, 0)) fault_if_lanes_are_elsewhere(lanes, lanes & running);
    return running;
}

} // namespace __anywarp::warp
