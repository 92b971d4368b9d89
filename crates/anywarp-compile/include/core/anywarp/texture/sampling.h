// Reads a texture in software. It rounds coordinates and weights as an sm_90 GPU does.
#pragma once

#include <anywarp/texture/view.h>

namespace __anywarp::texture {

// The type of a result's channels.
template <class T> auto channel_of(T* vector, int) -> decltype(vector->x);
template <class T> T channel_of(T*, long);

// The channels of a texel, each as an integer or as a float's bits.
template <class T> struct texel {
    using channel = decltype(channel_of((T*)nullptr, 0));
    static constexpr int count = sizeof(T) / sizeof(channel);
    static constexpr bool is_real = channel(0.5) != 0;
    static_assert(sizeof(channel) <= 4 && count != 3, "a texture gives 1, 2 or 4 numbers of up to 32 bits");
    u32 word[count];

    ANYWARP_FN T value() const {
        struct { channel at[count]; } all;
        for (int i = 0; i < count; ++i) all.at[i] = is_real ? channel(bit_cast<float>(word[i])) : channel(word[i]);
        return bit_cast<T>(all);
    }
};

ANYWARP_FN float from_half(u32 half) {
    u32 size = half & 0x7fff, moved = size << 13;
    u32 bits = size < 0x400 ? bit_cast<u32>(float(size) * 0x1p-24f) : moved + (size < 0x7c00 ? 112 << 23 : 224 << 23);
    return bit_cast<float>(bits | (half ^ size) << 16);
}

ANYWARP_FN u32 read_channel(const view& v, const char* at) {
    if (v.channel_bytes == 4) return *reinterpret_cast<const u32*>(at);
    u32 bits = v.channel_bytes == 2 ? *reinterpret_cast<const u16*>(at) : u8(*at);
    if (v.reading == as_unsigned) return bits;
    if (v.reading == as_half) return bit_cast<u32>(from_half(bits));
    int sign = v.reading == as_unsigned_fraction ? 0 : 1 << (8 * v.channel_bytes - 1), number = (bits ^ sign) - sign;
    if (v.reading == as_signed) return number;
    int most = (1 << 8 * v.channel_bytes) - 1 - sign;
    // In double, so that fast math leaves the quotient exact.
    float fraction = float(number * (1.0 / most));
    // The least integer is a little below -1. It is filtered as that, and only the result is held to -1.
    return bit_cast<u32>(v.is_filtered ? fraction : fmaxf(fraction, -1));
}

// Whatever lies outside the texture is zero.
template <class T> ANYWARP_FN texel<T> read(const view& v, u32 x, u32 y, u32 z, u32 first = 0) {
    texel<T> found = {};
    if (x >= v.size[0] || y >= v.size[1] || z >= v.size[2]) return found;
    const char* at = v.row(y, z) + u64(x) * (v.channels * v.channel_bytes);
    for (u32 i = 0; i < found.count; ++i) {
        if (first + i < v.channels) found.word[i] = read_channel(v, at + (first + i) * v.channel_bytes);
    }
    return found;
}

// A coordinate, in 256ths of a texel. To filter, it counts from the first texel's centre.
ANYWARP_FN int position(const view& v, int axis, float x, bool filters) {
    x = fabsf(x) >= FLT_MIN ? fminf(fmaxf(x, -0x1p24f), 0x1p24f) : 0;
    int fine = int(floorf(fminf(fmaxf(x, -0x1p20f), 0x1p20f) * 512));
    if (u32 bits = v.precision) {
        bool repeats = v.address[axis] == wrap || v.address[axis] == mirror;
        x = repeats ? x - 2 * truncf(x / 2) : fminf(fmaxf(x, -1), 2);
        int fixed = int(floorf(x * float(1 << bits))) & (repeats ? (2 << bits) - 1 : -1);
        fine = int((long long)fixed * v.size[axis] >> (bits - 9));
    }
    return filters ? ((fine + 1) >> 1) - 128 : fine >> 1;
}

// Past a clamped edge, the last texel has the whole weight. That matters only to how three axes round.
ANYWARP_FN int held(const view& v, int axis, int position) {
    int last = (v.size[axis] - 1) << 8;
    return v.address[axis] != clamp ? position : position < 0 ? 0 : position < last ? position : last;
}

// The texel that an index stands for. One that repeats is at most a little outside two periods.
ANYWARP_FN u32 addressed(const view& v, int axis, int index) {
    int size = v.size[axis];
    if (v.address[axis] == border) return index;
    if (v.address[axis] == clamp) return index < 0 ? 0 : index < size ? index : size - 1;
    index += index < 0 ? 2 * size : index >= 2 * size ? -2 * size : 0;
    return index < size ? index : v.address[axis] == wrap ? index - size : 2 * size - 1 - index;
}

ANYWARP_FN u32 layer_of(const view& v, u32 layer) { return layer < v.size[2] ? layer : v.size[2] - 1; }

// A corner's weight, in 256ths. The whole is split along z, then x and then y, and each part is rounded.
ANYWARP_FN u32 weight(u32 corner, u32 x, u32 y, u32 z) {
    u32 slice = corner & 4 ? z : 256 - z, right = (slice * x + 128) >> 8;
    u32 column = corner & 1 ? right : slice - right;
    u32 rounded = (column * (corner & 1 ? y : 256 - y) + 128) >> 8;
    return (corner & 1) == (corner >> 1 & 1) ? rounded : column - rounded;
}

// A filtered value has about the precision of a 16-bit texel, unless the texels are floats.
ANYWARP_FN float rounded(const view& v, float value) {
    if (v.channel_bytes == 4 || !(fabsf(value) <= 65504)) return value;
    if (v.reading == as_half) {
        float unit = fmaxf(bit_cast<float>(bit_cast<u32>(value) & 0x7f800000), 0x1p-14f) * 0x1p-10f;
        return rintf(value / unit) * unit;
    }
    double steps = v.reading == as_signed_fraction ? 32767 : 65535;
    return float(rint(fmaxf(value, -1) * steps) * (1 / steps));
}

// With fewer than three axes, `layer` takes the place of z.
template <class T, int Axes> ANYWARP_FN T sample(const view& v, float x, float y, float z, u32 layer) {
    bool filters = texel<T>::is_real && v.is_filtered;
    int across = position(v, 0, x, filters), down = Axes > 1 ? position(v, 1, y, filters) : 0;
    int deep = Axes > 2 ? position(v, 2, z, filters) : 0;
    if (Axes > 2 && filters) across = held(v, 0, across), down = held(v, 1, down), deep = held(v, 2, deep);
    texel<T> sum = {};
#pragma unroll 1
    for (u32 corner = 0; corner < (filters ? 1 << Axes : 1); ++corner) {
        u32 share = filters ? weight(corner, across & 255, down & 255, deep & 255) : 256;
        // A corner that counts for nothing is read from outside the texture.
        u32 column = share ? addressed(v, 0, (across >> 8) + (corner & 1)) : ~0u;
        u32 row = Axes > 1 ? addressed(v, 1, (down >> 8) + (corner >> 1 & 1)) : 0;
        u32 slice = Axes > 2 ? addressed(v, 2, (deep >> 8) + (corner >> 2)) : layer_of(v, layer);
        texel<T> one = read<T>(v, column, row, slice);
        for (int i = 0; i < sum.count; ++i) {
            float more = fmaf(bit_cast<float>(one.word[i]), float(share) * 0x1p-8f, bit_cast<float>(sum.word[i]));
            sum.word[i] = filters ? bit_cast<u32>(more) : one.word[i];
        }
    }
    for (int i = 0; filters && i < sum.count; ++i) sum.word[i] = bit_cast<u32>(rounded(v, bit_cast<float>(sum.word[i])));
    return sum.value();
}

// One channel of the four texels that filtering would use, anticlockwise from the one at (0, 1).
template <class T> ANYWARP_FN T gather(view v, float x, float y, u32 channel) {
    v.is_filtered = false;
    int left = position(v, 0, x, true) >> 8, top = position(v, 1, y, true) >> 8;
    texel<T> all;
    for (int i = 0; i < all.count; ++i) {
        u32 column = addressed(v, 0, left + (i == 1 || i == 2)), row = addressed(v, 1, top + (i < 2));
        all.word[i] = read<u32>(v, column, row, 0, channel).word[0];
    }
    return all.value();
}

// A cube's faces are the layers +x, -x, +y, -y, +z and -z.
template <class T> ANYWARP_FN T sample_cube(const view& v, float x, float y, float z, u32 layer) {
    int axis = fabsf(z) >= fmaxf(fabsf(x), fabsf(y)) ? 2 : fabsf(y) >= fabsf(x);
    float major = axis == 2 ? z : axis ? y : x, sign = major < 0 ? -1 : 1;
    float s = axis == 2 ? sign * x : axis ? x : -sign * z, t = axis == 1 ? sign * z : -y;
    u32 cubes = (v.size[2] + 5) / 6, face = 6 * (layer < cubes ? layer : cubes - 1) + 2 * axis + (major < 0);
    return sample<T, 2>(v, (s / fabsf(major) + 1) / 2, (t / fabsf(major) + 1) / 2, 0, face);
}

} // namespace __anywarp::texture
