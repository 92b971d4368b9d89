// What CUB and Thrust name of the host's library, in code that no kernel can call. These are only declared.
#pragma once

#include <algorithm>
#include <anywarp/libraries/host_text.h>
#include <iterator>
#include <limits>
#include <type_traits>
#include <utility>

namespace std {

struct ios_base {
    enum { failbit, dec, fixed, left, skipws, scientific };
};

template <class T> struct allocator;
template <class Allocator> struct allocator_traits;

struct exception {
    virtual ~exception();
    virtual const char* what() const noexcept;
};
struct bad_alloc : exception {};
struct runtime_error : exception {
    runtime_error(const char*);
};

} // namespace std
