// The part of `host_types.h` that CCCL names too: strings and streams.
#pragma once

#include <anywarp/libcudacxx.h>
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

namespace std {

#if ANYWARP_HAS_LIBCUDACXX
ANYWARP_HOST_CLASS(string, 32, using value_type = char; string(const char*);
                   string& operator+=(const string&); const char* c_str() const;)
#else
ANYWARP_HOST_CLASS(string, 32, using value_type = char; string(const char*);)
#endif

template <class Char> struct char_traits;
template <class Char, class Traits> class basic_istream;
template <class Char, class Traits> class basic_ostream;
using istream = basic_istream<char, char_traits<char>>;
using ostream = basic_ostream<char, char_traits<char>>;

} // namespace std
