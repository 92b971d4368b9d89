// The `__nv_atomic_…` functions, which NVRTC has built in from 12.8 on. Every scope is taken as the widest.
#pragma once

#if !defined(ANYWARP_CUDA) || __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1208

#include <anywarp/portable/atomic_object.h>

enum {
    __NV_ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST
};
enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};

namespace __anywarp::nv {

template <unsigned Bytes> struct word_of;
template <> struct word_of<1> : when_true<true, u8> {};
template <> struct word_of<2> : when_true<true, u16> {};
template <> struct word_of<4> : when_true<true, u32> {};
template <> struct word_of<8> : when_true<true, u64> {};
template <class T> using word = typename word_of<sizeof(T)>::type;

template <class T> ANYWARP_FN atomic_object<T, T&, int> at(volatile T* address) {
    return *const_cast<T*>(address);
}

} // namespace __anywarp::nv

ANYWARP_FN void __nv_atomic_thread_fence(int order, int = 0) {
    if (order != __NV_ATOMIC_RELAXED) __threadfence_system();
}

template <class T> ANYWARP_FN T __nv_atomic_load_n(const volatile T* address, int order, int = 0) {
    if (order == __NV_ATOMIC_SEQ_CST) __threadfence_system();
    __anywarp::nv::word<T> bits = *reinterpret_cast<const volatile __anywarp::nv::word<T>*>(address);
    __nv_atomic_thread_fence(order);
    return __anywarp::bit_cast<T>(bits);
}

template <class T>
ANYWARP_FN void __nv_atomic_store_n(volatile T* address, __anywarp::exactly<T> value, int order, int = 0) {
    __nv_atomic_thread_fence(order);
    *reinterpret_cast<volatile __anywarp::nv::word<T>*>(address) = __anywarp::bit_cast<__anywarp::nv::word<T>>(value);
    if (order == __NV_ATOMIC_SEQ_CST) __threadfence_system();
}

template <class T>
ANYWARP_FN T __nv_atomic_exchange_n(volatile T* address, __anywarp::exactly<T> value, int order, int = 0) {
    return __anywarp::nv::at(address).exchange(value, order);
}

template <class T>
ANYWARP_FN bool __nv_atomic_compare_exchange_n(volatile T* address, __anywarp::exactly<T>* expected,
                                               __anywarp::exactly<T> value, bool, int success, int failure,
                                               int = 0) {
    using word = __anywarp::nv::word<T>;
    word wanted = __anywarp::bit_cast<word>(*expected);
    __nv_atomic_thread_fence(success | failure);
    word seen = atomicCAS((word*)address, wanted, __anywarp::bit_cast<word>(value));
    __nv_atomic_thread_fence(success | failure);
    if (seen != wanted) *expected = __anywarp::bit_cast<T>(seen);
    return seen == wanted;
}

// These take their values by address.
template <class T> ANYWARP_FN void __nv_atomic_load(const volatile T* address, T* to, int order, int = 0) {
    *to = __nv_atomic_load_n(address, order);
}
template <class T> ANYWARP_FN void __nv_atomic_store(volatile T* address, const T* value, int order, int = 0) {
    __nv_atomic_store_n(address, *value, order);
}
template <class T>
ANYWARP_FN void __nv_atomic_exchange(volatile T* address, const T* value, T* old, int order, int = 0) {
    *old = __nv_atomic_exchange_n(address, *value, order);
}
template <class T>
ANYWARP_FN bool __nv_atomic_compare_exchange(volatile T* address, T* expected, const T* value, bool is_weak,
                                             int success, int failure, int = 0) {
    return __nv_atomic_compare_exchange_n(address, expected, *value, is_weak, success, failure);
}

#define ANYWARP_CHANGE(name)                                                                       \
    template <class T>                                                                             \
    ANYWARP_FN T __nv_atomic_fetch_##name(volatile T* address, __anywarp::exactly<T> x, int order, int = 0) { \
        return __anywarp::nv::at(address).fetch_##name(x, order);                                  \
    }                                                                                              \
    template <class T>                                                                             \
    ANYWARP_FN void __nv_atomic_##name(volatile T* address, __anywarp::exactly<T> x, int order, int = 0) { \
        __nv_atomic_fetch_##name(address, x, order);                                               \
    }
ANYWARP_CHANGE(add) ANYWARP_CHANGE(sub) ANYWARP_CHANGE(and) ANYWARP_CHANGE(or) ANYWARP_CHANGE(xor)
ANYWARP_CHANGE(min) ANYWARP_CHANGE(max)
#undef ANYWARP_CHANGE

#endif
