// The host's standard library, as far as device code can tell: classes may hold these, and
// declarations may name them. Each has libstdc++'s size, as it has under nvcc, and nothing that can
// be called. The CPU has the real ones.
#pragma once

#include <anywarp/libraries/host_text.h>

#define ANYWARP_HOST_CONTAINER(name, bytes)                                                        \
    template <class T, class...>                                                                   \
    ANYWARP_HOST_CLASS(name, bytes, using value_type = T; name(initializer_list<T>);)

namespace std {

ANYWARP_HOST_CLASS(mutex, 40)
ANYWARP_HOST_CLASS(thread, 8)
ANYWARP_HOST_CONTAINER(vector, 24)
ANYWARP_HOST_CONTAINER(list, 24)
ANYWARP_HOST_CONTAINER(deque, 80)
ANYWARP_HOST_CONTAINER(set, 48)
ANYWARP_HOST_CONTAINER(unordered_set, 56)
template <class, class, class...> ANYWARP_HOST_CLASS(map, 48)
template <class, class, class...> ANYWARP_HOST_CLASS(unordered_map, 56)
template <class> ANYWARP_HOST_CLASS(function, 32)
template <class> ANYWARP_HOST_CLASS(shared_ptr, 16)
template <class> ANYWARP_HOST_CLASS(weak_ptr, 16)

// The size of these isn't known here.
template <class, class...> class unique_ptr;
template <class T> class unique_ptr<T> : public __anywarp::host_object<8> {};
template <class...> class queue;
template <class...> class stack;
class ofstream;
class ifstream;
class fstream;
class stringstream;
class ostringstream;
class istringstream;

} // namespace std

#undef ANYWARP_HOST_CONTAINER
