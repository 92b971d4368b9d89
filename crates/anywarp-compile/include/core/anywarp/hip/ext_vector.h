// clang's `ext_vector_type`, which the front end respells as our template. It is a class for the
// compilers that lack it. That has elements by index or as `x`, `y`, `z` and `w`, and no other swizzles.
#pragma once

#include <anywarp/hip/converted.h>
#include <initializer_list>

namespace __anywarp {

template <class T, int Room> struct vector_elements {
    T x, y, z, w, rest[Room - 4];
};
template <class T> struct vector_elements<T, 4> {
    T x, y, z, w;
};
template <class T> struct vector_elements<T, 2> {
    T x, y;
};
template <class T> struct vector_elements<T, 1> {
    T x;
};

// A vector takes the room of the next power of two.
template <int N, int Room = 1, bool = (Room >= N)> constexpr int room_for = Room;
template <int N, int Room> constexpr int room_for<N, Room, false> = room_for<N, 2 * Room>;

template <int Bytes> struct signed_of;
template <> struct signed_of<1> { using type = signed char; };
template <> struct signed_of<2> { using type = short; };
template <> struct signed_of<4> { using type = int; };
template <> struct signed_of<8> { using type = long; };

template <class T, int N>
struct alignas(sizeof(T) * room_for<N>) vector_class : vector_elements<T, room_for<N>> {
    // What a comparison gives: all ones in each element where it holds.
    using truths = vector_class<typename signed_of<sizeof(T)>::type, N>;

    vector_class() = default;
    template <class Scalar, class = decltype(T(Scalar()))>
    ANYWARP_FN constexpr vector_class(Scalar each) : vector_elements<T, room_for<N>>() {
        for (int at = 0; at < N; at++) member(at) = T(each);
    }
    ANYWARP_FN constexpr vector_class(std::initializer_list<converted<T>> given) : vector_elements<T, room_for<N>>() {
        for (int at = 0; at < N && at < int(given.size()); at++) member(at) = given.begin()[at].value;
    }
    // A cast keeps the bits.
    template <class U, int M> ANYWARP_FN explicit vector_class(const vector_class<U, M>& other) {
        *this = bit_cast<vector_class>(other);
    }

    ANYWARP_FN T& operator[](int at) { return reinterpret_cast<T*>(this)[at]; }
    ANYWARP_FN const T& operator[](int at) const { return reinterpret_cast<const T*>(this)[at]; }

    // The same for a constant expression, in which no pointer may be cast.
    ANYWARP_FN constexpr T& member(int at) {
        if constexpr (N > 4) if (at >= 4) return this->rest[at - 4];
        if constexpr (N > 2) if (at >= 2) return at == 2 ? this->z : this->w;
        if constexpr (N > 1) if (at == 1) return this->y;
        return this->x;
    }

    template <class To, class Each> static ANYWARP_FN To of(Each each) {
        To all = {};
        for (int at = 0; at < N; at++) all[at] = each(at);
        return all;
    }

#define ANYWARP_UNARY(op)                                                                          \
    ANYWARP_FN vector_class operator op() const {                                                  \
        return of<vector_class>([&](int at) { return op(*this)[at]; });                            \
    }
    ANYWARP_UNARY(+) ANYWARP_UNARY(-) ANYWARP_UNARY(~)
#undef ANYWARP_UNARY

#define ANYWARP_BINARY(op)                                                                         \
    friend ANYWARP_FN vector_class operator op(const vector_class& a, const vector_class& b) {     \
        return of<vector_class>([&](int at) { return a[at] op b[at]; });                           \
    }                                                                                              \
    ANYWARP_FN vector_class& operator op##=(const vector_class& b) { return *this = *this op b; }
    ANYWARP_BINARY(+) ANYWARP_BINARY(-) ANYWARP_BINARY(*) ANYWARP_BINARY(/) ANYWARP_BINARY(%)
    ANYWARP_BINARY(&) ANYWARP_BINARY(|) ANYWARP_BINARY(^) ANYWARP_BINARY(<<) ANYWARP_BINARY(>>)
#undef ANYWARP_BINARY

#define ANYWARP_COMPARE(op)                                                                        \
    friend ANYWARP_FN truths operator op(const vector_class& a, const vector_class& b) {           \
        return of<truths>([&](int at) { return a[at] op b[at] ? -1 : 0; });                        \
    }
    ANYWARP_COMPARE(==) ANYWARP_COMPARE(!=) ANYWARP_COMPARE(<) ANYWARP_COMPARE(<=)
    ANYWARP_COMPARE(>) ANYWARP_COMPARE(>=)
#undef ANYWARP_COMPARE
};

template <class To, class T, int N> ANYWARP_FN To convert_vector(const vector_class<T, N>& from) {
    return from.template of<To>([&](int at) { return from[at]; });
}

} // namespace __anywarp

#if defined(__clang_major__) && !defined(ANYWARP_FLOAT16_IS_A_CLASS)
template <class T, int N> using __anywarp_ext_vector = T __attribute__((ext_vector_type(N)));
#else
template <class T, int N> using __anywarp_ext_vector = __anywarp::vector_class<T, N>;
#define __builtin_convertvector(vector, ...) __anywarp::convert_vector<__VA_ARGS__>(vector)
#endif
