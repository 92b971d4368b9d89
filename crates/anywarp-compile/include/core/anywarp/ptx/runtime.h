// Faults, the clock and the heap, as PTX. The functions with no body are those that a GPU's driver has.
#pragma once

extern "C" {
void* malloc(unsigned long bytes);
void free(void* address);
[[noreturn]] void __assertfail(const char* condition, const char* file, unsigned line,
                               const char* function, unsigned long char_size);
}

#include <anywarp/clang/runtime.h>

[[noreturn]] ANYWARP_PRIMITIVE void __trap() { __builtin_trap(); }
[[noreturn]] ANYWARP_PRIMITIVE void __brkpt() {
    asm volatile("brkpt;");
    __builtin_unreachable();
}

#ifdef NDEBUG
#define assert(...) void()
#else
#define assert(...) ((__VA_ARGS__) ? void() : __assertfail(#__VA_ARGS__, __FILE__, __LINE__, "", 1))
#endif

ANYWARP_PRIMITIVE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
ANYWARP_PRIMITIVE clock_t clock() { return clock64(); }
