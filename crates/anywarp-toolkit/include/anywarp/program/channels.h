// The channels of each type that a texture can hold.
#pragma once

template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc() { return {0, 0, 0, 0, cudaChannelFormatKindNone}; }

namespace __anywarp {
inline cudaChannelFormatDesc channels(int bits, int count, cudaChannelFormatKind kind) {
    return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0, kind};
}
} // namespace __anywarp

#define ANYWARP_CHANNELS(Type, T, count, kind)                                                     \
    template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<Type>() {                       \
        return __anywarp::channels(8 * sizeof(T), count, cudaChannelFormatKind##kind);             \
    }
#define ANYWARP_FAMILY(name, T, kind)                                                              \
    ANYWARP_CHANNELS(T, T, 1, kind) ANYWARP_CHANNELS(name##1, T, 1, kind)                          \
    ANYWARP_CHANNELS(name##2, T, 2, kind) ANYWARP_CHANNELS(name##4, T, 4, kind)
#ifdef __CHAR_UNSIGNED__
ANYWARP_CHANNELS(char, char, 1, Unsigned)
#else
ANYWARP_CHANNELS(char, char, 1, Signed)
#endif
ANYWARP_FAMILY(char, signed char, Signed) ANYWARP_FAMILY(uchar, unsigned char, Unsigned)
ANYWARP_FAMILY(short, short, Signed) ANYWARP_FAMILY(ushort, unsigned short, Unsigned)
ANYWARP_FAMILY(int, int, Signed) ANYWARP_FAMILY(uint, unsigned, Unsigned)
ANYWARP_FAMILY(float, float, Float)
#undef ANYWARP_CHANNELS
#undef ANYWARP_FAMILY

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return __anywarp::channels(16, 1, cudaChannelFormatKindFloat); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return __anywarp::channels(16, 2, cudaChannelFormatKindFloat); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() { return __anywarp::channels(16, 4, cudaChannelFormatKindFloat); }
