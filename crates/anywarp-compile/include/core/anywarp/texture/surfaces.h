// CUDA's functions for surfaces, in software. Their x counts bytes.
#pragma once

#include <anywarp/texture/view.h>

#if !defined(ANYWARP_PROGRAM)
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
#endif

namespace __anywarp::texture {

// Where an access goes, or null if it is to be left out.
template <class T>
ANYWARP_FN T* locate(u64 surface, int x, int y, int z, int mode, const char* file, int line) {
    static_assert(sizeof(T) <= 16 && (sizeof(T) & (sizeof(T) - 1)) == 0, "a surface takes 1, 2, 4, 8 or 16 bytes");
    view v = view_of(surface);
    int last_x = int(v.size[0] * v.channels * v.channel_bytes / sizeof(T) - 1) * int(sizeof(T));
    auto within = [](int at, int last) { return at < 0 ? 0 : at > last ? last : at; };
    int near_x = within(x, last_x), near_y = within(y, v.size[1] - 1), near_z = within(z, v.size[2] - 1);
    bool is_outside = last_x < 0 || near_x != x || near_y != y || near_z != z;
    if (!v.is_surface) fail("a texture is used as a surface", file, line);
    if (x % int(sizeof(T))) fail("misaligned access to a surface, whose x counts bytes", file, line);
    if (is_outside && mode == cudaBoundaryModeTrap) fail("out-of-bounds access to a surface", file, line);
    if (is_outside && (mode == cudaBoundaryModeZero || last_x < 0)) return nullptr;
    return reinterpret_cast<T*>(v.row(near_y, near_z) + near_x);
}

} // namespace __anywarp::texture

#define ANYWARP_BOUNDARY \
    cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap, const char* file = __builtin_FILE(), int line = __builtin_LINE()
#define ANYWARP_SURFACE(name, row, slice, ...)                                                     \
    template <class T> ANYWARP_FN void surf##name##read(T* to, cudaSurfaceObject_t surface, __VA_ARGS__, ANYWARP_BOUNDARY) { \
        T* at = __anywarp::texture::locate<T>(surface, x, row, slice, mode, file, line);           \
        *to = at ? *at : T{};                                                                      \
    }                                                                                              \
    template <class T> ANYWARP_FN T surf##name##read(cudaSurfaceObject_t surface, __VA_ARGS__, ANYWARP_BOUNDARY) { \
        T* at = __anywarp::texture::locate<T>(surface, x, row, slice, mode, file, line);           \
        return at ? *at : T{};                                                                     \
    }                                                                                              \
    template <class T> ANYWARP_FN void surf##name##write(T value, cudaSurfaceObject_t surface, __VA_ARGS__, ANYWARP_BOUNDARY) { \
        if (T* at = __anywarp::texture::locate<T>(surface, x, row, slice, mode, file, line)) *at = value; \
    }
ANYWARP_SURFACE(1D, 0, 0, int x)
ANYWARP_SURFACE(2D, y, 0, int x, int y)
ANYWARP_SURFACE(3D, y, z, int x, int y, int z)
ANYWARP_SURFACE(1DLayered, 0, layer, int x, int layer)
ANYWARP_SURFACE(2DLayered, y, layer, int x, int y, int layer)
ANYWARP_SURFACE(Cubemap, y, face, int x, int y, int face)
ANYWARP_SURFACE(CubemapLayered, y, face, int x, int y, int face)
#undef ANYWARP_SURFACE
#undef ANYWARP_BOUNDARY
