// The operators that reductions and scans take. `less` and `greater` return the chosen value.
#ifndef ANYWARP_GROUPS_OPERATORS_H
#define ANYWARP_GROUPS_OPERATORS_H

#include <anywarp/base.h>

#define ANYWARP_OPERATOR(name, result)                             \
    template <class T> struct name {                               \
        ANYWARP_FN T operator()(T a, T b) const { return result; } \
    };

namespace cooperative_groups {

ANYWARP_OPERATOR(plus, a + b)
ANYWARP_OPERATOR(less, b < a ? b : a)
ANYWARP_OPERATOR(greater, a < b ? b : a)
ANYWARP_OPERATOR(bit_and, a & b)
ANYWARP_OPERATOR(bit_or, a | b)
ANYWARP_OPERATOR(bit_xor, a ^ b)

} // namespace cooperative_groups

#undef ANYWARP_OPERATOR

#endif
