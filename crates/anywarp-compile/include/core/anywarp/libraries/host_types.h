// The host's standard library, as far as device code can tell: classes may hold these, and
// declarations may name them. Each has libstdc++'s size, as it has under nvcc, and nothing that can
// be called. The CPU has the real ones.
#pragma once

#include <stddef.h>

namespace __anywarp {

// Nothing defines these functions, so a kernel that made or copied such an object wouldn't link.
template <size_t Bytes> class host_object {
    void* words[Bytes / sizeof(void*)];

public:
    host_object();
    host_object(const host_object&);
    template <class A, class... B> explicit host_object(const A&, const B&...);
    host_object& operator=(const host_object&);
    ~host_object();
};

} // namespace __anywarp

#define ANYWARP_HOST_CLASS(name, bytes, ...)                                                       \
    class name : public __anywarp::host_object<bytes> {                                            \
    public:                                                                                        \
        using __anywarp::host_object<bytes>::host_object;                                          \
        using size_type = size_t;                                                                  \
        name();                                                                                    \
        __VA_ARGS__                                                                                \
    };

#define ANYWARP_HOST_CONTAINER(name, bytes)                                                        \
    template <class T, class...>                                                                   \
    ANYWARP_HOST_CLASS(name, bytes, using value_type = T; name(initializer_list<T>);)

namespace std {

ANYWARP_HOST_CLASS(string, 32, using value_type = char; string(const char*);)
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
class ostream;
class istream;
class ofstream;
class ifstream;
class fstream;
class stringstream;
class ostringstream;
class istringstream;

} // namespace std

#undef ANYWARP_HOST_CLASS
#undef ANYWARP_HOST_CONTAINER
