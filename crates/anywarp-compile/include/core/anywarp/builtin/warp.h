// Shuffles, votes, matches and reductions, on the exchanges in the target's `lanes.h`.
//
// With 64 lanes, a 64-bit mask names lanes of the whole warp. A 32-bit mask comes from code written
// for 32 lanes, so it names lanes of the caller's own half, which then acts as a warp by itself.
// Only a shuffle that plainly asks for more (a width of 64, a distance of 32 or more) spans both.
#ifndef ANYWARP_BUILTIN_WARP_H
#define ANYWARP_BUILTIN_WARP_H

#include <anywarp/base.h>

namespace __anywarp::warp {
// The lanes that took part in an exchange, and those of them that gave some answer.
struct tally {
    lane_mask matching, present;
};
} // namespace __anywarp::warp

#if defined(ANYWARP_CPU)
#include <anywarp/cpu/lanes.h>
#elif defined(ANYWARP_PTX)
#include <anywarp/ptx/lanes.h>
#else
#include <anywarp/amd/lanes.h>
#endif

namespace __anywarp::warp {

// A mask argument, which remembers whether it was written for the whole warp.
struct mask {
    template <class Int, class = decltype(u64(Int()))>
    ANYWARP_FN mask(Int lanes) : bits(lanes), whole(ANYWARP_LANES == 64 && sizeof(Int) == 8) {}

    // The lane that the mask's lowest bit names.
    ANYWARP_FN unsigned first() const { return ANYWARP_LANES == 32 || whole ? 0 : lane_id() & 32; }
    ANYWARP_FN lane_mask lanes() const { return whole ? bits : lane_mask(u32(bits)) << first(); }

    u64 bits;
    bool whole;
};

// With half warps, the front end assigns each mask to one of these, and looks for this message.
struct only_32_bits {
    template <class Int> ANYWARP_FN Int operator=(Int lanes) const {
        static_assert(sizeof(Int) < 8, "this mask is for 64 lanes");
        return lanes;
    }
};

// The type of the mask that a call returns, given the type of the mask that it took.
template <class Int, bool = sizeof(Int) == 8> struct returned {
    using type = u32;
};
template <class Int> struct returned<Int, true> {
    using type = warp_mask;
};

template <class T> ANYWARP_FN u64 to_word(T value) {
    u64 word = 0;
    __builtin_memcpy(&word, &value, sizeof value);
    return word;
}

enum class shuffle { index, up, down, butterfly };

// A width of 0 stands for the default.
template <class T>
ANYWARP_FN T shuffled(shuffle kind, mask members, T value, unsigned operand, unsigned width) {
    bool far = kind != shuffle::index && operand >= 32 && operand < 64;
    if (ANYWARP_LANES == 64 && !members.whole && (width == 64 || (width == 0 && far))) {
        members = mask(u32(members.bits) * 0x100000001ull);
    }
    unsigned span = members.whole ? 64 : 32;
    if (width == 0 || width > span) width = span;
    operand &= span - 1;

    unsigned self = lane_id(), start = self & ~(width - 1), end = start + width;
    unsigned source = kind == shuffle::index ? start + (operand & (width - 1))
                      : kind == shuffle::up  ? (self - start >= operand ? self - operand : self)
                      : kind == shuffle::down ? self + operand
                                              : self ^ operand;
    if (source >= end) source = self;

    u64 word = read_lane<sizeof(T)>(members.lanes(), to_word(value), source);
    __builtin_memcpy(static_cast<void*>(&value), &word, sizeof value);
    return value;
}

// Relative to the mask: the lanes that voted for something, and those with the caller's value.
ANYWARP_FN lane_mask votes(mask members, bool vote) {
    return voters(members.lanes(), vote).matching >> members.first();
}
template <class T> ANYWARP_FN tally matches(mask members, T value) {
    tally found = peers(members.lanes(), to_word(value));
    return {found.matching >> members.first(), found.present >> members.first()};
}

} // namespace __anywarp::warp

ANYWARP_FN void __syncwarp(__anywarp::warp::mask members) {
    __anywarp::warp::meet(members.lanes());
}

