// What NVRTC has built in of C and C++, and the stand-ins for the standard headers count on. The
// target's own `runtime.h` defines `malloc` and `free` first.
#pragma once

using size_t = decltype(sizeof 0);
using ptrdiff_t = long;
using clock_t = long;

#define NULL __null
#define offsetof(Type, member) __builtin_offsetof(Type, member)

// The compiler turns a call into what the target's runtime takes.
extern "C" int printf(const char*, ...);

// With no lines of their own, their accesses are reported at the caller's.
__forceinline__ __attribute__((nodebug)) void* memcpy(void* to, const void* from, size_t bytes) {
    return __builtin_memcpy(to, from, bytes);
}
__forceinline__ __attribute__((nodebug)) void* memset(void* to, int byte, size_t bytes) {
    return __builtin_memset(to, byte, bytes);
}

inline void* operator new(size_t, void* place) noexcept { return place; }
inline void* operator new[](size_t, void* place) noexcept { return place; }

__forceinline__ int abs(int x) { return __builtin_abs(x); }
__forceinline__ long labs(long x) { return __builtin_labs(x); }
__forceinline__ long long llabs(long long x) { return __builtin_llabs(x); }
__forceinline__ long abs(long x) { return labs(x); }
__forceinline__ long long abs(long long x) { return llabs(x); }

// The compiler calls this by name for a virtual function that has no body.
extern "C" __attribute__((weak)) void __cxa_pure_virtual() { __builtin_trap(); }

namespace __anywarp {
template <class T> struct unreferenced {
    using type = T;
};
template <class T> struct unreferenced<T&> : unreferenced<T> {};
template <class T> struct unreferenced<T&&> : unreferenced<T> {};
} // namespace __anywarp

namespace std {

enum class align_val_t : size_t {};

template <class T> constexpr typename __anywarp::unreferenced<T>::type&& move(T&& value) noexcept {
    return static_cast<typename __anywarp::unreferenced<T>::type&&>(value);
}
template <class T> constexpr T&& forward(typename __anywarp::unreferenced<T>::type& value) noexcept {
    return static_cast<T&&>(value);
}
template <class T> constexpr T&& forward(typename __anywarp::unreferenced<T>::type&& value) noexcept {
    return static_cast<T&&>(value);
}

// The compiler fills in these two members.
template <class T> class initializer_list {
    const T* first;
    size_t count;

public:
    using value_type = T;
    using iterator = const T*;
    using const_iterator = const T*;

    constexpr initializer_list() noexcept : first(nullptr), count(0) {}
    constexpr size_t size() const noexcept { return count; }
    constexpr const T* begin() const noexcept { return first; }
    constexpr const T* end() const noexcept { return first + count; }
};

} // namespace std

// These replace the host's, which the compiler has declared, so they can't be the host's too.
#pragma clang force_cuda_host_device end
#pragma clang diagnostic ignored "-Winline-new-delete"
__device__ inline void* operator new(size_t bytes) { return malloc(bytes ? bytes : 1); }
__device__ inline void* operator new[](size_t bytes) { return operator new(bytes); }
__device__ inline void operator delete(void* address) noexcept { free(address); }
__device__ inline void operator delete[](void* address) noexcept { free(address); }
__device__ inline void operator delete(void* address, size_t) noexcept { free(address); }
__device__ inline void operator delete[](void* address, size_t) noexcept { free(address); }

// For types that are aligned past the heap's 16 bytes. The allocation's start is kept just before the object.
__device__ inline void* operator new(size_t bytes, std::align_val_t to) {
    void* const start = bytes + size_t(to) < bytes ? nullptr : malloc(bytes + size_t(to));
    if (!start) return start;
    void** const object = reinterpret_cast<void**>((size_t(start) + size_t(to)) & -size_t(to));
    object[-1] = start;
    return object;
}
__device__ inline void operator delete(void* object, std::align_val_t) noexcept {
    if (object) free(static_cast<void**>(object)[-1]);
}
__device__ inline void* operator new[](size_t bytes, std::align_val_t to) { return operator new(bytes, to); }
__device__ inline void operator delete[](void* at, std::align_val_t to) noexcept { operator delete(at, to); }
__device__ inline void operator delete(void* at, size_t, std::align_val_t to) noexcept { operator delete(at, to); }
__device__ inline void operator delete[](void* at, size_t, std::align_val_t to) noexcept { operator delete(at, to); }
#pragma clang force_cuda_host_device begin
