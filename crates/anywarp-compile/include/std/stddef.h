// <stddef.h> for run-time compilers, which already define size_t, ptrdiff_t and NULL.
#ifndef ANYWARP_STD_STDDEF_H
#define ANYWARP_STD_STDDEF_H

// NVRTC has no __builtin_offsetof, but its front end folds this form to a constant.
#ifndef offsetof
#define offsetof(Type, member) (::size_t(__INTADDR__(&(static_cast<Type*>(0)->member))))
#endif

struct alignas(16) max_align_t {
    long long words[4];
};

namespace std {
using ::max_align_t;
using ::ptrdiff_t;
using ::size_t;
using nullptr_t = decltype(nullptr);
enum class byte : unsigned char {};
} // namespace std

#endif
