// The shuffles and votes that take no mask: HIP's usual spelling, and CUDA's before Volta. They
// act on the lanes that arrive together. They are templates so that a file's own versions win.
#ifndef ANYWARP_PORTABLE_MASKLESS_H
#define ANYWARP_PORTABLE_MASKLESS_H

#include <anywarp/base.h>

// Before Volta, NVRTC has its own.
#if !defined(ANYWARP_CUDA) || ANYWARP_SM >= 700

#define ANYWARP_MASKLESS(name, Lane)                                                         \
    template <class T> ANYWARP_FN auto name(T value, Lane lane, int width = ANYWARP_LANES) { \
        return name##_sync(__anywarp::arrived_lanes(), value, lane, width);                  \
    }
ANYWARP_MASKLESS(__shfl, int)
ANYWARP_MASKLESS(__shfl_up, unsigned)
ANYWARP_MASKLESS(__shfl_down, unsigned)
ANYWARP_MASKLESS(__shfl_xor, int)
#undef ANYWARP_MASKLESS

// NVRTC still declares the votes, as instructions that its assembler refuses.
#if defined(ANYWARP_CUDA)
#define __ballot __anywarp_ballot
#define __any __anywarp_any
#define __all __anywarp_all
#endif

template <class = void> ANYWARP_FN __anywarp::warp_mask __ballot(int predicate) {
    return __ballot_sync(__anywarp::arrived_lanes(), predicate);
}
template <class = void> ANYWARP_FN int __any(int predicate) {
    return __any_sync(__anywarp::arrived_lanes(), predicate);
}
template <class = void> ANYWARP_FN int __all(int predicate) {
    return __all_sync(__anywarp::arrived_lanes(), predicate);
}

#endif

#endif
