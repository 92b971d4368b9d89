// The atomic operations that AMD's compiler has built in, for the other targets. They take values of 4
// or 8 bytes. Every scope is taken as the widest.
#pragma once

#if !defined(ANYWARP_HIP)

#include <anywarp/portable/atomic_object.h>

#if !defined(__ATOMIC_RELAXED)
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5
#endif
#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

namespace __anywarp::scoped {

template <class T> ANYWARP_FN atomic_object<T, T&, int> at(volatile T* address) {
    return *const_cast<T*>(address);
}

// It writes nothing, since the memory may be read-only.
template <class T> ANYWARP_FN T load(const volatile T* address, int order, int) {
    if (order == __ATOMIC_SEQ_CST) __threadfence_system();
    T value = *address;
    if (order != __ATOMIC_RELAXED) __threadfence_system();
    return value;
}

#define ANYWARP_SCOPED(name)                                                                       \
    template <class T> ANYWARP_FN auto name(volatile T* address, exactly<T> x, int order, int) {   \
        return at(address).name(x, order);                                                         \
    }
ANYWARP_SCOPED(store) ANYWARP_SCOPED(exchange) ANYWARP_SCOPED(fetch_add) ANYWARP_SCOPED(fetch_sub)
ANYWARP_SCOPED(fetch_and) ANYWARP_SCOPED(fetch_or) ANYWARP_SCOPED(fetch_xor)
ANYWARP_SCOPED(fetch_min) ANYWARP_SCOPED(fetch_max)
#undef ANYWARP_SCOPED

template <class T>
ANYWARP_FN bool compare_exchange(volatile T* address, exactly<T>* expected, exactly<T> x, int success,
                                 int failure, int) {
    return at(address).compare_exchange_strong(*expected, x, success | failure);
}

} // namespace __anywarp::scoped

#define __hip_atomic_load __anywarp::scoped::load
#define __hip_atomic_store __anywarp::scoped::store
#define __hip_atomic_exchange __anywarp::scoped::exchange
#define __hip_atomic_fetch_add __anywarp::scoped::fetch_add
#define __hip_atomic_fetch_sub __anywarp::scoped::fetch_sub
#define __hip_atomic_fetch_and __anywarp::scoped::fetch_and
#define __hip_atomic_fetch_or __anywarp::scoped::fetch_or
#define __hip_atomic_fetch_xor __anywarp::scoped::fetch_xor
#define __hip_atomic_fetch_min __anywarp::scoped::fetch_min
#define __hip_atomic_fetch_max __anywarp::scoped::fetch_max
#define __hip_atomic_compare_exchange_strong __anywarp::scoped::compare_exchange
#define __hip_atomic_compare_exchange_weak __anywarp::scoped::compare_exchange

#endif
