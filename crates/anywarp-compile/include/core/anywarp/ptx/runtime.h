// Faults, the clock and the heap, as PTX. The functions with no body are those that a GPU's driver has.
#pragma once

// A whole program has the host's C library, and the device's forms of it in `program/c_library.h`.
#if !defined(ANYWARP_PROGRAM)
extern "C" {
void* malloc(unsigned long bytes);
void free(void* address);
[[noreturn]] void __assertfail(const char* condition, const char* file, unsigned line,
                               const char* function, unsigned long char_size);
}

#include <anywarp/clang/runtime.h>

#ifdef NDEBUG
#define assert(...) void()
#else
#define assert(...) ((__VA_ARGS__) ? void() : __assertfail(#__VA_ARGS__, __FILE__, __LINE__, "", 1))
#endif

ANYWARP_PRIMITIVE clock_t clock() { return __nvvm_read_ptx_sreg_clock64(); }
#endif

[[noreturn]] ANYWARP_PRIMITIVE void __trap() { __builtin_trap(); }
[[noreturn]] ANYWARP_PRIMITIVE void __brkpt() {
    asm volatile("brkpt;");
    __builtin_unreachable();
}

// Under the checker, clang tests `__builtin_assume_aligned`, and calls this with its place.
#if __has_feature(undefined_behavior_sanitizer) && defined(__NVPTX__)
extern "C" __attribute__((weak)) void __ubsan_handle_alignment_assumption_abort(char* place, size_t, size_t, size_t) {
    __anywarp_fail("misaligned pointer, which the code assumes to be aligned",
                   *reinterpret_cast<char**>(place), *reinterpret_cast<unsigned*>(place + 8));
}
#endif

ANYWARP_PRIMITIVE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
