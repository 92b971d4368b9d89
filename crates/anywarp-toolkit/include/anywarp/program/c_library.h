// The device's forms of C's functions, other than math. clang lets each stand beside the host's, and the
// standard library then names both, since these come first.
#pragma once

#define ANYWARP_FOR_DEVICE __device__ __forceinline__ __attribute__((nodebug))

extern "C" {
__device__ int printf(const char*, ...);
__device__ void* malloc(size_t bytes) noexcept;
__device__ void free(void* address) noexcept;
[[noreturn]] __device__ void __assertfail(const char* condition, const char* file, unsigned line,
                                          const char* function, unsigned long char_size);
// The compiler calls this by name for a virtual function that has no body.
__device__ __attribute__((weak)) void __cxa_pure_virtual() { __builtin_trap(); }
}

// What the C library's `assert` calls.
[[noreturn]] ANYWARP_FOR_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
    __assertfail(condition, file, line, function, 1);
}

// What libstdc++ calls under `_GLIBCXX_ASSERTIONS`, which some distributions and versions turn on.
namespace std {
[[noreturn]] ANYWARP_FOR_DEVICE void __glibcxx_assert_fail(const char* file, int line, const char* function, const char* condition) noexcept {
    __assertfail(condition, file, line, function, 1);
}
} // namespace std

ANYWARP_FOR_DEVICE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
ANYWARP_FOR_DEVICE void* memset(void* to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }
ANYWARP_FOR_DEVICE int abs(int x) { return __builtin_abs(x); }
ANYWARP_FOR_DEVICE long labs(long x) { return __builtin_labs(x); }
ANYWARP_FOR_DEVICE long long llabs(long long x) { return __builtin_llabs(x); }
ANYWARP_FOR_DEVICE long abs(long x) { return labs(x); }
ANYWARP_FOR_DEVICE long long abs(long long x) { return llabs(x); }
ANYWARP_FOR_DEVICE long clock() { return __nvvm_read_ptx_sreg_clock64(); }
