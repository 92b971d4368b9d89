// HIP's vector types have constructors. CUDA's are aggregates, which NVRTC has built in, and some ways to
// write those don't suit a class. So this comes after all other headers, and only for a HIP file that
// doesn't compile without it. Each name then means a class that extends CUDA's type.
#pragma once

#include <anywarp/hip/converted.h>
#include <hip/hip_runtime.h>
#include <initializer_list>

namespace __anywarp {

// It is never called, and tells whether a value converts.
template <class To> __device__ void accept(const To&);

template <class Base> struct hip_vector : Base {
    using value_type = element<Base>;

    hip_vector() = default;
    // From CUDA's type, or from what converts to that, such as `threadIdx`.
    template <class From, class = decltype(accept<Base>(*static_cast<const From*>(nullptr)))>
    ANYWARP_FN constexpr hip_vector(const From& from) : Base(static_cast<const Base&>(from)) {}
    // Braces mean what they do in CUDA: the elements that they leave out are zero.
    ANYWARP_FN constexpr hip_vector(std::initializer_list<converted<value_type>> given) : Base() {
        auto* next = given.begin();
        for (int at = 0; at < count && next != given.end(); at++) this->at(at) = next++->value;
    }
    ANYWARP_FN constexpr explicit hip_vector(value_type each) : Base() {
        for (int at = 0; at < count; at++) this->at(at) = each;
    }
    template <class... Rest, class = when<sizeof...(Rest) + 2 == vector_of<Base>::count>>
    ANYWARP_FN constexpr hip_vector(value_type x, value_type y, Rest... rest)
        : Base{x, y, value_type(rest)...} {}
    template <class Other, class = when<vector_of<Other>::count == vector_of<Base>::count>>
    ANYWARP_FN explicit hip_vector(const hip_vector<Other>& other) {
        zip(*this, other, [](value_type& to, element<Other> from) { to = value_type(from); });
    }

private:
    static constexpr int count = vector_of<Base>::count;

    ANYWARP_FN constexpr value_type& at(int number) {
        if constexpr (count > 1) if (number == 1) return this->y;
        if constexpr (count > 2) if (number == 2) return this->z;
        if constexpr (count > 3) if (number == 3) return this->w;
        return this->x;
    }
};

template <class Base> struct vector_of<hip_vector<Base>> : vector_of<Base> {
    using type = hip_vector<Base>;
};

namespace hip {
#define ANYWARP_CLASSES(name)                                                                      \
    using name##1 = hip_vector<::name##1>;                                                         \
    using name##2 = hip_vector<::name##2>;                                                         \
    using name##3 = hip_vector<::name##3>;                                                         \
    using name##4 = hip_vector<::name##4>;
#if defined(ANYWARP_CUDA)
#pragma nv_diag_suppress 1215, 1444
#endif
ANYWARP_EACH_VECTOR(ANYWARP_CLASSES)
#undef ANYWARP_CLASSES
} // namespace hip

} // namespace __anywarp

// The functions that give a vector give its class, or overloads and templates would see two types. A
// file's own `make_float4` is renamed with ours.
#define ANYWARP_MAKE(V, ...)                                                                       \
    ANYWARP_FN constexpr __anywarp::hip::V __anywarp_make_##V(__VA_ARGS__)
