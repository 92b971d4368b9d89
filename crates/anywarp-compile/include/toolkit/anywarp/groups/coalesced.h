// `coalesced_group`: any set of a warp's lanes, ranked in lane order.
#ifndef ANYWARP_GROUPS_COALESCED_H
#define ANYWARP_GROUPS_COALESCED_H

#include <anywarp/groups/base.h>

namespace __anywarp::groups {

// Moves a value of any size between threads, a word at a time.
template <class T, class Move> ANYWARP_FN T by_words(T value, Move move) {
    unsigned words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof value);
    for (unsigned& word : words) word = move(word);
    memcpy(static_cast<void*>(&value), words, sizeof value);
    return value;
}

// The lanes of `lanes` from rank `first` on, `count` of them at most.
ANYWARP_FN warp_mask ranks(warp_mask lanes, unsigned first, unsigned count) {
    for (; first && lanes; first--) lanes &= lanes - 1;
    warp_mask beyond = lanes;
    for (; count && beyond; count--) beyond &= beyond - 1;
    return lanes ^ beyond;
}

} // namespace __anywarp::groups

namespace cooperative_groups {

class coalesced_group : public thread_group {
    using mask = __anywarp::warp_mask;

public:
    ANYWARP_FN explicit coalesced_group(mask lanes, unsigned meta_rank = 0, unsigned meta_size = 1)
        : thread_group(__anywarp::groups::kind::lanes, lanes, __popcll(lanes),
                       __popcll(lanes & ((mask(1) << __anywarp::groups::lane()) - 1))),
          __meta_rank(meta_rank), __meta_size(meta_size) {}

    ANYWARP_FN void sync() const { __syncwarp(__lanes); }
    ANYWARP_FN unsigned size() const { return unsigned(__size); }
    ANYWARP_FN unsigned num_threads() const { return size(); }
    ANYWARP_FN unsigned thread_rank() const { return unsigned(__rank); }
    ANYWARP_FN unsigned meta_group_rank() const { return __meta_rank; }
    ANYWARP_FN unsigned meta_group_size() const { return __meta_size; }

    template <class T> ANYWARP_FN T shfl(T value, unsigned rank) const {
        mask lanes = __lanes;
        int source = __ffsll(__anywarp::groups::ranks(lanes, rank % size(), 1)) - 1;
        return __anywarp::groups::by_words(
            value, [=](unsigned word) { return __shfl_sync(lanes, word, source); });
    }
    template <class T> ANYWARP_FN T shfl_up(T value, unsigned delta) const {
        return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
    }
    template <class T> ANYWARP_FN T shfl_down(T value, unsigned delta) const {
        return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
    }

    ANYWARP_FN int any(int vote) const { return __any_sync(__lanes, vote); }
    ANYWARP_FN int all(int vote) const { return __all_sync(__lanes, vote); }
    ANYWARP_FN mask ballot(int vote) const { return __by_rank(__ballot_sync(__lanes, vote)); }
    template <class T> ANYWARP_FN mask match_any(T value) const {
        return __by_rank(__match_any_sync(__lanes, value));
    }
    template <class T> ANYWARP_FN mask match_all(T value, int& all_match) const {
        return __by_rank(__match_all_sync(__lanes, value, &all_match));
    }

private:
    // From one bit for each lane to one for each member.
    ANYWARP_FN mask __by_rank(mask by_lane) const {
        mask packed = 0, bit = 1;
        for (mask left = __lanes; left; left &= left - 1, bit <<= 1) {
            if (by_lane & left & (0 - left)) packed |= bit;
        }
        return packed;
    }

    unsigned __meta_rank, __meta_size;
};

ANYWARP_FN coalesced_group coalesced_threads() {
#if defined(ANYWARP_HALF_WARPS)
    return coalesced_group(__anywarp::warp::mask(__activemask()).lanes());
#else
    return coalesced_group(__anywarp::arrived_lanes());
#endif
}

ANYWARP_FN coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
    unsigned index = parent.thread_rank() / size;
    return coalesced_group(__anywarp::groups::ranks(parent.__lanes, index * size, size), index,
                           (parent.size() + size - 1) / size);
}

// The size must be a power of two, and no more than a warp.
ANYWARP_FN thread_group tiled_partition(const thread_group& parent, unsigned size) {
    using namespace __anywarp::groups;
    if (size == 0 || size > ANYWARP_LANES || (size & (size - 1))) __trap();
    if (parent.__kind == kind::lanes) return tiled_partition(coalesced_group(parent.__lanes), size);
    unsigned left = block_size() - (rank_in_block() & ~(size - 1));
    return coalesced_group(ranks(parent.__lanes, lane() & ~(size - 1), left < size ? left : size));
}

// The parts are ranked by their lowest lanes.
template <class Group, class Label>
ANYWARP_FN coalesced_group labeled_partition(const Group& parent, Label label) {
    using __anywarp::warp_mask;
    warp_mask alike = __match_any_sync(parent.__lanes, (unsigned long long)label);
    warp_mask leader = alike & (0 - alike);
    warp_mask leaders = __ballot_sync(parent.__lanes, leader >> __anywarp::groups::lane() & 1);
    return coalesced_group(alike, __popcll(leaders & (leader - 1)), __popcll(leaders));
}

template <class Group> ANYWARP_FN coalesced_group binary_partition(const Group& parent, bool side) {
    __anywarp::warp_mask chosen = __ballot_sync(parent.__lanes, side);
    __anywarp::warp_mask others = __ballot_sync(parent.__lanes, !side);
    if (!chosen || !others) return coalesced_group(chosen | others);
    return coalesced_group(side ? chosen : others, side, 2);
}

} // namespace cooperative_groups

#endif
