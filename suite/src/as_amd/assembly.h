// Takes the place of `anywarp/amd/assembly.h`, with PTX's own directed rounding.
#pragma once

#include <anywarp/portable/rounding.h>

namespace __anywarp::amd {

template <class Real> ANYWARP_FN Real opaque(Real x) { return x; }

#define IN_MODE(name, type, ...)                                                                   \
    return mode == rounding::ru   ? __nvvm_##name##_rp_##type(__VA_ARGS__)                         \
           : mode == rounding::rd ? __nvvm_##name##_rm_##type(__VA_ARGS__)                         \
                                  : __nvvm_##name##_rz_##type(__VA_ARGS__);
#define DIRECTED(Real, type)                                                                       \
    ANYWARP_FN Real sum(Real a, Real b, rounding mode) { IN_MODE(add, type, a, b) }                \
    ANYWARP_FN Real product(Real a, Real b, rounding mode) { IN_MODE(mul, type, a, b) }            \
    ANYWARP_FN Real fused(Real a, Real b, Real c, rounding mode) { IN_MODE(fma, type, a, b, c) }
DIRECTED(float, f)
DIRECTED(double, d)

ANYWARP_FN u64 dispatch_id() { return launch_number; }

} // namespace __anywarp::amd