#define ANYWARP_MAKERS(name) ANYWARP_MAKERS_OF(name, __anywarp::element<name##1>)
#define ANYWARP_MAKERS_OF(name, T)                                                                 \
    ANYWARP_MAKE(name##1, T x) { return {x}; }                                                     \
    ANYWARP_MAKE(name##2, T x, T y) { return {x, y}; }                                             \
    ANYWARP_MAKE(name##3, T x, T y, T z) { return {x, y, z}; }                                     \
    ANYWARP_MAKE(name##4, T x, T y, T z, T w) { return {x, y, z, w}; }
ANYWARP_EACH_VECTOR(ANYWARP_MAKERS)
#define __half22float2(...) (__anywarp::hip::float2(__half22float2(__VA_ARGS__)))
#define __bfloat1622float2(...) (__anywarp::hip::float2(__bfloat1622float2(__VA_ARGS__)))

// NVRTC's own take and give only CUDA's types.
#if defined(ANYWARP_CUDA)
#define ANYWARP_LOAD(name)                                                                         \
    template <class Base> ANYWARP_FN __anywarp::hip_vector<Base> name(const __anywarp::hip_vector<Base>* from) { \
        return name(static_cast<const Base*>(from));                                               \
    }
ANYWARP_LOAD(__ldg) ANYWARP_LOAD(__ldca) ANYWARP_LOAD(__ldcg) ANYWARP_LOAD(__ldcs) ANYWARP_LOAD(__ldcv)
ANYWARP_LOAD(__ldlu)
#endif

#define char1 __anywarp::hip::char1
#define char2 __anywarp::hip::char2
#define char3 __anywarp::hip::char3
#define char4 __anywarp::hip::char4
#define uchar1 __anywarp::hip::uchar1
#define uchar2 __anywarp::hip::uchar2
#define uchar3 __anywarp::hip::uchar3
#define uchar4 __anywarp::hip::uchar4
#define short1 __anywarp::hip::short1
#define short2 __anywarp::hip::short2
#define short3 __anywarp::hip::short3
#define short4 __anywarp::hip::short4
#define ushort1 __anywarp::hip::ushort1
#define ushort2 __anywarp::hip::ushort2
#define ushort3 __anywarp::hip::ushort3
#define ushort4 __anywarp::hip::ushort4
#define int1 __anywarp::hip::int1
#define int2 __anywarp::hip::int2
#define int3 __anywarp::hip::int3
#define int4 __anywarp::hip::int4
#define uint1 __anywarp::hip::uint1
#define uint2 __anywarp::hip::uint2
#define uint3 __anywarp::hip::uint3
#define uint4 __anywarp::hip::uint4
#define long1 __anywarp::hip::long1
#define long2 __anywarp::hip::long2
#define long3 __anywarp::hip::long3
#define long4 __anywarp::hip::long4
#define ulong1 __anywarp::hip::ulong1
#define ulong2 __anywarp::hip::ulong2
#define ulong3 __anywarp::hip::ulong3
#define ulong4 __anywarp::hip::ulong4
#define longlong1 __anywarp::hip::longlong1
#define longlong2 __anywarp::hip::longlong2
#define longlong3 __anywarp::hip::longlong3
#define longlong4 __anywarp::hip::longlong4
#define ulonglong1 __anywarp::hip::ulonglong1
#define ulonglong2 __anywarp::hip::ulonglong2
#define ulonglong3 __anywarp::hip::ulonglong3
#define ulonglong4 __anywarp::hip::ulonglong4
#define float1 __anywarp::hip::float1
#define float2 __anywarp::hip::float2
#define float3 __anywarp::hip::float3
#define float4 __anywarp::hip::float4
#define double1 __anywarp::hip::double1
#define double2 __anywarp::hip::double2
#define double3 __anywarp::hip::double3
#define double4 __anywarp::hip::double4
#define make_char1 __anywarp_make_char1
#define make_char2 __anywarp_make_char2
#define make_char3 __anywarp_make_char3
#define make_char4 __anywarp_make_char4
#define make_uchar1 __anywarp_make_uchar1
#define make_uchar2 __anywarp_make_uchar2
#define make_uchar3 __anywarp_make_uchar3
#define make_uchar4 __anywarp_make_uchar4
#define make_short1 __anywarp_make_short1
#define make_short2 __anywarp_make_short2
#define make_short3 __anywarp_make_short3
#define make_short4 __anywarp_make_short4
#define make_ushort1 __anywarp_make_ushort1
#define make_ushort2 __anywarp_make_ushort2
#define make_ushort3 __anywarp_make_ushort3
#define make_ushort4 __anywarp_make_ushort4
#define make_int1 __anywarp_make_int1
#define make_int2 __anywarp_make_int2
#define make_int3 __anywarp_make_int3
#define make_int4 __anywarp_make_int4
#define make_uint1 __anywarp_make_uint1
#define make_uint2 __anywarp_make_uint2
#define make_uint3 __anywarp_make_uint3
#define make_uint4 __anywarp_make_uint4
#define make_long1 __anywarp_make_long1
#define make_long2 __anywarp_make_long2
#define make_long3 __anywarp_make_long3
#define make_long4 __anywarp_make_long4
#define make_ulong1 __anywarp_make_ulong1
#define make_ulong2 __anywarp_make_ulong2
#define make_ulong3 __anywarp_make_ulong3
#define make_ulong4 __anywarp_make_ulong4
#define make_longlong1 __anywarp_make_longlong1
#define make_longlong2 __anywarp_make_longlong2
#define make_longlong3 __anywarp_make_longlong3
#define make_longlong4 __anywarp_make_longlong4
#define make_ulonglong1 __anywarp_make_ulonglong1
#define make_ulonglong2 __anywarp_make_ulonglong2
#define make_ulonglong3 __anywarp_make_ulonglong3
#define make_ulonglong4 __anywarp_make_ulonglong4
#define make_float1 __anywarp_make_float1
#define make_float2 __anywarp_make_float2
#define make_float3 __anywarp_make_float3
#define make_float4 __anywarp_make_float4
#define make_double1 __anywarp_make_double1
#define make_double2 __anywarp_make_double2
#define make_double3 __anywarp_make_double3
#define make_double4 __anywarp_make_double4
