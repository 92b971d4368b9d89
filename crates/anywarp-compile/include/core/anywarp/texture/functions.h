// CUDA's and HIP's functions for texture and surface objects. NVRTC has CUDA's built in.
#pragma once

#if !defined(ANYWARP_CUDA)

#if !defined(ANYWARP_PROGRAM)
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
enum cudaTextureAddressMode { cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder };
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
#endif

#include <anywarp/texture/sampling.h>
#include <anywarp/texture/surfaces.h>

// Each function either returns its value, or stores it through a pointer.
#define ANYWARP_FETCH(name, expression, ...)                                                       \
    template <class T> ANYWARP_FN T name(cudaTextureObject_t object, __VA_ARGS__) {                \
        const auto v = __anywarp::texture::view_of(object);                                        \
        return __anywarp::texture::expression;                                                     \
    }                                                                                              \
    template <class T> ANYWARP_FN void name(T* to, cudaTextureObject_t object, __VA_ARGS__) {      \
        const auto v = __anywarp::texture::view_of(object);                                        \
        *to = __anywarp::texture::expression;                                                      \
    }
// A texture has one level of detail, which is the one that any level or gradient leads to.
#define ANYWARP_LEVELS(name, Gradient, expression, ...)                                            \
    ANYWARP_FETCH(name, ANYWARP_SPREAD expression, __VA_ARGS__)                                    \
    ANYWARP_FETCH(name##Lod, ANYWARP_SPREAD expression, __VA_ARGS__, float)                        \
    ANYWARP_FETCH(name##Grad, ANYWARP_SPREAD expression, __VA_ARGS__, Gradient, Gradient)
#define ANYWARP_SPREAD(...) __VA_ARGS__
ANYWARP_FETCH(tex1Dfetch, read<T>(v, x, 0, 0).value(), int x)
ANYWARP_FETCH(tex2Dgather, gather<T>(v, x, y, channel), float x, float y, int channel = 0)
ANYWARP_LEVELS(tex1D, float, (sample<T, 1>(v, x, 0, 0, 0)), float x)
ANYWARP_LEVELS(tex2D, float2, (sample<T, 2>(v, x, y, 0, 0)), float x, float y)
ANYWARP_LEVELS(tex3D, float4, (sample<T, 3>(v, x, y, z, 0)), float x, float y, float z)
ANYWARP_LEVELS(tex1DLayered, float, (sample<T, 1>(v, x, 0, 0, layer)), float x, int layer)
ANYWARP_LEVELS(tex2DLayered, float2, (sample<T, 2>(v, x, y, 0, layer)), float x, float y, int layer)
ANYWARP_LEVELS(texCubemap, float4, (sample_cube<T>(v, x, y, z, 0)), float x, float y, float z)
ANYWARP_LEVELS(texCubemapLayered, float4, (sample_cube<T>(v, x, y, z, layer)), float x, float y, float z, int layer)
#undef ANYWARP_SPREAD
#undef ANYWARP_LEVELS
#undef ANYWARP_FETCH

#endif

#if !defined(ANYWARP_PROGRAM)
typedef unsigned long long CUtexObject, CUsurfObject;
typedef cudaTextureObject_t hipTextureObject_t;
typedef cudaSurfaceObject_t hipSurfaceObject_t;
typedef cudaSurfaceBoundaryMode hipSurfaceBoundaryMode;
#define hipBoundaryModeZero cudaBoundaryModeZero
#define hipBoundaryModeClamp cudaBoundaryModeClamp
#define hipBoundaryModeTrap cudaBoundaryModeTrap
#endif
