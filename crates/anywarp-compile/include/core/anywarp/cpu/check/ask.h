// How instrumented code reaches its worker's checker, and asks it a question.
#pragma once

#include <anywarp/cpu/check/abi.h>

#define ANYWARP_CHECKER_INLINE inline __attribute__((always_inline)) ANYWARP_UNCHECKED
#define ANYWARP_CHECKER_CALL inline __attribute__((noinline)) ANYWARP_UNCHECKED

namespace __anywarp::check {

ANYWARP_CHECKER_INLINE checker& this_checker() {
    return *reinterpret_cast<checker*>(arena() + checker_offset);
}

ANYWARP_CHECKER_INLINE void ask(const question& q) { serve(service::check, size_t(&q), 0, 0); }

// An address just after the call of this function.
ANYWARP_CHECKER_CALL size_t here() { return size_t(__builtin_return_address(0)); }

} // namespace __anywarp::check
