// An element in braces. It may be of any type that converts, as under clang, where a plain list of `T`
// would refuse one that narrows.
#pragma once

#include <anywarp/base.h>

namespace __anywarp {

template <class T> struct converted {
    T value;

    template <class From, class = decltype(T(From()))> ANYWARP_FN constexpr converted(From from) : value(from) {}
};

} // namespace __anywarp
