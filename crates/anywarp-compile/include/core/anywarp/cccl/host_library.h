// What CUB and Thrust name of the host's library, in code that no kernel can call. These are only declared.
#pragma once

#include <algorithm>
#include <iterator>
#include <limits>
#include <type_traits>
#include <utility>

namespace std {

template <class Char> struct char_traits;
template <class Char, class Traits> class basic_istream;
template <class Char, class Traits> class basic_ostream;
using ostream = basic_ostream<char, char_traits<char>>;

struct ios_base {
    enum { failbit, dec, fixed, left, skipws, scientific };
};

template <class T> struct allocator;
template <class Allocator> struct allocator_traits;

struct string {
    string(const char* = "");
    string& operator+=(const string&);
    const char* c_str() const;
};

struct exception {
    virtual ~exception();
    virtual const char* what() const noexcept;
};
struct bad_alloc : exception {};
struct runtime_error : exception {
    runtime_error(const char*);
};

} // namespace std
