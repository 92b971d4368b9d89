// What a texture or a surface object is on the CPU and AMD: the address of one of these.
#pragma once

namespace __anywarp::texture {

enum : u32 { wrap, clamp, mirror, border };
enum : u32 { as_unsigned, as_signed, as_half, as_unsigned_fraction, as_signed_fraction };

// The runtime writes it, in anywarp-hal's `view.rs`. Stored kernels read it, so fields may only be added at the end.
struct view {
    char* texels;
    // From one row to the next, and from one slice or layer to the next, in bytes.
    u64 pitch, slice_pitch;
    u32 size[3], address[3];
    // The bits after the point that a normalised coordinate keeps, or 0 if coordinates count texels.
    u32 precision;
    u32 channels, channel_bytes, reading, is_filtered, is_surface;

    ANYWARP_FN char* row(u32 y, u32 z) const { return texels + y * pitch + z * slice_pitch; }
};

// Nothing writes a view while a kernel runs, and AMD then reads it once for a whole wave.
ANYWARP_FN view view_of(u64 object) {
#if defined(ANYWARP_HIP)
    view copy;
    __builtin_memcpy(&copy, (const __attribute__((address_space(4))) view*)object, sizeof copy);
    return copy;
#else
    return *reinterpret_cast<const view*>(object);
#endif
}

} // namespace __anywarp::texture
