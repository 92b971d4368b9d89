// HIP's vector types have element-wise operators, and CUDA's don't. These add them.
#ifndef ANYWARP_HIP_VECTOR_OPERATORS_H
#define ANYWARP_HIP_VECTOR_OPERATORS_H

#include <anywarp/base.h>

#define ANYWARP_EACH_VECTOR(X)                                                                     \
    X(char) X(uchar) X(short) X(ushort) X(int) X(uint) X(long) X(ulong) X(longlong) X(ulonglong)   \
    X(float) X(double)

namespace __anywarp {

template <class V> struct vector_of {};

#define ANYWARP_VECTOR(V, n)            \
    template <> struct vector_of<V> {   \
        using type = V;                 \
        using element = decltype(V::x); \
        static constexpr int count = n; \
    };
#define ANYWARP_VECTORS(name)  \
    ANYWARP_VECTOR(name##1, 1) \
    ANYWARP_VECTOR(name##2, 2) \
    ANYWARP_VECTOR(name##3, 3) \
    ANYWARP_VECTOR(name##4, 4)

// CUDA 13 deprecates the names that HIP uses for the vectors of 32 bytes.
#if defined(ANYWARP_CUDA)
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1215, 1444
#endif
ANYWARP_EACH_VECTOR(ANYWARP_VECTORS)
#if defined(ANYWARP_CUDA)
#pragma nv_diagnostic pop
#endif
#undef ANYWARP_VECTOR
#undef ANYWARP_VECTORS

template <class V> using vector = typename vector_of<V>::type;
template <class V> using element = typename vector_of<V>::element;

// Calls `visit` on each pair of elements.
template <class A, class V, class Visit> ANYWARP_FN void zip(A& a, const V& b, Visit visit) {
    visit(a.x, b.x);
    if constexpr (vector_of<V>::count > 1) visit(a.y, b.y);
    if constexpr (vector_of<V>::count > 2) visit(a.z, b.z);
    if constexpr (vector_of<V>::count > 3) visit(a.w, b.w);
}

template <class V> ANYWARP_FN V splat(element<V> value) {
    V v = {};
    zip(v, v, [value](element<V>& x, element<V>) { x = value; });
    return v;
}

} // namespace __anywarp

#define ANYWARP_ELEMENTWISE(op, assign)                                                     \
    template <class V> ANYWARP_FN V& operator assign(V& a, const __anywarp::vector<V>& b) { \
        __anywarp::zip(a, b, [](auto& x, auto y) { x assign y; });                          \
        return a;                                                                           \
    }                                                                                       \
    template <class V> ANYWARP_FN V& operator assign(V& a, __anywarp::element<V> b) {       \
        return a assign __anywarp::splat<V>(b);                                             \
    }                                                                                       \
    template <class V> ANYWARP_FN V operator op(V a, const __anywarp::vector<V>& b) {       \
        return a assign b;                                                                  \
    }                                                                                       \
    template <class V> ANYWARP_FN V operator op(V a, __anywarp::element<V> b) {             \
        return a assign b;                                                                  \
    }                                                                                       \
    template <class V> ANYWARP_FN V operator op(__anywarp::element<V> a, const V& b) {      \
        return __anywarp::splat<V>(a) op b;                                                 \
    }
ANYWARP_ELEMENTWISE(+, +=)
ANYWARP_ELEMENTWISE(-, -=)
ANYWARP_ELEMENTWISE(*, *=)
ANYWARP_ELEMENTWISE(/, /=)
ANYWARP_ELEMENTWISE(%, %=)
ANYWARP_ELEMENTWISE(&, &=)
ANYWARP_ELEMENTWISE(|, |=)
ANYWARP_ELEMENTWISE(^, ^=)
ANYWARP_ELEMENTWISE(<<, <<=)
ANYWARP_ELEMENTWISE(>>, >>=)
#undef ANYWARP_ELEMENTWISE

#define ANYWARP_STEP(op, assign)                                                                   \
    template <class V> ANYWARP_FN __anywarp::vector<V>& operator op(V& v) { return v assign 1; }   \
    template <class V> ANYWARP_FN __anywarp::vector<V> operator op(V& v, int) {                    \
        V old = v;                                                                                 \
        return v assign 1, old;                                                                    \
    }
ANYWARP_STEP(++, +=)
ANYWARP_STEP(--, -=)
#undef ANYWARP_STEP

template <class V> ANYWARP_FN __anywarp::vector<V> operator-(V v) {
    __anywarp::zip(v, v, [](auto& x, auto y) { x = -y; });
    return v;
}

template <class V> ANYWARP_FN __anywarp::vector<V> operator~(V v) {
    __anywarp::zip(v, v, [](auto& x, auto y) { x = ~y; });
    return v;
}

template <class V> ANYWARP_FN bool operator==(const V& a, const __anywarp::vector<V>& b) {
    bool equal = true;
    __anywarp::zip(a, b, [&equal](auto x, auto y) { equal = equal && x == y; });
    return equal;
}

template <class V> ANYWARP_FN bool operator!=(const V& a, const __anywarp::vector<V>& b) {
    return !(a == b);
}

#endif
