// `thread_block_tile`: a power of two of consecutive threads, within a warp or across several.
#ifndef ANYWARP_GROUPS_TILE_H
#define ANYWARP_GROUPS_TILE_H

#include <anywarp/groups/coalesced.h>

namespace __anywarp::groups {

template <unsigned Size, bool Wide = (Size > 32)> struct tile_mask {
    using type = u32;
};
template <unsigned Size> struct tile_mask<Size, true> {
    using type = u64;
};

template <unsigned Size, bool WithinWarp = (Size <= ANYWARP_LANES)> class tile;

template <unsigned Size> class tile<Size, true> : public cooperative_groups::thread_group {
    using mask = typename tile_mask<Size>::type;

    static ANYWARP_FN unsigned first() { return lane() & ~(Size - 1); }
    static ANYWARP_FN warp_mask lanes() {
        return Size == ANYWARP_LANES ? ~warp_mask(0)
                                     : ~warp_mask(0) >> (ANYWARP_LANES - Size) << first();
    }

public:
    ANYWARP_FN tile() : thread_group(kind::lanes, lanes(), Size, rank_in_block() % Size) {}

    static ANYWARP_FN void sync() { __syncwarp(lanes()); }

#define ANYWARP_TILE_SHUFFLE(name, operand)                            \
    template <class T> ANYWARP_FN T name(T value, unsigned by) const { \
        return by_words(value, [by](unsigned word) {                   \
            return __##name##_sync(lanes(), word, operand, Size);      \
        });                                                            \
    }
    ANYWARP_TILE_SHUFFLE(shfl, int(by))
    ANYWARP_TILE_SHUFFLE(shfl_up, by)
    ANYWARP_TILE_SHUFFLE(shfl_down, by)
    ANYWARP_TILE_SHUFFLE(shfl_xor, int(by))
#undef ANYWARP_TILE_SHUFFLE

    ANYWARP_FN int any(int vote) const { return __any_sync(lanes(), vote); }
    ANYWARP_FN int all(int vote) const { return __all_sync(lanes(), vote); }
    ANYWARP_FN mask ballot(int vote) const { return by_rank(__ballot_sync(lanes(), vote)); }
    template <class T> ANYWARP_FN mask match_any(T value) const {
        return by_rank(__match_any_sync(lanes(), value));
    }
    template <class T> ANYWARP_FN mask match_all(T value, int& all_match) const {
        return by_rank(__match_all_sync(lanes(), value, &all_match));
    }

private:
    static ANYWARP_FN mask by_rank(warp_mask by_lane) {
        return mask((by_lane & lanes()) >> first());
    }
};

template <unsigned Size> class tile<Size, false> : public cooperative_groups::thread_group {
public:
    static constexpr unsigned __warps = Size / ANYWARP_LANES;

    ANYWARP_FN tile() : thread_group(kind::warps, ~warp_mask(0), Size, rank_in_block() % Size) {}

    static ANYWARP_FN void sync() { sync_warps(Size); }

    // What the tile's warp number `warp` offered through its first lane.
    template <class T> static ANYWARP_FN T __from_warp(T offered, unsigned warp) {
        return by_words(offered, [warp](unsigned word) {
            unsigned own = rank_in_block() / ANYWARP_LANES;
            unsigned* words = meeting().words;
            if (lane() == 0) atomicExch(&words[own], word);
            sync();
            word = atomicXor(&words[own / __warps * __warps + warp], 0u);
            sync();
            return word;
        });
    }

    // Every thread must name the same rank.
    template <class T> ANYWARP_FN T shfl(T value, unsigned rank) const {
        return __from_warp(tile<ANYWARP_LANES>().shfl(value, rank), rank % Size / ANYWARP_LANES);
    }

    ANYWARP_FN int any(int vote) const {
        int own = __any_sync(~warp_mask(0), vote), found = 0;
        for (unsigned warp = 0; warp < __warps; warp++) found |= __from_warp(own, warp);
        return found;
    }
    ANYWARP_FN int all(int vote) const { return !any(!vote); }
};

} // namespace __anywarp::groups

namespace cooperative_groups {

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public __anywarp::groups::tile<Size> {
    static_assert(Size > 0 && Size <= 1024 && (Size & (Size - 1)) == 0,
                  "a tile's size must be a power of two, up to 1024");

public:
    ANYWARP_FN thread_block_tile(unsigned meta_rank, unsigned meta_size)
        : __meta_rank(meta_rank), __meta_size(meta_size) {}

    static ANYWARP_FN constexpr unsigned size() { return Size; }
    static ANYWARP_FN constexpr unsigned num_threads() { return Size; }
    static ANYWARP_FN unsigned thread_rank() { return thread_block::thread_rank() % Size; }
    ANYWARP_FN unsigned meta_group_rank() const { return __meta_rank; }
    ANYWARP_FN unsigned meta_group_size() const { return __meta_size; }

private:
    unsigned __meta_rank, __meta_size;
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size> {
public:
    ANYWARP_FN explicit thread_block_tile(const Parent& parent)
        : thread_block_tile<Size>(parent.thread_rank() / Size, (parent.size() + Size - 1) / Size) {}
};

template <unsigned Size, class Parent>
ANYWARP_FN thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    if constexpr (Size > ANYWARP_LANES) {
        if (parent.__kind == __anywarp::groups::kind::block) __anywarp::groups::prepare_meeting();
    }
    return thread_block_tile<Size, Parent>(parent);
}

ANYWARP_FN thread_block_tile<1> this_thread() { return {0, 1}; }

template <class Group, class Function, class... Arguments>
ANYWARP_FN void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
    if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
ANYWARP_FN auto invoke_one_broadcast(const Group& group, Function&& function,
                                     Arguments&&... arguments) {
    auto call = [&] { return function(static_cast<Arguments&&>(arguments)...); };
    return group.shfl(group.thread_rank() == 0 ? call() : decltype(call())(), 0);
}

} // namespace cooperative_groups

#endif
