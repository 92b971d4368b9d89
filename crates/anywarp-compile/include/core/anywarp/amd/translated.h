// What the code that `anywarp-ptx` writes for AMD is made of. Its registers are unsigned integers, which
// an operation reads as it needs.
#pragma once

#include <anywarp/amd/dot.h>
#include <anywarp/amd/halves.h>
#include <anywarp/amd/print.h>

namespace __anywarp::translated {

using s32 = int;
using s64 = long long;

#define ANYWARP_INTEGER(T, Signed, Wide, SignedWide)                                               \
    ANYWARP_FN Wide unsigned_(T x) { return x; }                                                   \
    ANYWARP_FN SignedWide with_sign(T x) { return (Signed)x; }                                     \
    ANYWARP_FN T count_ones(T x) { return sizeof x == 8 ? __popcll(x) : __popc(x); }               \
    ANYWARP_FN T leading_zeros(T x) {                                                              \
        return sizeof x == 8 ? __clzll(x) : __clz(x) - (32 - 8 * sizeof x);                        \
    }
ANYWARP_INTEGER(u8, signed char, u32, s32)
ANYWARP_INTEGER(u16, short, u32, s32)
ANYWARP_INTEGER(u32, s32, u32, s32)
ANYWARP_INTEGER(u64, s64, u64, s64)
#undef ANYWARP_INTEGER
ANYWARP_FN u32 unsigned_(bool x) { return x; }
ANYWARP_FN s32 with_sign(bool x) { return -s32(x); }

template <class T> ANYWARP_FN T choose(bool condition, T yes, T no) { return condition ? yes : no; }

ANYWARP_FN float real(u32 x) { return __builtin_bit_cast(float, x); }
ANYWARP_FN double real(u64 x) { return __builtin_bit_cast(double, x); }
ANYWARP_FN u32 bits(float x) { return __builtin_bit_cast(u32, x); }
ANYWARP_FN u64 bits(double x) { return __builtin_bit_cast(u64, x); }

template <class Real> ANYWARP_FN Real difference(Real a, Real b, rounding mode) {
    return sum(a, -b, mode);
}

ANYWARP_FN u32 canonical(u32 x) { return __builtin_isnan(real(x)) ? 0x7fffffff : x; }
ANYWARP_FN u16 canonical_halves(u16 x) { return __builtin_isnan(amd::halves::value(x)) ? 0x7fff : x; }
ANYWARP_FN u32 canonical_halves(u32 x) {
    return canonical_halves(u16(x)) | u32(canonical_halves(u16(x >> 16))) << 16;
}
ANYWARP_FN u32 convert_half(u16 x) { return bits(amd::halves::decode(x)); }
ANYWARP_FN u16 convert_half(u32 x) { return amd::halves::encode(real(x)); }

ANYWARP_FN u32 approximate_exp2(u32 x) { return bits(__ocml_exp2_f32(real(x))); }
ANYWARP_FN u32 approximate_log2(u32 x) { return bits(__ocml_log2_f32(real(x))); }
ANYWARP_FN u32 approximate_rsqrt(u32 x) { return bits(__ocml_rsqrt_f32(real(x))); }

template <unsigned Bytes, unsigned Alignment> struct alignas(Alignment) parameter {
    char bytes[Bytes];
};

template <unsigned Count> struct results {
    u64 all[Count];
    ANYWARP_FN u64 operator[](unsigned at) const { return all[at]; }
};

template <class T, int Count> using words = T __attribute__((ext_vector_type(Count)));
template <class T> using global = __attribute__((address_space(1))) T;
template <class T> using in_shared = __attribute__((address_space(3))) T;
template <class T> using constant = __attribute__((address_space(4))) T;

// Offsets in shared memory, of which `first` has `first_offset`. The compiler places the dynamic part
// after it, so addresses are worked out as numbers, which may lead from one array into another.
struct shared_window {
    char *first, *dynamic;
    u32 first_offset;

    static ANYWARP_FN u32 address(char* array) { return u32(u64((in_shared<char>*)array)); }
    ANYWARP_FN u64 start() const { return u64(first) - first_offset; }
    ANYWARP_FN u32 dynamic_offset() const { return address(dynamic) - address(first) + first_offset; }
    template <class T> ANYWARP_FN in_shared<T>* at(u32 offset) const {
        return (in_shared<T>*)u64(address(first) - first_offset + offset);
    }
};

// The launch's packet has the block's whole shared memory in its eighth word.
ANYWARP_FN u32 dynamic_shared_bytes() {
    return ((const constant<u32>*)__builtin_amdgcn_dispatch_ptr())[7] - __builtin_amdgcn_groupstaticsize();
}

ANYWARP_FN u32 wave_id() {
    return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / ANYWARP_WARP_SIZE;
}

// `tested` is the last mask whose lanes were found together in this block of code. The compiler drops the
// test from a run of shuffles, and can then overlap them.
ANYWARP_FN u32 shuffle(lane_mask& tested, lane_mask lanes, u32 offered, u32 source) {
    if (lanes != tested) warp::running_with(tested = lanes);
    return permute(offered, source);
}

// Replaces a word with `change` of it and the operands, and returns the old one.
template <class Scope, class Word, class Change, class... Operands>
ANYWARP_FN Word update(Word* address, Change change, Operands... operands) {
    Word old = *static_cast<volatile Word*>(address);
    for (Word seen; (seen = Scope::CAS(address, old, change(old, operands...))) != old;) old = seen;
    return old;
}

ANYWARP_FN u64 print(u64 format, u64 arguments) {
    return amd::print(reinterpret_cast<const char*>(format), arguments);
}
ANYWARP_FN u64 allocate(u64 bytes) { return u64(malloc(bytes)); }
ANYWARP_FN u64 release(u64 address) { return free(reinterpret_cast<void*>(address)), 0; }
ANYWARP_FN u64 nanoseconds() { return 10 * __ockl_steadyctr_u64(); }

ANYWARP_FN void report(u64 message, u64 file, u64 line) {
    fail((const char*)message, (const char*)file, line);
}
ANYWARP_FN void report_assertion(u64 condition, u64 file, u64 line) {
    fail("assertion failed: ", (const char*)file, line, (const char*)condition);
}
// For a fault that is only the trap which follows it.
template <class... Operands> ANYWARP_FN void ignore(Operands...) {}

ANYWARP_FN void require_block(u32 x, u32 y, u32 z) {
    if (blockDim.x != x || blockDim.y != y || blockDim.z != z) __builtin_trap();
}

// AMD has one barrier, and it is for the whole block. A count of 0 stands for that.
ANYWARP_FN void require_whole_block(u32 threads) {
    if (threads && threads < blockDim.x * blockDim.y * blockDim.z) __builtin_trap();
}

} // namespace __anywarp::translated