// With no mask to tell which kind of code this is, the other half joins in if it comes. Code for
// 32 lanes may have left it waiting at a barrier.
ANYWARP_FN void __syncwarp() {
    __syncwarp(~0u);
    if (ANYWARP_LANES == 64) __syncwarp(__anywarp::arrived_lanes<false>());
}

ANYWARP_FN unsigned __activemask() {
    return unsigned(__anywarp::arrived_lanes() >> (__anywarp::lane_id() & 32));
}

template <class Mask>
ANYWARP_FN typename __anywarp::warp::returned<Mask>::type __ballot_sync(Mask members, int vote) {
    return __anywarp::warp::votes(members, vote);
}
ANYWARP_FN int __any_sync(__anywarp::warp::mask members, int vote) {
    return __anywarp::warp::votes(members, vote) != 0;
}
ANYWARP_FN int __all_sync(__anywarp::warp::mask members, int vote) {
    return __anywarp::warp::votes(members, !vote) == 0;
}
ANYWARP_FN int __uni_sync(__anywarp::warp::mask members, int vote) {
    __anywarp::warp::tally yes = __anywarp::warp::voters(members.lanes(), vote);
    return yes.matching == 0 || yes.matching == yes.present;
}

#define ANYWARP_SHUFFLE(name, kind, T, Operand)                                                 \
    ANYWARP_FN T name(__anywarp::warp::mask members, T value, Operand operand, int width = 0) { \
        using namespace __anywarp::warp;                                                        \
        return shuffled(shuffle::kind, members, value, operand, width);                         \
    }
#define ANYWARP_SHUFFLES(T)                              \
    ANYWARP_SHUFFLE(__shfl_sync, index, T, int)          \
    ANYWARP_SHUFFLE(__shfl_up_sync, up, T, unsigned)     \
    ANYWARP_SHUFFLE(__shfl_down_sync, down, T, unsigned) \
    ANYWARP_SHUFFLE(__shfl_xor_sync, butterfly, T, int)
ANYWARP_SHUFFLES(int)
ANYWARP_SHUFFLES(unsigned)
ANYWARP_SHUFFLES(long)
ANYWARP_SHUFFLES(unsigned long)
ANYWARP_SHUFFLES(long long)
ANYWARP_SHUFFLES(unsigned long long)
ANYWARP_SHUFFLES(float)
ANYWARP_SHUFFLES(double)

// Values match when their bits do.
template <class Mask, class T>
ANYWARP_FN typename __anywarp::warp::returned<Mask>::type __match_any_sync(Mask members, T value) {
    return __anywarp::warp::matches(members, +value).matching;
}
template <class Mask, class T>
ANYWARP_FN typename __anywarp::warp::returned<Mask>::type __match_all_sync(Mask members, T value,
                                                                           int* all_match) {
    __anywarp::warp::tally result = __anywarp::warp::matches(members, +value);
    *all_match = result.matching == result.present;
    return *all_match ? result.present : 0;
}

// A target that has instructions for these has defined the macro itself.
#ifndef ANYWARP_REDUCE
#define ANYWARP_REDUCE(name, T, type, combined)                                   \
    ANYWARP_FN T __reduce_##name##_sync(__anywarp::warp::mask members, T value) { \
        auto combine = [](T a, T b) { return T(combined); };                      \
        return __anywarp::warp::reduced(members.lanes(), value, combine);         \
    }
#endif
ANYWARP_REDUCE(add, int, s32, unsigned(a) + unsigned(b))
ANYWARP_REDUCE(min, int, s32, b < a ? b : a)
ANYWARP_REDUCE(max, int, s32, b > a ? b : a)
ANYWARP_REDUCE(add, unsigned, u32, a + b)
ANYWARP_REDUCE(min, unsigned, u32, b < a ? b : a)
ANYWARP_REDUCE(max, unsigned, u32, b > a ? b : a)
ANYWARP_REDUCE(and, unsigned, b32, a & b)
ANYWARP_REDUCE(or, unsigned, b32, a | b)
ANYWARP_REDUCE(xor, unsigned, b32, a ^ b)
#undef ANYWARP_REDUCE

#endif
