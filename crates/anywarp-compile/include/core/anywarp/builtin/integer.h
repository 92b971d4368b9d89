// CUDA's integer intrinsics. Each is defined for every argument, as the hardware's is.
#ifndef ANYWARP_BUILTIN_INTEGER_H
#define ANYWARP_BUILTIN_INTEGER_H

#include <anywarp/base.h>

ANYWARP_FN int __popc(unsigned x) { return __builtin_popcount(x); }
ANYWARP_FN int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
ANYWARP_FN int __clz(int x) { return x ? __builtin_clz(x) : 32; }
ANYWARP_FN int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
ANYWARP_FN int __ffs(int x) { return __builtin_ffs(x); }
ANYWARP_FN int __ffsll(long long x) { return __builtin_ffsll(x); }

ANYWARP_FN unsigned long long __brevll(unsigned long long x) {
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(x);
}
ANYWARP_FN unsigned __brev(unsigned x) { return unsigned(__brevll(x) >> 32); }

ANYWARP_FN unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
ANYWARP_FN unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
ANYWARP_FN unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

// The position of the `offset`th set bit, counting up or down from bit `base`; all ones if there
// is none. An offset of 0 asks about `base` itself.
inline unsigned __fns(unsigned mask, unsigned base, int offset) {
    if (offset == 0) return base < 32 && (mask >> base & 1) ? base : ~0u;
    int step = offset > 0 ? 1 : -1;
    for (unsigned bit = base; bit < 32; bit += step) {
        if ((mask >> bit & 1) && (offset -= step) == 0) return bit;
    }
    return ~0u;
}

ANYWARP_FN unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    __anywarp::u64 bytes = __anywarp::u64(high) << 32 | low;
    unsigned word = 0;
    for (int i = 0; i < 4; i++) word |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return word;
}

ANYWARP_FN unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
    return unsigned((__anywarp::u64(high) << 32 | low) << (shift < 32 ? shift : 32) >> 32);
}
ANYWARP_FN unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
    return unsigned((__anywarp::u64(high) << 32 | low) >> (shift < 32 ? shift : 32));
}
ANYWARP_FN unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_lc(low, high, shift & 31);
}
ANYWARP_FN unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return __funnelshift_rc(low, high, shift & 31);
}

ANYWARP_FN int __mulhi(int a, int b) { return int((long long)a * b >> 32); }
ANYWARP_FN unsigned __umulhi(unsigned a, unsigned b) { return __anywarp::u64(a) * b >> 32; }
ANYWARP_FN long long __mul64hi(long long a, long long b) { return __int128(a) * b >> 64; }
ANYWARP_FN unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return (unsigned __int128)a * b >> 64;
}
ANYWARP_FN int __mul24(int a, int b) {
    return int(unsigned(int(unsigned(a) << 8) >> 8) * unsigned(int(unsigned(b) << 8) >> 8));
}
ANYWARP_FN unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }

ANYWARP_FN int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
ANYWARP_FN int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
ANYWARP_FN unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
ANYWARP_FN unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

ANYWARP_FN unsigned __sad(int a, int b, unsigned c) {
    return (a < b ? unsigned(b) - unsigned(a) : unsigned(a) - unsigned(b)) + c;
}
ANYWARP_FN unsigned __usad(unsigned a, unsigned b, unsigned c) {
    return (a < b ? b - a : a - b) + c;
}

#endif
