// The types of the built-in index variables.
#pragma once

struct uint3 {
    unsigned x, y, z;
};

struct dim3 {
    unsigned x, y, z;

    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const { return {x, y, z}; }
};

// The front end asks for half warps if the file works on warps of 32 alone.
#if defined(ANYWARP_HALF_WARPS)
constexpr int warpSize = 32;
#else
constexpr int warpSize = ANYWARP_WARP_SIZE;
#endif
